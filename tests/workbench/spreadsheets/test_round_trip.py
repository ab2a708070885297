"""`export`, then `import` or `use`, gives back the same components."""

import csv
import io
import json
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import EXAMPLES
from tables import meaning, meanings, read_rows, used, write_table
from typer.testing import CliRunner

from ludex import load_rules
from ludex.cli import app
from ludex.dsl.diagnostics import LudexError
from ludex.dsl.format.formatter import format_text
from ludex.dsl.format.unparse import quoted
from ludex.dsl.modules.files import shipped_modules
from ludex.dsl.source import tidy
from ludex.dsl.spreadsheets import cells
from ludex.dsl.spreadsheets.kinds import Field
from ludex.workbench.spreadsheets.transfer import export_table, import_table

FORMATS = [".csv", ".xlsx"]
SUBURBIA = ["borders", "five_star", "con", "essen", "nightlife"]
MIXES = [["duel.solo"], [f"suburbia.{name}" for name in SUBURBIA], ["suburbia.dale"]]


def ludex(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_the_mixes_hold_every_shipped_component(shipped):
    covered = {key for mix in MIXES for key in meanings(shipped(*mix))}
    assert {key for name in shipped_modules() for key in meanings(shipped(name))} <= covered


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("mix", MIXES, ids=lambda mix: mix[0])
def test_every_shipped_kind_survives_export_and_import(shipped, tmp_path, mix, suffix):
    original, table, text = shipped(*mix), tmp_path / f"all{suffix}", tmp_path / "all.rules"
    assert export_table(original, None, table, force=False) == len(original.components)
    imported = import_table(table, mix, None, text, force=False)
    assert (imported.new, len(imported.changed)) == ([], len(original.components))
    again = load_rules(text)
    assert meanings(again) == meanings(original)
    # Nothing of the shipped text is left, so the table alone carried all of it.
    items = [item for key in meanings(again) for item in again.definitions[key].items]
    assert {item.span.source.path for item in items} == {text}


@pytest.mark.parametrize("suffix", FORMATS)
def test_one_kind_goes_through_the_command_line(shipped, tmp_path, suffix):
    table, text = tmp_path / f"my table{suffix}", tmp_path / "my leaders.rules"
    assert ludex("export", "duel.solo", "--kind", "leader", "-o", table).exit_code == 0
    rows = {row["name"]: row for row in read_rows(table)}
    assert list(rows) == ["Caesar", "Hammurabi", "Cleopatra", "Aristotle", "Bilkis"]
    assert rows["Cleopatra"]["tokens"] == "Philosophy, Agriculture"
    assert rows["Hammurabi"]["rules"] == "on scoring: points +5"
    assert "5" in rows["Hammurabi"]["english"]
    result = ludex(
        "import", table, "--for", "duel.solo", "--kind", "leader", "-o", text, "--format", "json"
    )
    assert json.loads(result.stdout)["changed"] == list(rows)
    assert ludex("check", text).stdout == "0 errors, 0 warnings\n"
    assert format_text(text.read_text()) == text.read_text()
    assert meanings(used(table, "duel.solo").sound()) == meanings(shipped("duel.solo"))


def test_a_third_games_own_files_make_way_for_a_table(tmp_path):
    whole = EXAMPLES / "lanterns.rules"
    original = load_rules(whole)
    export_table(load_rules(str(whole)), None, tmp_path / "deck.xlsx", force=False)
    bare = whole.read_text()
    for component in original.components:
        span = original.definitions[component.kind, component.name].span
        bare = bare.replace(span.source.text[span.start : span.end], "")
    (tmp_path / "game.rules").write_text(bare + '\nuse "deck.xlsx"\n')
    assert meanings(load_rules(tmp_path / "game.rules")) == meanings(original)


AWKWARD = r"""
use duel.solo
token "=SUM(A1:A9)" { note: "+1 for each, -1 for none" }
token "-Minus" { note: "@everyone", points: -2 }
token "'=guarded" { note: "''+twice" }
token "7.0" { note: "#N/A" }
token " Café, \"Zoë\"; 東京 " { note: "`code` and `more`" }
token "none" { note: "a \\ b  # no comment {" }
token "Long" {
  counter uses = 0
  on built {
    if coins > 3: coins -1
    else: coins +1
  }
  on built: coins +1
  per own red: coins +1
  on built: points +1
}
leader "Lists" { tokens: "none", " Café, \"Zoë\"; 東京 ", "-Minus" }
leader "One" { tokens: "none" }
card "Worked out" {
  age: 1
  cost: -count(own red) + 9
  chain: if coins > 3 then "Altar" else none
}
"""


@pytest.mark.parametrize("suffix", FORMATS)
def test_awkward_text_comes_back_unchanged(tmp_path, suffix):
    mine, table = tmp_path / "mine.rules", tmp_path / f"t{suffix}"
    mine.write_text(AWKWARD, encoding="utf-8")
    export_table(load_rules(str(mine)), None, table, force=False)
    for game, output in (("duel.solo", "new.rules"), (str(mine), "changed.rules")):
        import_table(table, [game], None, tmp_path / output, force=False)
        assert meanings(load_rules(tmp_path / output)) == meanings(load_rules(mine))


def test_no_exported_text_is_a_formula(tmp_path):
    mine = tmp_path / "mine.rules"
    mine.write_text(AWKWARD, encoding="utf-8")
    for suffix in FORMATS:
        export_table(load_rules(str(mine)), "token", tmp_path / f"t{suffix}", force=False)
    texts = [cell for row in read_rows(tmp_path / "t.csv") for cell in row.values()]
    assert [text for text in texts if text.startswith(tuple("=+-@"))] == ["-2"]
    assert "'=SUM(A1:A9)" in texts
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx")["token"]
    types = {cell.value: cell.data_type for row in sheet.rows for cell in row}
    assert (types["=SUM(A1:A9)"], types["@everyone"], types[-2]) == ("s", "s", "n")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.text("ab7 ,;\"'`\\#{}=+-@é", max_size=6).map(tidy), min_size=1, max_size=3),
    st.sampled_from([Field("x", "name", is_list=True), Field("x", "name"), Field("x", "text")]),
)
def test_any_names_read_back_from_their_cell(names, field):
    names = names if field.is_list else names[:1]
    written = ", ".join(map(quoted, names))
    cell = cells.guarded(cells.cell_text(field, written, names))
    assert cells.value_text(field, cells.unguarded(cell.strip())) == written


