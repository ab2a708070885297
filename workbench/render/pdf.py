"""Writes drawings as a PDF, and through it as pixels."""

import io
import struct
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from PIL import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from ...dsl.diagnostics import Report
from ...dsl.ir.rules import Component, Rules
from ...dsl.translation import ENGLISH, Language
from .components.booklet import booklet_of
from .components.pages import Press
from .drawing import INK, Bitmap, Curve, Drawing, Line, Mark, Picture, Placed, Shape, Text
from .text.fonts import Font, vera
from .text.shaping import MISSING_WIDTH, Run, one_line, runs_of

# The type stubs of these lack names that they have.
pdfgen: Any = import_module("reportlab.pdfgen.canvas")
pdfmetrics: Any = import_module("reportlab.pdfbase.pdfmetrics")
svgpath: Any = import_module("reportlab.graphics.svgpath")

# PDF's text rendering mode for text that leaves no ink.
_UNSEEN = 3
_ROUND = 1


def make_pdf(
    rules: Rules,
    components: Sequence[Component],
    *,
    paper: str = "a4",
    bleed: float = 0,
    backs: bool = False,
    report: Report | None = None,
    language: Language = ENGLISH,
) -> bytes:
    """Every copy of these components. Warnings go to `report`; a mistake raises LudexError."""
    press = Press(paper, bleed, backs, language=language)
    sheets, leaflet = booklet_of(rules, components, press, report or Report())
    return pdf_of([*sheets, *leaflet], language.name(rules.name))


def pdf_of(pages: Sequence[Drawing], title: str = "") -> bytes:
    data = io.BytesIO()
    # Without a date in it, the same rules give the same file.
    canvas = pdfgen.Canvas(
        data, invariant=True, pageCompression=True, initialFontName=_embedded(vera())
    )
    canvas.setTitle(one_line(title))
    canvas.setAuthor("")
    canvas.setCreator("Ludex")
    canvas.setViewerPreference("PrintScaling", "None")
    for page in pages:
        canvas.setPageSize((page.width * mm, page.height * mm))
        canvas.transform(mm, 0, 0, -mm, 0, page.height * mm)
        _draw(canvas, Placed(page, 0, 0))
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def pixels_of(drawing: Drawing, per_mm: float) -> Image.Image:
    """Clear where nothing is drawn."""
    pdfium: Any = import_module("pypdfium2")
    document = pdfium.PdfDocument(pdf_of([drawing]))
    try:
        # pdfium rounds sizes up, so a hair too much would add a row of pixels.
        scale = per_mm / mm * (1 - 1e-5)
        return document[0].render(scale=scale, fill_color=(0, 0, 0, 0)).to_pil().convert("RGBA")
    finally:
        document.close()


def _draw(canvas: Any, mark: Mark) -> None:
    canvas.saveState()
    match mark:
        case Shape():
            _shape(canvas, mark)
        case Curve():
            _curve(canvas, mark)
        case Line():
            canvas.setStrokeColor(INK)
            canvas.setLineWidth(mark.weight)
            canvas.line(*mark.start, *mark.end)
        case Text():
            canvas.setFillColor(mark.colour)
            canvas.setStrokeColor(mark.colour)
            canvas.transform(mark.size, 0, 0, -mark.size, mark.x, mark.y)
            for run in runs_of(mark.text, mark.bold):
                _run(canvas, run)
                canvas.translate(run.width, 0)
        case Picture():
            canvas.transform(mark.width, 0, 0, -mark.height, mark.x, mark.y + mark.height)
            canvas.drawImage(_reader(mark.bitmap), 0, 0, 1, 1, mask="auto")
        case Placed():
            canvas.translate(mark.x, mark.y)
            canvas.rotate(mark.angle)
            canvas.scale(mark.scale, mark.scale)
            for inner in mark.drawing.marks:
                _draw(canvas, inner)
    canvas.restoreState()


