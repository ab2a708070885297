"""A cell as rules text, and a field's value as a cell.

A cell holds what would follow the colon, except that a name or a note needs no quotes. Whatever
that would misread, such as a note that is worked out, stands between `backticks`.
"""

import re
from collections.abc import Iterator

from ..format.unparse import quoted
from ..source import tidy
from ..syntax.lines import ALWAYS_CONTINUES
from ..syntax.typography import TEXT, unescaped
from .grid import BadCell
from .kinds import TEXT as FACE_TEXT
from .kinds import Field
from .numerals import number_text

NAME = Field("name", "text")
NO_EFFECTS = "{}"
_YES = ("true", "yes", "y", "x", "1", "\u2713", "\u2714")
_NO = ("false", "no", "n", "0")
_SPREADSHEET_ERROR = re.compile(
    r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR)!|##+)"
)
# Accountants write -5 as `5-`, and shops write 5 as `5,-`.
_DASH_AFTER = re.compile(r"([0-9]+)[.,]? ?[-\u2013\u2212]")
_TEXT_OR_COMMENT = re.compile(rf"({TEXT})|#.*")
# A spreadsheet would run what starts like this. An apostrophe before it keeps it text.
_FORMULA = re.compile(r"'*[=+\-@]")
# How a face's text starts a new line.
_LINE_BREAK = "\\n"


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def unquoted(text: str) -> str:
    return unescaped(text[1:-1])


def name_text(cell: str) -> str:
    """A component's name, in quotes. Raises BadCell."""
    text = value_text(NAME, cell)
    if not re.fullmatch(TEXT, text):
        raise BadCell("syntax", "a name is not worked out", "take away the backticks")
    return text


def field_text(field: Field, cell: str) -> str:
    """The item that a cell under a field's heading stands for. Raises BadCell."""
    if field.holds == "effects":
        return with_effects(field.name, cell)
    return f"{field.name}: {value_text(field, cell)}"


def with_effects(opening: str, cell: str) -> str:
    """`on hung: ...`, or a field of effects, with braces if there are several lines."""
    if cell == NO_EFFECTS:
        return f"{opening} {NO_EFFECTS}"
    lines = rules_text(cell).split("\n")
    if len(lines) == 1:
        return f"{opening}: {lines[0]}"
    return "\n".join([f"{opening} {{", *(f"  {line}" for line in lines), "}"])


def rules_text(cell: str) -> str:
    """A cell that holds lines of the language. None of it may reach into the next cell."""
    code = _contained(cell)
    if opening := ALWAYS_CONTINUES.match(code.lstrip()):
        message = f'a cell cannot start with "{opening[0]}"'
        raise BadCell("syntax", message, "write the whole rule in one cell")
    return "\n".join(line.rstrip() for line in cell.split("\n") if line.strip())


def value_text(field: Field, cell: str) -> str:
    """What follows the colon. Raises BadCell."""
    if len(cell) > 2 and cell[0] == cell[-1] == "`":
        return _one_line(cell[1:-1])
    _refuse_spreadsheet_error(cell)
    match field.holds:
        case "text":
            between = _LINE_BREAK if field is FACE_TEXT else " "
            return quoted(between.join(filter(None, map(str.strip, cell.split("\n")))))
        case "name" if cell != "none" and not re.match('["\u201c\u201e]', cell):
            return ", ".join(map(quoted, _items(cell) if field.is_list else [joined(cell)]))
        case "word" if re.fullmatch(r"[\w\s,;]+", cell):
            return ", ".join(_word(item, field.options) for item in _items(cell)) or cell
        case "number" if not field.is_list and (number := number_text(cell)):
            return number
        case "number" if not field.is_list and (dashed := _DASH_AFTER.fullmatch(cell)):
            help = f"write {dashed[1]} or -{dashed[1]}"
            raise BadCell("wrong-type", f"{cell} may be above or below zero", help)
        case "condition" if is_yes(cell) or is_no(cell):
            return "true" if is_yes(cell) else "false"
        case _:
            return _one_line(cell)


def is_yes(cell: str) -> bool:
    return cell.casefold().removesuffix(".0") in _YES


def is_no(cell: str) -> bool:
    return cell.casefold().removesuffix(".0") in _NO


def amount_text(cell: str) -> str | None:
    """What follows a track's name: `+2`. None for 0. Raises BadCell."""
    _refuse_spreadsheet_error(cell)
    # Accountants' formats write -2 as (2) or 2-.
    number = number_text(re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", cell))
    if number is None:
        help = "write a number such as +1, and any other rule in a column of rules"
        raise BadCell("wrong-type", "a track's column holds amounts", help)
    if number.lstrip("-") == "0":
        return None
    return number if number.startswith("-") else f"+{number}"


def cell_text(field: Field, written: str, names: list[str] | None) -> str:
    """The plainest cell that reads back as `written`. `names`: its values, if all are in quotes."""
    bare = ", ".join(names or ())
    for cell in filter(None, (bare.replace(_LINE_BREAK, "\n"), bare, written)):
        try:
            if cell == tidy(cell).strip() and value_text(field, cell) == written:
                return cell
        except BadCell:
            continue
    return f"`{written}`"


def _items(cell: str) -> Iterator[str]:
    return filter(None, map(str.strip, re.split("[,;\n]", cell)))


def joined(cell: str) -> str:
    return re.sub(r"\s*\n\s*", " ", cell).strip()


def _one_line(cell: str) -> str:
    _contained(cell)
    return joined(_TEXT_OR_COMMENT.sub(lambda found: found[1] or "", cell))


def _word(item: str, options: tuple[str, ...]) -> str:
    """Spreadsheets give a cell's first word a capital unasked."""
    matches = {option for option in options if option.casefold() == item.casefold()}
    if len(matches) == 1:
        return matches.pop()
    return "none" if item.casefold() == "none" else item


def _refuse_spreadsheet_error(cell: str) -> None:
    # Otherwise it would pass for a comment.
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise BadCell("wrong-type", f"the spreadsheet shows {cell} here", "mend its formula")


def _contained(cell: str) -> str:
    """The cell without its comments and quoted words, once its braces are known to pair up."""
    _refuse_spreadsheet_error(cell)
    code, depth = _TEXT_OR_COMMENT.sub("", cell), 0
    for brace in re.findall("[{}]", code):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            raise BadCell("syntax", 'this cell has a "}" that closes nothing', "take it out")
    if depth:
        raise BadCell("syntax", 'a "{" in this cell is never closed', 'add "}" after its last line')
    return code
