"""`ludex explain`: a scenario line by line, with why each number moved or move was refused."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.format.unparse import quoted
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir import scenario as script
from ...dsl.source import Span
from ...interpreter.errors import IllegalMove
from ...interpreter.game import Game, Moment
from ...interpreter.model import trace
from ..files import write_whole
from ..options import Options
from .causes import Branch, causes_of, consequences
from .runner import Outcome, play_scenario
from .suite import Suite, scenario_files

__all__ = ["Branch", "Explanation", "causes_of", "consequences", "explain", "write_picture"]


@frozen
class Explanation:
    outcome: Outcome
    # One for each line of the scenario that was reached.
    trees: list[Branch]

    def as_json(self) -> dict[str, object]:
        scenario, failure = self.outcome.scenario, self.outcome.failure
        return {
            "name": scenario.name,
            **scenario.span.as_json(),
            "passed": failure is None,
            "lines": [tree.as_json() for tree in self.trees],
            "diagnostics": [failure.as_json()] if failure else [],
        }

    def __str__(self) -> str:
        scenario, failure = self.outcome.scenario, self.outcome.failure
        lines = [line for tree in self.trees for line in tree.lines(1)]
        heading = f"scenario {quoted(scenario.name)}  {scenario.span}"
        return "\n".join([heading, *lines, *(["", str(failure)] if failure else [])])


def explain(targets: Sequence[str], keyword: str, options: Options) -> list[Explanation]:
    """Raises LudexError if the rules have mistakes or there is no such scenario."""
    suites = map(Suite.load, scenario_files(targets))
    outcomes = [
        play_scenario(s.rules, each, options) for s in suites for each in s.matching(keyword)
    ]
    if not outcomes:
        named = f' with "{keyword}" in its name' if keyword else ""
        raise LudexError(Diagnostic("checks-nothing", f"no scenario was found{named}"))
    return [Explanation(outcome, list(_trees(outcome))) for outcome in outcomes]


def write_picture(explanations: Sequence[Explanation], path: Path) -> str | None:
    """Draws the table where the first scenario that fails stopped, or else where the last ended.

    Returns that scenario's name, or None if no game could be set up.
    """
    from ..render.position.picture import position_svg

    outcomes = [each.outcome for each in explanations]
    for outcome in (*(each for each in outcomes if each.failure), *reversed(outcomes)):
        if outcome.game:
            write_whole(path, position_svg(outcome.game))
            return outcome.scenario.name
    return None


def _trees(outcome: Outcome) -> Iterator[Branch]:
    if outcome.game is None:
        return
    moments = outcome.game.moments()
    places = {id(moment): place for place, moment in enumerate(moments, 1)}
    starts = [*(places[id(game.now)] for _, game in outcome.reached), len(moments)]
    if set_up := [tree for tree in consequences(moments[: starts[0]]) if _moves_a_number(tree)]:
        yield Branch("setting up", branches=set_up)
    for (line, before), start, end in zip(outcome.reached, starts, starts[1:], strict=False):
        yield _tree(line, before, moments[start:end])


def _moves_a_number(tree: Branch) -> bool:
    return isinstance(tree.entry, trace.Changed) or any(map(_moves_a_number, tree.branches))


def _tree(line: script.Line, before: Game, moments: list[Moment]) -> Branch:
    if isinstance(line, script.Given):
        return Branch("given", span=line.span, branches=[Branch(x.span.text) for x in line.lines])
    tree = Branch(line.span.text, span=line.span, branches=consequences(moments))
    if isinstance(line, script.Turn):
        tree.text = "refuse " * line.refused + tree.text.removeprefix("refuse ")
        # The line is the move, so the move needs no branch of its own.
        tree.branches = [
            inner
            for branch in tree.branches
            for inner in (branch.branches if _is_by_hand(branch.entry) else [branch])
        ]
        tree.branches += _why_illegal(line, before)
    return tree


def _is_by_hand(entry: trace.Entry | None) -> bool:
    return isinstance(entry, trace.Played) and not entry.automatic


def _why_illegal(turn: script.Turn, before: Game) -> Iterator[Branch]:
    game = before.copy()
    try:
        game.resume()
        if game.player is not None and game.player != turn.seat:
            yield Branch(f"illegal: it is {game.player} who decides now")
        else:
            game.move(turn.action, *turn.arguments)
    except IllegalMove as error:
        refusal = error.diagnostics[0]
        reasons = [
            Branch(x, span=_rule_in(x, game.rules)) for x in (refusal.help or "").splitlines()
        ]
        span = _rule_in(f"{turn.action} {refusal.message}", game.rules)
        yield Branch(f"illegal: {refusal.message}", span=span, branches=reasons)
    except LudexError:
        # It is the scenario's failure, and is reported as that.
        return


def _rule_in(reason: str, rules: r.Rules) -> Span | None:
    """Where the rule stands that a reason quotes. A reason starts by saying whose rule it is."""
    for owner, span in _conditions(rules):
        if reason.startswith(owner) and f"`{span.text}`" in reason:
            return span
    return None


def _conditions(rules: r.Rules) -> Iterator[tuple[str, Span]]:
    for rule in rules.all_rules():
        if isinstance(rule, r.Action):
            parts = (*rule.needs, *(choice.source for choice in rule.choices))
            yield from ((f"{rule.name} ", part.span) for part in parts)
    for component in rules.components:
        needs = component.fields.get("needs")
        spans = [needs.span] if isinstance(needs, c.Expression) else []
        spans += [rule.span for rule in component.rules]
        yield from ((quoted(component.name), span) for span in spans)
    yield from (("", rule.span) for rule in rules.rules)
