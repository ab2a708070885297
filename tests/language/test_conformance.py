"""Holds the scenarios in this folder to the whole language, and plays the games that must fail."""

import re
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from ludex import Game, PlayError, load_rules
from ludex.dsl.ir import builtins, nodes
from ludex.dsl.ir import rules as r
from ludex.dsl.ir.scenario import Do, Expect
from ludex.dsl.pipeline import check_effects
from ludex.workbench.scenarios.coverage import Coverage
from ludex.workbench.scenarios.suite import Suite

HERE = Path(__file__).parent
RULE_FORMS = {
    ("per",),
    *(("on", bare, once) for bare in (True, False) for once in (True, False)),
    *(("adjust track", bare, once) for bare in (True, False) for once in (True, False)),
    *(("adjust value", bare) for bare in (True, False)),
    # On a number, the checker turns `-2` into `+(-2)`.
    *(("adjust number", operator) for operator in "+*="),
    *(("adjust list", operator) for operator in "+-="),
    ("adjust then",),
    *(("action", once) for once in (True, False)),
}


@pytest.fixture(scope="module")
def suites():
    return [Suite.load(path) for path in sorted(HERE.glob("*.scenario"))]


@pytest.fixture(scope="module")
def outcomes(suites):
    return [suite.run(scenario).outcome for suite in suites for scenario in suite.scenarios]


@pytest.fixture(scope="module")
def written(suites):
    """Every checked node of the rules and of the scenarios' own lines."""
    return [node for suite in suites for node in nodes.walk(*bodies_of(suite))]


def bodies_of(suite):
    yield from suite.rules.bodies()
    for line in (line for scenario in suite.scenarios for line in scenario.lines):
        match line:
            case Expect():
                yield from line.conditions
            case Do():
                yield from check_effects(suite.rules, line.text)


def forms_of(rule, rules):
    match rule:
        case r.Per():
            yield ("per",)
        case r.Trigger():
            yield "on", rule.bare, bool(rule.once)
        case r.Action():
            yield "action", bool(rule.once)
        case r.Adjust():
            yield f"adjust {rule.amount.type.base}", rule.operator
            if rule.effects:
                yield ("adjust then",)
            if rule.target in rules.values:
                yield "adjust value", rule.bare
            else:
                yield "adjust track", rule.bare, bool(rule.once)


def test_every_kind_of_node_is_written(written):
    bases = (nodes.Expression, nodes.Effect)
    kinds = {kind for kind in vars(nodes).values() if getattr(kind, "__base__", None) in bases}
    assert kinds - {type(node) for node in written} == set()


def test_every_form_of_every_built_in_is_written(written):
    tables = (builtins.EXPRESSIONS, builtins.ITERATIONS, builtins.EFFECTS)
    rows = {row for table in tables for forms in table.values() for row in forms}
    calls = (node for node in written if isinstance(node, nodes.Builtin | nodes.Each | nodes.Do))
    assert {row.usage for row in rows - set(map(builtins.row_of, calls))} == set()


def test_every_form_of_rule_is_written(suites):
    rules = [(rule, suite.rules) for suite in suites for rule in suite.rules.all_rules()]
    assert set(get_args(r.Rule)) - {type(rule) for rule, _ in rules} == set()
    assert RULE_FORMS - {form for pair in rules for form in forms_of(*pair)} == set()


def test_every_shape_of_zone_is_written(suites):
    shapes = set(get_args(get_type_hints(r.Zone)["shape"]))
    assert shapes == {zone.shape for suite in suites for zone in suite.rules.zones.values()}


def test_every_rule_fires(suites, outcomes):
    coverage = Coverage()
    for suite in suites:
        coverage.count(suite.rules)
    for outcome in outcomes:
        coverage.hear(outcome)
    unfired = (unit for file in coverage.files(shipped=False) for unit in file.unfired)
    assert [f"{unit.span}: {unit.text}" for unit in unfired] == []


def test_a_game_that_keeps_no_record_meets_the_same_expectations(outcomes):
    """Scenarios are played on record, so each position is played again here without."""
    unmet = []
    for line, game in (pair for outcome in outcomes for pair in outcome.reached):
        if isinstance(line, Expect):
            unrecorded = Game.load(game.rules, game.save(), record=False)
            spans = (condition.span for condition in line.conditions)
            unmet += [str(span) for span in spans if not unrecorded.value(span.text)]
    assert unmet == []


@pytest.mark.parametrize("record", [False, True])
@pytest.mark.parametrize("path", sorted(HERE.glob("errors/*.rules")), ids=lambda path: path.stem)
def test_a_game_goes_wrong_where_its_comment_says(path, record):
    """These files hold no scenario: each goes wrong before its first decision."""
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    (expected,) = [
        (found[1], n) for n, line in lines if (found := re.search(r"# error: (\S+)", line))
    ]
    rules = load_rules(path)
    with pytest.raises(PlayError) as raised:
        Game(rules, record=record)
    (diagnostic,) = raised.value.diagnostics
    assert (diagnostic.code, diagnostic.span.line) == expected
    assert diagnostic.span.source.path.name == path.name
