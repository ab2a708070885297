"""`news` and the other words for the tables: their mistakes, and that they change no game."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from ludex import load_rules
from ludex.cli import app
from ludex.dsl.checker.narration import GAME_FIELDS
from ludex.dsl.modules.files import shipped_modules
from ludex.dsl.pipeline import check_rules
from ludex.dsl.syntax import ast

FIELDS = ("news", "called", "epilogue")


@pytest.fixture
def errors(tmp_path):
    def of(text):
        (tmp_path / "mine.rules").write_text(f"use suburbia\n{text}\n")
        return check_rules([str(tmp_path / "mine.rules")]).diagnostics

    return of


@pytest.mark.parametrize(
    ("text", "code", "at"),
    [
        ('event fair(player) { news: "{playre} opens a fair." }', "unknown-name", "playre"),
        ('track fog { news: "Fog at {fog +}." }', "bad-phrase", "{fog +}"),
        ('track fog { news: "Fog at {}." }', "bad-phrase", "{}"),
        ('track fog { news: "Fog {fog." }', "bad-phrase", '"Fog {fog."'),
        ("zone dump { news: 3 }", "wrong-type", "3"),
        ('zone dump { news: if money then "A" else "B" }', "wrong-type", "money"),
        ('action nap in turn {\n  news: "{either tile}"\n  money +1\n}', None, None),
        ('action nap in turn {\n  nwes: "Zzz."\n  money +1\n}', "unknown-field", "nwes"),
        ('action nap in turn {\n  news: if money > 1 then "A"\n    else "B"\n}', None, None),
        ('step nap {\n  news: if mony > 1 then "A" else none\n}', "unknown-name", "mony"),
        (
            'step nap {\n  reads: if true then "a" else "b"\n}',
            "wrong-type",
            'if true then "a" else "b"',
        ),
        ('step nap {\n  news: "{self}"\n}', "misplaced", "self"),
        ("change game { score_sheet: civic, monye }", "unknown-name", "monye"),
        ("change game { score_sheet: money / 5 }", "wrong-type", "money / 5"),
        ("change game { counted_in: final_scorng }", "unknown-name", "final_scorng"),
        ('change game { called: "{mayor}" }', "unknown-name", "mayor"),
    ],
)
def test_a_mistake_is_told_once_at_its_place(errors, text, code, at):
    found = [(x.code, x.span.text) for x in errors(text) if x.severity == "error"]
    assert found == ([(code, at)] if code else [])


@pytest.mark.parametrize("module", shipped_modules())
def test_no_shipped_sentence_has_dropped_out(shipped, module):
    rules = shipped(module)
    nodes = ast.walk(*rules.definitions.values())
    written = {x.span for x in nodes if isinstance(x, ast.Field) and x.name.text in FIELDS}
    assert written == {saying.span for saying in rules.narration.sayings()}
    assert rules.narration.counted_in and rules.narration.score_sheet


def test_a_shipped_sentence_that_a_users_change_breaks_is_no_mistake_of_theirs(tmp_path):
    (tmp_path / "mine.rules").write_text("use suburbia.lone_architect\nremove value rank\n")
    assert load_rules(tmp_path / "mine.rules").narration.epilogue is None


OWN_WORDS = [
    "track {0}\naction use_{0} in player_turn {{ {0} +1 }}",
    "tag {0}",
    "value {0} = 1",
    "step {0} {{ coins +1 }}",
    "change kind token {{ {0}: number = 1 }}",
    'kind {0} {{}}\n{0} "One {0}" {{}}',
]


@pytest.mark.parametrize("form", OWN_WORDS)
def test_the_new_words_take_no_name_from_a_users_file(rules_from, shipped, form):
    words = ["news", *GAME_FIELDS, "either", "figure", "stacked", "wished", "wished_in_vain"]
    rules = rules_from("\n".join(["use duel.solo", *map(form.format, words)]))
    ours, alone = rules.narration, shipped("duel.solo").narration
    assert len(ours.sayings()) == len(alone.sayings())
    assert (ours.score_sheet, ours.counted_in) == (alone.score_sheet, alone.counted_in)


def test_news_survives_a_spreadsheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    news = 'news: if money > 9 then "{owner} naps, „rich”." else "{owner} naps."'
    tile = f'tile "Inn" {{\n  stack: A\n  cost: 1\n  action nap {{\n    {news}\n  }}\n}}\n'
    Path("mine.rules").write_text(f"use suburbia\n{tile}", "utf-8")
    for line in ("export mine.rules --own -o t.csv", "import t.csv --for suburbia -o back.rules"):
        assert CliRunner().invoke(app, line.split()).exit_code == 0
    assert news in Path("back.rules").read_text("utf-8")
    sentences = load_rules("suburbia", "t.csv").narration.sayings()[-1].sentences()
    assert [(x.text.value, *x.gaps) for x in sentences] == [
        ("{owner} naps, „rich”.", "owner"),
        ("{owner} naps.", "owner"),
    ]
