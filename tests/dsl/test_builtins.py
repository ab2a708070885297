"""Every built-in has a row, and the English and the reference have every row."""

import re

import pytest
from paths import ROOT

from ludex.dsl.english import describe_word
from ludex.dsl.ir import builtins
from ludex.dsl.ir import nodes as c
from ludex.dsl.ir import rules as r
from ludex.dsl.ir import types as t
from ludex.dsl.syntax.keywords import KEYWORDS

TABLES = {c.Builtin: builtins.EXPRESSIONS, c.Each: builtins.ITERATIONS, c.Do: builtins.EFFECTS}
ROWS = [
    pytest.param(kind, row, id=f"{kind.__name__} {row.usage}")
    for kind, table in TABLES.items()
    for forms in table.values()
    for row in forms
]
REFERENCE = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
CODE = " ".join(re.findall(r"`+([^`]+)`+", REFERENCE))
TOKEN = re.compile(r"\w+|[=!<>]=|\.\.\.?|\S")


def use_of(kind, row, span):
    """A use of the row, on variables called `arg0`, `arg1` and so on."""
    types = [t.settled(t.PIECE if type == t.UNKNOWN else type) for type in row.parameters]
    parts = tuple(c.Local(span, type, c.Variable(f"arg{n}", type)) for n, type in enumerate(types))
    if kind is c.Do:
        return c.Do(span, row.name, parts)
    result = t.PIECES if row.result is builtins.SAME else row.result
    result = t.PIECE if result.base == "unknown" else t.settled(result)
    if kind is c.Builtin:
        return c.Builtin(span, result, row.name, parts)
    return c.Each(span, result, row.name, c.Variable("x", t.PIECE), parts[0], parts[1:2], parts[2:])


def said(node, rules):
    if isinstance(node, c.Effect):
        return describe_word(rules, r.Step(node.span, "example", (), (node,)))
    return describe_word(rules, r.Value(node.span, "example", (), node, False, None, None))


@pytest.mark.parametrize(("kind", "row"), ROWS)
def test_the_english_says_each_built_in_with_all_that_it_is_given(kind, row, shipped):
    rules = shipped("duel")
    node = use_of(kind, row, rules.components[0].span)
    text = said(node, rules)
    # `repeat` is also given the acting player, whom nobody writes.
    written = 1 if row.name == "repeat" else len(row.parameters)
    assert [n for n in range(written) if f"arg{n}" not in text] == [], text
    assert not re.search(r"[`_{}<>]", text)
    if row.result == t.TRUTH:
        assert said(c.Builtin(node.span, t.TRUTH, "not", (node,)), rules) != text


@pytest.mark.parametrize(
    ("kind", "row"), [p for p in ROWS if p.values[1] not in builtins.CONVERSIONS]
)
def test_the_reference_has_each_built_in(kind, row):
    first, *rest = tokens = TOKEN.findall(row.usage)
    if rest[:1] == ["("]:
        # One of several like it may be only named.
        assert re.search(rf"\b{first}\(|`{first}`", REFERENCE)
    elif first == "." or not rest:
        assert f"`{tokens[-1]}`" in REFERENCE
    else:
        marks = {token for token in tokens if token in KEYWORDS or not token.isalpha()}
        assert marks <= set(TOKEN.findall(CODE))


def test_the_english_has_a_case_for_each_kind_of_node(shipped):
    said_kinds = set()
    for rules in map(shipped, ["duel.solo", "suburbia.borders", "suburbia.dale"]):
        nodes = {type(node): node for node in c.walk(*rules.bodies())}
        said_kinds |= {kind for kind, node in nodes.items() if said(node, rules)}
    # Nobody writes a `Wait`, so nothing is said of one.
    kinds = (kind for kind in vars(c).values() if isinstance(kind, type) and kind is not c.Wait)
    assert said_kinds == {kind for kind in kinds if kind.__base__ in (c.Expression, c.Effect)}


def test_a_name_has_one_row_for_each_number_of_arguments():
    for table in TABLES.values():
        for forms in table.values():
            assert len({len(form.parameters) for form in forms}) == len(forms), forms[0].usage


@pytest.mark.parametrize("module", ["duel.solo", "suburbia.borders", "suburbia.dale"])
def test_what_the_checker_makes_fits_its_row(module, shipped):
    uses = [node for node in c.walk(*shipped(module).bodies()) if type(node) in TABLES]
    assert uses
    for node in uses:
        row = builtins.row_of(node)
        if row.name != "[]" and not isinstance(node, c.Each):
            assert len(row.parameters) == len(node.arguments), node.span
        if row.name != "[]" and isinstance(node, c.Expression):
            assert row.result.admits(node.type), node.span
