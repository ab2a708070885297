"""What a spreadsheet must know of a game's kinds. It is read from the AST, before checking."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from attrs import evolve, frozen

from ..format.unparse import values_text
from ..ir import builtins
from ..modules.overrides import Definition, Key
from ..syntax import ast as s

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


@frozen(eq=False)
class Kind:
    name: str
    fields: tuple[Field, ...]
    # Of each of these, a component gives exactly one.
    required: tuple[tuple[str, ...], ...]


@frozen
class Schema:
    kinds: tuple[Kind, ...]
    # How the game's rules can begin, such as `on hung` and `per own`.
    openings: frozenset[tuple[str, str]]

    def kind_called(self, word: str) -> Kind | None:
        """The kind that a person means by `Lantern` or `lanterns`."""
        word = plain(word)
        singulars = (word, word.removesuffix("s"), word.removesuffix("es"), word[:-3] + "y")
        kinds = {plain(kind.name): kind for kind in self.kinds}
        return next((kinds[one] for one in singulars if one in kinds), None)

    def kinds_in(self, title: str) -> list[Kind]:
        """The kinds that a sheet's or a file's name speaks of."""
        words = [title] if self.kind_called(title) else re.findall(r"[^\W\d_]+", title)
        return list(dict.fromkeys(filter(None, map(self.kind_called, words))))


def plain(heading: str) -> str:
    """`Only if:` and `only_if` are one heading."""
    return re.sub(r"[\s_-]+", "_", heading.strip(" :*").casefold())


def schema_of(definitions: Mapping[Key, Definition], blocks: Iterable[s.Block]) -> Schema:
    written = {
        name: definition
        for (sort, name), definition in definitions.items()
        if sort == "kind" and isinstance(definition, s.Definition)
    }
    tags: list[str] = []
    groups: dict[str, tuple[str, ...]] = {}
    for block in blocks:
        if isinstance(block, s.Tags):
            tags += [name.text for name in block.names]
        elif isinstance(block, s.Group):
            groups[block.name.text] = groups.get(block.name.text, ()) + _words(block.words, groups)
    groups["tag"] = (*tags, *written)
    kinds = tuple(_kind(name, kind, groups, list(written)) for name, kind in written.items())
    return Schema(kinds, _openings(definitions))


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
