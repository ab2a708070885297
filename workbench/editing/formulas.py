"""The words that fit inside an expression or an effect."""

import re
from collections.abc import Iterable

from attrs import frozen

from ...dsl.checker.rules import track_details
from ...dsl.ir import builtins
from ...dsl.ir import types as t
from ...dsl.ir.nodes import Variable
from ...dsl.ir.types import Type
from ...dsl.source import Source, Span
from ...dsl.syntax.keywords import EFFECTS, RULES, pattern
from ...dsl.syntax.typography import TEXT
from .cursor import LETTER, NAME, Cursor
from .glossary import Entry, Glossary, keywords

_BINDER = re.compile(
    rf"\b(?:let\s+({NAME})\s*=|(?:for|choose\b[^:]*?)\s+({NAME})\s+in\b)"
    rf"|\b(?:on|before|after|adjust|action|step|value)\s+(?:{LETTER}|\|)+\s*\((?P<parameters>.*)"
)
_PARAMETER = re.compile(rf"(?:^|,)\s*({NAME})(?=\s*[,):]|\s+in\b)")
_RULE = re.compile(
    rf"(?m)(?:^|\{{)[ \t]*(?P<sort>{pattern(RULES)})[ \t]+"
    rf"(?:(?P<timing>before|after)[ \t]+)?(?P<name>{LETTER}*)"
)
_ADJUSTED = [
    Entry("variable", "amount", "amount", "how much it is so far"),
    Entry("variable", "cause", "cause", "the piece whose rule moves the track", type=t.PIECE),
]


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
        effect = last_effect(written)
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
        # A variable's type is not known, so it may hold a player.
        if re.fullmatch(rf"{NAME}\.", effect) and self._type_of(effect[:-1]) in (t.PLAYER, None):
            return [*self.value(effect), *glossary.of("step")]
        return self.value(effect)

    def value(self, written: str) -> list[Entry]:
        glossary = self.glossary
        if self.cursor.quoted:
            return glossary.components()
        if dotted := re.search(rf'({NAME}|[)\]"])\.$', written):
            return self._attributes(self._type_of(dotted[1]))
        tags = glossary.of("tag", "group", "kind")
        if re.search(r"(?:\bis(?:\s+not)?\s|\|)\s*$", written):
            return [*tags, *glossary.of("word"), *self.variables()]
        if (last := re.search(rf"({NAME})\s+$", written)) and _is_set(self._type_of(last[1])):
            return [*tags, *keywords("where"), *self.variables()]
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
        *_, rule = None, *_RULE.finditer(text, cursor.block, cursor.start)
        # `x.cost for x in own` uses its name before giving it.
        line_end = cursor.end + len(text[cursor.end :].partition("\n")[0])
        start, names = rule.start() if rule else cursor.block, list[tuple[int, int]]()
        while binder := _BINDER.search(text, start, line_end):
            if binder["parameters"] is None:
                names.append(binder.span(1 if binder[1] else 2))
                start = binder.end()
            else:
                start = binder.start("parameters")
                found = _PARAMETER.finditer(_up_to_its_bracket(binder["parameters"]))
                names += [(start + name.start(1), start + name.end(1)) for name in found]
        spans = [Span(self.source, start, end) for start, end in reversed(names)]
        named = [Entry("variable", span.text, span=span) for span in spans]
        return [*named, *(self._details(*rule.groups()) if rule else [])]

    def _details(self, sort: str, timing: str | None, name: str) -> list[Entry]:
        """What a rule is told besides its subject needs no name from the rule."""
        rules = self.glossary.rules
        if sort == "per":
            return [Entry("variable", "it", "it", "the piece that is counted", type=t.PIECE)]
        if sort == "adjust":
            return _ADJUSTED[:1] if name in rules.values else _ADJUSTED
        if sort != "on":
            return []
        if timing and (step := rules.steps.get(name)):
            return _told(step.parameters, step.span)
        if event := rules.events.get(name):
            return _told(event.parameters[1:], event.span)
        return _told(track_details(rules.tracks[name])[1:]) if name in rules.tracks else []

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


def _told(details: Iterable[Variable], span: Span | None = None) -> list[Entry]:
    return [Entry("variable", x.name, f"{x.name}: {x.type}", "", span, x.type) for x in details]


def _is_set(type: Type | None) -> bool:
    return type is not None and (type.base == "zone" or (type.item or t.NONE).base == "piece")


def last_effect(written: str) -> str:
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
