"""The news, the prompts and the hindrances, in the players' words."""

import random
import re
from pathlib import Path

import pytest
from clicking import named
from mixes import every_mix
from paths import EXAMPLES, ROOT
from telling import do, sentences, stopped

from ludex import Game, load_rules
from ludex.dsl.ir.types import Player
from ludex.dsl.translation import ENGLISH, load_language
from ludex.interpreter import commands
from ludex.interpreter.queries import trace
from ludex.workbench.play.ending import ending_of
from ludex.workbench.play.log import causes_of, log_of
from ludex.workbench.play.offers import question_of
from ludex.workbench.play.scores import sheet_of
from ludex.workbench.play.view import view_of

P1, P2 = Player(1), Player(2)
LANTERNS = str(EXAMPLES / "lanterns.rules")
# The third and the sixth are the Leader's, and do nothing at set-up.
QUIET_WONDERS = [
    "The Colossus", "Circus Maximus", "The Pyramids", "The Mausoleum", "Piraeus", "The Sphinx",
]  # fmt: skip
OPEN_CARDS = ["Lumber Yard", "Theater", "Palisade", "Guard Tower", "Clay Pool", "Tavern"]


@pytest.fixture
def masks(folder):
    def with_more(text):
        Path("more.rules").write_text(f'use "masks.rules"\n{text}\n')
        return load_rules("more.rules")

    return with_more


def leaders_turn(rules, leader, decisions, cards=OPEN_CARDS):
    deals = {"offer": QUIET_WONDERS, "decisions": decisions}
    game = stopped(rules, "leader_turn", (cards, "layout", 15), deals=deals, leader=leader)
    game.resume()
    return game


def test_the_rule_sheets_example_of_a_leader(shipped):
    # Decision 12 wants her own brown, from the right, and replays. Decision 1 wants green, red.
    game = leaders_turn(shipped("duel.solo"), "Bilkis", ["Decision 12", "Decision 1"])
    assert sentences(game) == [
        "Bilkis takes the Clay Pool, as the Decision card asks.",
        "Bilkis plays again!",
        "Bilkis takes the Palisade: no green card is open.",
        "Bilkis gains 1 shield.",
        "Bilkis leads the conflict by 1.",
    ]
    polish = sentences(game, language=load_language(game.rules, "pl"))
    assert polish[2].endswith("kartę „Palisada”: nie jest dostępna żadna karta zielona.")


def test_a_leader_who_finds_none_of_its_colours_names_them_all(shipped):
    cards = ["Theater", "Altar", "Baths", "Lumber Yard", "Quarry", "Tavern"]
    game = leaders_turn(shipped("duel.solo"), "Caesar", ["Decision 4"], cards)
    assert sentences(game) == ["Caesar takes the Theater: no red, green or purple card is open."]


def test_a_designers_leader_is_told_of_like_any_other(rules_from):
    rules = rules_from("""
        use duel.solo
        leader "Sappho" {
          adjust pick: =first(open blue)
          on built(card) if card is blue: coins +2, P1.coins -1
        }
    """)
    game = leaders_turn(rules, "Sappho", ["Decision 4"])
    (turn,) = log_of(game, P1, {}, game.now.number)
    assert turn.heading == "Sappho takes the Theater, whatever the Decision card asks for."
    assert [(x.text, x.by) for x in turn.lines] == [
        ("Sappho gains 2 coins.", "Sappho"),
        ("Player 1 loses 1 coin.", "Sappho"),
    ]
    assert turn.lines[0].rule.startswith("on built(card) if card is blue")
    assert turn.lines[0].at.endswith("mine.rules:5")


def test_players_and_zones_go_by_the_names_that_the_game_gives(shipped):
    view = view_of(Game(shipped("duel.solo"), settings={"leader": "Bilkis"}), P1)
    assert [side.name for side in view.sides] == ["Player 1", "Bilkis"]
    assert {"Leader card", "Decision card"} <= {zone.name for zone in view.sides[1].zones}
    view = view_of(Game(shipped("suburbia.dale")), P1)
    assert view.sides[1].name == "Dale"
    assert "stack A" in [zone.name for zone in view.shared.zones]


