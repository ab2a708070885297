"""Checked rules -> English, so that what a component says cannot drift from what it does.

`lines` words each rule; it draws on `deeds` (effects), `claims` (conditions), `values` and `things`
(selections). `comments` has the game's own phrases, and `grammar` the little English they all need.
"""

from .comments import meaning
from .lines import describe, describe_rule, describe_word, printed_fields

__all__ = ["describe", "describe_rule", "describe_word", "meaning", "printed_fields"]
