"""The words that a game declares, as far as the checker has got with them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Generic, TypeVar

from attrs import Factory, define, evolve, field

from .. import limits
from ..budget import Budget
from ..diagnostics import Report
from ..diagnostics.suggest import closest
from ..ir import rules as r
from ..ir import types as t
from ..ir.nodes import Variable
from ..ir.types import Type
from ..ir.vocabulary import Vocabulary
from ..modules.index import is_shipped
from ..source import Source, Span
from ..syntax import ast as s

T = TypeVar("T")

_PLAIN_TYPES = {
    "number": t.NUMBER, "condition": t.TRUTH, "player": t.PLAYER, "cell": t.CELL,
    "text": t.TEXT, "piece": t.PIECE, "zone": t.ZONE, "effects": t.EFFECTS, "word": t.WORD,
}  # fmt: skip
_UNMISTAKABLE = ("self", "owner", "own", "rival", "every", "players", "true", "false", "none")


@define
class Lazy(Generic[T]):
    """Declarations that are checked when first used, since each one's type may need another's."""

    report: Report
    written: dict[str, s.Definition] = Factory(dict[str, s.Definition])
    check: Callable[[s.Definition], T] | None = None
    _done: dict[str, T] = Factory(dict[str, T])
    _under_way: list[str] = Factory(list[str])
    _faulty: set[str] = Factory(set[str])

    def __contains__(self, name: str) -> bool:
        return name in self.written

    def get(self, name: str, span: Span) -> T | None:
        """None if the declaration has a mistake, so that its uses do not repeat the message."""
        if name in self._under_way:
            circle = " needs ".join([*self._under_way[self._under_way.index(name) :], name])
            self.report.error("circular", f"this goes round in a circle: {circle}", span)
        elif name not in self._done:
            self._check(name, span)
        if name in self._faulty:
            self.report.errors += 1
            return None
        return self._done.get(name)

    def _check(self, name: str, span: Span) -> None:
        assert self.check is not None
        if len(self._under_way) >= limits.VALUE_CHAIN:
            message = f"more than {limits.VALUE_CHAIN} values are built on one another here"
            self.report.error("limit", message, span)
            return
        written, errors = self.written[name], self.report.errors
        self._under_way.append(name)
        self._done[name] = self.check(written)
        self._under_way.pop()
        if written.damaged or self.report.errors > errors:
            self._faulty.add(name)

    def all(self) -> dict[str, T]:
        for name, written in self.written.items():
            self.get(name, written.span)
        return {name: self._done[name] for name in self.written if name in self._done}


@define
class Symbols(Vocabulary):
    """The vocabulary, with all else that it takes to check more text against it."""

    report: Report
    tracks: Lazy[r.Track]
    zones: Lazy[r.Zone]
    values: Lazy[r.Value]
    # Whether one file was written knowing another.
    sees: Callable[[Source, Source], bool]
    # The words that shipped games have gained since their release.
    newcomers: frozenset[str]
    game: str = "this game"
    most_players: int = 0
    groups: dict[str, tuple[str, ...]] = Factory(dict[str, tuple[str, ...]])
    settings: dict[str, Type] = Factory(dict[str, Type])
    events: dict[str, tuple[Variable, ...]] = Factory(dict[str, tuple[Variable, ...]])
    steps: dict[str, tuple[Variable, ...]] = Factory(dict[str, tuple[Variable, ...]])
    # The hooks that some rule hears, such as "before collect", and where each is first named.
    hooks: dict[str, Span] = Factory(dict[str, Span])
    removed: dict[str, s.Remove] = Factory(dict[str, s.Remove])
    # Each text that is checked against finished rules has a budget of its own.
    budget: Budget = field(init=False, factory=Budget)
    # One type of each field, as the first kind to have it declares it.
    field_types: dict[str, Type] = Factory(dict[str, Type])
    _fields: dict[tuple[str, ...], Mapping[str, Type]] = Factory(
        dict[tuple[str, ...], Mapping[str, Type]]
    )

    def add_field(self, kind: str, name: str, type: Type) -> None:
        self.kinds[kind][name] = type
        if self.field_types.get(name, t.UNKNOWN) == t.UNKNOWN:
            self.field_types[name] = type
        self._fields.clear()

    def fields_of(self, kinds: tuple[str, ...]) -> Mapping[str, Type]:
        if kinds not in self._fields:
            types = [type for k in kinds or self.kinds for type in self.kinds.get(k, {}).values()]
            self.budget.look_through(sum(5 + type.size for type in types))
            self._fields[kinds] = super().fields_of(kinds)
        return self._fields[kinds]

    def expand(self, names: Iterable[s.Name]) -> tuple[str, ...]:
        words: dict[str, None] = {}
        for name in names:
            members = self.groups.get(name.text, (name.text,))
            # Each member is looked up, and then kept.
            self.budget.look_through(4 * len(members), name.span)
            words.update(dict.fromkeys(members))
        return tuple(words)

    def type_of(self, written: s.TypeName, kinds_are_names: bool = False) -> Type:
        """In a field or a setting a kind means a component's name; elsewhere, a piece."""
        match written:
            case s.ListOf(item=item):
                type = self.type_of(item, kinds_are_names)
                return type if type == t.UNKNOWN else t.list_of(type)
            case s.OneOf(words=words):
                self.words.update(dict.fromkeys(self.expand(words)))
                return Type("word", self.expand(words))
            case s.Name(text=name) if name in self.kinds:
                return Type("name" if kinds_are_names else "piece", (name,))
            case s.Name(text=name) if name in self.groups:
                return Type("word", self.groups[name])
            case s.Name(text="tag"):
                self.budget.look_through(len(self.tags) + len(self.kinds), written.span)
                return Type("word", (*self.tags, *self.kinds))
            case s.Name(text=name) if self.original(name) in _PLAIN_TYPES:
                return _PLAIN_TYPES[self.original(name)]
            case s.Name(text=name):
                known = [*_PLAIN_TYPES, "tag", *self.kinds, *self.groups]
                self.suggest(name, f'there is no type called "{name}"', written.span, known)
                return t.UNKNOWN

    def parameters(self, written: Iterable[s.Parameter]) -> tuple[Variable, ...]:
        """A parameter without a type is named after one: `hung(lantern)`."""
        written = list(written)
        self.refuse_repeats(parameter.name for parameter in written)
        return tuple(Variable(p.name.text, self.type_of(p.type or p.name)) for p in written)

    def refuse_repeats(self, names: Iterable[s.Name]) -> None:
        seen: set[str] = set()
        for name in names:
            if name.text in seen:
                message = f'"{name.text}" names two things here'
                self.report.error("duplicate", message, name.span, "give each its own name")
            seen.add(name.text)

    def variable(self, name: s.Name, type: Type, help: str = "give it another name") -> Variable:
        """A name that a rule makes up. It may be a kind's, as in `for lantern in river`."""
        meanings = {
            "a tag": self.tags,
            "a track": self.tracks,
            "a zone": self.zones,
            "a word of the language": _UNMISTAKABLE,
        }
        hidden = next((what for what, names in meanings.items() if name.text in names), None)
        if hidden and name.text not in self.kinds and not self._may_be_unaware(name):
            message = f'"{name.text}" is already {hidden}, but here it is only a new name'
            self.report.warn("shadowed-name", message, name.span, help)
        return Variable(name.text, type)

    def _may_be_unaware(self, name: s.Name) -> bool:
        """A user's file cannot know the words that came after it, nor a shipped one a user's."""
        if not is_shipped(name.span.source):
            return name.text in self.newcomers
        tables = (self.tags, self.tracks.written, self.zones.written)
        hidden = (table[name.text] for table in tables if name.text in table)
        return any(not is_shipped(each.span.source) for each in hidden)

    def unknown(self, what: str, name: s.Name | s.Text, known: Iterable[str]) -> None:
        message = f'{self.game} has no {what} called "{name.text}"'
        self.suggest(name.text, message, name.span, known)

    def suggest(
        self,
        name: str,
        message: str,
        span: Span,
        known: Iterable[str],
        code: str = "unknown-name",
        otherwise: str | None = None,
        is_option: bool = False,
    ) -> None:
        """Reports a name that is none of the `known`, with the likeliest of them."""
        known = list(known)
        self.budget.compare(name, known, span)
        self.budget.write(len(message) + len(otherwise or ""))
        self.report.unknown(name, message, span, known, code, otherwise, is_option)

    def closest(self, name: str, known: Collection[str]) -> str | None:
        self.budget.compare(name, known)
        return closest(name, known)


def symbols_of(rules: r.Rules) -> Symbols:
    """For checking more text against finished rules, with an empty report."""
    assert isinstance(rules.vocabulary, Symbols)
    return evolve(rules.vocabulary, report=Report())
