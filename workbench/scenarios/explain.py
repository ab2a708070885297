"""`ludex explain`: a scenario line by line, with why each number moved or move was refused."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.format.unparse import quoted
from ...dsl.ir import scenario as script
from ...interpreter.errors import IllegalMove, Reason
from ...interpreter.game import Game, Moment
from ...interpreter.queries import trace
from ..files import write_whole
from ..options import Options
from .causes import Branch, causes_of, consequences
from .runner import Outcome, find_move, play_scenario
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
    starts = [*(game.now.number + 1 for _, game in outcome.reached), len(moments)]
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
    try:
        find_move(before.copy(), turn)
    except IllegalMove as error:
        found = error.diagnostics[0]
        first, *others = error.reasons or [Reason(found.message), Reason(found.help or "")]
        branches = [Branch(reason.text, span=reason.rule) for reason in others]
        yield Branch(f"illegal: {first.text}", span=first.rule, branches=branches)
    except LudexError:
        # It is the scenario's failure, and is reported as that.
        return