def _shape(canvas: Any, shape: Shape) -> None:
    if not shape.outline:
        return
    path = canvas.beginPath()
    for first, *others in shape.outline:
        path.moveTo(*first)
        for point in others:
            path.lineTo(*point)
        path.close()
    if shape.fill:
        canvas.setFillColor(shape.fill)
    if shape.stroke:
        canvas.setStrokeColor(shape.stroke)
        canvas.setLineWidth(shape.weight)
        canvas.setDash([4 * shape.weight] if shape.dashed else [])
    canvas.drawPath(path, bool(shape.stroke), bool(shape.fill), pdfgen.FILL_EVEN_ODD)


def _curve(canvas: Any, curve: Curve) -> None:
    if curve.fill:
        canvas.setFillColor(curve.fill)
    if curve.stroke:
        canvas.setStrokeColor(curve.stroke)
        canvas.setLineWidth(curve.weight)
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
    canvas.drawPath(_path(curve.path), bool(curve.stroke), bool(curve.fill), pdfgen.FILL_NON_ZERO)


@lru_cache(maxsize=1024)
def _path(data: str) -> Any:
    parsed, path = svgpath.SvgPath(data), pdfgen.pathobject.PDFPathObject()
    steps: Any = ((path.moveTo, 2), (path.lineTo, 2), (path.curveTo, 6), (path.close, 0))
    numbers = iter(parsed.points)
    for operator in parsed.operators:
        step, count = steps[operator]
        step(*islice(numbers, count))
    return path


def _run(canvas: Any, run: Run) -> None:
    """As text where ReportLab can set it. Otherwise as outlines, over text for searching."""
    if run.plain and run.font and max(run.text) <= "\uffff" and (name := _embedded(run.font.path)):
        canvas.setFont(name, 1)
        canvas.drawString(0, 0, run.text)
        return
    _searchable(canvas, run)
    if run.font:
        _outlines(canvas, run, run.font)
    else:
        canvas.setLineWidth(0.06)
        for index in range(len(run.text)):
            canvas.rect((index + 0.15) * MISSING_WIDTH, 0, 0.7 * MISSING_WIDTH, 0.72)


def _searchable(canvas: Any, run: Run) -> None:
    """Unseen stand-ins that say what text they stand for. Readers expect them left to right."""
    parts, font = list(run.text[::-1]) if run.backwards else [run.text], _embedded(vera())
    step = run.width / len(parts)
    canvas.saveState()
    for index, part in enumerate(parts):
        canvas.addLiteral(f"/Span <</ActualText <feff{part.encode('utf-16-be').hex()}>>> BDC")
        stand_in = canvas.beginText(index * step, 0)
        stand_in.setFont(font, 1)
        stand_in.setTextRenderMode(_UNSEEN)
        stand_in.setHorizScale(100 * step / canvas.stringWidth("?", font, 1))
        stand_in.textOut("?")
        canvas.drawText(stand_in)
        canvas.addLiteral("EMC")
    canvas.restoreState()


def _outlines(canvas: Any, run: Run, font: Font) -> None:
    for glyph in run.glyphs:
        path, drawing = canvas.beginPath(), False
        for stroke in (strokes := font.strokes(glyph.number)):
            to = {0: path.close, 2: path.lineTo if drawing else path.moveTo, 6: path.curveTo}
            to[len(stroke)](
                *(n / font.em + (glyph.x, glyph.y)[i % 2] for i, n in enumerate(stroke))
            )
            drawing = bool(stroke)
        if strokes:
            canvas.drawPath(path, False, True, pdfgen.FILL_NON_ZERO)


@cache
def _embedded(path: Path) -> str | None:
    """ReportLab takes only TrueType outlines, and only if the font's licence allows it."""
    try:
        pdfmetrics.registerFont(TTFont(str(path), str(path)))
    except (TTFError, struct.error, KeyError, IndexError, ValueError):
        return None
    return str(path)


@lru_cache(maxsize=16)
def _reader(bitmap: Bitmap) -> ImageReader:
    return ImageReader(io.BytesIO(bitmap.data))
