"""`ludex explain`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from running import ludex, ludex_json, write

from ludex.interpreter.model import trace
from ludex.workbench.options import Options
from ludex.workbench.scenarios.explain import causes_of, explain

MINE = """use suburbia
tile "Villa" {
  stack: A
  cost: 9
  needs: count(adjacent civic) > 0
  on built: population +1
}
tile "Agency" {
  stack: A
  cost: 1
  adjust price(t) if t is "Villa": -2
  adjust population if cause is "Villa": *3
}
scenario "A villa crosses the line" {
  given {
    P1.population = 12
    put "Agency" in P1.borough at (0, 3)
    put "Villa" in market at 7
  }
  refuse P1: build "Villa" (0, 4)
  refuse P2: build "Villa" (1, 0)
  P1: build "Villa" (1, 0) until collect
  expect P1.population == 15
}
scenario "Too poor" {
  given {
    P1.money = 4
    put "Villa" in market at 7
  }
  P1: build "Villa" (1, 0)
  expect P1.money == 0
}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("mine.rules", MINE)


def outline(tree):
    """Each line's text, with whose rule it was and, if that is the designer's, its line."""
    line = tree["line"] if tree["file"] == "mine.rules" else None
    return (tree["text"], tree["by"], line, *map(outline, tree["branches"]))


def lines_of(keyword):
    status, report = ludex_json("explain", "mine.rules", "-k", keyword)
    (scenario,) = report["scenarios"]
    return status, scenario["lines"]


def test_each_change_stands_under_what_set_it_off():
    status, lines = lines_of("villa")
    assert status == 0
    assert outline(lines[3]) == (
        *('P1: build "Villa" (1, 0) until collect', None, 22),
        ("P1.money 15 -> 8", "build", None, ("price adjusted", '"Agency"', 11)),
        ('"Villa" to P1.borough at (1, 0)', "settle", None),
        (
            *('built("Villa")', None, None),
            (
                *('P1.population 12 -> 15 (adjusted by "Agency")', '"Villa"', 6),
                ("adjusted", '"Agency"', 12),
                ("P1.income 0 -> -1", "on population", None),
                ("P1.reputation 1 -> 0", "on population", None),
            ),
        ),
    )
    payment = lines[3]["branches"][0]
    assert (payment["target"], payment["before"], payment["after"]) == ("P1.money", 15, 8)
    assert (Path(payment["file"]).name, payment["rule"]) == ("game.rules", "money -price(tile)")


def test_a_refusal_names_the_condition_that_failed():
    _, lines = lines_of("villa")
    assert outline(lines[1]["branches"][0])[3:] == (
        ('"Villa" needs `count(adjacent civic) > 0`', None, 5),
        ("count(adjacent civic) is 0", None, None),
    )
    assert lines[2]["branches"][0]["text"] == "illegal: it is P1 who decides now"


def test_a_move_that_fails_is_explained_and_nothing_after_it():
    status, lines = lines_of("poor")
    (why,) = lines[-1]["branches"]
    assert (status, why["text"]) == (1, "illegal: build needs `money >= price(tile)`")
    assert Path(why["file"]).name == "game.rules"
    assert [each["text"] for each in why["branches"]] == ["money is 4", "price(tile) is 9"]


def test_the_text_is_indented_and_gives_file_and_line():
    _, output = ludex("explain", "mine.rules", "-k", "villa")
    rule = '`adjust price(t) if t is "Villa": -2`'
    assert f'      price adjusted  by "Agency": {rule}  mine.rules:11:3' in output.splitlines()


def test_one_entry_is_traced_back_to_its_move():
    (explanation,) = explain(["mine.rules"], "villa", Options())
    moment = explanation.outcome.moments[-1]
    changes = [each for each in moment.trace.entries if isinstance(each, trace.Changed)]
    branch, chain = causes_of(moment.position, changes[-1]), []
    while branch:
        chain.append(branch.text.partition(" (adj")[0])
        branch = branch.branches[-1] if branch.branches else None
    assert chain == [
        "P1.reputation 1 -> 0",
        "P1.population 12 -> 15",
        'built("Villa")',
        'P1: build "Villa" (1, 0)',
    ]


def test_a_picture_of_the_table():
    assert ludex("explain", "mine.rules", "-k", "villa", "--picture", "table.svg")[0] == 0
    assert "Agency" in "".join(ElementTree.parse("table.svg").getroot().itertext())


def test_a_picture_never_replaces_rules():
    assert ludex("explain", "mine.rules", "--picture", "mine.rules")[0] == 2
    assert Path("mine.rules").read_text() == MINE


def test_no_scenario_and_faulty_rules_exit_with_1():
    assert ludex("explain", "mine.rules", "-k", "castle")[0] == 1
    write("mine.rules", MINE.replace("cost: 9", "cots: 9"))
    status, report = ludex_json("explain", "mine.rules")
    assert (status, report["diagnostics"][0]["line"]) == (1, 4)
