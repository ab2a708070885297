"""What a player is offered, and what each move is said to cost and gain."""

from pathlib import Path

from paths import EXAMPLES

from ludex.workbench.play.log import causes_of
from ludex.workbench.play.offers import previewed, question_of
from ludex.workbench.play.previews import Outcome
from ludex.workbench.play.view import view_of


def offers_of(session):
    game, viewer = session.game, session.viewer
    return {o.text: o for o in previewed(game, viewer, question_of(game, viewer).offers)}


def test_a_cell_shows_the_price_and_the_gains_but_not_the_rest_of_the_turn(sit):
    session = sit("suburbia.lone_architect")
    offers = offers_of(session)
    # A park costs $4 and 1 income, and gains a reputation for each home, shop or factory beside it.
    beside_a_home = offers['build "Community Park" (1, 0)'].outcome
    assert beside_a_home == Outcome((("money", 4),), (("income", -1), ("reputation", 1)))
    # A lake pays $2 for each of its two neighbours, and the turn's growth is no part of it.
    cheapest = session.game.value("market[7].name")
    lake = next(
        o
        for t, o in offers.items()
        if t.startswith(f'lake "{cheapest}"') and "(1, 0)" in t and o.picks[0].id == "market/7"
    )
    assert lake.outcome == Outcome((), (("money", 4),))


def test_a_price_is_told_apart_from_a_gain_on_the_same_track(sit):
    session = sit("suburbia.lone_architect")
    lakes = [o for o in offers_of(session).values() if o.action == "lake"]
    dearest = next(o for o in lakes if [pick.id for pick in o.picks] == ["market/1", "(1, 0)"])
    assert dearest.outcome == Outcome((("money", 10),), (("money", 4),))


def test_a_large_piece_is_offered_with_the_cells_that_it_would_cover(sit):
    session = sit("suburbia.borders", "suburbia.lone_architect")
    sites = [o.picks[1] for o in offers_of(session).values() if o.action == "lake_border"]
    assert {(site.zone, len(site.cells)) for site in sites} == {("P1.borough", 5)}
    assert len({site.turns for site in sites}) > 1


def test_a_move_that_would_end_the_game_says_so(sit):
    game = (session := sit("duel", people=2)).game
    while game.legal_moves()[0].action == "choose":
        game.play(game.legal_moves()[0])
    game.put("Guard Tower", "layout", 20)
    game.set("pawn = 8")
    outcome = offers_of(session)['build "Guard Tower"'].outcome
    assert outcome.remark == "Player 1 wins (military)"
    assert outcome.gains[0] == ("shield", 1)


def test_a_number_is_traced_to_the_rule_and_the_move_behind_it(sit):
    session = sit("suburbia.lone_architect")
    session.play(session.game.move("build", "Community Park", (1, 0)))
    (change,) = causes_of(session.game, session.viewer, "P1.reputation")
    assert (change.before, change.after) == ("1", "2")
    rule, *_, move = change.reasons
    assert rule.text == "Community Park"
    assert rule.rule.startswith("per adjacent") and "tiles.rules:" in rule.at
    assert move.text == "Player 1 builds the Community Park."


def test_a_tableau_keeps_its_shape_and_its_face_down_places(sit):
    session = sit("duel.solo")
    layout = next(z for z in view_of(session.game, 1).shared.zones if z.label == "layout")
    assert [sum(slot.row == row for slot in layout.slots) for row in range(1, 6)] == [2, 3, 4, 5, 6]
    assert {slot.row for slot in layout.slots if slot.face is None} == {2, 4}
    assert [slot.place for slot in layout.slots if not slot.covered] == [*map(str, range(15, 21))]


def test_a_piece_that_cannot_be_taken_says_why(sit):
    game = sit("suburbia.lone_architect").game
    game.put("Casino", "market", 1)
    hindrances = question_of(game, game.player).hindrances
    # The Casino costs $22, and the first place adds $10.
    assert hindrances["market/1"] == ["Build: You need 32 money and have 15."]


def test_a_number_that_names_an_empty_place_lights_that_place(sit):
    session = sit(str(EXAMPLES / "lanterns.rules"))
    places = {offer.picks[1].id for offer in offers_of(session).values() if offer.action == "hang"}
    assert places == {f"P1.line/{n}" for n in range(1, 5)}


def test_a_roll_of_a_die_is_called_luck_even_if_both_tries_agree(sit):
    Path("dice.rules").write_text('use "masks.rules"\naction roll in turn: fame +random([3, 3])\n')
    outcome = offers_of(sit("dice.rules"))["roll"].outcome
    assert outcome == Outcome((), (("fame", 3),), "luck may change this")


def test_what_a_piece_takes_away_is_no_part_of_the_price(sit):
    outcome = offers_of(sit("suburbia.lone_architect"))['invest "Community Park"'].outcome
    costs = (("money", 4), ("investment marker", 1))
    assert outcome == Outcome(costs, (("income", -1), ("reputation", 2)))
