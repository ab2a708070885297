"""Small maps of where a large piece would lie, since nobody can picture (2, -1, 4)."""

from collections.abc import Iterator, Sequence

from rich.style import Style
from rich.text import Text

from ....interpreter.queries import Cell
from ..offers import Offer
from ..view import View, Zone
from .maps import Canvas, style_of

_KEY = "## is where it would lie, and letters are the pieces already there."
_BOLD, _DIM = Style(bold=True), Style(dim=True)
_ACROSS, _GAP = 3, 4
_MOST_MAPS = 60

# Two letters for each cell.
_Sketch = dict[Cell, tuple[str, Style]]


def site_maps(entries: Sequence[Sequence[Offer]], view: View, width: int) -> Iterator[Text]:
    """One for each site in a menu, under the numbers of the moves that use it."""
    zones = {zone.label: zone for side in (view.shared, *view.sides) for zone in side.zones}
    numbers: dict[tuple[str, tuple[Cell, ...]], list[str]] = {}
    for number, (offer, *others) in enumerate(entries, 1):
        for pick in offer.picks:
            if len(pick.cells) > 1 and not others:
                numbers.setdefault((pick.zone, pick.cells), []).append(str(number))
    if len(numbers) > _MOST_MAPS:
        yield Text("Type the first words of a move to narrow the list and see its sites.", _DIM)
    elif numbers:
        yield from (Text(), Text(_KEY, _DIM))
        sketches = {", ".join(n): _sketch(zones[zone], at) for (zone, at), n in numbers.items()}
        for row in _rows(sketches, width):
            yield from (Text(), *row.lines())


def _sketch(zone: Zone, site: Sequence[Cell]) -> _Sketch:
    sketch: _Sketch = dict.fromkeys(zone.free, (" .", _DIM))
    for slot in zone.slots:
        label = (slot.face.name, style_of(slot.face)) if slot.face else ("//", _DIM)
        sketch |= dict.fromkeys(slot.cells, label)
    return sketch | dict.fromkeys(site, ("##", _BOLD))


def _rows(sketches: dict[str, _Sketch], width: int) -> Iterator[Canvas]:
    canvas, x = Canvas(), 0
    for title, sketch in sketches.items():
        left, top = min(q for q, _ in sketch), min(2 * r + q for q, r in sketch)
        across = max(len(title), _ACROSS * (max(q for q, _ in sketch) - left + 1)) + _GAP
        if x and x + across > width:
            yield canvas
            canvas, x = Canvas(), 0
        canvas.write(x, 0, title, _BOLD)
        for (q, r), (name, style) in sketch.items():
            letters = Text(name)
            letters.truncate(2)
            canvas.write(x + _ACROSS * (q - left), 1 + 2 * r + q - top, letters.plain, style)
        x += across
    yield canvas
