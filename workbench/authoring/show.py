"""`ludex show`: components in English, and the words that a game offers."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic
from ...dsl.english import describe_rule, describe_word, meaning
from ...dsl.english.inflect import plural
from ...dsl.english.lines import Line
from ...dsl.format.unparse import quoted, text_of
from ...dsl.ir import builtins
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir import types as t
from ...dsl.modules.index import is_shipped
from ...dsl.source import Span, tidy
from ...dsl.syntax import ast as s
from ...dsl.translation import (
    ENGLISH,
    Language,
    face_fields,
    face_lines,
    left_in_english,
    untranslated,
)
from ..scenarios.causes import place_as_json
from .authorship import added_or_changed

_WIDEST_USAGE = 40
_COMMON_FIELDS = {
    "copies": "how many are in the box; 1 unless given",
    "tags": "its tags, with commas between them",
    "note": "a remark in quotes, which no rule reads",
    "text": "your own words for its face, in quotes",
    "only_if": "a condition, without which it stays out of the game",
}


@frozen
class Face:
    """All that a component says."""

    component: r.Component
    tags: list[str]
    fields: Mapping[str, str]
    lines: list[Line]
    language: Language

    @classmethod
    def of(cls, rules: r.Rules, component: r.Component, language: Language = ENGLISH) -> "Face":
        tags = [tag for tag in rules.tags if tag in component.tags]
        lines = face_lines(rules, component, language, joined=True)
        return cls(component, tags, face_fields(rules, component, language), lines, language)

    @property
    def note(self) -> str | None:
        note = self.component.printed("note")
        return self.language.text(note) if isinstance(note, str) else None

    def warnings(self) -> Iterator[Diagnostic]:
        """Of the lines that stay in English."""
        lines = (line for line in self.lines if not line.is_translated)
        return (untranslated(self.component, line, self.language) for line in lines)

    def as_json(self) -> dict[str, object]:
        component = self.component
        return {
            "kind": component.kind,
            "name": self.language.name(component.name),
            **({} if self.language is ENGLISH else {"name_in_rules": component.name}),
            "copies": component.copies,
            "tags": self.tags,
            "fields": dict(self.fields),
            "text": [line.text for line in self.lines],
            "note": self.note,
            **component.span.as_json(),
        }

    def __str__(self) -> str:
        language, note = self.language, self.note
        remark = language.phrase("Note: {note}", note=note) if note else ""
        lines = ["; ".join(self._facts()), *(line.text for line in self.lines), remark]
        return "\n  ".join([self._heading(), *filter(None, lines)])

    def _heading(self) -> str:
        """Rules and scenarios keep the names that they were written with."""
        kind, name = self.component.kind, self.component.name
        if self.language is ENGLISH:
            return f"{kind} {quoted(name)}"
        called = self.language.name(name)
        in_rules = f" ({quoted(name)})" if called != name else ""
        return f"{self.language.word(kind)} {quoted(called)}{in_rules}"

    def _facts(self) -> Iterator[str]:
        language, copies = self.language, self.component.copies
        said = {name for line in self.lines for name in line.figures}
        for name, value in self.fields.items():
            if name not in said:
                yield f"{language.word(name)}: {value}"
        if tags := self.tags if language is ENGLISH else list(map(language.word, self.tags)):
            yield language.phrase("tags: {tags}", tags=", ".join(tags))
        if copies != 1:
            yield language.phrase("copies: {n}", n=copies)


@frozen
class Passage:
    """A rule, a step or a value that stands on no component."""

    span: Span
    english: str
    language: Language

    @property
    def text(self) -> str:
        return self.language.sentence(self.english)

    def warnings(self) -> Iterator[Diagnostic]:
        if not self.language.can_say(self.english):
            yield left_in_english("this", self.english, self.span, self.language)

    def as_json(self) -> dict[str, object]:
        return {"text": self.text, "source": self._source, **self.span.as_json()}

    def __str__(self) -> str:
        return f"{self._source}\n  # {self.span}: {self.text}"

    @property
    def _source(self) -> str:
        return self.span.source.text[self.span.start : self.span.end]


def passages(rules: r.Rules, name: str | None, language: Language = ENGLISH) -> list[Passage]:
    """Those of this name; or, with no name, all that the designer's own files hold."""

    def wanted(span: Span, called: str | None) -> bool:
        return called == name if name else not is_shipped(span.source)

    words = (*rules.steps.values(), *rules.values.values())
    found = [
        Passage(x.span, describe_word(rules, x), language) for x in words if wanted(x.span, x.name)
    ]
    for rule in rules.rules:
        if wanted(rule.span, rule.name if isinstance(rule, r.Action) else None):
            found.append(Passage(rule.span, describe_rule(rules, rule), language))
    return sorted(found, key=lambda each: (each.span.source.name, each.span.start))


def listed(rules: r.Rules, everything: bool) -> list[r.Component]:
    """The designer's own components; or all, if asked for or if there is nothing else to show."""
    own = added_or_changed(rules)
    chosen = own if not everything and (own or passages(rules, None)) else rules.components
    return [each for each in chosen if not _is_left_out(each)]


def _is_left_out(component: r.Component) -> bool:
    """By the settings. One that says `only_if: false` in so many words is shown as it is."""
    only_if = component.fields.get("only_if")
    return isinstance(only_if, c.Constant) and not only_if.value and only_if.span.text != "false"


