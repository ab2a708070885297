"""The figures that the rules declare for the table, a line for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..figures import Reading


def lines(
    readings: Iterable[Reading], players: Sequence[str], pieces: Mapping[str, str]
) -> Iterator[str]:
    """`pieces` has a name for each slot. Figures that compare players get a line for each item."""
    heaps: dict[str, dict[str, list[str]]] = {}
    for reading in (each for each in readings if each.text):
        title, text = reading.title, reading.text
        item = reading.about.text if reading.about else pieces.get(reading.slot, "")
        if players and reading.player:
            title = ", ".join(filter(None, [title, item]))
            text = f"{players[reading.player - 1]}: {text}" + " (met)" * bool(reading.met)
        else:
            text = f"{item} {text}".strip() + " (not met)" * (reading.met is False)
        places = heaps.setdefault(title, {}).setdefault(text, [])
        places += [] if reading.place is None else [str(reading.place)]
    for title, parts in heaps.items():
        texts = (text + f" at {', '.join(at)}" * bool(at) for text, at in parts.items())
        yield f"{title}: {'; '.join(texts)}"
