"""Checks what a game tells its players: each `news`, and the game's fields about names and the end.

It comes last, since it reads every other word and none reads it. A user's file may change a word
that a shipped sentence rests on. That sentence then drops out, and is no mistake of the user's.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from attrs import evolve, frozen

from ..diagnostics import Report, RulesError
from ..ir import nodes as c
from ..ir import rules as r
from ..ir import types as t
from ..ir.narration import EITHER, GAP, Fork, Narration, Saying, Sentence, Words
from ..ir.nodes import Variable
from ..modules.index import is_shipped
from ..modules.newcomers import Newcomers
from ..source import Span
from ..syntax import ast as s
from ..syntax.parser import parse_within
from . import expressions
from .fields import Fields, plain
from .scope import Scope
from .symbols import Symbols

# Each field, with its meaning for an editor to show.
NEWS = {"news": 'What the tables say when it happens, as in "{owner} takes a rest."'}
GAME_FIELDS = {
    "called": "The name of the player who is `owner`, in quotes, or `none` for the usual one.",
    "epilogue": "A last sentence on a finished game.",
    "score_sheet": "The tags, kinds, tracks and values that head the score sheet's first rows.",
    "counted_in": "The step that counts the score at the end.",
}

T = TypeVar("T")


def check_narration(rules: r.Rules, vocabulary: Symbols, newcomers: Newcomers) -> Narration:
    checker, game = _Checker(rules, vocabulary, newcomers), rules.definitions["game", ""].items
    news = {
        span: saying
        for span, items, parameters, kinds in _tellers(rules)
        if (saying := checker.saying(items, "news", parameters, kinds))
    }
    return Narration(
        news,
        checker.saying(game, "called"),
        checker.saying(game, "epilogue"),
        checker.field(game, "score_sheet", checker.headings) or (),
        checker.field(game, "counted_in", checker.step),
    )


def _tellers(
    rules: r.Rules,
) -> Iterator[tuple[Span, Sequence[s.Item], tuple[Variable, ...], tuple[str, ...] | None]]:
    """All that may have news: its place, its items, what it tells of, and the kinds of `self`."""
    actions = {rule.span: rule for rule in rules.all_rules() if isinstance(rule, r.Action)}
    for (sort, name), written in rules.definitions.items():
        if sort in ("step", "event"):
            word = (rules.steps if sort == "step" else rules.events)[name]
            yield word.span, written.items, word.parameters, None
        elif sort == "track" and (track := rules.tracks.get(name)):
            yield track.span, written.items, (Variable("was", track.type),), None
        elif sort == "zone" and (zone := rules.zones.get(name)):
            yield zone.span, written.items, (Variable("piece", t.Type("piece", zone.holds)),), None
        for each in (written, *written.items):
            if isinstance(each, s.Action) and (action := actions.get(each.span)):
                kinds = None if each is written else (name if sort == "kind" else sort,)
                yield action.span, each.items, tuple(x.variable for x in action.choices), kinds


@frozen
class _Checker:
    rules: r.Rules
    vocabulary: Symbols
    newcomers: Newcomers

    def field(
        self, items: Sequence[s.Item], name: str, check: Callable[[s.Field, Scope], T]
    ) -> T | None:
        names = (name, self.vocabulary.spelling(name))
        field = next((x for x in items if isinstance(x, s.Field) and x.name.text in names), None)
        if field is None:
            return None
        report = Report() if is_shipped(field.span.source) else self.vocabulary.report
        errors = report.errors
        checked = check(field, Scope(evolve(self.vocabulary, report=report)))
        return checked if report.errors == errors else None

    def saying(
        self,
        items: Sequence[s.Item],
        name: str,
        parameters: tuple[Variable, ...] = (),
        kinds: tuple[str, ...] | None = None,
    ) -> Saying | None:
        def check(field: s.Field, scope: Scope) -> Saying:
            written = plain(field.values, scope)
            inner = evolve(scope, kinds=kinds).binding(*parameters)
            words = self._words(written[0] if len(written) == 1 else field, inner)
            return Saying(field.span, parameters, words)

        return self.field(items, name, check)

    def headings(self, field: s.Field, scope: Scope) -> tuple[str, ...]:
        rules = self.rules
        known = [*rules.tags, *rules.kinds, *rules.tracks, *rules.values]
        found: list[str] = []
        for word in plain(field.values, scope):
            if not isinstance(word, s.Name):
                message = "a row of the score sheet is a tag, a kind, a track or a value"
                scope.error("wrong-type", message, word.span, "write its name alone")
            elif word.text in known:
                found.append(word.text)
            else:
                scope.vocabulary.unknown("tag, kind, track or value", word, known)
        return tuple(dict.fromkeys(found))

    def step(self, field: s.Field, scope: Scope) -> str | None:
        bare = tuple(name for name, step in self.rules.steps.items() if not step.parameters)
        name = field.name.text
        return Fields([field], [name], "game", scope).constant(name, t.Type("word", bare))

    def _words(self, node: s.Node, scope: Scope) -> Words:
        match node:
            case s.Conditional():
                condition = expressions.check(node.condition, scope, t.TRUTH)
                then, otherwise = (self._words(x, scope) for x in (node.then, node.otherwise))
                return Fork(condition, then, otherwise)
            case s.Text():
                text = c.Constant(node.span, t.TEXT, node.text)
                return Sentence(text, dict(self._gaps(node, scope)))
            case s.Name(text="none"):
                return None
            case _:
                help = 'write "A sentence.", or: if CONDITION then "One." else "Another."'
                scope.error("wrong-type", "this is a sentence in quotes", node.span, help)
                return None

    def _gaps(self, text: s.Text, scope: Scope) -> Iterator[tuple[str, c.Expression]]:
        source = text.span.source
        if set("{}") & set(GAP.sub("", text.text)):
            help = "a gap is a name or a formula between { and }"
            scope.error("bad-phrase", "a brace of this sentence is not paired", text.span, help)
        for gap in GAP.finditer(source.text, text.span.start, text.span.end):
            start = gap.start(1) + len(EITHER) * gap[1].startswith(EITHER)
            try:
                formula = parse_within(Span(source, start, gap.end(1)))
            except RulesError:
                message, span = f"{gap[0]} is no name and no formula", Span(source, *gap.span())
                scope.error("bad-phrase", message, span, "write a name, as in {owner}")
            else:
                yield gap[1], expressions.infer(self.newcomers.respelt(formula), scope)