def test_an_investment_tells_of_no_counter_and_of_no_change_that_a_limit_stopped(shipped):
    game = stopped(shipped("suburbia.lone_architect"), "turn", "P1.income = -5")
    game.resume()
    game.play(game.move("invest", "Community Park"))
    # The park's -1 income is stopped at -5. It lies beside a home and a factory.
    assert sentences(game) == [
        "Player 1 invests in the Community Park.",
        "Player 1 pays 4 money and 1 investment marker.",
        "Player 1 gains 2 reputation.",
    ]


@pytest.mark.parametrize(
    ("start", "change", "first", "second"),
    [
        (13, "+1", "gains 1 population.", None),
        (13, "+2", "gains 2 population, and crosses a red line!", "loses"),
        (15, "-1", "loses 1 population, and falls back below a red line.", "gains"),
    ],
)
def test_the_first_red_line_lies_between_14_and_15(shipped, start, change, first, second):
    game = do(stopped(shipped("suburbia"), "turn", f"population = {start}"), f"population {change}")
    penalty = [f"Player 1 {second} 1 income and 1 reputation."] * bool(second)
    assert sentences(game) == [f"Player 1 {first}", *penalty]


def test_a_judged_bonus_an_extra_turn_and_the_last_round_are_announced(shipped):
    deals = {"bonuses": ["Money Bonus"]}
    game = stopped(shipped("suburbia.inc"), "turn", "P2.money = 25", deals=deals)
    assert sentences(do(game, "move stack_a to box, move market[1] to box, refill")) == [
        "The Money Bonus is judged, and goes to Player 2!",
        "Player 2 gains 2 income.",
    ]
    game.put("Civic Bonus", "bonuses")
    assert sentences(do(game, "judge(first(bonuses))")) == [
        "The Civic Bonus is judged, and nobody earns it!"
    ]
    assert sentences(do(game, "P2.play_again")) == ["Player 2 earns an extra turn!"]
    game.put("One More Round", "stack_c", 1)
    told = sentences(do(game, "move stack_b to box, move market[1] to box, refill"))
    assert told[:1] == ["One More Round is drawn: after this round, one more is played!"]
    game.resume()
    since = game.now.number
    while not game.over:
        game.play(game.legal_moves()[0])
    assert sentences(game, since).count("The last round begins!") == 1


def test_a_game_that_declares_nothing_gets_plain_sentences():
    game = stopped(load_rules(LANTERNS), "turn")
    game.resume()
    game.put("Ember", "river", 1)
    assert sentences(game) == ["By hand", "Ember goes to the river."]
    game.play(game.move("hang", 1, 2))
    assert sentences(game) == [
        "Player 1 hangs Ember (hook: 2).",
        "Player 1 pays 2 candles.",
        "Player 1 gains 2 glow.",
    ]


def test_what_a_designers_tile_does_to_pieces_is_told(rules_from):
    rules = rules_from("""
        use suburbia.lone_architect
        tile "Mill" {
          stack: basic
          cost: 0
          counter sacks = 0
          on built {
            sacks +2, add_tag(self, civic)
            choose victim in own industrial: move victim to discards
          }
        }
    """)
    game = Game(rules, record=True)
    game.play(game.move("build", "Mill", (1, 0)))
    assert sentences(game)[:3] == [
        "Player 1 builds the Mill.",
        "Sacks on Mill: now 2.",
        "Mill now counts as civic.",
    ]
    assert question_of(game, P1).prompt.startswith("Choose a piece for Mill. When this is built")
    game.play(game.legal_moves()[0])
    assert sentences(game) == [
        "Player 1 chooses Heavy Factory for Mill.",
        "Heavy Factory goes to the discards.",
    ]


