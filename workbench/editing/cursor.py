"""What surrounds the cursor. This reads the bare text, for a line being typed rarely parses."""

import re

from attrs import frozen

from ...dsl.syntax.keywords import BLOCKS, CONTINUATIONS, pattern
from ...dsl.syntax.typography import TEXT

_TOKEN = re.compile(rf'{TEXT}|"[^\n]*|#[^\n]*|[{{}}\n]|[^"#{{}}\n]+')
# A block starts here, whatever braces are missing above.
_HEADER = re.compile(rf"{pattern(BLOCKS)} +[\w\"]|\w+ +{TEXT} *\{{")
_UNFINISHED = re.compile(rf"(?:[,=+\-*/:(\[]|\b{pattern(CONTINUATIONS)})\s*$")
# Like the grammar's names, which take in the marks that many scripts write their vowels with.
LETTER = r"[^\s!-/:-@\[-^`{-~\u2010-\u2027\u2212]"


@frozen
class Cursor:
    # The word at the cursor, or what stands between the quotes around it.
    word: str
    start: int
    end: int
    # The item so far, up to that word.
    before: str
    # The text before each brace that is open, outermost first.
    openers: tuple[str, ...]
    # Where the top-level block starts.
    block: int
    quoted: bool = False
    # Whether the closing quote is there.
    closed: bool = False


def cursor_at(text: str, offset: int) -> Cursor | None:
    """None in a comment."""
    openers: list[str] = []
    item, block = "", 0
    for token in _TOKEN.finditer(text):
        start, found = token.start(), token[0]
        if start >= offset:
            break
        closed = re.fullmatch(TEXT, found) is not None if found[0] == '"' else False
        if found[0] == "#":
            if offset <= token.end():
                return None
        elif found[0] == '"' and offset <= token.end() - closed:
            word = found[1 : len(found) - closed]
            end = token.end() - closed if closed else offset
            return Cursor(word, start + 1, end, item.lstrip(), tuple(openers), block, True, closed)
        elif found == "{":
            openers.append(item.strip())
            item = ""
        elif found == "}":
            openers, item = openers[:-1], ""
        elif found != "\n":
            item += found[: offset - start]
        elif _HEADER.match(text, token.end()):
            openers, item, block = [], "", token.end()
        elif not _continues(item, text, token.end()):
            item, block = "", block if openers else token.end()
        else:
            item += " "
    start, end = _word_around(text, offset, dotted=item.lstrip().startswith("use "))
    before = item[: len(item) - (offset - start)].lstrip()
    return Cursor(text[start:end], start, end, before, tuple(openers), block)


def _continues(item: str, text: str, line_start: int) -> bool:
    """An unfinished line goes on in one that is indented further."""
    indent = len(item) - len(item.lstrip())
    deeper = text[line_start : line_start + indent + 1].replace("\t", " ") == " " * (indent + 1)
    return deeper and _UNFINISHED.search(item[-40:]) is not None


def _word_around(text: str, offset: int, dotted: bool) -> tuple[int, int]:
    letters = re.compile(r"[\w.]*" if dotted else f"{LETTER}*")
    line_start = text.rfind("\n", 0, offset) + 1
    left, right = letters.match(text[line_start:offset][::-1]), letters.match(text, offset)
    assert left and right
    return offset - left.end(), right.end()
