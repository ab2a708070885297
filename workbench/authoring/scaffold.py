"""Templates for a kind whose game brings none, made from what the game declares."""

from collections.abc import Iterator

from ...dsl.english import meaning
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir import types as t
from ...dsl.syntax import ast as s

_PLAIN_VALUES = {"number": "1", "truth": "true", "text": '""', "cell": "(0, 0)", "player": "P1"}


def scaffolds(rules: r.Rules, kind: str) -> Iterator[str]:
    """The most telling first. The game's own rules may well defeat some of them."""
    tracks = [
        track
        for track in rules.tracks.values()
        if track.type == t.NUMBER and track.shown and not track.shared
    ]
    fields = list(_required_fields(rules, kind, tracks))
    zones = [zone for zone in rules.zones.values() if not zone.holds or kind in zone.holds]
    zones.sort(key=lambda zone: (not zone.in_play, zone.shared, kind not in zone.holds))
    for zone in (zone for zone in zones if zone.in_play):
        for event in _arrivals(rules, kind):
            for track in tracks:
                start = track.start.value if isinstance(track.start, c.Constant) else 0
                yield _file(
                    kind,
                    [*fields, f"on {event}: {track.name} +1"],
                    f"raises its owner's {track.name}",
                    _given(f"P1.{track.name} = {start}", _put(zone)),
                    [f'do emit {event}("$name")', f"expect P1.{track.name} == {start} + 1"],
                )
    for zone in zones:
        expectation = f'expect "$name" in {_label(zone)}'
        yield _file(kind, fields, f"can lie in {_label(zone)}", _given(_put(zone)), [expectation])
    yield _file(kind, fields, "is in the game", [], [f'expect "$name" is {kind}'])


def _arrivals(rules: r.Rules, kind: str) -> Iterator[str]:
    for event in rules.events.values():
        subjects = [parameter.type for parameter in event.parameters]
        if event.arrival and len(subjects) == 1 and subjects[0].admits(t.Type("piece", (kind,))):
            yield event.name


def _required_fields(rules: r.Rules, kind: str, tracks: list[r.Track]) -> Iterator[str]:
    definition = rules.definitions["kind", kind]
    for item in definition.items if isinstance(definition, s.Definition) else ():
        if isinstance(item, s.FieldType) and item.default is None:
            name = item.names[0].text
            if remark := meaning(item.span):
                yield "# " + remark.replace("$", "$$")
            type = rules.kinds[kind].fields[name]
            if type == t.EFFECTS:
                yield f"{name}: {tracks[0].name} +1" if tracks else f"{name} {{}}"
            else:
                yield f"{name}: {_example(type)}"


def _example(type: t.Type) -> str:
    if type.item:
        return _example(type.item)
    if type.base == "word" and type.options:
        return type.options[0]
    return _PLAIN_VALUES.get(type.base, "none")


def _label(zone: r.Zone) -> str:
    return zone.name if zone.shared else f"P1.{zone.name}"


def _put(zone: r.Zone) -> str:
    place = {"pile": "", "hex": " at (0, 0)"}.get(zone.shape, " at 1")
    return f'put "$name" in {_label(zone)}{place}'


def _given(*lines: str) -> list[str]:
    return _block("given", list(lines))


def _block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{", *(f"  {line}" for line in lines), "}"] if lines else [f"{head} {{}}"]


def _file(kind: str, items: list[str], claim: str, given: list[str], lines: list[str]) -> str:
    scenario = _block(f'scenario "$name {claim}"', given + lines)
    return "\n".join([*_block(f'{kind} "$name"', items), "", *scenario, ""])
