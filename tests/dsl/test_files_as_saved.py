"""Rules files as people save and name them, and what `use` can and cannot reach."""

import codecs
import unicodedata

import pytest
from special_files import make_link, make_pipe

from ludex.dsl import limits
from ludex.dsl.encoding.decoding import decode
from ludex.dsl.pipeline import check_rules

TEXT = 'use duel\n\ntoken "Café €" {\n  points: 3\n}\n'
WINDOWS = TEXT.replace("\n", "\r\n")
SAVED = {
    "utf-8 with a mark": codecs.BOM_UTF8 + WINDOWS.encode(),
    "two files joined": TEXT.replace("token", "\ufefftoken").encode("utf-8-sig"),
    "utf-16": WINDOWS.encode("utf-16"),
    "utf-16, big end first": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "utf-16 without a mark": TEXT.encode("utf-16-le"),
    "utf-32": TEXT.encode("utf-32"),
    "windows-1252": WINDOWS.encode("cp1252"),
    "both at once": TEXT.encode().replace("€".encode(), "€".encode("cp1252")),
    "old mac": TEXT.replace("\n", "\r").encode(),
    "converted twice": TEXT.replace("\n", "\r\r\n").encode(),
    "ended by dos": WINDOWS.encode() + b"\x1a",
    "decomposed": unicodedata.normalize("NFD", TEXT).encode(),
    "no-break spaces": TEXT.replace(" ", "\u00a0").encode(),
    "pasted from the web": TEXT.replace("points", "poi\u00adnts\u200b").encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert decode(SAVED[saved]) == TEXT


def test_the_joiners_that_a_script_needs_are_kept():
    persian = "\u0645\u06cc\u200c\u0631\u0648\u0645"
    assert decode(persian.encode()) == persian


def using(folder, path):
    (folder / "user.rules").write_text(f'use duel\nuse "{path}"\n', encoding="utf-8")
    return check_rules([folder / "user.rules"])


@pytest.mark.parametrize(
    ("stored", "written"),
    [
        ("my cards/東京 1.rules", "my cards/東京 1.rules"),
        ("my cards/new.RULES", "my cards\\new.RULES"),
        ("e\u0301te\u0301/cafe\u0301.rules", "été/café.rules"),
    ],
)
def test_use_finds_a_path_from_any_system(tmp_path, stored, written):
    (tmp_path / stored).parent.mkdir()
    (tmp_path / stored).write_text(TEXT, encoding="utf-8")
    assert using(tmp_path, written).sound().components[-1].name == "Café €"


def test_a_misspelt_path_gets_the_name_of_a_table_in_that_folder(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "tokens.xlsx").touch()
    [error] = using(tmp_path, "data/tokns.xlsx").diagnostics
    assert (error.span.line, error.help) == (2, 'did you mean "data/tokens.xlsx"?')


@pytest.mark.parametrize("path", ["x" * 5000 + ".rules", "loop.rules", "user.rules/a.csv", ""])
def test_a_path_that_no_file_can_have_is_one_located_error(tmp_path, path):
    if path == "loop.rules":
        make_link(tmp_path / path, path)
    [error] = using(tmp_path, path).diagnostics
    assert (error.code, error.span.line) == ("unknown-module", 2)


@pytest.mark.parametrize("path", ["diary.txt", "link.rules", "link.csv", "folder"])
def test_rules_reach_no_other_file_even_through_a_link(tmp_path, path):
    (tmp_path / "diary.txt").write_text("Dear diary")
    (tmp_path / "folder").mkdir()
    for link in ("link.rules", "link.csv", "folder/expansion.rules"):
        make_link(tmp_path / link, tmp_path / "diary.txt")
    for checked in (using(tmp_path, path), check_rules(["duel", tmp_path / "link.rules"])):
        [error] = checked.errors
        assert "Dear" not in str(error)


@pytest.mark.parametrize("name", ["pipe.rules", "pipe.csv"])
def test_a_pipe_is_refused_and_not_waited_for(tmp_path, name):
    make_pipe(tmp_path / name)
    [error] = using(tmp_path, name).diagnostics
    assert "not an ordinary file" in error.message


def test_another_spreadsheet_format_is_told_how_to_save(tmp_path):
    (tmp_path / "tokens.xls").touch()
    [error] = using(tmp_path, "tokens.xls").diagnostics
    assert error.help == "save it as .xlsx or .csv"


def test_the_files_of_a_game_are_limited_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "GAME_BYTES", 1000)
    for name in "ab":
        (tmp_path / f"{name}.rules").write_text("#" * 600)
    [error] = check_rules([tmp_path / "a.rules", tmp_path / "b.rules"]).diagnostics
    assert (error.code, "b.rules" in error.message) == ("limit", True)
