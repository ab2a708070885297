"""Names a rule's parameters, using up each condition that an adjective can say instead."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ..ir import nodes as c
from ..ir.nodes import Variable
from . import conditions, nouns, selections, values
from .context import THAT_NUMBER, Context
from .inflect import YOU, possessive, spaced
from .noun_phrase import Things
from .readings import reading
from .simplify import N, negative, substituted

GAIN, LOSS = "gain", "lose"


class Subjects:
    def __init__(self, condition: c.Expression | None, context: Context) -> None:
        self.conditions = list(_apart(condition))
        self.context = context

    def fixed(self, variable: Variable, name: str) -> str:
        self.context = self.context.calling(variable, name)
        return name

    def player(self, variable: Variable, is_owner: bool) -> str:
        return self.fixed(variable, self.context.voice.owner) if is_owner else self.any(variable)

    def any(self, variable: Variable, kinds: Sequence[str] = (), is_owned: bool = False) -> str:
        """As "a jade lantern", and from then on "that lantern". `kinds` are all that it may be."""
        noun = self.context.noun(variable.type)
        for test in self.conditions:
            if name := self._only(test, variable):
                self.conditions.remove(test)
                self.fixed(variable, f"that {noun}" if " or " in name else name)
                return name
        if variable.type.base == "number":
            self.fixed(variable, f"the {spaced(variable.name)}")
            return "any number"
        found, rest = Things(noun, is_owned=is_owned), list[c.Expression]()
        for test in self.conditions:
            found, left = selections.narrowed(found, variable, test, self.context)
            rest += left
        if found.noun == nouns.PIECE and not found.sorts and 0 < len(kinds) < 3:
            sorts = tuple(nouns.of_kind(self.context.rules, kind) for kind in kinds)
            found = evolve(found, sorts=sorts, sorts_are_nouns=True)
        self.conditions = rest
        if found.name:
            return self.fixed(variable, found.name)
        own = [test for test in rest if self._is_about(test, variable, found)]
        self.conditions = [test for test in rest if test not in own]
        said = selections.such_that(found, variable, own, self.context).any
        self.context = self.context.meeting(variable, found.short)
        return said

    def owner_of(self, piece: Variable) -> str | None:
        """Whose it must be, if a condition says."""
        for test in self.conditions:
            match test:
                case c.Builtin(
                    name="==" | "!=", arguments=[c.Builtin(name=".owner", arguments=[of]), player]
                ):
                    is_theirs = test.name == "=="
                case c.Builtin(
                    name="in",
                    arguments=[of, c.Builtin(name="own" | "rival", arguments=[player]) as among],
                ):
                    is_theirs = among.name == "own"
                case _:
                    continue
            if (
                c.is_variable(of, piece)
                and self.context.can_say(player)
                and not values.is_nothing(player)
            ):
                name = values.value(player, self.context)
                other = self.context.voice.opponent_of(name) or ("another player" * (name == YOU))
                if is_theirs or other:
                    self.conditions.remove(test)
                    return name if is_theirs else other
        return None

    def _is_about(self, test: c.Expression, variable: Variable, found: Things) -> bool:
        """Whether it is short enough to stand straight after the noun, as "with a tail" is."""
        inner = self.context.looking_at(variable)
        if variable not in c.variables(test) or not inner.can_say(test) or found.after:
            return False
        said = selections.such_that(found, variable, [test], self.context).after[-1]
        return said.startswith(("with ", "next to ")) and said.count(" ") < 6

    def direction(self, amount: Variable) -> tuple[str | None, str]:
        """Of a change to a track, if the condition tests its sign; and the least that it is."""
        for test in self.conditions:
            match test:
                case c.Builtin(
                    name=">" | ">=" | "<" | "<=", arguments=(left, c.Constant(value=limit))
                ) if c.is_variable(left, amount):
                    least = limit if test.name[0] == ">" else -limit
                    least += "=" not in test.name
                    if least > 0:
                        self.conditions.remove(test)
                        way = GAIN if test.name[0] == ">" else LOSS
                        self.conditions = list(as_sizes(self.conditions, amount, way))
                        return way, f"{least} or more " * (least > 1)
                case _:
                    pass
        return None, ""

    def caused_by(self, cause: Variable) -> str:
        for test in self.conditions:
            match test:
                case c.Builtin(name="==", arguments=(left, right)) if c.is_variable(
                    left, cause
                ) and values.is_nothing(right):
                    self.conditions.remove(test)
                    return f" other than through {Things(self.context.noun(cause.type)).any}"
                case _:
                    pass
        if cause not in c.variables(*self.conditions):
            self.fixed(cause, f"the {self.context.noun(cause.type)} that caused it")
            return ""
        return f" because of {self.any(cause, is_owned=True)}"

    def unit(self, track: str) -> str:
        declared = self.context.rules.tracks.get(track)
        return (reading(declared) or spaced(track)) if declared else "anything"

    def track(self, name: str, player: str) -> str:
        """As the subject of a change."""
        declared = self.context.rules.tracks.get(name)
        if declared is None:
            return f"any of {possessive(player)} tracks"
        return f"{'the' if declared.shared else possessive(player)} {self.unit(name)}"

    def counting(self, amount: Variable, way: str | None) -> None:
        self.fixed(amount, THAT_NUMBER if way else "the change")

    @property
    def proviso(self) -> str:
        return f", if {conditions.all_of(self.conditions, self.context)}" if self.conditions else ""

    def _only(self, test: c.Expression, variable: Variable) -> str | None:
        """What the test says that the variable is, if it leaves no doubt."""
        if not (isinstance(test, c.Builtin) and test.name in ("==", "in")):
            return None
        left, right = test.arguments
        if test.name == "==" and c.is_variable(right, variable):
            left, right = right, left
        if isinstance(left, c.Builtin) and left.name == ".name" and isinstance(right, c.Constant):
            left = left.arguments[0]
        if not c.is_variable(left, variable) or not self.context.can_say(right):
            return None
        if test.name == "==":
            return values.value(right, self.context)
        return conditions.alternatives(right) if isinstance(right, c.Constant) else None


def _apart(condition: c.Expression | None) -> Iterator[c.Expression]:
    """Its tests. To be in a selection is to be in its set, and to pass its own tests."""
    for test in c.conjuncts(condition):
        match test:
            case c.Builtin(
                name="in", arguments=[c.Local() as item, c.Each(function="where") as among]
            ):
                yield from _apart(evolve(test, arguments=(item, among.source)))
                yield from _apart(substituted(among.bodies[0], {among.variable: item}))
            case c.Constant(value=True):
                pass
            case _:
                yield test


def as_sizes(nodes: Sequence[N], amount: Variable, way: str | None) -> tuple[N, ...]:
    """A reader takes a loss for its size, but its `amount` is below zero."""
    if way != LOSS or not nodes:
        return tuple(nodes)
    minus = negative(c.Local(nodes[0].span, amount.type, amount))
    return tuple(substituted(node, {amount: minus}) for node in nodes)


def moving(way: str | None, least: str, ending: str = "") -> str:
    """What a track does: "rise", "falls by 2 or more"."""
    verb = {GAIN: "rise", LOSS: "fall", None: "change"}[way] + ending
    return f"{verb} by {least.strip()}" if least else verb


def once(period: str | None, context: Context) -> str:
    return f", once per {nouns.of_step(context.rules, period)}" if period else ""
