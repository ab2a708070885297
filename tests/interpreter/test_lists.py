"""Lists are equal when their items are, however each was made."""

import pytest

from ludex import Game

RULES = """
    game "Lists" { players: 2 }
    track kept { start: [1, 2] }
    track changes
    on kept: changes +1
    step game { turn, turn }
    step turn { choose action }
    action same: kept = 1..2
    action other: kept = [1, 2] where it > 1
"""


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[1..2, [3]] == [[1, 2], (3..4) where it < 4]", True),
        ("[1..2] != [[1, 2]]", False),
        ("(1..2) in [[1, 2], [3]]", True),
        ("distinct([1..2, [1, 2], [1] + [2]])", [[1, 2]]),
        ("[1..2, [3]] - [[1, 2]]", [[3]]),
    ],
)
def test_lists_within_lists(rules_from, expression, expected):
    assert Game(rules_from(RULES)).value(expression) == expected


def test_setting_a_track_to_an_equal_list_is_no_change(rules_from):
    game = Game(rules_from(RULES))
    game.play(game.move("same"))
    assert game.value("P1.changes") == 0
    game.play(game.move("other"))
    assert game.value("P1.changes") == 1
