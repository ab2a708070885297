"""A sentence for each entry of a trace: the game's own `news`, or else a plain one."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, cast

from attrs import frozen

from ...dsl.english.inflect import capital, spaced, third_person
from ...dsl.ir import rules as r
from ...dsl.ir.narration import Saying
from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import Player
from ...dsl.modules.files import SHIPPED
from ...dsl.source import Span
from ...dsl.translation import Language
from ...dsl.translation.entries import ACTION
from ...interpreter.errors import PlayError
from ...interpreter.game import Moment
from ...interpreter.queries import Piece, is_cell, trace
from .names import Names, amount_of, listed, track_name, zone_name
from .redact import Redactor, Watch
from .sayings import said
from .sources import source_of
from .view import result


@frozen
class Sentence:
    text: str
    # The pieces that it speaks of, as the rules name them.
    names: frozenset[str] = frozenset()
    # Whether the words are the game's own.
    is_declared: bool = False


@frozen
class Teller:
    """Tells one viewer of one moment."""

    moment: Moment
    viewer: Player
    language: Language

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.moment, self.viewer)

    @cached_property
    def names(self) -> Names:
        moments = filter(None, (self.moment, self.moment.before))
        return Names([each.position for each in moments], self.viewer, self.language)

    @property
    def rules(self) -> r.Rules:
        return self.moment.position.rules

    def scene_of(self, entry: trace.Entry) -> trace.Scene | None:
        """An entry may be the cause of what happens many moves later."""
        moment: Moment | None = self.moment
        while moment and moment.trace:
            if scene := moment.trace.scenes.get(entry):
                return scene
            moment = moment.before if isinstance(entry, trace.Played) else None
        return None

    def declared(self, entry: trace.Entry) -> Sentence | None:
        """What the game says of it, unless that rests on something that the viewer cannot see."""
        scene = self.scene_of(entry)
        saying = scene and self.rules.narration.news.get(scene.declared)
        if not (scene and saying):
            return None
        names, named = self._names_at(scene), set[str]()
        if scene.piece and not names.name_of(scene.piece):
            return None

        def speak(value: Any, either: bool) -> str:
            named.update(_pieces_in([value], names))
            return names.value(value, either)

        watch = Watch(names.positions[0], self.viewer)
        try:
            text = said(
                saying, watch.position, self.language, speak, scene.player, scene.details,
                scene.piece,
            )  # fmt: skip
        except PlayError as error:
            return None if watch.has_peeked else Sentence(fault_of(saying, error, self.redactor))
        if text is None or watch.has_peeked:
            return None
        return Sentence(capital(text), frozenset(named), True)

    def move(self, played: trace.Played) -> Sentence:
        if (declared := self.declared(played)) and declared.text:
            return declared
        scene = self.scene_of(played)
        names, picks = (self._names_at(scene), scene.details) if scene else (self.names, ())
        player, named = names.player(played.player), frozenset(_pieces_in(picks, names))
        if scene and played.action == CHOOSE and len(picks) == 1:
            return Sentence(self._choice(player, scene, names), named)
        things = self._objects(scene, names) if scene else ""
        if self.language.entry(ACTION, played.action):
            deed = self.language.word(played.action, ACTION)
            return Sentence(f"{player}: {deed} {things}".rstrip() + ".", named)
        verb, *rest = spaced(played.action).split()
        words = filter(None, [player, third_person(verb), *rest, things])
        return Sentence(" ".join(words) + ".", named)

    def place_of(self, entry: trace.Entry) -> Span | None:
        """Where its action, choice, step or event is written, unless that is on a hidden piece."""
        scene = self.scene_of(entry)
        is_open = scene and (scene.piece is None or self._names_at(scene).name_of(scene.piece))
        return scene.declared if scene and is_open else None

    def gains(self, changes: Sequence[trace.Changed], is_a_price: bool) -> str:
        """Of one player's tracks, all up or all down."""
        language, first = self.language, changes[0]
        assert isinstance(first.holder, Player)
        sizes = dict.fromkeys((each.word for each in changes), 0)
        for each in changes:
            sizes[each.word] += abs(each.size)
        parts = (amount_of(n, self.rules.tracks[word], language) for word, n in sizes.items())
        slots = {"player": self.names.player(first.holder), "amount": listed(parts, language)}
        if first.size > 0:
            return language.phrase("{player} gains {amount}.", **slots)
        if is_a_price:
            return language.phrase("{player} pays {amount}.", **slots)
        return language.phrase("{player} loses {amount}.", **slots)

    def arrivals(self, moves: Sequence[trace.Moved]) -> str:
        """Of pieces that one player has come by."""
        zone = self.names.zone_at(moves[0].destination)
        assert zone is not None
        phrase, parts = self.language.phrase, list(map(self._piece, moves))
        seen = [part for part, move in zip(parts, moves, strict=True) if self.redactor.saw(move)]
        if (unseen := len(parts) - len(seen)) > 1:
            parts = [*seen, phrase("{n} hidden {piece|pieces}", n=unseen)]
        pieces = listed(parts, self.language)
        who, name = self.names.player(zone.owner), zone_name(zone.declared, self.language)
        return phrase("{who} adds {pieces} to their {zone}.", who=who, pieces=pieces, zone=name)

    def plain(self, entry: trace.Entry) -> str:
        """Of anything else. Empty if it is not worth telling."""
        names, phrase = self.names, self.language.phrase
        match entry:
            case trace.Changed():
                return capital(self._change(entry))
            case trace.Moved():
                return capital(self._journey(entry))
            case trace.Shown():
                who = names.value([Player(seat) for seat in sorted(entry.players)])
                it, zone = self._piece(entry), names.zone(names.zone_at(entry.zone))
                return capital(
                    phrase("{it} in {zone} is shown to {who}.", it=it, zone=zone, who=who)
                )
            case trace.Altered() if self.redactor.knows(entry.piece, entry.name):
                return self._alteration(entry)
            case trace.Ended():
                return result(self.moment.position, self.language)
            case _:
                return ""

    def by(self, entry: trace.Entry) -> str:
        """What it is put down to: the pieces whose rules did it or adjusted it, or a track."""
        modifiers = entry.modifiers if isinstance(entry, trace.Changed) else ()
        parts = [self.piece_behind(x) for x in (entry.cause, *modifiers) if x and x.is_piece]
        if isinstance(entry, trace.Changed) and not (entry.cause and entry.cause.is_piece):
            source = source_of(entry, self.rules)
            if source and source.word in self.rules.tracks:
                parts.insert(0, source.name(self.rules, self.language))
        return ", ".join(dict.fromkeys(parts))

    def piece_behind(self, cause: trace.Cause) -> str:
        is_hidden = self.redactor.hides(cause)
        return self.names.hidden() if is_hidden else self.language.name(cause.title)

    def is_an_arrival(self, moved: trace.Moved) -> bool:
        """Whether a player has a piece that was not theirs."""
        old, new = map(self.names.zone_at, (moved.origin, moved.destination))
        is_theirs = old and new and old.owner == new.owner
        return bool(new and new.owner and not is_theirs and not moved.carrier)

    def _names_at(self, scene: trace.Scene) -> Names:
        now = self.moment.position
        return Names([now.as_at(scene), now], self.viewer, self.language)

    def _choice(self, player: str, scene: trace.Scene, names: Names) -> str:
        phrase, (pick,) = self.language.phrase, scene.details
        if pick is None:
            return phrase("{player} chooses nothing.", player=player)
        slots = {"player": player, "what": names.value(pick)}
        if scene.piece and names.name_of(scene.piece):
            piece = names.value(scene.piece)
            return phrase("{player} chooses {what} for {piece}.", **slots, piece=piece)
        if isinstance(pick, Player) and pick == scene.player:
            return phrase("{player} chooses themselves.", player=player)
        return phrase("{player} chooses {what}.", **slots)

    def _objects(self, scene: trace.Scene, names: Names) -> str:
        """The first piece that was picked, and the other picks under their names."""
        actions = (x for x in self.rules.all_rules() if isinstance(x, r.Action))
        choices = next((x.choices for x in actions if x.span == scene.declared), ())
        picks = [
            (self.language.word(choice.variable.name), pick)
            for choice, pick in zip(choices, scene.details, strict=False)
            if not is_cell(pick)
        ]
        first = names.value(picks.pop(0)[1]) if picks else ""
        # A name of one letter means nothing to a player.
        others = ", ".join(f"{word}: " * (len(word) > 1) + names.value(x) for word, x in picks)
        return f"{first} ({others})" if others else first

    def _change(self, change: trace.Changed) -> str:
        names, language, holder = self.names, self.language, change.holder
        if isinstance(holder, str):
            if not self.redactor.knows(change.piece, holder):
                return ""
            piece, word = language.name(holder), language.word(change.word)
            if change.after is True:
                return language.phrase("{piece} is marked: {word}.", piece=piece, word=word)
            if change.after is False:
                return language.phrase("{piece} loses its mark: {word}.", piece=piece, word=word)
            what = language.phrase("{word} on {piece}", word=word, piece=piece)
        else:
            word = track_name(self.rules.tracks[change.word], language)
            what = names.whose(holder, word) if holder else word
        after = names.value(change.after)
        return language.phrase("{what}: now {value}.", what=what, value=after)

    def _journey(self, moved: trace.Moved) -> str:
        phrase, piece, carrier = self.language.phrase, self._piece(moved), moved.carrier
        zone = self.names.zone(self.names.zone_at(moved.destination))
        if carrier is None:
            return phrase("{piece} goes to {zone}.", piece=piece, zone=zone)
        if carrier.name is None:
            return phrase("{piece} is put on a place of {zone}.", piece=piece, zone=zone)
        is_seen = self.redactor.saw(carrier)
        other = self.language.name(carrier.name) if is_seen else self.names.hidden()
        if carrier.is_over_it:
            return phrase("{piece} is put under {other}.", piece=piece, other=other)
        return phrase("{piece} is put on {other}.", piece=piece, other=other)

    def _alteration(self, altered: trace.Altered) -> str:
        language = self.language
        piece, tag = language.name(altered.name), language.word(altered.gains or altered.loses)
        if altered.gains:
            return language.phrase("{piece} now counts as {tag}.", piece=piece, tag=tag)
        if altered.loses:
            return language.phrase("{piece} no longer counts as {tag}.", piece=piece, tag=tag)
        is_known = self.redactor.knows(altered.piece, altered.becomes)
        other = language.name(altered.becomes) if is_known else self.names.hidden()
        return language.phrase("{piece} becomes {other}.", piece=piece, other=other)

    def _piece(self, entry: trace.Moved | trace.Shown) -> str:
        if self.redactor.saw(entry):
            return self.language.name(entry.name)
        zone = self.names.zone_at(entry.zone if isinstance(entry, trace.Shown) else entry.origin)
        return self.names.hidden(zone and zone.declared)


def fault_of(saying: Saying, error: PlayError, redactor: Redactor) -> str:
    """What is said in place of a sentence whose formula goes wrong."""
    why = redactor.over(error.diagnostics[0].message)
    return f"The sentence at {file_and_line(saying.span)} goes wrong: {why}."


def file_and_line(span: Span) -> str:
    path, name = span.source.path, span.source.name
    if path and path.is_relative_to(SHIPPED):
        name = path.relative_to(SHIPPED).as_posix()
    return f"{name}:{span.line}"


def _pieces_in(values: Sequence[Any], names: Names) -> Iterator[str]:
    for value in values:
        if isinstance(value, Piece):
            yield from filter(None, [names.name_of(value)])
        elif isinstance(value, list | tuple):
            yield from _pieces_in(cast(Sequence[Any], value), names)