def imported(tmp_path, rows):
    table, text = write_table(tmp_path / "tiles.csv", rows), tmp_path / "t.rules"
    import_table(table, ["suburbia"], None, text, force=True)
    return meaning(load_rules(text), "tile", rows[1][0])


def test_a_row_takes_away_what_it_leaves_empty(tmp_path, rules_from):
    rows = [["name", "cost", "tags", "rules"], ["Community Park", "", "", "on built: income -2"]]
    expected = rules_from("""
        use suburbia
        tile "X" {
          stack: basic, copies: 10, cost: 4, tags: none
          on built: income -2
        }
    """)
    assert imported(tmp_path, rows) == meaning(expected, "tile", "X")


def test_a_table_leaves_alone_what_it_has_no_column_for(tmp_path, rules_from):
    expected = rules_from('use suburbia\nchange tile "Community Park" { cost: 9 }')
    rows = [["name", "cost"], ["Community Park", "9"]]
    assert imported(tmp_path, rows) == meaning(expected, "tile", "Community Park")


def test_a_row_can_put_an_existing_components_rules_in_another_order(shipped, tmp_path):
    _, (trigger, per) = meaning(shipped("suburbia"), "tile", "Community Park")
    rows = [["name", "rules"], ["Community Park", f"{per.span.text}\n{trigger.span.text}"]]
    assert imported(tmp_path, rows)[1] == [per, trigger]


def test_neither_command_replaces_a_file_unasked(tmp_path):
    table, text = tmp_path / "goals.csv", tmp_path / "goals.rules"
    commands = {
        table: ["export", "suburbia", "--kind", "goal", "-o", table],
        text: ["import", table, "--for", "suburbia", "-o", text],
    }
    for file, command in commands.items():
        file.write_text("my work")
        result = ludex(*command)
        assert (result.exit_code, file.read_text()) == (1, "my work")
        assert "--force" in result.stdout
        assert ludex(*command, "--force").exit_code == 0
        assert "Billionaire" in file.read_text()
    assert sorted(tmp_path.iterdir()) == [table, text]


