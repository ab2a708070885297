"""A language's rows: how they are read, and how sentences are put together from them."""

import ast
import csv
import re

import pytest
from paths import EXAMPLES, ROOT

from ludex import load_rules
from ludex.dsl.diagnostics import Report, RulesError, UnknownLanguage
from ludex.dsl.modules.files import SHIPPED
from ludex.dsl.translation import ENGLISH, Language, face_lines, load_language
from ludex.dsl.translation.audit import Audit
from ludex.dsl.translation.entries import Entry, key_of
from ludex.dsl.translation.plurals import plurals_of
from ludex.dsl.translation.sheets import own_phrases

ROWS = """
    phrase | {n} petals | {n} {płatek|płatki|płatków}
    phrase | {phrase} for each {each} | {phrase} za {each}
    phrase | when this is hung | po zawieszeniu
    phrase | swap {n} petals for {n} glow | za {n2} blasku oddaj {n1} {płatek|płatki|płatków}
    phrase | take {name} | weź „{name}”
    each | adjacent {word} lantern | każdy sąsiedni lampion {word}
    word | jade | zielony
    word | old_gold | złoty
    name | Ember 2 | Żar II
    ludex | or | lub
"""
POLISH = Language(
    "pl",
    plurals_of("pl"),
    (Entry(*map(str.strip, line.split(" | "))) for line in ROWS.strip().splitlines()),
)
MIXES = [
    ("duel",),
    ("duel.solo",),
    ("suburbia",),
    tuple(f"suburbia.{x}" for x in ("borders", "five_star", "con", "essen", "nightlife")),
    tuple(f"suburbia.{x}" for x in ("dale", "borders", "five_star", "nightlife")),
    ("suburbia.lone_architect", "suburbia.borders", "suburbia.five_star", "suburbia.literal"),
    ("suburbia.dale", "suburbia.five_star", "suburbia.literal"),
]


@pytest.mark.parametrize(
    ("english", "polish"),
    [
        ("+1 petal.", "+1 płatek."),
        ("-3 petals.", "-3 płatki."),
        ("+12 petals.", "+12 płatków."),
        ("+22 petals.", "+22 płatki."),
        ("When this is hung: +5 petals, -1 petal.", "Po zawieszeniu: +5 płatków, -1 płatek."),
        (
            "+2 petals for each adjacent jade or old gold lantern.",
            "+2 płatki za każdy sąsiedni lampion zielony lub złoty.",
        ),
        ("Swap 2 petals for 7 glow.", "Za 7 blasku oddaj 2 płatki."),
        ('Take "Ember 2". Take "Dusk: 3".', "Weź „Żar II”. Weź „Dusk: 3”."),
    ],
)
def test_a_sentence_is_put_together_from_rows(english, polish):
    assert POLISH.sentence(english) == polish


@pytest.mark.parametrize(
    "english",
    ["+2 petals for each adjacent amber lantern.", "When this is hung: +1 glow.", "Jade."],
)
def test_a_sentence_is_translated_whole_or_not_at_all(english):
    assert (POLISH.sentence(english), POLISH.can_say(english)) == (english, False)


@pytest.mark.parametrize(
    ("code", "examples"),
    [("pl", "1 | 2, 3, 4, 22 | 0, 5, 6, 7"), ("fr", "0, 1 | 2, 3, 4, 5"), ("ja", "0, 1, 2, 3")],
)
def test_each_language_has_its_own_forms(code, examples):
    assert plurals_of(code).examples == examples


def test_a_fixed_phrase_with_no_row_takes_english_forms():
    assert POLISH.phrase("{n} {piece|pieces} of {who}", n=22, who="{x}") == "22 pieces of {x}"
    assert ENGLISH.phrase("{n} {piece|pieces}", n=1) == "1 piece"


def test_rows_that_fit_in_endless_ways_are_given_up():
    rows = [Entry("phrase", "{phrase}", "{phrase}"), Entry("phrase", "a", "b")]
    rows.append(Entry("phrase", "{phrase} " * 12 + "a", "{phrase} " * 12))
    assert not Language("pl", plurals_of("pl"), rows).can_say("a " * 150 + "z a.")


