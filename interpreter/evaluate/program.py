"""Gathers what follows from one set of rules alone, once for all of its games."""

from collections.abc import Callable
from copy import copy
from typing import TypeVar
from weakref import WeakKeyDictionary

from ...dsl.ir import nodes as c
from ...dsl.ir.dependencies import Dependencies
from ...dsl.ir.rules import Action, Rules
from ..model.catalog import Catalog
from .expressions import Translator
from .machine import Formula, Plan, Program
from .moves import plan_of

K = TypeVar("K")
V = TypeVar("V")
# Pieces are told apart by identity, so they must last for as long as their rules do.
_programs: WeakKeyDictionary[Rules, Program] = WeakKeyDictionary()


class _OnDemand(dict[K, V]):
    """Most rules of a large box are never met in a game."""

    def __init__(self, make: Callable[[K], V]) -> None:
        self._make = make

    def __missing__(self, key: K) -> V:
        value = self[key] = self._make(key)
        return value


def program_of(rules: Rules) -> Program:
    # The program holds a twin of the rules, or it would keep its own key alive for ever.
    return _programs.get(rules) or _programs.setdefault(rules, _program(copy(rules)))


def _program(rules: Rules) -> Program:
    catalog, dependencies = Catalog(rules), Dependencies(rules)
    translator = Translator(catalog)

    def formula(node: c.Expression) -> Formula:
        return Formula(translator.code(node), c.size(node))

    def plan(action: Action) -> Plan:
        return plan_of(action, dependencies)

    starts, _ = dependencies.order_of_starts()
    at_once = _OnDemand(dependencies.is_paid_at_once)
    return Program(catalog, _OnDemand(formula), _OnDemand(plan), at_once, starts, {})
