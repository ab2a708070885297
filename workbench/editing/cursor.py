"""What surrounds the cursor. This reads the bare text, for a line being typed rarely parses."""

import re

from attrs import frozen

from ...dsl.syntax.keywords import BLOCKS, pattern
from ...dsl.syntax.lines import Line, joined
from ...dsl.syntax.typography import TEXT, unescaped

# Like the grammar's names. Unlike `\w`, it takes in the marks that many scripts have for vowels.
LETTER = r"[^\s!-/:-@\[-^`{-~\u2010-\u2027\u2212]"
NAME = f"{LETTER}+"
_TOKEN = re.compile(rf'{TEXT}|"[^\n]*|#[^\n]*|[{{}}\n]|[^"#{{}}\n]+')
# A block starts here, whatever braces are missing above.
_HEADER = re.compile(rf'(?m)^(?:{pattern(BLOCKS)} +[\w"]|{NAME} +{TEXT} *\{{)')
_EMPTY_LINE = re.compile(r" *(?:#.*)?\n")


@frozen
class Cursor:
    # The word at the cursor, or the text that the quotes around it hold.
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

    @property
    def names_a_module(self) -> bool:
        """Whether it is where a `use` line takes a module or a file."""
        return not self.openers and bool(re.fullmatch(r"use +(?:\S.* with +)?", self.before))


def cursor_at(text: str, offset: int) -> Cursor | None:
    """None in a comment."""
    text = text.replace("\t", " ")
    start, end = _word_around(text, offset)
    openers: list[str] = []
    headers = (header.start() for header in _HEADER.finditer(text))
    item, block = "", max((header for header in headers if header <= offset), default=0)
    for token in _TOKEN.finditer(text, block):
        at, found = token.start(), token[0]
        if at >= offset:
            break
        closed = re.fullmatch(TEXT, found) is not None
        if found[0] == "#":
            if offset <= token.end():
                return None
        elif found[0] == '"' and offset <= token.end() - closed:
            end = token.end() - 1 if closed else offset
            word = unescaped(text[at + 1 : end])
            return Cursor(word, at + 1, end, item.lstrip(), tuple(openers), block, True, closed)
        elif found == "{":
            openers.append(item.strip())
            item = ""
        elif found == "}":
            openers, item = openers[:-1], ""
        elif found != "\n":
            item += found[: max(0, start - at)]
        elif _continues(item, text, token.end(), start):
            item += " "
        else:
            item, block = "", block if openers else token.end()
    return Cursor(text[start:end], start, end, item.lstrip(), tuple(openers), block)


def _continues(item: str, text: str, line_start: int, word_start: int) -> bool:
    """As the parser joins lines. The word being typed has no say: `or` may become `order`."""
    if _EMPTY_LINE.match(text, line_start, word_start):
        return True
    line_end = text.find("\n", line_start, word_start)
    line = text[line_start : word_start if line_end < 0 else line_end]
    return len(list(joined([Line.at(0, item.rstrip()), Line.at(len(item), line)]))) == 1


def _word_around(text: str, offset: int) -> tuple[int, int]:
    before = text[text.rfind("\n", 0, offset) + 1 : offset]
    # A module's name has dots.
    letters = re.compile(rf"(?:{LETTER}|\.)*" if re.match(" *use ", before) else f"{LETTER}*")
    left, right = letters.match(before[::-1]), letters.match(text, offset)
    assert left and right
    return offset - left.end(), right.end()
