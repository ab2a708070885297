import random

import pytest

from ludex.interpreter.errors import Fault
from ludex.interpreter.model.hexes import (
    Hexes,
    Shape,
    connected,
    distance,
    footprint,
    straight_lines,
)
from ludex.interpreter.model.zones import Board, empty_row


class Piece:
    def __init__(self, shape=None):
        self.shape = shape


A, B, C, D = (Piece() for _ in range(4))
BAR = Shape(covers=((0, 0), (1, 0)), notches=())
COMB = Shape(covers=((-1, 1), (0, 1), (1, 1)), notches=((0, 0), (1, 0)))
NEARBY = [(q, r) for q in range(-12, 13) for r in range(-12, 13)]


def test_a_pile_closes_up_and_opens_up():
    pile = Board((A, B)).adding(C, 1).adding(D, None).without(A)
    assert pile.pieces == (C, B, D)
    assert (pile.place_of(D), pile.at(1), pile.at(4), pile.at(0)) == (3, C, None, None)


@pytest.mark.parametrize("place", [0, 4, (1, 0)])
def test_a_pile_has_no_place_beyond_its_ends(place):
    with pytest.raises(Fault, match="no place"):
        Board((A, B)).adding(C, place)


def test_a_row_keeps_its_gaps_until_it_slides():
    row = empty_row([range(0, 8, 2)]).adding(A, 1).adding(B, 3)
    assert (row.gaps(), row.neighbours(A)) == ([2, 4], [])
    assert row.slid().slots == (None, None, A, B)
    assert row.slid().neighbours(A) == [B]
    assert row.reordered([B, A]).slots == (B, None, A, None)


def test_a_row_fills_its_first_gaps():
    row = empty_row([range(0, 8, 2)]).adding(A, 2)
    assert row.adding_all([B, C]).slots == row.adding(B, None).adding(C, None).slots
    assert row.adding_all([B, C]).slots == (B, A, C, None)
    assert row.adding_all([B, C, D, Piece()]) is None


def test_a_row_refuses_a_taken_place_and_a_piece_too_many():
    row = empty_row([[0]]).adding(A, None)
    with pytest.raises(Fault, match="is taken"):
        row.adding(B, 1)
    with pytest.raises(Fault, match="no empty place"):
        row.adding(B, None)


def test_a_piece_is_uncovered_once_both_below_it_are_gone():
    pyramid = empty_row([[1], [0, 2]]).adding_all([A, B, C])
    assert pyramid.uncovered() == [B, C]
    assert pyramid.turning(1).without(B).uncovered() == [C]
    assert pyramid.without(B).without(C).uncovered() == [A]


def cells_of(board, piece):
    return set(footprint(piece.shape, board.places[piece])[0])


def touch(board, a, b):
    """Straight from the rule: each lies on a cell where the other can be touched."""
    return all(cells_of(board, x) & set(board.beside(y)) for x, y in ((a, b), (b, a)))


def grown(seed, shapes, size):
    rng, board = random.Random(seed), Hexes(blocked=frozenset({(0, -1), (1, -1)}))
    board = board.adding(Piece(), None)
    while len(board.pieces) < size:
        piece = Piece(rng.choice(shapes))
        if sites := board.spaces(piece.shape):
            board = board.adding(piece, rng.choice(sites))
    return board


@pytest.mark.parametrize("seed", range(10))
def test_a_hex_board_knows_its_neighbours_and_its_frontier(seed):
    board = grown(seed, [None, None, None, BAR, COMB], 9)
    board = board.without(board.pieces[seed % 9]) if seed % 2 else board
    for piece in board.pieces:
        expected = [p for p in board.pieces if p is not piece and touch(board, p, piece)]
        assert list(board.neighbours(piece)) == expected
    reach = {cell for piece in board.pieces for cell in board.beside(piece)}
    assert list(board.spaces(None)) == sorted(reach - board.cells.keys() - board.blocked)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shape", [BAR, COMB])
def test_the_sites_of_a_large_piece_are_all_that_fit_and_touch(seed, shape):
    board = grown(seed, [None, None, COMB], 5)
    large = [piece for piece in board.pieces if piece.shape]
    notches = {cell for piece in large for cell in board.beside(piece)}
    expected = []
    for site in ((q, r, turns) for q, r in NEARBY for turns in range(6)):
        body, reach = map(set, footprint(shape, site))
        touched = {board.cells[cell] for cell in reach & board.cells.keys()}
        is_free = not body & (board.cells.keys() | board.blocked | notches)
        if is_free and touched and not (shape.notches and touched.intersection(large)):
            expected.append(site)
    assert list(board.spaces(shape)) == expected


def test_a_hex_board_refuses_blocked_and_taken_cells():
    board = Hexes(blocked=frozenset({(1, 0)})).adding(A, (0, 0))
    with pytest.raises(Fault, match="no place"):
        board.adding(B, (1, 0))
    with pytest.raises(Fault, match="is taken"):
        board.adding(Piece(BAR), (-1, 0, 0))
    assert board.pieces == (A,) and board.at((-1, 0)) is None


def test_distances_groups_and_lines():
    assert [distance((0, 0), cell) for cell in [(0, 0), (2, -1), (2, 1), (-3, 3)]] == [0, 2, 3, 3]
    board = Hexes().adding(A, (0, 0)).adding(B, (1, 0)).adding(C, (2, 0)).adding(D, (2, 1))
    assert connected([A, C, D], board.neighbours) == [[A], [C, D]]
    assert [line for line in straight_lines(board.cells) if line[1:]] == [[A, B, C], [C, D]]
