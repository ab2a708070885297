"""`ludex test`: verdicts, golden files, coverage, watching, and the pytest plugin."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from running import LANTERNS, ludex, ludex_json, write

from ludex.workbench.authoring.watch import watch

USE = 'use "lanterns.rules"\n'
# The Ember costs 3 - 2 candles at place 2, and gives its light of 2.
HANG = """
scenario "Hanging an Ember" {
  given { put "Ember" in river at 2 }
  P1: hang "Ember" 1
  expect P1.candles == 2, P1.glow == 2
}
"""
WRONG = '\nscenario "Wishful thinking" {\n  expect P1.candles == 99\n}\n'
IDLE = '\nscenario "Idle" {\n  given { put "Ember" in river at 3 }\n  P1: hang "Ember" 1\n}\n'
TRANSCRIPT = """\
== Hanging an Ember
given put "Ember" in river at 2
P1: hang "Ember"{at} 1
  P1.candles 3 -> 2  by hang
  "Ember" to P1.line at 1  by hang
  P1.glow 0 -> 2  by "Ember"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("lanterns.rules", LANTERNS)


def test_a_passing_run():
    write("a.scenario", USE + HANG)
    assert ludex("test") == (0, "ok   Hanging an Ember\n1 passed, 0 failed\n")


def test_a_failure_shows_the_value_and_its_place():
    write("a.scenario", USE + HANG + WRONG)
    status, output = ludex("test", "a.scenario")
    assert status == 1
    for part in (
        "FAIL Wishful thinking",
        "a.scenario:10:10",
        "P1.candles is 3",
        "1 passed, 1 failed",
    ):
        assert part in output


def test_json():
    write("a.scenario", USE + HANG + WRONG)
    status, report = ludex_json("test", "a.scenario")
    assert (status, report["passed"], report["failed"]) == (1, 1, 1)
    assert [(x["name"], x["file"], x["line"], x["passed"]) for x in report["scenarios"]] == [
        ("Hanging an Ember", "a.scenario", 3, True),
        ("Wishful thinking", "a.scenario", 9, False),
    ]
    assert report["scenarios"][1]["diagnostics"][0]["code"] == "expectation"


def test_k_picks_by_name_in_any_case():
    write("a.scenario", USE + HANG + WRONG)
    assert ludex("test", "-k", "EMBER") == (0, "ok   Hanging an Ember\n1 passed, 0 failed\n")


@pytest.mark.parametrize("arguments", [["lanterns.rules"], ["a.scenario", "-k", "no such"]])
def test_finding_no_scenario_fails(arguments):
    write("a.scenario", USE + HANG)
    assert ludex("test", *arguments) == (1, "0 passed, 0 failed: no scenario was found\n")


def test_a_scenario_that_checks_nothing_fails_until_it_has_a_transcript():
    write("a.scenario", USE + IDLE)
    status, output = ludex("test")
    assert (status, "checks nothing" in output) == (1, True)
    assert ludex("test", "--update")[0] == ludex("test")[0] == 0


def test_a_file_with_a_mistake_fails_and_the_others_still_run():
    write("a.scenario", USE + HANG.replace("glow", "glwo"))
    write("b.scenario", USE + HANG)
    status, output = ludex("test")
    assert (status, 'did you mean "glow"?' in output) == (1, True)
    assert output.endswith("1 passed, 1 failed\n")


@pytest.mark.parametrize("arguments", [["missing.scenario"], ["--set", "x"], ["--format", "xml"]])
def test_a_wrong_command_line_exits_with_2(arguments):
    assert ludex("test", *arguments)[0] == 2


def test_only_update_writes_a_transcript():
    write("a.scenario", USE + HANG)
    ludex("test")
    assert not Path("a.golden").exists()
    assert ludex("test", "--update")[0] == 0
    # The place is named only if the deal brought a second Ember.
    assert Path("a.golden").read_text() in [TRANSCRIPT.format(at=at) for at in ("", " at 2")]


def test_a_game_that_differs_from_its_transcript_fails_with_the_difference():
    write("a.scenario", USE + IDLE)
    ludex("test", "--update")
    kept = Path("a.golden").read_text()
    write("lanterns.rules", LANTERNS.replace("light: 2", "light: 5"))
    status, output = ludex("test")
    assert (status, Path("a.golden").read_text()) == (1, kept)
    assert "-  P1.glow 0 -> 2" in output
    assert "+  P1.glow 0 -> 5" in output


def test_update_keeps_the_transcripts_that_it_did_not_run_or_that_failed():
    write("a.scenario", USE + HANG + IDLE)
    ludex("test", "--update")
    hang = Path("a.golden").read_text().partition("== Idle")[0]
    write("lanterns.rules", LANTERNS.replace("light: 2", "light: 5"))
    for arguments, status in ((["-k", "idle"], 0), ([], 1)):
        assert ludex("test", "--update", *arguments)[0] == status
        assert Path("a.golden").read_text().startswith(hang)
        assert "P1.glow 0 -> 5" in Path("a.golden").read_text()


def test_a_new_scenario_beside_a_golden_file_needs_its_own_transcript():
    write("a.scenario", USE + IDLE)
    ludex("test", "--update")
    write("a.scenario", USE + IDLE + HANG)
    status, output = ludex("test")
    assert (status, "has no transcript in a.golden" in output) == (1, True)


def test_formatting_disturbs_no_transcript():
    write("a.scenario", USE + 'scenario "S" {\ngiven{P1.candles=1}\ndo P1.glow+1,P2.glow+2\n}')
    ludex("test", "--update")
    assert ludex_json("fmt", "a.scenario")[1]["changed"] == ["a.scenario"]
    assert ludex("test")[0] == 0


