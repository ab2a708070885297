"""A designer's `text:`, in which `{glow}` is an icon and `{light}` a field's value."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Protocol

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.types import Type
from ..modules.index import is_shipped
from ..syntax import ast as s
from .inflect import singular
from .lines import Icon, Parts

# Two braces are one of the text's own.
SLOT = re.compile(r"\{\{|\}\}|\{ *([^\W\d][\w. ]*?) *\}")
_OWN = "self."
_LINE_BREAK = re.compile(r"\n|\\n")


class Dictionary(Protocol):
    def name(self, name: str) -> str: ...
    def word(self, word: str) -> str: ...
    def counted(self, number: int, word: str) -> str: ...


def own_text(rules: r.Rules, component: r.Component) -> str:
    """A published text gives way to the made one when a house rule changes what the piece does."""
    text = component.text
    if text is None or (is_shipped(text.span.source) and _is_house_ruled(rules, component)):
        return ""
    return text.value.strip()


def _is_house_ruled(rules: r.Rules, component: r.Component) -> bool:
    own = (block for file in rules.files if not is_shipped(file.source) for block in file.blocks)
    changes = (block.definition for block in own if isinstance(block, s.Change))
    return any(
        not isinstance(item, s.Field)
        or not isinstance(component.fields.get(item.name.text), c.Constant | None)
        for each in changes
        if isinstance(each, s.Definition) and each.name
        if (each.sort.text, each.name.text) == (component.kind, component.name)
        for item in each.items
    )


def own_lines(
    text: str, rules: r.Rules, component: r.Component, dictionary: Dictionary
) -> list[Parts]:
    lines = filter(None, map(str.strip, _LINE_BREAK.split(text)))
    return [tuple(_parts(line, rules, component, dictionary)) for line in lines]


def icon_names(rules: r.Rules) -> list[str]:
    return [*_bare_words(rules), *rules.vocabulary.counters, *rules.icons]


def _bare_words(rules: r.Rules) -> list[str]:
    return [*rules.tracks, *rules.vocabulary.words, *rules.groups, *rules.zones]


def meant(slot: str, rules: r.Rules, component: r.Component) -> str | c.Constant | None:
    """The word that it is the icon of, or a field's value. As in a rule, a bare word that may be
    either is not the field."""
    name, icons = slot.replace(" ", "_"), icon_names(rules)
    held = component.fields.get(name.removeprefix(_OWN))
    if name in (icons if held is None else _bare_words(rules)):
        return name
    if isinstance(held, c.Constant):
        return held
    return next((icon for icon in icons if singular(icon) == name), None) if held is None else None


def _parts(
    line: str, rules: r.Rules, component: r.Component, dictionary: Dictionary
) -> Iterator[str | Icon]:
    text, end = "", 0
    for slot in SLOT.finditer(line):
        text, end = text + line[end : slot.start()], slot.end()
        match slot[1] and meant(slot[1], rules, component):
            case str(word):
                yield from filter(None, [text])
                yield Icon(word, _word_after(text, word, dictionary))
                text = ""
            case c.Constant() as held:
                text += value_text(held.value, held.type, dictionary)
            case _:
                text += slot[0] if slot[1] else slot[0][0]
    yield from filter(None, [text + line[end:]])


def _word_after(text: str, word: str, dictionary: Dictionary) -> str:
    """After a number it is counted: "1 lantern"."""
    number = re.search(r"(?<![\d.,])(\d{1,9})(?: more)? ?$", text)
    return dictionary.counted(int(number[1]), word) if number else dictionary.word(word)


def value_text(held: Any, type: Type, dictionary: Dictionary) -> str:
    if type.item and type.item.base == "word":
        counted = ((f"{n} " * (n > 1), word) for word, n in Counter[str](held).items())
        return ", ".join(n + _word_after(n, word, dictionary) for n, word in counted)
    if type.item:
        return ", ".join(value_text(item, type.item, dictionary) for item in held)
    match type.base:
        case "word":
            return dictionary.word(held)
        case "name":
            return dictionary.name(held)
        case "truth":
            return dictionary.word("yes" if held else "no")
        case _:
            return str(held)
