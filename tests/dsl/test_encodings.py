"""Files that are not Unicode: read rightly, said to be a guess, and never written on one."""

import locale
import os
import subprocess
import sys
from pathlib import Path

import pytest
from running import ludex, ludex_json, write

from ludex.dsl.diagnostics import LudexError
from ludex.dsl.encoding.decoding import decoded
from ludex.dsl.pipeline import load_rules
from ludex.workbench.authoring.new import starter

NAMES = {
    "cp1250": [
        "Łąka", "Łąka nad rzeką", "Świątynia", "Młyn", "Wieża", "Náměstí", "Tržiště", "Věž",
        "Mlýn u řeky", "Výroba", "Kąt",
    ],
    "cp1254": ["Kapalı çarşı"],  # noqa: RUF001
    "cp1251": ["Мельница", "Дом", "Старый замок"],
    "cp1253": ["Μύλος", "Αγορά", "Ναός"],
    "cp932": ["水車小屋", "パン屋", "城", "ソース表"],
    "gbk": ["图书馆"],
    "cp949": ["도서관"],
    "iso-8859-2": ["Łąka nad rzeką"],
    "koi8-r": ["Старая мельница"],
    "cp1252": [
        "Café", "Mühle", "Straße", "Peña", "São Paulo", "Crème brûlée", "Smørrebrød", "Città",
        "Bob\u2019s Diner", "Price £5", "Cœur", "Þingvellir", "Måltid", "Lê", "Høje",
        "Rivière", "Élève",
    ],
}  # fmt: skip


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")


def tile(name, head=""):
    return f'{head}use suburbia\ntile "{name}" {{\n     stack: A\n  cost: 1\n}}\n'


def saved(text, encoding="cp1250", name="mine.rules"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


@pytest.mark.parametrize(("page", "name"), [(p, n) for p in NAMES for n in NAMES[p]])
def test_one_name_is_enough_to_find_its_code_page(page, name):
    read = decoded(tile(name).encode(page))
    assert read.text == tile(name)
    assert read.is_guess or page == "cp1252"


def test_the_systems_page_settles_what_the_letters_cannot(monkeypatch):
    assert decoded("Fürdő".encode("cp1250")).text == "Fürdõ"
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1250")
    assert decoded("Fürdő".encode("cp1250")).text == "Fürdő"
    assert decoded("Мельница".encode("cp1251")).text == "Мельница"


def test_a_line_from_a_code_page_may_stand_in_a_file_that_is_utf_8():
    read = decoded("Żuraw\n".encode() + "Świątynia\n".encode("cp1250"))
    assert (read.text, read.is_guess) == ("Żuraw\nŚwiątynia\n", True)


def test_check_says_what_was_guessed_and_how_the_first_name_reads():
    saved(tile("Łąka", "# Mój pomysł\n"))
    status, found = ludex_json("check", "mine.rules")
    [warning] = found["diagnostics"]
    assert (status, warning["code"], warning["line"]) == (0, "guessed-encoding", 3)
    assert 'windows-1250, in which this reads "Łąka"' in warning["message"]
    assert "# encoding: windows-1250" in warning["help"]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_a_named_encoding_is_no_guess_and_does_not_outlive_a_save_as_utf_8(encoding):
    path = saved(tile("Fürdő", "# encoding: windows-1250\n"), encoding)
    assert ludex_json("check", "mine.rules") == (0, {"diagnostics": []})
    assert ludex("fmt", "mine.rules")[0] == 0
    assert 'tile "Fürdő" {\n  stack' in path.read_text("utf-8")


@pytest.mark.parametrize("name", ["nonsense", "utf-8", "unicode_escape", "hex", "idna"])
def test_a_name_that_cannot_be_right_leaves_it_a_guess(name):
    read = decoded(tile("Łąka", f"# encoding: {name}\n").encode("cp1250"))
    assert (read.encoding, read.is_guess) == ("windows-1250", True)


def test_fmt_writes_nothing_on_a_guess():
    path = saved(tile("Łąka"))
    status, output = ludex("fmt", "mine.rules")
    assert (status, path.read_bytes()) == (1, tile("Łąka").encode("cp1250"))
    assert "# encoding: windows-1250" in output


@pytest.mark.parametrize(("head", "word"), [("", "cots"), ("# encoding: cp1250\n", "cost")])
def test_fix_writes_only_in_an_encoding_that_is_known(head, word):
    path = saved(tile("Łąka", head).replace("cost", "cots"))
    assert ("--fix can" in ludex("check", "mine.rules")[1]) == bool(head)
    ludex("check", "--fix", "mine.rules")
    assert path.read_bytes() == tile("Łąka", head).replace("cost", word).encode("cp1250")


def test_new_does_not_copy_a_template_on_a_guess():
    write("mine.rules", "use suburbia\nkind sign {}\n")
    Path("templates").mkdir()
    saved('sign "$name" { note: "Łąka" }\n', name="templates/sign.template")
    with pytest.raises(LudexError, match="on a guess"):
        starter(load_rules("mine.rules"), "sign", "Pond", ["mine.rules"])


def test_redirected_output_is_utf_8_and_utf_8_files_need_no_detector():
    write("mine.rules", tile("Bolesław"))
    program = "from ludex.cli import main; main()"
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", program, "show", "mine.rules"],
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert "Bolesław".encode() in ran.stdout
    assert b"encoding.decoding" in ran.stderr and b"chardet" not in ran.stderr


@pytest.mark.parametrize("command", [["show"], ["export", "-o", "out.csv"], ["play"]])
def test_other_commands_tell_of_a_guess_and_of_a_column_that_was_left(command):
    saved("name,stack,cost,Qty\nŁąka,A,1,3", name="tiles.csv")
    _, said = ludex(*command, "suburbia", "tiles.csv")
    assert said.count('windows-1250, in which this reads "Łąka"') == 1
    assert said.count('the column "Qty" is not read') == 1


def test_a_guess_is_told_beside_the_json_and_not_in_it():
    saved(tile("Łąka"))
    status, shown = ludex_json("show", "mine.rules")
    assert (status, [each["name"] for each in shown["components"]]) == (0, ["Łąka"])
