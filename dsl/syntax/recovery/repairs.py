"""Small edits that might make a wrong line right, each with what to tell its writer.

`guesses` gives them in rounds, the likeliest slips first. The parser is the judge of each.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...diagnostics.suggest import alike
from ...ir.builtins import RESERVED
from .. import grammar
from ..keywords import EFFECTS, KEYWORDS, pattern
from ..typography import TEXT
from .phrases import Repair, crowded_rules, turns_of_phrase, two_tags

TOKEN = re.compile(rf"\w+|{TEXT}|[=!<>]=|\.\.|\S")
Token = re.Match[str]

# How far back from where the parser stumbled the slip itself may lie, in tokens.
_REACH = 16
_PARTNERS = {"(": ")", "[": "]", "{": "}"}
# The words that are likeliest to be lost from the start of a line, in that order.
_OPENING_WORDS = ("on", "per", "adjust", "if", "for", "move", "let", "expect", "put", "play")
# The word that each of these needs further on.
_LINKS = {"move": "to", "for": "in", "choose": "in", "put": "in"}
# What people who know other languages write.
_HABITS = {
    "=": (":", "=="), ";": (",",), "&": ("and",), "!": ("not",), "==": ("=",),
    "\u2260": ("!=",), "then": (":",), "when": ("on", "if"), "each": ("",),
}  # fmt: skip


def guesses(line: str, stumble: grammar.Stumble) -> Iterator[list[Repair]]:
    tokens = list(TOKEN.finditer(line))
    here = next((n for n, t in enumerate(tokens) if t.end() > stumble.position), len(tokens))
    near = tokens[max(0, here - _REACH) : here + 1]
    found = tokens[here] if here < len(tokens) else None
    # The end of the line is a place too.
    places: list[Token | None] = [*near] if found else [*near, None]
    if line.replace('\\"', "").count('"') % 2:
        yield list(_quotes(line))
        return
    yield [
        _removal(
            second,
            f"{quoted(second[0])} is written twice",
            first.end(),
            first[0] not in ",+" and not re.match(r'[\d"]', first[0]),
        )
        for first, second in pairwise(tokens[max(0, here - _REACH) : here + 2])
        if first[0] == second[0] and first[0] not in "()[]"
    ]
    yield list(_brackets(line, tokens, places))
    yield list(crowded_rules(line))
    yield list(turns_of_phrase(line))
    yield list(_keywords(token for token in near if token[0] not in RESERVED))
    yield list(_habits(near))
    yield list(two_tags(line))
    colons = [_insertion(":", line, place, _ends_well(place)) for place in reversed(places)]
    yield [colon for colon in colons if not _READS_ODDLY.match(line, colon.start)]
    yield list(_unquoted(line, near))
    opened = not tokens or tokens[0][0] in KEYWORDS
    yield [] if opened else [_insertion(word, line, tokens[0]) for word in _OPENING_WORDS]
    yield [_insertion(":", line, place) for place in reversed(places)]
    yield [_sign(found)] if found and found[0].isdigit() else []
    yield [_insertion(mark, line, found) for mark in (",", "=", *stumble.keywords)]
    yield [_replacement(found, "=", trusty=False)] if found and found[0] == ":" else []
    links = dict.fromkeys(_LINKS[token[0]] for token in near if token[0] in _LINKS)
    yield [_insertion(link, line, place) for link in links for place in reversed(near)]
    yield [_filling(text, what, line, found) for text, what in _FILLINGS]
    yield [_swap(first, second) for first, second in pairwise(tokens[max(0, here - 2) : here + 2])]
    spare = (token for token in reversed(near[-2:]) if token[0] not in KEYWORDS)
    yield [_removal(token, f"{quoted(token[0])} cannot stand here") for token in spare]


def quoted(text: str) -> str:
    return text if text.startswith('"') else f'"{text}"'


# After a colon, two plain words in a row or a bare sum are seldom what was meant.
_READS_ODDLY = re.compile(rf"\s*(?!{pattern(EFFECTS)}\b)[^\W\d]\w*\s+\w+\s*[-+]")
_FILLINGS = (("1", "a value"), ("x", "a word"), ('"x"', "a name in quotes"))


def _ends_well(after_colon: Token | None) -> bool:
    """A lone keyword after the colon is likelier to have strayed there."""
    return after_colon is None or after_colon.string[after_colon.start() :] not in KEYWORDS


def _where(found: Token | None) -> str:
    return f"before {quoted(found[0])}" if found else "at the end of this line"


def _insertion(text: str, line: str, before: Token | None, trusty: bool = False) -> Repair:
    place = before.start() if before else len(line)
    message, help = f'"{text}" is missing {_where(before)}', f'add "{text}" here'
    if text in (":", ",", ")", "]"):
        # These cling to what they follow.
        place = len(line[:place].rstrip())
    elif text not in "([":
        text = f"{text} " if before else f" {text}"
    return Repair(place, place, text, message, help, trusty)


def _sign(number: Token) -> Repair:
    help = f"write +{number[0]} to add, or -{number[0]} to take away"
    return Repair(number.start(), number.start(), "+", "this number needs a sign", help)


def _filling(text: str, what: str, line: str, before: Token | None) -> Repair:
    place = before.start() if before else len(line)
    message = f"{what} is missing {_where(before)}"
    return Repair(place, place, f" {text} ", message, None, is_guess=False)


def _removal(token: Token, message: str, start: int | None = None, trusty: bool = False) -> Repair:
    return Repair(start or token.start(), token.end(), "", message, "remove it", trusty)


def _replacement(token: Token, text: str, trusty: bool) -> Repair:
    help = f'did you mean "{text}"?' if text else "remove it"
    return Repair(*token.span(), text, f"{quoted(token[0])} cannot stand here", help, trusty)


def _swap(first: Token, second: Token) -> Repair:
    text = f"{second[0]} {first[0]}"
    message = f"{quoted(first[0])} and {quoted(second[0])} are the wrong way round"
    return Repair(first.start(), second.end(), text, message, f"write {text}")


def _quotes(line: str) -> Iterator[Repair]:
    """A name starts after a space and ends before a brace, a comma or the line's end."""
    starts = [found.end() for found in re.finditer(r'^\s*\w+:?\s+|[,(]\s*(?=[^"]*\S")', line)]
    ends = [found.start() for found in re.finditer(r'(?<=[^\s"])(?:\s*[{},)]|$)', line)]
    others = [found.start() for found in re.finditer(r'(?<=\s)[^\s"]|(?<=[^\s"])\s', line)]
    for place in dict.fromkeys([*starts, *ends, *others[:_REACH]]):
        mended = line[:place] + '"' + line[place:]
        names = re.findall(TEXT, mended)
        if all(name[1:-1] and name[1:-1] == name[1:-1].strip(" ,{}") for name in names):
            yield Repair(place, place, '"', "a quote is missing on this line", 'add " here', True)


