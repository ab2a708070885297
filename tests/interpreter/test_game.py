import json

import pytest
from paths import ROOT

from ludex import Game, IllegalMove, Move, PlayError, RulesError, SavedGameError, SetupError

RELEASED = ROOT / "tests" / "released"


def opened(rules, **arguments):
    """A game of Suburbia at its first turn."""
    game = Game(rules, **arguments)
    while game.legal_moves()[0].action == "choose":
        game.play(game.legal_moves()[0])
    return game


def with_tile(rules_from, rules_of_the_tile):
    text = f'use suburbia\ntile "Mine" {{\n stack: A\n cost: 0\n {rules_of_the_tile}\n}}\n'
    game = opened(rules_from(text))
    game.put(["Mine"], "market", at=7)
    return game


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("build", "Mine", (3, 3)), r"\(3, 3\) is not among `spaces\(borough, tile\)`"),
        (("build", "Mine", (1, 0)), r'"Mine" needs `count\(adjacent lake\) > 0`\n.*lake\) is 0'),
        (("build", "Casino", (1, 0)), '"Casino" is not among `market'),
        (("lake", 1, (1, 0)), r"needs `money >= surcharge\(tile\)`\n.*money is 9\n.* is 10"),
        (("discard", 7), "P1 cannot discard now"),
        (("invest",), "write invest PIECE"),
    ],
)
def test_a_refused_move_names_the_condition_that_failed(rules_from, words, reason):
    game = with_tile(rules_from, "needs: count(adjacent lake) > 0")
    game.set("P1.money = 9")
    with pytest.raises(IllegalMove, match=reason):
        game.move(*words)


def test_a_silent_piece_is_named_when_its_action_is_refused(rules_from):
    text = """use suburbia
track asleep { owner: game, holds: [piece], silences: true }
change tile "Community Park" { action picnic: money +1 }
"""
    game = opened(rules_from(text))
    game.set("asleep = P2.own")
    game.move("picnic")
    game.set("asleep = every")
    reason = 'picnic now\n.*help: "Community Park" is silent while it is in `asleep`\n *P1 can'
    with pytest.raises(IllegalMove, match=reason):
        game.move("picnic")


def test_a_move_that_is_no_longer_legal_changes_nothing(shipped):
    game = opened(shipped("suburbia"))
    move = game.move("lake", 7, (1, 0))
    game.play(move)
    before = game.save()
    for stale in (move, Move("fly"), Move("lake", (None, None))):
        with pytest.raises(IllegalMove):
            game.play(stale)
    assert game.save() == before


def test_a_name_that_fits_two_places_asks_which(shipped):
    game = opened(shipped("suburbia"))
    game.put(["Farm", "Farm"], "market", at=5)
    with pytest.raises(IllegalMove, match=r'"Farm" at 5 \(1, 0\) or lake "Farm" at 6'):
        game.move("lake", "Farm", (1, 0))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (
            "on built: money +1\n on money: income +1\n on income: money +1, income = 0",
            "each other",
        ),
        ("on built: emit built(self)", '"Mine": `on built: emit built'),
        ("on built: repeat self", "each other"),
        ("on built: while true: money +0", "too long"),
        ("on built: while true: collect", "too long"),
        ("on built: for a in 1..99999: for b in 1..99999: money +0", "too long"),
        ("on built: money +1 / count(own lake)", "divides by zero"),
        ("on built: while true: money *2", "numbers stop"),
        ("on built: move self to borough at (0, 0)", 'taken by "Suburbs"'),
        ("adjust price(t) if price(t) > 1: -1\n on built: money +price(self)", "`amount`"),
    ],
)
def test_a_rule_that_goes_wrong_is_located_and_leaves_the_game_as_it_was(rules_from, rule, message):
    game = with_tile(rules_from, rule)
    before = game.save()
    with pytest.raises(PlayError, match=message) as raised:
        game.play(game.move("build", "Mine", (0, 3)))
    assert "mine.rules" in str(raised.value)
    assert game.save() == before


def test_two_tiles_that_feed_each_other_are_both_named(rules_from):
    rules = rules_from("""
        use suburbia
        tile "Ping" { stack: C, cost: 0
          on money: population +1
        }
        tile "Pong" { stack: C, cost: 0
          on population: money +1
        }
    """)
    game = opened(rules)
    game.put(["Ping", "Pong"], "P1.borough", at=(0, 3))
    with pytest.raises(PlayError, match=r'(?s)"Ping": `on money.*"Pong": `on population.*again'):
        game.play(game.move("lake", 7, (1, 0)))


