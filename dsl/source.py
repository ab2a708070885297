"""A file's text, and places in it."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from attrs import field, frozen

# A file that was converted twice ends its lines with two returns.
LINE_END = re.compile("\r?\r?\n|\r")
_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000\f]")
# Pasting from the web and joining files leave these behind. The joiners that scripts need stay.
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


@frozen(eq=False)
class Source:
    name: str
    text: str = field(repr=False)
    path: Path | None = None
    # Whether its encoding was guessed, so that the text may not be what its author wrote.
    is_guess: bool = field(default=False, kw_only=True)

    # Whether `text` is what the file holds, so that a tool may write a corrected one back.
    editable: ClassVar[bool] = True

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, counting from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        return self.excerpt(self.line_starts[number - 1])[0]

    def excerpt(self, offset: int) -> tuple[str, int]:
        """The line of text that holds an offset, and how far into it the offset is."""
        start, end = self.text.rfind("\n", 0, offset) + 1, self.text.find("\n", offset)
        return self.text[start : end if end >= 0 else None], offset - start

    def place(self, offset: int) -> str:
        """Where an offset is, for a person."""
        line, column = self.position(offset)
        return f"{self.name}:{line}:{column}"

    def place_as_json(self, offset: int) -> dict[str, object]:
        line, column = self.position(offset)
        return {"file": self.name, "line": line, "column": column}


@frozen
class Span:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        """The words at this place, on one line."""
        return " ".join(self.source.text[self.start : self.end].split())

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.position(self.start)[1]

    @property
    def excerpt(self) -> tuple[str, int]:
        return self.source.excerpt(self.start)

    def as_json(self) -> dict[str, object]:
        return self.source.place_as_json(self.start)

    def holds(self, inner: "Span") -> bool:
        """Whether `inner` starts within this."""
        return self.source is inner.source and self.start <= inner.start < self.end

    def __str__(self) -> str:
        return self.source.place(self.start)


def tidy(text: str) -> str:
    """One spelling for what looks the same on screen: line ends, accents and spaces."""
    text = _INVISIBLE.sub("", _SPACE.sub(" ", LINE_END.sub("\n", text)))
    return unicodedata.normalize("NFC", text)
