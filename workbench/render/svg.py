"""Writes a drawing as SVG that stands alone: no script, no style sheet, no id and no link."""

import base64
import re
from collections.abc import Iterator, Mapping
from html import escape

from .drawing import INK, Curve, Drawing, Line, Mark, Picture, Placed, Shape, Text
from .text.shaping import one_line, reads_backwards, runs_of, width_of


def svg_of(drawing: Drawing, margin: float = 0) -> str:
    width, height = drawing.width + 2 * margin, drawing.height + 2 * margin
    frame = {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": f"{_number(width)}mm",
        "height": f"{_number(height)}mm",
        "viewBox": " ".join(map(_number, (-margin, -margin, width, height))),
        "role": "img",
    }
    return _element("svg", frame, "\n".join(["", *_contents(drawing), ""])) + "\n"


def _contents(drawing: Drawing) -> Iterator[str]:
    if drawing.title:
        yield _element("title", {}, escape(one_line(drawing.title)))
    yield from map(_mark, drawing.marks)


def _mark(mark: Mark) -> str:
    match mark:
        case Shape(outline=outline, stroke=stroke):
            rings = (" ".join(f"{_number(x)},{_number(y)}" for x, y in ring) for ring in outline)
            style = {
                "d": "".join(f"M{ring}Z" for ring in rings),
                "fill": mark.fill or "none",
                "fill-rule": "evenodd" if outline[1:] else None,
                "stroke": stroke,
                "stroke-width": stroke and mark.weight,
                "stroke-dasharray": 4 * mark.weight if mark.dashed else None,
            }
            return _element("path", style)
        case Curve(stroke=stroke):
            style = {
                "d": mark.path,
                "fill": mark.fill or "none",
                "stroke": stroke,
                "stroke-width": stroke and mark.weight,
                "stroke-linecap": stroke and "round",
                "stroke-linejoin": stroke and "round",
            }
            return _element("path", style)
        case Line(start=(x1, y1), end=(x2, y2)):
            ends = {"x1": x1, "y1": y1, "x2": x2, "y2": y2}
            return _element("line", {**ends, "stroke": INK, "stroke-width": mark.weight})
        case Text():
            return _text(mark)
        case Picture(bitmap=bitmap):
            address = f"data:{bitmap.media_type};base64,{base64.b64encode(bitmap.data).decode()}"
            frame = {"x": mark.x, "y": mark.y, "width": mark.width, "height": mark.height}
            return _element("image", {**frame, "href": address})
        case Placed():
            turn = f" rotate({_number(mark.angle)})" if mark.angle else ""
            size = f" scale({mark.scale:.4g})" if mark.scale != 1 else ""
            move = f"translate({_number(mark.x)} {_number(mark.y)}){turn}{size}"
            return _element("g", {"transform": move}, "\n".join(_contents(mark.drawing)))


def _text(mark: Text) -> str:
    """`textLength` keeps the line in its place where the reader has other fonts."""
    fonts = dict.fromkeys(run.font.family for run in runs_of(mark.text, mark.bold) if run.font)
    families = ["'" + re.sub(r"[^\w -]", "", family) + "'" for family in fonts]
    width = mark.size * width_of(mark.text, mark.bold)
    style = {
        "x": mark.x + width / 2,
        "y": mark.y,
        "text-anchor": "middle",
        "direction": "rtl" if reads_backwards(mark.text) else None,
        "font-family": ",".join([*families, "sans-serif"]),
        "font-size": mark.size,
        "font-weight": "bold" if mark.bold else None,
        "fill": mark.colour,
        "textLength": width,
        "lengthAdjust": "spacingAndGlyphs",
        "text-rendering": "geometricPrecision",
    }
    return _element("text", style, escape(mark.text))


def _element(name: str, attributes: Mapping[str, str | float | None], inner: str = "") -> str:
    written = "".join(
        f' {key}="{value if isinstance(value, str) else _number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{inner}</{name}>" if inner else f"<{name}{written}/>"


def _number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"