def _brackets(line: str, tokens: Sequence[Token], places: list[Token | None]) -> Iterator[Repair]:
    marks = [token[0] for token in tokens]
    for opening, closing in _PARTNERS.items():
        spare = marks.count(opening) - marks.count(closing)
        if opening == "{":
            spare += (marks[0] == "}") - (marks[-1] == "{")
        if spare:
            missing, extra = (closing, opening) if spare > 0 else (opening, closing)
            yield from (_insertion(missing, line, place, True) for place in reversed(places))
            unmatched = (token for token in tokens if token[0] == extra)
            yield from (_removal(token, f'this "{extra}" has no partner') for token in unmatched)


def _keywords(tokens: Iterator[Token]) -> Iterator[Repair]:
    for token in tokens:
        if re.fullmatch(r"p\d+", token[0]):
            yield _replacement(token, token[0].upper(), trusty=True)
        elif token[0].isalpha() and token[0] not in KEYWORDS:
            yield from (_replacement(token, meant, True) for meant in alike(token[0], KEYWORDS))


def _habits(tokens: Sequence[Token]) -> Iterator[Repair]:
    for token in reversed(tokens):
        for text in _HABITS.get(token[0], ()):
            # Further into a line, "=" may be right, and the colon missing from before it.
            is_sure = text != ":" or len(token.string[: token.start()].split()) <= 2
            yield _replacement(token, text, is_sure)


def _unquoted(line: str, tokens: Sequence[Token]) -> Iterator[Repair]:
    for token in tokens[1:]:
        name = re.compile(r"[^\W\d_][\w '-]*?(?=\s*(?:[{,(]|$| in | at ))").match(
            line, token.start()
        )
        if name and name[0] not in KEYWORDS and (name[0][0].isupper() or "{" in line):
            right = f'"{name[0]}"'
            yield Repair(*name.span(), right, "a name goes in quotes", f"write {right}", True)
