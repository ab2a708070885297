"""Works out the figures that the rules declare for the table.

They are worked out in an imagined game, in which all that is hidden has been dealt afresh, so none
can give a secret away. One that looks at a hidden piece, rolls a die or goes wrong shows "?".
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import Factory, evolve, frozen

from ...dsl.english import meaning
from ...dsl.ir.nodes import Expression, Variable
from ...dsl.ir.rules import Figure
from ...dsl.ir.types import NOBODY, Player, Type
from ...dsl.translation import Language
from ...interpreter.errors import PlayError
from ...interpreter.queries import Meter, Piece, Position
from .names import player_name
from .redact import sees

# Of a figure's items, and of a list that it shows.
_MOST_ITEMS = 200


@frozen
class Sign:
    """A number, a word or a player."""

    text: str
    # The word whose icon stands for it, if there is one.
    icon: str = ""
    player: Player = NOBODY


_UNKNOWN = ((Sign("?"),),)


@frozen
class Reading:
    """What a figure shows for one player and one of its items."""

    title: str
    meaning: str
    icon: str
    # Nobody, if the figure is the game's.
    player: Player
    # The items of a list; of a list of lists, the alternatives within each.
    signs: tuple[tuple[Sign, ...], ...] = ()
    met: bool | None = None
    # Where it goes: with a piece, or at a track or a zone and perhaps one of its places.
    slot: str = ""
    at: str = ""
    place: int | None = None
    # Any other item that it is about.
    about: Sign | None = None

    @property
    def text(self) -> str:
        return ", ".join("/".join(sign.text for sign in signs) for signs in self.signs)


def readings_of(
    s: Position, viewer: Player, language: Language, slot_of: Callable[[Piece], str]
) -> tuple[Reading, ...]:
    if not s.rules.figures:
        return ()
    try:
        world, looks = s.imagined(viewer, random.Random(1)).watched(viewer)
    except PlayError:
        return ()
    return tuple(_Reader(s, world, looks, viewer, language, slot_of).readings())


def standings_on(s: Position, piece: Piece, language: Language) -> list[Reading]:
    """Each player's figures on a piece, with nothing hidden: for when the game is over."""
    reader = _Reader(s, s, Counter(), NOBODY, language, lambda _: "")
    figures = (x for x in s.rules.figures if not x.shared and piece in reader.items_of(x))
    return [reading for figure in figures for reading in reader.of_item(figure, piece)]


@frozen
class _Reader:
    s: Position
    world: Position
    looks: Counter[str]
    viewer: Player
    language: Language
    slot_of: Callable[[Piece], str]
    # All the figures together may take the work of one move.
    meter: Meter = Factory(Meter)

    def readings(self) -> Iterator[Reading]:
        for figure in self.s.rules.figures:
            items = self.items_of(figure)
            seen = (x for x in items if not isinstance(x, Piece) or self._is_on_show(x))
            for item in islice(seen, _MOST_ITEMS):
                yield from self.of_item(figure, item)

    def of_item(self, figure: Figure, item: Any) -> Iterator[Reading]:
        s, given = self.s, {figure.each: item} if figure.each else {}
        title, about = map(self.language.text, (figure.title, meaning(figure.span)))
        blank = Reading(title, about, self._icon(figure.icon), NOBODY, at=figure.at)
        holder = Player(s.placement(item).owner) if isinstance(item, Piece) else NOBODY
        asker = holder or self.viewer or (s.moves.player if s.moves else s.players[0])
        for player in [asker] if figure.shared else s.players:
            if figure.only_if is None or self._value(figure.only_if, player, given):
                yield evolve(
                    self._placed(blank, figure, item),
                    player=NOBODY if figure.shared else player,
                    signs=self._signs(self._value(figure.shows, player, given), figure.shows.type),
                    met=figure.met and self._value(figure.met, player, given),
                )

    def items_of(self, figure: Figure) -> list[Any]:
        """Those of every player's list."""
        if figure.items is None:
            return [None]
        lists = (self._value(figure.items, player, {}) or () for player in self.s.players)
        return list(dict.fromkeys(item for items in lists for item in items if item is not None))

    def _is_on_show(self, piece: Piece) -> bool:
        is_here = self.world.zone_of(piece) is self.s.zone_of(piece) in self.s.zones
        return is_here and all(sees(s, self.viewer, piece) for s in (self.s, self.world))

    def _placed(self, blank: Reading, figure: Figure, item: Any) -> Reading:
        if figure.each is None:
            return blank
        if isinstance(item, Piece):
            return evolve(blank, slot=self.slot_of(item))
        if figure.at:
            return evolve(blank, place=item)
        return evolve(blank, about=self._sign(item, figure.each.type))

    def _value(self, formula: Expression, player: Player, given: Mapping[Variable, Any]) -> Any:
        """None if it cannot be known."""
        looks = self.looks.total()
        with suppress(PlayError):
            value = self.world.certain(formula, player, given, self.meter)
            return value if self.looks.total() == looks else None
        return None

    def _signs(self, value: Any, type: Type) -> tuple[tuple[Sign, ...], ...]:
        if value is None:
            return _UNKNOWN
        if type.item is None:
            return ((self._sign(value, type),),)
        inner = type.item.item
        return tuple(
            tuple(self._sign(x, inner) for x in item[:_MOST_ITEMS])
            if inner
            else (self._sign(item, type.item),)
            for item in value[:_MOST_ITEMS]
        )

    def _sign(self, value: Any, type: Type) -> Sign:
        if isinstance(value, Piece):
            is_seen = sees(self.world, self.viewer, value)
            return Sign(self.language.name(self.world.name_of(value)) if is_seen else "?")
        match type.base:
            case "player":
                return Sign(player_name(self.s, Player(value), self.language), player=Player(value))
            case "truth":
                return Sign("✓" if value else "✕")
            case "word":
                return Sign(self.language.word(value), self._icon(value))
            case "name" | "text":
                return Sign(self.language.name(value))
            case _:
                return Sign(self.world.show(value))

    def _icon(self, word: str) -> str:
        return word if self.s.rules.drawn_icon(word) else ""
