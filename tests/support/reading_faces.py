"""Reads a face's SVG as a player would, by its shapes and figures, and writes that down as rules.

It knows nothing of how the face was made: only the key, and the games' conventions.
"""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from ludex.workbench.render.icons import icon_drawing
from ludex.workbench.render.svg import svg_of

SIGNS = {
    "flag": "own", "world": "every", "table": "players", "crown": "max",
    "endless": "per",
}  # fmt: skip
# The fields of Duel's solo cards, by the words that they hold.
HOLDERS = {"left_to_right": "direction", "right_to_left": "direction"}


class Seen(NamedTuple):
    # Each row is a list of words and figures.
    rows: list[tuple[list[str], bool]]
    words: str


def paths_of(element):
    return tuple(path.get("d") for path in element.iterfind(".//{*}path"))


@lru_cache(maxsize=4)
def key_to(rules):
    """Each icon's name by its curves. Of two words with one icon, the first stands for both."""
    figures = [(name, icon.shape, icon.frame) for name, icon in rules.icons.items()]
    figures += [(f'"{name}"', icon.shape, icon.frame) for name, icon in rules.emblems.items()]
    figures += [(name, shape, "") for shape, name in SIGNS.items()]
    return {
        paths_of(ElementTree.fromstring(svg_of(icon_drawing(shape, frame, "#ffffff", "", bare)))): n
        for n, shape, frame in reversed(figures)
        for bare in (False, True)
        if shape
    }


def seen_in(svg, key):
    """The rows, each with whether it starts in the band of colour at the top."""
    face = ElementTree.fromstring(svg)
    band = max(map(float, re.findall(r",([\d.-]+)", face.findall("{*}path")[1].get("d"))))
    rows = []
    for group in face.findall("{*}g"):
        top = float(re.match(r"translate\(\S+ (\S+)\)", group.get("transform"))[1])
        rows += [(row, top < band) for row in _rows(group, key) if row]
    return Seen(rows, " ".join(text.text for text in face.findall("{*}text")))


def _rows(group, key):
    plate = group.find("{*}path[@stroke]")
    groups = group.findall("{*}g")
    if group.find("{*}title") is not None or plate is not None:
        return [_signs(group, key)]
    if groups and groups[0].find("{*}text") is not None and groups[0].find("{*}path") is None:
        return [_signs(group, key)]
    return [row for each in groups for row in _rows(each, key)]


def _signs(element, key):
    if element.tag.endswith("text"):
        return [element.text.replace("\N{MINUS SIGN}", "-")]
    inner = [sign for child in element for sign in _signs(child, key)]
    return [*inner, key[paths_of(element)]] if element.find("{*}title") is not None else inner


class Reader:
    def __init__(self, rules, kind):
        self.rules, self.kind = rules, kind
        self.is_duel = "wonder" in rules.kinds

    def items(self, rows):
        """The lines of a component that would have such a face, and the icon that it bears."""
        lists, counts, lines, emblem = {}, Counter(), [], None
        for row, in_band in rows:
            is_corner = self.kind in ("card", "wonder") and not in_band
            match row:
                case [name] if name.startswith('"'):
                    emblem = name.strip('"')
                case [word] if word in ("shields", "stars"):
                    counts[word] += 1
                case [word] if field := self._holder(word, is_corner):
                    lists.setdefault(field, []).append(word)
                case [figure, "coins"] if is_corner:
                    lines.append(f"cost: {figure}")
                case [value, name] if name in ("cost", "stack", "age", "points"):
                    lines.append(f"{name}: {value}")
                case _:
                    lines.append(self._line(row))
        lines += (f"{name}: {count}" for name, count in counts.items())
        return lines + [f"{name}: {', '.join(words)}" for name, words in lists.items()], emblem

    def _holder(self, word, is_corner):
        groups = self.rules.groups
        if word in self.rules.tags:
            return "colour" if self.kind == "leader" else "tags"
        if word in groups.get("resource", ()):
            return "resources" if is_corner else "produces"
        if word in groups.get("symbol", ()):
            return "science"
        if word in groups.get("replay_symbol", ()):
            return "replay"
        return "stack" if word == "basic" else HOLDERS.get(word)

    def _line(self, row):
        match row:
            case ["chain", name]:
                return f"chain: {name}"
            case [_, "/", *_] if "=" not in row:
                return f"produces_one_of: {', '.join(row[::2])}"
            case [_, ">", _, ">", _]:
                return f"prefers: {', '.join(row[::2])}"
            case [*words, "=", figure, "rate"]:
                return f"adjust rate(resource) if resource is {'|'.join(words[::2])}: ={figure}"
            case ["per", *rest]:
                effect, counted = self._split(rest)
                return f"per {self._selection(counted)}: {self._effect(effect)}"
            case ["needs", *measure, "≥", figure]:
                return f"needs: {self._measure(measure)} >= {figure}"
            case ["most" | "fewest" as first, *measure]:
                return f"{first}: {self._measure(measure)}"
            case ["cost", figure, "\N{MULTIPLICATION SIGN}", *measure]:
                return f"cost: {figure} * {self._measure(measure)}"
            case ["reward", *effect]:
                return f"reward: {self._effect(effect)}"
            case [event, ":", *effect] if event in self.rules.events:
                return f"on {event}: {self._effect(effect)}"
            case _:
                return f"on built: {self._effect(row)}"

    def _split(self, row):
        place = row.index("\N{MULTIPLICATION SIGN}")
        return row[:place], row[place + 1 :]

    def _effect(self, row):
        match row:
            case ["opponent", ":", *effect]:
                return f"opponent.{self._effect(effect)}"
            case ["opponents", ":", *effect]:
                return f"for other in opponents: other.{self._effect(effect)}"
            case [step, *words] if step in self.rules.steps:
                return step + "".join(f"({word})" for word in words)
            case [track]:
                return f"{track} +1"
            case [figure, track]:
                return f"{track} {int(figure):+}"
            case _:
                (figure, track), counted = self._split(row)
                times = "+" if int(figure) == 1 else f"{int(figure):+} * "
                return f"{track} {times}{self._measure(counted)}"

    def _measure(self, row, whose=""):
        match row:
            case [*measure, "÷", figure]:
                return f"{self._measure(measure)} / {figure}"
            case ["max", *measure]:
                return f"max({self._measure(measure, 'player.')} for player in players)"
            case [track] if track in self.rules.tracks:
                return whose + track
            case ["largest_group", *pieces]:
                return f"largest_group({self._selection(pieces)})"
            case _:
                return f"count({whose}{self._selection(row)})"

    def _selection(self, row):
        source, *tags = ["own", *row] if self.is_duel else row
        source = "rival" if source == "opponents" and tags else source
        return (
            f"{source} where invested"
            if tags == ["invested"]
            else f"{source} {'|'.join(tags[::2])}"
        )