@pytest.fixture
def beside(tmp_path):
    """Loads the language of a small game from a file of these bytes."""
    (tmp_path / "game.rules").write_bytes((EXAMPLES / "lanterns.rules").read_bytes())
    rules = load_rules(tmp_path / "game.rules")

    def load(content, code="pl", name="game.pl.csv", report=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_language(rules, code, report)

    return load


SAVED = "what,English,translation\nname,Ember,Żółty żar\n"


@pytest.mark.parametrize(
    "content",
    [
        SAVED.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        "My translation\n\n" + SAVED.replace("Żółty żar", '"Żółty\n żar"'),
        SAVED.replace(",", "\t").encode("utf-16"),
        "Translation,mine, ENGLISH ,What\n\n,,a remark,#\n Żółty żar ,x,Ember,Name\n",
    ],
)
def test_a_file_is_read_as_a_spreadsheet_saves_it(beside, content):
    assert beside(content).name("Ember") == "Żółty żar"


def test_a_guess_at_the_encoding_is_told(beside):
    report = Report()
    beside(SAVED.encode("cp1250"), report=report)
    assert [each.code for each in report.diagnostics] == ["guessed-encoding"]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("phrase,{n} glow,blask", "leaves out {n}"),
        ("phrase,{n} glow,{liczba} blasku", "has no gap {liczba}"),
        ("phrase,{n} glow,{n} {n} blasku", "has no gap {n2}"),
        ("phrase,{n} glow,{n} {blask|blasku}", "has 3 forms"),
        ("phrase,{n} glow,{n blasku", "not paired"),
        ("ludex,by {author},{autor}", "has no gap {autor}"),
        ("word,glow,{blask|blaski|blasków}", "only one form"),
        ("name,Ember,Iskra", "translated otherwise"),
        ("name,,Iskra", "does not say what"),
        ("nmae,Dragon,Smok", "never used"),
        ("name,Dragon,\x1b[31mSmok", "cannot be printed"),
        ("name,Dragon,Smok, wielki", "more cells"),
    ],
)
def test_a_bad_row_is_an_error_at_its_row(beside, row, said):
    with pytest.raises(RulesError) as raised:
        beside(SAVED + row)
    (found,) = raised.value.diagnostics
    assert (found.code, found.span.line, said in found.message) == ("bad-translation", 3, True)


def test_a_file_with_other_headings_is_an_error(beside):
    with pytest.raises(RulesError, match="no heading `English` or `translation`"):
        beside("what,angielski,polski\nname,Ember,Żar\n")


def test_a_region_takes_its_languages_rows_and_then_its_own(beside):
    beside("what,English,translation\nname,Ember,Brasa\nname,Dragon,Dragão\n", "pt", "game.pt.csv")
    brazil = beside("what,English,translation\nname,Ember,Fagulha\n", "PT_br", "game.pt-BR.csv")
    assert [brazil.name(each) for each in ("Ember", "Dragon")] == ["Fagulha", "Dragão"]


@pytest.mark.parametrize("code", ["de", "polish", "xx", "../pl", ""])
def test_a_language_that_there_is_not_is_refused(beside, code):
    with pytest.raises(UnknownLanguage):
        beside(SAVED, code)


# The Polish that is shipped


@pytest.mark.parametrize("mix", MIXES, ids=lambda mix: mix[0])
def test_nothing_that_is_shipped_lacks_its_polish(mix, shipped):
    rules = shipped(*mix)
    polish = load_language(rules, "pl")
    assert [(row.what, row.english) for row in Audit.of(rules, polish, True).blank_rows()] == []
    lines = (x for each in rules.components for x in face_lines(rules, each, polish, joined=True))
    assert [line.text for line in lines if not line.is_translated] == []


def shipped_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if row["what"] != "#"]


@pytest.mark.parametrize("game", ["duel", "suburbia"])
def test_no_shipped_name_or_text_is_stale(game, shipped):
    mixes = [shipped(*mix) for mix in MIXES if mix[0].startswith(game)]
    audits = [Audit.of(rules, load_language(rules, "pl"), True) for rules in mixes]
    wanted = {key_of(each.what, each.english): each for audit in audits for each in audit.wanted}
    rows = [row for audit in audits for row in audit.language.entries.values()]
    assert [x.english for x in rows if x.what in ("name", "text") and x.key not in wanted] == []
    for row in (row for row in rows if row.what == "text"):
        english, polish = (
            sorted(re.findall(r"\d+|\{\w+\}", x)) for x in (row.english, row.translation)
        )
        assert english == polish, row.english


def test_each_row_says_who_translated_it():
    sources = {row["by"] for path in SHIPPED.rglob("*.pl.csv") for row in shipped_rows(path)}
    assert sources == {"Polish edition", "model-translated"}


def test_the_fixed_phrases_of_the_source_are_just_those_with_a_row():
    sources = [path for layer in ("dsl", "workbench") for path in (ROOT / layer).rglob("*.py")]
    texts = (text for path in sources if "phrase(" in (text := path.read_text("utf-8")))
    calls = (x for text in texts for x in ast.walk(ast.parse(text)) if isinstance(x, ast.Call))
    phrases = {
        call.args[0].value
        for call in calls
        if ast.unparse(call.func).rpartition(".")[2] == "phrase"
    }
    assert phrases == {row.english for row in own_phrases() if row.what == "ludex"}


def test_a_new_component_of_the_usual_sort_needs_no_rows(rules_from):
    rules = rules_from("""
        use duel.solo
        leader "New" {
          on built(c) if c.owner == P1 and c is green: coins +1
          on scoring: points +5
        }
    """)
    new = next(each for each in rules.components if each.name == "New")
    assert [line.text for line in face_lines(rules, new, load_language(rules, "pl"))] == [
        "Gdy budujesz zieloną kartę: Lider otrzymuje 1 monetę.",
        "Na koniec gry: Lider otrzymuje 5 punktów zwycięstwa.",
    ]
