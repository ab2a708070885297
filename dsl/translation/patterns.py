"""Translates a made sentence with rows that have gaps.

    phrase    {n} glow for each {each}     {n} blasku za {each}
    each      adjacent {word}              każdy sąsiedni lampion {word}
    word      jade                         jadeitowy

`{n}` takes a number and `{name}` a name in quotes. Any other gap takes a row of its own sort, or a
list of them. A sentence is translated only if the rows cover every word of it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from attrs import Factory, define, frozen

from ..english.inflect import singular
from .entries import NAME, PHRASE, WORD, Entry
from .plurals import Forms, Number, Part

NUMBER = "n"
BRACES = re.compile(r"\{([^{}]*)\}")
_TOKEN = re.compile(r'"[^"]*"|[+-]?\d{1,18}\b|\w+(?:[-\']\w+)*|\S')
_NUMBER = re.compile(r"[+-]?\d{1,18}")
_GAP = re.compile(r"(.*?)(\d{0,3})")
_PLURAL_VERBS = {"an": "a", "are": "is", "have": "has"}
# These part any list, and the marks also part the clauses of a sentence.
_CONJUNCTIONS = ("or", "and")
_MARKS = (".", ";", ":", ",")
# Far more than any face holds. The rows are a stranger's, and may fit in very many ways.
_MOST_TOKENS = 200
_MOST_TRIES = 200_000


@frozen
class Gap:
    sort: str
    # Among the gaps of its sort, from 1: `{n2}` is the second number.
    place: int


@frozen
class Pattern:
    entry: Entry
    english: tuple[str | Gap, ...]
    translation: tuple[str | Gap | Forms, ...]
    # A row about a number fits "1 lantern" and "2 lanterns" alike.
    is_counted: bool

    @classmethod
    def of(cls, entry: Entry) -> Pattern:
        english = [*template(entry.english.removesuffix("."))] if entry.has_gaps else [entry.key[1]]
        translation = tuple(template(entry.translation.removesuffix(".")))
        is_counted = Gap(NUMBER, 1) in english or any(isinstance(x, Forms) for x in translation)
        wanted: list[str | Gap] = []
        for part in english:
            if isinstance(part, str):
                wanted += (_plain(token, is_counted) for token in _TOKEN.findall(part))
            elif isinstance(part, Gap):
                wanted.append(part)
        return cls(entry, tuple(wanted), translation, is_counted)

    @property
    def words(self) -> list[str]:
        return [part for part in self.english if isinstance(part, str)]


def template(text: str) -> Iterator[str | Gap | Forms]:
    seen = Counter[str]()
    for n, part in enumerate(BRACES.split(text)):
        if n % 2 == 0:
            yield part
        elif "|" in part:
            yield Forms(tuple(word.strip() for word in part.split("|")))
        elif found := _GAP.fullmatch(" ".join(part.casefold().split())):
            seen[found[1]] += 1
            yield Gap(found[1], int(found[2] or seen[found[1]]))


def clauses_of(sentence: str) -> list[str]:
    """The parts between its stops and colons, which a row may translate one by one."""
    ends = (token for token in _TOKEN.finditer(sentence) if token[0] in (".", ":"))
    starts = [0, *(token.end() for token in ends), len(sentence)]
    parts = (sentence[start:end].strip().rstrip(".:") for start, end in pairwise(starts))
    return [part[:1].lower() + part[1:] for part in parts if part]


def with_gaps(clause: str) -> str:
    """A clause as a row for any numbers and names."""

    def gap(token: re.Match[str]) -> str:
        is_name = token[0].startswith('"') and token[0][1:]
        return f"{{{NAME}}}" if is_name else "{n}" if _NUMBER.fullmatch(token[0]) else token[0]

    return _TOKEN.sub(gap, clause)


def _plain(token: str, is_counted: bool) -> str:
    word = token.casefold()
    return singular(_PLURAL_VERBS.get(word, word)) if is_counted else word


@frozen
class Said:
    parts: tuple[Part, ...]
    rows: tuple[Entry, ...] = ()


class Patterns:
    def __init__(self, entries: Iterable[Entry]) -> None:
        """Of two rows that fit, that with more words of its own is taken, and then the later."""
        usable = [Pattern.of(x) for x in entries if x.has_gaps or x.what == WORD]
        self._patterns = sorted(usable, key=lambda pattern: len(pattern.words))[::-1]

    def say(
        self, sentence: str, name: Callable[[str], str], conjunction: Callable[[str], str]
    ) -> Said | None:
        tokens = _TOKEN.findall(sentence.removesuffix("."))
        if len(tokens) > _MOST_TOKENS:
            return None
        words = {loose: [_plain(token, loose) for token in tokens] for loose in (False, True)}
        present = {loose: set(words[loose]) for loose in words}
        rows: dict[str, list[Pattern]] = {}
        for pattern in self._patterns:
            if present[pattern.is_counted].issuperset(pattern.words):
                rows.setdefault(pattern.entry.what, []).append(pattern)
        try:
            return _Parse(tokens, words, rows, name, conjunction).say(PHRASE, 0, len(tokens))
        except (_TooManyWays, RecursionError):
            return None


class _TooManyWays(Exception):
    pass


@define
class _Parse:
    tokens: list[str]
    # The same as they are compared: with a row that is counted, and with one that is not.
    words: dict[bool, list[str]]
    rows: dict[str, list[Pattern]]
    name: Callable[[str], str]
    conjunction: Callable[[str], str]
    known: dict[tuple[str, int, int], Said | None] = Factory(
        dict[tuple[str, int, int], Said | None]
    )
    tries: int = 0

    def say(self, sort: str, start: int, end: int) -> Said | None:
        key = sort, start, end
        if key not in self.known:
            # Until it is known, a row that is only a gap of its own sort does not fit.
            self.known[key] = None
            may_be_a_list = sort not in (NUMBER, NAME)
            self.known[key] = self._single(*key) or (self._listed(*key) if may_be_a_list else None)
        return self.known[key]

    def _single(self, sort: str, start: int, end: int) -> Said | None:
        token = self.tokens[start] if end == start + 1 else ""
        if _NUMBER.fullmatch(token) and sort in (NUMBER, PHRASE):
            return Said((Number(token),))
        if sort == NAME:
            return Said((self.name(token[1:-1]),)) if token[1:] and token[0] == '"' else None
        for pattern in self.rows.get(sort, ()):
            if (gaps := self._fit(pattern, 0, start, end)) is not None:
                return _filled(pattern, gaps)
        return None

    def _fit(self, pattern: Pattern, at: int, start: int, end: int) -> dict[Gap, Said] | None:
        """What fills each gap, if the pattern's parts from `at` on are just these tokens."""
        self.tries += 1
        if self.tries > _MOST_TRIES:
            raise _TooManyWays
        words, parts = self.words[pattern.is_counted], pattern.english
        while at < len(parts) and start < end and parts[at] == words[start]:
            at, start = at + 1, start + 1
        if at == len(parts):
            return {} if start == end else None
        if start == end or isinstance(gap := parts[at], str):
            return None
        for stop in range(start + 1, end + 1) if parts[at + 1 :] else [end]:
            rest = self._fit(pattern, at + 1, stop, end)
            if rest is not None and (said := self.say(gap.sort, start, stop)):
                return {gap: said, **rest}
        return None

    def _listed(self, sort: str, start: int, end: int) -> Said | None:
        for joint in (*(_MARKS if sort == PHRASE else ","), *_CONJUNCTIONS):
            for at in (n for n in range(start + 1, end - 1) if self.tokens[n] == joint):
                if (left := self.say(sort, start, at)) and (right := self.say(sort, at + 1, end)):
                    between = f"{joint} " if joint in _MARKS else f" {self.conjunction(joint)} "
                    after = capitalised(right.parts) if joint == "." else right.parts
                    return Said((*left.parts, between, *after), left.rows + right.rows)
        return None


def _filled(pattern: Pattern, gaps: dict[Gap, Said]) -> Said:
    parts: list[Part] = []
    for part in pattern.translation:
        parts += gaps[part].parts if isinstance(part, Gap) else [part]
    rows = (row for said in gaps.values() for row in said.rows)
    return Said(tuple(filter(None, parts)), (pattern.entry, *rows))


def capitalised(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    first, *rest = parts or ("",)
    return (first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest)
