"""What a move would cost and gain, worked out only when somebody asks.

Each move is tried in two imagined games, in which all that is hidden has been dealt afresh. So a
preview can give nothing away, and where the two disagree, the outcome rests on luck. They may also
agree by chance, so a move that rolls a die or reads a hidden piece is never called certain.
"""

import random
from collections import Counter
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from attrs import evolve, frozen

from ...dsl import limits
from ...dsl.ir.types import NOBODY, Player
from ...dsl.translation import ENGLISH, Language
from ...interpreter.errors import PlayError
from ...interpreter.queries import Meter, Move, Position, Trace, trace
from .names import player_name, unit_of
from .redact import is_blind
from .view import result

# The work that even the smallest preview counts as.
_LEAST_WORK = 500


class Amount(NamedTuple):
    track: str
    amount: int


@frozen
class Outcome:
    costs: tuple[Amount, ...] = ()
    gains: tuple[Amount, ...] = ()
    remark: str = ""


TOO_MUCH = Outcome(remark="no preview")


class Previews:
    """Those that are shown at one time, which share one allowance of work."""

    def __init__(self, s: Position, viewer: Player, language: Language = ENGLISH) -> None:
        assert s.moves is not None
        self._s, self._viewer, self._language = s, viewer, language
        self._looks = _worlds(s, viewer)
        self.worlds = list(self._looks)
        # Of each move that reads a hidden piece, what happens before it does.
        self._guesses: dict[Move, Trace] = {}
        self._work_left = limits.PREVIEW_WORK
        # To try a move is also to look for it among all the options.
        self._overhead = _LEAST_WORK + sum(len(x) for g in s.moves.groups for x in g.options)
        self._tried: dict[tuple[Position, Move], tuple[Position, Trace] | Outcome] = {}

    def outcome(self, move: Move) -> Outcome:
        tried = [self._try(world, move) for world in self.worlds]
        if TOO_MUCH in tried:
            return TOO_MUCH
        outcomes = {
            x if isinstance(x, Outcome) else _outcome(*x, self._viewer, self._language)
            for x in tried
        }
        is_rolled = self.after(move).rolls != self._s.rolls
        agreed = _agreed(outcomes, is_rolled, self._language)
        if move not in self._guesses:
            return agreed
        sure = _outcome(self._s, self._guesses[move], self._viewer, self._language)
        sure = Outcome(agreed.costs) if is_rolled else sure
        return evolve(sure, remark=self._language.phrase("the rest is luck"))

    def after(self, move: Move) -> Position:
        """The position as it is, if the move cannot be tried."""
        tried = self._try(self.worlds[0], move)
        return self._s if isinstance(tried, Outcome) else tried[0]

    def _try(self, world: Position, move: Move) -> tuple[Position, Trace] | Outcome:
        # What a blind pick would do is exactly what the player may not know.
        if is_blind(self._s, self._viewer, move.arguments):
            return TOO_MUCH
        if (world, move) not in self._tried and self._work_left > 0:
            meter, looks = Meter(), self._looks[world].total()
            meter.spent = limits.WORK - self._work_left
            known: list[trace.Entry] = []

            def note(entry: trace.Entry) -> None:
                if self._looks[world].total() == looks:
                    known.append(entry)

            try:
                self._tried[world, move] = world.preview(move, meter, note)
            except PlayError:
                if meter.spent <= limits.WORK:
                    self._tried[world, move] = Outcome(remark="a rule goes wrong")
            if self._looks[world].total() > looks:
                self._guesses[move] = Trace(known)
            self._work_left = limits.WORK - meter.spent - self._overhead
        return self._tried.get((world, move), TOO_MUCH)


@lru_cache(maxsize=1)
def _worlds(s: Position, viewer: Player) -> dict[Position, Counter[str]]:
    return dict(s.imagined(viewer, random.Random(seed)).watched(viewer) for seed in (1, 2))


def _outcome(after: Position, traced: Trace, viewer: Player, language: Language) -> Outcome:
    """The cost is whatever the player loses before anything else happens."""
    rules = after.rules

    def size(entry: trace.Entry) -> int:
        if not (isinstance(entry, trace.Changed) and isinstance(entry.holder, Player)):
            return 0
        # Where the game has its own words for a shared track, its number would mean nothing.
        has_words = not entry.holder and rules.tracks[entry.word].span in rules.narration.news
        return entry.size if entry.shown and not has_words else 0

    def is_payment(entry: trace.Entry) -> bool:
        cause = entry.cause
        is_reaction = cause and cause.is_piece and not isinstance(cause.because, trace.Played)
        is_mine = isinstance(entry, trace.Changed) and entry.holder == viewer
        return is_mine and not is_reaction and size(entry) < 0

    def amount(player: Player, track: str, number: int) -> Amount:
        unit = unit_of(number, rules.tracks[track], language)
        if player in (viewer, NOBODY):
            return Amount(unit, number)
        whose = player_name(after, player, language)
        return Amount(language.phrase("{unit} for {player}", unit=unit, player=whose), number)

    def totals(some: list[trace.Entry], sign: int) -> tuple[Amount, ...]:
        total = Counter[tuple[Player, str]]()
        for entry in some:
            if isinstance(entry, trace.Changed) and isinstance(entry.holder, Player):
                total[entry.holder, entry.word] += sign * size(entry)
        own_first = sorted(total, key=lambda key: key[0] != viewer)
        return tuple(amount(*key, total[key]) for key in own_first if total[key])

    news = [e for e in traced.entries if type(e) not in (trace.Played, trace.Began, trace.Happened)]
    paid = list(takewhile(is_payment, news))
    ended = any(isinstance(entry, trace.Ended) for entry in news)
    remark = result(after, language).removesuffix(".") if ended else ""
    return Outcome(totals(paid, -1), totals(news[len(paid) :], 1), remark)


def _agreed(outcomes: set[Outcome], is_luck: bool, language: Language) -> Outcome:
    if len(outcomes) < 2:
        outcome = next(iter(outcomes))
        remark = language.phrase("luck may change this") if is_luck else outcome.remark
        return evolve(outcome, remark=remark)
    first, second = sorted(outcomes, key=repr)
    costs = tuple(amount for amount in first.costs if amount in second.costs)
    gains = tuple(amount for amount in first.gains if amount in second.gains)
    return Outcome(costs, gains, language.phrase("the rest is luck"))
