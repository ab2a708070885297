"""What is written on a piece, for the table: its colour, its figures and its text."""

from functools import lru_cache

from attrs import evolve, frozen

from ...dsl.diagnostics import Report
from ...dsl.ir.builtins import COMMON_FIELDS, KNOWN_FIELDS
from ...dsl.ir.rules import Component, Rules
from ...dsl.translation import ENGLISH, Language, face_fields, face_lines
from ..render.components.looks import PLAIN, Look


@frozen
class Face:
    name: str
    kind: str
    # `#rrggbb`, or empty.
    colour: str
    # Those with a colour come first, so that the first word says what the colour says.
    tags: tuple[str, ...]
    # Each printed field that is not blank, with its value.
    facts: tuple[str, ...]
    # The same for the fields that its back shows too. They matter less once it is face up.
    back: tuple[str, ...]
    text: tuple[str, ...]
    note: str
    # How the page asks for its drawing: see `web/drawings.py`.
    drawing: str


@lru_cache(maxsize=4096)
def face_of(
    rules: Rules, component: Component, tags: frozenset[str], language: Language = ENGLISH
) -> Face:
    """`tags` are those that the piece has now."""
    look = Look(rules, evolve(component, tags=tags), Report(), language)
    on_the_back = {badge.caption for badge in look.back()[1]}
    lines, word = face_lines(rules, component, language, joined=True), language.word
    # A kind's rule may say a figure again, but a small piece has no room for its sentences.
    facts = {
        word(name): word(name) + ("" if value is True else f" {text}")
        for name, text in face_fields(rules, component, language).items()
        if name not in (*COMMON_FIELDS, *KNOWN_FIELDS) and (value := component.printed(name))
    }
    colour, note = look.colours()[0], component.printed("note")
    return Face(
        language.name(component.name),
        component.kind if language is ENGLISH else word(component.kind),
        "" if colour == PLAIN else colour,
        tuple(map(word, sorted(look.tags(), key=lambda tag: not rules.tags[tag].colour))),
        tuple(fact for name, fact in facts.items() if name not in on_the_back),
        tuple(fact for name, fact in facts.items() if name in on_the_back),
        tuple(line.text for line in lines),
        language.text(note) if isinstance(note, str) else "",
        " ".join([str(rules.components.index(component)), *sorted(tags ^ component.tags)]),
    )
