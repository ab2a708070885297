"""The words that fit inside an expression or an effect."""

import re

from attrs import frozen

from ...dsl.ir import builtins
from ...dsl.ir import types as t
from ...dsl.ir.types import Type
from ...dsl.source import Source, Span
from ...dsl.syntax.keywords import EFFECTS, RULES, pattern
from ...dsl.syntax.typography import TEXT
from .cursor import Cursor
from .glossary import Entry, Glossary, keywords

_BINDER = re.compile(
    r"\b(?:let\s+(\w+)\s*=|(?:for|choose\b[^:]*?)\s+(\w+)\s+in\b)"
    r"|\b(?:on|before|after|adjust|action|step|value)\s+[\w|]+\s*\((?P<parameters>.*)"
)
_PARAMETER = re.compile(r"(?:^|,)\s*(\w+)(?=\s*(?:[,):]|in\b))")
_RULE_START = re.compile(rf"(?m)^\s*{pattern(RULES)}\s")


@frozen
class Formulas:
    cursor: Cursor
    source: Source
    glossary: Glossary
    # Those of `self`; empty if it may be any piece.
    kinds: tuple[str, ...]

    def effects(self, written: str) -> list[Entry]:
        """`written` is what stands before the word, since the effects began."""
        glossary = self.glossary
        effect = _last_effect(written)
        if self.cursor.quoted:
            return glossary.components()
        if not effect:
            people = [*glossary.of("player"), *self._valued(t.PLAYER), *self.variables()]
            starts = glossary.of("track", "step", "effect", "counter")
            return [*starts, *keywords(*EFFECTS, "else"), *people]
        if re.fullmatch(r"emit\s+", effect):
            return glossary.of("event")
        if re.fullmatch(r"(?:let|for)\s+", effect):
            return []
        if re.fullmatch(r"choose\s+", effect):
            return keywords("up to", "action")
        if re.fullmatch(r"move\s.*\sto\s+", effect):
            return [*glossary.of("zone"), *self.value(effect)]
        if effect.endswith(".") and self._type_of(effect[:-1]) == t.PLAYER:
            return [*self.value(effect), *glossary.of("step")]
        return self.value(effect)

    def value(self, written: str) -> list[Entry]:
        glossary = self.glossary
        if self.cursor.quoted:
            return glossary.components()
        if dotted := re.search(r'(\w+|[)\]"])\.$', written):
            return self._attributes(self._type_of(dotted[1]))
        tags = glossary.of("tag", "group", "kind")
        if re.search(r"(?:\bis(?:\s+not)?\s|\|)\s*$", written):
            return tags
        if (last := re.search(r"(\w+)\s+$", written)) and _is_set(self._type_of(last[1])):
            return [*tags, *keywords("where")]
        return self._anything()

    def sets(self) -> list[Entry]:
        return [entry for entry in self._anything() if _is_set(entry.type)]

    def is_personal(self, entry: Entry) -> bool:
        rules = self.glossary.rules
        match entry.sort:
            case "track":
                return not rules.tracks[entry.name].shared
            case "zone":
                return not rules.zones[entry.name].shared
            case "built-in word":
                return entry.name in builtins.WORDS and builtins.WORDS[entry.name].personal
            case sort:
                return sort == "value"

    def variables(self) -> list[Entry]:
        """The names that the rule has given so far, the latest first."""
        text, cursor = self.source.text, self.cursor
        rules = [found.start() for found in _RULE_START.finditer(text, cursor.block, cursor.start)]
        # `x.cost for x in own` uses its name before giving it.
        line_end = cursor.end + len(text[cursor.end :].partition("\n")[0])
        start, names = max([cursor.block, *rules]), list[tuple[int, int]]()
        while binder := _BINDER.search(text, start, line_end):
            if binder["parameters"] is None:
                names.append(binder.span(1 if binder[1] else 2))
                start = binder.end()
            else:
                start = binder.start("parameters")
                found = _PARAMETER.finditer(_up_to_its_bracket(binder["parameters"]))
                names += [(start + name.start(1), start + name.end(1)) for name in found]
        spans = [Span(self.source, start, end) for start, end in reversed(names)]
        return [*(Entry("variable", span.text, span=span) for span in spans), *self._details(rules)]

    def _details(self, rule_starts: list[int]) -> list[Entry]:
        """What an event tells besides its subject needs no name from the rule."""
        opening = (
            self.source.text[rule_starts[-1] : self.cursor.start].split() if rule_starts else []
        )
        match opening:
            case ["on", "before" | "after", name, *_]:
                rules, name = self.glossary.rules, re.split(r"\W", name)[0]
                told = rules.steps.get(name) or rules.events.get(name)
                given = told.parameters[name not in rules.steps :] if told else ()
                return [
                    Entry("variable", p.name, f"{p.name}: {p.type}", type=p.type) for p in given
                ]
            case ["on", name, *_] if event := self.glossary.rules.events.get(
                re.split(r"\W", name)[0]
            ):
                return [
                    Entry("variable", p.name, f"{p.name}: {p.type}", "", event.span, p.type)
                    for p in event.parameters[1:]
                ]
            case ["on" | "adjust", name, *_] if (
                re.split(r"\W", name)[0] not in self.glossary.rules.events
            ):
                return [
                    Entry("variable", "amount", "amount", "how much it is so far"),
                    Entry(
                        "variable",
                        "cause",
                        "cause",
                        "the piece whose rule moves the track",
                        type=t.PIECE,
                    ),
                ]
            case _:
                return []

    def _anything(self) -> list[Entry]:
        glossary = self.glossary
        # After `where` or `by`, the fields are those of whatever is being looked at.
        looking = re.search(r"\b(?:where|by)\b", self.cursor.before) is not None
        candidates = [*glossary.fields(), *keywords("it")] if looking else []
        own = glossary.fields(self.kinds) if self.kinds else []
        return [
            *self.variables(),
            *candidates,
            *glossary.of(
                "track", "value", "built-in word", "function", "zone", "setting", "player"
            ),
            *own,
            *glossary.of("counter"),
            *(glossary.properties("piece") if looking or self.kinds else []),
            *glossary.of("tag", "group", "kind", "word"),
            *keywords("true", "false", "none", "not", "if"),
        ]

    def _valued(self, type: Type) -> list[Entry]:
        return [entry for entry in self.glossary.of("value") if entry.type == type]

    def _type_of(self, word: str) -> Type | None:
        if word == "self":
            return Type("piece", self.kinds)
        entry = next((entry for entry in self._anything() if entry.name == word), None)
        if word == '"' or (
            entry and entry.sort == "variable" and word in self.glossary.rules.kinds
        ):
            return t.PIECE
        return entry and entry.type

    def _attributes(self, type: Type | None) -> list[Entry]:
        """Where the subject's type is not known, those of a piece and of a player."""
        glossary = self.glossary
        personal = list(
            filter(self.is_personal, glossary.of("track", "zone", "value", "built-in word"))
        )
        personal += glossary.properties("player")
        if type == t.PLAYER:
            return personal
        if type == t.CELL:
            return glossary.properties("cell")
        kinds = type.options if type and type.base in ("piece", "name") else ()
        printed = [*glossary.fields(kinds), *glossary.of("counter"), *glossary.properties("piece")]
        return printed if type else [*printed, *personal]


def _is_set(type: Type | None) -> bool:
    return type is not None and (type.base == "zone" or (type.item or t.NONE).base == "piece")


def _last_effect(written: str) -> str:
    """Commas between a call's brackets start no new effect, even before it is closed."""
    depth = start = 0
    for place, letter in enumerate(re.sub(TEXT, lambda text: "_" * len(text[0]), written)):
        depth += (letter in "([") - (letter in ")]")
        if depth <= 0 and letter in ",:":
            start = place + 1
    return written[start:].lstrip()


def _up_to_its_bracket(text: str) -> str:
    depth = 1
    for place, letter in enumerate(text):
        depth += (letter == "(") - (letter == ")")
        if depth == 0:
            return text[: place + 1]
    return text
