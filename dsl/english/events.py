"""The phrase of an event: its own, or the best that its name allows."""

import re

from ..ir import rules as r
from ..ir.phrases import OR
from .inflect import rough, spaced
from .readings import reading

_PARTICIPLE = re.compile(r"(?:ed|lt|wn|en|ung|ght|aid|old|ost)$")
# A phrase that starts with one of these needs no "when".
_TIMES = ("at ", "on ", "before ", "after ", "when ", "whenever ")


def event_phrase(event: r.Event) -> tuple[str, bool]:
    """The phrase, and whether it is a time. If not, it is a clause."""
    phrase = (reading(event) or _from_its_name(event)).partition(OR)[0]
    return phrase, is_a_time(phrase)


def owners_phrase(event: r.Event) -> str:
    """The second phrase, which says whose doing it is. Empty if there is none."""
    return (reading(event) or "").partition(OR)[2]


def is_a_time(phrase: str) -> bool:
    return phrase.startswith(_TIMES)


def _from_its_name(event: r.Event) -> str:
    name = spaced(event.name)
    if not event.parameters:
        return rough(f"at the {name}")
    subject = event.parameters[0]
    if event.arrival or _PARTICIPLE.search(name):
        return f"{{{subject.name}}} {'has' if subject.type.base == 'player' else 'is'} {name}"
    return rough(f"at {{{subject.name}}}'s {name}")
