"""Checked rules -> English, so that what a component says cannot drift from what it does.

`component` lists the lines of a face and `rules` words each, drawing on `effects`, `conditions`,
`values` and `selections`. `phrases` fills in the built-ins' phrases, `comments` finds the game's
own, and `inflect` has the grammar.
"""

from .comments import meaning
from .component import describe, describe_rule, describe_word, printed_fields

__all__ = ["describe", "describe_rule", "describe_word", "meaning", "printed_fields"]
