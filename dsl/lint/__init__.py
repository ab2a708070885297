"""Warnings: rules that are valid, but cannot do what their writer must have meant.

`piece_flow` and `ranges` work out what an expression may be in any game, erring towards "anything".
So a warning says only what is certain, and a rule that earns none may still be dead.
`dead_rules`, `idle_effects` and `cycles` draw the conclusions. `own_words` holds a `text:` against
its rules.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from ..diagnostics import Report
from ..ir.rules import Rules
from ..source import Source
from .cycles import trigger_cycles
from .dead_rules import DeadRules
from .idle_effects import endless_modifiers, idle_effects
from .piece_flow import GaveUp, PieceFlow


def warn(rules: Rules, report: Report, concerns: Callable[[Source], bool]) -> None:
    """Reports on the rules in the files that `concerns` picks."""
    with suppress(GaveUp, RecursionError):
        flow = PieceFlow(rules)
        found = chain(
            trigger_cycles(flow, concerns),
            DeadRules(flow, concerns).warnings(),
            idle_effects(flow, concerns),
            endless_modifiers(flow, concerns),
        )
        for warning in found:
            report.warn(warning.code, warning.message, warning.span, warning.help)
    for component in rules.components:
        if component.text and concerns(component.text.span.source):
            # Most files have no text, and need not wait for the English to be imported.
            from .own_words import text_warnings

            for warning in text_warnings(rules, component, component.text):
                report.warn(warning.code, warning.message, warning.span, warning.help)
