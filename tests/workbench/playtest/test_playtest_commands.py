import csv
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from running import LANTERNS, ludex, ludex_json, write

QUICK = ("--games", "20", "--jobs", "1", "--bots", "random")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("game.rules", LANTERNS)


def mine(text):
    write("mine.rules", f'use "game.rules"\n{text}\n')
    return "mine.rules"


def test_json_has_what_is_promised_and_follows_the_seed():
    status, found = ludex_json("simulate", "game.rules", *QUICK, "--players", "3")
    assert (status, found["deals"], len(found["seats"])) == (0, 20, 3)
    assert found["games"] > 20 and found["decisions"] > 20 * 12 and found["seconds"] > 0
    effects = [each["effect"] for each in found["components"]]
    assert effects == sorted(effects, reverse=True)
    assert all(each["low"] <= each["effect"] <= each["high"] for each in found["components"])
    _, other = ludex_json("simulate", "game.rules", *QUICK, "--players", "3", "--seed", "1")
    assert other["scores"] != found["scores"]


def test_several_bots_change_seats():
    rules = mine(
        "change step game { for player in players: as player { choose n in 1..99: glow +n } }"
    )
    _, found = ludex_json("simulate", rules, "--games", "20", "--bots", "greedy,random")
    greedy, random = found["bots"]
    assert (greedy["name"], greedy["games"], random["games"]) == ("greedy", 20, 20)
    assert greedy["rate"] > 0.9 > max(seat["rate"] for seat in found["seats"])


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_names_stay_text_in_every_report():
    name = "=1+1 <script>[bold]灯, x"
    rules = mine(f'lantern "{name}" {{ copies: 3, light: 9 }}')
    status, said = ludex("simulate", rules, *QUICK, "--report", "r.html", "--csv", "r.csv")
    assert status == 0 and re.search(rf"{re.escape(name)} +lantern .* \+9\.0 ", said)
    page = Tags(Path("r.html").read_text(encoding="utf-8"))
    assert name in page.text and {"svg", "circle", "rect"} <= page.tags
    assert "script" not in page.tags and page.attributes.isdisjoint({"src", "href"})
    with Path("r.csv").open(encoding="utf-8-sig", newline="") as file:
        first = next(csv.DictReader(file))
    assert (first["name"], first["effect"]) == (f"'{name}", "9.0")


def test_a_game_of_the_report_replays_as_a_scenario():
    _, found = ludex_json("simulate", "game.rules", *QUICK)
    [game] = [each for each in found["notable"] if each["title"] == "biggest lead"]
    Path("kept").mkdir()
    assert (
        ludex("simulate", "game.rules", *QUICK, "--replay", game["game"], "-o", "kept/a.scenario")[
            0
        ]
        == 0
    )
    text = Path("kept/a.scenario").read_text(encoding="utf-8")
    assert f"seed: {game['seed']}" in text and text.count(": hang") == 8
    assert ludex("test", "kept")[0] == 0


def test_a_rule_that_goes_wrong_is_reported_and_replays():
    rules = mine('lantern "Dud" { light: 0\n on hung: glow +1 / (glow - glow) }')
    status, found = ludex_json("simulate", rules, *QUICK)
    assert status == 1 and 0 < found["finished"] < 20
    games = [trouble["game"] for trouble in found["troubles"]]
    assert any("/" in game for game in games) and not all("/" in game for game in games)
    for trouble in found["troubles"]:
        ludex("simulate", rules, *QUICK, "--replay", trouble["game"], "-o", "a.scenario")
        status, said = ludex("test", "a.scenario")
        assert status == 1 and trouble["message"] in said and "mine.rules:3" in said


def test_a_game_that_goes_wrong_in_its_set_up_replays():
    rules = mine("change step game { deal(upstream, box lantern, 99) }")
    status, said = ludex("simulate", rules, *QUICK, "--report", "r.html")
    assert status == 1 and "20 games went wrong" in said
    ludex("simulate", rules, *QUICK, "--replay", "1", "-o", "a.scenario")
    assert "needs 99 pieces" in ludex("test", "a.scenario")[1]


def test_a_game_that_never_ends_is_stuck_and_replays():
    rules = mine("change step game { while true: choose n in [1, 2]: glow +n }")
    status, found = ludex_json("simulate", rules, *QUICK, "--limit", "30")
    assert (status, found["troubled"], found["troubles"][0]["code"]) == (1, 20, "stuck")
    _, text = ludex("simulate", rules, "--limit", "30", *QUICK, "--replay", "1")
    assert text.count("P1: choose") == 30
    assert ludex("test", str(write("a.scenario", text)))[0] == 0


def test_against_and_tune_say_what_they_found():
    rules = mine('change lantern "Ember" { light: 7 }')
    status, said = ludex("simulate", rules, "--against", "game.rules", *QUICK)
    assert status == 0 and re.search(r"Ember +2\.0 +7\.0 +\+5\.0 ", said)
    sweep = ("--name", "Ember", "--field", "light", "--range", "40..60", "--step", "10")
    status, said = ludex("tune", "game.rules", *sweep, *QUICK, "--report", "t.html")
    assert status == 0 and "too strong with every light" in said
    assert "band" in Path("t.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("simulate game.rules --bots gready", 'did you mean "greedy"'),
        ("simulate game.rules --focus Embr", 'did you mean "Ember"'),
        ("simulate game.rules --games 0", "--games"),
        ("simulate game.rules --players 9", "players"),
        ("simulate game.rules --set luck=3", 'no setting called "luck"'),
        ("simulate game.rules --replay 0", 'no game "0"'),
        ("simulate game.rules --replay 1/lantern:Moth", "no game"),
        ("simulate game.rules --report nowhere/r.html", "no folder"),
        ("simulate game.rules -o game.rules", "cannot go into"),
        ("simulate game.rules --against lost.rules", "no file or module"),
        ("tune game.rules --name Ember --field lite --range 1..3", "use light"),
        ("tune game.rules --name Ember --field light --range 3..1", "LOW..HIGH"),
        ("tune game.rules --name Ember --field light --range 1..900", "--step"),
    ],
)
def test_a_wrong_command_line_exits_with_2(arguments, complaint):
    status, said = ludex(*arguments.split(), "--bots", "random")
    assert status == 2 and complaint in " ".join(said.split())


def test_a_report_never_replaces_a_file_of_the_rules():
    kept = write("kept.scenario", 'use "game.rules"\n')
    status, said = ludex(
        "simulate", "kept.scenario", *QUICK, "--replay", "1", "-o", "kept.scenario"
    )
    assert (status, kept.read_text()) == (2, 'use "game.rules"\n') and "part of the rules" in said


def test_a_number_in_a_rule_can_be_tuned_as_a_counter():
    rules = mine(
        'lantern "Moon" { light: 0, copies: 4\n counter size = 3\n on hung: glow +self.size }'
    )
    sweep = ("--name", "Moon", "--field", "size", "--range", "4..5")
    _, found = ludex_json("tune", rules, *sweep, *QUICK)
    assert (found["printed"], [step["effect"] for step in found["values"]]) == (3, [4, 5])


def test_faulty_rules_exit_with_1():
    status, found = ludex_json("simulate", mine('lantern "Dim" { light: 1, wick: 2 }'))
    assert (status, found["diagnostics"][0]["code"]) == (1, "unknown-field")