def named(rules: r.Rules, name: str, language: Language = ENGLISH) -> list[r.Component]:
    """The components of this name; or else those that have it in another case or language."""
    name = tidy(name).strip()
    return [each for each in rules.components if each.name == name] or [
        each
        for each in rules.components
        if name.casefold() in (each.name.casefold(), language.name(each.name).casefold())
    ]


@frozen
class Word:
    # "track", "event", "function" ...
    sort: str
    name: str
    # As it is written in a rule: `distance(a, b)`.
    usage: str
    meaning: str
    # None for a word of the language itself.
    span: Span | None = None

    def as_json(self) -> dict[str, object]:
        word = {"sort": self.sort, "name": self.name, "usage": self.usage}
        return {**word, "meaning": self.meaning, **place_as_json(self.span)}


def vocabulary(rules: r.Rules, language: Language = ENGLISH) -> list[Word]:
    """The game's words with the meanings that its files give them, and then the language's."""
    declared = (evolve(word, meaning=language.text(word.meaning)) for word in _declared(rules))
    return [*declared, *_built_in()]


def vocabulary_lines(words: Iterable[Word]) -> Iterator[str]:
    for sort, group in groupby(words, key=lambda word: word.sort):
        alike = list(group)
        widths = [len(word.usage) for word in alike]
        width = max((width for width in widths if width <= _WIDEST_USAGE), default=0)
        yield plural(sort).capitalize()
        yield from (f"  {word.usage:{width}}  {word.meaning}".rstrip() for word in alike)
        yield ""


def _declared(rules: r.Rules) -> Iterator[Word]:
    for kind in rules.kinds.values():
        yield _word(rules, "kind", kind.name, kind.span)
    yield from _fields(rules)
    for tag in rules.tags.values():
        yield _word(rules, "tag", tag.name, tag.span)
    blocks = [block for file in rules.files for block in file.blocks]
    groups = {block.name.text: block for block in blocks[::-1] if isinstance(block, s.Group)}
    for name, words in rules.groups.items():
        yield _word(rules, "group", name, groups[name].span, f" = {', '.join(words)}")
    for sort, declared in (("track", rules.tracks), ("zone", rules.zones)):
        yield from (_word(rules, sort, name, each.span) for name, each in declared.items())
    for name, counter in _counters(rules, blocks).items():
        yield _word(rules, "counter", name, counter.span)
    for name, setting in rules.settings.items():
        yield _word(rules, "setting", name, setting.span, f" = {setting.default.span.text}")
    events = {name: event for name, event in rules.events.items() if not event.is_hook}
    for sort, declared in (("event", events), ("value", rules.values), ("step", rules.steps)):
        for name, each in declared.items():
            yield _word(rules, sort, name, each.span, _brackets(each.parameters))
    for action in (rule for rule in rules.rules if isinstance(rule, r.Action)):
        arguments = "".join(f" {choice.variable.name.upper()}" for choice in action.choices)
        yield _word(rules, "action", action.name, action.span, arguments)


def _word(rules: r.Rules, sort: str, name: str, span: Span, rest: str = "") -> Word:
    return Word(sort, name, name + rest, meaning(span) or _first_meaning(rules, sort, name), span)


def _first_meaning(rules: r.Rules, sort: str, name: str) -> str:
    """A word that is changed, with no comment on the change, means what it meant."""
    for block in (block for file in rules.files for block in file.blocks):
        match block:
            case s.Definition(name=s.Name(text=text)) if (block.sort.text, text) == (sort, name):
                return meaning(block.span)
            case s.Action() if ("action", block.name.text) == (sort, name):
                return meaning(block.span)
            case _:
                pass
    return ""


def _fields(rules: r.Rules) -> Iterator[Word]:
    """A field with no comment means what another kind's field of its name means."""
    declared = [
        (kind, name, item)
        for kind in rules.kinds
        for item in getattr(rules.definitions["kind", kind], "items", ())
        if isinstance(item, s.FieldType)
        for name in item.names
    ]
    usual = {name.text: said for _, name, item in declared[::-1] if (said := meaning(item.span))}
    for kind, name, item in declared:
        usage = f"{kind}.{text_of(evolve(item, names=(name,)))}"
        said = meaning(item.span) or usual.get(name.text, "")
        yield Word("field", name.text, usage, said, name.span)
    for common, said in _COMMON_FIELDS.items():
        yield Word("field", common, common, said)


def _counters(rules: r.Rules, blocks: list[s.Block]) -> dict[str, s.Counter]:
    inner = (item for each in rules.definitions.values() for item in getattr(each, "items", ()))
    found = [each for each in (*blocks, *inner) if isinstance(each, s.Counter)]
    return {counter.name.text: counter for counter in reversed(found)}


def _brackets(parameters: Iterable[c.Variable]) -> str:
    names = ", ".join(parameter.name for parameter in parameters)
    return f"({names})" if names else ""


def _built_in() -> Iterator[Word]:
    for name, row in builtins.WORDS.items():
        yield Word("built-in word", name, name, row.meaning)
    for holder, properties in builtins.PROPERTIES.items():
        for name, row in properties.items():
            yield Word("property", name, f"{holder}.{name}", row.meaning)
    effects = [row for row in builtins.FUNCTIONS if row.result == t.EFFECTS]
    functions = [row for row in builtins.FUNCTIONS if row not in effects]
    functions += [*builtins.COMPREHENSIONS.values(), *builtins.RANKINGS.values(), builtins.TRY]
    for sort, rows in (("function", functions), ("effect", effects)):
        yield from (Word(sort, row.name, row.usage, row.meaning) for row in rows)
