"""The language's keywords, by the part that they play. A test holds each group to `grammar.lark`.

None is reserved: where the grammar expects no keyword, the same word is a name.
"""

from collections.abc import Iterable

# What starts a declaration that `change` and `remove` can name, besides an `action`.
DECLARATIONS = ("kind", "track", "zone", "event", "setting", "value", "step")
# What starts a block that only ever stands outside all braces.
BLOCKS = ("use", "scenario", "change", "tag", "group", *DECLARATIONS)
# It is written as a component is, so it is no keyword: a kind of that name wins.
FIGURE = "figure"
RULES = ("on", "per", "adjust", "action")
# What starts anything but a field between a component's braces.
ITEMS = (*RULES, "counter")
EFFECTS = ("if", "for", "choose", "let", "move", "emit", "repeat", "needs", "while", "as")
SCENARIO_LINES = ("given", "expect", "refuse", "deal", "play", "do", "roll")
# A line that starts or ends with one of these is joined to its neighbour.
CONTINUATIONS = ("else", "and", "or", "then", "where", "by")
# These came after the first release, so the grammar takes them wherever it takes a name.
ALSO_NAMES = ("after", "before", "icon", "roll", "up")
_OTHERS = (
    "at", "in", "is", "list", "not", "of", "once", "one", "put", "remove", "to", "until", "with",
    *ALSO_NAMES,
)  # fmt: skip

KEYWORDS = tuple(sorted({*BLOCKS, *ITEMS, *EFFECTS, *SCENARIO_LINES, *CONTINUATIONS, *_OTHERS}))

# A bracket after one of these starts an expression. After any other word it holds arguments.
BEFORE_EXPRESSION = frozenset(
    [*EFFECTS, *CONTINUATIONS, "at", "do", "expect", "in", "not", "per", "to"]
) - {"choose", "for", "let"}


def pattern(words: Iterable[str]) -> str:
    """A regular expression for any one of the words."""
    return f"(?:{'|'.join(words)})"
