"""The printer and the parser, each held to the other."""

from pathlib import Path

import pytest
from random_syntax import Trees

from ludex.dsl.diagnostics import Report
from ludex.dsl.format.formatter import format_text
from ludex.dsl.format.unparse import file_text, text_of, values_text
from ludex.dsl.modules.files import SHIPPED
from ludex.dsl.source import Source
from ludex.dsl.syntax import ast
from ludex.dsl.syntax.parser import parse


def parsed(text):
    report = Report()
    blocks = parse(Source("test", text), report).blocks
    assert not report.diagnostics, f"{report.diagnostics[0]}\n{text}"
    return blocks


def random_file(seed):
    trees = Trees(seed)
    return trees.some(trees.block)


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_print_then_parse_is_the_identity(first):
    for seed in range(first, first + 50):
        blocks = random_file(seed)
        assert parsed(file_text(blocks)) == blocks, f"seed {seed}"


def test_the_random_files_hold_every_sort_of_node():
    met = {type(node) for seed in range(200) for node in ast.walk(*random_file(seed))}
    assert {sort.__name__ for sort in met} == {
        name
        for name, sort in vars(ast).items()
        if isinstance(sort, type) and issubclass(sort, ast.Node) and sort is not ast.Node
    }


def test_what_is_printed_is_already_in_the_one_layout():
    for seed in range(60):
        text = file_text(random_file(seed))
        assert format_text(text) == text, f"seed {seed}"


def test_the_shipped_games_survive_printing():
    for path in [*Path(SHIPPED).glob("*/game.rules"), *Path(SHIPPED).glob("*/words.rules")]:
        blocks = parsed(path.read_text(encoding="utf-8"))
        assert parsed(file_text(blocks)) == blocks


@pytest.mark.parametrize(
    "rule",
    [
        "adjust price: -(2 + 1)",
        "adjust price: -2 + 1",
        "adjust price: +try(money +2, money + 2)",
        "adjust price: -(2 + 1) + 4",
        "on built: money -2 * count(own lake) + 1, income +1",
        "per adjacent red|blue where cost >= 10: money +(1 + 2) * 3",
    ],
)
def test_a_rule_comes_back_as_it_was_written(rule):
    assert text_of(parsed(rule)[0]) == format_text(rule).rstrip() == rule


def test_a_field_keeps_the_look_of_an_effect_or_of_a_sum():
    (component,) = parsed('goal "A" { most: money + 2, reward: money +2, tags: a,b }')
    assert [values_text(item.values) for item in component.items] == [
        "money + 2",
        "money +2",
        "a, b",
    ]
