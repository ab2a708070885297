"""A checked scenario: the lines that the workbench plays."""

from collections.abc import Mapping

from attrs import frozen

from ..source import Span
from .nodes import Assign, Expression, Zone

# A number in a row or pile, or a cell.
Place = int | tuple[int, ...]
# `play until end` and `play until decision`
END = "end"
DECISION = "decision"
# The setting that makes a scenario ask even what the game's `scenarios_skip` would skip.
ASK_ALL = "ask_all"
# The move that answers a `choose`.
CHOOSE = "choose"


@frozen
class Named:
    """A piece in a move: `"Farm"`, or `"Farm" at 3`."""

    name: str
    place: Place | None = None


@frozen(eq=False)
class Put:
    span: Span
    names: tuple[str, ...]
    zone: Zone
    place: Place | None


@frozen(eq=False)
class Given:
    span: Span
    lines: tuple[Put | Assign, ...]


@frozen(eq=False)
class Turn:
    span: Span
    seat: int
    action: str
    arguments: tuple[object, ...]
    until: str | None
    refused: bool = False


@frozen(eq=False)
class Play:
    span: Span
    until: str


@frozen(eq=False)
class Do:
    span: Span
    # Saved games keep the text, so the text is what is played.
    text: str


@frozen(eq=False)
class Expect:
    span: Span
    conditions: tuple[Expression, ...]


@frozen(eq=False)
class Roll:
    span: Span
    # Each as the language writes it: `6`, `P2`, `"Farm"`.
    values: tuple[str, ...]


Line = Given | Roll | Turn | Play | Do | Expect


@frozen(eq=False)
class Scenario:
    span: Span
    name: str
    # `players`, `seed` and the game's own.
    settings: Mapping[str, object]
    deals: Mapping[str, tuple[str, ...]]
    lines: tuple[Line, ...]
