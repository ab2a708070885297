"""Deck sheets for Tabletop Simulator: a grid of faces, and a matching grid of backs."""

import io
import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import field, frozen
from PIL import Image

from ....dsl.modules.index import is_shipped
from ...credits import credits_of
from .. import geometry
from ..drawing import PAPER, Drawing, Shape
from ..pdf import pixels_of
from ..text.fitting import Paragraph, centred, room_in
from .faces import draw_back
from .looks import Look
from .pages import Cutout, by_size
from .stamps import Stamps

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


def decks_of(cutouts: Sequence[Cutout], stamps: Stamps) -> Iterator[Deck]:
    for kind, of_kind in groupby(cutouts, lambda cutout: cutout.component.kind):
        for alike in by_size(list(of_kind)):
            look = Look(stamps.rules, alike[0].component, stamps.report, stamps.language, stamps)
            # The last place of a sheet is what other players see of a card in a hand.
            spare = [*_colophon(alike, stamps), draw_back(look, is_neutral=True)]
            most = _COLUMNS * _ROWS - len(spare)
            for start in range(0, len(alike), most):
                yield _deck(kind, alike[start : start + most], spare)


def _colophon(cutouts: Sequence[Cutout], stamps: Stamps) -> Iterator[Drawing]:
    """Whose expansion it is, in a place that is never dealt."""
    own = {each.name for each in stamps.rules.expansions if not is_shipped(each.span.source)}
    if credits := [each for each in credits_of(stamps.rules) if each.name in own]:
        width, height = cutouts[0].face.width, cutouts[0].face.height
        outline = geometry.rectangle(width, height)
        words = [Paragraph(each.said(stamps.language), 4, gap=0.5) for each in credits]
        block = centred(words, room_in(outline, 2), 1, height - 1)
        yield Drawing(width, height, (Shape(outline, PAPER), *block.marks))


def _deck(kind: str, cutouts: Sequence[Cutout], spare: Sequence[Drawing]) -> Deck:
    places, face = len(cutouts) + len(spare), cutouts[0].face

    def longest_side(columns: int) -> float:
        return max(columns * face.width, max(2, math.ceil(places / columns)) * face.height)

    columns = min(range(max(2, math.ceil(places / _ROWS)), _COLUMNS + 1), key=longest_side)
    rows = max(2, math.ceil(places / columns))
    per_mm = min(_DOTS_PER_MM, (_MOST_PIXELS - _COLUMNS) / longest_side(columns))
    backs = [cutout.back or cutout.face for cutout in cutouts]
    faces = [cutout.face for cutout in cutouts]
    sheets = (_sheet(side, spare, columns, rows, per_mm) for side in (faces, backs))
    return Deck(kind, columns, rows, len(cutouts), *sheets)


def _sheet(
    sides: list[Drawing], spare: Sequence[Drawing], columns: int, rows: int, per_mm: float
) -> bytes:
    images = {drawing: pixels_of(drawing, per_mm) for drawing in dict.fromkeys([*sides, *spare])}
    width, height = images[sides[0]].size
    sheet = Image.new("RGBA", (columns * width, rows * height))
    for place, drawing in [*enumerate(sides), *enumerate(spare, columns * rows - len(spare))]:
        sheet.paste(images[drawing], (place % columns * width, place // columns * height))
    data = io.BytesIO()
    sheet.save(data, "png", compress_level=3)
    return data.getvalue()
