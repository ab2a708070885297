"""Checks `icon` declarations. No rule reads an icon, so they are checked after everything else."""

import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from attrs import evolve

from ..diagnostics import Fix
from ..ir import rules as r
from ..ir import types as t
from ..modules.files import SHIPPED
from ..modules.index import is_shipped
from ..syntax import ast as s
from .declarations import settings_of
from .fields import Fields
from .scope import Scope
from .symbols import Symbols

FIELDS = ("shape", "picture", "frame", "colour", "amount", "between", "means")
AMOUNTS = ("beside", "inside", "repeated")


@cache
def shapes() -> Mapping[str, list[str]]:
    """The shapes that come with Ludex. `shapes.toml` says how each is written."""
    return tomllib.loads((SHIPPED / "shapes.toml").read_text(encoding="utf-8"))


def with_icons(rules: r.Rules, blocks: Iterable[s.Block], vocabulary: Symbols) -> r.Rules:
    """As with a tag's colour, the last declaration for a word holds."""
    words = _words_of(rules)
    shipped = {x for file in rules.files if is_shipped(file.source) for x in _declared(file)}
    icons: dict[str, r.Icon] = {}
    emblems: dict[str, r.Icon] = {}
    for block in blocks:
        if not isinstance(block, s.Icons):
            continue
        icon = _icon(block, vocabulary)
        # A user's file may have removed what a shipped icon is for.
        must_exist = not is_shipped(block.span.source)
        if block.component:
            kind, name = block.names[0], block.component
            if kind.text in vocabulary.components.get(name.text, ()):
                emblems[name.text] = evolve(icon, name=name.text, sort="component")
            elif must_exist and kind.text not in rules.kinds:
                vocabulary.unknown("kind", kind, rules.kinds)
            elif must_exist:
                known = (each.name for each in rules.components if each.kind == kind.text)
                vocabulary.unknown(kind.text, name, known)
            continue
        for name in block.names:
            sorts = [sort for sort, known in words.items() if name.text in known]
            # A shipped icon stays with its own word, whatever else a user gives that name to.
            meant = [sort for sort in sorts if not must_exist and (sort, name.text) in shipped]
            if sorts:
                icons[name.text] = evolve(icon, name=name.text, sort=(meant or sorts)[0])
            elif must_exist:
                vocabulary.unknown("word", name, (w for known in words.values() for w in known))
    return evolve(rules, icons=icons, emblems=emblems)


def _words_of(rules: r.Rules) -> dict[str, Collection[str]]:
    """By sort. An icon for a name of several sorts is first of all the earliest one's."""
    vocabulary = rules.vocabulary
    return {
        "track": rules.tracks,
        "tag": rules.tags,
        "kind": rules.kinds,
        "field": vocabulary.fields_of(()),
        "word": vocabulary.words,
        "counter": vocabulary.counters,
        "value": rules.values,
        "zone": rules.zones,
        "step": rules.steps,
        "event": rules.events,
        "set": r.SETS_WITH_ICONS,
    }


def _declared(file: s.File) -> Iterator[tuple[str, str]]:
    for block in file.blocks:
        block = block.definition if isinstance(block, s.Change) else block
        if isinstance(block, s.Tags):
            yield from (("tag", name.text) for name in block.names)
        elif isinstance(block, s.Counter):
            yield "counter", block.name.text
        elif isinstance(block, s.Definition) and block.name:
            yield block.sort.text, block.name.text
            fields = (item for item in block.items if isinstance(item, s.FieldType))
            yield from (("field", name.text) for item in fields for name in item.names)


def _icon(block: s.Icons, vocabulary: Symbols) -> r.Icon:
    given = settings_of(block.items, FIELDS, "icon", Scope(vocabulary))
    if "shape" in given and "picture" in given:
        span = given.written["picture"].name.span
        given.scope.error("repeated-field", 'give "shape" or "picture", not both', span)
    return r.Icon(
        block.span,
        name="",
        sort="",
        shape=_one_of(given, "shape", shapes()),
        picture=given.wording("picture"),
        frame=_one_of(given, "frame", shapes()),
        colour=given.constant("colour", t.TEXT, ""),
        amount=_one_of(given, "amount", AMOUNTS) or "beside",
        between=given.constant("between", t.TEXT, ""),
        means=given.constant("means", t.TEXT, ""),
    )


def _one_of(given: Fields, name: str, known: Collection[str]) -> Any:
    """In quotes, so that no word of a game can hide one."""
    word = next(iter(given.written[name].values), None) if name in given else None
    if isinstance(word, s.Name):
        fix = Fix(word.span, f'"{word.text}"')
        message, help = f"this {name} goes in quotes", f'write {name}: "{word.text}"'
        given.scope.vocabulary.report.error("wrong-type", message, word.span, help, fix)
        return ""
    written = given.wording(name)
    if written and written.value not in known:
        message = f'there is no {"shape" if name == "frame" else name} called "{written.value}"'
        help = f"use one of these: {', '.join(sorted(known))}"
        given.scope.vocabulary.suggest(
            written.value, message, written.span, known, otherwise=help, is_option=True
        )
        return ""
    return written.value if written else ""
