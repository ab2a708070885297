"""Deck sheets for Tabletop Simulator: a grid of faces, and a matching grid of backs."""

import io
import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import field, frozen
from PIL import Image

from ..drawing import Drawing
from ..pdf import pixels_of
from .pages import Cutout, by_size

_COLUMNS, _ROWS = 10, 7
_MOST_PIXELS = 4096
_DOTS_PER_MM = 300 / 25.4


@frozen
class Deck:
    """Its columns, rows and count are what the game's Custom Deck dialog asks for."""

    kind: str
    columns: int
    rows: int
    count: int
    faces: bytes = field(repr=False)
    backs: bytes = field(repr=False)


def decks_of(cutouts: Sequence[Cutout]) -> Iterator[Deck]:
    # The last place of a sheet is what other players see of a card in a hand.
    most = _COLUMNS * _ROWS - 1
    for kind, of_kind in groupby(cutouts, lambda cutout: cutout.component.kind):
        for alike in by_size(list(of_kind)):
            for start in range(0, len(alike), most):
                yield _deck(kind, alike[start : start + most])


def _deck(kind: str, cutouts: Sequence[Cutout]) -> Deck:
    places, face = len(cutouts) + 1, cutouts[0].face

    def longest_side(columns: int) -> float:
        return max(columns * face.width, max(2, math.ceil(places / columns)) * face.height)

    columns = min(range(max(2, math.ceil(places / _ROWS)), _COLUMNS + 1), key=longest_side)
    rows = max(2, math.ceil(places / columns))
    per_mm = min(_DOTS_PER_MM, (_MOST_PIXELS - _COLUMNS) / longest_side(columns))
    backs = [cutout.back or cutout.face for cutout in cutouts]
    faces = [cutout.face for cutout in cutouts]
    sheets = (_sheet(side, backs[0], columns, rows, per_mm) for side in (faces, backs))
    return Deck(kind, columns, rows, len(cutouts), *sheets)


def _sheet(sides: list[Drawing], hidden: Drawing, columns: int, rows: int, per_mm: float) -> bytes:
    images = {drawing: pixels_of(drawing, per_mm) for drawing in dict.fromkeys([*sides, hidden])}
    width, height = images[sides[0]].size
    sheet = Image.new("RGBA", (columns * width, rows * height))
    for place, drawing in [*enumerate(sides), (columns * rows - 1, hidden)]:
        sheet.paste(images[drawing], (place % columns * width, place // columns * height))
    data = io.BytesIO()
    sheet.save(data, "png", compress_level=3)
    return data.getvalue()
