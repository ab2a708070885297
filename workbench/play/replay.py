"""Plays a game's past again under other rules, so that what has been dealt stays dealt.

A new component would turn up in deals that are long over. So where chance now gives something else,
it is steered back as a scenario steers it: by a setting, a `deal`, a `roll` or a `put`. The result
is an ordinary game, which can be saved, and kept as a scenario.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen

from ...dsl.diagnostics import LudexError, plural
from ...dsl.format.unparse import quoted
from ...dsl.ir.rules import BOX, Rules
from ...dsl.ir.types import NOBODY
from ...interpreter.errors import PlayError, SetupError
from ...interpreter.game import Game, checked_setup, commands
from .past import Luck, Past, name_in, with_pieces
from .redact import redacted

_MOST_STEERED = 20


@frozen
class Replay:
    game: Game
    # A sentence for each way in which it is no longer the same game.
    losses: tuple[str, ...]


def replayed(past: Past, rules: Rules) -> Replay:
    """Raises LudexError only if these rules cannot start a game."""
    past = past.in_the_words_of(rules)
    usual = _Replayer(past, rules, boxes_extras=False)
    best = usual.replay()
    # A deck with one more piece in it runs out later, and is shuffled at another time.
    if best.losses and usual.has_extras:
        boxed = _Replayer(past, rules, boxes_extras=True).replay()
        return best if boxed.losses else boxed
    return best


def is_steering(command: commands.Command | commands.Portable) -> bool:
    """Whether a replay put it into the history, and no person."""
    return isinstance(command, commands.Roll) or (
        isinstance(command, commands.Put) and command.zone == BOX
    )


class _Replayer:
    def __init__(self, past: Past, rules: Rules, boxes_extras: bool) -> None:
        self._past, self._rules, self._boxes_extras = past, rules, boxes_extras
        self._known = rules.vocabulary.components
        self._history = [(done, luck) for done, luck in past.history if self._still_counts(done)]
        # By the command's number and the zone: the deals that have been steered, and how.
        self._steered: dict[tuple[int, str], list[str]] = {}
        self.has_extras = False

    def replay(self) -> Replay:
        setup, seats = self._past.setup, self._rules.seats
        if setup.players not in seats:
            players = min(seats, key=lambda count: abs(count - setup.players))
            lost = f"They are not for {plural(setup.players, 'player')}, so this is a new game."
            return Replay(self._start(players), (lost,))
        while (replay := self._attempt()) is None:
            pass
        return replay

    def _attempt(self) -> Replay | None:
        """None if a deal has been newly steered, which only a fresh start can show."""
        game, is_as_dealt, moves = self._start(self._past.setup.players), True, 0
        # Which copy of a component comes out first is left to chance.
        copies: dict[str, str] = {}

        def copy_for(word: str) -> str:
            return copies.get(word, word)

        for number, (command, then) in enumerate(self._history):
            command = with_pieces(command, copy_for)
            if number and (error := _redo(game, command, then.rolled)):
                return Replay(game, (*self._losses(game, is_as_dealt, moves), *_fault(game, error)))
            now = Luck.of(game.now)
            is_as_dealt &= now.rolled[: len(then.rolled)] == then.rolled
            for zone, before in then.dealt.items():
                after = now.dealt.get(zone, ())
                names, wanted = [*map(name_in, after)], self._as_before(before, after)
                if names[: len(wanted)] != wanted and self._steer(number, zone, wanted):
                    return None
                is_as_dealt &= names[: len(before)] == [*map(name_in, before)]
                pairs = zip(before, after, strict=False)
                copies.update((old, new) for old, new in pairs if name_in(old) == name_in(new))
                self._see_to_extras(game, names[len(wanted) :])
            moves += _is_a_move(command)
        return Replay(game, self._losses(game, is_as_dealt, moves))

    def _losses(self, game: Game, is_as_dealt: bool, moves: int) -> tuple[str, ...]:
        past, settings = self._past, game.position.settings
        losses = [
            f"The setting {name} can no longer be {quoted(str(value))}."
            for name, value in {**past.cast.named, **past.setup.settings}.items()
            if settings.get(name) != value
        ]
        if not is_as_dealt:
            losses.append("Not all that was dealt could stay.")
        if moves < (made := sum(_is_a_move(command) for command, _ in self._history)):
            losses.append(f"Of {plural(made, 'move')}, {moves} could be replayed.")
        return tuple(losses)

    def _start(self, players: int) -> Game:
        setup, named = self._past.setup, self._past.cast.named
        deals = {zone: self._left_of(names) for zone, names in setup.deals.items()}
        deals |= {zone: self._all_dealt_to(zone) for _, zone in self._steered}
        deals = {zone: names for zone, names in deals.items() if self._allows({}, {zone: names})}

        def game_with(wanted: Mapping[str, Any]) -> Game:
            settings = {key: x for key, x in wanted.items() if self._allows({key: x}, {})}
            return Game(self._rules, players, setup.seed, settings, deals=deals, record=True)

        game = game_with(setup.settings)
        swapped = {key: x for key, x in named.items() if game.position.settings.get(key) != x}
        return game_with({**swapped, **setup.settings}) if swapped else game

    def _allows(self, settings: Mapping[str, Any], deals: Mapping[str, Sequence[str]]) -> bool:
        with suppress(SetupError):
            return bool(checked_setup(self._rules, None, 0, settings, deals))
        return False

    def _as_before(self, before: Sequence[str], after: Sequence[str]) -> list[str]:
        """What chance adds takes the place of what is gone, so that the rest do not shift."""
        names = [*map(name_in, before)]
        spares = (name for name in map(name_in, after) if name not in names)
        return self._left_of([name if name in self._known else next(spares, "") for name in names])

    def _steer(self, number: int, zone: str, wanted: list[str]) -> bool:
        if (number, zone) in self._steered or len(self._steered) >= _MOST_STEERED:
            return False
        self._steered[number, zone] = wanted
        return True

    def _all_dealt_to(self, zone: str) -> list[str]:
        return [
            name
            for number, (_, luck) in enumerate(self._history)
            for name in self._steered.get((number, zone))
            or self._as_before(luck.dealt.get(zone, ()), ())
        ]

    def _see_to_extras(self, game: Game, names: Sequence[str]) -> None:
        self.has_extras |= bool(names)
        if names and self._boxes_extras:
            game.replay([commands.Put(tuple(names), BOX)])

    def _still_counts(self, command: commands.Portable) -> bool:
        """The rolls are steered afresh, and what is gone need not be put away."""
        if isinstance(command, commands.Put) and is_steering(command):
            return all(name in self._known for name in command.names)
        return not is_steering(command)

    def _left_of(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name in self._known]


def _redo(game: Game, command: commands.Portable, rolled: tuple[str, ...]) -> LudexError | None:
    """With the same rolls if the rules allow. Gives what kept it from being done at all."""
    before = game.now
    error = game.replay([command])
    if rolled and (error or Luck.of(game.now).rolled != rolled):
        unsteered, game.now = game.now, before
        if not game.replay([commands.Roll(rolled), command]) and Luck.of(game.now).rolled == rolled:
            return None
        game.now = unsteered
    return error


def _fault(game: Game, error: LudexError) -> tuple[str, ...]:
    """Why a move is no longer legal is left unsaid, since the move may have been a secret."""
    if not isinstance(error, PlayError):
        return ()
    found = redacted(error, game.now, NOBODY).diagnostics[0]
    place = f" in {found.span.source.name}, line {found.span.line}" if found.span else ""
    return (f"The next goes wrong{place}: {found.message}.",)


def _is_a_move(command: commands.Portable) -> bool:
    return not (is_steering(command) or isinstance(command, commands.Resume))
