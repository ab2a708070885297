"""Puts an answer into words that a designer can act on."""

from collections.abc import Iterator

from attrs import evolve, frozen

from ....dsl.diagnostics import a_or_an, either, plural
from ..plan import Plan, Way
from ..stats.effects import TOO_FEW
from ..stats.intervals import Interval
from ..stats.peers import Standing
from ..stats.tally import Tally, Unit
from .answers import (
    FAIR,
    NEVER_CAME_UP,
    NO_PEERS,
    NOT_COMPARED,
    OUT_OF_REACH,
    WENT_WRONG,
    Answer,
    Peer,
)
from .readings import Reading, round_up
from .reasons import Earning, Reasons, Timing

_LONGEST_RULE = 60
_LEAST_RANGE = 8
_NARROW = 1.5
_FOR_WHOM = {Way.CHOSEN: "", Way.GIVEN: " to its holder", Way.SHARED: " to each player"}


@frozen
class _Figures:
    """Writes figures no more finely than a table of players could feel."""

    unit: Unit
    decimals: int

    def number(self, value: float) -> str:
        if self.unit == Unit.WINS:
            return f"{value:+z.0%}"
        return f"{value:z,.{self.decimals}f}"

    def span(self, low: float, high: float) -> str:
        return f"{self.number(low)} to {self.number(high)}"

    def short(self, found: Interval, unit: str = "") -> str:
        number, low, high = map(self.number, (found.value, found.low, found.high))
        return number + unit + (f" ({low} to {high})" if low != high else "")

    def long(self, found: Interval) -> str:
        if self.unit == Unit.WINS:
            return self.short(found, " in chance of winning")
        return self.short(found, " point" if self.number(abs(found.value)) == "1" else " points")


def worded(answer: Answer, reading: Reading, plan: Plan, tally: Tally) -> Answer:
    worth, figures = answer.worth, _Figures(tally.unit, _decimals(answer))
    if answer.verdict == WENT_WRONG:
        games = plural(tally.left_out, "game")
        said = f"{answer.name} gets no verdict, since {games} went wrong. Mend the errors below."
        return evolve(answer, sentence=said)
    name = _as_option(answer, plan)
    if answer.verdict in (NEVER_CAME_UP, OUT_OF_REACH) or not worth:
        said = [_unmeasured(answer, reading, tally)]
    elif answer.is_opponent:
        said = [_difficulty(answer, reading, plan, worth), _placing(answer, worth)]
    else:
        said = [_strength(answer, reading, figures, worth), _advice(answer, reading, name)]
    sentence = " ".join(filter(None, [*said, _more_games(answer, name, tally.deals)]))
    why = _why(answer.reasons, figures) if answer.reasons else ()
    return evolve(answer, sentence=sentence, why=tuple(why))


def _decimals(answer: Answer) -> int:
    """Rounding must not hide a narrow interval, nor make one touch a range that it is clear of."""
    worth, usual = answer.worth, answer.usual
    if not worth or answer.is_opponent:
        return 0
    gaps = [worth.low - usual.high, usual.low - worth.high] if usual else []
    return int(worth.reach < _NARROW or any(0 < gap < 1 for gap in gaps))


def _as_option(answer: Answer, plan: Plan) -> str:
    is_shared = sum(each.name == answer.name for each in plan.rules.components) > 1
    return f'"{answer.kind}:{answer.name}"' if is_shared else f'"{answer.name}"'


def _unmeasured(answer: Answer, reading: Reading, tally: Tally) -> str:
    if answer.verdict == NEVER_CAME_UP:
        return (
            f"{answer.name} never came up in {tally.finished:,} games: no player could take it. "
            "Look at its price, its needs and its only_if, and at the settings."
        )
    if answer.verdict == OUT_OF_REACH:
        offered = tally.offered[reading.question.key]
        return (
            f"{answer.name} is out of reach: it was on offer in {offered:,} games, "
            "but players could hardly ever take it. Look at its price and its needs."
        )
    return f"It is too soon to judge {answer.name}: it has hardly been played."


def _opening(answer: Answer, reading: Reading) -> str:
    family = f" for {reading.question.family}" if reading.question.family else ""
    if answer.verdict == TOO_FEW:
        return f"It is too soon to say whether {answer.name} is fair{family}"
    if answer.verdict == NOT_COMPARED:
        return f"With these options {answer.name} is {NOT_COMPARED}"
    if answer.verdict == NO_PEERS:
        return f"{answer.name} has {NO_PEERS}"
    return f"{answer.name} is {answer.verdict}{family}"


def _strength(answer: Answer, reading: Reading, figures: _Figures, worth: Interval) -> str:
    said = f"{_opening(answer, reading)}: worth {figures.long(worth)}"
    said += _FOR_WHOM[reading.question.way]
    if answer.usual and answer.verdict != NO_PEERS:
        said += f", where its peers are worth {figures.span(answer.usual.low, answer.usual.high)}"
    if answer.wins:
        said += f". That is {_Figures(Unit.WINS, 0).long(answer.wins)}"
    return f"{said}."


