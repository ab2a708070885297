"""A `text:` that does not say what its rules do, as far as its numbers show."""

import re
from collections import Counter
from collections.abc import Iterator

from ..diagnostics import Diagnostic, either, suggestion
from ..english.amounts import terms
from ..english.component import made_lines, spoken_parts
from ..english.inflect import singular, spaced
from ..english.own_words import SLOT, icon_names, meant
from ..english.readings import reading
from ..english.simplify import reached
from ..ir import nodes as c
from ..ir import rules as r

# Not "2nd", nor the halves of "1.5".
_FIGURE = r"(?<![\w.,])([-+\u2212\u2013]?)[$€£]?(\d{1,9})(?![.,]?\d|st\b|nd\b|rd\b|th\b)"
_SPELT = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_IMPLIED = {"twice": 2, "double": 2, "doubled": 2, "half": 2, "pair": 2, "triple": 3, "third": 3}


def text_warnings(rules: r.Rules, component: r.Component, text: c.Constant) -> Iterator[Diagnostic]:
    for slot in filter(None, SLOT.findall(text.value)):
        if meant(slot, rules, component) is None:
            yield _unknown(slot, rules, component, text)
    if fault := _mismatch(_filled(text.value, rules, component), rules, component):
        says = " ".join(line.text for line in made_lines(rules, component, joined=True))
        help = f"its rules say: {says}" if says else "it has no rules"
        yield Diagnostic("text-differs", fault, text.span, help, "warning")


def _unknown(slot: str, rules: r.Rules, component: r.Component, text: c.Constant) -> Diagnostic:
    if slot.removeprefix("self.") in component.fields:
        message, help = (
            f"{{{slot}}} is worked out in play, so it has no value to print",
            "say it in words",
        )
    else:
        message = f'there is no icon or field called "{slot}", so the braces are printed'
        known = [*icon_names(rules), *component.fields]
        help = suggestion(slot, known, "for a brace of its own, write two: {{")
    return Diagnostic("unknown-icon", message, text.span, help, "warning")


def _filled(text: str, rules: r.Rules, component: r.Component) -> str:
    """With its icons as words, its numbers as figures, and no names in quotes."""

    def fill(slot: re.Match[str]) -> str:
        held = slot[1] and meant(slot[1], rules, component)
        if isinstance(held, c.Constant):
            return str(held.value) if held.type.base == "number" else ""
        return f" {spaced(held or '')} "

    text = SLOT.sub(fill, text.replace("\\n", " "))
    for each in rules.components:
        text = text.replace(each.name, "") if re.search(r"\D\d|\d\D", each.name) else text
    spelt = rf"\b(?:{'|'.join(_SPELT)})\b"
    return re.sub(spelt, lambda word: str(_SPELT.index(word[0]) + 2), text.casefold())


def _mismatch(text: str, rules: r.Rules, component: r.Component) -> str | None:
    stated = {int(figure) for _, figure in re.findall(_FIGURE, text)}
    parts = spoken_parts(rules, component)
    lines = made_lines(rules, component)
    said = " ".join(line.text for line in lines)
    ruled = {int(figure) for figure in re.findall(r"\d+", said)}
    ruled |= _figures(*(inner for part in parts for inner in reached(part, rules)))
    printed = _figures(*(x for x in component.fields.values() if isinstance(x, c.Constant)))
    if strangers := sorted(stated - ruled - printed - {0}):
        return f"this text says {_listed(strangers)}, but no rule of it has that number"
    changes = [part for part in c.walk(*parts) if isinstance(part, c.Change)]
    # Those of conditions, rates, bounds and prices, as in "for every 3 glow".
    figures = Counter(size for part in c.walk(*parts) for size in _figures(part))
    figures.subtract(abs(term.factor) for change in changes for term in terms(change.amount))
    limits = set(+figures) | printed
    for name, track in rules.tracks.items():
        amounts = {x.factor for y in changes if y.target.name == name for x in terms(y.amount)}
        unit = re.escape(singular((reading(track) or spaced(name)).casefold()))
        for way, sign, figure in _amounts_of(unit, text) if amounts else ():
            size, direction = int(figure), sign or way
            ways = {size} if direction == "+" else {-size} if direction else {size, -size}
            if not ways & amounts and (sign or size not in limits):
                rule = _listed([f"{amount:+}" for amount in sorted(amounts)])
                return f"this text says {direction}{size} {spaced(name)}, but its rules say {rule}"
    implied: set[object] = {size for word, size in _IMPLIED.items() if word in text}
    # A kind's rule takes its number from a field, which is printed beside the text.
    implied |= {component.printed(name) for line in lines for name in line.figures}
    # A text may well put a 1 as "a", unless it has a number that only a field accounts for.
    unsaid = _sizes(changes) - stated - implied - ({1} if stated <= ruled else set())
    if stated and unsaid:
        return f"its rules have the number {_listed(sorted(unsaid))}, which this text does not"
    return None


def _amounts_of(unit: str, text: str) -> Iterator[tuple[str, str, str]]:
    """The sign that a verb gives it, its own sign and its figure: "lose 2 glow", "glow +2"."""
    for verb, sign, figure in re.findall(rf"(?:\b(gain|lose)s? +)?{_FIGURE} *{unit}", text):
        yield {"gain": "+", "lose": "-"}.get(verb, ""), sign, figure
    # Only where the figure can belong to no other word, nor the word to another figure.
    for earlier, sign, figure in re.findall(
        rf"(\d *)?\b{unit}s? *:? *{_FIGURE} *(?:[,.;]|$)", text
    ):
        if sign and not earlier:
            yield "", sign, figure


def _sizes(changes: list[c.Change]) -> set[int]:
    return {abs(term.factor) for change in changes for term in terms(change.amount)}


def _figures(*nodes: c.Node) -> set[int]:
    constants = (node for node in nodes if isinstance(node, c.Constant))
    return {abs(each.value) for each in constants if type(each.value) is int}


def _listed(items: list[int] | list[str]) -> str:
    return either([str(item) for item in items], "and")
