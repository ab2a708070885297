import random

import pytest

from ludex.interpreter.errors import Fault
from ludex.interpreter.model.hexes import Hexes, connected, distance, footprint, straight_lines
from ludex.interpreter.model.pieces import Shape
from ludex.interpreter.model.zones import Pile, Tableau


class Piece:
    def __init__(self, shape=None):
        self.shape = shape


A, B, C, D = (Piece() for _ in range(4))
BAR = Shape(covers=((0, 0), (1, 0)), notches=())
COMB = Shape(covers=((-1, 1), (0, 1), (1, 1)), notches=((0, 0), (1, 0)))
NEARBY = [(q, r) for q in range(-12, 13) for r in range(-12, 13)]


def holding(layout, *placed):
    for piece, place in placed:
        layout.add(piece, place)
    return layout


def in_order(layout):
    return [slot.piece for slot in layout.slots()]


def test_a_pile_closes_up_and_opens_up():
    pile = holding(Pile([A, B]), (C, 1), (D, None))
    pile.remove(A)
    assert pile.pieces() == (C, B, D)
    assert (pile.place_of(D), pile.at(1), pile.at(4), pile.at(0)) == (3, C, None, None)


@pytest.mark.parametrize("place", [0, 4, (1, 0)])
def test_a_pile_has_no_place_beyond_its_ends(place):
    with pytest.raises(Fault, match="no place"):
        Pile([A, B]).add(C, place)


def test_a_row_keeps_its_gaps_until_it_slides():
    row = holding(Tableau.of_one_row(4), (A, 1), (B, 3))
    assert (row.gaps(), row.neighbours(A)) == ((2, 4), ())
    row.reorder([B, A])
    assert in_order(row) == [B, None, A, None]
    row.slide()
    assert (in_order(row), row.neighbours(A)) == ([None, None, B, A], (B,))


def test_a_row_fills_its_first_gaps():
    row = holding(Tableau.of_one_row(4), (A, 2), (B, None), (C, None))
    assert (in_order(row), row.room()) == ([B, A, C, None], 1)


def test_a_row_refuses_a_taken_place_and_a_piece_too_many():
    row = holding(Tableau.of_one_row(1), (A, None))
    with pytest.raises(Fault, match="is taken"):
        row.add(B, 1)
    with pytest.raises(Fault, match="no empty place"):
        row.add(B, None)


def test_a_piece_is_uncovered_once_both_below_it_are_gone():
    pyramid = holding(Tableau.of_rows([[1], [0, 2]]), (A, None), (B, None), (C, None))
    assert pyramid.uncovered() == (B, C)
    pyramid.remove(B)
    assert pyramid.uncovered() == (C,)
    pyramid.remove(C)
    assert pyramid.uncovered() == (A,)


@pytest.mark.parametrize("empty", [Pile, lambda: Tableau.of_one_row(3), lambda: Hexes.without([])])
def test_a_copy_is_its_own(empty):
    layout = holding(empty(), (A, None), (B, None))
    before = layout.slots(), layout.neighbours(A), layout.spaces(None)
    other = holding(layout.copy(), (C, None))
    other.turn(A, face_down=True)
    other.remove(B)
    assert (layout.slots(), layout.neighbours(A), layout.spaces(None)) == before
    assert other.pieces() == (A, C)


def cells_of(board, *pieces):
    return {cell for piece in pieces for cell in board.slot_of(piece).cells}


def touch(board, a, b):
    """Straight from the rule: each lies on a cell where the other can be touched."""
    return all(cells_of(board, x) & set(board.beside(y)) for x, y in ((a, b), (b, a)))


def grown(seed, shapes, size):
    rng, board = random.Random(seed), Hexes.without([(0, -1), (1, -1)])
    board.add(Piece(), None)
    while len(board.pieces()) < size:
        piece = Piece(rng.choice(shapes))
        if sites := board.spaces(piece.shape):
            board.add(piece, rng.choice(sites))
    return board


@pytest.mark.parametrize("seed", range(10))
def test_a_hex_board_knows_its_neighbours_and_its_frontier(seed):
    board = grown(seed, [None, None, None, BAR, COMB], 9)
    if seed % 2:
        board.remove(board.pieces()[seed % 9])
    for piece in board.pieces():
        expected = [p for p in board.pieces() if p is not piece and touch(board, p, piece)]
        assert list(board.neighbours(piece)) == expected
    reach = {cell for piece in board.pieces() for cell in board.beside(piece)}
    assert list(board.spaces(None)) == sorted(
        reach - cells_of(board, *board.pieces()) - board.blocked()
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shape", [BAR, COMB])
def test_the_sites_of_a_large_piece_are_all_that_fit_and_touch(seed, shape):
    board = grown(seed, [None, None, COMB], 5)
    large = [piece for piece in board.pieces() if piece.shape]
    notches = {cell for piece in large for cell in board.beside(piece)}
    covered, expected = cells_of(board, *board.pieces()), []
    for site in ((q, r, turns) for q, r in NEARBY for turns in range(6)):
        body, reach = map(set, footprint(shape, site))
        touched = {board.at(cell) for cell in reach & covered}
        is_free = not body & (covered | board.blocked() | notches)
        if is_free and touched and not (shape.notches and touched.intersection(large)):
            expected.append(site)
    assert list(board.spaces(shape)) == expected


def test_a_hex_board_refuses_blocked_and_taken_cells():
    board = holding(Hexes.without([(1, 0)]), (A, (0, 0)))
    with pytest.raises(Fault, match="no place"):
        board.add(B, (1, 0))
    with pytest.raises(Fault, match="is taken"):
        board.add(Piece(BAR), (-1, 0, 0))
    assert board.pieces() == (A,) and board.at((-1, 0)) is None


def test_distances_groups_and_lines():
    assert [distance((0, 0), cell) for cell in [(0, 0), (2, -1), (2, 1), (-3, 3)]] == [0, 2, 3, 3]
    board = holding(Hexes.without([]), (A, (0, 0)), (B, (1, 0)), (C, (2, 0)), (D, (2, 1)))
    cells = {slot.place: slot.piece for slot in board.slots()}
    assert connected([A, C, D], board.neighbours) == [[A], [C, D]]
    assert [line for line in straight_lines(cells) if line[1:]] == [[A, B, C], [C, D]]
