import lzma
from array import array
from random import Random

import pytest
from attrs import evolve
from paths import ROOT

from ludex import Game, SetupError, load_rules
from ludex.dsl.modules.files import shipped_modules
from ludex.native.build import cache_folder
from ludex.native.engine import Knowledge, engine_of
from ludex.native.expert.knowledge import WIDTH
from ludex.native.expert.selfplay import Lesson, learn
from ludex.native.expert.traits import identity, traits_of
from ludex.workbench.playtest.bots import learning
from ludex.workbench.playtest.bots.lessons import lessons, nearest_lesson
from ludex.workbench.playtest.bots.luck import Luck
from ludex.workbench.playtest.bots.policies import policy
from ludex.workbench.playtest.bots.table import BOTS, usual_bot

# A field pays 2 on each later day, and picking pays 3 now. So it is best to sow while two or more
# days are left: 3 fields, which pay 8, 6 and 4, and then 3 twice, which makes 24.
ORCHARD = """
game "Orchard" { players: 1, score: food, estimate: food + if fields > 0 then yield else 0 }
track food
track fields
# The expert reads this even where the estimate would not.
value yield = food / fields
step game { for day in 1..5: food +2 * fields, work }
step work { choose action }
action pick in work { food +3 }
action sow in work { fields +1 }
action gamble in work { food +100 / (food - food) }
"""


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    path = tmp_path_factory.mktemp("orchard") / "orchard.rules"
    path.write_text(ORCHARD, encoding="utf-8")
    return load_rules(path)


@pytest.fixture(autouse=True)
def short_lessons(monkeypatch):
    monkeypatch.setattr(learning, "_NEW_GAME", learning._NEW_GAME._replace(games=100))


def taught(rules, games, jobs=2):
    lesson = Lesson([Game(rules).setup], games, 2_000, experiments=[300])
    return learn(engine_of(rules), Knowledge(), lesson, jobs, lambda done, games: None)


def played(rules, choose):
    game, luck = Game(rules), Luck(1)
    while not game.over:
        game.play(choose(game, game.legal_moves(), luck))
    return game


def test_it_learns_what_pays_later_though_one_move_and_one_reading_go_wrong(orchard):
    assert played(orchard, policy("greedy")).value("P1.food") < 24
    assert played(orchard, policy("expert", 0, taught(orchard, 1_500))).value("P1.food") == 24


def test_a_budget_finds_what_it_has_not_learnt():
    rules = load_rules(ROOT / "benchmarks" / "games" / "nim.rules")
    indifferent = Knowledge({("always", ""): array("h", [0] * WIDTH)})
    for matches in (5, 6, 7):
        game = Game(rules)
        game.set(f"matches = {matches}")
        move = policy("expert", 3_000, indifferent)(game, game.legal_moves(), Luck(matches))
        # Whoever faces four loses.
        assert move.arguments == (matches - 4,)


def test_it_picks_only_among_the_moves_that_it_is_given(shipped):
    game = Game(shipped("suburbia"), seed=2)
    choose = policy("expert", 0, nearest_lesson(game.rules).knowledge())
    for _ in range(2):
        game.play(game.legal_moves()[0])
    moves = list(game.legal_moves())
    for start in range(0, len(moves) - 9, 11):
        some = moves[start : start + 9 : 4]
        assert choose(game, some, Luck(start)) in some


@pytest.mark.parametrize("budget", [0, 1_500])
@pytest.mark.parametrize("module", ["duel", "suburbia"])
def test_neither_what_is_hidden_nor_its_last_decision_changes_its_move(shipped, module, budget):
    game, rng, differing = Game(shipped(module), seed=4), Random(4), 0
    one, other = (engine_of(game.rules).machine() for _ in range(2))
    for machine in (one, other):
        machine.teach(nearest_lesson(game.rules).knowledge())
    for luck in range(16):
        one.hand_over(game.position)
        other.hand_over(game.position.imagined(game.player, Luck(luck)))
        differing += one.describe() != other.describe()
        other.choose("expert", budget, luck + 100)
        assert one.appraise(luck) == other.appraise(luck)
        assert one.choose("expert", budget, luck) == other.choose("expert", budget, luck)
        game.play(rng.choice(game.legal_moves()))
    assert differing


def test_with_no_compiler_no_other_bot_passes_for_it(rules_from, monkeypatch, capsys):
    monkeypatch.setenv("LUDEX_CC", "")
    game = Game(rules_from(ORCHARD.replace("1..5", "1..6")))
    with pytest.raises(SetupError, match="no C compiler"):
        policy("expert", 0, Knowledge())(game, game.legal_moves(), Luck(0))
    for _ in range(2):
        game.play(BOTS["expert"](game, Random(0)))
    assert capsys.readouterr().err.count("The greedy bot plays for the expert") == 1


