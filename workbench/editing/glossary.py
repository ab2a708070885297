"""The words of `ludex show --vocabulary`, with their types, sorted for an editor's questions."""

from collections.abc import Iterable
from functools import cached_property

from attrs import frozen

from ...dsl.ir import builtins
from ...dsl.ir import types as t
from ...dsl.ir.rules import Action, Rules
from ...dsl.ir.types import Type
from ...dsl.source import Span
from ..authoring.show import Word, vocabulary


@frozen
class Entry:
    sort: str
    name: str
    # How it is written, with its arguments or its type.
    usage: str = ""
    meaning: str = ""
    span: Span | None = None
    type: Type | None = None
    # The kind that has this field, or the type that has this property.
    holder: str = ""


_PRONOUNS = (
    Entry("player", "owner", "owner", "the player for whom this rule acts", type=t.PLAYER),
    Entry("built-in word", "self", "self", "the piece that this rule is on", type=t.PIECE),
    Entry("built-in word", "box", "box", "the pieces that are in no zone", type=t.PIECES),
)


def keywords(*words: str) -> list[Entry]:
    return [Entry("keyword", word) for word in words]


@frozen(eq=False)
class Glossary:
    rules: Rules

    @cached_property
    def entries(self) -> list[Entry]:
        rules = self.rules
        offered = [r for each in rules.components for r in each.rules if isinstance(r, Action)]
        plain = [word for word in rules.vocabulary.words if not rules.vocabulary.is_tag(word)]
        return [
            *map(self._entry, vocabulary(rules)),
            *(Entry("action", action.name, span=action.span) for action in offered),
            *(Entry("word", word) for word in plain),
            *(Entry("player", f"P{seat}", type=t.PLAYER) for seat in range(1, rules.seats.stop)),
            *_PRONOUNS,
        ]

    @cached_property
    def sorts(self) -> dict[str, list[str]]:
        """All that each word may be."""
        found: dict[str, list[str]] = {}
        for entry in self.entries:
            found.setdefault(entry.name, []).append(entry.sort)
        return found

    def of(self, *sorts: str) -> list[Entry]:
        return [entry for sort in sorts for entry in self.entries if entry.sort == sort]

    def components(self, kinds: Iterable[str] = ()) -> list[Entry]:
        """With no kinds, those of every kind."""
        wanted = set(kinds or self.rules.kinds)
        return [
            Entry("component", each.name, each.kind, span=each.span)
            for each in self.rules.components
            if each.kind in wanted
        ]

    def fields(self, kinds: Iterable[str] = ()) -> list[Entry]:
        """With no kinds, those of every kind."""
        wanted = set(kinds or self.rules.kinds)
        return [field for field in self.of("field") if field.holder in wanted]

    def common_fields(self) -> list[Entry]:
        return [field for field in self.of("field") if not field.holder]

    def properties(self, holder: str) -> list[Entry]:
        return [entry for entry in self.of("property") if entry.holder == holder]

    def _entry(self, word: Word) -> Entry:
        holder = word.usage.partition(".")[0] if f".{word.name}" in word.usage else ""
        type = self._type(word.sort, word.name, holder)
        return Entry(word.sort, word.name, word.usage, word.meaning, word.span, type, holder)

    def _type(self, sort: str, name: str, holder: str) -> Type | None:
        rules = self.rules
        match sort:
            case "field":
                return (rules.kinds[holder].fields if holder else builtins.COMMON_FIELDS).get(name)
            case "property":
                return builtins.PROPERTIES[holder][name].result
            case "built-in word" if name in builtins.WORDS:
                return builtins.WORDS[name].result
            case "track":
                return rules.tracks[name].type
            case "setting":
                return rules.settings[name].type
            case "zone":
                return Type("zone", rules.zones[name].holds)
            case "value":
                return rules.values[name].body.type
            case "counter":
                return rules.vocabulary.counters.get(name)
            case _:
                return None
