"""Saving after every move, resuming, and replaying under changed rules."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from rewriting import rewrite

from ludex import load_rules
from ludex.dsl.diagnostics import LudexError
from ludex.workbench.play import saves

SAVE = Path("masks.save.json")


def bow(session):
    session.play(session.game.move("bow"))
    return session


def test_a_killed_game_resumes_from_its_last_move(sit):
    command = [sys.executable, "-c", "from ludex.cli import main; main()", "play", "masks.rules"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--people", "2"], **pipes) as process:
        print("bow", file=process.stdin, flush=True)
        assert any(line.startswith("Player 2: You take your turn") for line in process.stdout)
        process.kill()
    session = sit("masks.rules", seed=None)
    assert (session.game.value("P1.fame"), session.game.player) == (1, 2)
    assert session.seats == ("person", "person")


def test_a_save_names_its_rules_from_its_own_folder(sit, folder, monkeypatch):
    (folder / "games").mkdir()
    played = bow(sit("masks.rules", path=Path("games/one.json")))
    # Windows does not rename the current folder.
    monkeypatch.chdir(folder.parent)
    moved = folder.rename(folder.with_name("moved"))
    monkeypatch.chdir(moved / "games")
    assert sit(path=Path("one.json")).game.save() == played.game.save()


@pytest.mark.parametrize("other", [{"seed": 2}, {"people": 2}, {"bots": "random"}, {"new": True}])
def test_asking_for_another_game_leaves_the_unfinished_one(sit, other):
    bow(sit("masks.rules"))
    before = SAVE.read_bytes()
    session = sit("masks.rules", **other)
    assert (session.path.name, session.game.value("P1.fame")) == ("masks~2.save.json", 0)
    with pytest.raises(LudexError, match=r"already exists|other players or settings"):
        sit("masks.rules", path=SAVE, **other)
    assert SAVE.read_bytes() == before


def changed(**fields):
    return lambda text: json.dumps({**json.loads(text), **fields})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "damaged"),
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"bow"', "7"), "damaged"),
        (lambda text: text.replace('"bow"', '"dance"'), "damaged"),
        (changed(format=2), "newer Ludex"),
        (changed(game={"format": 2}), "newer Ludex"),
        (changed(seats=["person"]), "number of seats"),
        (changed(seats=["person", "oracle"]), 'no bot called "oracle"'),
        (changed(rules=[]), "damaged"),
        (changed(rules=["masks.rules", "gone.rules"]), '"gone.rules" is gone'),
    ],
)
def test_a_bad_save_is_refused_and_left_untouched(sit, damage, message):
    bow(sit("masks.rules"))
    SAVE.write_text(damaged := damage(SAVE.read_text()))
    for path in (None, SAVE):
        with pytest.raises(LudexError, match=f'cannot resume "masks.save.json".*{message}'):
            sit("masks.rules", path=path)
    assert SAVE.read_text() == damaged


def test_a_save_that_changed_rules_play_differently_is_refused(sit):
    bow(sit("masks.rules"))
    before = SAVE.read_bytes()
    rewrite("masks.rules", "fame +1", "fame +100")
    with pytest.raises(LudexError, match="saved under other rules"):
        sit("masks.rules")
    assert SAVE.read_bytes() == before


def test_a_save_that_changed_rules_play_alike_goes_on_in_another_file(sit):
    bow(sit("masks.rules", people=2))
    before = SAVE.read_bytes()
    rewrite("masks.rules", "worth: 32", "worth: 33")
    assert bow(sit("masks.rules")).path.name == "masks~2.save.json"
    assert SAVE.read_bytes() == before


def test_a_move_that_cannot_be_saved_is_not_made(sit):
    session = sit("masks.rules")
    session.path = Path("no such folder/game.json")
    with pytest.raises(LudexError, match="cannot write"):
        bow(session)
    assert (session.game.value("P1.fame"), session.game.player) == (0, 1)


def test_undo_takes_back_the_bots_reply_too_and_is_saved(sit):
    session = sit("masks.rules")
    start = SAVE.read_bytes()
    assert len(bow(session).game.moments()) > 2
    session.undo()
    assert SAVE.read_bytes() == start
    assert not session.can_undo


def test_changed_rules_replay_as_far_as_they_can_and_lose_nothing(sit):
    session = bow(sit("masks.rules", people=2))
    session.play(session.game.move("gamble"))
    whole = session.game.save()
    rewrite("masks.rules", "action gamble", "action bet")
    said = session.reload(session.targets, load_rules("masks.rules"))
    assert "Of 2 moves, 1 could be replayed" in said
    assert (session.game.value("P1.fame"), session.game.player) == (1, 2)
    assert json.loads(saves.read(Path("masks~2.save.json")).game) == json.loads(whole)
    assert saves.newest("masks") == SAVE
    rewrite("masks.rules", "action bet", "action gamble")
    session.reload(session.targets, load_rules("masks.rules"))
    assert session.game.save() == whole


def test_two_tables_on_one_file_do_not_lose_each_others_moves(sit):
    first, second = sit("masks.rules", people=2), sit("masks.rules")
    bow(first)
    second.play(second.game.move("gamble"))
    assert second.path.name == "masks~2.save.json"
    assert saves.read(SAVE).load(first.game.rules).save() == first.game.save()
