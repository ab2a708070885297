"""Cells as designers write them for people: `II`, `2 Wood`, `-`.

Each of these would be a mistake as rules text, unless the game has such a word. Then it stays.
"""

import re
from collections.abc import Container, Sequence

from attrs import frozen

from .cells import is_no, is_yes
from .headings import plain, shared_with, singulars, synonyms
from .kinds import Field, Schema

_BLANK = re.compile(r"[$\u20ac\u00a3]? ?[-\u2010-\u2015\u2212]+|none|n/a", re.IGNORECASE)
# X is left out: on a card it stands for a number that varies.
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_TIMES = "[x\u00d7*]"
_CURRENCIES = "$\u20ac\u00a3 "
_COUNT = "([1-9][0-9]?)"
_SEPARATOR = re.compile(r"\s*(?:[,;\n+&]|\band\b)\s*")
_BEFORE = re.compile(rf"{_COUNT} ?(\D.*)", re.IGNORECASE)
_AFTER = re.compile(rf"(.+?) ?(?:{_TIMES} ?|\(){_COUNT}\)?", re.IGNORECASE)
_AMOUNT_FIRST = re.compile(r"(?P<amount>[-+][0-9]+) ?(?P<track>\D+)")
_AMOUNT_LAST = re.compile(r"(?P<track>\D+?) ?(?P<amount>[-+][0-9]+)")
_GAIN = re.compile("^(?:gain|get) (?=[0-9])", re.IGNORECASE)
_LOSS = re.compile("^lose (?=[0-9])", re.IGNORECASE)
_LONGEST = 500


@frozen
class Sharing:
    """A number and a list that stand in one column: `2 Wood, 1 coin`."""

    number: Field
    words: Field
    taken: Container[str]

    def parts(self, cell: str) -> tuple[str, str] | None:
        """A cell for each of the two. None unless it lists words, and at most one number."""
        items = _items(cell) if len(cell) <= _LONGEST else []
        counted = [_counted(self.words, item) for item in items]
        words = [word for each in counted for word in each]
        rest = [item for item, each in zip(items, counted, strict=True) if not each]
        number = _number(self.number, rest[0].strip(_CURRENCIES), self.taken) if rest else "0"
        if not words or rest[1:] or not number.isdecimal() or any(w in self.taken for w in words):
            return None
        return number, ", ".join(words)


def sharing(number: Field, fields: Sequence[Field], taken: Container[str]) -> Sharing | None:
    lists = (f for f in fields if f.name == shared_with(number.name) and f.is_list)
    words = next(lists, None) if number.holds == "number" and not number.is_list else None
    return words and Sharing(number, words, taken)


def as_effects(cell: str, schema: Schema) -> str:
    """`+1 Glow, Fame -2` and `Gain 2 glow` as effects. Any other cell stays as it is."""
    items = re.split("[,;\n]", cell) if len(cell) <= _LONGEST else []
    effects = [_effect(item.strip().removesuffix("."), schema) for item in items]
    if not (effects and all(effects)):
        return cell
    return ("\n" if "\n" in cell else ", ").join(filter(None, effects))


def _effect(item: str, schema: Schema) -> str | None:
    signed = _LOSS.sub("-", _GAIN.sub("+", item))
    found = _AMOUNT_FIRST.fullmatch(signed) or _AMOUNT_LAST.fullmatch(signed)
    if found is None:
        return None
    written = found["track"]
    meant = [track for track in schema.tracks if plain(written) in singulars(track)]
    if written in schema.names:
        meant = [track for track in meant if track == written]
    return f"{meant[0]} {found['amount']}" if len(meant) == 1 else None


def is_blank(cell: str) -> bool:
    return _BLANK.fullmatch(cell) is not None


def plainly(field: Field, cell: str, taken: Container[str]) -> str:
    """The cell as `cells` reads it; empty if it says nothing. `taken` are the game's own names."""
    if field.holds == "text" or len(cell) > _LONGEST or cell in taken or cell in field.options:
        return cell
    if is_blank(cell):
        return _nothing(field, cell)
    if field.holds == "number" and not field.is_list:
        return _number(field, cell, taken)
    if field.holds == "word":
        return ", ".join(words_in(field, cell) or [cell])
    return cell


def repeated(field: Field, heading: str, cell: str) -> str:
    """Under the heading `Wood`, a 2 lists that word twice, and a tick lists it once."""
    word = option(field, heading)
    if word and (count := re.fullmatch(r"([0-9]{1,2})(?:[.,]0+)?", cell)):
        return ", ".join([word] * int(count[1])) or "none"
    if word and (is_yes(cell) or is_no(cell)):
        return word if is_yes(cell) else "none"
    return cell


def words_in(field: Field, cell: str) -> list[str] | None:
    """The field's words that a cell lists, each as often as it says. None if it holds any other."""
    if word := option(field, _without_label(field, cell)):
        return [word]
    if not field.is_list or len(cell) > _LONGEST:
        return None
    counted = [_counted(field, item) for item in _items(cell)]
    return [word for words in counted for word in words] if all(counted) else None


def option(field: Field, written: str) -> str | None:
    """The field's word that is meant by `Paper Lanterns`."""
    if written in field.options:
        return written
    for form in singulars(written):
        matches = {word for word in field.options if plain(word) == form}
        if len(matches) == 1 and (len(form) > 2 or form == written.casefold()):
            return matches.pop()
    return None


def _items(cell: str) -> list[str]:
    # `2 Wood 1 Clay` has no comma.
    parted = re.sub(r"(?<=\w\w) +(?=[0-9]+ ?[^\W\d])", ",", cell)
    return [item for item in _SEPARATOR.split(parted) if item]


def _nothing(field: Field, cell: str) -> str:
    if cell == "none":
        return cell
    if field.is_list or field.holds in ("word", "name"):
        return "none" if field.default is not None or cell.isalpha() else ""
    # A dash may be how a spreadsheet shows 0, but n/a is a number that is not known yet.
    is_zero = "/" not in cell if field.default is None else cell.isalpha() and field.default != "0"
    return "0" if field.holds == "number" and is_zero else ""


def _number(field: Field, cell: str, taken: Container[str]) -> str:
    bare = _without_label(field, cell)
    if bare in _ROMAN and bare not in taken:
        return str(_ROMAN.index(bare) + 1)
    if cell.casefold() == "free":
        return "0"
    times = re.fullmatch(rf"{_TIMES} ?([0-9]+)|([0-9]+) ?{_TIMES}", cell)
    if field.name == "copies" and times:
        return times[1] or times[2]
    return bare if re.fullmatch("[-+]?[0-9]+", bare) else cell


def _without_label(field: Field, cell: str) -> str:
    """`Level II` and `3 VP` repeat their column's heading, or the unit in one: `Coin cost`."""
    names = (name.removesuffix(f" {field.name}") for name in (field.name, *synonyms(field.name)))
    labels = {form for name in names for form in singulars(name)}
    match cell.split():
        case [label, value] if labels.intersection(singulars(label)) and value[0] not in "+-":
            return value
        case [value, label] if labels.intersection(singulars(label)):
            return value
        case _:
            return cell


def _counted(field: Field, item: str) -> list[str]:
    readings = [(item, "1")]
    if before := _BEFORE.fullmatch(item):
        readings += [(before[2], before[1]), (re.sub(f"(?i)^{_TIMES} ?", "", before[2]), before[1])]
    if after := _AFTER.fullmatch(item):
        readings.append((after[1], after[2]))
    for written, count in readings:
        if word := option(field, written):
            return [word] * int(count)
    words = [option(field, written) for written in item.split()]
    return list(filter(None, words)) if all(words) else []
