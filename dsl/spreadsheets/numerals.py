"""Whole numbers, as spreadsheets in different countries write them."""

import re
import unicodedata
from decimal import Decimal

from .grid import BadCell

_CURRENCY = "[$\u20ac\u00a3\u00a5]? ?"
_NUMERAL = re.compile(
    rf"{_CURRENCY}(?P<sign>[-+\u2212\u2013]?) ?{_CURRENCY}"
    r"(?P<digits>(?:[0-9]{1,3}(?:[ '][0-9]{3})+|[0-9]+)(?:[.,][0-9]+)?(?:[Ee][-+]?[0-9]{1,2})?)"
    rf" ?{_CURRENCY}"
)
_AMBIGUOUS = re.compile(r"([1-9][0-9]{0,2})[.,]([0-9]{3})")
_MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    "(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
# A spreadsheet makes a date of `1-2`, and writes it to CSV in any of these ways.
_DATE = re.compile(
    r"(?:[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}|[0-9]{1,2}\. [0-9]{1,2}\. [0-9]{2,4})"
    r"(?:\.|[ T][0-9]{1,2}:[0-9:.]+ ?[APMZ]*(?:[-+][0-9:]+)?)?"
    r"|[0-9]{1,2}[-/\u2013](?:[0-9]{1,2}|[12][0-9]{3})|[12][0-9]{3}[-/][0-9]{1,2}"
    rf"|[0-9]{{1,2}}[-. ]{_MONTH}(?:[-. ][0-9]{{2,4}})?|{_MONTH}[- ][0-9]{{1,2}}(?:, [0-9]{{4}})?",
    re.IGNORECASE,
)


def number_text(cell: str) -> str | None:
    """The number as rules write it, or None if the cell is no mere number. Raises BadCell."""
    plain = "".join(str(unicodedata.decimal(letter, letter)) for letter in cell)
    if _DATE.fullmatch(plain):
        help = "write the number; for a sum, put spaces round the sign, as in 3 - 1"
        raise BadCell("wrong-type", f"{cell} is a date or a range, not a number", help)
    numeral = _NUMERAL.fullmatch(plain)
    if numeral is None:
        return None
    if either_way := _AMBIGUOUS.fullmatch(numeral["digits"]):
        before, after = either_way.groups()
        readings = before + after + (f" or {before}" if after == "000" else "")
        message = f"{cell} means different numbers in different countries"
        raise BadCell("wrong-type", message, f"write {readings}")
    number = Decimal(re.sub("[ ']", "", numeral["digits"]).replace(",", "."))
    whole = number.to_integral_value()
    if number != whole:
        raise BadCell("wrong-type", f"{cell} is not a whole number", "round it up or down")
    return f"{'' if numeral['sign'] in '+' else '-'}{whole:f}"
