"""Rules that are odd but sound, and that must not stop a game."""

import pytest

from ludex import Game, load_rules
from ludex.dsl import limits

GAME = """
game "G" { players: 2..3, score: score }
track score
kind block { covers: list of cell = [] }
step game { choose action }
"""


@pytest.fixture
def after_go(tmp_path):
    def play(text):
        (path := tmp_path / "g.rules").write_text(GAME + text)
        game = Game(load_rules(path), players=2)
        game.play(game.move("go"))
        return game

    return play


def test_only_a_cell_blocks_a_map(after_go):
    game = after_go("""
block "Slab" { copies: 2, covers: [(0, 0), (1, 0)] }
zone map { shape: hex, blocked: [none, (4, 4, 1)] }
action go: move box to map
""")
    assert game.value("count(map)") == 2


def test_an_empty_seat_is_asked_nothing(after_go):
    game = after_go("""
action go {
  as P3 {
    choose n in 1..2: P1.score +n
    else: P1.score +9
  }
}
""")
    assert game.over and game.value("P1.score") == 9


def test_a_pile_is_filled_and_drawn_in_work_that_grows_with_its_size(after_go, monkeypatch):
    # Two moves of 20 units for each piece. Looking along the pile each time would take 62,000 more.
    monkeypatch.setattr(limits, "WORK", 60_000)
    game = after_go("""
block "B" { copies: 1000 }
zone deck {}
zone heap {}
action go: move box to deck, move deck to heap
""")
    assert game.value("count(heap)") == 1000
