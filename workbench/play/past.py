"""A game's past in words that outlive its rules: what was done, and what chance gave."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Self

from attrs import Factory, evolve, frozen

from ...dsl.format.unparse import quoted
from ...dsl.ir.rules import Rules
from ...dsl.modules.index import is_shipped
from ...interpreter.game import Game, Moment, Setup, commands

# A component's kind and name.
Label = tuple[str, str]


@frozen
class Luck:
    """What chance gave during one command."""

    # By the name of the zone, in order, each as `commands.word_for` writes it.
    dealt: dict[str, tuple[str, ...]] = Factory(dict[str, tuple[str, ...]])
    # As a scenario's `roll` would write them.
    rolled: tuple[str, ...] = ()

    @classmethod
    def of(cls, moment: Moment) -> Self:
        if moment.trace is None:
            return cls()
        dealt = moment.trace.dealt.items()
        words = {zone: tuple(map(commands.word_for, pieces)) for zone, pieces in dealt}
        return cls(words, tuple(moment.trace.rolled))


@frozen
class Cast:
    """The components that a game would miss."""

    # The settings that name one, whether a person or chance picked it.
    named: dict[str, str] = Factory(dict[str, str])
    # Those of the designer's own files, to tell one that is renamed from one that is new.
    own: tuple[Label, ...] = ()

    @classmethod
    def of(cls, game: Game) -> Self:
        named = {
            name: value
            for name, value in game.position.settings.items()
            if value and game.rules.settings[name].type.base == "name"
        }
        return cls(named, _own(game.rules))


@frozen
class Past:
    setup: Setup
    # The first is the start of the game.
    history: tuple[tuple[commands.Portable, Luck], ...]
    cast: Cast

    @classmethod
    def of(cls, game: Game) -> Self:
        history = tuple((commands.portable(m.command), Luck.of(m)) for m in game.moments())
        return cls(game.setup, history, Cast.of(game))

    def in_the_words_of(self, rules: Rules) -> Self:
        """Where a kind has lost one component and gained one, that one has been renamed."""
        before, now = set(self.cast.own), set(_own(rules))
        names: dict[str, str] = {}
        for kind in rules.kinds:
            match _of_kind(before - now, kind), _of_kind(now - before, kind):
                case [old], [new] if old not in rules.vocabulary.components:
                    names[old] = new
                case _:
                    pass
        return self._renamed(names) if names else self

    def _renamed(self, names: Mapping[str, str]) -> Self:
        rolls = {quoted(old): quoted(new) for old, new in names.items()}

        def piece(word: str) -> str:
            old = name_in(word)
            return word.replace(f" {old} #", f" {names[old]} #") if old in names else word

        def command(done: commands.Portable) -> commands.Portable:
            if isinstance(done, commands.Put):
                return evolve(done, names=_swapped(done.names, names))
            return with_pieces(done, piece)

        def luck(had: Luck) -> Luck:
            dealt = {zone: tuple(map(piece, words)) for zone, words in had.dealt.items()}
            return Luck(dealt, _swapped(had.rolled, rolls))

        named = {setting: names.get(name, name) for setting, name in self.cast.named.items()}
        setup = evolve(
            self.setup,
            settings={key: named.get(key, value) for key, value in self.setup.settings.items()},
            deals={zone: _swapped(wanted, names) for zone, wanted in self.setup.deals.items()},
        )
        history = tuple((command(done), luck(had)) for done, had in self.history)
        return evolve(self, setup=setup, history=history, cast=evolve(self.cast, named=named))


def name_in(word: str) -> str:
    """The component's name in `KIND NAME #COPY`."""
    return word.partition(" ")[2].rpartition(" #")[0]


def with_pieces(command: commands.Portable, piece: Callable[[str], str]) -> commands.Portable:
    """The same move, made with other pieces."""
    if not isinstance(command, commands.Played):
        return command
    arguments = tuple(map(piece, command.arguments))
    return evolve(command, arguments=arguments, piece=command.piece and piece(command.piece))


@lru_cache(maxsize=1)
def _own(rules: Rules) -> tuple[Label, ...]:
    return tuple((c.kind, c.name) for c in rules.components if not is_shipped(c.span.source))


def _of_kind(labels: Iterable[Label], kind: str) -> list[str]:
    return [name for its_kind, name in labels if its_kind == kind]


def _swapped(words: Iterable[str], others: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(others.get(word, word) for word in words)
