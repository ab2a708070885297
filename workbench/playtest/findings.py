"""What a play-test found. The field names here are those of its JSON."""

from collections.abc import Sequence
from typing import Any

from attrs import asdict, evolve, frozen

from ...dsl.ir.rules import Rules
from ..credits import Credit, credits_of
from .engines import Choice
from .outcomes import Trouble
from .plan import Key, Plan
from .stats.comparison import Comparison
from .stats.effects import DOUBT, TOO_FEW, Effect, effects
from .stats.intervals import RISK, Interval, Sample, Spread, proportion, spread
from .stats.tally import Tally, Unit
from .verdicts.answers import Answer


@frozen
class Rate:
    """How often something came about, with its 95% interval."""

    name: str
    games: int
    rate: float
    low: float
    high: float


@frozen
class Against:
    """The games in which a setting named one component, as P1 fared in them."""

    setting: str
    name: str
    games: int
    seats: list[Rate]
    lead: Interval


@frozen
class Score:
    name: str
    spread: Spread


@frozen
class Notable:
    title: str
    game: str
    seed: int


@frozen
class Findings:
    game: str
    expansions: list[Credit]
    players: int
    seed: int
    bots: list[Rate]
    # That the bots are weak, if they are.
    bots_note: str | None
    unit: Unit
    # Whether it can be won whatever the points, so that effects are told in wins as well.
    has_outright_wins: bool
    # One for each of the designer's own components, or for the focus.
    answers: list[Answer]
    # All that were played, reruns included.
    games: int
    decisions: int
    seconds: float
    engine: str
    # Why it was the interpreter, if it had better not have been.
    engine_note: str | None
    # The games played from the start, and those of them that came to an end.
    deals: int
    finished: int
    interrupted: bool
    seats: list[Rate]
    settings: list[Against]
    endings: list[Rate]
    # In decisions.
    length: Spread | None
    scores: list[Score]
    components: list[Effect]
    troubled: int
    troubles: list[Trouble]
    notable: list[Notable]
    against: Comparison | None = None

    def as_json(self) -> dict[str, Any]:
        return as_json(self)


def as_json(report: Any) -> dict[str, Any]:
    def tidy(_owner: object, _field: object, value: object) -> object:
        return round(value, 4) + 0.0 if isinstance(value, float) else value

    return asdict(report, value_serializer=tidy)


def conclude(
    rules: Rules,
    plan: Plan,
    tally: Tally,
    answers: list[Answer],
    choice: Choice,
    seconds: float,
    interrupted: bool,
) -> Findings:
    scores = {seat: spread(counts) for seat, counts in sorted(tally.scores.items()) if rules.score}
    endings = sorted(tally.endings.items(), key=lambda ending: (-ending[1], ending[0]))
    return Findings(
        game=rules.name,
        expansions=credits_of(rules),
        players=plan.setup.players,
        seed=plan.setup.seed,
        bots=[_wins(name, tally.bots[name]) for name in dict.fromkeys(plan.bots)],
        bots_note=choice.bots_note(plan),
        unit=tally.unit,
        has_outright_wins=rules.final_result is not None,
        answers=answers,
        games=tally.games,
        decisions=tally.decisions,
        seconds=seconds,
        engine=choice.engine,
        engine_note=choice.note,
        deals=tally.deals,
        finished=tally.finished,
        interrupted=interrupted,
        seats=[_wins(f"P{seat}", wins) for seat, wins in sorted(tally.wins.items())],
        settings=_settings(tally, range(1, plan.setup.players + 1)),
        endings=[_rate(name or "usual", n, proportion(n, tally.finished)) for name, n in endings],
        length=spread(tally.lengths),
        scores=[Score(f"P{seat}", found) for seat, found in scores.items() if found],
        components=_with_answers(effects(rules, plan, tally), answers),
        troubled=tally.trouble_counts.total(),
        troubles=sorted(trouble for some in tally.troubles.values() for trouble in some),
        notable=[
            Notable(title, str(number), seed)
            for title, (_, number, seed) in sorted(tally.notable.items())
        ],
    )


def _with_answers(found: Sequence[Effect], answers: Sequence[Answer]) -> list[Effect]:
    """An effect that cannot be told from nothing may still be told to be fair."""
    told = {Key(each.kind, each.name): each.verdict for each in answers if each.worth}
    return [
        evolve(each, verdict=told.get(each.key, TOO_FEW)) if each.verdict == TOO_FEW else each
        for each in found
    ]


def _rate(name: str, games: int, found: Interval) -> Rate:
    return Rate(name, games, found.value, found.low, found.high)


def _wins(name: str, wins: Sample) -> Rate:
    return _rate(name, wins.count, proportion(wins.total, wins.count))


def _settings(tally: Tally, seats: Sequence[int]) -> list[Against]:
    """For each setting, the hardest for P1 first."""
    found = [
        Against(
            setting,
            value,
            tally.wins_with[setting, value, 1].count,
            [_wins(f"P{seat}", tally.wins_with[setting, value, seat]) for seat in seats],
            tally.leads_with[setting, value].interval(RISK, tally.lead_variance, DOUBT),
        )
        for setting, value in sorted({key[:2] for key in tally.wins_with if key[1]})
    ]
    return sorted(found, key=lambda each: (each.setting, each.seats[0].rate, each.lead.value))
