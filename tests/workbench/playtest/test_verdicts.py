"""Planted wares get the verdicts and the reasons that `stall.rules` says they deserve."""

import re
from pathlib import Path
from random import Random

import pytest
from running import ludex, ludex_json

from ludex import load_rules
from ludex.native.expert import layout
from ludex.workbench.playtest.bots import learning
from ludex.workbench.playtest.outcomes import WHOLE, Difference, Outcomes, Result
from ludex.workbench.playtest.progress import Cancel, Stage
from ludex.workbench.playtest.report.charts import Chart
from ludex.workbench.playtest.report.model import outline
from ludex.workbench.playtest.simulate import Method, play_test, prepare
from ludex.workbench.playtest.stats import peers
from ludex.workbench.playtest.stats.tally import Tally, Unit
from ludex.workbench.playtest.tune import tune
from ludex.workbench.playtest.verdicts import inquiry
from ludex.workbench.playtest.verdicts.readings import readings
from ludex.workbench.playtest.workers.batches import Effort

STALL = Path(__file__).with_name("stall.rules").read_text(encoding="utf-8")
DICE = "on bought: fame +random(10..50)"
WARES = {
    "Cheap": (0, DICE),
    "Middling": (20, DICE),
    "Twin": (20, DICE),
    "Dear": (40, DICE),
    "Priceless": (41, DICE),
    "Dud": (0, "on bought: fame -30"),
    "Late": (0, "on bought if lap > 2: fame +30"),
    "Sidekick": (0, 'on closing if "Dud" in shelf: fame +30'),
    "Both": (0, "on bought: fame +2\n on closing: fame +9"),
    "Edge": (12, DICE),
}


