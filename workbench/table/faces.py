"""What is written on a piece, for the table: its colour, its figures and its English text."""

import re
from functools import lru_cache

from attrs import frozen

from ...dsl.builtins import COMMON_FIELDS, KNOWN_FIELDS
from ...dsl.english import describe, printed_fields
from ...dsl.rules import Component, Rules

# Colours are users' text, and end up in a style sheet and in terminal codes.
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}|#[0-9a-fA-F]{3}|[a-z]{3,20}")


@frozen
class Face:
    name: str
    kind: str
    colour: str
    # Those with a colour come first, so that the first word says what the colour says.
    tags: tuple[str, ...]
    # Each printed field that is not blank, with its value.
    facts: tuple[str, ...]
    text: tuple[str, ...]
    note: str


@lru_cache(maxsize=4096)
def face_of(rules: Rules, component: Component, tags: frozenset[str]) -> Face:
    """`tags` are those that the piece has now."""
    colours = {name: tag.colour for name, tag in rules.tags.items() if name in tags}
    ordered = sorted(colours, key=lambda name: not colours[name])
    note = component.printed("note")
    return Face(
        component.name,
        component.kind,
        next(filter(_COLOUR.fullmatch, colours.values()), ""),
        tuple(map(spoken, ordered)),
        tuple(_facts(rules, component)),
        tuple(describe(rules, component)),
        note if isinstance(note, str) else "",
    )


def spoken(word: str) -> str:
    return word.replace("_", " ")


def _facts(rules: Rules, component: Component) -> list[str]:
    return [
        spoken(name) + ("" if value is True else f" {text}")
        for name, text in printed_fields(rules, component).items()
        if name not in (*COMMON_FIELDS, *KNOWN_FIELDS) and (value := component.printed(name))
    ]
