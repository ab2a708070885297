"""Looks for the one mistake behind many unknown names, so that it gets one message.

The cause may be a missing `use` line, or a declaration that is misspelt, removed or not there.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from attrs import define, evolve

from ..modules.files import shipped_modules
from ..modules.index import is_shipped, modules_declaring
from ..source import Span
from ..syntax import ast
from ..syntax.blocks import NAMELESS
from ..syntax.declarations import Named, declared_by
from .model import Diagnostic, in_order
from .report import Report
from .wording import either

_MOST_PLACES_LISTED = 5
_MOST_SUSPECTS = 3
_PART = re.compile(r"[^\W_]+")


def merge_cascades(report: Report, files: Sequence[ast.File]) -> list[Diagnostic]:
    uses: dict[str, list[Diagnostic]] = {}
    for diagnostic in in_order(report.unknowns):
        uses.setdefault(report.unknowns[diagnostic].name, []).append(diagnostic)
    if NAMELESS in report.lost_words and uses:
        likeliest = max(uses, key=lambda name: (uses[name][0].fix is None, len(uses[name])))
        if uses[likeliest][0].fix is None or len(uses[likeliest]) > 2:
            del uses[likeliest]
    inquiry = _Inquiry(report, files)
    others = [inquiry.traced(each) for each in report.found if each not in report.unknowns]
    lacking: dict[str, list[str]] = {}
    for name, places in uses.items():
        is_option = report.unknowns[places[0]].is_option
        if cause := inquiry.removal(name, places) or inquiry.misspelt_declaration(name, places):
            others.append(cause)
        elif modules := inquiry.modules_to_use(name):
            lacking.setdefault(modules, []).append(name)
        elif inquiry.alike(places) or places[0].code != "unknown-name" or is_option:
            others += places
        else:
            others.append(_once(places, places[0].help))
    for modules, names in lacking.items():
        places = in_order(place for name in names for place in uses[name])
        guess = f"\nor {places[0].help}" if inquiry.alike(places[:1]) else ""
        others.append(_once(places, f"it comes with {modules}{guess}"))
    return list(_one_to_a_place(in_order(others)))


def _one_to_a_place(diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
    places: set[Span] = set()
    for diagnostic in diagnostics:
        if diagnostic.span not in places or diagnostic.severity == "warning":
            yield diagnostic
        if diagnostic.span and diagnostic.severity == "error":
            places.add(diagnostic.span)


def _once(places: list[Diagnostic], help: str | None) -> Diagnostic:
    first, *others = places
    listed = [str(each.span) for each in others[:_MOST_PLACES_LISTED]]
    listed += [f"{len(others) - len(listed)} more"] * (len(others) > len(listed))
    also = f"it is also needed at {either(listed, 'and')}" if others else None
    return evolve(first, help="\n".join(filter(None, [help, also])) or None, fix=None, offer=None)


@define(slots=False)
class _Inquiry:
    report: Report
    files: Sequence[ast.File]

    def alike(self, places: list[Diagnostic]) -> list[str]:
        return list(dict.fromkeys(w for place in places for w in self.report.unknowns[place].alike))

    def modules_to_use(self, name: str) -> str:
        """The `use` lines for this game that are not there, and would bring the name."""
        loaded = {file.source.path for file in self.files}
        entries = shipped_modules()
        modules = modules_declaring(name)
        if any(entries[module] in loaded for module in modules):
            return ""
        lines = [f"`use {m}`" for m in modules if entries.get(m.partition(".")[0]) in loaded]
        return either(lines) if lines else ""

    def traced(self, diagnostic: Diagnostic) -> Diagnostic:
        """A value that another file changed to the wrong type is wrong there, not at each use."""
        span = diagnostic.span
        if span is None or diagnostic.code != "wrong-type":
            return diagnostic
        match ast.expression_at(span, self.files):
            case ast.Name(text=name) | ast.Call(function=ast.Name(text=name)):
                formula = self._changed_values.get(name)
            case _:
                formula = None
        if formula is None or formula.source is span.source:
            return diagnostic
        message = diagnostic.message.replace("this needs", f"{span} needs")
        return Diagnostic("wrong-type", message, formula, "a changed value keeps its type")

    def removal(self, name: str, places: list[Diagnostic]) -> Diagnostic | None:
        if (block := self._removals.get(name)) is None:
            return None
        message = f'"{name}" cannot be removed: {places[0].span} needs it'
        return Diagnostic("unknown-name", message, block.span, f"write `change {block.sort.text}`")

    def misspelt_declaration(self, name: str, places: list[Diagnostic]) -> Diagnostic | None:
        """A declaration that nothing uses, when what is used in its place looks more right."""
        homes = {is_shipped(place.span.source) for place in places if place.span}
        for word in self.alike(places)[:_MOST_SUSPECTS]:
            declared = self._only_mention(word)
            if declared is None or is_shipped(declared.span.source) not in homes:
                continue
            # The words of a game are in small letters, by custom.
            is_miscased = isinstance(declared, ast.Name) and name == word.lower() and word[1:]
            if is_miscased or self._looks_more_right(name, word):
                message = f'nothing uses "{word}", but {places[0].span} uses "{name}"'
                return Diagnostic("unknown-name", message, declared.span, f'did you mean "{name}"?')
        return None

    def _looks_more_right(self, name: str, other: str) -> bool:
        """Whether the text as a whole, comments and all, favours the one spelling."""
        ours, theirs = set(_PART.findall(name)), set(_PART.findall(other))
        counts = self._counts
        if name.casefold() != other.casefold():
            ours, theirs = ({part.casefold() for part in parts} for parts in (ours, theirs))
            counts = self._caseless_counts
        seen = [
            min((counts[part] for part in p), default=1) for p in (ours - theirs, theirs - ours)
        ]
        return seen[0] > seen[1]

    def _only_mention(self, word: str) -> Named | None:
        """The word's declaration, if there is no other mention of it."""
        found = list(islice(self._mentions(word), 2))
        return found[0] if len(found) == 1 else None

    def _mentions(self, word: str) -> Iterator[Named | None]:
        """Its declarations, and a None for each use."""
        for block in (block for file in self.files for block in file.blocks):
            # Only to save time: a block without these letters cannot hold the word.
            if block.span.source.text.find(word, block.span.start, block.span.end) >= 0:
                nodes = list(ast.walk(block))
                declared = [name for node in nodes for name in declared_by(node)]
                mentions = (n for n in nodes if isinstance(n, Named) and n.text == word)
                yield from (n if any(n is name for name in declared) else None for n in mentions)

    @cached_property
    def _changed_values(self) -> dict[str, Span]:
        blocks = (block for file in self.files for block in file.blocks)
        changed = (block.definition for block in blocks if isinstance(block, ast.Change))
        values = (each for each in changed if isinstance(each, ast.Definition))
        return {each.name.text: each.value.span for each in values if each.name and each.value}

    @cached_property
    def _removals(self) -> dict[str, ast.Remove]:
        blocks = (block for file in self.files for block in file.blocks)
        removals = (block for block in blocks if isinstance(block, ast.Remove))
        # A `remove` that names nothing is a mistake of its own.
        failed = {diagnostic.span for diagnostic in self.report.unknowns}
        return {b.name.text: b for b in removals if failed.isdisjoint([b.name.span, b.sort.span])}

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(part for file in self.files for part in _PART.findall(file.source.text))

    @cached_property
    def _caseless_counts(self) -> Counter[str]:
        caseless = Counter[str]()
        for part, count in self._counts.items():
            caseless[part.casefold()] += count
        return caseless