def test_a_prompt_says_what_is_being_chosen(shipped):
    assert question_of(Game(shipped("suburbia")), P1).prompt.startswith("Choose the secret goal")
    game = stopped(shipped("duel"), "turn", (["Quarry", "Clay Pit"], "P2.city"))
    do(game, "destroy(brown)")
    assert question_of(game, P1).prompt == "Choose the card that your opponent loses."
    do(game := stopped(shipped("duel"), "turn", "pawn = -1"), "pick_starter")
    assert [offer.words for offer in question_of(game, P1).offers] == [
        "Choose: Player 1",
        "Choose: Player 2",
    ]
    (other := game.copy()).play(other.move("choose", "P1"))
    assert sentences(other)[0] == "Player 1 chooses themselves."
    game.play(game.move("choose", "P2"))
    answer = log_of(game, P1, {}, game.now.number)[0]
    assert (answer.heading, answer.why) == ("Player 1 chooses Player 2.", "")


def test_a_game_that_words_no_prompt_has_its_actions_named():
    game = Game(load_rules(ROOT / "benchmarks/games/pig.rules"), record=True)
    assert question_of(game, P1).prompt == "Choose an action: throw or hold."
    game.set("pips = 5")
    game.apply(commands.Roll(("1",)))
    game.play(game.move("throw"))
    # A number that is set is not paid.
    assert sentences(game)[:2] == ["Player 1 throws.", "Player 1 loses 5 pips."]


def test_a_dealt_hand_is_counted_for_those_who_cannot_see_it():
    game = Game(load_rules(ROOT / "benchmarks/games/tricks.rules"), record=True)
    assert "Player 2 adds 6 hidden pieces to their hand." in sentences(game, 0)


def test_to_decline_is_to_choose_nothing(masks):
    game = do(Game(masks(""), record=True), "choose up to 1 n in 1..2: fame +n")
    game.play(game.legal_moves()[-1])
    assert sentences(game) == ["Player 1 chooses nothing."]


def test_what_a_leader_chooses_is_told_once(shipped):
    # The Laboratory is the only green card, and pairs the Workshop's symbol.
    changes = ("Workshop", "P2.city"), (["Laboratory", *OPEN_CARDS[1:]], "layout", 15)
    deals = {"offer": QUIET_WONDERS, "decisions": ["Decision 1"]}
    game = stopped(shipped("duel.solo"), "leader_turn", *changes, deals=deals, leader="Caesar")
    token = game.value("first(board).name")
    game.resume()
    assert [text for text in sentences(game) if token in text] == [f"Caesar chooses {token}."]


def test_a_players_name_tells_no_secret(masks):
    rules = masks('change game { called: "Masked {first(hand).worth}" }')
    assert [side.name for side in view_of(Game(rules), P1).sides] == ["Player 1", "Player 2"]


def test_hindrances_quote_no_formula(rules_from):
    rules = rules_from("""
        use suburbia.lone_architect
        tile "Marina" { stack: A, cost: 1, needs: count(own lake) >= 2 }
        tile "Warden" {
          stack: A
          cost: 1
          adjust may_invest(piece) if piece is residential: =false
        }
    """)
    changes = ("Marina", "market", 7), ("Warden", "P1.borough", (1, 0))
    game = do(stopped(rules, "turn", *changes), '"Community Park".invested = true')
    game.resume()
    found = question_of(game, P1).hindrances
    assert found["market/7"] == ["Build: Only if you own at least 2 lake tiles."]
    assert found["P1.borough/(0, 0)"] == ["Invest: Warden forbids it."]
    assert found["P1.borough/(0, 1)"] == ["Invest: It is invested."]
    game.set("markers = 0")
    said = "Invest: You need 1 investment marker and have 0."
    assert question_of(game, P1).hindrances["P1.borough/(0, 2)"] == [said]


def test_a_wonder_that_is_too_dear_says_so(shipped):
    game = stopped(shipped("duel"), "turn", ("The Pyramids", "P1.plans", 1))
    game.resume()
    # Three stones and a papyrus, at 2 coins each.
    assert question_of(game, P1).hindrances["P1.plans/1"] == [
        "Wonder: You need 8 coins and have 7."
    ]


