"""`ludex check`, as a person or a program runs it."""

from pathlib import Path

import pytest
from checking_text import USE, lantern
from running import ludex, ludex_json, write

from ludex.workbench.authoring import watch as watching

SLIPS = (
    "# Caf\u00e9\n" + USE + "lantern \u201cMine\u201d {\n\tLight $3  # keep\n\ton hung: glwo +1\n"
)
MENDED = "# Caf\u00e9\n" + USE + 'lantern "Mine" {\n\tlight: 3  # keep\n\ton hung: glow +1\n}\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_json_gives_each_diagnostic_its_place_counting_from_one():
    write("mine.rules", USE + lantern("on hung: glwo +1"))
    assert ludex_json("check", "mine.rules") == (
        1,
        {
            "diagnostics": [
                {
                    "code": "unknown-name",
                    "severity": "error",
                    "message": 'Lanterns has no track called "glwo"',
                    "help": 'did you mean "glow"?',
                    "file": "mine.rules",
                    "line": 4,
                    "column": 12,
                }
            ]
        },
    )


def test_warnings_alone_exit_with_zero_and_a_missing_file_with_two():
    write("mine.rules", USE + lantern("copies: 0"))
    status, output = ludex("check", "mine.rules")
    assert (status, output.splitlines()[-1]) == (0, "0 errors, 1 warning")
    assert ludex("check", "gone.rules")[0] == 2


def test_each_file_of_a_folder_stands_alone_and_a_shared_mistake_is_told_once():
    write("shared.rules", USE + "value broken = glwo")
    for name in "ab":
        write(f"{name}.rules", 'use "shared.rules"\n' + lantern())
    assert [each["file"] for each in ludex_json("check")[1]["diagnostics"]] == ["shared.rules"]
    together = ludex_json("check", "a.rules", "b.rules")[1]["diagnostics"]
    assert [each["code"] for each in together] == ["duplicate", "unknown-name"]


def places():
    return [(each["file"], each["code"]) for each in ludex_json("check")[1]["diagnostics"]]


def test_a_file_that_makes_sense_only_through_another_is_checked_through_it():
    write("whole.rules", USE + 'track luck\nuse "parts/gameless.rules"\nuse "wordless.rules"')
    write("parts/gameless.rules", 'use "deeper.rules"\n' + lantern("on hung: luck +1"))
    write("parts/deeper.rules", 'scenario "S" { expect P1.luck == 0 }')
    write("wordless.rules", USE + "on hung: luck +1")
    assert places() == []
    write("parts/deeper.rules", 'scenario "S" { expect P1.fortune == 0 }')
    write("stray.rules", lantern())
    assert places() == [
        (str(Path("parts/deeper.rules")), "unknown-name"),
        ("stray.rules", "no-game"),
    ]


def test_files_that_use_each_other_are_still_told_so():
    write("a.rules", USE + 'use "b.rules"')
    write("b.rules", 'use "a.rules"')
    assert {code for _, code in places()} == {"use-cycle"}


def test_fix_gives_a_rule_its_own_line():
    mine = write("mine.rules", 'use duel\ncard "X" { age: 1, tags: blue, on built: coins +1 }\n')
    assert ludex("check", "--fix", "mine.rules")[0] == 0
    assert mine.read_text() == 'use duel\ncard "X" { age: 1, tags: blue\n  on built: coins +1 }\n'


def test_only_what_fix_would_write_is_counted_as_correctable():
    write("used.rules", USE + "value mine = glwo")
    write("mine.rules", 'use "used.rules"\nvalue yours = glwo')
    assert ludex("check", "mine.rules")[1].endswith("--fix can correct 1\n")


def test_github_annotations_escape_what_would_end_them():
    write("a,b.rules", USE + 'change lantern "100%" {}')
    status, output = ludex("check", "a,b.rules", "--format", "github")
    assert status == 1
    assert output.splitlines()[0] == (
        "::error file=a%2Cb.rules,line=2,col=16,title=unknown-name::"
        'there is no lantern called "100%25"%0Ause Ember, Firefly or Dragon'
    )


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
def test_fix_mends_mistakes_behind_mistakes_and_keeps_the_files_form(encoding, line_end):
    path = Path("mine.rules")
    path.write_bytes(SLIPS.replace("\n", line_end).encode(encoding))
    status, output = ludex("check", "--fix", "mine.rules")
    assert (status, output.splitlines()[-1]) == (0, "0 errors, 0 warnings; 6 fixed")
    assert path.read_bytes() == MENDED.replace("\n", line_end).encode(encoding)


def test_fix_leaves_what_has_two_readings_and_files_that_were_not_named():
    used = write("used.rules", USE + "value mine = glwo")
    text = 'use "used.rules"\ntrack flow\ntrack slow\n' + lantern("on hung: blow +1")
    mine = write("mine.rules", text)
    assert ludex("check", "--fix", "mine.rules")[0] == 1
    assert (mine.read_text(), used.read_text()) == (text, USE + "value mine = glwo")


def test_a_shortage_is_reported_at_the_line_that_took_the_pieces_out():
    text = "use suburbia\n" + "".join(
        f'remove tile "{name}"\n'
        for name in ("Farm", "Mint", "Fancy Restaurant", "Convenience Store")
    )
    write("mine.rules", text)
    [diagnostic] = ludex_json("check", "mine.rules")[1]["diagnostics"]
    assert (diagnostic["code"], diagnostic["file"]) == ("too-few-pieces", "mine.rules")
    assert diagnostic["message"].startswith("with 5 players")
    assert ludex("check", "mine.rules", "--players", "2")[0] == 0


def test_watch_checks_again_after_a_save(monkeypatch):
    write("mine.rules", USE + lantern("tags: jaed"))
    naps = []

    def nap(_):
        naps.append(write("mine.rules", USE + lantern()) if not naps else None)
        if len(naps) > 2:
            raise KeyboardInterrupt

    watch = watching.watch
    monkeypatch.setattr(watching, "watch", lambda paths, run: watch(paths, run, nap))
    status, output = ludex("check", "--watch", "mine.rules")
    assert status == 0
    assert output.index("1 error,") < output.index("0 errors,")
