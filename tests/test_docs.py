import doctest
import re
import runpy
from pathlib import Path

import pytest
from paths import ROOT

import ludex
from ludex.dsl.ir import builtins
from ludex.dsl.pipeline import check_rules
from ludex.dsl.syntax import ast
from ludex.workbench.authoring.check import check
from ludex.workbench.options import Options
from ludex.workbench.scenarios.suite import run_tests

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RECIPES = sorted((ROOT / "examples" / "cookbook").rglob("*.rules"))


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, id=f"{page.name}-{number}")
        for page in PAGES
        for number, text in enumerate(blocks(page, "rules"), 1)
    ],
)
def test_a_rules_example_checks_clean_and_passes(text, tmp_path):
    file = tmp_path / "example.rules"
    file.write_text(text, encoding="utf-8")
    assert list(map(str, check([str(file)], Options()).diagnostics)) == []
    assert [str(failure) for result in run_tests([str(file)]) for failure in result.failures] == []


def test_the_tutorials_typo_gives_the_message_that_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    leader = blocks("tutorial.md", "rules")[0]
    Path("sappho.rules").write_text(leader.replace("coins", "coin"), encoding="utf-8")
    (diagnostic,) = check_rules(["sappho.rules"]).diagnostics
    assert f"{diagnostic}\n" == blocks("tutorial.md", "text")[0]


def test_the_api_example_runs():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "api.md"), module_relative=False)
    assert (failed, attempted > 0) == (0, True)


def test_the_api_page_names_the_whole_api():
    assert [name for name in ludex.__all__ if f"`{name}" not in text_of("api.md")] == []
    assert all(getattr(ludex, name) for name in ludex.__all__)


def test_the_reference_has_every_keyword_and_built_in():
    grammar = (ROOT / "dsl" / "syntax" / "grammar.lark").read_text(encoding="utf-8")
    words = {
        *re.findall(r'"([a-z]+)"', grammar),
        *builtins.FUNCTION_NAMES,
        *builtins.WORDS,
        *builtins.COMPREHENSIONS,
        *builtins.RANKINGS,
        *builtins.COMMON_FIELDS,
        *(name for properties in builtins.PROPERTIES.values() for name in properties),
    }
    code = " ".join(re.findall(r"`+[^`]+`+", text_of("language.md") + text_of("scenarios.md")))
    assert words - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", re.sub(r"`[^`]*`", "", text_of(page)))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_cookbook_page_is_made_from_the_recipes():
    made = runpy.run_path(str(ROOT / "docs" / "make_cookbook.py"))["cookbook"]()
    assert made == text_of("cookbook.md"), "run docs/make_cookbook.py"


def test_nine_in_ten_recipes_take_ten_lines_or_fewer():
    lengths = [
        block.span.source.text.count("\n", block.span.start, block.span.end) + 1
        for recipe in RECIPES
        for block in check_rules([recipe]).rules.files[0].blocks
        if isinstance(block, ast.Definition) and isinstance(block.name, ast.Text)
    ]
    assert len(lengths) >= 30
    assert sum(length <= 10 for length in lengths) >= 0.9 * len(lengths)
