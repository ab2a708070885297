"""The rules that a command line names."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...dsl.diagnostics import LudexError, Report, printable
from .common import Format, existing, fail, options
from .misuse import known_language, misused

if TYPE_CHECKING:
    from ...dsl.ir.rules import Rules
    from ...dsl.translation import Language

# With one of these, what is shown or played may not be what the designer wrote.
_DOUBTS = (
    "guessed-encoding",
    "left-out",
    "unknown-field",
    "empty-row",
    "hidden-rows",
    "doubtful-cell",
)


def loaded(
    targets: Sequence[str], output: Format, settings: Sequence[str] | None = None
) -> "Rules":
    """Their components read as they do under the settings."""
    from ...interpreter.errors import SetupError
    from ..authoring.settled import settled

    try:
        return settled(load_telling_doubts(existing(targets)), options(None, None, settings))
    except SetupError as error:
        raise misused(error) from None
    except LudexError as error:
        raise fail(error, output) from None


def load_telling_doubts(targets: Sequence[str]) -> "Rules":
    """Says on standard error what was guessed or not read. Raises RulesError."""
    from ...dsl.pipeline import check_rules

    checked = check_rules(targets, warnings=False)
    for each in checked.diagnostics:
        if each.severity == "warning" and each.code in _DOUBTS:
            print(printable(f"{each}\n"), file=sys.stderr)
    return checked.sound()


def language_of(rules: "Rules", code: str | None, output: Format = Format.TEXT) -> "Language":
    """Says on standard error what was guessed."""
    from ...dsl.translation import ENGLISH, load_language

    report = Report()
    try:
        with known_language():
            language = ENGLISH if code is None else load_language(rules, code, report)
    except LudexError as error:
        raise fail(error, output) from None
    for each in report.diagnostics:
        print(printable(f"{each}\n"), file=sys.stderr)
    return language
