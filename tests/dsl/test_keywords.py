"""`keywords.py` says what `grammar.lark` says."""

import re

import pytest
from paths import ROOT

from ludex.dsl.syntax import grammar, keywords


def expected_after(text):
    return set(grammar.attempt(text + " ?").keywords)


def test_the_keywords_are_the_grammars():
    text = (ROOT / "dsl" / "syntax" / "grammar.lark").read_text(encoding="utf-8")
    assert sorted(set(re.findall(r'"([a-z]+)"', text))) == list(keywords.KEYWORDS)


@pytest.mark.parametrize(
    ("before", "words"),
    [
        ("", {*keywords.BLOCKS, *keywords.ITEMS, "remove"}),
        ("change", {*keywords.DECLARATIONS, "action"}),
        ('card "A" {', {*keywords.ITEMS, "remove"}),
        ("step go {", {*keywords.EFFECTS, "not"}),
        ('scenario "A" {', set(keywords.SCENARIO_LINES)),
    ],
)
def test_each_group_is_what_the_grammar_takes_there(before, words):
    assert expected_after(before) == words - set(keywords.ALSO_NAMES)


def test_the_words_before_an_expression_are_the_grammars():
    text = (ROOT / "dsl" / "syntax" / "grammar.lark").read_text(encoding="utf-8")
    operand = r"expressions?|effects|conjunction|negation|range|term|literal"
    found = re.findall(rf'(?:"([a-z]+)"|\b(AND|OR|NOT|IN)) (?:{operand})\b', text)
    # A zone follows `deal`, but a bracket there holds the arguments of the built-in effect.
    assert {(word or terminal).lower() for word, terminal in found} - {"deal"} == (
        keywords.BEFORE_EXPRESSION
    )
