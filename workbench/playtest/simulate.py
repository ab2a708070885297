"""A play-test from start to finish."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from ...dsl.diagnostics import Diagnostic, suggestion
from ...dsl.ir.rules import Rules
from ...interpreter.errors import SetupError
from ...interpreter.game import checked_setup
from ..options import Options
from .bots.learning import knowledge_for
from .bots.policies import POLICIES
from .engines import EXPERT, Choice, Engine, chosen
from .findings import Findings, conclude
from .match import stuck
from .outcomes import Outcomes
from .plan import LONGEST_GAME, Key, Plan, key_of
from .progress import Pace, Stage, Watcher
from .stats.comparison import Comparer
from .stats.tally import Tally, Unit
from .survey import Survey, as_surveyed, component_called
from .verdicts.answers import answer, is_spoilt
from .verdicts.inquiry import Inquiry, for_questions, steered
from .verdicts.pricing import Advice, advise, can_be_priced
from .verdicts.questions import Question, questions, subjects
from .verdicts.readings import readings
from .verdicts.sentences import worded
from .workers.batches import Crew, Effort
from .workers.executors import cores

# Unless it is told how many, or has a question to answer.
USUAL_GAMES = 1_000
# Of more that are out of line, only the first are given a price.
_MOST_PRICED = 4
_RANDOM_GAMES = 200


@frozen
class Method:
    """How games are played and measured."""

    options: Options = Factory(Options)
    # With none, the best that is at hand.
    bots: Sequence[str] = ("random",)
    budget: int | None = None
    limit: int | None = None
    # Pairs of reruns for each game. With none given, more for bots that do not think.
    pairs: float | None = None
    # With none given, points if the game has a score.
    unit: str | None = None
    focus: str | None = None
    engine: str = Engine.AUTO

    @property
    def pairs_a_game(self) -> float:
        return (5 if set(self.bots) == {"random"} else 1) if self.pairs is None else self.pairs

    def unit_for(self, rules: Rules) -> Unit:
        if self.unit == Unit.POINTS and not rules.score:
            raise SetupError(Diagnostic("bad-setting", f"{rules.name} has no score to count in"))
        return Unit(self.unit or (Unit.POINTS if rules.score else Unit.WINS))

    def survey(self, rules: Rules) -> Survey:
        return Survey(self._bare_plan(rules))

    def settled(
        self, rules: Sequence[Rules], games: float, effort: Effort
    ) -> tuple["Method", Effort, Choice]:
        """With its bots and its engine picked and ready, for so many games and their reruns."""
        first = self._bare_plan(rules[0])
        others = [self.for_older(other, first)._bare_plan(other) for other in rules[1:]]
        plans = [as_surveyed(plan) for plan in (first, *others)]
        choice = chosen(self.engine, plans, games, effort.watcher)
        jobs = effort.jobs or min(cores(), choice.most_jobs or cores())
        return (
            evolve(self, bots=choice.bots, engine=choice.engine),
            evolve(effort, jobs=jobs),
            choice,
        )

    def taught(self, plan: Plan, effort: Effort) -> Plan:
        """This may take a while, so whatever can be refused has been by now."""
        if EXPERT not in plan.bots:
            return plan
        # With the settings as they were given, which a focus may have added to.
        setup, pace = self._bare_plan(plan.rules).setup, Pace(effort.watcher, Stage.LEARNING)
        knowledge = knowledge_for(plan.rules, setup, min(effort.jobs or cores(), cores()), pace)
        return evolve(plan, knowledge=knowledge)

    def _bare_plan(self, rules: Rules) -> Plan:
        for name in self.bots:
            if name not in POLICIES:
                message = f'there is no bot called "{name}"'
                raise SetupError(
                    Diagnostic("unknown-name", message, None, suggestion(name, POLICIES))
                )
        options = self.options
        setup = checked_setup(rules, options.players, options.seed or 0, options.settings, {})
        budget, limit = self.budget or 0, self.limit or LONGEST_GAME
        is_compiled = self.engine == Engine.COMPILED
        return Plan(rules, setup, tuple(self.bots), budget, limit, is_compiled=is_compiled)

    def plan(self, survey: Survey) -> Plan:
        rules = survey.plan.rules
        focus = None if self.focus is None else key_of(component_called(rules, self.focus))
        return survey.planned(self.pairs_a_game, focus)

    def for_older(self, against: Rules, plan: Plan) -> "Method":
        """The older version may lack the very component, or a setting, that is being tried."""
        names = {component.name for component in against.components if component.copies}
        settings = {
            name: value
            for name, value in self.options.settings.items()
            if name in against.settings
            and (against.settings[name].type.base != "name" or value in names)
        }
        options = Options(plan.setup.players, plan.setup.seed, settings)
        focus = self.focus if self.focus and self.focus.split(":")[-1] in names else None
        return evolve(self, options=options, focus=focus)


class Prepared(NamedTuple):
    survey: Survey
    # The second, if there is one, is for the version that the first is compared with.
    plans: list[Plan]
    questions: list[Question]
    # With no `games`, it is an inquiry.
    effort: Effort
    choice: Choice


def prepare(
    rules: Rules, method: Method, effort: Effort, against: Rules | None = None, share: float = 1
) -> Prepared:
    """All that comes before the first game. Only that `share` of the games will be played."""
    asked = subjects(rules) if method.focus is None else [component_called(rules, method.focus)]
    if effort.games is None and (against or not asked or method.pairs is not None):
        effort = evolve(effort, games=USUAL_GAMES)
    games = share * (effort.games or USUAL_GAMES) * (1 + method.pairs_a_game)
    method, effort, choice = method.settled([rules, *filter(None, [against])], games, effort)
    plan = method.plan(survey := method.survey(rules))
    # With no pairs, only the focus and opponents are measured.
    to_answer = [
        each
        for each in questions(rules, plan, asked)
        if method.pairs_a_game or method.focus or each.setting
    ]
    if effort.games is None:
        plan = steered(survey, plan, to_answer)
    elif method.pairs is None:
        plan = for_questions(survey, plan, to_answer)
    plans = [plan := method.taught(plan, effort)]
    if against:
        older = method.for_older(against, plan)
        other = older.plan(older.survey(against))
        # Both rerun a component in the same games, and have the same bots play them.
        rates = {key: plan.rates.get(key, 0) for key in other.rates}
        plans.append(evolve(other, rates=rates, knowledge=plan.knowledge))
    return Prepared(survey, plans, to_answer, effort, choice)


def simulate(
    rules: Rules,
    options: Options,
    games: int,
    bots: Sequence[str] = ("random",),
    jobs: int | None = None,
) -> Findings:
    """The short way in."""
    return play_test(rules, Method(options, bots), Effort(games, jobs))


def play_test(
    rules: Rules, method: Method, effort: Effort, against: Rules | None = None
) -> Findings:
    unit = method.unit_for(rules)
    survey, plans, to_answer, effort, choice = prepare(rules, method, effort, against)
    plan, tally, comparer = plans[0], Tally(plans[0], unit), Comparer(unit)
    advice: dict[Key, Advice] = {}
    with Crew(effort) as crew:
        if effort.games is not None:
            _play_all(plans, effort.games, tally, comparer, crew, effort.watcher)
        else:
            Inquiry(survey, plan, to_answer, tally).run(crew, effort.watcher)
            sound = (each for each in readings(to_answer, tally) if not is_spoilt(each, tally))
            for reading in [*filter(can_be_priced, sound)][:_MOST_PRICED]:
                advice[reading.question.key] = advise(reading, plan, tally, crew, effort.watcher)
        if EXPERT in plan.bots and not tally.troubles:
            _look_for_errors(plan, tally, crew)
    answers = [
        worded(answer(each, plan, tally, advice.get(each.question.key)), each, plan, tally)
        for each in readings(to_answer, tally)
    ]
    seconds = time.perf_counter() - effort.began
    findings = conclude(rules, plan, tally, answers, choice, seconds, crew.interrupted)
    return evolve(findings, against=comparer.comparison(against.name)) if against else findings


def _look_for_errors(plan: Plan, tally: Tally, crew: Crew) -> None:
    """The expert shuns a move in which a rule goes wrong, so its own games would never show one."""

    def take(outcomes: list[Outcomes]) -> None:
        # That aimless play does not end a game is no fault of the rules.
        errors = [each for each in outcomes[0].troubles if each.code != stuck(plan.limit).code]
        tally.add_work(Outcomes(troubles=errors), "random/")

    crew.play([evolve(plan.at_random(), is_compiled=True)], range(1, _RANDOM_GAMES + 1), take)


def _play_all(
    plans: Sequence[Plan],
    games: int,
    tally: Tally,
    comparer: Comparer,
    crew: Crew,
    watcher: Watcher,
) -> None:
    pace = Pace(watcher, Stage.PLAYING)

    def take(outcomes: list[Outcomes]) -> None:
        ours, *others = outcomes
        tally.add(ours)
        for other in others:
            tally.add_work(other, "against/")
            comparer.add(ours, other)
        pace(tally.deals, games)

    crew.play(plans, range(1, games + 1), take)
