"""Whatever grows is counted. The limit is lowered here, so that passing it takes no time."""

import pytest

from ludex import Game, PlayError
from ludex.dsl import limits
from ludex.interpreter.evaluate.machine import Meter
from ludex.workbench.authoring.check import check
from ludex.workbench.options import Options
from ludex.workbench.scenarios.suite import run_tests

GAME = """
game "G" { players: 2, score: score }
tag red
track score
track kept { holds: [number] }
track asleep { owner: game, holds: [block], silences: true }
kind block { size: number = 1, needs: condition = true }
block "B" { copies: 500 }
block "Fussy" { needs: score == 0 }
block "Loud" {
  copies: 300
  on ping: score +0
}
event ping
zone yard { owner: player, in_play: true }
zone shelf { shape: row, size: 500 }
zone map { shape: hex }
step game { choose action }
step nothing {}
"""
# Each is a few hundred effects or formulas, which touch some hundred thousand things in all.
MANY = "let xs = 1..500, let bs = first(box, 500), "
COSTLY = [
    "for n in xs: if -1 in xs: score +1",
    "for n in xs: if xs == xs: score +1",
    "for n in xs: score +count(reversed(xs))",
    "for n in xs: score +count(distinct(xs))",
    "for n in xs: score +count(xs + xs)",
    "for n in xs: score +count(xs - [1])",
    "for n in xs: score +count(1..500)",
    "for n in xs: score +max(xs)",
    "for n in xs: score +random(xs)",
    "for n in xs: score +count(first(xs, 500))",
    "for n in xs: score +count(box)",
    "for n in xs: score +count(gaps(shelf))",
    "for n in xs: score +count(groups(bs))",
    "for n in xs: score +count(lines(bs))",
    'for n in xs: score +"B".size',
    "for n in xs: kept = xs",
    "for n in xs: hide(bs)",
    "let ys = list(xs for n in xs), score +1",
    "score +sum(n" + " + n" * 45 + " for n in xs + xs + xs)",
    "score +cheapest(xs, list([1] for n in xs), 0 by 1)",
    "move bs to yard, for n in xs: score +count(own)",
    "move bs to yard, for n in xs: score +try(nothing, 0)",
    'move bs to yard, for n in xs: if fits("Fussy", yard): score +0',
    "move bs to yard, for n in xs: shuffle(yard)",
    "move bs to shelf",
    "move bs to map",
    'move box where name == "Loud" to yard, for n in xs: emit ping',
    'asleep = bs, move box where name == "Loud" to yard, emit ping',
    "while true: score +0",
]


def played(rules_from, effects, record=False):
    game = Game(rules_from(f"{GAME}action go: {effects}"), record=record)
    game.play(game.move("go"))
    return game


@pytest.mark.parametrize(
    ("less", "more", "units"),
    [
        ("let a = 1", "let a = 1, let b = 1", 10 + 1),
        ("let a = score", "let a = score + score", 1 + 2),  # Each track names its player.
        ("nothing", "nothing, nothing", 10 + 1 + 50),
        ("if false: nothing", "while false: nothing", 50),
        ("for n in 1..3 {}", "for n in 1..4 {}", 1 + 5),
        ("let a = count(1..3 where true)", "let a = count(1..4 where true)", 1 + 1),
        ("let a = reversed(1..3)", "let a = reversed(1..4)", 1 + 1),
        ("let a = random(1..3)", "let a = random(1..4)", 1 + 10),
        ("move first(box, 1) to yard", "move first(box, 2) to yard", 1 + 1 + 20),
    ],
)
def test_work_is_as_the_reference_says(rules_from, less, more, units):
    def spent(effects):
        meter = Meter()
        game = Game(rules_from(f"{GAME}action go: {effects}"))
        move = game.move("go")
        game.metered(lambda: meter).play(move)
        return meter.spent

    assert spent(more) - spent(less) == units


@pytest.fixture
def little_work(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 100_000)