def _difficulty(answer: Answer, reading: Reading, plan: Plan, worth: Interval) -> str:
    bots = either(list(dict.fromkeys(plan.bots)), "and")
    who = f"the {bots} bots beat" if len(set(plan.bots)) > 1 else f"the {bots} bot beats"
    chance = f"{worth.value:.0%} of games ({worth.low:.0%} to {worth.high:.0%})"
    return f"{_opening(answer, reading)}: {who} it in {chance}."


def _placing(answer: Answer, worth: Interval) -> str:
    def side(peer: Peer) -> str:
        if not worth.is_told_from(peer.worth):
            return "cannot be told from"
        return "is harder than" if peer.worth.value > worth.value else "is easier than"

    sides: dict[str, list[str]] = {}
    for peer in answer.peers:
        sides.setdefault(side(peer), []).append(f"{peer.name} ({peer.worth.value:.0%})")
    parts = [f"{words} {either(names, 'and')}" for words, names in sides.items()]
    return f"It {'; it '.join(parts)}." if parts else ""


def _advice(answer: Answer, reading: Reading, name: str) -> str:
    advice, dial = answer.advice, reading.question.dial
    if not dial or reading.standing not in (Standing.ABOVE, Standing.BELOW):
        return ""
    field = dial.field.replace("_", " ")
    a_value = f"{field} of" if field.endswith("s") else f"{a_or_an(field)} of"
    if advice and advice.low is not None:
        high = f" to {advice.high}" if advice.high != advice.low else ""
        return f"Try {a_value} {advice.low}{high}."
    if advice and advice.even_at is not None:
        beyond = ", and players can seldom pay more" * any(not x.worth for x in advice.tried)
        return f"It seems so even with {a_value} {advice.even_at}{beyond}: change something else."
    printed, is_up = dial.printed, dial.is_price == (reading.standing == Standing.ABOVE)
    if advice and advice.tried and printed is not None:
        first, *_, last = sorted([printed, *(each.value for each in advice.tried)])
    elif printed is None:
        first, last = 0, 3 * _LEAST_RANGE
    elif is_up:
        first, last = printed, printed + max(abs(printed), _LEAST_RANGE)
    elif printed > 0:
        first, last = 0, printed
    else:
        return f"It is so even with {a_value} {printed}: change something else."
    step = f" --step {(last - first) // _LEAST_RANGE}" * (last - first >= 2 * _LEAST_RANGE)
    options = f"--name {name} --field {dial.field} --range {first}..{last}{step}"
    return f"To look for a better {field}, run ludex tune with {options}"


def _more_games(answer: Answer, name: str, played: int) -> str:
    if (games := answer.games_needed) is None:
        return ""
    options = "--pairs 0" if answer.is_opponent else f"--focus {name}"
    what = "tell" if answer.verdict == TOO_FEW else f"tell whether it is still {FAIR}"
    return more_games(games, played, what, options)


def more_games(games: int, played: int, what: str = "tell", *options: str) -> str:
    again = " ".join([*options, f"--games {games}"])
    return f"About {round_up(games - played):,} more games should {what}: run again with {again}"


def _why(reasons: Reasons, figures: _Figures) -> Iterator[str]:
    if timing := reasons.timing:
        yield _when(timing)
    if reasons.margin:
        margin = evolve(figures, decimals=1).long(reasons.margin)
        yield f"When it does, the expert expects {margin} more than from its next best move."
    if reasons.rules:
        yield _rules(reasons.rules, figures)
    if turning := reasons.turning:
        when = "late" if turning.after.value > turning.before.value else "early"
        before, after = figures.short(turning.before), figures.short(turning.after)
        yield (
            f"It is stronger {when}: worth {before} if it comes in the first {turning.at:.0%} "
            f"of the game, and {after} after that."
        )
    if partner := reasons.partner:
        yield (
            f"It is strongest with {partner.name}: worth {figures.short(partner.together)} "
            f"in games with both, and {figures.short(partner.apart)} in the rest."
        )


def _when(timing: Timing) -> str:
    if not timing.taken:
        return f"No bot chose it, in the {timing.offered:,} games in which it was on offer."
    share = timing.taken / max(timing.offered, timing.taken)
    said = f"A bot takes it in {max(share, 0.01):.0%} of the games in which it is on offer"
    if timing.early is None or timing.late is None:
        return f"{said}."
    ends = dict.fromkeys(f"{end:.0%}" for end in (timing.early, timing.late))
    return f"{said}, mostly {' to '.join(ends)} of the way through."


def _rules(earnings: list[Earning], figures: _Figures) -> str:
    def rule(earning: Earning) -> str:
        text = earning.rule
        return f"`{text if len(text) <= _LONGEST_RULE else text[: _LONGEST_RULE - 3] + '...'}`"

    first, *others = earnings
    if not others:
        return f"Its rule {rule(first)} earns {figures.long(first.worth)}."
    rest = "; ".join(f"{rule(each)} earns {figures.short(each.worth)}" for each in others)
    if first.is_clearly_most:
        return f"Its rule {rule(first)} earns the most, {figures.long(first.worth)}; {rest}."
    return (
        f"No rule clearly earns the most: {rule(first)} earns {figures.long(first.worth)}; {rest}."
    )
