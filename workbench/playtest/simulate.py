"""A play-test from start to finish."""

from collections.abc import Sequence

from attrs import Factory, evolve, frozen

from ...dsl.diagnostics import Diagnostic, suggestion
from ...dsl.ir.rules import Rules
from ...interpreter.errors import SetupError
from ...interpreter.game import checked_setup
from ..options import Options
from .bots.policies import BUDGET, POLICIES
from .engines import Choice, Engine, chosen
from .outcomes import Outcomes
from .plan import LONGEST_GAME, Plan, key_of
from .stats.comparison import Comparer
from .stats.effects import Unit
from .stats.findings import Findings, conclude
from .stats.tally import Tally
from .survey import Survey, as_surveyed, component_called
from .workers.batches import Effort, Run
from .workers.executors import cores


@frozen
class Method:
    """How games are played and measured."""

    options: Options = Factory(Options)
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
        """With its engine picked and ready, for so many games and their reruns."""
        first = self._bare_plan(rules[0])
        others = [self._for_older(other, first)._bare_plan(other) for other in rules[1:]]
        plans = [as_surveyed(plan) for plan in (first, *others)]
        choice = chosen(self.engine, plans, games, effort.compiling)
        jobs = effort.jobs or min(cores(), choice.most_jobs or cores())
        return evolve(self, engine=choice.engine), evolve(effort, jobs=jobs), choice

    def _bare_plan(self, rules: Rules) -> Plan:
        for name in self.bots:
            if name not in POLICIES:
                message = f'there is no bot called "{name}"'
                raise SetupError(
                    Diagnostic("unknown-name", message, None, suggestion(name, POLICIES))
                )
        options = self.options
        setup = checked_setup(rules, options.players, options.seed or 0, options.settings, {})
        budget, limit = self.budget or BUDGET, self.limit or LONGEST_GAME
        is_compiled = self.engine == Engine.COMPILED
        return Plan(rules, setup, tuple(self.bots), budget, limit, is_compiled=is_compiled)

    def plan(self, rules: Rules) -> Plan:
        focus = None if self.focus is None else key_of(component_called(rules, self.focus))
        return self.survey(rules).planned(self.pairs_a_game, focus)

    def plans(self, rules: Rules, against: Rules | None) -> list[Plan]:
        plan = self.plan(rules)
        if against is None:
            return [plan]
        other = self._for_older(against, plan).plan(against)
        # Both rerun a component in the same games.
        return [plan, evolve(other, rates={key: plan.rates.get(key, 0) for key in other.rates})]

    def _for_older(self, against: Rules, plan: Plan) -> "Method":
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
    unit, games = method.unit_for(rules), effort.games * (1 + method.pairs_a_game)
    method, effort, choice = method.settled([rules, *filter(None, [against])], games, effort)
    plans = method.plans(rules, against)
    tally, comparer = Tally(plans[0]), Comparer(unit)

    def take(outcomes: list[Outcomes]) -> None:
        ours, *others = outcomes
        tally.add(ours)
        for other in others:
            tally.add_work(other, "against/")
            comparer.add(ours, other)

    findings = conclude(rules, plans[0], tally, Run(plans, effort, take), unit, choice)
    return evolve(findings, against=comparer.comparison(against.name)) if against else findings
