"""Draws a zone of each shape. Every place is labelled as a scenario would write it."""

from collections.abc import Sequence
from itertools import groupby

from attrs import evolve, frozen

from ....dsl.ir.rules import Rules
from ....interpreter.queries import Board, Piece, Place, Position, footprint
from .. import geometry
from ..drawing import Drawing, Mark, Outline, Placed, Shape
from .miniatures import HEIGHT, face_down, face_up, laden, look_of, small_outline, vacancy

_GAP = 1.5
_HEX = 26
_BLOCKED = "#dcdcdc"
_LONGEST_PILE = 120


@frozen
class Zones:
    rules: Rules
    position: Position
    # Rows and piles wrap at this width.
    width: float

    def draw(self, board: Board, hidden: bool) -> Drawing:
        if board.zone.declared.shape == "hex":
            return self._hexes(board, hidden)
        if board.slots[0].row:
            return self._row(board, hidden)
        if hidden:
            top = self._piece(board.pieces[0], f"pile of {len(board.pieces)}", hidden)
            return laden(top, self.position, list(board.carried))
        return self._pile(board.pieces)

    def _laden(self, drawing: Drawing, board: Board, place: Place, piece: Piece | None) -> Drawing:
        return laden(drawing, self.position, self.position.carried_at(board, place, piece))

    def _piece(
        self,
        piece: Piece,
        place: str,
        hidden: bool,
        outline: Outline | None = None,
        thick: bool = False,
    ) -> Drawing:
        look = look_of(self.rules, self.position, piece)
        outline = outline or small_outline(look)
        is_public = all(self.position.sees(player, piece) for player in self.position.players)
        if (hidden or self.position.is_face_down(piece)) and not is_public:
            return face_down(look, outline, place)
        return face_up(look, self.position, piece, outline, place, thick)

    def _pile(self, pieces: Sequence[Piece]) -> Drawing:
        def likeness(entry: tuple[int, Piece]) -> object:
            s, piece = self.position, entry[1]
            now = s.placement(piece)
            return (
                now.component,
                now.tags,
                s.counters(piece),
                s.is_face_down(piece),
                s.carried_by(piece),
            )

        runs = [list(alike) for _, alike in groupby(enumerate(pieces, 1), likeness)]
        drawings = [
            laden(
                self._piece(
                    piece, f"at {first} to {rest[-1][0]}" if rest else f"at {first}", False
                ),
                self.position,
                self.position.carried_by(piece),
            )
            for (first, piece), *rest in runs[:_LONGEST_PILE]
        ]
        if more := sum(map(len, runs[_LONGEST_PILE:])):
            drawings.append(vacancy(geometry.rectangle(HEIGHT, HEIGHT), f"and {more} more"))
        return shelved(drawings, self.width, _GAP)

    def _row(self, board: Board, hidden: bool) -> Drawing:
        outline = geometry.rectangle(HEIGHT, HEIGHT)
        if board.pieces:
            outline = small_outline(look_of(self.rules, self.position, board.pieces[0]))
        is_tableau = len({slot.row for slot in board.slots}) > 1
        uncovered = board.uncovered if is_tableau else ()
        drawings = [
            self._piece(piece, f"at {place}", hidden or is_down, None, piece in uncovered)
            if piece
            else vacancy(outline, f"at {place}")
            for place, piece, is_down, *_ in board.slots
        ]
        drawings = [
            self._laden(one, board, slot.place, slot.piece)
            for one, slot in zip(drawings, board.slots, strict=True)
        ]
        if not is_tableau:
            return shelved(drawings, self.width, _GAP)
        half = (max(one.width for one in drawings) + _GAP) / 2
        left = min(slot.column for slot in board.slots)
        return together(
            [
                Placed(one, (slot.column - left) * half, (slot.row - 1) * (HEIGHT + _GAP))
                for one, slot in zip(drawings, board.slots, strict=True)
            ]
        )

    def _hexes(self, board: Board, hidden: bool) -> Drawing:
        hexagon = geometry.at_origin(geometry.hexes([(0, 0)], _HEX))
        free = list(dict.fromkeys([*board.spaces, *board.marked_cells]))
        # A large piece may bar cells that it only partly covers.
        barred = sorted({*board.blocked, *(cell for slot in board.slots for cell in slot.cells)})
        marks: list[Mark] = [Shape(geometry.hexes(barred, _HEX), _BLOCKED)]

        def at(cell: tuple[int, ...], drawing: Drawing) -> Placed:
            x, y = geometry.centre_of(cell, _HEX)
            return Placed(drawing, x - drawing.width / 2, y - drawing.height / 2)

        for cell in free:
            empty = vacancy(hexagon, self.position.show(cell))
            marks.append(at(cell, self._laden(empty, board, cell, None)))
        for place, piece, *_ in board.slots:
            assert piece is not None and isinstance(place, tuple)
            if piece.shape:
                large = self._large(piece, place, hidden)
                marks.append(evolve(large, drawing=self._laden(large.drawing, board, place, piece)))
            else:
                small = self._piece(piece, self.position.show(place), hidden, hexagon)
                marks.append(at(place, self._laden(small, board, place, piece)))
        box = geometry.bounds(geometry.hexes([*barred, *free], _HEX))
        whole = Drawing(box.width, box.height, tuple(marks))
        return Drawing(box.width, box.height, (Placed(whole, -box.left, -box.top),))

    def _large(self, piece: Piece, place: tuple[int, ...], hidden: bool) -> Placed:
        body, reach = footprint(piece.shape, place)
        notches = reach if piece.shape and piece.shape.notches else ()
        outline, angle = geometry.large_piece(body, notches, _HEX)
        if 90 < angle <= 270:
            # Its name is never upside down.
            outline, angle = geometry.turned(outline, 180), angle - 180
        box = geometry.bounds(outline)
        ((corner,),) = geometry.turned((((box.left, box.top),),), angle)
        drawing = self._piece(piece, self.position.show(place), hidden, geometry.at_origin(outline))
        return Placed(drawing, *corner, angle)


def shelved(drawings: Sequence[Drawing], width: float, gap: float) -> Drawing:
    """Side by side, like words, in as many rows as it takes."""
    placed: list[Placed] = []
    x = top = bottom = 0.0
    for drawing in drawings:
        if x and x + drawing.width > width:
            x, top = 0, bottom + gap
        placed.append(Placed(drawing, x, top))
        x, bottom = x + drawing.width + gap, max(bottom, top + drawing.height)
    return together(placed)


def together(placed: Sequence[Placed]) -> Drawing:
    width = max((one.x + one.drawing.width for one in placed), default=0)
    height = max((one.y + one.drawing.height for one in placed), default=0)
    return Drawing(width, height, tuple(placed))
