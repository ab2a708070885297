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
    row = parse(Source("", f'row "" {{\n{rules}\n}}'), Report()).blocks
    after = [o for block in row if isinstance(block, s.Definition) for o in _openings(block.items)]
    # A change puts a rule where the old one with its opening stood, and the others last.
    kept = [opening for opening in before if opening in after]
    if kept != after[: len(kept)]:
        kept = []
    return [f"remove {opening}" for opening in before if opening not in kept]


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