def test_the_number_of_cores_changes_no_weight(orchard):
    one, three = (taught(orchard, 300, jobs).as_bytes() for jobs in (1, 3))
    assert one == three != taught(orchard, 350).as_bytes()


def test_it_learns_once_whatever_the_seed_and_again_if_the_cache_is_damaged(orchard):
    def fetched(seed):
        told, setup = [], evolve(Game(orchard).setup, seed=seed)
        knowledge = learning.knowledge_for(orchard, setup, 1, lambda *now: told.append(now))
        return knowledge.as_bytes(), told

    first, told = fetched(0)
    assert told == [(0, 100), (50, 100), (100, 100)]
    assert fetched(9) == (first, [])
    for path in cache_folder().glob("*.expert"):
        path.write_bytes(path.read_bytes()[:-40])
    assert fetched(0) == (first, told)


@pytest.mark.parametrize(
    "content", [b"", b"weights", lzma.compress(b'{"format": 0, "rows": [], "units": {}}\n')]
)
def test_what_is_not_knowledge_of_this_format_is_refused(content):
    with pytest.raises(ValueError):
        Knowledge.from_bytes(content)


def test_a_game_that_never_ends_teaches_nothing_and_is_soon_given_up(rules_from):
    rules = rules_from("""
        game "Forever" { players: 1 }
        step game { while true: choose way in 1..2 {} }
    """)
    assert not taught(rules, 10**9).rows


def test_with_nothing_learnt_it_goes_by_the_estimate(shipped):
    game = Game(shipped("duel"), seed=3)
    for seed in range(12):
        moves = game.legal_moves()
        move = policy("greedy")(game, moves, Luck(seed))
        assert policy("expert", 0, Knowledge())(game, moves, Luck(seed)) == move
        game.play(move)


@pytest.mark.parametrize("name", lessons())
def test_a_shipped_game_needs_no_learning_and_all_its_components_have_been_met(shipped, name):
    lesson = lessons()[name]
    rules = shipped(*lesson.modules)
    knowledge = learning.knowledge_for(rules, Game(rules).setup)
    assert knowledge is lesson.knowledge()
    assert {identity(each) for each in rules.components if each.copies} <= knowledge.units.keys()


def test_every_shipped_module_has_a_lesson_to_start_from(shipped):
    assert all(nearest_lesson(shipped(module)) for module in shipped_modules())


def test_a_new_component_is_described_by_what_it_shares_with_others(rules_from):
    rules = rules_from("""
        use suburbia
        tile "Bakery" { stack: A, cost: 5, tags: commercial
          on built: income +2
          per adjacent residential: population -1 }
    """)
    traits = traits_of(next(each for each in rules.components if each.name == "Bakery"))
    assert traits.items() >= {
        ("tag commercial", 1), ("field cost", 5), ("field stack A", 1), ("minds residential", 1),
        ("on built adds income", 2), ("per adjacent adds population", -1),
    }  # fmt: skip


def test_it_beats_greedy_from_either_seat(shipped):
    for seat in (1, 2):
        game, rng = Game(shipped("duel"), seed=seat), Random(seat)
        choose = policy("expert", 0, nearest_lesson(game.rules).knowledge())
        while not game.over:
            mine = game.player == seat and choose(game, game.legal_moves(), Luck(seat))
            game.play(mine or BOTS["greedy"](game, rng))
        assert game.winners == (seat,)


def test_it_is_the_tables_usual_bot_only_with_a_compiler(orchard, monkeypatch):
    assert usual_bot() == "expert"
    game = played(orchard, lambda game, moves, luck: BOTS["expert"](game, Random(0)))
    # Its look-ahead reaches the end, however little it has learnt.
    assert game.value("P1.food") >= 21
    monkeypatch.setenv("LUDEX_CC", "")
    assert usual_bot() == "greedy"


def test_a_rule_that_goes_wrong_only_by_chance_does_not_end_its_looking_ahead(rules_from):
    rules = rules_from("""
        game "Ice" { players: 1, score: fish }
        track fish
        step game { for day in 1..3: choose action }
        action wait in game { fish +1 }
        action venture in game { fish +2 + 0 / random(0..20) }
    """)
    machine = engine_of(rules).machine()
    machine.teach(Knowledge({("always", ""): array("h", [0] * WIDTH)}))
    machine.hand_over(Game(rules).position)
    # Venturing pays more, but in so many deals it is sure to be seen to divide by zero.
    assert [machine.choose("expert", 20_000, luck) for luck in range(3)] == [0, 0, 0]
