"""The one layout."""

# Each file below stands on one line, so that it can be compared with its layout.
# ruff: noqa: E501

import random
import re

import pytest
from paths import ROOT
from random_syntax import Trees

from ludex.dsl.diagnostics import RulesError
from ludex.dsl.format.formatter import format_text
from ludex.dsl.format.unparse import file_text
from ludex.workbench.authoring.format import format_files
from ludex.workbench.files import rules_files

LAYOUTS = {
    "spacing": (
        'tile   "A  b"{\n\tcost :7\n\ttags:a ,b\n\tper adjacent a | b:money+2*count (own a)\n}',
        'tile "A  b" {\n  cost: 7\n  tags: a, b\n  per adjacent a|b: money +2 * count(own a)\n}\n',
    ),
    "signs": (
        "on built: money - 2+1, x.y * - 3\nadjust price (t) if t.cost>=1:- ( 2+1 )",
        "on built: money -2 + 1, x.y *-3\nadjust price(t) if t.cost >= 1: -(2 + 1)\n",
    ),
    "a sum in a field stays a sum": (
        'goal "A" {most:money  +  2,reward:money+2}',
        'goal "A" { most: money + 2, reward: money +2 }\n',
    ),
    "braces": (
        'tile "A"\n{ cost: 1\n\n\n\n stack: A }\ntile "B" {\n\n}',
        'tile "A" {\n  cost: 1\n\n  stack: A\n}\n\ntile "B" {}\n',
    ),
    "comments": (
        '\n\n#top\nuse a #why\n   # Its meaning.\ntile "#" { # here\n# inside\ncost: 1\n#last\n}\n# end',
        '#top\nuse a  #why\n\n# Its meaning.\ntile "#" {  # here\n  # inside\n  cost: 1\n  #last\n}\n\n# end\n',
    ),
    "broken expressions": (
        "value a =\n      if b then 1\n else max(\n        2, # two\n        3\n     )",
        "value a =\n  if b then 1\n  else max(\n    2,  # two\n    3\n  )\n",
    ),
    "else": (
        "step a {\nif b {\nc\n}\n      else: d\nif e\n    and f {\ng\n} else {\nh\n}\n}",
        "step a {\n  if b {\n    c\n  }\n  else: d\n  if e\n    and f {\n    g\n  } else {\n    h\n  }\n}\n",
    ),
    "scenarios": (
        'scenario "S"{\ngiven{P1.a=- 1}\nP1 : build "A"(1,-2)until b\nP2:invest(0,0)\n}',
        'scenario "S" {\n  given { P1.a = -1 }\n  P1: build "A" (1, -2) until b\n  P2: invest (0, 0)\n}\n',
    ),
    "nothing": (" \n\n", ""),
}  # fmt: skip


@pytest.mark.parametrize("case", LAYOUTS)
def test_the_layout(case):
    untidy, tidy = LAYOUTS[case]
    assert format_text(untidy) == tidy
    assert format_text(tidy) == tidy


def roughened(text, chance):
    """The same file with other spaces, blank lines, and a numbered comment here and there."""
    lines = []
    for number, line in enumerate(text.splitlines()):
        code = re.sub(
            r'"(?:[^"\\]|\\.)*"| ',
            lambda found: found[0] if found[0] != " " else chance.choice([" ", "  ", "\t"]),
            line.strip(),
        )
        margin = (len(line) - len(line.lstrip())) * "   "
        lines += [""] * chance.choice([0, 0, 0, 2])
        lines += [f' # above {number} {{ " ('] * chance.choice([0, 0, 1])
        lines.append(margin + code + chance.choice(["", "", " ", f"#after {number} }}"]))
    return "\n".join(lines)


def test_random_files_keep_their_words_and_comments_and_settle_at_once():
    for seed in range(60):
        trees = Trees(seed)
        untidy = roughened(file_text(trees.some(trees.block)), random.Random(seed))
        # format_text itself refuses to return a text that parses differently.
        tidy = format_text(untidy)
        assert "".join(tidy.split()) == "".join(untidy.split()), f"seed {seed}"
        assert format_text(tidy) == tidy, f"seed {seed}"


def test_a_syntax_error_is_located():
    with pytest.raises(RulesError) as refusal:
        format_text('use a\ntile "A" {\n  cost 7\n}', "mine.rules")
    assert str(refusal.value.diagnostics[0].span).startswith("mine.rules:3:")


def test_the_shipped_rules_and_examples_are_in_the_one_layout():
    results = list(format_files([str(ROOT / "rules"), str(ROOT / "examples")], write=False))
    assert len(results) > len(list(rules_files(ROOT / "rules")))
    assert [each.file for each in results if each.changed or each.diagnostics] == []
