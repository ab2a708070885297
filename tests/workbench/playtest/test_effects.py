"""Planted components are found. In Lanterns a lantern without tags is worth just its light."""

import pytest
from running import LANTERNS

from ludex import load_rules
from ludex.workbench.options import Options
from ludex.workbench.playtest.simulate import Method, play_test
from ludex.workbench.playtest.tune import tune
from ludex.workbench.playtest.workers.batches import Effort

PLANTED = """
lantern "Sun" { light: 50 }
lantern "Soot" { light: -20 }
lantern "Husk" { light: 0 }
lantern "Castor" { tags: jade, light: 3 }
lantern "Pollux" { tags: jade, light: 3 }
lantern "Unmade" { light: 9, only_if: count(players) > 3 }
"""


def run(rules, games, against=None, **method):
    return play_test(rules, Method(**method), Effort(games, jobs=1), against)


def by_name(found):
    return {each.name: each for each in found.components}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    path = tmp_path_factory.mktemp("planted") / "planted.rules"
    path.write_text(LANTERNS + PLANTED, encoding="utf-8")
    return run(load_rules(path), 120, pairs=5)


def test_the_strong_one_is_first_and_the_harmful_one_last(planted):
    first, *_, last = planted.components
    assert (first.name, first.effect, first.verdict) == ("Sun", 50, "stronger than its peers")
    assert (last.name, last.effect, last.verdict) == ("Soot", -20, "harms")
    assert first.joint_low > 0 > last.joint_high


def test_twins_cannot_be_told_apart(planted):
    one, other = by_name(planted)["Castor"], by_name(planted)["Pollux"]
    assert max(one.low, other.low) < min(one.high, other.high)


def test_one_that_does_nothing_is_said_to(planted):
    husk = by_name(planted)["Husk"]
    assert (husk.effect, husk.verdict) == (0, "does nothing")
    assert husk.low < 0 < husk.high


def test_one_that_never_came_up_gets_no_verdict(planted):
    unmade = by_name(planted)["Unmade"]
    assert (unmade.offered, unmade.pairs, unmade.verdict) == (0, 0, "too few games to tell")


def test_the_counts_add_up(planted):
    assert planted.games == 120 + 2 * sum(each.pairs for each in planted.components)
    assert sum(seat.rate for seat in planted.seats) == pytest.approx(1)
    assert planted.length.counts == ((8, 120),)
    assert all(each.taken <= each.offered <= 120 for each in planted.components)


def test_a_harmful_one_is_measured_though_no_bot_wants_it(rules_from):
    rules = rules_from(LANTERNS.replace("start: 3", "start: 9") + 'lantern "Soot" { light: -20 }')
    last = run(rules, 15, bots=["greedy"], focus="Soot", pairs=0).components[-1]
    assert (last.name, last.mean < -15, last.taken < last.pairs) == ("Soot", True, True)


RICH = """
game "Riches" { players: 2, score: wealth }
kind thing { cost: number }
thing "Trophy" { cost: 0 }
thing "Yacht" { cost: 3 }
track wealth { start: random(0..30) }
zone shop { holds: thing }
zone home { holds: thing, owner: player, in_play: true }
step game {
  move box thing to shop
  as P2: choose action
}
action buy(thing in shop) in game {
  needs wealth >= 20
  wealth -thing.cost
  move thing to home
}
action pass in game { wealth +0 }
"""


def test_what_only_the_rich_can_buy_gets_no_credit_for_their_riches(rules_from):
    found = by_name(run(rules_from(RICH), 60))
    assert (found["Trophy"].effect, found["Yacht"].effect) == (0, -3)
    assert found["Trophy"].pairs > 10


def test_tuning_says_when_a_price_is_out_of_reach(rules_from):
    look = "action look(thing in shop) in game { wealth +0 }\n"
    rules = rules_from(RICH.replace(">= 20", ">= thing.cost") + look)
    found = tune(rules, "Yacht", "cost", [5, 50], Method(), Effort(30, jobs=1))
    assert (found.values[0].effect, found.values[1].verdict) == (-5, "offered, but out of reach")


