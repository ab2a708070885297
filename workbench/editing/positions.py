"""An editor counts UTF-16 units in the text as it is. Ludex counts letters in the tidied text."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from ...dsl.source import LINE_END, Source, tidy

Width = Callable[[str], int]
_EDITORS_LINE_END = re.compile("\r\n|\r|\n")


class Position(NamedTuple):
    """From 0, as the editor counts."""

    line: int
    character: int


def utf16(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Ruler:
    """`width` is the length of some text in the units that the editor asked for."""

    def __init__(self, text: str, width: Width) -> None:
        self.lines = _EDITORS_LINE_END.split(text)
        self.tidied = Source("", tidy(text))
        self.width = width
        # The editor's line for each of ours. They differ after a doubled carriage return.
        self.numbers = [0]
        for end in LINE_END.findall(text):
            self.numbers.append(self.numbers[-1] + len(_EDITORS_LINE_END.findall(end)))

    def offset(self, position: Position) -> int:
        if position.line >= len(self.lines):
            return len(self.tidied.text)
        line = self.lines[position.line]
        before = _longest_start(line, position.character, self.width)
        start = self.tidied.line_starts[bisect_right(self.numbers, position.line) - 1]
        return start + len(tidy(before))

    def position(self, offset: int) -> Position:
        number, column = self.tidied.position(min(offset, len(self.tidied.text)))
        line = self.numbers[number - 1]
        before = _longest_start(self.lines[line], column - 1, lambda text: len(tidy(text)))
        return Position(line, self.width(before))

    def range(self, start: int, end: int) -> tuple[Position, Position]:
        return self.position(start), self.position(end)


def _longest_start(line: str, length: int, measure: Width) -> str:
    return line[: bisect_right(range(len(line) + 1), length, key=lambda n: measure(line[:n])) - 1]