def written(folder, wares, game=STALL):
    (folder / "stall.rules").write_text(game, encoding="utf-8")
    text = "".join(f'ware "{x}" {{ price: {n}\n {rules} }}\n' for x, (n, rules) in wares.items())
    (path := folder / "mine.rules").write_text(f'use "stall.rules"\n{text}', encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return written(tmp_path_factory.mktemp("stall"), WARES)


@pytest.fixture(scope="module")
def rules(path):
    return load_rules(path)


def run(rules, games=None, jobs=1, watcher=lambda _: None, **method):
    return play_test(rules, Method(engine="compiled", **method), Effort(games, jobs, None, watcher))


@pytest.fixture(scope="module")
def answers(rules):
    return {each.name: each for each in run(rules).answers}


def holds(interval, value):
    """With twice the reach, so that no seed fails by luck."""
    return abs(interval.value - value) <= 2 * interval.reach


def test_the_wares_that_were_added_are_judged_against_those_of_the_game(answers):
    assert list(answers) == list(WARES)
    usual = answers["Cheap"].usual
    assert (usual.low, usual.high) == pytest.approx((2, 18), abs=0.5) and usual.count == 6


def test_three_prices_come_out_in_order(answers):
    three = [answers[name] for name in ("Cheap", "Middling", "Dear")]
    assert [each.verdict for each in three] == ["too strong", "fair", "too weak"]
    assert all(
        holds(x.worth, n) and x.worth.reach <= 2 for x, n in zip(three, (30, 10, -10), strict=True)
    )


def test_twins_cannot_be_told_apart(answers):
    one, other = answers["Middling"], answers["Twin"]
    assert one.verdict == other.verdict and one.worth != other.worth
    assert max(one.worth.low, other.worth.low) < min(one.worth.high, other.worth.high)


@pytest.mark.parametrize("name", ["Cheap", "Dear"])
def test_the_advice_is_a_price_that_leaves_it_mid_way(answers, name):
    """It pays 30, so from 16 to 24 it is in the middle half of 2 to 18."""
    advice = answers[name].advice
    assert (advice.low, advice.high) == pytest.approx((16, 24), abs=3)
    assert answers[name].sentence.endswith(f"Try a price of {advice.low} to {advice.high}.")


def test_what_no_price_can_mend_is_said(answers):
    assert "too weak" in answers["Dud"].sentence and answers["Dud"].advice.even_at == 0
    assert (answers["Priceless"].verdict, answers["Priceless"].worth) == ("never came up", None)


def test_one_that_is_only_strong_late_is_found(answers):
    """The third lap begins at the fifth of eight decisions."""
    turning = answers["Late"].reasons.turning
    assert turning.at == 0.5 and holds(turning.before, 0) and holds(turning.after, 30)
    assert any(line.startswith("It is stronger late") for line in answers["Late"].why)


def test_one_that_is_only_strong_with_another_is_found(answers):
    partner = answers["Sidekick"].reasons.partner
    assert partner.name == "Dud" and holds(partner.together, 30) and holds(partner.apart, 0)


def test_no_pattern_is_found_in_luck(answers):
    plain = [answers[name].reasons for name in ("Cheap", "Middling", "Twin", "Dear", "Edge")]
    assert {(each.turning, each.partner) for each in plain} == {(None, None)}


def test_the_rule_that_earns_the_most_is_named(answers):
    first, second = answers["Both"].reasons.rules
    assert (first.rule, first.worth.value, first.is_clearly_most) == (
        "on closing: fame +9",
        9,
        True,
    )
    assert (second.worth.value, second.is_clearly_most) == (2, False)


def test_one_on_the_edge_is_not_called_fair_and_gets_a_second_look(answers):
    edge = answers["Edge"]
    assert edge.verdict == "on the strong side" and edge.count > 2 * answers["Twin"].count
    assert f'--focus "Edge" --games {edge.games_needed}' in edge.sentence


def test_the_games_that_it_asks_for_do_tell(rules):
    [early] = run(rules, 8, focus="Middling").answers
    [later] = run(rules, early.games_needed, focus="Middling").answers
    assert (early.verdict, later.verdict) == ("too few games to tell", "fair")


def test_it_stops_when_it_can_tell_or_when_its_budget_is_spent(rules, monkeypatch):
    assert run(rules, focus="Middling").decisions < inquiry.BUDGET / 10
    monkeypatch.setattr(inquiry, "BUDGET", 3_000)
    found = run(rules, focus="Edge")
    assert 2_500 < found.decisions < 3_500 and found.answers[0].games_needed > found.deals


def test_one_seed_gives_one_result_on_any_number_of_cores(rules):
    one, two = ({**run(rules, jobs=n, focus="Cheap").as_json(), "seconds": 0} for n in (1, 2))
    assert one == two and one["answers"][0]["advice"]["tried"]


class MadeUp:
    """In place of a crew: pairs drawn from a normal distribution around each ware's worth."""

    def __init__(self, seed, worths):
        self.rng, self.worths = Random(seed), worths

    def play(self, plans, numbers, take):
        rng, outcomes = self.rng, Outcomes(len(numbers), len(numbers), len(numbers))
        outcomes.results = [Result(n, n, 1, "", 2, 0, (0, 0), (0, 0), ()) for n in numbers]
        for key, rate in plans[0].rates.items():
            drawn = [n for n in numbers if rng.random() < rate]
            worth, scatter = self.worths[key.name]
            pairs = (round(WHOLE * rng.gauss(worth, scatter)) for _ in drawn)
            outcomes.differences += (Difference(0, key, pair, 0) for pair in pairs)
            outcomes.offered[key] += len(numbers)
            outcomes.games += 2 * len(drawn)
            outcomes.decisions += 2 * len(drawn)
        take([outcomes])


@pytest.fixture
def made_up(rules, monkeypatch):
    """The reading of an inquiry into a ware of any worth, among peers worth 0 to 20."""
    monkeypatch.setattr(inquiry, "BUDGET", 4_000)
    monkeypatch.setattr(peers, "_DRAWS", 20)
    method = Method(engine="compiled", focus="Edge")
    survey, [plan], asked, *_ = prepare(rules, method, Effort())
    worths = {key.name: (4 * n, 1) for n, key in enumerate(asked[0].peers)}

    def reading(seed, worth):
        tally, crew = Tally(plan, Unit.POINTS), MadeUp(seed, {**worths, "Edge": (worth, 16)})
        inquiry.Inquiry(survey, plan, asked, tally).run(crew, lambda _: None)
        return readings(asked, tally)[0]

    return reading


def test_when_it_stops_does_not_depend_on_how_plain_the_verdict_is(made_up):
    assert made_up(0, 40).count == made_up(0, 4000).count


def test_stopping_early_does_not_spoil_the_intervals(made_up):
    """On the very edge, where a verdict that stops the games is always a fluke."""
    found = [made_up(seed, 18) for seed in range(150)]
    # Of 150 honest intervals, 14 or more miss once in 50 times.
    assert sum(not each.worth.low <= 18 <= each.worth.high for each in found) < 14
    assert sum(each.standing.is_settled for each in found) < 14


def test_a_watcher_is_told_the_time_left_and_can_cancel(rules):
    heard = []

    def watcher(now):
        heard.append(now)
        if now.done >= 20:
            raise Cancel

    found = run(rules, watcher=watcher)
    assert found.interrupted and found.deals == heard[-1].done < heard[-1].total
    assert (heard[-1].stage, heard[-1].seconds_left > 0) == (Stage.PLAYING, True)


def test_tuning_calls_no_value_fair_without_evidence(rules):
    def swept(games):
        return tune(
            rules, "Cheap", "price", [0, 20, 40], Method(engine="compiled"), Effort(games, 1)
        )

    few, enough = swept(6), swept(None)
    assert (few.fair, few.best) == (None, None) and few.games_needed > 6
    assert [each.verdict for each in enough.values] == [
        "too strong", "as strong as its peers", "too weak",
    ]  # fmt: skip
    assert (enough.best, enough.games_needed) == (20, None)


def test_the_report_opens_with_the_answer_and_a_game_of_it_replays(path, tmp_path):
    command = "simulate", str(path), "--bots", "random", "--focus", "Cheap", "--jobs", "1"
    command += "--engine", "compiled"
    _, found = ludex_json(*command, "--report", str(page := tmp_path / "r.html"))
    sentence = found["answers"][0]["sentence"]
    assert re.match(r"Cheap is too strong for a ware: worth [\d.]+ points \(", sentence)
    assert "weak bot" in found["bots_note"] and sentence in page.read_text(encoding="utf-8")
    game = found["notable"][0]
    assert f"seed: {game['seed']}" in ludex(*command, "--replay", game["game"])[1]


def test_one_game_gives_no_interval_and_no_verdict(path):
    command = "simulate", str(path), "--bots", "random", "--games", "1", "--focus", "Cheap"
    said = ludex(*command)[1]
    assert "It is too soon to judge Cheap" in said and not re.search(r"\d%? to [-+]?[\d.]+%", said)
    assert all(x["low"] < -30 < 30 < x["high"] for x in ludex_json(*command)[1]["components"])


def test_the_expert_is_the_usual_bot_on_either_engine(path, monkeypatch):

    monkeypatch.setattr(learning, "_NEW_GAME", learning._NEW_GAME._replace(games=300))
    command = "simulate", str(path), "--games", "6", "--focus", "Cheap", "--jobs", "1"
    one, other = (ludex_json(*command, "--engine", x)[1] for x in ("compiled", "interpreter"))
    assert ([bot["name"] for bot in one["bots"]], one["bots_note"]) == (["expert"], None)
    assert {**one, "seconds": 0, "engine": 0} == {**other, "seconds": 0, "engine": 0}
    assert one["answers"][0]["reasons"]["margin"]["value"] > 0


def test_with_no_compiler_the_report_says_that_its_bot_is_weak(tmp_path, monkeypatch):
    monkeypatch.setenv("LUDEX_CC", "")
    command = "simulate", str(written(tmp_path, {})), "--games", "2", "--jobs", "1"
    status, said = ludex(*command)
    assert status == 0 and "random bots" in said and "from a weak bot" in " ".join(said.split())
    assert ludex(*command, "--bots", "expert")[0] == 2


def test_a_ware_whose_rule_goes_wrong_gets_no_verdict_and_no_call_for_more_games(tmp_path):
    rules = load_rules(written(tmp_path, {"Flawed": (2, "on bought: fame +10 / (lap - 1)")}))
    [flawed] = run(rules).answers
    assert (flawed.verdict, flawed.games_needed) == ("games went wrong", None)
    swept = tune(rules, "Flawed", "price", [0, 1], Method(engine="compiled"), Effort(30, 1))
    assert swept.verdict.startswith("games went wrong with price 0 and 1")
    assert (swept.fair, swept.games_needed) == (None, None)


SLIP = """
game "Slip" { players: 1, score: food }
track food
step game { for day in 1..3: work }
step work { choose action }
action pick in work { food +3 }
action slip in work { food +1 / (food - food) }
"""


@pytest.fixture
def slip(tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "_NEW_GAME", learning._NEW_GAME._replace(games=50))
    (path := tmp_path / "slip.rules").write_text(SLIP, encoding="utf-8")
    return "simulate", str(path), "--games", "3", "--jobs", "1"


def test_an_error_in_a_move_that_the_expert_shuns_is_reported_and_replays(slip):
    status, found = ludex_json(*slip)
    [first, *_] = found["troubles"]
    assert (status, found["finished"], first["code"]) == (1, 3, "division-by-zero")
    assert "# This move goes wrong" in ludex(*slip, "--replay", first["game"])[1]


def test_an_expert_that_could_learn_nothing_is_called_weak(slip):
    Path(slip[1]).write_text(SLIP.replace("1..3", "1..2100").replace("/ (", "* ("), "utf-8")
    _, found = ludex_json(*slip, "--limit", "3000")
    assert (found["finished"], found["troubled"]) == (3, 0)
    assert "weak bot" in found["bots_note"] and "could learn nothing" in found["bots_note"]


def test_rules_that_are_too_much_to_learn_are_played_by_a_weak_bot(slip, monkeypatch):
    monkeypatch.setattr(layout, "_MOST_ROWS", 10)
    _, found = ludex_json(*slip)
    assert found["bots"][0]["name"] == "random" and "so many components" in found["bots_note"]
    assert ludex(*slip, "--bots", "expert")[0] == 2


RIVALS = """
game "Rivals" { players: 2, automatic: P2 }
kind foe { skill: number }
setting foe: foe = random(box foe)
zone chair { holds: foe, owner: player, in_play: true }
step game {
  move foe to P2.chair
  as P1: choose n in [1, 2]: end(if random(1..100) > first(P2.chair).skill then P1 else P2)
}
foe "Ann" { skill: 20 }
foe "Bob" { skill: 40 }
foe "Cy" { skill: 80 }
"""


def test_an_opponent_is_judged_by_how_often_it_is_beaten(tmp_path):
    path = written(tmp_path, {}, RIVALS)
    with path.open("a", encoding="utf-8") as file:
        file.write('foe "Even" { skill: 60 }\nfoe "Brute" { skill: 95 }\n')
    found = run(load_rules(path))
    even, brute = found.answers
    # Its chart spans the figures, which a scale from nothing would crowd into one corner.
    assert Chart(outline(found).leads[1].chart).low == brute.worth.low > 0
    assert (even.verdict, brute.verdict) == ("fair", "too hard")
    assert holds(even.worth, 0.4) and holds(brute.worth, 0.05) and even.worth.reach <= 0.03
    assert re.search(
        r"harder than Ann \(\d+%\) and Bob \(\d+%\); it is easier than Cy", even.sentence
    )
    [alone] = run(load_rules(path), focus="Even").answers
    assert alone.verdict == "not compared with its peers" and alone.count < 2_000


def test_an_opponent_that_ties_with_the_hardest_is_not_too_hard_and_gets_no_second_look(tmp_path):
    path = written(tmp_path, {}, RIVALS)
    with path.open("a", encoding="utf-8") as file:
        file.write('foe "Twin" { skill: 80 }\n')
    [twin] = run(load_rules(path)).answers
    assert twin.verdict == "on the hard side" and "cannot be told from Cy" in twin.sentence
    # A chance of one in five is known to 3% after 683 games. A second look would take thousands.
    assert holds(twin.worth, 0.2) and twin.worth.reach <= 0.03 and twin.count < 1_000
