"""The pages that go with the pieces: the rules that stand on none of them, and the key."""

import textwrap
from collections.abc import Iterator, Sequence

from ....dsl.ir.rules import Component
from ....dsl.modules.index import is_shipped
from ...credits import Credit
from ..drawing import FAINT, INK, Drawing, Line, Mark, Placed
from ..text.fitting import MOST_LETTERS, Paragraph, ragged
from .legend import Explained, legend_of
from .looks import capitalised
from .pages import PAPERS, footnote
from .pictograms import Glyph
from .rulebook import Entry, Rulebook
from .stamps import Stamps

_MARGIN, _FOOT = 18, 20
_BODY, _KEY = 3.6, 3.2
# An icon, and the column that it stands in.
_ICON, _GUTTER = 4.8, 11
_SPACE = 1.8


def leaflet_of(
    components: Sequence[Component], stamps: Stamps, credits: Sequence[Credit], paper: str
) -> list[Drawing]:
    """`stamps` has drawn these components. There is no page if there is nothing to say."""
    rules, language = stamps.rules, stamps.language
    width, height = PAPERS[paper]
    across, book = width - 2 * _MARGIN, Rulebook(rules, language, stamps.report)
    parts = [
        (section.title, [x for entry in section.entries for x in _entry(entry, stamps, across)])
        for section in book.sections()
    ]
    notes = [x for entry in book.notes(components) for x in _entry(entry, stamps, across, _KEY)]
    parts += [
        (language.phrase("Key to the icons"), list(_key(legend_of(stamps), across))),
        (language.phrase("Notes"), notes),
    ]
    strips = [x for title, body in parts if body for x in _under(title, body, across)]
    if not strips and not any(x.note for x in rules.expansions if not is_shipped(x.span.source)):
        return []
    pages = _paged([*_title(stamps, credits, across), *strips], height - _MARGIN - _FOOT)
    drawings: list[Drawing] = []
    for number, marks in enumerate(pages, 1):
        place = language.phrase("rules, page {page} of {pages}", page=number, pages=len(pages))
        caption = f"{language.name(rules.name)} · {place}"
        foot = footnote([caption, *(x.said(language) for x in credits)], _MARGIN, across, height)
        body = Placed(Drawing(across, height, tuple(marks)), _MARGIN, _MARGIN)
        drawings.append(Drawing(width, height, (body, foot), caption))
    return drawings


def _title(stamps: Stamps, credits: Sequence[Credit], width: float) -> Iterator[Drawing]:
    rules, language = stamps.rules, stamps.language
    own = [each for each in rules.expansions if not is_shipped(each.span.source)]
    game = language.name(rules.name)
    title = ", ".join(language.name(each.name) for each in own) or game
    yield ragged(Paragraph(title[:200], 8, True), width)
    is_named = len(own) == 1
    lines = [capitalised(credit.details(language)) for credit in credits[:is_named]]
    lines += [credit.said(language) for credit in credits[is_named:]]
    lines += [language.phrase("For {game}.", game=game)] if own else []
    for line in lines:
        yield from _paragraphs(line, _BODY, width, colour=FAINT)
    for each in own:
        yield from _paragraphs(language.text(each.note), _BODY, width)


def _paragraphs(
    text: str, size: float, width: float, bold: bool = False, colour: str = INK
) -> Iterator[Drawing]:
    """In pieces that each fit on a page."""
    for piece in textwrap.wrap(text, MOST_LETTERS // 2, break_on_hyphens=False):
        yield ragged(Paragraph(piece, size, bold, colour), width)


def _entry(entry: Entry, stamps: Stamps, width: float, size: float = _BODY) -> Iterator[Drawing]:
    inner = width - _GUTTER
    name = list(_paragraphs(entry.name, size, inner, bold=True))
    first, *others = [*name, *_paragraphs(" ".join(entry.sentences), size, inner)]
    if name and others:
        first = _stacked(first, others.pop(0), 0)
    icon = stamps.sign(Glyph(entry.icon)) if entry.icon else None
    yield _beside(icon, first, is_centred=False)
    yield from (_beside(None, each, is_centred=False) for each in others)


def _key(entries: Sequence[Explained], width: float) -> Iterator[Drawing]:
    """Three to a line."""
    column = width / 3
    for start in range(0, len(entries), 3):
        cells = [
            _beside(drawing, ragged(Paragraph(text, _KEY), column - _GUTTER - 3), True)
            for drawing, text in entries[start : start + 3]
        ]
        height = max(cell.height for cell in cells)
        placed = (Placed(x, n * column, (height - x.height) / 2) for n, x in enumerate(cells))
        yield Drawing(width, height, tuple(placed))


def _beside(icon: Drawing | None, text: Drawing, is_centred: bool) -> Drawing:
    height = max(text.height, _ICON * icon.height if icon else 0)
    marks: list[Mark] = [Placed(text, _GUTTER, (height - text.height) / 2)]
    if icon:
        y = (height - _ICON * icon.height) / 2 if is_centred else 0.5
        marks.append(Placed(icon, (_GUTTER - 3 - _ICON * icon.width) / 2, y, scale=_ICON))
    return Drawing(_GUTTER + text.width, height, tuple(marks))


def _under(title: str, strips: Sequence[Drawing], width: float) -> list[Drawing]:
    """A heading stays on one page with what follows it."""
    words = ragged(Paragraph(title, 4.6, True), width)
    y = words.height + 3
    heading = Drawing(width, y, (Placed(words, 0, 3), Line((0, y), (width, y))))
    return [_stacked(heading, strips[0], _SPACE), *strips[1:]]


def _stacked(upper: Drawing, lower: Drawing, gap: float) -> Drawing:
    marks = (Placed(upper, 0, 0), Placed(lower, 0, upper.height + gap))
    return Drawing(upper.width, upper.height + gap + lower.height, marks)


def _paged(strips: Sequence[Drawing], height: float) -> list[list[Mark]]:
    pages, y = [list[Mark]()], 0.0
    for strip in strips:
        if y and y + strip.height > height:
            pages.append([])
            y = 0
        pages[-1].append(Placed(strip, 0, y))
        y += strip.height + _SPACE
    return pages
