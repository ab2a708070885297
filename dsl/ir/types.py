"""The types of the language, and how each is named to a designer."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from ..diagnostics import a_or_an, either

Base = Literal[
    "number", "truth", "player", "cell", "text", "word", "name", "piece", "zone", "list",
    "effects", "none", "unknown",
]  # fmt: skip


@frozen
class Type:
    base: Base
    # The words that a word may be, or the kinds of a name, piece or zone. Empty allows any.
    options: tuple[str, ...] = ()
    item: Type | None = None

    def admits(self, other: Type) -> bool:
        """Whether a value of `other` can be one of this type."""
        if "unknown" in (self.base, other.base):
            return True
        if self.base != other.base:
            return False
        if self.item and other.item:
            return self.item.admits(other.item)
        fewer, more = sorted((self.options, other.options), key=len)
        return not (fewer and set(fewer).isdisjoint(more))

    def join(self, *others: Type) -> Type:
        """The narrowest type that holds them all. Their bases are the same."""
        known = [type for type in (self, *others) if type.base != "unknown"]
        if len(known) < 2:
            return known[0] if known else UNKNOWN
        if items := [type.item for type in known if type.item]:
            return list_of(UNKNOWN.join(*items))
        if not all(type.options for type in known):
            return Type(known[0].base)
        return Type(known[0].base, tuple({word: None for type in known for word in type.options}))

    @property
    def depth(self) -> int:
        """How many lists lie one inside another."""
        return 1 + self.item.depth if self.item else 0

    @property
    def size(self) -> int:
        """How much there is to look at when it is compared with another."""
        return 1 + self.item.size if self.item else len(self.options)

    def __str__(self) -> str:
        match self.base:
            case "word" if self.options:
                return f"one of {either(self.options)}" if self.options[1:] else self.options[0]
            case "piece" if self.options:
                return a_or_an(either(self.options))
            case "name":
                return f"the name of {a_or_an(either(self.options or ['component']))}, in quotes"
            case "list" if self.item and self.item.base == "piece":
                return "a selection of pieces"
            case "list" if self.item and self.item.base != "unknown":
                return f"a list, each {self.item}"
            case _:
                return _PHRASES.get(self.base) or a_or_an(self.base)


_PHRASES = {
    "truth": "a condition",
    "cell": "a cell such as (1, 0)",
    "text": "text in quotes",
    "effects": "an effect",
    "none": "none",
    "unknown": "a value",
}


def list_of(item: Type) -> Type:
    return Type("list", item=item)


NUMBER = Type("number")
TRUTH = Type("truth")
PLAYER = Type("player")
CELL = Type("cell")
TEXT = Type("text")
WORD = Type("word")
NAME = Type("name")
PIECE = Type("piece")
ZONE = Type("zone")
EFFECTS = Type("effects")
NONE = Type("none")
# The type of a mistake that is already reported, and of an empty list's items. It fits anywhere.
UNKNOWN = Type("unknown")
PIECES = list_of(PIECE)
PLAYERS = list_of(PLAYER)
NUMBERS = list_of(NUMBER)
CELLS = list_of(CELL)
ANY_LIST = list_of(UNKNOWN)


def settled(type: Type) -> Type:
    """The type of something that starts as this and may change. `none` and `[]` mean pieces."""
    if type.item:
        return list_of(PIECE if type.item == UNKNOWN else settled(type.item))
    return PIECE if type == NONE else Type(type.base)


class Player(int):
    """A seat, counting from 1. `Player(0)` is nobody."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"P{int(self)}" if self else "none"

    __str__ = __repr__


NOBODY = Player(0)


def blank(type: Type) -> object:
    """What `none` is in each type, so that reading from nothing never fails."""
    match type.base:
        case "number":
            return 0
        case "truth":
            return False
        case "player":
            return NOBODY
        case "word" | "name" | "text":
            return ""
        case "list" | "cell" | "effects":
            return ()
        case "zone":
            return 0
        case _:
            return None