def test_a_table_with_a_mistake_is_not_imported_at_all(tmp_path):
    rows = [["name", "stack", "cost"], ["Good", "A", 1], ["Bad", "D", 1]]
    table, text = write_table(tmp_path / "t.xlsx", Tiles=rows), tmp_path / "t.rules"
    result = ludex("import", table, "--for", "suburbia", "-o", text, "--format", "json")
    [mistake] = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, text.exists()) == (1, False)
    assert [mistake[key] for key in ("sheet", "cell", "line", "column")] == ["Tiles", "B3", 3, 2]


def test_the_imported_file_finds_the_files_that_it_is_for(tmp_path):
    (tmp_path / "my game").mkdir()
    (tmp_path / "out").mkdir()
    mine, text = tmp_path / "my game" / "tags.rules", tmp_path / "out" / "t.rules"
    mine.write_text("use suburbia\ntag harbour")
    rows = [["name", "stack", "cost", "tags"], ["Dock", "A", 1, "harbour"]]
    import_table(write_table(tmp_path / "t.csv", rows), [str(mine)], "tile", text, force=False)
    assert text.read_text().startswith('use "../my game/tags.rules"\n')
    assert "harbour" in load_rules(text).components[-1].tags


def test_a_wrong_command_line_exits_with_2(tmp_path):
    table = write_table(tmp_path / "t.csv", [["name"]])
    for command, hint in (
        (["export", "duel", "--kind", "wondr", "-o", tmp_path / "w.csv"], '"wonder"'),
        (["export", "duel", "-o", tmp_path / "w.pdf"], ".xlsx"),
        (["import", tmp_path / "no.csv", "--for", "duel", "-o", "w.rules"], "no.csv"),
        (["import", table, "--for", "duel", "-o", table, "--force"], ".rules"),
    ):
        result = ludex(*command)
        assert (result.exit_code, hint in result.stderr) == (2, True)


OWN = """use suburbia
tile "Łąka" { stack: A, cost: 1, copies: 3, on built: income +1 }
change tile "Farm" { cost: 2 }
""".replace(", on built", "\n  on built")


def test_own_writes_only_the_designers_components_as_a_layout_program_reads_them(tmp_path):
    mine, table = tmp_path / "mine.rules", tmp_path / "mine.csv"
    mine.write_text(OWN, encoding="utf-8")
    assert export_table(load_rules(str(mine)), None, table, force=False, own=True) == 2
    # Such a program knows no byte-order mark and no apostrophe, and trims each cell.
    rows = list(csv.DictReader(io.StringIO(table.read_bytes().decode("utf-8"))))
    assert [row["name"] for row in rows] == ["Farm", "Łąka"]
    assert rows[1]["copies"] == "3" and "reward" not in rows[1]
    assert "+1" in rows[1]["english"] and "'" not in rows[1]["english"]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    import_table(table, ["suburbia"], None, tmp_path / "back.rules", force=False)
    assert meanings(load_rules(tmp_path / "back.rules")) == meanings(load_rules(mine))
    with pytest.raises(LudexError, match="add or change no component"):
        export_table(load_rules("suburbia"), None, table, force=True, own=True)


def test_a_workbook_keeps_to_what_excel_allows(tmp_path):
    long = "a_very_long_kind_name_for_the_first"
    kinds = [f"{long}_thing", f"{long}_other", "history", "Sign", "sign"]
    game, mine, table = tmp_path / "game.rules", tmp_path / "mine.rules", tmp_path / "t.xlsx"
    game.write_text("use suburbia\n" + "".join(f"kind {kind} {{}}\n" for kind in kinds))
    components = [f'{kind} "a\uffffb" {{ note: "a_x0041_b _x000D_" }}' for kind in kinds[:3]]
    mine.write_text("\n".join(['use "game.rules"', *components]), encoding="utf-8")
    export_table(load_rules(str(mine)), None, table, force=False)
    workbook = openpyxl.load_workbook(table)
    titles = [title.casefold() for title in workbook.sheetnames]
    assert len(set(titles)) == len(titles) and max(map(len, titles)) == 31
    assert "history" not in titles
    assert b"a_x005F_x0041_b" in b"".join(map((z := ZipFile(table)).read, z.namelist()))
    import_table(table, [str(game)], None, tmp_path / "back.rules", force=False)
    assert meanings(load_rules(tmp_path / "back.rules")) == meanings(load_rules(mine))
