"""A view, the news and the causes of a number, as lines for a terminal.

Users' text goes through `plain` and never through rich's markup, so it stays text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.style import Style
from rich.text import Text

from ....dsl.diagnostics import printable
from ....dsl.english.inflect import spaced
from ..labels import Face
from ..log import Change, Paragraph
from ..view import Side, Slot, Track, View, Zone
from . import figures, maps

_LONGEST_STRIP = 40
# A pile with more different pieces than this shows only their names.
_MOST_IN_FULL = 5


def plain(text: str, style: str | Style = "") -> Text:
    return Text(printable(text), style)


def position(view: View, sitters: Sequence[str], width: int, whole: bool) -> Iterator[Text]:
    """The viewer's side comes last, next to the moves. Others' are in brief, unless `whole`."""
    yield from _side(view.shared, view.game, width, True)
    yield from _figures(view, view.shared)
    for side in sorted(view.sides, key=lambda side: side.player == view.viewer):
        sitter = sitters[side.player - 1]
        title = f"{side.name} ({sitter})" if sitter else side.name
        yield from _side(side, title, width, whole or view.viewer in (side.player, 0))
        yield from _figures(view, side)


def news(paragraphs: Sequence[Paragraph], with_rules: bool = False) -> Iterator[Text]:
    def told(text: str, style: str, note: str, rule: str, at: str) -> Text:
        line = plain(text, "bold yellow" if text.endswith("!") else style)
        line += plain(f" ({note})" * bool(note), "dim")
        if with_rules and at:
            line += Text("\n") + plain(f"      {at}  {rule}".rstrip(), "dim")
        return line

    for paragraph in paragraphs:
        if paragraph.heading:
            yield told(paragraph.heading, "bold", "", "", paragraph.at)
        if paragraph.why:
            yield plain(f"  {paragraph.why}", "italic")
        indent = "  " * bool(paragraph.heading)
        yield from (told(indent + x.text, "", x.by, x.rule, x.at) for x in paragraph.lines)


def causes(track: Track, changes: Sequence[Change]) -> Iterator[Text]:
    start = changes[0].before if changes else track.value
    yield plain(f"{track.title}: {track.value}. It started at {start}. {track.meaning}", "bold")
    for change in changes:
        yield plain(f"  {change.before} -> {change.after}", "bold")
        for reason in change.reasons:
            rule = f": {reason.rule}" if reason.rule else ""
            yield Text.assemble(plain(f"    {reason.text}{rule}"), plain(f"  {reason.at}", "dim"))


def in_full(face: Face, marks: Sequence[str] = ()) -> Text:
    figures = "; ".join([", ".join(face.tags) or spaced(face.kind), *face.facts, *marks])
    name = plain(face.name, maps.style_of(face))
    return Text.assemble(name, plain(f" ({figures}) ", "dim"), plain(" ".join(face.text)))


def _figures(view: View, side: Side) -> Iterator[Text]:
    """Those on the side's pieces and places, which may compare the players; then its own."""
    slots = (slot for zone in side.zones for slot in zone.slots)
    pieces = {slot.id: slot.face.name for slot in slots if slot.face}
    players = [each.name for each in view.sides]
    on_pieces = (x for x in view.readings if x.slot in pieces)
    own = (x for x in view.readings if not x.slot and x.player == side.player)
    lines = (*figures.lines(on_pieces, players, pieces), *figures.lines(own, (), pieces))
    return (plain(line) for line in lines)


def _side(side: Side, title: str, width: int, whole: bool) -> Iterator[Text]:
    yield Text()
    yield plain(f"== {title} ".ljust(min(width, 78), "="), "bold")
    if side.tracks:
        yield Text("   ").join(_track(track, not side.player) for track in side.tracks)
    for zone in side.zones:
        carried = list(_carried(zone))
        if zone.count or carried:
            yield from (*_zone(zone, width, whole), *carried)


def _carried(zone: Zone) -> Iterator[Text]:
    spots = [(_spot(slot, zone), slot.carried) for slot in zone.slots]
    for spot, pieces in (*spots, ("a face-down piece", zone.carried)):
        for piece, copies in Counter(pieces).items():
            says = " ".join(piece.face.text) if piece.face and not piece.is_under else ""
            start = f"  + {spot}: " + (f"{copies} x " if copies > 1 else "")
            yield Text.assemble(plain(start), plain(piece.text, "bold"), plain(f" {says}".rstrip()))


def _spot(slot: Slot, zone: Zone) -> str:
    name = slot.face.name if slot.face else "face down" if slot.filled else "empty"
    return name if zone.shape == "pile" else f"{name} at {slot.place}"


def _track(track: Track, is_shared: bool) -> Text:
    text = Text.assemble(plain(f"{track.name} "), plain(str(track.value), "bold"))
    low, high = track.lowest, track.highest
    if is_shared and low is not None and high is not None and high - low <= _LONGEST_STRIP:
        spaces = "".join("@" if n == track.value else "." for n in range(low, high + 1))
        text.append(f" [{low} {spaces} {high}]")
    return text


def _zone(zone: Zone, width: int, whole: bool) -> Iterator[Text]:
    heading = plain(f"{zone.name}:", "underline")
    if zone.shape == "tableau":
        yield from (heading, *maps.tableau(zone, width))
    elif zone.shape == "hex" and whole:
        yield from (heading, *maps.hexes(zone))
        if marked := [f"{slot.place} {', '.join(slot.marks)}" for slot in zone.slots if slot.marks]:
            yield plain(f"  * {'; '.join(marked)}", "dim")
    elif zone.shape == "row":
        yield heading
        yield from (_place(slot) for slot in zone.slots if slot.filled)
    else:
        yield from _pile(zone, heading, whole)


def _place(slot: Slot) -> Text:
    contents = in_full(slot.face, slot.marks) if slot.face else "face down"
    return Text.assemble(f"  at {slot.place}: ", contents)


def _pile(zone: Zone, heading: Text, whole: bool) -> Iterator[Text]:
    heaps = Counter((slot.face, slot.marks) for slot in zone.slots if slot.face)
    unseen = [Text(f"{n} face down") for n in [zone.count - heaps.total()] if n]
    if whole and 0 < len(heaps) <= _MOST_IN_FULL:
        entries = [Text(_times(n)) + in_full(*heap) for heap, n in heaps.items()]
        yield from (heading, *(Text("  ") + entry for entry in entries + unseen))
    else:
        names = [
            plain(_times(n) + face.name, maps.style_of(face)) for (face, _), n in heaps.items()
        ]
        yield Text.assemble(heading, " ", Text(", ").join(names + unseen))


def _times(count: int) -> str:
    return f"{count} x " if count > 1 else ""
