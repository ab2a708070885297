"""Rules in English. Each expected sentence is what a card with that rule should say."""

import re
from pathlib import Path

import pytest
from paths import EXAMPLES

from ludex import load_rules
from ludex.dsl.english import describe, describe_rule, meaning, printed_fields
from ludex.dsl.ir import nodes
from ludex.dsl.ir.rules import parts_of

WORDS = """
    use suburbia
    track smog
    # A player has thrown a party.
    # Reads: {player} throws a party
    event party(player)
    event parade(player)
    # Reads: a coin of {player}'s is stolen
    event theft(player)
    value dear(t: tile) = t.cost > 10
    step spree(n: number) { population +n, money -n }
    counter charges = 0
"""
SENTENCES = {
    "per adjacent residential: population +2": "+2 population for each adjacent residential.",
    "per adjacent civic|lake: income +1, money -2": (
        "+1 income and -2 money for each adjacent civic or lake."
    ),
    "per rival airport: money +1": "+1 money for each airport tile an opponent owns.",
    "per own building where cost >= 10: money +1": (
        "+1 money for each building you own whose cost is at least 10."
    ),
    "per every tile: smog +it.cost": "For each tile in play: gain smog equal to that tile's cost.",
    "on built: money -2 * count(own lake)": (
        "When this is built: -2 money for each lake tile you own."
    ),
    "on built if money % 2 != 0: smog +owner.seat": (
        "When this is built, if your money is odd: gain smog equal to your seat."
    ),
    "adjust income if amount < 0: =0 then money +amount, smog -amount": (
        "Each fall in your income is cancelled; then lose money equal to what it would have been, "
        "gain smog equal to what it would have been."
    ),
    "on built: choose 2 { a: money +1, b: smog -1, c: income +1 }": (
        "When this is built: choose 2 of these: +1 money; -1 smog; +1 income."
    ),
    "on built: choose up to 1 { pay: money -2, income +1 }": (
        "When this is built: you may choose this: -2 money, +1 income."
    ),
    "on built: money +count(list(b for a in own lake for b in neighbours(a)))": (
        "When this is built: +1 money for each piece next to any lake tile you own "
        "(repeats included)."
    ),
    "on built: money -2 + 1": "When this is built: -1 money.",
    "on built: money *2": "When this is built: set your money to your money times 2.",
    "on built: smog +money / 5": "When this is built: +1 smog for every 5 of your money.",
    "on built: charges +1": "When this is built: +1 charge on this.",
    "on built: spree(3)": "When this is built: +3 population, -3 money.",
    "on built: smog +count(own tile where dear(it))": (
        "When this is built: +1 smog for each tile you own whose cost is more than 10."
    ),
    "on built: for p in opponents: p.money -3": (
        "When this is built: each other player loses 3 money."
    ),
    "on built: choose p in opponents: p.money -3, money +3": (
        "When this is built: choose another player, then that player loses 3 money, "
        "you gain 3 money."
    ),
    "on built: choose { cash: money +6, fame: reputation +2 }": (
        "When this is built: choose one: +6 money; or +2 reputation."
    ),
    "on built: while money > 5: money -5, smog +1": (
        "When this is built: as long as your money is more than 5, -5 money, +1 smog."
    ),
    "on built {\n if money > 5: smog -1\n else: smog +1\n}": (
        "When this is built: if your money is more than 5, -1 smog, otherwise +1 smog."
    ),
    "on built {\n if money > 5: smog -1\n smog +2\n}": (
        "When this is built: if your money is more than 5, -1 smog; +2 smog."
    ),
    "on built if all(t is civic for t in adjacent tile): smog -1": (
        "When this is built, if every adjacent tile is a civic tile: -1 smog."
    ),
    "on built if not (money > 3 and smog < 2): smog +1": (
        "When this is built, if your money is at most 3 or your smog is at least 2: +1 smog."
    ),
    "on built(x) if x is airport and x.owner == owner: money +1": (
        "When an airport tile you own is built: +1 money."
    ),
    "on built(x) if x is airport and x.owner != owner: money +1": (
        "When an airport tile you do not own is built: +1 money."
    ),
    'on built(x) if x is "Farm": money +1': 'When "Farm" is built: +1 money.',
    "on built: money +best(own tile by -arrival).cost": (
        "When this is built: gain money equal to the cost of the tile you own with the lowest "
        "order of arrival."
    ),
    "on built: smog +count(market where place > 5)": (
        "When this is built: +1 smog for each tile in the market whose place is more than 5."
    ),
    "on built: smog +abs(money - income)": (
        "When this is built: gain smog equal to the difference between your money and your income."
    ),
    "on built: choose x in building: add_tag(self, x)": (
        "When this is built: choose residential, commercial, industrial or civic, then give this "
        "that tag."
    ),
    "on smog(p) if p != owner: p.money -amount, money +amount": (
        "On a change in another player's smog: that player loses money equal to the change, "
        "you gain money equal to the change."
    ),
    "on theft: money +1": "When a coin of yours is stolen: +1 money.",
    "on red_line once per game: money +9": "When you cross a red line, once per game: +9 money.",
    "on party: smog +1": "When you throw a party: +1 smog.",
    "on party(p) if p != owner: smog +1": "When another player throws a party: +1 smog.",
    "on parade: smog +1": "On your parade: +1 smog.",
    "on smog if amount > 0: money -1": "On a rise in your smog: -1 money.",
    "adjust price(t) if t is civic: -2": "Your price for a civic tile is 2 lower.",
    "adjust income if cause is airport: +1": (
        "Whenever an airport tile changes your income: +1 on top."
    ),
    "on built: money +max(count(p.own lake) for p in players)": (
        "When this is built: +1 money for each lake tile of the player with the most."
    ),
    "on built: money +max(p.markers for p in players) / 2": (
        "When this is built: +1 money for every 2 investment markers of the player with the most."
    ),
    # Two players need not be all of them.
    "on built: money +max(P1.income, P2.income)": (
        "When this is built: gain money equal to the higher of P1's income and P2's income."
    ),
    "needs: money - 2 >= 3 * (count(adjacent lake) + 2)": (
        "Needs: your money minus 2 is at least 6 plus 3 for each adjacent lake."
    ),
    "adjust price(t): +4 * doubling": "Your price for a piece is raised by 4 (8 if invested).",
    "adjust money if amount < 0: +1": "Each fall in your money is 1 smaller.",
    "adjust smog if cause is airport: =0": (
        "Each change in your smog because of an airport tile is cancelled."
    ),
    "adjust may_invest(p) if p == self: =false": "You may not invest in this.",
    "action vent(n in 1..2) once per turn {\n needs smog > 0\n smog -n\n}": (
        'Action "vent", once per turn, choosing a number from 1 to 2, if your smog is more than 0: '
        "lose smog equal to that number."
    ),
    "needs: count(adjacent lake) >= 1": "Needs: there is an adjacent lake tile.",
    "needs: count(own civic) < 3": "Needs: you own fewer than 3 civic tiles.",
    "only_if: count(players) > 2": "In the game only if there are more than 2 players.",
    "counter charges = 3": "Starts with 3 charges.",
    "on red_line: take_back(self, markers)": (
        "When you cross a red line: take back the markers that this gave and that others gave "
        "for it."
    ),
}


