"""What word processors and habit put in place of plain characters.

Each is reported with its fix and then read as if it were plain, so the rest is still checked.
"""

import re
import unicodedata

from ..diagnostics import Fix, Report
from ..source import Source, Span

TEXT = r'"(?:[^"\\\n]|\\.)*"'
_DOUBLE = '"\u201c\u201d\u201e\u201f\u00ab\u00bb\u2033\uff02'
_SINGLE = "'`\u2018\u2019\u201a"
_CURRENCY = "$\u20ac\u00a3\u00a5"
_SIGNS = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
    "\u00d7": "*",
    "\u00f7": "/",
    "\u2264": "<=",
    "\u2265": ">=",
}
_SUSPECT = re.compile(r"[^\x00-\x7f]|[$'`]")
_UNCLOSED = re.compile(rf'{TEXT}|#.*|(".*)')
_SLIPS = (
    rf"#.*|(?P<name>[{_DOUBLE}][^{_DOUBLE}]*[{_DOUBLE}]"
    rf'|(?<!\w)[{_SINGLE}][^"]{{0,100}}?[{_SINGLE}](?!\w))'
    rf"|(?P<price>[{_CURRENCY}](?=[\d(])|(?<=\d)[{_CURRENCY}])"
    rf"|(?P<sign>[{''.join(_SIGNS)}\uff01-\uff5e])"
    r'|".*'
)
# A name may hold curly quotes, so long as the line's straight ones pair up.
_WHEN_PAIRED = re.compile(f"{TEXT}|{_SLIPS}")
_WHEN_UNPAIRED = re.compile(rf'"(?:[^{_DOUBLE}\\]|\\.)*"|{_SLIPS}')


def unescaped(text: str) -> str:
    """What the letters between a text's quotes stand for."""
    return re.sub(r'\\(["\\])', r"\1", text)


def straightened(line: str, start: int, source: Source, report: Report) -> str:
    """The line with plain characters. It keeps its length, so that offsets stay true."""

    def plain(found: re.Match[str]) -> str:
        typed = found[0]
        if found["name"]:
            right, message = f'"{typed[1:-1]}"', "a name goes between straight double quotes"
            help = f"write {right}"
        elif found["price"]:
            right, message, help = "", f"a number takes no {typed}", "write the number alone"
        elif found["sign"]:
            right = _SIGNS.get(typed) or unicodedata.normalize("NFKC", typed)
            message, help = f'"{typed}" only looks like "{right}"', f"write a plain {right}"
        else:
            return typed
        span = Span(source, start + found.start(), start + found.end())
        report.error("wrong-character", message, span, help, Fix(span, right))
        # These rules will never be played, so `<` may as well stand in for `<=`.
        return right.ljust(len(typed))[: len(typed)]

    if report.full or not _SUSPECT.search(line):
        return line
    is_paired = not any(found[1] for found in _UNCLOSED.finditer(line))
    return (_WHEN_PAIRED if is_paired else _WHEN_UNPAIRED).sub(plain, line)