def test_a_sentence_that_would_tell_a_secret_is_said_only_to_those_who_know_it(masks):
    rules = masks("""
change action bow in turn {
  news: "{owner} bows behind a mask worth {first(hand).worth}."
  fame +1
}
change event dawn { news: "The sun rises on the {first(P1.hand)}." }
""")
    game = stopped(rules, "turn", ("Wolf", "P1.hand", 1))
    game.resume()
    game.play(game.move("bow"))
    assert sentences(game, viewer=1)[0] == "Player 1 bows behind a mask worth 8."
    assert sentences(game, viewer=2)[0] == sentences(game, viewer=0)[0] == "Player 1 bows."
    game.play(game.move("bow"))
    assert "The sun rises on the Wolf." in sentences(game, viewer=1)
    assert "The sun rises on a hidden mask." in sentences(game, viewer=2)
    assert "Wolf" not in repr(log_of(game, P2, {}))


def test_a_hidden_pieces_own_words_do_not_give_it_away(masks):
    rules = masks("""
change mask "Wolf" {
  action howl in turn {
    news: "{owner} shows their teeth."
    # Choose how loudly the Wolf does it.
    choose n in 1..2: fame +n
  }
}
""")
    game = stopped(rules, "turn", ("Wolf", "P1.hand", 1))
    game.resume()
    since = game.now.number + 1
    game.play(game.move("howl"))
    game.play(game.move("choose", 2))
    assert sentences(game, since)[0] == "Player 1 shows their teeth."
    assert not re.search("teeth|Wolf|more.rules", repr(log_of(game, P2, {}, since)))


def test_a_sentence_that_goes_wrong_says_where_and_stops_no_game(masks):
    game = Game(masks('change track fame { news: "Fame is {1 / (fame - 1)}." }'), record=True)
    game.play(game.move("bow"))
    assert re.match(r"The sentence at more.rules:2 goes wrong: .* zero", sentences(game)[1])


def test_a_rule_that_loops_keeps_only_so_many_positions(masks):
    rules = masks('change track fame { news: "Now {fame}." }')
    game = do(Game(rules, record=True), "for n in 1..5000: for m in 1..4: fame +1")
    assert 1000 < len(game.now.trace.scenes) < 20_000
    assert sentences(game)[999:] == ["Now 1000.", "And 19,000 more."]


NOTATION = re.compile(
    r'["`{}\[\]_<>=]|\bP\d|→|\b(?:true|false|none|automatic)\b|\w\.\w|\w\(|goes wrong'
)


def all_that_is_said(rules, players, settings, seed, language):
    game, chance = Game(rules, players, seed, settings, record=True), random.Random(seed)
    while not game.over:
        if game.legal_moves()[0].action == "choose" or game.now.number % 16 == 8:
            asked = question_of(game, game.player, language)
            yield from (asked.prompt, *(offer.words for offer in asked.offers))
            yield from (text for texts in asked.hindrances.values() for text in texts)
        # Else nearly every move would be a lake, for which there are most ways.
        action = chance.choice(sorted({group.name for group in game.position.moves.groups}))
        game.play(chance.choice([move for move in game.legal_moves() if move.action == action]))
    for paragraph in log_of(game, P1, {}, language=language):
        yield from (paragraph.heading, paragraph.why)
        yield from (text for line in paragraph.lines for text in (line.text, line.by))
    ending = ending_of(game, P1, language)
    yield from (ending.result, *ending.remarks, *(row.heading for row in ending.sheet.rows))


def sweep(rules, players, settings, seed, code):
    language = load_language(rules, code) if code else ENGLISH
    said = set(all_that_is_said(rules, players, settings, seed, language))
    assert len(said) > 10
    assert [text for text in said if NOTATION.search(text)] == []
    english = re.compile(r"\b(?:the|and|Player|gains|loses|builds|is|of|you|You|for)\b")
    assert [text for text in said if code and english.search(text)] == []