MINE = """use suburbia
tile "Kiosk" {
  stack: A
  cost: 1
  on built: money +1
  on red_line: money +2
  on built if money > 99: money +3
  adjust tie_break: +1
}
goal "Thrift" {
  fewest: money
  reward: population +5
}
scenario "The Kiosk" {
  given { put "Kiosk" in market at 7 }
  P1: build "Kiosk" (1, 0)
  expect P1.tie_break == 1
}
"""


def test_coverage_lists_the_designers_rules_that_never_fired():
    write("mine.rules", MINE)
    status, report = ludex_json("test", "mine.rules", "--coverage")
    coverage = report["coverage"]
    assert (status, coverage["percent"]) == (0, 40)
    assert coverage["files"] == [{"file": "mine.rules", "rules": 5, "fired": 2}]
    unfired = [(each["line"], each["component"]) for each in coverage["unfired"]]
    assert unfired == [(6, "Kiosk"), (7, "Kiosk"), (12, "Thrift")]
    line = 'mine.rules:6:3: never fired: "Kiosk" on red_line: money +2'
    assert line in ludex("test", "mine.rules", "--coverage")[1]


def test_coverage_adds_up_over_files():
    write("a.scenario", USE + HANG)
    before = ludex_json("test", "--coverage")[1]["coverage"]
    assert [each["component"] for each in before["unfired"]] == ["Dragon"]
    dragon = 'given { put "Dragon", "Firefly" in P1.line at 1 }\ndo emit hung("Dragon")'
    write("b.scenario", f'{USE}scenario "Dragon" {{\n{dragon}\nexpect P1.glow == 3\n}}')
    assert ludex_json("test", "--coverage")[1]["coverage"]["percent"] == 100


def test_shipped_coverage_counts_games_that_no_scenario_loads():
    write("a.scenario", USE + HANG)
    unfired = ludex_json("test", "--shipped")[1]["coverage"]["unfired"]
    assert {"Hammurabi", "Casino", "Entrepreneur"} <= {each["component"] for each in unfired}


def watched(paths, *edits):
    """How many runs there had been before each edit, and at the end."""
    runs, counts, naps = [], [], iter(range(3 * len(edits) + 3))

    def sleep(_):
        number, phase = divmod(next(naps), 3)
        if phase == 0:
            counts.append(len(runs))
            if number == len(edits):
                raise KeyboardInterrupt
            edits[number]()

    watch(paths, lambda: runs.append(1), sleep)
    return counts


def test_watch_follows_what_a_file_uses_and_nothing_else():
    write("a.scenario", USE + HANG)
    assert watched(
        ["a.scenario"],
        lambda: write("lanterns.rules", LANTERNS + "\n"),
        lambda: write("other.rules", "#"),
        lambda: write("a.golden", "== x"),
        lambda: Path("a.scenario").unlink(),
        lambda: write("a.scenario", USE),
    ) == [1, 2, 2, 3, 4, 5]


def test_watch_notices_a_new_file_in_a_folder_and_one_that_was_missing():
    assert watched(["."], lambda: write("more/b.scenario", USE)) == [1, 2]
    write("a.scenario", 'use "parts/later.rules"')
    assert watched(["a.scenario"], lambda: write("parts/later.rules", "#")) == [1, 2]


def run_pytest(*arguments, first=""):
    program = f"import pytest, sys\n{first}\nsys.exit(pytest.main())"
    plugin = ["-p", "ludex.workbench.scenarios.pytest_plugin"]
    return subprocess.run(
        [sys.executable, "-c", program, "-v", *plugin, *arguments],
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""},
        capture_output=True,
        text=True,
        check=False,
    )


def test_pytest_collects_each_scenario():
    write("a.scenario", USE + HANG + WRONG)
    write("b.rules", USE + HANG)
    write("c.scenario", USE + HANG.replace("glow", "glwo"))
    run = run_pytest("--continue-on-collection-errors")
    assert run.returncode == 1
    for part in (
        "a.scenario::Hanging an Ember PASSED",
        "a.scenario::Wishful thinking FAILED",
        "b.rules::Hanging an Ember PASSED",
        "P1.candles is 3",
        'did you mean "glow"?',
        "1 failed, 2 passed, 1 error",
    ):
        assert part in run.stdout
    assert "Traceback" not in run.stdout


def test_pytest_leaves_other_tools_files_alone():
    write("test_theirs.py", "def test_theirs(): pass")
    write("login.scenario", "Given a user\nuse the door\n")
    write("deploy.scenario", 'scenario "upgrade" {\n  step "build" {}\n}\n')
    write("alerts.rules", 'scenario "flood" when level > 3\n')
    Path("firmware.rules").write_bytes(bytes(range(256)))
    run = run_pytest()
    assert (run.returncode, "collected 1 item\n" in run.stdout) == (0, True)


def test_pytest_knows_our_files_in_any_encoding_or_by_their_folder_or_when_named():
    Path("wide.scenario").write_text(USE + HANG, encoding="utf-16")
    write("more/expansion.rules", 'use "../lanterns.rules"\nuse "part.rules"\n')
    write("more/part.rules", HANG)
    assert "2 passed" in run_pytest().stdout
    write("bare.scenario", HANG)
    assert "1 error" in run_pytest("bare.scenario").stdout


def test_an_old_pytest_is_offered_no_hook():
    write("a.scenario", USE + HANG)
    # `version_tuple` came with pytest 7, as the hook's `file_path` did.
    run = run_pytest(first="del pytest.version_tuple")
    assert run.returncode == pytest.ExitCode.NO_TESTS_COLLECTED
