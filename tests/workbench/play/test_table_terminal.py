"""`ludex play`, with piped input."""

import io
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ludex.cli import app
from ludex.workbench.play.terminal import prompt
from ludex.workbench.play.terminal.maps import Canvas
from ludex.workbench.scenarios.suite import run_tests


@pytest.fixture
def play(folder):
    def run(arguments, *lines, status=0):
        typed = "".join(f"{line}\n" for line in lines)
        result = CliRunner().invoke(app, ["play", "--seed", "1", *arguments.split()], typed)
        assert result.exit_code == status, result.output
        return result.output

    return run


def moves_in(name):
    history = json.loads(Path(f"{name}.save.json").read_text())["game"]["history"]
    return [deed["action"] for deed in history[1:]]


@pytest.mark.parametrize("rules", ["duel.solo", "suburbia.dale", "duel --bots random"])
def test_a_whole_game_is_played_by_numbers(play, rules):
    last_words = play(rules, *["1"] * 300).partition("\nThe game is over. ")[2]
    assert " win" in last_words and "\nTotal " in last_words


def test_look_finds_a_carried_piece(play):
    shutil.copy(Path(__file__).with_name("kites.rules"), ".")
    assert "look flag\nFlag (flag)" in play("kites.rules", "mark", "look flag")


def test_bots_alone_play_to_the_end(play):
    assert "The greedy bot takes the move" in play("masks.rules --people 0")
    assert json.loads(Path("masks.save.json").read_text())["over"]


def test_a_line_that_is_no_move_is_answered_and_asked_again(play):
    junk = [
        "",
        "dance",
        "0",
        "99",
        "-1",
        "²",
        "9" * 5000,
        '"',
        "drop",
        'drop "Fox" at',
        "bow (1,",
        "\x1b[2J",
    ]
    output = play("masks.rules --people 2", *junk, "BOW")
    assert output.count("P1> ") == len(junk) + 1
    assert "\x1b" not in output
    assert moves_in("masks") == ["bow"]


def test_a_refused_move_names_the_condition(play):
    assert "(9, 9) is not among" in play("suburbia.lone_architect", 'build "Suburbs" (9, 9)')
    Path("poor.rules").write_text("use suburbia.lone_architect\nchange track money { start: 0 }\n")
    assert "You need 3 money and have 0." in play("poor.rules", 'build "Suburbs" (1, 0)')


def test_first_words_narrow_the_list_with_gains_for_each_cell(play):
    output = play("suburbia.lone_architect", "build community park")
    assert 'build "Community Park" (1, 0)   pay 4 money, -1 income, +1 reputation' in output
    assert moves_in("suburbia.lone_architect") == []


def test_the_end_of_input_saves_and_the_same_command_resumes(play):
    play("masks.rules --people 2", "bow")
    assert "Resumed from masks.save.json" in play("masks.rules", "gamble")
    play("--resume masks.save.json", "rob", "undo", "quit", "bow")
    assert moves_in("masks") == ["bow", "gamble"]


def test_hint_why_and_look(play):
    output = play(
        "suburbia.lone_architect", "hint", "build suburbs 1 0", "why money", "look heavy f"
    )
    assert "Hint: " in output
    assert "15 -> 12\n" in output
    assert "look heavy f\nHeavy Factory (industrial;" in output


def test_a_kept_game_passes_and_replaces_no_file(play):
    play("duel.solo", *["1"] * 9, "keep ../A good start", "keep A good start")
    results = list(run_tests(["."]))
    assert sorted(result.file for result in results) == [
        "a-good-start.scenario",
        "a-good-start~2.scenario",
    ]
    assert [result.failures for result in results] == [(), ()]


def test_names_stay_text(play, folder):
    name = "[red]<script>:smile:"
    (folder / "odd.rules").write_text(
        f'use "masks.rules"\nmask "{name}" {{\n worth: 1\n}}\non dawn: move "{name}" to P1.hand\n'
    )
    assert f"{name} (mask; worth 1)" in play("odd.rules --people 2", "bow", "bow")


@pytest.mark.parametrize("arguments", ["", "nothing", "duel --bots oracle", "--resume gone.json"])
def test_a_wrong_command_line_exits_with_2(play, arguments):
    assert "Invalid value" in play(arguments, status=2)


def test_wide_letters_keep_a_map_in_line():
    canvas = Canvas()
    for y, name in enumerate(["abcd", "公園", "公園公園"]):
        canvas.write(0, y, "|    |")
        canvas.centre(1, y, 4, name)
    assert [line.plain for line in canvas.lines()] == ["  |abcd|", "  |公園|", "  |公 .|"]


def test_a_bot_that_meets_a_faulty_rule_leaves_a_game_that_can_be_undone(play):
    Path("bad.rules").write_text('use "masks.rules"\non dawn: fame +1 / (fame - fame)\n')
    output = play("bad.rules --bots greedy", "bow", status=1)
    assert "divides by zero" in output and "The game cannot go on." in output
    play("bad.rules", "undo")
    assert moves_in("bad") == []


@pytest.mark.parametrize("flags", ["--players 9", "--set colour=red", "--people 7"])
def test_a_set_up_that_the_game_lacks_is_the_command_lines_fault(play, folder, flags):
    play(f"masks.rules {flags}", status=2)
    assert not list(folder.glob("*.json"))


def test_each_site_of_a_large_piece_is_drawn(play):
    listed, _, drawn = (
        play("suburbia.borders --bots random", "1", "lake_border", "1")
        .rpartition("Which of these?")[2]
        .partition("## is where")
    )
    # A Border lies on five cells, and the borough starts with one Heavy Factory.
    sites = listed.count("lake_border")
    assert (drawn.count("##"), drawn.count("He")) == (5 * sites, sites) != (0, 0)


GEMS = """
game "G" { players: 2, score: pts }
track pts
kind chip { rank: number }
chip "Ruby" { rank: 2 }
chip "Diamond" { rank: 1 }
chip "Black Pearl" { rank: 3 }
zone bank { holds: chip }
step game {
  move box chip to bank
  P1.turn
}
step turn { choose action }
action take(a in bank, b in bank where rank > a.rank) { pts +1 }
"""


@pytest.mark.parametrize(
    "line", ["take ruby diamond", 'take "Ruby" "Diamond"', 'TAKE black pearl "diamond"']
)
def test_the_argument_that_is_wrong_is_refused_however_loosely_the_move_is_typed(play, line):
    Path("gems.rules").write_text(GEMS)
    assert '"Diamond" is not among the options' in play("gems.rules", line)


@pytest.mark.parametrize("lines", [["1", "save", "quit"], ["undo", "save"], ["save"], []])
def test_a_game_that_cannot_be_written_is_never_said_to_be_saved(sit, lines, monkeypatch, capsys):
    Path("saves").mkdir()
    session = sit("masks.rules", path=Path("saves/game.json"))
    session.play(session.game.legal_moves()[0])
    before = session.game.now
    shutil.rmtree("saves")
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
    assert not prompt.play(session, "")
    said = capsys.readouterr().out
    assert "saved" not in said
    assert "cannot write" in said.splitlines()[-1]
    assert session.game.now is before


def test_a_game_whose_file_has_gone_is_written_again_before_it_is_said_to_be_saved(
    sit, monkeypatch, capsys
):
    session = sit("masks.rules")
    session.path.unlink()
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert prompt.play(session, "")
    assert "The game is saved" in capsys.readouterr().out
    assert session.path.exists()
