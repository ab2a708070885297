"""All the pages of one printing, as drawings."""

from collections.abc import Sequence
from typing import NamedTuple

from ....dsl.diagnostics import Diagnostic, LudexError, Report
from ....dsl.ir.rules import Component, Rules
from ...credits import credits_of
from ..drawing import Drawing
from .cutouts import cutouts_of
from .faces import empty_boxes
from .leaflet import leaflet_of
from .pages import Press, pages_of
from .stamps import Stamps


class Booklet(NamedTuple):
    sheets: list[Drawing]
    leaflet: list[Drawing]


def booklet_of(
    rules: Rules, components: Sequence[Component], press: Press, report: Report
) -> Booklet:
    """Warnings go to `report`; a mistake raises LudexError."""
    stamps = Stamps(rules, report, press.language)
    sheets = pages_of(cutouts_of(components, stamps, press.bleed, press.backs), rules, press)
    credits = credits_of(rules, components)
    leaflet = leaflet_of(components, stamps, credits, press.paper) if press.leaflet else []
    # Names and comments are printed off the faces too. One warning is enough to get a font.
    if all(each.code != "missing-font" for each in report.diagnostics):
        marks = (mark for page in (*sheets, *leaflet) for mark in page.marks)
        if warning := empty_boxes(marks, "a page", None):
            report.add(warning)
    if report.failed:
        raise LudexError(*report.diagnostics)
    if not (sheets or leaflet):
        raise nothing_to_print()
    return Booklet(sheets, leaflet)


def nothing_to_print() -> LudexError:
    help = "add --all to print those of the game, or pick one with --name"
    return LudexError(Diagnostic("nothing-to-print", "there is no component to print", help=help))
