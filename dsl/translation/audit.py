"""Holds a translation against the rules: what it lacks, and what has gone stale."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from attrs import frozen

from ..diagnostics import Diagnostic, plural
from ..english.own_words import SLOT
from ..ir.rules import Rules
from ..modules.index import is_shipped
from .entries import PHRASE, TEXT, Entry, key_of
from .language import Language
from .patterns import Pattern, clauses_of, with_gaps
from .sheets import own_phrases
from .wanted import Wanted, wanted

_MOST_LISTED = 6
_FIGURE = re.compile(r"\d+")


@frozen
class Audit:
    language: Language
    wanted: Sequence[Wanted]
    # Whether the published components count too, and all that only a table shows.
    is_whole: bool

    @classmethod
    def of(cls, rules: Rules, language: Language, is_whole: bool) -> "Audit":
        return cls(language, wanted(rules), is_whole)

    def blank_rows(self) -> list[Entry]:
        """A row for each thing that is missing. The designer's own come first."""
        own, shipped = self._missing()
        rows = [row for _, its in (*own, *shipped) for row in its] + self._missing_phrases()
        first: dict[object, Entry] = {}
        for row in rows:
            first.setdefault(identity(row), row)
        return list(first.values())

    def warnings(self) -> Iterator[Diagnostic]:
        own, shipped = self._missing()
        help = f"`ludex translate RULES --language {self.language.code}` adds the rows to fill in"
        for where, alike in groupby(own, key=lambda each: each[0].where):
            wants, rows = zip(*alike, strict=True)
            said = _listed(row.english for its in rows for row in its)
            message = f"{where} is not all translated into {self.language.code}: {said}"
            yield Diagnostic("missing-translation", message, wants[0].span, help, "warning")
        if rows := [*(row for _, its in shipped for row in its), *self._missing_phrases()]:
            count = plural(len(set(map(identity, rows))), "row")
            said = _listed(row.english for row in rows)
            message = f"the game and Ludex itself lack {count} in {self.language.code}: {said}"
            yield Diagnostic("missing-translation", message, None, help, "warning")
        yield from self._stale()

    def _missing(self) -> tuple[list[tuple[Wanted, list[Entry]]], ...]:
        """Of the designer's own, and of the published game's."""
        is_own = {each: not is_shipped(each.span.source) for each in self.wanted}
        asked = (x for x in self.wanted if is_own[x] or x.is_general or self.is_whole)
        found = [(each, rows) for each in asked if (rows := self._rows_for(each))]
        return tuple([x for x in found if is_own[x[0]] == own] for own in (True, False))

    def _rows_for(self, each: Wanted) -> list[Entry]:
        language = self.language
        if each.what != PHRASE:
            # What is published is in English already.
            is_there = language.is_english and is_shipped(each.span.source)
            if is_there or language.entry(each.what, each.english):
                return []
            return [Entry(*key_of(each.what, each.english), "", each.where, each.rules)]
        if language.can_say(each.english):
            return []
        lacking = (x for x in clauses_of(each.english) if not language.can_say(x))
        return [Entry(PHRASE, with_gaps(x), "", each.where, each.english) for x in lacking]

    def _missing_phrases(self) -> list[Entry]:
        language = self.language
        return [x for x in own_phrases() if not (language.is_english or language.entry(*x.key))]

    def _stale(self) -> Iterator[Diagnostic]:
        """Only of what is in the game now: one translation may serve several mixes of files."""
        current = {identity(row) for each in self.wanted for row in _as_rows(each)}
        sentences = (each.english for each in self.wanted if each.what == PHRASE)
        said = (self.language.said(x) for text in sentences for x in (text, *clauses_of(text)))
        current |= {identity(row) for each in said if each for row in each.rows}
        theirs: dict[str, list[Wanted]] = {}
        for each in self.wanted:
            theirs.setdefault(each.where, []).append(each)
        for row in self.language.entries.values():
            if not row.span or is_shipped(row.span.source):
                continue
            its = [each for each in theirs.get(row.where, ()) if each.what == row.what]
            if identity(row) not in current and row.where in theirs:
                now = " ".join(each.english for each in its)
                help = "translate the new words, and delete this row" + f"\nnow: {now}" * bool(now)
                message = f'{row.where} no longer says "{row.english}"'
                yield Diagnostic("stale-translation", message, row.span, help, "warning")
            elif row.what == TEXT:
                yield from _of_a_text(row, its)


def identity(row: Entry) -> object:
    """Two rows with the same are one, though one may say "lantern" and the other "lanterns"."""
    return (row.what, Pattern.of(row).english) if row.has_gaps else row.key


def _as_rows(each: Wanted) -> list[Entry]:
    if each.what != PHRASE:
        return [Entry(each.what, each.english)]
    return [Entry(PHRASE, with_gaps(x)) for x in (each.english, *clauses_of(each.english))]


def _of_a_text(row: Entry, its: list[Wanted]) -> Iterator[Diagnostic]:
    now = next((x.rules for x in its if key_of(TEXT, x.english) == row.key), "")
    if now and row.rules and now.split() != row.rules.split():
        message = f"the rules of {row.where} have changed since this was translated"
        help = (
            f"then: {row.rules}\nnow: {now}\nwhen it is right again, empty its cell under `rules`"
        )
        yield Diagnostic("stale-translation", message, row.span, help, "warning")
    figures, slots = (
        [set(x.findall(text)) for text in (row.english, row.translation)] for x in (_FIGURE, SLOT)
    )
    if lost := sorted(figures[0] ^ figures[1]):
        message = f"only one of this and its English has the number {lost[0]}"
        yield Diagnostic("text-differs", message, row.span, f"English: {row.english}", "warning")
    if strangers := sorted(slots[1] - slots[0] - {""}):
        message = f"its English has no {{{strangers[0]}}}"
        help = "what stands in braces keeps its English name"
        yield Diagnostic("unknown-icon", message, row.span, help, "warning")


def _listed(texts: Iterable[str]) -> str:
    first = list(dict.fromkeys(texts))
    more = f" and {len(first) - _MOST_LISTED} more" if first[_MOST_LISTED:] else ""
    return ", ".join(f'"{text}"' for text in first[:_MOST_LISTED]) + more
