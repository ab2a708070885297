"""Tables as people make and save them, and their mistakes."""

import codecs
import datetime
import io
import random
import unicodedata
import zipfile

import openpyxl
import pytest
from paths import ROOT
from tables import csv_text, meaning, used, write_table

from ludex.dsl.pipeline import check_rules
from ludex.dsl.spreadsheets import grid
from ludex.dsl.spreadsheets.numerals import number_text
from ludex.workbench.spreadsheets.transfer import import_table

HEADER = ["name", "stack", "cost", "tags", "rules"]
CAFE = ["Café Zoë", "A", "7", "commercial, restaurant", "on built: income +1, money -1"]
POND = ["Pond", "B", "0", "", "on built: reputation +1\nper adjacent residential: money +2"]
ROWS = [HEADER, CAFE, POND]
CLEAN = csv_text(ROWS)
TEXT = """use suburbia

tile "Café Zoë" {
  tags: commercial, restaurant
  stack: A
  cost: 7
  on built: income +1, money -1
}

tile "Pond" {
  stack: B
  cost: 0
  on built: reputation +1
  per adjacent residential: money +2
}
"""
SPREAD = [
    ["name", "stack", "cost", "tags", "Per adjacent residential", "On built"],
    [*CAFE[:4], "", "income +1, money -1"],
    [*POND[:4], "money +2", "reputation +1"],
]
SAVED = {
    "clean": CLEAN,
    "mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "excel unicode text": csv_text(ROWS, "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "unix line ends": CLEAN.replace("\r\n", "\n").rstrip(),
    "old mac line ends": CLEAN.replace("\r\n", "\n").replace("\n", "\r"),
    "semicolons": csv_text(ROWS, ";"),
    "declared separator": "sep=;\r\n" + csv_text(ROWS, ";"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "title": csv_text([["My tiles, second draft"], ["Name", "Ann"], [], *ROWS], ";"),
    "empty rows and columns": csv_text([r for row in ROWS for r in (["", *row, ""], [""] * 7, [])]),
    "other case": csv_text([["NAME", " Stack ", "Cost ($)", "Tags:", "Rules"], CAFE, POND]),
    "other order": csv_text([row[::-1] for row in ROWS]),
    "named after the kind": csv_text([["Tile", *HEADER[1:]], CAFE, POND]),
    "repeated header": csv_text([HEADER, CAFE, HEADER, POND]),
    "decimal point": CLEAN.replace(",7,", ",7.0,"),
    "decimal comma": csv_text(ROWS, ";").replace(";7;", ";7,00;"),
    "exponent": CLEAN.replace(",7,", ",7.00E+00,"),
    "wide digits": CLEAN.replace(",7,", ",\uff17,"),
    "currency": CLEAN.replace(",7,", ",$7,"),
    "capitals": CLEAN.replace("commercial, r", "Commercial; R").replace(",B,", ",b,"),
    "own columns": csv_text([[*HEADER, "art", "status", "On hold"], [*CAFE, "{", "=1", "y"], POND]),
    "a column for each rule": csv_text(SPREAD),
}


@pytest.mark.parametrize("saved", SAVED)
def test_the_imported_text_depends_only_on_the_cells(tmp_path, saved):
    table, text, data = tmp_path / "my table.csv", tmp_path / "out.rules", SAVED[saved]
    table.write_bytes(data.encode() if isinstance(data, str) else data)
    warnings = import_table(table, ["suburbia"], "tile", text, force=False).warnings
    assert [each.code for each in warnings] == ["guessed-encoding"] * (saved == "windows-1252")
    assert text.read_text(encoding="utf-8") == TEXT


def test_a_workbook_gives_the_same_text_and_its_other_sheets_are_left_alone(tmp_path):
    rows = [["Second draft"], [], HEADER, [*CAFE[:2], 0.7 / 0.1, *CAFE[3:]], POND]
    testers = [["name", "note"], ["Ann", "likes lakes"]]
    table = write_table(tmp_path / "t.xlsx", Testers=testers, Empty=[], Draft=rows)
    import_table(table, ["suburbia"], None, tmp_path / "out.rules", force=False)
    assert (tmp_path / "out.rules").read_text(encoding="utf-8") == TEXT


def test_a_used_table_is_in_the_game(tmp_path, rules_from):
    checked = used(write_table(tmp_path / "my tiles.xlsx", ROWS))
    assert checked.diagnostics == []
    assert meaning(checked.rules, "tile", "Pond") == meaning(rules_from(TEXT), "tile", "Pond")


def test_a_table_may_be_named_beside_its_game_but_not_alone(tmp_path):
    table = write_table(tmp_path / "t.csv", ROWS)
    assert check_rules(["suburbia", table]).sound().components[-1].name == "Pond"
    assert [d.code for d in check_rules([table]).diagnostics] == ["no-game"]


def test_a_table_has_the_fields_of_an_expansion_that_is_used_after_it(tmp_path):
    write_table(tmp_path / "t.csv", [[*HEADER, "stars"], [*CAFE, 2]])
    (tmp_path / "u.rules").write_text(
        'use "t.csv"\nuse suburbia.five_star\nchange tile "Café Zoë" { cost: 9 }', "utf-8"
    )
    cafe = check_rules([tmp_path / "u.rules"]).sound().components[0]
    assert (cafe.name, cafe.printed("stars"), cafe.printed("cost")) == ("Café Zoë", 2, 9)


AWARD = [["name", "needs", "reward"], ["Rich", "money > 20", "income +1\nreputation +1"]]


@pytest.mark.parametrize(
    ("file", "sheet", "rows", "kind"),
    [
        ("t.xlsx", "Bonuses", AWARD, "bonus"),
        ("bonuses.xlsx", "My challenges", AWARD, "challenge"),
        ("new-challenges (2).csv", "", AWARD, "challenge"),
        ("challenges.csv", "", [[*AWARD[0], "Kind"], [*AWARD[1], "Bonus"]], "bonus"),
        ("t.csv", "", [["name", "most", "reward"], ["Rich", "money", "population +5"]], "goal"),
    ],
)
def test_a_table_says_or_implies_its_kind(tmp_path, file, sheet, rows, kind):
    table = write_table(tmp_path / file, rows, **{sheet: rows})
    assert used(table, "suburbia.inc").sound().components[-1].kind == kind


def test_a_table_that_fits_two_kinds_is_asked_which(tmp_path):
    [error] = used(write_table(tmp_path / "t.csv", AWARD), "suburbia.inc").diagnostics
    assert "what kind" in error.message and "bonus" in error.help


@pytest.mark.parametrize(
    ("column", "cell", "code", "words"),
    [
        ("name", "", "missing-field", "has no name"),
        ("name", "Café Zoë", "duplicate", "in row 3"),
        ("name", "Farm", "duplicate", '"change"'),
        ("stack", "D", "unknown-name", "basic"),
        ("cost", "", "missing-field", 'has no "cost"'),
        ("cost", "7.5", "wrong-type", "not a whole number"),
        ("cost", "1.000", "wrong-type", "write 1000 or 1"),
        ("cost", "#REF!", "wrong-type", "#REF!"),
        ("cost", "7 +", "syntax", ""),
        ("cost", "7, copies: 9", "syntax", "more than"),
        ("cost", '7 }\nuse "other.rules"\ntile "X" {', "syntax", "closes nothing"),
        ("cost", "9999999999", "limit", ""),
        ("tags", "civic, residentail", "unknown-name", '"residential"'),
        ("rules", "on built: income +1\non built: incom +1", "unknown-name", '"income"'),
        ("rules", "on built {\n  income +1", "syntax", "never closed"),
        ("rules", "or money > 3", "syntax", "cannot start"),
        ("rules", 'on built if name == "Farm: income +1', "syntax", "quote"),
    ],
)
def test_a_mistake_is_reported_once_at_its_cell(tmp_path, column, cell, code, words):
    place = HEADER.index(column)
    rows = [["A title"], HEADER, CAFE, [], [*POND[:place], cell, *POND[place + 1 :]]]
    [error] = used(write_table(tmp_path / "t.xlsx", Tiles=rows)).diagnostics
    found = error.as_json()
    assert (found["code"], found["sheet"], found["row"]) == (code, "Tiles", 5)
    assert (found["column"], found["cell"]) == (place + 1, f"{'ABCDE'[place]}5")
    assert f"row 5, column {'ABCDE'[place]} ({column})" in str(error)
    assert words in str(error)


def test_a_row_of_a_csv_file_is_counted_as_a_spreadsheet_shows_it(tmp_path):
    rows = [HEADER, POND, [], [*CAFE[:2], "seven", *CAFE[3:]]]
    [error] = used(write_table(tmp_path / "t.csv", rows)).diagnostics
    assert (error.as_json()["sheet"], error.as_json()["cell"]) == (None, "C4")


def test_a_mistake_is_shown_in_its_cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [HEADER, [*CAFE[:4], "on built: incom +1"]]
    [error] = used(write_table(tmp_path / "tiles.xlsx", Tiles=rows)).diagnostics
    assert str(error).split("\n")[1:5] == [
        '  --> tiles.xlsx, sheet "Tiles", row 2, column E (rules)',
        "   |",
        " 2 | on built: incom +1",
        "   |           ^^^^^",
    ]
    assert str(error) in (ROOT / "docs" / "spreadsheets.md").read_text()


def findings(table):
    return [(d.severity, d.code, d.as_json().get("cell")) for d in used(table).diagnostics]


def test_only_a_column_that_looks_misspelt_gets_a_warning(tmp_path):
    rows = [[*HEADER, "copeis", "note", "notes", "artist"], [*CAFE, 2, "", "redo", "Ann"]]
    assert findings(write_table(tmp_path / "t.csv", rows)) == [("warning", "unknown-field", "F1")]


def test_a_missing_column_is_one_error_however_many_rows_lack_it(tmp_path):
    rows = [row[:2] for row in ROWS]
    assert findings(write_table(tmp_path / "tiles.csv", rows)) == [("error", "missing-field", "A1")]


def test_a_header_needs_names_and_no_column_twice(tmp_path):
    [error] = used(write_table(tmp_path / "a.csv", [["nmae", *HEADER[1:]], CAFE])).diagnostics
    assert error.help == 'did you mean "name"?'
    twice = write_table(tmp_path / "b.csv", [[*HEADER, "Cost"], [*CAFE, 8]])
    assert findings(twice) == [("error", "repeated-field", "F1")]


def test_a_comma_outside_quotes_does_not_shift_a_row_in_silence(tmp_path):
    (tmp_path / "t.csv").write_text("name,stack,cost,tags\nDiner,A,7,commercial,restaurant\n")
    assert findings(tmp_path / "t.csv") == [("error", "syntax", "E2")]


def test_a_quote_that_is_never_closed_does_not_swallow_the_rows_below(tmp_path):
    (tmp_path / "t.csv").write_text('name,stack,cost,note\nA,A,7,"open\nB,A,7,\n')
    [error] = used(tmp_path / "t.csv").diagnostics
    assert "quotes of row 2" in error.message


def test_another_kinds_field_in_a_shared_sheet_is_a_mistake(tmp_path):
    header = ["kind", "name", "stack", "cost", "most", "reward"]
    rows = [header, ["tile", "T", "A", 1], ["goal", "G", "", 5, "money", "population +1"]]
    assert findings(write_table(tmp_path / "t.csv", rows)) == [("error", "unknown-field", "D3")]


@pytest.mark.parametrize("cell", [datetime.date(2024, 2, 1), "=3+4"])
def test_a_date_or_a_formula_without_a_result_is_no_number(tmp_path, cell):
    rows = [[*HEADER, "mine"], [*CAFE[:2], cell, *CAFE[3:], cell]]
    assert findings(write_table(tmp_path / "t.xlsx", rows)) == [("error", "wrong-type", "C2")]


def rewritten(table, change, part="xl/worksheets/sheet1.xml"):
    original = zipfile.ZipFile(io.BytesIO(table.read_bytes()))
    with zipfile.ZipFile(table, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in original.namelist():
            copy.writestr(
                name, change(original.read(name)) if name == part else original.read(name)
            )
    return table


def test_a_formula_gives_the_result_that_was_saved_with_it(tmp_path):
    table = write_table(tmp_path / "t.xlsx", [HEADER, [*CAFE[:2], "=3+4", *CAFE[3:]]])
    rewritten(
        table, lambda xml: xml.replace(b"<v />", b"<v>7</v>").replace(b"<v></v>", b"<v>7</v>")
    )
    assert used(table).sound().components[-1].printed("cost") == 7


def test_a_cell_merged_down_a_column_speaks_for_each_row(tmp_path):
    table = write_table(tmp_path / "t.xlsx", [[*HEADER, "copies"], [*CAFE, 3], POND])
    workbook = openpyxl.load_workbook(table)
    workbook.active.merge_cells("F2:F3")
    workbook.save(table)
    assert [component.copies for component in used(table).sound().components[-2:]] == [3, 3]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda xml: xml + b" " * 21_000_000, "limit"),
        (lambda xml: b'<!DOCTYPE x [<!ENTITY a "b">]>' + xml, "unreadable-file"),
        (lambda xml: xml.replace(b"</row>", b"<c/>" * 2_000_000 + b"</row>", 1), "limit"),
        (lambda xml: xml[:-40], "unreadable-file"),
        (lambda xml: xml.replace(b'<row r="3"', b'<row r="999999999"'), "limit"),
    ],
    ids=["unpacks too large", "entities", "countless cells", "cut short", "a far row"],
)
def test_a_workbook_that_no_spreadsheet_wrote_is_refused(tmp_path, monkeypatch, change, code):
    monkeypatch.setattr(grid, "CELLS", 10_000)
    table = rewritten(write_table(tmp_path / "t.xlsx", ROWS), change)
    assert [error.code for error in used(table).diagnostics] == [code]


