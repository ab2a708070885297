"""Every word of one game: what sort it is, what it means and where it is declared."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from attrs import frozen

from ...dsl import builtins
from ...dsl import syntax as s
from ...dsl import types as t
from ...dsl.checked import Variable
from ...dsl.english import meaning
from ...dsl.rules import Action, Rules
from ...dsl.source import Span
from ...dsl.types import Type

_COMMON_MEANINGS = {
    "copies": "How many of it the box holds; 1 unless you say.",
    "tags": "The words that other rules select it by.",
    "note": "A remark, which no rule reads.",
    "only_if": "It is in the game only if this holds at set-up.",
}


@frozen
class Entry:
    sort: str
    name: str
    # How it is written, with its arguments or its type.
    usage: str = ""
    meaning: str = ""
    span: Span | None = None
    type: Type | None = None


def keywords(*words: str) -> list[Entry]:
    return [Entry("keyword", word) for word in words]


@frozen(eq=False)
class Glossary:
    rules: Rules

    @cached_property
    def entries(self) -> list[Entry]:
        return [*self._declared(), *self._built_in()]

    def of(self, *sorts: str) -> list[Entry]:
        return [entry for sort in sorts for entry in self.entries if entry.sort == sort]

    def components(self, kinds: Iterable[str] = ()) -> list[Entry]:
        """With no kinds, those of every kind."""
        wanted = set(kinds or self.rules.kinds)
        return [
            Entry("component", each.name, f'{each.kind} "{each.name}"', "", each.span)
            for each in self.rules.components
            if each.kind in wanted
        ]

    def fields(self, kinds: Iterable[str] = ()) -> list[Entry]:
        """With no kinds, those of every kind."""
        found: list[Entry] = []
        for kind in kinds or self.rules.kinds:
            types = self.rules.kinds[kind].fields
            for item in self.items("kind", kind):
                for name in item.names if isinstance(item, s.FieldType) else ():
                    if type := types.get(name.text):
                        usage = f"{name.text}: {type}"
                        found.append(
                            Entry("field", name.text, usage, meaning(item.span), name.span, type)
                        )
        return found

    def common_fields(self) -> list[Entry]:
        return [
            Entry("field", name, f"{name}: {type}", _COMMON_MEANINGS.get(name, ""), type=type)
            for name, type in builtins.COMMON_FIELDS.items()
        ]

    def properties(self, of: str) -> list[Entry]:
        return list(_words("property", builtins.PROPERTIES[of]))

    def items(self, sort: str, name: str) -> tuple[s.Item, ...]:
        definition = self.rules.definitions.get((sort, name))
        return definition.items if isinstance(definition, s.Definition) else ()

    def _declared(self) -> Iterator[Entry]:
        rules = self.rules
        for name, kind in rules.kinds.items():
            yield _entry("kind", name, kind.span)
        for name, tag in rules.tags.items():
            yield _entry("tag", name, tag.span)
        for sort, declared in (("track", rules.tracks), ("setting", rules.settings)):
            yield from (_entry(sort, name, d.span, d.type) for name, d in declared.items())
        for name, zone in rules.zones.items():
            yield _entry("zone", name, zone.span, Type("zone", zone.holds))
        for name, value in rules.values.items():
            yield _entry("value", name, value.span, value.body.type, value.parameters)
        for sort, declared in (("event", rules.events), ("step", rules.steps)):
            yield from (
                _entry(sort, name, d.span, None, d.parameters) for name, d in declared.items()
            )
        for rule in rules.all_rules():
            if isinstance(rule, Action):
                yield _entry(
                    "action", rule.name, rule.span, None, [c.variable for c in rule.choices]
                )
        for block in (block for file in rules.files for block in file.blocks):
            if isinstance(block, s.Group):
                yield _entry("group", block.name.text, block.span)
            for item in block.items if isinstance(block, s.Definition) else [block]:
                if isinstance(item, s.Counter):
                    type = rules.vocabulary.counters.get(item.name.text)
                    yield _entry("counter", item.name.text, item.span, type)
        others = rules.vocabulary.words.keys() - rules.tags.keys() - rules.kinds.keys()
        yield from (Entry("word", word) for word in sorted(others))

    def _built_in(self) -> Iterator[Entry]:
        yield from _words("built-in", builtins.WORDS)
        for function in builtins.FUNCTIONS:
            sort = "effect" if function.result == t.EFFECTS else "function"
            yield Entry(sort, function.name, function.usage, function.meaning)
        for name, word in builtins.COMPREHENSIONS.items():
            yield Entry("function", name, f"{name}(... for x in list)", word.meaning)
        for name, word in builtins.RANKINGS.items():
            yield Entry("function", name, f"{name}(list by ...)", word.meaning)
        for seat in range(1, self.rules.seats.stop):
            yield Entry("player", f"P{seat}", type=t.PLAYER)
        yield Entry("player", "owner", "owner", "the player for whom this rule acts", type=t.PLAYER)
        yield Entry("built-in", "self", "self", "the piece that this rule is on", type=t.PIECE)
        yield Entry("built-in", "box", "box", "the pieces that are in no zone", type=t.PIECES)


def _entry(
    sort: str, name: str, span: Span, type: Type | None = None, parameters: Iterable[Variable] = ()
) -> Entry:
    arguments = ", ".join(parameter.name for parameter in parameters)
    usage = f"{sort} {name}" + (f"({arguments})" if arguments else "")
    return Entry(sort, name, usage, meaning(span), span, type)


def _words(sort: str, words: Mapping[str, builtins.Word]) -> Iterator[Entry]:
    for name, word in words.items():
        yield Entry(sort, name, f"{name}: {word.type}", word.meaning, type=word.type)
