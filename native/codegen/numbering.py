"""Everything that the C knows is a number. No text of the rules reaches it."""

from collections.abc import Hashable, Iterable
from typing import Any, Generic, TypeVar

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.types import Type
from ...interpreter.model.catalog import Catalog
from ...interpreter.model.pieces import Piece

T = TypeVar("T", bound=Hashable)
UNSET = -(2**63)
_BIAS = 2**19
_BOTTOMS = {"piece": 1, "none": 1, "word": 2, "name": 2, "text": 2, "cell": 3}


class TooLarge(Exception):
    """The rules, or a position, do not fit the compiled engine. The text says what does not."""


class Numbers(dict[T, int], Generic[T]):
    """Gives the next number to whatever it has not met."""

    def __init__(self, first: Iterable[T] = ()) -> None:
        super().__init__()
        for each in first:
            self[each]

    def __missing__(self, key: T) -> int:
        number = self[key] = len(self)
        return number


class Numbering:
    def __init__(self, catalog: Catalog, nodes: Iterable[c.Node]) -> None:
        rules = catalog.rules
        self.components = Numbers[r.Component | None]([None, *rules.components])
        samples = (catalog.sample[each] for each in rules.components)
        self.pieces = Numbers[Piece | None]([None, *catalog.pieces, *samples])
        # Any word may become a tag, which is a bit. Those that are tags already get the first.
        written = (
            word for node in nodes if isinstance(node, c.Constant) for word in _words(node.type)
        )
        words = ["", *rules.tags, *rules.kinds, *sorted(catalog.words), *sorted(set(written))]
        self.strings = Numbers[str](words)
        self.words = len(self.strings)
        self.tracks, self.settings = Numbers(rules.tracks), Numbers(rules.settings)
        self.counters, self.events = Numbers(catalog.counters), Numbers(rules.events)
        self.fields = Numbers[str]()
        # Of these, 0 is none.
        self.periods = Numbers[str | None]([None])
        self.keys = Numbers[tuple[str, str] | None]([None])

    def scalar(self, value: Any, type: Type) -> int:
        """A value that is no list."""
        if isinstance(value, str):
            return self.strings[value]
        if isinstance(value, Piece):
            return self.pieces[value]
        return cell(value) if type.base == "cell" or isinstance(value, tuple) else int(value or 0)

    def flat(self, value: Any, type: Type) -> list[int]:
        """A value as `read_value` takes it."""
        if type.item is None:
            return [self.scalar(value, type)]
        if value is None:
            return [-1, 0]
        return [len(value), *(number for item in value for number in self.flat(item, type.item))]


def _words(type: Type) -> tuple[str, ...]:
    return _words(type.item) if type.item else type.options if type.base == "word" else ()


def cell(parts: Any) -> int:
    """As `hexes.c` packs it."""
    if not parts:
        return 0
    if any(abs(part) > _BIAS // 2 for part in parts):
        raise TooLarge("a cell lies too far out")
    q, r, *turns = (part + _BIAS for part in parts)
    return q << 42 | r << 22 | (turns[0] << 2 | 2 if turns else 1)


def depth(type: Type) -> int:
    return 1 + depth(type.item) if type.item else 0


def sort(type: Type) -> int:
    """The `Sort` of `machine.c`."""
    return 4 + sort(type.item) if type.item else _BOTTOMS.get(type.base, 0)


def signed(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63
