"""The answer to each question, as data. The field names here are those of its JSON."""

from attrs import frozen

from ..plan import Plan, Way
from ..stats.effects import TOO_FEW, judge_of, possible
from ..stats.intervals import FEWEST, Interval
from ..stats.peers import Standing, Usual
from ..stats.tally import Tally, Unit
from .inquiry import MOST_TROUBLES
from .pricing import Advice
from .readings import Reading, round_up
from .reasons import Reasons, reasons

FAIR = "fair"
NO_PEERS = "too few peers to compare with"
NOT_COMPARED = "not compared with its peers"
NEVER_CAME_UP = "never came up"
OUT_OF_REACH = "offered, but out of reach"
WENT_WRONG = "games went wrong"
STRENGTHS = {
    Standing.ABOVE: "too strong", Standing.HIGH: "on the strong side", Standing.WITHIN: FAIR,
    Standing.LOW: "on the weak side", Standing.BELOW: "too weak", Standing.UNKNOWN: TOO_FEW,
}  # fmt: skip
_DIFFICULTIES = {
    Standing.ABOVE: "too easy", Standing.HIGH: "on the easy side", Standing.WITHIN: FAIR,
    Standing.LOW: "on the hard side", Standing.BELOW: "too hard", Standing.UNKNOWN: TOO_FEW,
}  # fmt: skip
# After so many games, that a component could not be measured is news.
_ENOUGH_TO_MISS_IT = 25
# What to play when nothing is known yet.
_A_FAIR_TRY = 1_000
# Games that go wrong are not a fair sample, so neither is the rest, once they are this share.
_TOO_MANY_LOST = 0.05


@frozen
class Peer:
    name: str
    worth: Interval


@frozen
class Answer:
    name: str
    kind: str
    verdict: str
    # Whether `worth` is the first player's chance of beating it, and not its effect.
    is_opponent: bool
    worth: Interval | None
    # Its effect on the chance of winning, where the game can be won outright.
    wins: Interval | None
    # The pairs that `worth` rests on; of an opponent, the games.
    count: int
    usual: Usual | None
    # The greatest worth first.
    peers: list[Peer]
    advice: Advice | None
    # If it is not settled, the `--games` that should settle it.
    games_needed: int | None
    reasons: Reasons | None
    # All that in words: the verdict, and then a line for each reason.
    sentence: str = ""
    why: tuple[str, ...] = ()


def answer(reading: Reading, plan: Plan, tally: Tally, advice: Advice | None) -> Answer:
    question, key = reading.question, reading.question.key
    verdict = _verdict(reading, tally)
    peers = [Peer(peer.name, worth) for peer, worth in reading.peer_worths.items() if peer != key]
    is_studied = key in plan.studied and reading.worth
    return Answer(
        name=key.name,
        kind=key.kind,
        verdict=verdict,
        is_opponent=question.setting is not None,
        worth=reading.worth,
        wins=_wins(reading, plan, tally),
        count=reading.count,
        usual=reading.peers.usual if reading.peers else None,
        peers=sorted(peers, key=lambda peer: -peer.worth.value),
        advice=advice,
        games_needed=_games_needed(reading, tally, verdict),
        reasons=reasons(question, plan, tally) if is_studied else None,
    )


def _wins(reading: Reading, plan: Plan, tally: Tally) -> Interval | None:
    question, sample = reading.question, tally.win_effects[reading.question.key]
    is_news = plan.rules.final_result and tally.unit == Unit.POINTS and not question.setting
    if not is_news or question.way == Way.SHARED or sample.count < FEWEST:
        return None
    return possible(judge_of(tally, Unit.WINS).interval(sample, tally.risk(question.key)))


def _verdict(reading: Reading, tally: Tally) -> str:
    question, offered = reading.question, tally.offered[reading.question.key]
    if is_spoilt(reading, tally):
        return WENT_WRONG
    if reading.standing != Standing.UNKNOWN:
        return (_DIFFICULTIES if question.setting else STRENGTHS)[reading.standing]
    if not offered and tally.finished >= 4 * _ENOUGH_TO_MISS_IT:
        return NEVER_CAME_UP
    if is_out_of_reach(reading.count, offered) and not tally.taken[question.key]:
        return OUT_OF_REACH
    if reading.worth and not reading.can_settle:
        return NO_PEERS
    is_alone = reading.count >= _ENOUGH_TO_MISS_IT and not reading.peer_count
    return NOT_COMPARED if is_alone else TOO_FEW


def is_spoilt(reading: Reading, tally: Tally) -> bool:
    """Whether games that went wrong may have bent the verdict, or be why there is none."""
    is_cut_short = tally.left_out >= MOST_TROUBLES and not reading.standing.is_settled
    is_bent = tally.left_out >= _TOO_MANY_LOST * tally.games
    return tally.left_out > 0 and (is_bent or is_cut_short or not reading.worth)


def is_out_of_reach(pairs: int, offered: int) -> bool:
    return pairs < FEWEST and offered >= _ENOUGH_TO_MISS_IT


def _games_needed(reading: Reading, tally: Tally, verdict: str) -> int | None:
    """For a run with it as the focus; or for an opponent, which has no peers then, with none."""
    is_open = reading.standing in (Standing.HIGH, Standing.LOW) or verdict == TOO_FEW
    if not is_open or verdict == WENT_WRONG:
        return None
    share = 1 / (len(reading.question.peers) + 1)
    games = reading.games_to_settle(*((share, 1 - share) if reading.question.setting else (1, 1)))
    return max(games or _A_FAIR_TRY, round_up(1.5 * tally.deals))
