"""Pieces as they lie in a position: small, with a name and a place but no rules."""

from attrs import evolve

from ....dsl.diagnostics import Report
from ....dsl.english.inflect import spaced
from ....dsl.ir.rules import Rules
from ....interpreter.queries import Piece, Position
from .. import geometry
from ..components.blanks import Blank
from ..components.looks import Look
from ..drawing import FAINT, INK, PAPER, Drawing, Mark, Outline, Placed, Shape, ink_on
from ..text.fitting import Paragraph, centred, label, room_in

HEIGHT = 25
_LONGEST = 98
_FACE_DOWN = "#55524c"
_RULED = "#9a9a9a"
_CARRIED = "#f8e6b0"
_TAB = 3.0


def look_of(rules: Rules, position: Position, piece: Piece) -> Look:
    """As it is now, which may be turned over or retagged."""
    now = position.placement(piece)
    return Look(rules, evolve(now.component, tags=now.tags), Report())


def small_outline(look: Look) -> Outline:
    outline = look.outline()
    box = geometry.bounds(outline)
    down = across = min(HEIGHT / box.height, _LONGEST / box.width)
    if look.shape != "cells":
        # Cards are made nearly square, to hold a name and to sit in even rows.
        down = HEIGHT / box.height
        across = min(max(down * box.width, 0.92 * HEIGHT), 1.35 * HEIGHT) / box.width
    return geometry.mapped(outline, lambda x, y: (x * across, y * down))


def face_up(
    look: Look, position: Position, piece: Piece, outline: Outline, place: str, thick: bool = False
) -> Drawing:
    colours = look.colours()
    ink = ink_on(colours[0])
    # In play, what a piece cost matters less than what has happened to it.
    in_play = position.zone_of(piece).declared.in_play
    figures = [] if in_play else _figures(look)
    words = [
        Paragraph(", ".join(map(spaced, look.tags_and_kind())), 2.2, colour=ink),
        Paragraph(look.component.name, 3.1, True, ink),
        Paragraph(" · ".join(figures), 2.3, colour=ink),
        Paragraph(", ".join(_counters(position, piece)).upper(), 2.3, True, ink),
        Paragraph(place, 2.8, colour=ink, gap=0.15),
    ]
    edge = Shape(outline, stroke=INK, weight=0.9 if thick else 0.25)
    return _lettered(outline, [*Blank(outline, False).painted(colours), edge], words)


def _figures(look: Look) -> list[str]:
    """The first of its upper corners, and then the numbers that have icons."""
    corners = [name for names in look.corners()[:2] for name in names[:1]]
    numbers = [
        name
        for name in look.shown_fields()
        if name in look.rules.icons and type(look.component.printed(name)) is int
    ]
    return [str(x) for x in map(look.badge, dict.fromkeys([*corners, *numbers])) if x][:2]


def face_down(look: Look, outline: Outline, place: str) -> Drawing:
    """Only what its printed back gives away."""
    _, badges, tags = look.back()
    words = [
        Paragraph("face down", 2.8, True, PAPER),
        Paragraph(" · ".join([*map(str, badges), *map(spaced, tags)]), 2.3, colour=PAPER),
        Paragraph(place, 2.8, colour=PAPER, gap=0.15),
    ]
    return _lettered(outline, [Shape(outline, _FACE_DOWN, INK, 0.25)], words)


def laden(drawing: Drawing, position: Position, carried: list[Piece]) -> Drawing:
    """With a label near its top for the pieces that it carries."""
    if not carried:
        return drawing
    names = [
        ("face down" if position.is_face_down(piece) else position.name_of(piece))
        + (" (under)" if (rest := position.rest_of(piece)) and rest.is_under else "")
        for piece in carried
    ]
    texts = names if len(names) <= 2 else [names[0], f"and {len(names) - 1} more"]
    width, middle = min(0.62 * drawing.width, HEIGHT), drawing.width / 2
    marks: list[Mark] = []
    for top, text in zip((0, _TAB), texts, strict=False):
        tab = geometry.moved(geometry.rectangle(width, _TAB), middle - width / 2, top)
        marks += (
            Shape(tab, _CARRIED, INK, 0.2),
            label(text, middle, top + _TAB / 2, 2.3, width - 1, True),
        )
    return Drawing(drawing.width, drawing.height, (Placed(drawing, 0, 0), *marks))


def vacancy(outline: Outline, place: str) -> Drawing:
    edge = Shape(outline, stroke=_RULED, dashed=True)
    return _lettered(outline, [edge], [Paragraph(place, 3, colour=FAINT)])


def _lettered(outline: Outline, shapes: list[Shape], words: list[Paragraph]) -> Drawing:
    box, room = geometry.bounds(outline), room_in(outline, 1.1)
    lines = centred(words, room, room.top, room.bottom).marks
    return Drawing(box.width, box.height, (*shapes, *lines))


def _counters(position: Position, piece: Piece) -> list[str]:
    held = {spaced(name): value for name, value in position.counters(piece).items()}
    return [
        name if value is True else f"{name} {position.show(value)}"
        for name, value in held.items()
        # A counter that remembers a piece could give away one that lies face down.
        if value and isinstance(value, int | str)
    ]
