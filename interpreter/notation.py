"""Values and moves as the language writes them."""

from typing import Any, cast

from ..dsl.format.unparse import quoted
from ..dsl.ir.types import Type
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
    """A move as a scenario writes it: with `at` only where a name could mean several pieces."""
    words = [move.action]
    for position, argument in enumerate(move.arguments):
        words.append(show(s, argument))
        if isinstance(argument, Piece):
            groups = (group for group in among.groups if group.name == move.action)
            rivals = (x for group in groups for each in group.options[position:][:1] for x in each)
            named = {x for x in rivals if isinstance(x, Piece) and _are_alike(s, x, argument)}
            # A name means the copy that was put by hand, whatever else the deal has brought.
            put = {x for x in s.put if x.component is argument.component and s.was_put(x)}
            meant = put if argument in put else named | put
            if len(meant) > 1 and (place := s.place_of(argument)) is not None:
                words.append(f"at {show(s, place)}")
    return " ".join(words)


def _are_alike(s: State, one: Piece, other: Piece) -> bool:
    return s.name_of(one) == s.name_of(other)