def test_a_game_without_a_score_is_measured_in_wins(rules_from):
    text = RICH.replace(", score: wealth", "").replace(
        "as P2: choose action", 'as P2: choose action\nend(if "Yacht" in P2.home then P2 else P1)'
    )
    found = run(rules_from(text), 60)
    assert (found.unit, by_name(found)["Yacht"].effect) == ("wins", 1)


def test_the_interval_of_pure_luck_covers_zero_about_95_times_in_100(rules_from):
    dice = "".join(
        f'lantern "Die {n}" {{ light: 0\n on hung: glow +random(-9..9) }}\n' for n in range(20)
    )
    rules = rules_from(LANTERNS + dice)
    found = [
        each
        for seed in range(5)
        for each in run(rules, 60, pairs=5, options=Options(seed=seed)).components
        if each.name.startswith("Die") and each.pairs >= 5
    ]
    assert len(found) > 80
    assert 0.88 <= sum(each.low <= 0 <= each.high for each in found) / len(found) < 1


def test_an_absurd_tile_ranks_first(rules_from):
    rules = rules_from(
        """
        use suburbia
        tile "Utopia" { stack: B, cost: 1, on scoring: population +150 }
        tile "Empty Lot" { stack: A, cost: 0 }
    """.replace(", on", "\non")
    )
    found = run(rules, 20, pairs=1, focus="Utopia")
    first, lot = found.components[0], by_name(found)["Empty Lot"]
    assert (first.name, first.offered, first.joint_low > 0, lot.mean) == ("Utopia", 20, True, 0)


def test_an_absurd_leader_ranks_first_and_one_that_does_nothing_does_not(rules_from):
    rules = rules_from("""
        use duel.solo
        leader "Midas" { on scoring: points +200 }
        leader "Nobody" {}
        remove leader "Bilkis"
        remove leader "Hammurabi"
        remove leader "Aristotle"
        remove leader "Cleopatra"
    """)
    found = run(rules, 30, pairs=1)
    first, nobody = found.components[0], by_name(found)["Nobody"]
    assert (first.name, first.joint_low > 0) == ("Midas", True)
    assert (nobody.mean, nobody.pairs > 0) == (0, True)
    assert sum(each.games for each in found.settings) == 30
    assert found.settings[0].name == "Midas"


def test_focus_deals_a_component_every_time_but_not_always_on_top(rules_from):
    text = LANTERNS.replace("box lantern)", "box lantern, 10)").replace("copies: 5", "copies: 20")
    rules = rules_from(text + 'lantern "Sun" { light: 50 }')
    usual, focused = (by_name(run(rules, 40, pairs=0, focus=f))["Sun"] for f in (None, "Sun"))
    assert usual.offered < 20 < 32 < focused.offered
    assert focused.pairs > 25


def test_two_versions_meet_the_same_deals(rules_from):
    before = rules_from(LANTERNS)
    after = rules_from(LANTERNS + 'change lantern "Ember" { light: 7 }')
    same, changed = (run(rules, 40, before).against for rules in (before, after))
    assert (same.differing, {each.change for each in same.measures}) == (0, {0})
    measures = {each.name: each for each in changed.measures}
    assert (measures["P1 score"].verdict, measures["decisions"].change) == ("up", 0)
    assert {each.name: each.change for each in changed.components} == {
        "Ember": 5, "Firefly": 0, "Dragon": 0,
    }  # fmt: skip


def test_tuning_finds_the_values_that_match_the_peers(rules_from):
    peers = "".join(f'lantern "Peer {n}" {{ copies: 3, light: {n} }}\n' for n in (4, 5, 6, 7, 8))
    rules = rules_from(LANTERNS.split('lantern "Ember"')[0] + peers + 'lantern "New" { light: 0 }')
    found = tune(rules, "New", "light", range(2, 11), Method(), Effort(60, jobs=1))
    assert [step.effect for step in found.values] == list(range(2, 11))
    # The middle half of 4, 5, 6, 7 and 8.
    assert (found.fair.low, found.fair.high, found.best) == (5, 7, 6)
    assert (found.values[0].verdict, found.values[-1].verdict) == ("too weak", "too strong")