def test_a_table_has_only_so_many_rows(tmp_path):
    (tmp_path / "t.csv").write_text("name\n" + "x\n" * (grid.ROWS + 1))
    [error] = used(tmp_path / "t.csv").diagnostics
    assert (error.code, "50,000 rows" in error.message) == ("limit", True)


def test_a_mangled_table_never_gives_a_traceback(tmp_path):
    chance, failures = random.Random(5), 0
    pieces = [*"\",;\n{}#`'=:(\\\u201c", "", "name", "kind", "on built", "change"]
    for _ in range(20):
        text = CLEAN
        for _ in range(3):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randrange(3) :]
        (tmp_path / "tiles.csv").write_bytes(text.encode())
        shown = [str(diagnostic) for diagnostic in used(tmp_path / "tiles.csv").diagnostics]
        assert all("tiles.csv" in message for message in shown)
        failures += bool(shown)
    assert failures > 10


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("+7", "7"),
        ("007", "7"),
        ("7,00 \u20ac", "7"),
        ("\u2212$3", "-3"),
        ("0.000", "0"),
        ("1 200", "1200"),
        ("1.2E+03", "1200"),
        ("\u0667", "7"),
        ("3 + 4", None),
    ],
)
def test_a_number_is_read_however_a_spreadsheet_wrote_it(cell, text):
    assert number_text(cell) == text
