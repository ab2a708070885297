"""Long games and wide decisions: the table works only on what it shows."""

import json
from pathlib import Path

import pytest

from ludex.dsl import limits
from ludex.interpreter import saving
from ludex.interpreter.queries import Position
from ludex.workbench.play import log
from ludex.workbench.play.offers import previewed, question_of
from ludex.workbench.play.previews import Outcome
from ludex.workbench.play.terminal.maps import Canvas
from ludex.workbench.play.terminal.prompt import play

TURNS = """\
game "Turns" { players: 2, score: score }
track score
step game { while true: for p in players: p.turn }
step turn { choose action }
"""


@pytest.fixture
def rules(folder):
    def write(action):
        Path("turns.rules").write_text(TURNS + action)
        return "turns.rules"

    return write


def calls_of(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_a_move_is_put_into_words_once_and_the_file_is_still_whole(rules, sit, monkeypatch):
    session = sit(rules("action add(n in 1..3): score +n"), people=2)
    worded = calls_of(monkeypatch, saving, "portable")
    for n in (1, 2, 3, 1):
        session.play(session.game.move("add", n))
    session.undo()
    session.undo()
    session.play(session.game.move("add", 2))
    assert len(worded) == 5
    saved = json.loads(session.path.read_text())["game"]
    assert [entry["arguments"] for entry in saved["history"][1:]] == [["1"], ["2"], ["2"]]
    assert saved == json.loads(session.game.save())


def test_the_latest_news_are_told_without_the_rest(rules, sit, monkeypatch):
    session = sit(rules("action add(n in 1..9): score +n"), people=2)
    for n in range(1, 10):
        session.play(session.game.move("add", n))
    read = calls_of(monkeypatch, log, "_news")
    headings = [each.heading for each in log.log_of(session.game, 1, {}, most=2)]
    assert headings == ["Player 2 adds 8.", "Player 1 adds 9."]
    assert len(read) == 2


def test_the_page_gets_a_price_for_each_piece_and_the_rest_on_asking(rules, serve, monkeypatch):
    served = serve(rules("action go(a in 1..2, b in 1..20): score +a * b"), people=2)
    tried = calls_of(monkeypatch, Position, "preview")
    sent = served.call("glance", version="")
    offers = sent["game"]["question"]["offers"]
    assert [offer["text"] for offer in offers if offer["outcome"]] == ["go 1 1", "go 2 1"]
    assert len(tried) == 4
    (outcome,) = served.call("outcomes", version=sent["version"], indices=[39])
    assert outcome["gains"] == [["score", 40]]
    assert served.table()["game"]["question"]["offers"][39]["outcome"] == outcome
    assert served.call("outcomes", version="old", indices=[39]) is None
    assert served.post("outcomes", version=sent["version"], indices=[40]).status_code == 422


def test_previews_stop_when_their_work_is_used_up(rules, sit, monkeypatch):
    game = sit(rules("action go(a in 1..9): for n in 1..1000 { score +a }"), people=2).game
    monkeypatch.setattr(limits, "PREVIEW_WORK", 100_000)
    first, *_, last = previewed(game, game.player, question_of(game, game.player).offers)
    assert first.outcome == Outcome(gains=(("score", 1000),))
    assert last.outcome == Outcome(remark="no preview")


def test_a_move_that_is_not_listed_can_be_typed(rules, sit, monkeypatch, capsys):
    monkeypatch.setattr(limits, "LISTED_MOVES", 20)
    session = sit(rules("action go(a in 1..1000, b in 1..1000): score +a + b"), people=2)
    lines = iter(["go 900 77", "quit"])
    monkeypatch.setattr("builtins.input", lambda _: next(lines))
    play(session, "")
    assert "Another 999,980 moves are not listed" in capsys.readouterr().out
    assert session.game.value("P1.score") == 977


def test_a_move_that_is_not_listed_can_be_typed_in_the_page(rules, serve, visit, monkeypatch):
    monkeypatch.setattr(limits, "LISTED_MOVES", 20)
    served = serve(rules("action go(a in 1..1000, b in 1..1000): score +a + b"), people=2)
    page = visit(served)
    page.get_by_label("Type any move").fill("go 900 77")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="P1.score 977").wait_for()
    assert served.call("words", index=999_999) == "go 1000 1000"


def test_a_move_is_found_among_a_million_by_counting(rules, sit):
    game = sit(rules("action rest: score +1\naction go(a in 1..999, b in 1..1000): score +a")).game
    assert game.legal_moves().index(game.move("go", 999, 7)) == 1 + 998 * 1000 + 6


def test_a_bot_tries_only_a_few_heavy_moves(rules, sit, monkeypatch):
    session = sit(rules("action go(a in 1..200): score +count(1..600000) + a"), people=2)
    monkeypatch.setattr(limits, "BOT_WORK", 400_000)
    played = calls_of(monkeypatch, Position, "for_each_player")
    assert session.hint() in session.game.legal_moves()
    assert len(played) == 1


def test_pieces_that_lie_far_apart_are_drawn_closer():
    canvas = Canvas()
    canvas.write(0, 0, "a  b")
    canvas.write(10**9, 0, "c")
    assert [line.plain for line in canvas.lines()] == ["  a  b" + " " * 500 + "c"]


def test_a_search_ends_with_its_ration(rules, sit, monkeypatch):
    session = sit(rules("action go(a in 1..200): score +count(1..600000) + a"), bots="search")
    monkeypatch.setattr(limits, "BOT_WORK", 400_000)
    imagined = calls_of(monkeypatch, Position, "imagined")
    session.play(session.game.move("go", 1))
    assert (session.game.now.number, len(imagined)) == (2, 1)
