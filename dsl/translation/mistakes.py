"""What can be wrong with a row by itself, whatever the rules say."""

from collections.abc import Iterator, Sequence

from ..diagnostics import either, is_control, plural, suggestion
from .entries import LUDEX, NAME, PHRASE, TEXT, WORD, Entry
from .patterns import BRACES, NUMBER, Gap, template
from .plurals import Plurals

# A message and its help.
Mistake = tuple[str, str]


def mistake_in(entry: Entry, earlier: Entry | None, plurals: Plurals) -> Mistake | None:
    if earlier and earlier.translation != entry.translation:
        return f"this is translated otherwise at {earlier.span}", "keep one of the two rows"
    if any(is_control(letter) for letter in entry.translation.replace("\n", "")):
        return "this cell holds a character that cannot be printed", "type it again"
    if entry.what == TEXT:
        return None
    if not (entry.has_gaps or entry.what == LUDEX):
        is_odd = BRACES.search(entry.translation) and not BRACES.search(entry.english)
        help = "write it as it stands alone; its forms go in the phrases that count it"
        return (f"a {entry.what} has no gaps and only one form", help) if is_odd else None
    if set("{}") & set(BRACES.sub("", entry.translation)):
        return "a brace is not paired", "a gap is written as {n}, and forms as {this|these}"
    return _in_gaps(entry) or _in_forms(entry, plurals)


def of_unused_sorts(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Mistake]]:
    """The first row of each sort that no gap takes. A slip under `what` would do nothing."""
    rows = [entry for entry in entries if entry.has_gaps]
    gaps = {x.sort for row in rows for x in template(row.english) if isinstance(x, Gap)}
    usual = [NAME, WORD, TEXT, PHRASE]
    for what, row in {row.what: row for row in reversed(rows)}.items():
        if what not in (PHRASE, *gaps):
            help = suggestion(what, [*usual, *gaps], f"under `what`, write {either(usual)}")
            yield row, (f'no row has a gap {{{what}}}, so this "{what}" is never used', help or "")


def _in_gaps(entry: Entry) -> Mistake | None:
    wanted, given = _gaps(entry, entry.english), _gaps(entry, entry.translation)
    those = either(wanted, "and") if wanted else "none"
    help = f"keep the gaps of the English as they are spelt; it has {those}"
    if strangers := [gap for gap in given if gap not in wanted]:
        return f"the English has no gap {strangers[0]}", help
    if lost := [gap for gap in wanted if gap not in given]:
        return f"the translation leaves out {lost[0]}", help
    return None


def _gaps(entry: Entry, text: str) -> list[str]:
    if entry.what == LUDEX:
        return [f"{{{slot}}}" for slot in BRACES.findall(text) if "|" not in slot]
    gaps = (part for part in template(text) if isinstance(part, Gap))
    return [f"{{{gap.sort}{gap.place if gap.place != 1 else ''}}}" for gap in gaps]


def _in_forms(entry: Entry, plurals: Plurals) -> Mistake | None:
    for forms in BRACES.findall(entry.translation):
        if "|" in forms and (given := forms.count("|") + 1) != len(plurals.categories):
            wanted = plural(len(plurals.categories), "form")
            message = f"this language has {wanted} after a number, but {{{forms}}} gives {given}"
            return message, f"they agree with the {{{NUMBER}}} before them: {plurals.examples}"
    return None