@pytest.mark.parametrize("effects", COSTLY)
def test_work_is_counted_by_the_size_of_what_it_touches(rules_from, little_work, effects):
    with pytest.raises(PlayError, match=r"endless\]: this goes on too long.*\n.*mine.rules"):
        played(rules_from, MANY + effects)


def test_looking_at_one_item_costs_nothing_for_the_others(rules_from, little_work):
    effects = "for n in xs: score +count(xs) + first(xs) + last(xs) - xs[500]"
    assert played(rules_from, MANY + effects).value("P1.score") == 500 * 501


def test_the_count_is_the_same_with_a_record_and_at_each_try(rules_from):
    effects = MANY + "move bs to yard, for b in own: score +sum(x.size for x in first(own, 9))"
    works = {played(rules_from, effects, record).now.work for record in (False, True, False)}
    assert len(works) == 1


@pytest.mark.parametrize("steps", ["s{0}, s{0}", "score +try(s{0}, 0) + try(s{0}, 0)"])
def test_steps_that_multiply_without_end_are_stopped(rules_from, little_work, steps):
    text = "".join(f"step s{n} {{ {steps.format(n + 1)} }}\n" for n in range(40))
    with pytest.raises(PlayError, match="too long"):
        played(rules_from, f"s0\nstep s40 {{}}\n{text}")


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        ("score +count(1..1000001)", "1,000,000 items"),
        ("let xs = 1..600000, score +count(xs + xs)", "1,000,000 items"),
        ("let xs = 1..2000, score +count(sum(xs for n in xs))", "1,000,000 items"),
        ("let n = 1000000000" + ", let n = n + n" * 40, "where numbers stop"),
    ],
)
def test_lists_and_sums_have_limits(rules_from, effects, message):
    with pytest.raises(PlayError, match=message):
        played(rules_from, effects)


def test_a_decision_has_a_million_moves_at_most(rules_from):
    action = "action go(a in 1..1000, b in 1..{}): score +a"
    assert len(Game(rules_from(GAME + action.format(1000))).legal_moves()) == 1_000_000
    with pytest.raises(PlayError, match=r"more than 1,000,000 moves(.|\n)*action go"):
        Game(rules_from(GAME + action.format(1001)))


@pytest.mark.parametrize(("length", "height"), [(90, 90), (110, None)])
def test_a_chain_of_fields_has_the_same_limit_however_deep_the_caller(rules_from, length, height):
    text = f'block "Floor" {{ copies: {length}, size: 1 + yard[self.place - 1].size }}\n'
    game = Game(rules_from(f'{GAME}{text}action go: move box where name == "Floor" to yard'))
    game.play(game.move("go"))

    def from_depth(depth):
        if depth:
            return from_depth(depth - 1)
        try:
            return game.value("last(P1.yard).size")
        except PlayError:
            return None

    assert from_depth(0) == from_depth(200) == height


def test_a_scenario_gives_up_on_a_game_that_takes_too_much_work(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PLAYOUT_WORK", 100_000)
    file = tmp_path / "mine.rules"
    file.write_text(
        'game "G" { players: 2 }\ntrack score\nstep game { while true: choose action }\n'
        "action go: score = max(1..20000)\n"
        'scenario "s" {\nplay until end\nexpect score == 0\n}\n'
    )
    ((failure,),) = (result.failures for result in run_tests([str(file)]))
    assert failure.message == "`end` has not come after 5 decisions"


@pytest.mark.parametrize("deal", ["deal(hand, box, 2)", "deal (hand, box, 2)"])
def test_check_finds_a_short_deal_however_it_is_spaced(tmp_path, deal):
    file = tmp_path / "mine.rules"
    file.write_text(
        'game "G" { players: 2 }\nkind k {}\nk "K" {}\nzone hand {}\n'
        f"step game {{ choose n in [1]: {deal} }}\n"
    )
    assert [found.code for found in check([str(file)], Options()).diagnostics] == ["too-few-pieces"]
