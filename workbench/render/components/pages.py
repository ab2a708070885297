"""Arranges pieces on paper, with cut marks, and their backs where a duplex printer needs them."""

from collections.abc import Iterator, Sequence

from attrs import Factory, define, frozen

from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.ir.rules import Component, Rules
from ....dsl.translation import ENGLISH, Language
from ...credits import credits_of
from ..drawing import FAINT, Drawing, Line, Mark, Placed, Point
from ..text.fitting import Paragraph, label, ragged

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_MARGIN = 10
_FOOT = 15
# Between two grids there is room for the cut marks of both.
_BETWEEN = 12
_MARK_GAP, _MARK_END = 1, 5
_RULER = 50
_TINY = 1e-6


@frozen
class Cutout:
    """One copy of a component."""

    component: Component
    face: Drawing
    back: Drawing | None


@frozen
class Press:
    """How the sheets are to be printed."""

    paper: str = "a4"
    bleed: float = 0
    backs: bool = False
    # How far the backs are moved to the right and down, as they are seen.
    offset: Point = (0, 0)
    language: Language = ENGLISH
    leaflet: bool = True


@frozen
class _Grid:
    """Pieces of one size, in rows. Cells include the bleed."""

    cutouts: Sequence[Cutout]
    columns: int
    width: float
    height: float
    sideways: bool
    top: float

    @property
    def rows(self) -> int:
        return -(-len(self.cutouts) // self.columns)


@define
class _Page:
    grids: list[_Grid] = Factory(list[_Grid])
    free_from: float = _MARGIN


def pages_of(cutouts: Sequence[Cutout], rules: Rules, press: Press) -> list[Drawing]:
    """Each page of faces is followed by its backs, if there are any, for a long-edge flip."""
    (width, height), bleed, language = PAPERS[press.paper], press.bleed, press.language
    pages, drawings = _filled(cutouts, press.paper, bleed), list[Drawing]()
    for number, page in enumerate(pages, 1):
        place = language.phrase("sheet {page} of {pages}", page=number, pages=len(pages))
        caption = f"{language.name(rules.name)} · {place}"
        credits = credits_of(rules, [x.component for grid in page.grids for x in grid.cutouts])
        words = [caption, *(credit.said(language) for credit in credits)]
        marks = (
            *(mark for grid in page.grids for mark in _pieces(grid, width, bleed, backs=False)),
            *(mark for grid in page.grids for mark in _cut_marks(grid, width, bleed)),
            footnote(words, _MARGIN, width - 2 * _MARGIN - _RULER - 5, height),
            *_ruler(width, height, language),
        )
        drawings.append(Drawing(width, height, marks, caption))
        if backs := [m for grid in page.grids for m in _pieces(grid, width, bleed, backs=True)]:
            moved = Placed(Drawing(width, height, tuple(backs)), *press.offset)
            title = language.phrase("{sheet}, backs", sheet=caption)
            drawings.append(Drawing(width, height, (moved,), title))
    return drawings


def footnote(words: Sequence[str], left: float, width: float, paper_height: float) -> Mark:
    """It has two lines, under the cut marks, and gets smaller to keep to them."""
    text = " · ".join(word[:200] for word in words)
    sizes = (ragged(Paragraph(text, size, colour=FAINT), width) for size in (2.4, 2.2, 2.0, 1.5))
    fitting = next((each for each in sizes if each.height < 5.6), None)
    if fitting is None:
        return footnote([*words[:-2], "…"], left, width, paper_height)
    return Placed(fitting, left, paper_height - 7 - fitting.height / 2)


def by_size(cutouts: Sequence[Cutout]) -> list[list[Cutout]]:
    groups: dict[tuple[float, float], list[Cutout]] = {}
    for cutout in cutouts:
        size = round(cutout.face.width, 2), round(cutout.face.height, 2)
        groups.setdefault(size, []).append(cutout)
    return list(groups.values())


def _filled(cutouts: Sequence[Cutout], paper: str, bleed: float) -> list[_Page]:
    across, foot = PAPERS[paper][0] - 2 * _MARGIN + _TINY, PAPERS[paper][1] - _FOOT + _TINY
    pages: list[_Page] = []
    for waiting in by_size(cutouts):
        width, height = waiting[0].face.width + 2 * bleed, waiting[0].face.height + 2 * bleed
        upright = (across // width) * ((foot - _MARGIN) // height)
        turned = (across // height) * ((foot - _MARGIN) // width)
        if not (upright or turned):
            raise _too_large(waiting[0], paper, bleed)
        if sideways := upright < min(turned, len(waiting)):
            width, height = height, width
        columns = int(across // width)
        while waiting:
            page = next((page for page in pages if page.free_from + height <= foot), None)
            if page is None:
                pages.append(page := _Page())
            count = columns * max(1, int((foot - page.free_from) // height))
            here, waiting = waiting[:count], waiting[count:]
            grid = _Grid(here, min(columns, len(here)), width, height, sideways, page.free_from)
            page.grids.append(grid)
            page.free_from += grid.rows * height + _BETWEEN
    return pages


def _pieces(grid: _Grid, paper_width: float, bleed: float, backs: bool) -> Iterator[Mark]:
    left = (paper_width - grid.columns * grid.width) / 2
    width, height = grid.width - 2 * bleed, grid.height - 2 * bleed
    for index, cutout in enumerate(grid.cutouts):
        row, column = divmod(index, grid.columns)
        x, y = left + column * grid.width + bleed, grid.top + row * grid.height + bleed
        if not backs:
            yield (
                Placed(cutout.face, x + width, y, 90)
                if grid.sideways
                else Placed(cutout.face, x, y)
            )
        elif back := cutout.back:
            # Seen from behind, left is right and a clockwise turn is an anticlockwise one.
            x = paper_width - x - width
            yield Placed(back, x, y + height, -90) if grid.sideways else Placed(back, x, y)


def _cut_marks(grid: _Grid, paper_width: float, bleed: float) -> Iterator[Line]:
    left = (paper_width - grid.columns * grid.width) / 2
    right, bottom = paper_width - left, grid.top + grid.rows * grid.height

    def cuts(start: float, step: float, count: int) -> list[float]:
        edges = (
            start + cell * step + inset for cell in range(count) for inset in (bleed, step - bleed)
        )
        return sorted({round(edge, 4) for edge in edges})

    for x in cuts(left, grid.width, grid.columns):
        yield Line((x, grid.top - _MARK_GAP), (x, grid.top - _MARK_END))
        yield Line((x, bottom + _MARK_GAP), (x, bottom + _MARK_END))
    for y in cuts(grid.top, grid.height, grid.rows):
        yield Line((left - _MARK_GAP, y), (left - _MARK_END, y))
        yield Line((right + _MARK_GAP, y), (right + _MARK_END, y))


def _ruler(width: float, height: float, language: Language) -> Iterator[Mark]:
    y, left = height - 5.6, width - _MARGIN - _RULER
    words = language.phrase("At 100%, this line is {n} mm.", n=_RULER)
    yield label(words, left + _RULER / 2, y - 2.6, 2.4, _RULER, colour=FAINT)
    yield Line((left, y), (left + _RULER, y))
    for tick in range(0, _RULER + 1, 10):
        yield Line((left + tick, y - 0.8), (left + tick, y + 0.8))


def _too_large(cutout: Cutout, paper: str, bleed: float) -> LudexError:
    face, (width, height) = cutout.face, PAPERS[paper]
    message = (
        f'"{cutout.component.name}" is {face.width + 2 * bleed:.0f} by '
        f"{face.height + 2 * bleed:.0f} mm{' with its bleed' if bleed else ''}, and "
        f"{paper.title()} paper has room for {width - 2 * _MARGIN:.0f} by "
        f"{height - _MARGIN - _FOOT:.0f}"
    )
    help = "give it a smaller print_size"
    return LudexError(Diagnostic("too-large", message, cutout.component.span, help))
