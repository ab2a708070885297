"""What a designer has said about a spreadsheet, in `use` or on the command line."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from attrs import Factory, evolve, field, frozen

from ..diagnostics import Report
from ..encoding.decoding import is_encoding
from ..format.unparse import quoted
from ..source import Span
from ..syntax import ast as s
from .headings import plain

# The meaning of a column or a sheet that is the designer's own.
NOTHING = "none"
Sort = Literal["column", "sheet"]
# A sheet's name, and a column's number or 0 for the whole sheet.
Part = tuple[str, int]
_FORMS = (
    'write `column "Heading": FIELD`, `sheet "Name": KIND`, `encoding: "NAME"` or `headings: usual`'
)


@frozen
class Hint:
    sort: Sort
    subject: str
    meaning: str
    span: Span | None = field(default=None, eq=False)


@frozen
class Hints:
    given: tuple[Hint, ...] = ()
    encoding: str | None = None
    # Whether the usual headings are read, and not only offered.
    usual: bool = False
    # Whether they come from `import`, where they are written as its options.
    are_options: bool = False
    # What was tried under a usual heading and gave a mistake, with that mistake.
    declined: Mapping[Part, str] = Factory(dict[Part, str])

    def meaning(self, sort: Sort, subject: str) -> str | None:
        key = plain(subject)
        found = (h.meaning for h in self.given if h.sort == sort and plain(h.subject) == key)
        return next(found, None)

    def wording(self, sort: Sort, subject: str, meaning: str) -> str:
        """How the designer would give this hint."""
        subject = " ".join(subject.split())
        if self.are_options:
            return f"`--{sort} {quoted(f'{subject}={meaning}')}`"
        value = meaning if meaning.isidentifier() else quoted(meaning)
        return f"`{sort} {quoted(subject)}: {value}`"

    def encoding_wording(self, encoding: str) -> str:
        return f"`--encoding {encoding}`" if self.are_options else f'`encoding: "{encoding}"`'

    def adding(self, wording: str) -> str:
        where = "" if self.are_options else " between braces after the table's `use`"
        return f"add {wording}{where}"


@frozen
class Table:
    """A spreadsheet, and how to read it. It can stand wherever a file's name can."""

    path: Path
    # The only kind to read, and that of the rows which do not say theirs.
    kind: str | None = None
    # Whether a row changes the component of its name without saying so in a `change` column.
    always_change: bool = False
    hints: Hints = Factory(Hints)

    def __fspath__(self) -> str:
        return str(self.path)


def hints_of(lines: Iterable[s.Hint], report: Report) -> Hints:
    hints, seen = Hints(), set[tuple[str, str]]()
    for line in lines:
        sort, subject, meaning = line.sort.text, line.subject, line.meaning.text
        if (key := (sort, plain(subject.text) if subject else "")) in seen:
            report.error("repeated-field", "this has been said above", line.span, "keep one")
        elif subject and (sort == "column" or sort == "sheet"):
            hint = Hint(sort, subject.text, meaning, line.span)
            hints = evolve(hints, given=(*hints.given, hint))
        elif not subject and sort == "encoding" and is_encoding(meaning):
            hints = evolve(hints, encoding=meaning)
        elif not subject and sort == "encoding":
            report.error("unknown-name", no_such_encoding(meaning), line.meaning.span)
        elif not subject and (sort, meaning) == ("headings", "usual"):
            hints = evolve(hints, usual=True)
        else:
            report.error("syntax", "this says nothing about a table", line.span, _FORMS)
        seen.add(key)
    return hints


def no_such_encoding(name: str) -> str:
    return f'there is no encoding called "{name}"; one is named like "windows-1250" or "cp932"'
