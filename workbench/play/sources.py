"""What a change to a track is put down to, where it is no piece's doing.

`glow +candles / 2` is put down to candles. Failing that, a rule is known by the one track that it
reads, and an amount that has been given a name by the first track in its `let`.
"""

from functools import lru_cache
from typing import NamedTuple

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.source import Span
from ...dsl.translation import Language
from ...interpreter.queries import trace
from .names import track_name


class Source(NamedTuple):
    """A track or a value."""

    word: str
    # Whether it is the want of it, in a rule that reads `shortfall`.
    is_lacking: bool = False

    def name(self, rules: r.Rules, language: Language) -> str:
        track = rules.tracks.get(self.word)
        name = track_name(track, language) if track else language.word(self.word)
        return language.phrase("lack of {track}", track=name) if self.is_lacking else name


def source_of(change: trace.Changed, rules: r.Rules) -> Source | None:
    amounts, triggers = _index(rules)
    amount, rule = amounts.get(change.span), change.cause and triggers.get(change.cause.span)
    if amount and (source := source_in(amount, rules, change.word)):
        return source
    if rule is None:
        parts = c.walk(amount) if amount else ()
        lets = (amounts.get(x.variable) for x in parts if isinstance(x, c.Local))
        read = (x for let in lets if let for x in _tracks_in(rules, let) if x != change.word)
        return next(map(Source, read), None)
    if rule.event in rules.tracks:
        is_lacking = rule.parameters[-1] in c.variables(*r.parts_of(rule))
        return Source(rule.event, True) if is_lacking else None
    return _only({*_tracks_in(rules, *r.parts_of(rule))} - {change.word})


def source_in(formula: c.Expression, rules: r.Rules, but: str = "") -> Source | None:
    """The one word that a formula reads."""
    values = {x.name for x in c.walk(formula) if isinstance(x, c.Value) and not x.arguments}
    return _only({*values, *_tracks_in(rules, formula)} - {but})


def _tracks_in(rules: r.Rules, *nodes: c.Node) -> list[str]:
    parts = list(c.walk(*nodes))
    written = {x.target for x in parts if isinstance(x, c.Change | c.Assign)}
    read = (x.name for x in parts if isinstance(x, c.Track) and x not in written)
    return [name for name in read if rules.tracks[name].shown]


def _only(words: set[str]) -> Source | None:
    return Source(min(words)) if len(words) == 1 else None


@lru_cache(maxsize=4)
def _index(rules: r.Rules) -> tuple[dict[object, c.Expression], dict[Span, r.Trigger]]:
    """The formula of each change and of each `let`; and the game's own triggers."""
    nodes = list(c.walk(*rules.bodies()))
    amounts: dict[object, c.Expression] = {x.span: x.amount for x in nodes if type(x) is c.Change}
    amounts |= {x.variable: x.value for x in nodes if type(x) is c.Let}
    return amounts, {rule.span: rule for rule in rules.rules if isinstance(rule, r.Trigger)}
