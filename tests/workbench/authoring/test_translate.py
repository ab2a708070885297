"""A designer starts a translation, fills it in, changes the rules, and is told what is stale."""

import csv
import re
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from running import LANTERNS, ludex, ludex_json, write
from tables import read_rows

TILES = """use suburbia

tile "Kiosk" {
  stack: A
  cost: 3
  on built: income +1
  on built: slide(market)
}

tile "Stall" {
  stack: A
  cost: 2
  on red_line: money +4
  text: "At a red line: +4 {money}"
}
"""
POLISH = {
    "Kiosk": "Budka",
    "Stall": "Stragan",
    "close the gaps in the market": "zsuń kafelki na Rynku",
    "At a red line: +4 {money}": "Na czerwonej linii: +4 {money}",
}
SAVED_FORMULA = rb' t="str"><f>\1</f><v>Budka</v>'


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        separator = ";" if ";" in file.readline() else ","
        file.seek(0)
        return list(csv.DictReader(file, delimiter=separator))


def rewrite(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def warnings(*arguments):
    status, said = ludex_json("check", *arguments)
    assert status == 0
    return [(each["code"], each["file"], each["line"]) for each in said["diagnostics"]]


@pytest.fixture
def translated():
    write("mine.rules", TILES)
    ludex("translate", "mine.rules", "--language", "pl", "--csv")
    rows = rows_of("mine.pl.csv")
    rewrite("mine.pl.csv", [x | {"translation": POLISH.get(x["English"], "")} for x in rows])


def test_the_starter_holds_only_what_is_missing_and_check_lists_it():
    write("mine.rules", TILES)
    assert warnings("mine.rules") == []
    started = ludex_json("translate", "mine.rules", "--language", "pl")
    assert started == (0, {"file": "mine.pl.xlsx", "added": 4, "blank": 4})
    rows = [row for row in read_rows(Path("mine.pl.xlsx")) if row["what"] != "#"]
    assert {row["English"] for row in rows} == POLISH.keys()
    assert warnings("mine.rules") == [("missing-translation", "mine.rules", n) for n in (3, 10)]
    book = openpyxl.load_workbook("mine.pl.xlsx")
    for _, english, translation, *_ in book.active.iter_rows(min_row=2):
        translation.value = POLISH.get(english.value)
    book.save("mine.pl.xlsx")
    assert warnings("mine.rules") == []


def test_show_and_export_use_it_and_the_export_can_still_be_used(translated):
    status, shown = ludex_json("show", "mine.rules", "--language", "pl", "--name", "stragan")
    (stall,) = shown["components"]
    assert (status, stall["name"], stall["name_in_rules"]) == (0, "Stragan", "Stall")
    assert stall["text"] == ["Na czerwonej linii: +4 $"]
    assert ludex("export", "mine.rules", "--own", "--language", "pl", "-o", "out.csv")[0] == 0
    kiosk = rows_of("out.csv")[0]
    assert (kiosk["name"], kiosk["translated name"]) == ("Kiosk", "Budka")
    assert kiosk["translated text"].splitlines() == [
        "Po zbudowaniu: +1 Dochodu.",
        "Po zbudowaniu: zsuń kafelki na Rynku.",
    ]
    assert warnings(str(write("again.rules", 'use suburbia\nuse "out.csv"\n'))) == []


def test_a_new_number_needs_no_new_row(translated):
    write("mine.rules", TILES.replace("income +1", "income +5"))
    assert warnings("mine.rules") == []
    assert "Po zbudowaniu: +5 Dochodu." in ludex("show", "mine.rules", "--language", "pl")[1]


@pytest.mark.parametrize(
    ("old", "new", "english"),
    [
        ("slide(market)", "shuffle(market)", "close the gaps in the market"),
        ("At a red line", "At each red line", "At a red line: +4 {money}"),
    ],
)
def test_a_row_whose_english_has_changed_is_stale_and_is_not_used(translated, old, new, english):
    write("mine.rules", TILES.replace(old, new))
    row = 2 + [each["English"] for each in rows_of("mine.pl.csv")].index(english)
    stale, missing = warnings("mine.rules")
    assert (stale, missing[0]) == (("stale-translation", "mine.pl.csv", row), "missing-translation")
    assert POLISH[english][:9] not in ludex("show", "mine.rules", "--language", "pl")[1]


def test_a_text_is_stale_when_its_rule_changes_until_its_cell_is_emptied(translated):
    write("mine.rules", TILES.replace("on red_line", "on red_line once per game"))
    assert [code for code, *_ in warnings("mine.rules")] == ["stale-translation"]
    rewrite("mine.pl.csv", [row | {"rules": ""} for row in rows_of("mine.pl.csv")])
    ludex("translate", "mine.rules", "--language", "pl")
    assert warnings("mine.rules") == []
    write("mine.rules", TILES)
    assert [code for code, *_ in warnings("mine.rules")] == ["stale-translation"]


@pytest.mark.parametrize(
    ("polish", "code"), [("Linia: +5 {money}", "text-differs"), ("+4 {pieniądze}", "unknown-icon")]
)
def test_a_translated_text_keeps_its_numbers_and_icons(translated, polish, code):
    rows = [
        x | {"translation": polish} if x["what"] == "text" else x for x in rows_of("mine.pl.csv")
    ]
    rewrite("mine.pl.csv", rows)
    assert [each[:2] for each in warnings("mine.rules")] == [(code, "mine.pl.csv")]


def test_adding_rows_keeps_all_that_the_translator_wrote(translated):
    before = [row | {"checked by": "=Ola"} for row in rows_of("mine.pl.csv")]
    rewrite("mine.pl.csv", before)
    write("mine.rules", TILES + 'tile "=Shed" { stack: A, cost: 1 }\n')
    assert ludex_json("translate", "mine.rules", "--language", "pl")[1]["added"] == 1
    *kept, added = rows_of("mine.pl.csv")
    assert kept == before
    assert Path("mine.pl.csv").read_text("utf-8-sig").startswith("what;English;")
    assert added["English"] == "'=Shed"
    saved = Path("mine.pl.csv").read_bytes()
    assert ludex_json("translate", "mine.rules", "--language", "pl")[1]["added"] == 0
    assert Path("mine.pl.csv").read_bytes() == saved


def test_a_title_above_the_headings_stays_there():
    write("game.rules", LANTERNS)
    write("game.de.csv", "Meine Laternen\nwhat,English,translation\nname,Ember,Glut\n")
    assert ludex("translate", "game.rules", "--language", "de")[0] == 0
    assert Path("game.de.csv").read_text("utf-8-sig").splitlines()[:3] == [
        "Meine Laternen",
        "what,English,translation,where,rules",
        "name,Ember,Glut",
    ]


def test_a_workbook_keeps_its_formatting_formulas_and_other_sheets():
    write("mine.rules", TILES)
    ludex("translate", "mine.rules", "--language", "pl")
    book = openpyxl.load_workbook("mine.pl.xlsx")
    [kiosk] = (row[2] for row in book["pl"].iter_rows() if row[1].value == "Kiosk")
    kiosk.value, kiosk.font = '=PROPER("budka")', openpyxl.styles.Font(color="FFFF0000")
    book["pl"].cell(30, 1).font = openpyxl.styles.Font(italic=True)
    book.create_sheet("Uwagi", 0).append(["zapytać Olę", 3])
    book.save("unsaved.xlsx")
    with ZipFile("unsaved.xlsx") as old, ZipFile("mine.pl.xlsx", "w") as new:
        parts = {name: old.read(name) for name in old.namelist()} | {"xl/media/logo.png": b"art"}
        for name, xml in parts.items():
            # Excel saves a formula with its result.
            new.writestr(name, re.sub(rb"><f>(.*?)</f><v ?(?:/|></v)>", SAVED_FORMULA, xml))
    write("mine.rules", TILES + 'tile "=Shed & <Co>" { stack: A, cost: 1 }\n')

    assert ludex_json("translate", "mine.rules", "--language", "pl")[1]["added"] == 1
    book = openpyxl.load_workbook("mine.pl.xlsx")
    kept = book["pl"][kiosk.coordinate]
    assert (kept.value, kept.font.color.rgb) == ('=PROPER("budka")', "FFFF0000")
    assert list(book["Uwagi"].values) == [("zapytać Olę", 3)]
    [shed] = (row for row in book["pl"].iter_rows() if row[1].value == "=Shed & <Co>")
    assert (shed[0].row, shed[1].data_type, shed[2].number_format) == (9, "s", "@")
    with ZipFile("mine.pl.xlsx") as archive:
        assert archive.read("xl/media/logo.png") == b"art"
    assert '"Budka"' in ludex("show", "mine.rules", "--language", "pl")[1]


def test_a_workbook_that_cannot_be_added_to_is_left_as_it_is():
    write("mine.rules", TILES)
    ludex("translate", "mine.rules", "--language", "pl")
    with (
        ZipFile(Path("mine.pl.xlsx").rename("whole.xlsx")) as old,
        ZipFile("mine.pl.xlsx", "w") as new,
    ):
        for name in set(old.namelist()) - {"_rels/.rels"}:
            new.writestr(name, old.read(name))
    saved = Path("mine.pl.xlsx").read_bytes()
    write("mine.rules", TILES + 'tile "Shed" { stack: A, cost: 1 }\n')
    status, said = ludex_json("translate", "mine.rules", "--language", "pl")
    assert (status, said["diagnostics"][0]["code"]) == (1, "unwritable-file")
    assert Path("mine.pl.xlsx").read_bytes() == saved


def test_a_file_whose_encoding_is_a_guess_is_not_written_to():
    write("mine.rules", TILES)
    saved = "what;English;translation\nname;Kiosk;Łąka\n".encode("cp1250")
    Path("mine.pl.csv").write_bytes(saved)
    status, said = ludex_json("translate", "mine.rules", "--language", "pl")
    assert (status, said["diagnostics"][0]["code"]) == (1, "unwritable-file")
    assert Path("mine.pl.csv").read_bytes() == saved


def test_show_says_which_lines_stay_in_english():
    write("mine.rules", TILES + "on round_end: slide(market)\n")
    told = ludex("show", "mine.rules", "--language", "pl")[1]
    assert re.findall(r"--> mine.rules:(\d+)", told) == ["7", "14", "16"]
    assert told.count("missing-translation") == 3
    assert "warning" not in ludex("show", "mine.rules")[1]


def test_a_whole_game_goes_into_a_new_language_by_its_starter_alone():
    write("game.rules", LANTERNS)
    ludex("translate", "game.rules", "--language", "de", "--csv")
    rows = rows_of("game.de.csv")
    rewrite("game.de.csv", [row | {"translation": f"de {row['English']}"} for row in rows])
    assert warnings("game.rules") == []
    faces = ludex_json("show", "game.rules", "--language", "de")[1]["components"]
    said = [line for face in faces for line in (face["name"], *face["text"])]
    assert said and all(line.casefold().startswith("de ") for line in said)
    status, output = ludex("print", "game.rules", "--language", "de", "-o", "game.svg")
    assert (status, "missing-translation" in output) == (0, False)


def test_a_published_games_translation_lies_in_the_current_folder():
    assert ludex("show", "duel", "--language", "de")[0] == 2
    write("duel.de.csv", "what,English,translation\nname,Baths,Bäder\n")
    assert 'card "Bäder"' in ludex("show", "duel.solo", "--language", "de", "--name", "Baths")[1]
    assert warnings("duel", "--language", "de") == [("missing-translation", None, None)]
    assert warnings("duel", "--language", "pl") == []


def test_a_zip_carries_its_translation_but_is_not_written_to(translated):
    with ZipFile("pack.zip", "w") as archive:
        archive.write("mine.rules", "expansion.rules")
        archive.write("mine.pl.csv", "expansion.pl.csv")
    assert "Stragan" in ludex("show", "pack.zip", "--language", "pl")[1]
    status, said = ludex_json("translate", "pack.zip", "--language", "de")
    assert (status, said["diagnostics"][0]["code"]) == (1, "unwritable-file")


def test_a_sheet_with_a_languages_code_in_its_name_may_be_something_else():
    write("mine.de.csv", "kind,name,stack,cost\ntile,Bude,A,3\n")
    write("mine.fr.csv", "tester,score\nAnne,3\n")
    write("mine.rules", 'use suburbia\nuse "mine.de.csv"\n')
    assert warnings("mine.rules") == []
    status, said = ludex_json("translate", "mine.rules", "--language", "de")
    assert (status, said["diagnostics"][0]["code"]) == (1, "file-exists")
