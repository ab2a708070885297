"""Rules in English. Each expected sentence is what a card with that rule should say."""

import re
from functools import cache
from pathlib import Path

import pytest
from paths import EXAMPLES
from random_rules import random_game

from ludex import load_rules
from ludex.dsl.english import describe, describe_rule, meaning, printed_fields
from ludex.dsl.ir import nodes
from ludex.dsl.ir.rules import parts_of
from ludex.dsl.pipeline import check_rules
from ludex.dsl.translation import face_lines
from ludex.workbench.authoring.show import Face

WORDS = """
    use suburbia
    track smog
    # A player has thrown a party.
    # Reads: {player} throws a party
    event party(player)
    event parade(player)
    event theft(player) { reads: "a coin of {player}'s is stolen" }
    value dear(t: tile) = t.cost > 10
    step spree(n: number) { population +n, money -n }
    counter charges = 0
"""
# Each rule, with the sentence that it should give under it.
CASES = Path(__file__).with_name("sentences")
CODE = re.compile(r"[`_{}=<>|*()\[\]]|\.\.|  |\blet\b|\bnone\b|this piece's|\bP\d\b|\u2060")


def cases(name):
    blocks = (CASES / f"{name}.txt").read_text(encoding="utf-8").split("\n\n")
    found = (block.strip().rpartition("\n> ") for block in blocks if not block.startswith("#"))
    return {rule: said for rule, _, said in found}


PIECES = {
    "tile": (re.sub(r"\n +", "\n", WORDS), "stack: A\n cost: 1"),
    "card": ("use duel", "age: 1"),
    "leader": ("use duel.solo", ""),
}
SENTENCES = {kind: cases(kind) for kind in PIECES}


def component(rules, name):
    return next(each for each in rules.components if each.name == name)


@pytest.fixture(scope="module")
def one_piece_each(tmp_path_factory):
    @cache
    def load(kind):
        words, fields = PIECES[kind]
        rules = enumerate(SENTENCES[kind])
        pieces = (f'{kind} "{n}" {{\n {fields}\n {rule}\n}}' for n, rule in rules)
        path = tmp_path_factory.mktemp("english") / "forms.rules"
        path.write_text("\n".join([words, *pieces]), encoding="utf-8")
        return load_rules(path)

    return load


@pytest.mark.parametrize(("kind", "rule"), [(k, rule) for k in PIECES for rule in SENTENCES[k]])
def test_a_rule_reads_like_a_card_or_asks_for_a_text(kind, rule, one_piece_each):
    rules, wanted = one_piece_each(kind), SENTENCES[kind][rule]
    (line,) = face_lines(rules, component(rules, str(list(SENTENCES[kind]).index(rule))))
    assert (line.text if line.is_plain else "needs a text") == wanted
    assert not CODE.search(line.text)


def test_random_rules_give_no_code_even_where_they_are_not_plain(tmp_path):
    path, lines = tmp_path / "kites.rules", []
    for seed in range(80):
        path.write_text(random_game(seed, confusion=0), encoding="utf-8")
        checked = check_rules([path], warnings=False)
        if not checked.errors:
            lines += face_lines(checked.rules, component(checked.rules, "Odd"))
    assert {line.is_plain for line in lines} == {True, False}
    assert [line.text for line in lines if CODE.search(line.text)] == []


def test_a_meaning_leaves_out_its_reading(one_piece_each):
    events = one_piece_each("tile").events
    assert meaning(events["party"].span) == "A player has thrown a party."
    assert meaning(events["parade"].span) == ""


def test_a_kinds_rules_take_the_components_own_figures(shipped):
    duel = shipped("duel")
    assert describe(duel, component(duel, "The Colossus"))[-2:] == [
        "When this is built: +2 shields.",
        "At final scoring: +3 points.",
    ]
    assert describe(duel, component(duel, "Lumber Yard")) == ["Produces wood."]


def test_a_kinds_rule_is_said_once(rules_from):
    rules = rules_from("""
        use duel
        wonder "Fixed" {
          shields: 1
          on built: coins +2
        }
        card "Worked out" { age: 3, points: 2 * count(own red) }
    """)
    assert describe(rules, component(rules, "Fixed")) == [
        "When this is built: +2 coins, +1 shield."
    ]
    assert describe(rules, component(rules, "Worked out")) == [
        "At final scoring: +2 points for each red card you own."
    ]
    shown = str(Face.of(rules, component(rules, "The Pyramids")))
    assert shown.count("9") == 1


def test_rules_share_a_line_only_if_none_acts_between_them(rules_from):
    rules = rules_from("""
        use duel
        card "A" {
          age: 1
          on built: coins +2
          on built if coins >= 9: points +1
          on built: coins +3
        }
    """)
    assert describe(rules, component(rules, "A")) == [
        "When this is built: +2 coins.",
        "When this is built, if you have at least 9 coins: +1 point.",
        "When this is built: +3 coins.",
    ]