@pytest.mark.parametrize(
    ("modules", "players", "code"),
    [
        (["duel"], 2, "pl"),
        (["duel.solo"], 2, ""),
        (["suburbia.borders", "suburbia.five_star", "suburbia.nightlife"], 2, ""),
        (["suburbia.dale"], 2, "pl"),
        ([LANTERNS], 3, ""),
    ],
)
def test_no_notation_is_said(shipped, modules, players, code):
    sweep(shipped(*modules), players, {}, 1, code)


@pytest.mark.wide
@pytest.mark.parametrize("part", range(4))
def test_no_notation_is_said_in_any_mix(shipped, part):
    mixes = list(every_mix())
    for seed, (modules, players, settings) in enumerate([*mixes[:7], *mixes[7 + part :: 44]]):
        sweep(shipped(*modules), players, settings, 100 * part + seed, "pl" * (part % 2))


def tells_no_secret(rules, players, seed):
    """Whatever is told to Player 1 names only pieces that they have seen by then."""
    game, chance, seen = Game(rules, players, seed, record=True), random.Random(seed), set()
    names = re.compile("|".join(sorted((x.name for x in rules.components), key=len)[::-1]))
    while True:
        s = game.position
        seen |= {s.name_of(x) for x in s.out() if s.sees(P1, x) or (s.over and s.zone_of(x).owner)}
        moves = (x for x in game.now.trace.entries if isinstance(x, trace.Moved | trace.Shown))
        seen |= {x.name for x in moves if P1 in x.seen_by}
        told = [log_of(game, P1, {}, game.now.number)]
        if s.over:
            ending = ending_of(game, P1)
            told += ending.sheet, [x.name for x in ending.contests]
            told += [causes_of(game, P1, f"{x}.{rules.score.name}") for x in s.players]
        assert set(names.findall(repr(told))) <= seen
        if s.over:
            return
        game.play(chance.choice(game.legal_moves()))


def test_the_news_tells_no_secret(shipped):
    tells_no_secret(shipped("suburbia"), 2, 5)


@pytest.mark.wide
@pytest.mark.parametrize(
    "modules", [["duel"], ["duel.solo"], ["suburbia.inc", "suburbia.five_star"], ["suburbia.dale"]]
)
def test_the_news_tells_no_secret_in_any_game(shipped, modules):
    for seed in range(10):
        tells_no_secret(shipped(*modules), None, seed)


def test_the_page_speaks_of_seats_and_settings_in_the_players_words(serve, visit):
    page = visit(serve("duel.solo", settings={"leader": "Bilkis"}))
    named(page, "New game").click()
    form = page.locator("dialog")
    assert form.get_by_label("Player 2").inner_text() == "played by the rules"
    assert form.get_by_label("Choose on zero").inner_text().split("\n")[1:] == ["yes", "no"]
    assert "The Leader that you play against." in form.inner_text()
    # The rules behind the news are folded away, and so are no part of this.
    for part in (form, page.locator("#news"), page.locator("#question"), page.locator("#table")):
        assert NOTATION.findall(part.inner_text()) == []


def test_a_hidden_piece_is_not_given_away_by_a_copy_that_is_in_sight(masks):
    rules = masks("""
counter cracks = 0
tag old
zone wall { holds: mask, owner: player }
change mask "Wolf" {
  copies: 2
  on dawn: fame +1, cracks +1, add_tag(self, old)
}
""")
    game = do(stopped(rules, "turn"), "move P1.hand + P2.hand + heap to box")
    do(game, 'move "Wolf" to P2.wall, move "Wolf" to P2.hand')
    do(game, "emit dawn")
    assert "Cracks on Wolf: now 1." in sentences(game, viewer=2)
    told = log_of(game, P1, {}, game.now.number), causes_of(game, P1, "P2.fame"), sheet_of(game, P1)
    assert "Player 2 gains" in repr(told) and "Wolf" not in repr(told)
