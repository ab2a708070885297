"""Mistakes as data.

A `report` collects them, `suggest` guesses what was meant, `cascades` merges those that have one
cause, `trial` tries out their advice, and `render` turns one into text.
"""

from .model import (
    Diagnostic,
    Fix,
    LudexError,
    Offer,
    RulesError,
    UnknownLanguage,
    in_order,
    respelling,
)
from .render import is_control, printable
from .report import Report, Unknown
from .suggest import alike, closest, is_certain, suggestion
from .wording import a_or_an, either, plural

__all__ = [
    "Diagnostic", "Fix", "LudexError", "Offer", "Report", "RulesError", "Unknown",
    "UnknownLanguage", "a_or_an", "alike", "closest", "either", "in_order", "is_certain",
    "is_control", "plural", "printable", "respelling", "suggestion",
]  # fmt: skip
