"""Under changed rules, what has been dealt stays dealt."""

import random
from pathlib import Path

import pytest

from ludex import Game, load_rules
from ludex.workbench.authoring.new import write_starter
from ludex.workbench.play import export, saves
from ludex.workbench.play.log import log_of
from ludex.workbench.play.past import Past
from ludex.workbench.play.replay import replayed
from ludex.workbench.scenarios.export import as_scenario
from ludex.workbench.scenarios.suite import run_tests

DICE = """\
game "Dice" { players: 1, score: fame }
kind mask { worth: number }
mask "Fox" { worth: 1, copies: 2 }
mask "Owl" { worth: 10 }
mask "Hare" { worth: 100 }
track fame
zone heap { holds: mask, seen_by: nobody }
zone spent { holds: mask }
step game {
  SET_UP
  while fame < 100000: P1.turn
}
step turn { choose action }
action rest in turn: fame +1000
action draw in turn {
  DRAW
}
"""
BY_ROLL = DICE.replace("SET_UP", "fame = 0").replace("DRAW", "fame +random(box mask).worth")
BY_DECK = DICE.replace("SET_UP", "deal(heap, box mask)").replace(
    "DRAW",
    "if count(heap) == 0: deal(heap, spent)\n"
    "  fame +first(heap).worth\n"
    "  move first(heap) to spent",
)
LYNX = 'mask "Lynx" { worth: 5000, copies: 3 }\n'


def played(rules, seed, moves):
    game, chance = Game(rules, seed=seed, record=True), random.Random(seed)
    while game.now.number < moves and not game.over:
        game.play(chance.choice(game.legal_moves()))
    return game


def on_the_table(game, names=None):
    """Where each piece lies, and every track."""
    s = game.position
    pieces = [
        (s.zone_of(piece).label, str(s.place_of(piece)), (names or {}).get(piece.name, piece.name))
        for piece in s.out()
    ]
    return sorted(pieces), str(s.state.tracks)


def redealt(game, rules):
    """Whether the same seed and moves, unsteered, would lead elsewhere."""
    other = Game(rules, seed=game.setup.seed)
    other.replay(command for command, _ in Past.of(game).history[1:])
    return on_the_table(other) != on_the_table(game)


@pytest.mark.parametrize(
    ("module", "kind", "seeds"),
    [
        ("duel.solo", "leader", 5),
        ("suburbia", "tile", 3),
        *(
            pytest.param(module, kind, 10, marks=pytest.mark.wide)
            for module, kinds in {
                "duel": ["card", "wonder", "token"],
                "duel.solo": ["card", "wonder", "token"],
                "suburbia": ["tile", "goal"],
                "suburbia.dale": ["tile", "goal"],
                "suburbia.inc": ["tile"],
                "suburbia.five_star": ["tile"],
            }.items()
            for kind in kinds
        ),
    ],
)
def test_a_new_component_changes_nothing_that_has_happened(folder, module, kind, seeds):
    before = load_rules(module)
    after = load_rules(module, write_starter(before, kind, "Newcomer", [module]))
    games = [played(before, seed, moves=4 + 7 * seed) for seed in range(seeds)]
    assert any(redealt(game, after) for game in games)
    for game in games:
        replay = replayed(Past.of(game), after)
        assert (replay.losses, on_the_table(replay.game)) == ((), on_the_table(game))
        assert on_the_table(Game.load(after, replay.game.save())) == on_the_table(game)
        Path("kept.scenario").write_text(as_scenario(replay.game, "Kept", ["newcomer.rules"]))
        assert [result.failures for result in run_tests(["kept.scenario"])] == [()]


@pytest.mark.parametrize("text", [BY_ROLL, BY_DECK], ids=["rolled", "shuffled again"])
def test_later_luck_stays_too_and_the_game_is_still_an_ordinary_one(sit, text):
    Path("dice.rules").write_text(text)
    session = sit("dice.rules")
    for _ in range(12):
        session.play(session.game.move("draw"))
    fame = session.game.value("P1.fame")
    for more in (LYNX, LYNX + LYNX.replace("Lynx", "Puma")):
        Path("dice.rules").write_text(text + more)
        assert "was replayed" in session.reload(session.targets, load_rules("dice.rules"))
        assert session.game.value("P1.fame") == fame
    assert "Lynx" not in str(log_of(session.game, session.viewer, {}))
    assert "which passes" in export.keep(session, "Kept")
    assert sit("dice.rules").game.value("P1.fame") == fame
    for _ in range(12):
        session.undo()
        assert session.game.position.state.fixed_rolls == ()
    assert (session.can_undo, session.game.value("P1.fame")) == (False, 0)


def test_a_new_component_is_in_the_deals_to_come(sit):
    Path("dice.rules").write_text(BY_ROLL)
    session = sit("dice.rules")
    session.play(session.game.move("draw"))
    Path("dice.rules").write_text(BY_ROLL + LYNX)
    session.reload(session.targets, load_rules("dice.rules"))
    for _ in range(20):
        session.play(session.game.move("draw"))
    # Without it, 21 draws give at most 2,100.
    assert session.game.value("P1.fame") > 5000


def test_a_renamed_component_keeps_its_places(folder):
    text = Path("masks.rules").read_text().replace("worth: 1 }", "worth: 1, copies: 3 }")
    Path("masks.rules").write_text(text)
    Path("other.rules").write_text(text.replace('"Fox"', '"Vixen"'))
    before, after = load_rules("masks.rules"), load_rules("other.rules")
    for seed in range(20):
        game = played(before, seed, moves=3)
        replay = replayed(Past.of(game), after)
        assert replay.losses == ()
        assert on_the_table(replay.game) == on_the_table(game, {"Fox": "Vixen"})


def test_a_component_that_is_gone_leaves_the_others_where_they_were(folder):
    Path("less.rules").write_text("use duel\n")
    game = played(load_rules("duel"), 1, moves=8)
    lost = game.value("first(layout).name")
    Path("less.rules").write_text(f'use duel\nremove card "{lost}"\n')
    replay = replayed(Past.of(game), load_rules("less.rules"))
    assert replay.losses == ("Not all that was dealt could stay.",)
    differences = set(on_the_table(game)[0]) - set(on_the_table(replay.game)[0])
    assert differences == {("layout", "1", lost)}


def test_a_rule_that_now_goes_wrong_is_named_unless_its_piece_is_a_secret(folder):
    game = Game(load_rules("masks.rules"), deals={"heap": ["Fox"]}, record=True)
    for _ in range(2):
        game.play(game.move("bow"))

    def losses(change):
        Path("slip.rules").write_text(f'use "masks.rules"\n{change}\n')
        return replayed(Past.of(game), load_rules("slip.rules")).losses

    assert losses("on dawn: P1.fame = 1 / (P1.fame - P1.fame)") == (
        "Of 2 moves, 1 could be replayed.",
        "The next goes wrong in slip.rules, line 2: this divides by zero.",
    )
    _, secret = losses('change mask "Fox" { on dawn: fame = 1 / (fame - fame) }')
    assert secret == "The next goes wrong: a rule of a hidden piece went wrong."


def test_a_save_knows_its_luck_without_its_rules(sit):
    session = sit("masks.rules")
    session.play(session.game.move("gamble"))
    session.undo()
    session.play(session.game.move("bow"))
    assert saves.read(session.path).past() == Past.of(session.game)