def test_a_goal_says_whose_things_it_measures(rules_from):
    wanted = {
        "count(own lake)": "Have the most lake tiles.",
        "largest_group(own lake)": "Have the largest connected group of lake tiles.",
        "max(t.cost for t in own building)": "Have the highest cost among the buildings you own.",
        "count(rival lake)": "needs a text",
    }
    goals = (f'goal "{most}" {{ most: {most}\n reward: money +1 }}' for most in wanted)
    rules = rules_from("\n".join(["use suburbia", *goals]))
    lines = {most: face_lines(rules, component(rules, most))[0] for most in wanted}
    assert {k: x.text if x.is_plain else "needs a text" for k, x in lines.items()} == wanted


def test_a_decision_card_speaks_of_the_leader(shipped):
    solo = shipped("duel.solo")
    assert describe(solo, component(solo, "Decision 6")) == [
        "The Leader looks from left to right.",
        "The Leader wants its own colour, then red, then green.",
    ]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Builders Guild", "+2 points for each wonder in the city with the most."),
        ("Moneylenders Guild", "+1 point for every 3 coins of the player with the most."),
        ("The Great Library", "choose a drawn progress token, then move the drawn progress tokens"),
    ],
)
def test_nouns_are_not_doubled(shipped, name, words):
    duel = shipped("duel")
    assert words in " ".join(describe(duel, component(duel, name)))


def test_a_kind_may_say_how_it_arrives(rules_from):
    rules = rules_from("""
        use duel
        # Reads: you unearth this
        kind relic { age: number = 1 }
        relic "Urn" {
          on built: coins +1
          on built(x) if x is red: coins +2
        }
    """)
    assert describe(rules, component(rules, "Urn")) == [
        "When you unearth this: +1 coin.",
        "When a red card is built: +2 coins.",
    ]


def test_a_hook_does_not_claim_that_a_paid_build_is_free(rules_from):
    rules = rules_from('use duel\ntoken "T" { on after raise: construct(first(discards)) }')
    assert describe(rules, component(rules, "T")) == [
        "After you build a wonder: build the first card in the discards, free."
    ]


def test_a_field_is_either_described_or_printed(shipped):
    duel = shipped("duel")
    assert printed_fields(duel, component(duel, "Sawmill")) == {"age": "2", "cost": "2"}
    assert describe(duel, component(duel, "Sawmill")) == ["Produces 2 wood."]


def test_the_text_follows_a_house_rule(rules_from):
    rules = rules_from('use suburbia\nchange tile "Suburbs" { on built: population +7 }')
    assert describe(rules, component(rules, "Suburbs")) == ["When this is built: +7 population."]


def test_a_game_with_no_phrases_still_reads():
    rules = load_rules(EXAMPLES / "lanterns.rules")
    assert describe(rules, component(rules, "Ember")) == ["When this is hung: +2 glow."]
    assert describe(rules, component(rules, "Dragon")) == [
        "+3 glow for each adjacent jade lantern."
    ]


@pytest.mark.parametrize(
    "targets",
    [
        ("duel.solo",),
        ("suburbia.borders", "suburbia.five_star", "suburbia.nightlife", "suburbia.dale"),
        *((path,) for path in sorted((EXAMPLES / "expansions").iterdir())),
    ],
    ids=lambda targets: Path(targets[0]).name,
)
def test_every_shipped_rule_is_all_english(targets, shipped):
    rules = shipped(*targets)
    faces = [line for each in rules.components for line in face_lines(rules, each)]
    assert [line.text for line in faces if not line.is_plain] == []
    lines = [line for each in rules.components for line in describe(rules, each)]
    lines += [line.text for line in faces] + [describe_rule(rules, rule) for rule in rules.rules]
    assert [line for line in lines if CODE.search(line)] == []


def test_no_amount_that_a_rule_states_is_dropped(shipped):
    rules = shipped("suburbia.borders", "suburbia.five_star", "suburbia.nightlife")
    for rule in (rule for each in rules.components for rule in each.rules):
        amounts = {
            str(abs(node.amount.value))
            for node in nodes.walk(*parts_of(rule))
            if isinstance(node, nodes.Change) and isinstance(node.amount, nodes.Constant)
        }
        assert amounts <= set(re.findall(r"\d+", describe_rule(rules, rule))), rule.span


def test_deep_nesting_is_described_without_delay(rules_from):
    """Each level once doubled the work, so that this never ended."""
    zones = " + ".join(["own", "market"] * 20)
    rules = rules_from(f'use suburbia\ntile "A" {{ stack: A, cost: count({zones}) }}')
    (line,) = describe(rules, component(rules, "A"))
    assert line.count("market") == 20
