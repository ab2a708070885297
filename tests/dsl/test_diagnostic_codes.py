"""Each code has a bad file with its message, and an explanation whose examples are true.

After a change to a message, LUDEX_UPDATE=1 writes the snapshots again. Read the difference.
"""

import os
import re

import pytest
from openpyxl import Workbook
from paths import ROOT
from running import ludex, ludex_json, write

from ludex.dsl.diagnostics import LudexError
from ludex.workbench.authoring.diagnostic_docs import codes

BAD_FILES = sorted((ROOT / "tests" / "diagnostics").glob("*.rules"))
RUNNABLE = [name for name, code in codes().items() if not code.when]
HEADING = re.compile(r"^ *(error|warning)\[([a-z-]+)\]", re.MULTILINE)


def run(*arguments):
    try:
        return ludex(*arguments)
    except LudexError as error:  # Outside tests, `main` prints these.
        return 1, f"{error}\n"


@pytest.mark.parametrize("path", BAD_FILES, ids=lambda path: path.stem)
def test_a_bad_file_gives_its_code_and_its_snapshot(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    asked = re.match(r"# ludex (.*)", path.read_text("utf-8"))
    command, *flags = asked[1].split() if asked else ["check"]
    _, output = run(command, str(path.relative_to(ROOT)), *flags)
    # Where the game's own lines stand is no part of the message.
    output = re.sub(r"(lanterns\.rules):\d+:\d+", r"\1", output)
    assert {code for _, code in HEADING.findall(output)} == {path.stem}
    snapshot = path.with_suffix(".txt")
    if os.environ.get("LUDEX_UPDATE"):
        snapshot.write_text(output, encoding="utf-8")
    assert output.replace(os.sep, "/") == snapshot.read_text("utf-8")


@pytest.mark.parametrize("name", RUNNABLE)
def test_the_wrong_example_gives_its_code_and_the_right_one_passes(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = codes()[name]
    if code.command.startswith("play"):
        monkeypatch.setenv("LUDEX_CC", "")  # Or the expert would think through a whole game.
    for other, text in code.beside.items():
        write(other, text)
    write("mine.rules", code.wrong)
    status, output = run(*code.command.split())
    assert set(HEADING.findall(output)) == {(code.severity, name)}, output
    assert status == (code.severity == "error")
    write("mine.rules", code.right)
    status, output = run(*(code.right_command or code.command).split())
    assert (status, HEADING.findall(output)) == (0, []), output


def test_every_code_in_the_source_is_explained_and_documented():
    raised = re.compile(r'\b(?:Diagnostic|Fault|_Failure|error|warn|_fail)\(\s*"([a-z-]+)",')
    layers = ("dsl", "interpreter", "workbench")
    sources = [path for layer in layers for path in (ROOT / layer).rglob("*.py")]
    found = {code for path in sources for code in raised.findall(path.read_text("utf-8"))}
    assert sorted(found - codes().keys()) == []
    page = (ROOT / "docs" / "checking.md").read_text("utf-8")
    assert [name for name in codes() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("name", sorted(codes().keys() - RUNNABLE))
def test_an_example_that_cannot_be_run_has_sound_rules_and_real_options(name, tmp_path):
    code = codes()[name]
    book = Workbook()
    book.active.title = "Old"
    book.active.append(["kind", "name", "stack", "cost"])
    book.active.append(["tile", "Kiosk", "A", 3])
    book.copy_worksheet(book.active)["B2"] = "Stall"
    book.save(tmp_path / "tiles.xlsx")
    for text in (code.wrong, code.right):
        assert ludex("check", str(write(tmp_path / "mine.rules", text)))[0] == 0
    for command in (code.command, code.right_command or code.command):
        help = ludex(command.split()[0], "--help")[1]
        assert all(option in help for option in re.findall(r"--[a-z]+", command))


def test_every_code_has_examples_that_differ():
    for name, code in codes().items():
        assert code.wrong and code.right, name
        assert code.wrong != code.right or code.right_command, name
        assert re.search("(?s)Wrong.*Right", ludex("check", "--explain", name)[1]), name


def test_every_code_of_checking_and_testing_has_a_bad_file():
    theirs = {name for name, code in codes().items() if code.command.startswith(("check", "test"))}
    theirs &= set(RUNNABLE)
    assert theirs <= {path.stem for path in BAD_FILES} <= codes().keys()


def test_explain_shows_both_examples():
    status, output = ludex("check", "--explain", "unknown-name")
    assert status == 0
    assert output.index("Wrong") < output.index("incom +1") < output.index("Right")
    assert "income +1" in ludex_json("check", "--explain", "unknown-name")[1]["right"]


def test_explain_suggests_the_code_that_was_meant():
    status, output = ludex("check", "--explain", "unknwon-name")
    assert status == 2
    assert 'did you mean "unknown-name"?' in output
