"""Finds, by the indentation, where a brace is missing or spare, and mends the lines."""

from ...diagnostics import Fix, Report
from ...source import Source, Span
from ..lines import Line

_MOST_MENDS = 10


def balanced(lines: list[Line], source: Source, report: Report) -> list[Line]:
    """The lines of one block, with as many braces closed as opened if that can be had.

    A line that is wrong within itself is only counted as it was meant: the parser will find it.
    """
    for _ in range(_MOST_MENDS):
        unclosed = sum(line.opens for line in lines)
        if unclosed > 0:
            _close(lines, source, report)
        elif unclosed < 0:
            _open(lines, source, report)
    return lines


def _close(lines: list[Line], source: Source, report: Report) -> None:
    indented = any(line.indent != lines[0].indent for line in lines)
    opened: list[int] = []
    end = len(lines)
    for place, line in enumerate(lines):
        # With no indentation to go by, only a brace with more after it on its line says anything.
        telling = opened and (indented or not lines[opened[-1]].code.endswith("{"))
        if telling and _ends_without_brace(lines[opened[-1]], line):
            end = place
            break
        opened = opened[: len(opened) + min(0, line.opens)] + [place] * line.opens
    opener = lines[opened[-1]]
    has_body = opened[-1] + 1 < end
    if opener.opens > 1 or not (has_body or opener.code.endswith("{")):
        opener.opens -= 1
        return
    last = lines[end - 1]
    # After the last line's comment, if it has one.
    after = source.text.find("\n", last.end)
    after = len(source.text) if after < 0 else after
    margin = opener.text[: opener.indent]
    fix = Fix(Span(source, after, after), f"\n{margin}}}")
    if not has_body:
        after, fix = last.end - 1, Fix(Span(source, last.end, last.end), "}")
    # The place is where the brace belongs, which is where its owner will have to type.
    place = min(after + 1, len(source.text))
    report.error(
        "syntax",
        f'"}}" is missing: the "{{" on line {opener.span(source).line} is never closed',
        Span(source, place, place),
        f'add "}}" here, to end `{opener.text.strip()[:60]}`',
        fix if indented else None,
    )
    lines.insert(end, Line.at(last.end, margin + "}", last.end))


def _ends_without_brace(opener: Line, line: Line) -> bool:
    if line.code.startswith(("}", "{", ")", "]")):
        return line.indent < opener.indent
    return line.indent <= opener.indent


def _open(lines: list[Line], source: Source, report: Report) -> None:
    margins: list[int] = []
    for place, line in enumerate(lines):
        if line.code.startswith("}"):
            if not margins or line.indent > margins[-1]:
                _open_for(place, lines, source, report)
                return
        elif line.opens < 0 and (not margins or _goes_on(lines[place + 1 : place + 2], margins)):
            line.opens += 1
            return
        if -line.opens > len(margins):
            line.opens += 1
            return
        margins = margins[: len(margins) + min(0, line.opens)] + [line.indent] * line.opens


def _goes_on(following: list[Line], margins: list[int]) -> bool:
    """Whether the next line is still inside the innermost open braces."""
    return any(line.indent + line.code.startswith("}") > margins[-1] for line in following)


def _open_for(place: int, lines: list[Line], source: Source, report: Report) -> None:
    """The brace at `place` closes nothing: either it is spare, or a line above lacks its own."""
    closer = lines[place]
    above = next((n for n in reversed(range(place)) if lines[n].indent <= closer.indent), None)
    if above is not None and _lacks_a_brace(lines[above], closer, place - above - 1):
        opener = lines[above]
        end = Span(source, opener.end, opener.end)
        message = '"{" is missing at the end of this line'
        report.error("syntax", message, end, 'add "{" here', Fix(end, " {"))
        lines[above] = opener.mended(opener.text + " {")
        return
    span = closer.span(source, closer.indent, closer.indent + 1)
    report.error("syntax", 'this "}" closes nothing', span, 'remove it, or add the "{" above')
    rest = closer.mended(closer.text.replace("}", " ", 1))
    lines[place : place + 1] = [rest] if rest.code else []


def _lacks_a_brace(line: Line, closer: Line, lines_between: int) -> bool:
    is_open_ended = not line.code.endswith(("{", "}"))
    return line.indent == closer.indent and is_open_ended and lines_between > 0