@pytest.mark.parametrize(
    ("modules", "arguments", "message"),
    [
        (["suburbia"], {"players": 6}, "2 to 5 players, not 6"),
        (["suburbia.dale"], {"players": 4}, "against Dale is for 2 players, not 4"),
        (["suburbia.lone_architect"], {"players": 2}, "for 1 player, not 2"),
        (["duel.solo"], {"settings": {"leader": "Ceasar"}}, 'did you mean "Caesar"'),
        (["duel.solo"], {"settings": {"leeder": "Caesar"}}, 'did you mean "leader"'),
        (["duel"], {"settings": {"first_age": 4}}, "first_age is from 1 to 3, not 4"),
        (["duel"], {"settings": {"first_age": "0"}}, "first_age is from 1 to 3, not 0"),
        (["duel"], {"settings": {"first_age": "two"}}, "it is a number"),
        (["duel"], {"deals": {"city": ["Altar"]}}, "nothing is dealt"),
        (["duel"], {"until": "drafts"}, 'did you mean "draft"'),
    ],
)
def test_a_set_up_that_makes_no_sense_is_refused(shipped, modules, arguments, message):
    with pytest.raises(SetupError, match=message):
        Game(shipped(*modules), **arguments)


def test_both_solo_games_at_once_are_refused(shipped):
    with pytest.raises(RulesError, match="cannot be played together"):
        shipped("suburbia.dale", "suburbia.lone_architect")


def test_there_is_nothing_to_undo_at_the_start(shipped):
    with pytest.raises(IllegalMove, match="no move to undo"):
        Game(shipped("duel")).undo()


def test_a_new_tile_that_stays_in_the_box_moves_no_other(shipped, rules_from):
    for module in ("suburbia", "suburbia.inc"):
        more = rules_from(f'use {module}\ntile "Mine" {{ stack: A, cost: 1 }}')
        for seed in range(12):
            old, new = (
                Game(rules, seed=seed, until="open_market").value("list(x.name for x in stack_a)")
                for rules in (shipped(module), more)
            )
            met = new.index("Mine") if "Mine" in new else len(new)
            assert new[:met] == old[:met]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda saved: saved.update(format=2), "newer Ludex"),
        (lambda saved: saved.update(format="1"), "damaged"),
        (lambda saved: saved.update(extra=1), "damaged"),
        (lambda saved: saved.update(history=[]), "damaged"),
        (lambda saved: saved.update(game="Chess"), "a game of Chess"),
        (lambda saved: saved["setup"].update(seed=3.9), "damaged"),
        (lambda saved: saved["setup"].update(players=True), "damaged"),
        (lambda saved: saved["history"][1].update(do="fly"), "damaged"),
        (lambda saved: saved["history"][1].update(arguments=["goal Nobody #1"]), "legal move"),
        (lambda saved: saved["history"].pop(), "different position"),
    ],
)
def test_a_bad_save_is_refused_with_the_reason(shipped, damage, message):
    saved = json.loads(opened(shipped("suburbia")).save())
    damage(saved)
    with pytest.raises(SavedGameError, match=message):
        Game.load(shipped("suburbia"), json.dumps(saved))


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1', "[" * 100_000], ids=range(4))
def test_text_that_is_no_save_is_refused(shipped, text):
    with pytest.raises(SavedGameError, match="not a saved game"):
        Game.load(shipped("duel"), text)


def test_a_save_is_refused_only_by_changes_that_touch_its_game(shipped, rules_from):
    game = opened(shipped("suburbia"))
    game.play(game.move("build", "Suburbs", (1, 0)))
    untouched = rules_from('use suburbia\ntrack fame\nchange tile "Casino" { cost: 1 }')
    assert Game.load(untouched, game.save()).value("P1.money") == 15 - 3
    with pytest.raises(SavedGameError, match="other rules"):
        Game.load(rules_from('use suburbia\nchange tile "Suburbs" { cost: 1 }'), game.save())


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*.json")), ids=lambda file: file.name)
def test_a_game_saved_by_a_release_still_opens(shipped, file):
    modules = file.stem.removeprefix("format1-").split("+")
    game = Game.load(shipped(*modules), file.read_text(encoding="utf-8"))
    assert len(game.moments()) == len(json.loads(file.read_text(encoding="utf-8"))["history"])


def test_a_short_deck_stops_a_game_unless_its_cards_were_put_elsewhere(shipped, rules_from):
    four = ["Sawmill", "Brickyard", "Walls", "Forum"]
    short = rules_from("use duel\n" + "".join(f'remove card "{name}"\n' for name in four))
    staged = Game(shipped("duel"), settings={"first_age": 2})
    staged.put(four, "P1.city")
    with pytest.raises(PlayError, match="layout needs 20 pieces, but there are only 19"):
        after_the_draft(Game(short, settings={"first_age": 2}))
    assert after_the_draft(staged).value("count(layout)") == 23 - 4


def after_the_draft(game):
    for _ in range(8):
        game.play(game.legal_moves()[0])
    return game


def test_a_game_saved_before_its_setting_had_a_range_still_opens(shipped):
    rules = shipped("duel")
    saved = Game(rules, settings={"first_age": 3}).save()
    old = saved.replace('"first_age": 3', '"first_age": 5')
    assert old != saved
    assert Game.load(rules, old).value("age") == 3


@pytest.mark.parametrize("fields", ["holds: [piece]", "owner: game", "owner: game, holds: piece"])
def test_only_a_shared_list_of_pieces_silences(rules_from, fields):
    with pytest.raises(RulesError, match="only a track that the game owns"):
        rules_from(f"use suburbia\ntrack asleep {{ {fields}, silences: true }}\n")
