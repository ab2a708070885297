"""`ludex new`, `ludex show` and `ludex fmt`."""

import codecs
from pathlib import Path
from string import Template

import pytest
from running import LANTERNS, ludex, ludex_json, write

from ludex.dsl.format.formatter import format_text
from ludex.dsl.modules.files import SHIPPED, shipped_modules
from ludex.workbench.authoring.new import file_name, starter
from ludex.workbench.authoring.show import vocabulary

TEMPLATES = {path.stem: path.read_text("utf-8") for path in SHIPPED.rglob("*.template")}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("module", shipped_modules())
def test_every_kind_has_a_template_that_works_with_every_expansion(module, shipped):
    rules = shipped(module)
    # `starter` falls back on a sketch if the template's scenario fails.
    for kind in rules.kinds.keys() - {"marker"}:
        body = Template(TEMPLATES[kind]).substitute(name="Zed")
        assert starter(rules, kind, "Zed", [module]) == f"use {module}\n\n{body}"


@pytest.mark.parametrize("kind", TEMPLATES)
def test_a_template_is_in_the_one_layout(kind):
    assert format_text(TEMPLATES[kind]) == TEMPLATES[kind]


@pytest.mark.parametrize(
    ("kind", "name", "module", "file"),
    [
        ("tile", "Farmers Market", "suburbia", "farmers-market.rules"),
        ("leader", "武則天", "duel.solo", "武則天.rules"),
        ("goal", '../The "$name" \\ {#1}', "suburbia.inc", "the-name-1.rules"),
        ("marker", "Cafe\u0301", "suburbia", "café.rules"),
    ],
)
def test_a_new_file_checks_clean_and_passes(kind, name, module, file):
    assert ludex_json("new", kind, name, "--for", module) == (0, {"file": file})
    assert [path.name for path in Path().iterdir()] == [file]
    if kind != "marker":
        assert ludex_json("check", file) == (0, {"diagnostics": []})
    assert ludex("test", file)[0] == ludex("fmt", "--check", file)[0] == 0
    assert ludex("show", file, "--name", name)[0] == 0


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("?!", "card.rules"),
        ("NUL", "nul-card.rules"),
        ("बाज़ार", "बाज़ार.rules"),
        ("é" * 99, "é" * 60 + ".rules"),
    ],
)
def test_any_name_makes_a_file_name(name, file):
    assert file_name("card", name) == file


def test_a_strangers_kind_gets_a_sketch_with_a_rule():
    write("my games/lanterns.rules", LANTERNS)
    assert ludex("new", "lantern", "Moth", "--for", "my games/lanterns.rules")[0] == 0
    status, report = ludex_json("test", "moth.rules", "--coverage")
    assert (status, report["passed"]) == (0, 1)
    assert {"file": "moth.rules", "rules": 1, "fired": 1} in report["coverage"]["files"]


def test_a_strangers_own_template_is_used():
    write("game/lanterns.rules", LANTERNS)
    write("game/templates/lantern.template", 'lantern "$name" { light: 8 }  # $5\n')
    ludex("new", "lantern", "Moth", "--for", "game/lanterns.rules")
    assert Path("moth.rules").read_text().endswith('\nlantern "Moth" { light: 8 }  # $5\n')


def test_a_template_that_a_house_rule_breaks_is_passed_over():
    write("house.rules", "use suburbia\nadjust price: +1\n")
    assert ludex("new", "tile", "Kiosk", "--for", "house.rules", "suburbia.inc")[0] == 0
    assert Path("kiosk.rules").read_text().startswith('use "house.rules"\nuse suburbia.inc\n')
    assert ludex("test", "kiosk.rules")[0] == 0


def test_new_never_overwrites():
    write("kiosk.rules", "# mine")
    status, output = ludex("new", "tile", "KIOSK", "--for", "suburbia")
    assert (status, "already exists" in output) == (1, True)
    assert Path("kiosk.rules").read_text() == "# mine"


@pytest.mark.parametrize(
    ("kind", "name", "status", "message"),
    [
        ("crad", "A", 2, 'did you mean "card"?'),
        ("leader", "A", 2, "duel.solo has it"),
        ("card", " ", 2, "one line of ordinary text"),
        ("card", "A\nB", 2, "one line of ordinary text"),
        ("card", "Altar", 1, 'already a card called "Altar"'),
    ],
)
def test_new_refuses_and_writes_nothing(kind, name, status, message):
    found, output = ludex("new", kind, name, "--for", "duel")
    assert (found, message in output, list(Path().iterdir())) == (status, True, [])


def test_show_one_component():
    assert ludex("show", "suburbia", "--name", "fast food restaurant") == (
        0,
        'tile "Fast Food Restaurant"\n'
        "  stack: A; cost: 7; tags: commercial, restaurant; copies: 2\n"
        "  When this is built: +1 income.\n"
        "  +3 population for each adjacent residential tile.\n",
    )


