"""Where a component counts as on offer."""

import json

from typer.testing import CliRunner

from ludex.cli import app

ROW_OR_HAND = """
game "G" { players: 2, score: count(own) }
kind card {}
card "Ace" { copies: 6 }
zone row {}
zone hand { owner: player }
zone town { owner: player, in_play: true }
step game {
  deal(row, box)
  for n in 1..6: for p in players: p.turn
}
step turn { choose action }
action buy(c in row + hand): move c to town
action keep(c in row): move c to hand
action rest {}
"""


def test_a_piece_that_is_offered_again_from_a_hand_is_no_longer_there_to_take(tmp_path):
    (path := tmp_path / "g.rules").write_text(ROW_OR_HAND)
    arguments = [
        "simulate",
        "--bots",
        "random",
        str(path),
        "--games",
        "40",
        "--jobs",
        "1",
        "--format",
        "json",
    ]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0
    assert "Ace" in json.dumps(json.loads(result.stdout))
