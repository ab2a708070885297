"""The nouns for a game's pieces, words and fields."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.types import Type
from .inflect import capital, plural, spaced
from .readings import field_reading, reading

PIECE = "piece"
# A kind that players do not call by its name gives their word for it in this field.
NOUN_FIELD = "print_noun"
_VAGUE = ("type", "option")
_OF_OTHER_TYPES = {
    "list": "group", "truth": "answer", "cell": "space", "zone": "pile", "unknown": "thing",
    "none": "thing",
}  # fmt: skip


def of_type(rules: r.Rules, type: Type) -> str:
    if type.base in ("piece", "name"):
        kinds = type.options or _usual_kinds(rules)
        return of_kind(rules, kinds[0]) if len(kinds) == 1 else PIECE
    if type.base == "word":
        return _of_words(rules, type.options)
    return _OF_OTHER_TYPES.get(type.base, type.base)


def of_kind(rules: r.Rules, kind: str) -> str:
    return _kinds_nouns(rules).get(kind) or spaced(kind)


def of_field(rules: r.Rules, field: str) -> str:
    """A phrase such as "rare colour: {hue}" says what the field is called."""
    phrases = (field_reading(rules, kind, field) or "" for kind in rules.kinds)
    labels = (phrase.removesuffix(f": {{{field}}}") for phrase in phrases if ": " in phrase)
    label = next((label for label in labels if label.count(" ") < 2), None)
    return label or _of_its_items(rules, field) or spaced(field)


def _of_its_items(rules: r.Rules, field: str) -> str | None:
    """A list's name may well be a verb. Its words name it better, if no other list has those."""
    for kind in rules.kinds.values():
        lists = {
            name: x.item for name, x in kind.fields.items() if x.item and x.item.base == "word"
        }
        if field in lists:
            held = [of_type(rules, item) for item in lists.values()]
            noun = of_type(rules, lists[field])
            return plural(noun) if held.count(noun) == 1 and noun not in _VAGUE else None
    return None


def verb_of_field(rules: r.Rules, field: str) -> str | None:
    """That of a phrase such as "burns {fuels}"."""
    phrases = (field_reading(rules, kind, field) or "" for kind in rules.kinds)
    found = (re.fullmatch(rf"(\w+s) \{{{field}\}}", phrase) for phrase in phrases)
    return next((each[1] for each in found if each), None)


def of_step(rules: r.Rules, step: str) -> str:
    """One that shares its name with a track, which counts it, shares its noun too."""
    track = rules.tracks.get(step)
    return (track and reading(track)) or spaced(step)


def of_a_row(rules: r.Rules, word: str) -> str:
    """The heading of a score sheet's row for a kind, a tag, a track or a value."""
    if word in rules.kinds:
        return capital(plural(of_kind(rules, word)))
    if word in rules.tags and word not in rules.tracks:
        return capital(f"{spaced(word)} {plural(of_bearers(rules, [word]) or PIECE)}")
    track = rules.tracks.get(word)
    return capital((track and reading(track)) or spaced(word))


def of_bearers(rules: r.Rules, tags: Iterable[str]) -> str | None:
    """The kind of the components that carry these tags, if it is the same for all."""
    kinds = {_bearers(rules).get(tag) for tag in tags} - {None}
    return of_kind(rules, kind) if len(kinds) == 1 and (kind := kinds.pop()) else None


def kinds_with(rules: r.Rules, fields: Iterable[str]) -> list[str]:
    wanted = set(fields)
    return [name for name, kind in rules.kinds.items() if wanted <= kind.fields.keys()]


def kinds_measured(rules: r.Rules, value: r.Value, parameter: c.Variable) -> list[str]:
    """The kinds that a value is meant for, going by the fields that it reads. None if any."""
    fields = (each for each in c.walk(value.body) if isinstance(each, c.Field))
    read = [field.name for field in fields if c.is_variable(field.piece, parameter)]
    return kinds_with(rules, read) if read and not parameter.type.options else []


def _of_words(rules: r.Rules, words: tuple[str, ...]) -> str:
    """A group of tags also names the pieces that have them, so its words are types of those."""
    groups = [name for name, held in rules.groups.items() if held and {*held} <= {*words}]
    group = max(groups, key=lambda name: len(rules.groups[name]), default=None)
    are_tags = bool(words) and all(map(rules.vocabulary.is_tag, words))
    if group is None:
        return "type" if are_tags else "option"
    return group.rpartition("_")[2] if "_" in group or not are_tags else "type"


@lru_cache(maxsize=8)
def _kinds_nouns(rules: r.Rules) -> dict[str, str]:
    field = rules.vocabulary.spelling(NOUN_FIELD)
    given = ((each.kind, each.printed(field)) for each in reversed(rules.components))
    return {kind: noun for kind, noun in given if isinstance(noun, str)}


@lru_cache(maxsize=8)
def _bearers(rules: r.Rules) -> dict[str, str]:
    """Each tag's commonest kind."""
    counts = Counter((tag, each.kind) for each in rules.components for tag in sorted(each.tags))
    return dict(pair for pair, _ in reversed(counts.most_common()))


@lru_cache(maxsize=8)
def _usual_kinds(rules: r.Rules) -> tuple[str, ...]:
    """What the players' zones in play are said to hold; or else the kinds that have rules."""
    zones = [zone for zone in rules.zones.values() if zone.in_play and not zone.shared]
    if all(zone.holds for zone in zones):
        return tuple(dict.fromkeys(kind for zone in zones for kind in zone.holds))
    return tuple(dict.fromkeys(each.kind for each in rules.components if each.rules))
