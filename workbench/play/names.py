"""What people call a game's players, zones, tracks and pieces."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from attrs import frozen

from ...dsl.english import nouns
from ...dsl.english.inflect import spaced
from ...dsl.english.readings import reading
from ...dsl.ir import rules as r
from ...dsl.ir.types import NOBODY, Player
from ...dsl.translation import ENGLISH, Language
from ...dsl.translation.entries import WORD
from ...interpreter.errors import PlayError
from ...interpreter.queries import Piece, Position, Zone, ZoneNumber, is_cell
from .redact import Watch, sees
from .sayings import said


@lru_cache(maxsize=64)
def player_name(s: Position, player: Player, language: Language = ENGLISH) -> str:
    def speak(value: Any, either: bool) -> str:
        return _Unnamed((s,), NOBODY, language).value(value, either)

    name = None
    if player and (called := s.rules.narration.called):
        watch = Watch(s, NOBODY)
        with suppress(PlayError):
            name = said(called, watch.position, language, speak, player)
        name = None if watch.has_peeked else name
    return name or speak(player, False)


def zone_name(zone: r.Zone, language: Language = ENGLISH) -> str:
    # Faces say "the A pile". With no article before it, that is clearer as "pile A".
    *words, last = spaced(zone.name).split()
    is_lettered = bool(words) and len(last) == 1
    english = " ".join([*words, last.upper()]) if is_lettered else reading(zone)
    return _translated(zone.name, english, language)


def track_name(track: r.Track, language: Language = ENGLISH) -> str:
    return _translated(track.name, reading(track), language)


def amount_of(number: int, track: r.Track, language: Language = ENGLISH) -> str:
    """As "1 candle" or "3 candles"."""
    return f"{number} {unit_of(number, track, language)}"


def unit_of(number: int, track: r.Track, language: Language = ENGLISH) -> str:
    is_translated = language.entry(WORD, track.name) is not None
    return language.counted(number, track.name if is_translated else reading(track) or track.name)


def kind_name(rules: r.Rules, kind: str, language: Language = ENGLISH) -> str:
    return _translated(kind, nouns.of_kind(rules, kind), language)


def listed(parts: Iterable[str], language: Language = ENGLISH, either: bool = False) -> str:
    *others, last = list(parts) or [language.phrase("none")]
    joint = language.phrase("or") if either else language.phrase("and")
    return f"{', '.join(others)} {joint} {last}" if others else last


def _translated(word: str, english: str | None, language: Language) -> str:
    return english if english and not language.entry(WORD, word) else language.word(word)


@frozen
class Names:
    """Any value in words, for one viewer. They know a piece that any of the positions shows."""

    positions: Sequence[Position]
    viewer: Player
    language: Language

    def value(self, value: Any, either: bool = False) -> str:
        s, language = self.positions[0], self.language
        match value:
            case bool():
                return language.word("yes" if value else "no")
            case Player():
                return self.player(value)
            case Piece():
                name = self.name_of(value)
                return language.name(name) if name else self.hidden(s.zone_of(value).declared)
            case ZoneNumber():
                return self.zone(self.zone_at(value.label))
            case None | "":
                return language.phrase("none")
            case str():
                is_a_word = value in s.rules.vocabulary.words or not s.component(value)
                return language.word(value) if is_a_word else language.name(value)
            case _ if isinstance(value, int) or is_cell(value):
                return s.show(value)
            case _:
                return listed(map(self.value, value), language, either)

    def player(self, player: Player) -> str:
        return player_name(self.positions[0], player, self.language)

    def name_of(self, piece: Piece) -> str | None:
        """As the rules write it. None if the viewer cannot tell the piece."""
        return next((s.name_of(piece) for s in self.positions if sees(s, self.viewer, piece)), None)

    def hidden(self, zone: r.Zone | None = None) -> str:
        """A zone that holds only one kind tells that much."""
        if zone is None or len(zone.holds) != 1:
            return self.language.word("a hidden piece")
        kind = kind_name(self.positions[0].rules, zone.holds[0], self.language)
        return self.language.phrase("a hidden {kind}", kind=kind)

    def zone(self, zone: Zone | None) -> str:
        """With its article, or its owner. None is the box."""
        language = self.language
        name = zone_name(zone.declared, language) if zone else language.word(r.BOX)
        if zone and zone.owner:
            return self.whose(zone.owner, name)
        return name if name[-2:-1] == " " else language.phrase("the {thing}", thing=name)

    def whose(self, player: Player, thing: str) -> str:
        return self.language.phrase("{player}'s {thing}", player=self.player(player), thing=thing)

    def zone_at(self, label: str) -> Zone | None:
        return next((zone for zone in self.positions[0].zones if zone.label == label), None)


class _Unnamed(Names):
    """A player's name cannot be made from players' names."""

    def player(self, player: Player) -> str:
        phrase = self.language.phrase
        return phrase("Player {n}", n=int(player)) if player else phrase("nobody")
