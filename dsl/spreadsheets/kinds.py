"""What a spreadsheet must know of a game's kinds. It is read from the AST, before checking."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from attrs import Factory, evolve, frozen

from ..format.unparse import values_text
from ..ir import builtins
from ..modules import released
from ..modules.index import is_shipped
from ..modules.overrides import Definition, Key
from ..syntax import ast as s
from .headings import plain, singulars

Holds = Literal["number", "condition", "word", "name", "text", "effects", "other"]
_PLAIN: dict[str, Holds] = {
    "number": "number", "condition": "condition", "text": "text", "effects": "effects",
    "word": "word",
}  # fmt: skip


@frozen
class Field:
    name: str
    holds: Holds
    is_list: bool = False
    # The words that it may hold.
    options: tuple[str, ...] = ()
    # What a component that does not write it has, as rules text. None if it must be written.
    default: str | None = None


# The designer's own words for a face. It is newer than the release, but a column of that name
# was always meant for them.
TEXT = Field("text", "text", default='""')
# Fields that any list may have, and so show nothing of what a sheet holds.
REMARKS = frozenset(["note", TEXT.name])


@frozen(eq=False)
class Kind:
    name: str
    fields: tuple[Field, ...]
    # Of each of these, a component gives exactly one.
    required: tuple[tuple[str, ...], ...]
    # How often its components change a track on an event, by the event and the track.
    changes: Counter[tuple[str, str]] = Factory(Counter[tuple[str, str]])

    def event_for(self, track: str) -> str | None:
        """The event on which its components most often change this track, or else any."""
        commonest = [key for key, _ in self.changes.most_common()]
        events = [event for event, changed in commonest if changed == track]
        return next(iter(events or [event for event, _ in commonest]), None)


@frozen(eq=False)
class Schema:
    kinds: tuple[Kind, ...]
    # How the game's rules can begin, such as `on hung` and `per own`.
    openings: frozenset[tuple[str, str]]
    tracks: tuple[str, ...]
    # All that the game declares by name. A cell that holds one of these means it.
    names: frozenset[str]
    # Those that Ludex has added since its release. A column of such a name may be the designer's.
    new_fields: frozenset[str]

    def heading_for(self, field: str) -> str:
        return f"ludex {field}" if field in self.new_fields else field

    def kind_called(self, word: str) -> Kind | None:
        """The kind that a person means by `Lantern` or `lanterns`."""
        kinds = {plain(kind.name): kind for kind in self.kinds}
        return next((kinds[one] for one in singulars(word) if one in kinds), None)

    def kinds_in(self, title: str) -> list[Kind]:
        """The kinds that a sheet's or a file's name speaks of."""
        words = [title] if self.kind_called(title) else re.findall(r"[^\W\d_]+", title)
        return list(dict.fromkeys(filter(None, map(self.kind_called, words))))


def schema_of(definitions: Mapping[Key, Definition], blocks: Sequence[s.Block]) -> Schema:
    written = {
        name: definition
        for (sort, name), definition in definitions.items()
        if sort == "kind" and isinstance(definition, s.Definition)
    }
    tags, counters = list[str](), list[str]()
    groups: dict[str, tuple[str, ...]] = {}
    for block in blocks:
        if isinstance(block, s.Tags):
            tags += [name.text for name in block.names]
        elif isinstance(block, s.Counter):
            counters.append(block.name.text)
        elif isinstance(block, s.Group):
            groups[block.name.text] = groups.get(block.name.text, ()) + _words(block.words, groups)
    groups["tag"] = (*tags, *written)
    tracks = tuple(name for sort, name in definitions if sort == "track")
    kinds = tuple(
        evolve(_kind(name, kind, groups, list(written)), changes=_changes(name, definitions))
        for name, kind in written.items()
    )
    fields = {field.name for kind in kinds for field in kind.fields}
    names = frozenset([*(name for _, name in definitions), *fields, *counters])
    new_fields = frozenset(fields - _old_fields(written.values(), blocks) - {TEXT.name})
    return Schema(kinds, _openings(definitions), tracks, names, new_fields)


def _old_fields(kinds: Iterable[s.Definition], blocks: Sequence[s.Block]) -> set[str]:
    """Those of the release, and the designer's own."""
    sources = {block.span.source for block in blocks}
    shipped = (source.path for source in sources if source.path and is_shipped(source))
    words = released.of_language() | released.of_games(shipped)
    declared = (item for kind in kinds for item in kind.items if isinstance(item, s.FieldType))
    own = (
        name.text for item in declared if not is_shipped(item.span.source) for name in item.names
    )
    return {*own, *(name for sort, name in words if sort == "field")}


def _changes(kind: str, definitions: Mapping[Key, Definition]) -> Counter[tuple[str, str]]:
    return Counter(
        (event, track)
        for key, definition in definitions.items()
        if (key[0] == kind or key == ("kind", kind)) and isinstance(definition, s.Definition)
        for event, track, _ in plain_changes(definition.items)
        if ("track", track) in definitions and ("event", event) in definitions
    )


def plain_changes(items: Iterable[s.Item]) -> Iterator[tuple[str, str, s.Binary]]:
    """The event, the word and the effect of each `on hung: glow +1` that has no condition."""
    for item in items:
        if isinstance(item, s.Trigger) and not (item.names or item.once or item.condition):
            for effect in item.effects:
                match effect:
                    case s.Binary(left=s.Name(text=word), operator="+" | "-"):
                        yield item.event.text, word, effect
                    case _:
                        pass


def _kind(
    name: str, written: s.Definition, groups: Mapping[str, tuple[str, ...]], kinds: Sequence[str]
) -> Kind:
    declared = [item for item in written.items if isinstance(item, s.FieldType)]
    own = [
        evolve(_field(field.text, item.type, groups, kinds), default=_default(item))
        for item in declared
        for field in item.names
    ]
    fields = (
        Field("copies", "number", default="1"),
        Field("tags", "word", is_list=True, options=groups["tag"], default="none"),
        *own,
        Field("only_if", "condition", default="true"),
        *([] if any(field.name == TEXT.name for field in own) else [TEXT]),
        Field("note", "text", default='""'),
    )
    required = [tuple(n.text for n in item.names) for item in declared if item.default is None]
    return Kind(name, fields, tuple(required))


def _default(declared: s.FieldType) -> str | None:
    return None if declared.default is None else values_text(declared.default)


def _field(
    name: str, type: s.TypeName, groups: Mapping[str, tuple[str, ...]], kinds: Sequence[str]
) -> Field:
    match type:
        case s.ListOf(item=s.ListOf()):
            return Field(name, "other", is_list=True)
        case s.ListOf(item=item):
            return evolve(_field(name, item, groups, kinds), is_list=True)
        case s.OneOf(words=words):
            return Field(name, "word", options=_words(words, groups))
        case s.Name(text=text) if text in kinds:
            return Field(name, "name")
        case s.Name(text=text) if text in groups:
            return Field(name, "word", options=groups[text])
        case s.Name(text=text):
            return Field(name, _PLAIN.get(text, "other"))


def _words(names: Iterable[s.Name], groups: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(w for name in names for w in groups.get(name.text, (name.text,))))


def _openings(definitions: Mapping[Key, Definition]) -> frozenset[tuple[str, str]]:
    forms = {
        "event": ["on"],
        "track": ["on", "adjust"],
        "value": ["per", "adjust"],
        "zone": ["per"],
    }
    declared = [(form, name) for sort, name in definitions for form in forms.get(sort, ())]
    return frozenset([*declared, *(("per", word) for word in builtins.WORDS)])