def component(rules, name):
    return next(each for each in rules.components if each.name == name)


@pytest.fixture(scope="module")
def one_tile_each(tmp_path_factory):
    tiles = (f'tile "{n}" {{\n stack: A\n cost: 1\n {rule}\n}}' for n, rule in enumerate(SENTENCES))
    path = tmp_path_factory.mktemp("english") / "forms.rules"
    path.write_text("\n".join([re.sub(r"\n +", "\n", WORDS), *tiles]), encoding="utf-8")
    return load_rules(path)


@pytest.mark.parametrize("rule", SENTENCES)
def test_a_rule_reads_like_a_card(rule, one_tile_each):
    tile = component(one_tile_each, str(list(SENTENCES).index(rule)))
    assert describe(one_tile_each, tile) == [SENTENCES[rule]]


def test_a_meaning_leaves_out_its_reading(one_tile_each):
    assert meaning(one_tile_each.events["party"].span) == "A player has thrown a party."
    assert meaning(one_tile_each.events["parade"].span) == ""


def test_a_kinds_rules_take_the_components_own_figures(shipped):
    duel = shipped("duel")
    assert describe(duel, component(duel, "The Colossus"))[-2:] == [
        "When this is built: +2 shields.",
        "At final scoring: +3 points.",
    ]
    assert describe(duel, component(duel, "Lumber Yard")) == ["Produces wood."]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Builders Guild", "+2 points for each wonder in the city with the most."),
        ("Moneylenders Guild", "+1 point for every 3 coins of the player with the most."),
        ("The Great Library", "choose a drawn token, then move the drawn tokens to the box"),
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
        "After you build a wonder: build the first card in the discards free."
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
    assert describe(rules, component(rules, "Dragon")) == ["+3 glow for each adjacent jade."]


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
    lines = [line for each in rules.components for line in describe(rules, each)]
    lines += [describe_rule(rules, rule) for rule in rules.rules]
    assert [line for line in lines if re.search(r"[`_{}=<>|*]|\.\.|  ", line)] == []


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
