"""Values and moves as the language writes them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain, islice
from typing import Any, cast

from ..dsl.format.unparse import quoted
from ..dsl.ir import nodes as c
from ..dsl.ir.types import Type
from .model.catalog import ZoneNumber
from .model.frames import Asking
from .model.moves import Move, Moves
from .model.pieces import Piece
from .model.state import State


def show(s: State, value: Any) -> str:
    match value:
        case bool():
            return "true" if value else "false"
        case Piece():
            return quoted(s.name_of(value))
        case None | "":
            return "none"
        case str():
            return value if value in s.catalog.words else quoted(value)
        case ZoneNumber():
            return value.label
        case int():
            return str(value)
        case _:
            items = ", ".join([show(s, item) for item in value])
            return f"({items})" if is_cell(value) else f"[{items}]"


def is_cell(value: object) -> bool:
    parts = cast(tuple[object, ...], value) if isinstance(value, tuple) else ()
    return len(parts) in (2, 3) and all(type(part) is int for part in parts)


def exported(value: Any, type: Type) -> Any:
    """In play a list is a tuple, as a cell is. Outside, where types are not at hand, a list."""
    return [exported(item, type.item) for item in value] if type.item else value


def text_of(s: State, move: Move, among: Moves) -> str:
    return texts_of(s, [move], among)[0]


def texts_of(s: State, moves: Iterable[Move], among: Moves) -> list[str]:
    """Moves as a scenario writes them: with `at` only where a name could mean several pieces."""
    put = [x for x in s.put if s.was_put(x)]

    @cache
    def by_name(action: str, position: int) -> dict[str, set[Piece]]:
        found = defaultdict[str, set[Piece]](set)
        for group in among.groups:
            for x in chain(*group.options[position:][:1]) if group.name == action else ():
                if isinstance(x, Piece):
                    found[s.name_of(x)].add(x)
        return found

    def word(action: str, position: int, argument: Any) -> str:
        if isinstance(argument, Piece):
            # A name means the copy that was put by hand, whatever else the deal has brought.
            meant = {x for x in put if x.component is argument.component}
            if argument not in meant:
                meant.update(islice(by_name(action, position)[s.name_of(argument)], 2))
            if len(meant) > 1 and (place := s.place_of(argument)) is not None:
                return f"{show(s, argument)} at {show(s, place)}"
        return str(argument) if _is_a_label(s, argument) else show(s, argument)

    return [
        " ".join([action, *(word(action, n, x) for n, x in enumerate(arguments))])
        for action, arguments, _ in moves
    ]


def _is_a_label(s: State, argument: Any) -> bool:
    """One that a scenario's `do` has made up is no word of the game."""
    match s.stack[-1:]:
        case [Asking(node=c.Choose(variable=c.Variable(type=Type(base="word") as type)))]:
            return argument in type.options
        case _:
            return False
