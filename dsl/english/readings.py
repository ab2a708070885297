"""What a game's files say of their own words: a meaning, and a phrase for faces.

    # A player has passed the start.
    event lap(player) { reads: "{player} passes the start" }

The comment directly above a declaration is its meaning. A `Reads:` line there stands for `reads`.
"""

import re

from ..ir import nodes as c
from ..ir import rules as r
from ..source import Span
from ..syntax import ast as s
from ..syntax import keywords

Declared = r.Kind | r.Track | r.Zone | r.Setting | r.Event | r.Value | r.Step
_READS = "Reads:"
_RULE = re.compile(rf"\s*{keywords.pattern(keywords.RULES)}\b")


def meaning(span: Span) -> str:
    """The meaning of what is declared at `span`, on one line. Empty if there is no comment."""
    return " ".join(line for line in _above(span) if line and not line.startswith(_READS))


def remark_on(effect: Span) -> str:
    """The comment above an effect in a block. One above a rule of one line is the rule's."""
    line, column = effect.excerpt
    return "" if _RULE.match(line[:column]) else meaning(effect)


def reading(declared: Declared) -> str | None:
    return _phrase(declared.reads, declared.span)


def field_reading(rules: r.Rules, kind: str, field: str) -> str | None:
    for item in items_of(rules, "kind", kind):
        if isinstance(item, s.FieldType) and field in (each.text for each in item.names):
            return _phrase(rules.kinds[kind].fields_read.get(field), item.span)
    return None


def step_reading(step: r.Step, is_heard: bool) -> str | None:
    """Last words in square brackets are true when a rule runs the step, but not of every run."""
    phrase = reading(step)
    return phrase and re.sub(r" \[([^][]*)\]$", "" if is_heard else r" \1", phrase)


def items_of(rules: r.Rules, sort: str, name: str) -> tuple[s.Item, ...]:
    definition = rules.definitions.get((sort, name))
    return definition.items if isinstance(definition, s.Definition) else ()


def _phrase(reads: c.Constant | None, span: Span) -> str | None:
    comments = (line.removeprefix(_READS) for line in _above(span) if line.startswith(_READS))
    phrase: str = reads.value if reads else next(comments, "")
    return re.sub(r"(?<!\.)\.$", "", phrase.strip()) or None


def _above(span: Span) -> list[str]:
    lines: list[str] = []
    text, column = span.excerpt
    start = span.start - column
    # In `kind a { b: number }` the comment is the kind's, not the field's.
    while start > 0 and "{" not in text[:column]:
        line, length = span.source.excerpt(start - 1)
        if not line.lstrip().startswith("#"):
            break
        lines.append(line.strip().lstrip("#").strip())
        start -= length + 1
    return lines[::-1]