def test_show_as_json():
    write("lanterns.rules", LANTERNS)
    status, report = ludex_json("show", "lanterns.rules")
    assert (status, [x["name"] for x in report["components"]]) == (
        0,
        ["Ember", "Firefly", "Dragon"],
    )
    ember = report["components"][0]
    assert (ember["fields"], ember["tags"], ember["copies"]) == ({"light": "2"}, ["amber"], 5)
    assert (ember["text"], ember["file"]) == (["When this is hung: +2 glow."], "lanterns.rules")


def test_show_has_the_designers_rules_that_stand_on_no_component():
    house = "on set_up: P1.money +5\nchange step collect { money +2 }\nchange value line_cost = 3"
    write("house.rules", f"use suburbia\n{house}")
    _, report = ludex_json("show", "house.rules")
    assert [(each["line"], each["text"]) for each in report["rules"]] == [
        (2, "At the start of the game: player 1 gains 5 money."),
        (3, "+2 money."),
        (4, "3."),
    ]


@pytest.mark.parametrize(
    ("text", "flags", "count"),
    [
        ('token "Ink" { points: 1 }\nchange token "Law" { points: 2 }', [], 2),
        ('token "Ink" { points: 1 }', ["--all"], 73 + 12 + 10 + 1),
        ("on set_up: P1.coins +1", [], 0),
        ("", [], 73 + 12 + 10),
    ],
)
def test_show_keeps_to_the_designers_own_work_if_there_is_any(text, flags, count):
    write("mine.rules", f"use duel\n{text}")
    assert len(ludex_json("show", "mine.rules", *flags)[1]["components"]) == count


def test_show_takes_the_name_of_any_word():
    status, output = ludex("show", "suburbia", "--name", "collect")
    assert (
        status,
        output.startswith('step collect {\n  reads: "collect your income"\n  money +income\n}'),
    ) == (0, True)
    assert ludex("show", "suburbia", "--name", "money") == (0, "Tracks\n  money  Your cash.\n")


def test_show_suggests_a_name_and_reports_faulty_rules():
    status, output = ludex("show", "duel", "--name", "Alter")
    assert (status, 'did you mean "Altar"?' in output) == (2, True)
    write("bad.rules", 'use duel\ncard "A" {}')
    status, report = ludex_json("show", "bad.rules")
    assert (status, report["diagnostics"][0]["code"]) == (1, "missing-field")


def test_the_vocabulary_has_the_meanings_of_the_games_own_files():
    write("lanterns.rules", LANTERNS)
    _, report = ludex_json("show", "lanterns.rules", "--vocabulary")
    words = {(x["sort"], x["usage"]): x["meaning"] for x in report["vocabulary"]}
    assert words["track", "candles"] == "What you pay with."
    assert words["event", "hung(lantern)"] == "A lantern has been hung on a line."
    assert {("field", "lantern.light: number"), ("action", "hang LANTERN HOOK")} <= words.keys()
    assert ludex("show", "lanterns.rules", "--vocabulary", "--name", "glow")[1] == (
        "Tracks\n  glow  Your score.\n"
    )


@pytest.mark.parametrize("module", shipped_modules())
def test_every_shipped_word_is_listed_with_a_meaning(module, shipped):
    rules = shipped(module)
    words = vocabulary(rules)
    declared = (rules.kinds, rules.tags, rules.groups, rules.tracks, rules.zones, rules.settings)
    names = {name for each in (*declared, rules.events, rules.values, rules.steps) for name in each}
    assert names <= {word.name for word in words}
    assert [word.usage for word in words if not word.meaning] == []


UNTIDY, TIDY = 'use a\ntile "é"{cost:1}#x', 'use a\ntile "é" { cost: 1 }  #x\n'


def test_fmt_check_writes_nothing():
    path = write("a.rules", UNTIDY)
    assert ludex("fmt", "--check", ".") == (1, "would change a.rules\n1 of 1 file would change\n")
    assert path.read_text("utf-8") == UNTIDY
    assert ludex("fmt", "a.rules")[0] == ludex("fmt", "--check", "a.rules")[0] == 0
    assert path.read_text("utf-8") == TIDY


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_fmt_reads_files_as_windows_saves_them(encoding):
    path, saved = Path("a.rules"), TIDY.replace("\n", "\r\n").encode(encoding)
    path.write_bytes(saved)
    assert (ludex("fmt", "a.rules")[0], path.read_bytes()) == (0, saved)
    path.write_bytes(UNTIDY.replace("\n", "\r\n").encode(encoding))
    assert (ludex("fmt", "a.rules")[0], path.read_bytes()) == (0, TIDY.encode())


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("bad.rules", b'tile  "A" {\n  cost 7\n}'),
        ("bad.rules", b"use  a\0"),
        ("bad.rules", codecs.BOM_UTF16_LE + "use  a #".encode("utf-16-le") + b"\x00\xd8x\x00"),
        ("tiles.csv", b"use  a"),
    ],
)
def test_fmt_leaves_alone_what_it_cannot_read_and_goes_on(name, data):
    Path(name).write_bytes(data)
    write("good.rules", UNTIDY)
    status, report = ludex_json("fmt", name, "good.rules")
    assert (status, report["changed"], len(report["diagnostics"])) == (1, ["good.rules"], 1)
    assert Path(name).read_bytes() == data
