"""What a `change` must say so that an existing component ends up with exactly a row's rules."""

from collections.abc import Iterable, Iterator

from ..diagnostics import Report
from ..format.unparse import text_of
from ..source import Source
from ..syntax import ast as s
from ..syntax.parser import parse


def removals(old: s.Definition, rules: str) -> list[str]:
    """The `remove` lines to write before these rules."""
    before = list(dict.fromkeys(_openings(old.items)))
    if not before:
        return []
    after = list(_openings(items_of(rules)))
    # A change puts a rule where the old one with its opening stood, and the others last.
    kept = [opening for opening in before if opening in after]
    if kept != after[: len(kept)]:
        kept = []
    return [f"remove {opening}" for opening in before if opening not in kept]


def items_of(rules: str) -> list[s.Item]:
    """As far as a row's rules parse. Their mistakes are reported with the whole spreadsheet's."""
    row = parse(Source("", f'row "" {{\n{rules}\n}}'), Report()).blocks
    return [item for block in row if isinstance(block, s.Definition) for item in block.items]


def _openings(items: Iterable[s.Item]) -> Iterator[str]:
    """As much of each rule as `change` and `remove` know it by."""
    for item in items:
        match item:
            case s.Trigger(names=names):
                yield f"on {item.heard}(x)" if names and not item.timing else f"on {item.heard}"
            case s.Per(selection=selection):
                yield f"per {text_of(selection)}"
            case s.Adjust(targets=targets):
                yield f"adjust {targets[0].text}"
            case s.Action(name=name):
                yield f"action {name.text}"
            case _:
                pass
