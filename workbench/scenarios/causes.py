"""The record of a game as trees: under each move, event or change stands what it set off."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import Factory, define

from ...dsl.ir import rules as r
from ...dsl.ir.scenario import CHOOSE
from ...dsl.source import Span
from ...interpreter.game import Moment
from ...interpreter.queries import Position, Trace, trace
from .transcript import describe, is_news, named

_WIDEST_RULE = 80


@define
class Branch:
    """One line of an explanation, and the lines that follow from it or account for it."""

    text: str
    # Whose rule it was, and the rule.
    by: str | None = None
    span: Span | None = None
    branches: list[Branch] = Factory(list["Branch"])
    entry: trace.Entry | None = None

    def as_json(self) -> dict[str, object]:
        rule = self.span.text if self.span and self.by else None
        facts = {"text": self.text, "by": self.by, "rule": rule, **place_as_json(self.span)}
        if isinstance(change := self.entry, trace.Changed):
            before, after = (
                x if type(x) in (int, bool) else None for x in (change.before, change.after)
            )
            facts |= {"target": change.target, "before": before, "after": after}
        return {**facts, "branches": [branch.as_json() for branch in self.branches]}

    def lines(self, depth: int = 0) -> Iterator[str]:
        rule = f"`{opening(self.span)}`" if self.span and self.by else ""
        cause = f"by {self.by}{': ' if rule else ''}{rule}" if self.by else ""
        yield "  " * depth + "  ".join(filter(None, [self.text, cause, str(self.span or "")]))
        for branch in self.branches:
            yield from branch.lines(depth + 1)


def causes_of(s: Position, entry: trace.Entry) -> Branch:
    """Why it happened: its modifiers, then what set it off, and so on back to the move."""
    branch = _branch(s, entry)
    if behind := _behind(entry):
        branch.branches.append(causes_of(s, behind))
    return branch


def consequences(moments: Iterable[Moment]) -> list[Branch]:
    """What happened in these moments, each thing under the one that set it off."""
    top: list[Branch] = []
    branches: dict[trace.Entry | None, Branch] = {}
    for moment in moments:
        if moment.trace is None:
            continue
        adjustments = _adjustments(moment.position.rules, moment.trace)
        for position, entry in enumerate(moment.trace.entries):
            branch = branches[entry] = _branch(moment.position, entry)
            if isinstance(entry, trace.Changed):
                branch.branches[:0] = adjustments.get(position, {}).values()
            # An answer to a choice has no cause, so it goes beside the first thing that it led to.
            following = moment.trace.entries[position + 1 : position + 2]
            is_answer = isinstance(entry, trace.Played) and entry.action == CHOOSE
            parent = branches.get(_behind(following[0] if is_answer and following else entry))
            parent = None if parent is branch else parent
            (parent.branches if parent else top).append(branch)
    return list(_worth_telling(top, by_a_piece=False))


def _behind(entry: trace.Entry) -> trace.Entry | None:
    """The move, event or change behind an entry; or the start of a step, if a piece ran it."""
    behind = entry.cause and entry.cause.because
    while isinstance(behind, trace.Began) and not (behind.cause and behind.cause.is_piece):
        behind = behind.cause and behind.cause.because
    return behind


def _branch(s: Position, entry: trace.Entry) -> Branch:
    cause, branch = entry.cause, Branch(describe(s, entry), entry=entry)
    if isinstance(entry, trace.Began):
        branch.text = f"step {entry.step}"
    if cause and not _is_routine(entry):
        own = entry.span if isinstance(entry, trace.Changed | trace.Moved) else None
        # A piece's rule is short enough to quote whole. Of a step, the one effect says more.
        is_short = cause.is_piece and len(cause.span.text) <= _WIDEST_RULE
        span = cause.span if is_short or own is None else own
        branch.by, branch.span = named(cause), span if span.source.path else None
    if isinstance(entry, trace.Changed):
        branch.branches += (_modifier("adjusted", each) for each in entry.modifiers)
    return branch


def _is_routine(entry: trace.Entry) -> bool:
    """An event that the game's own steps announce needs no explaining."""
    return isinstance(entry, trace.Happened) and not (entry.cause and entry.cause.is_piece)


def _modifier(text: str, cause: trace.Cause) -> Branch:
    return Branch(text, named(cause) if cause.is_piece else "the game", cause.span)


def _adjustments(rules: r.Rules, traced: Trace) -> dict[int, dict[object, Branch]]:
    """The modifiers of values, such as a price, that were applied on the way to each entry."""
    targets = {
        rule.span: rule.target
        for rule in rules.all_rules()
        if isinstance(rule, r.Adjust) and rule.target in rules.values
    }
    found: dict[int, dict[object, Branch]] = {}
    for cause in traced.causes:
        if target := targets.get(cause.span):
            branch = _modifier(f"{target} adjusted", cause)
            found.setdefault(cause.position, {})[cause.span, cause.title] = branch
    return found


def _worth_telling(branches: list[Branch], by_a_piece: bool) -> Iterator[Branch]:
    """Dealing and bookkeeping are left out, unless a piece did them or they set something off."""
    for branch in branches:
        entry = branch.entry
        if entry is None:
            yield branch
            continue
        is_a_pieces = by_a_piece or (entry.cause is not None and entry.cause.is_piece)
        is_step = isinstance(entry, trace.Began)
        branch.branches = list(_worth_telling(branch.branches, is_a_pieces and is_step))
        has_consequences = any(each.entry for each in branch.branches)
        is_a_change = isinstance(entry, trace.Changed | trace.Moved)
        if (
            has_consequences
            or is_news(entry)
            or isinstance(entry, trace.Played | trace.Shown)
            or (is_a_change and is_a_pieces)
        ):
            yield branch


def place_as_json(span: Span | None) -> dict[str, object]:
    return span.as_json() if span else {"file": None, "line": None, "column": None}


def opening(span: Span) -> str:
    """Enough of a rule to know it by: its first line."""
    first, _, rest = span.source.text[span.start : span.end].partition("\n")
    text = " ".join(first.split())
    return text[:_WIDEST_RULE] + " ..." if rest or len(text) > _WIDEST_RULE else text
