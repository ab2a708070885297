"""`news` and the other words for the tables: their mistakes, and that they change no game."""

import pytest

from ludex import load_rules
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


def test_the_new_words_take_no_name_from_a_users_file(rules_from):
    rules = rules_from("""
        use duel.solo
        track news
        value called = 1
        value wished_in_vain = 2
        kind paper { news: number = 3, epilogue: number = 4 }
    """)
    assert rules.events["picked"].span in rules.narration.news
    assert rules.narration.called is not None
