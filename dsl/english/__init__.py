"""Checked rules -> English, so that what a component says cannot drift from what it does.

`component` lists the lines of a face. It has each rule put more simply by `simplify`, and then said
by `triggers`, `modifiers`, `actions` or `fields`. Those draw on `effects`, and all on `conditions`,
`values`, `amounts` and `selections`. `readings` finds the game's own phrases and `phrases` those of
the built-ins. `voice` knows who "you" is, and `inflect` has the grammar. Where only a formula will
do, its words are marked `rough`, and the line asks for the designer's `own_words`.
"""

from .component import describe, describe_rule, describe_word, printed_fields, rule_line, word_line
from .readings import meaning

__all__ = [
    "describe",
    "describe_rule",
    "describe_word",
    "meaning",
    "printed_fields",
    "rule_line",
    "word_line",
]
