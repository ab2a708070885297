"""The picture of a position."""

import math
import random
from xml.etree import ElementTree

import pytest
from paths import EXAMPLES

from ludex import Game, load_rules
from ludex.workbench.render import geometry
from ludex.workbench.render.drawing import Placed, Shape, Text
from ludex.workbench.render.position.picture import draw_position, position_svg


def pieces_in(drawing, place=lambda outline: outline):
    """The words on each piece and empty place, and its outline in the whole picture."""
    shapes = [mark for mark in drawing.marks if isinstance(mark, Shape)]
    if shapes and (lines := [mark.text for mark in drawing.marks if isinstance(mark, Text)]):
        yield " ".join(lines), place(shapes[-1].outline)
    for mark in drawing.marks:
        if isinstance(mark, Placed):
            yield from pieces_in(
                mark.drawing,
                lambda o, m=mark: place(geometry.moved(geometry.turned(o, m.angle), m.x, m.y)),
            )


def outline_of(game, words):
    return next(outline for said, outline in pieces_in(draw_position(game)) if said.endswith(words))


def texts_of(game):
    return [text.text for text in ElementTree.fromstring(position_svg(game)).findall(".//{*}text")]


def test_the_pyramid_hides_its_face_down_cards(shipped):
    game = Game(shipped("duel"))
    while game.value("count(offer)"):
        game.play(game.legal_moves()[0])
    game.put("Stone Pit", "layout", 3)
    game.put("Altar", "layout", 15)
    places = [said for said, _ in pieces_in(draw_position(game))]
    down = [int(said.split()[-1]) for said in places if said.startswith("face down")]
    assert down == [3, 4, 5, 10, 11, 12, 13, 14]
    assert "blue Altar points 3 at 15" in places
    assert "Stone Pit" not in position_svg(game)
    covered, left, right = (geometry.bounds(outline_of(game, f" at {n}")) for n in (10, 15, 16))
    assert covered.left == pytest.approx((left.left + right.left) / 2)
    assert covered.bottom < left.top


def test_every_hex_and_free_cell_shows_its_coordinates(shipped):
    game = Game(shipped("suburbia"))
    cells = [said for said, _ in pieces_in(draw_position(game)) if said.endswith(")")]
    free = ["(-1, 1)", "(-1, 2)", "(-1, 3)", "(0, 3)", "(1, 0)", "(1, 1)", "(1, 2)"]
    built = [
        "residential Suburbs (0, 0)",
        "civic Community Park (0, 1)",
        "industrial Heavy Factory (0, 2)",
    ]
    assert cells == 2 * [*free, *built]


@pytest.mark.parametrize("turns", range(6))
def test_a_border_meets_the_hex_in_its_notch_along_two_sides(shipped, turns):
    game = Game(shipped("suburbia.borders"))
    game.put("Farm", "P1.borough", (0, 8))
    game.put("Bay", "P1.borough", (0, 8, turns))
    (hexagon,), (border,) = outline_of(game, "(0, 8)"), outline_of(game, f"(0, 8, {turns})")
    assert sum(math.dist(a, b) < 0.01 for a in hexagon for b in border) == 3


def test_tracks_and_counters_are_shown_but_not_bookkeeping(shipped):
    game = Game(shipped("suburbia"))
    game.set("P2.money = 77")
    game.set("first(P1.borough).invested = true")
    texts = texts_of(game)
    assert texts[texts.index("P2") :][:3] == ["P2", "money", "77"]
    assert texts.count("INVESTED") == 1
    assert "extra_turns" not in texts and "box" not in texts


def test_a_third_game_is_drawn_from_start_to_end():
    game = Game(load_rules(EXAMPLES / "lanterns.rules"))
    assert {"Lanterns: P1 to move", "river", "pile of 11", "glow"} <= set(texts_of(game))
    chance = random.Random(0)
    while not game.over:
        game.play(chance.choice(game.legal_moves()))
    assert texts_of(game)[0].startswith(f"Lanterns: won by {game.winners[0]}")
