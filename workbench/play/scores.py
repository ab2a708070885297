"""The score sheet: each player's score in parts, by what gave them.

A score that is a track is parted by the recorded causes of its changes, so the sheet adds up
whatever the rules are. The game's `score_sheet` only says how to gather and order those causes.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from attrs import Factory, define, frozen

from ...dsl.english import nouns, word_line
from ...dsl.english.inflect import capital
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.types import Player
from ...dsl.translation import ENGLISH, Language
from ...dsl.translation.entries import TEXT, WORD
from ...interpreter.errors import PlayError
from ...interpreter.game import Game, Moment
from ...interpreter.queries import Position, trace
from .redact import Redactor, Watch, sees
from .sources import Source, source_in, source_of


@frozen
class Row:
    heading: str
    # These go by player: the amount, and the pieces that it came from with what each gave.
    amounts: tuple[int, ...]
    pieces: tuple[tuple[tuple[str, int], ...], ...]


@frozen
class Sheet:
    rows: tuple[Row, ...]
    totals: tuple[int, ...]
    # It says so if these are only what the scores would be, were they counted now.
    title: str


def sheet_of(game: Game, viewer: Player, language: Language = ENGLISH) -> Sheet | None:
    """None if the game has no score, or if to count it now would tell the viewer a secret."""
    return _sheet(game.now, viewer, language)


def counting_began(now: Moment) -> Position | None:
    """The position in which the game's `counted_in` step last began."""
    step = now.position.rules.narration.counted_in
    for moment in now.backwards() if step else ():
        for entry, scene in reversed(moment.trace.scenes.items()) if moment.trace else ():
            if isinstance(entry, trace.Began) and entry.step == step:
                return now.position.as_at(scene)
    return None


@lru_cache(maxsize=8)
def _sheet(now: Moment, viewer: Player, language: Language) -> Sheet | None:
    rules = now.position.rules
    if rules.score is None:
        return None
    watch, step = Watch(now.position, viewer), rules.narration.counted_in
    s, tried = watch.position, None
    moments = reversed(list(now.backwards()))
    entries = [(x, entry) for x in moments if x.trace for entry in x.trace.entries]
    try:
        if step and not any(isinstance(x, trace.Began) and x.step == step for _, x in entries):
            s, tried = s.after_step(rules.steps[step])
            entries += [(now, entry) for entry in tried.entries]
        tally = _Tally(now.position, viewer, language)
        for term in _terms(rules.score, rules):
            tally.add_term(term, s, entries)
        totals = s.for_each_player(rules.score)
    except PlayError:
        return None
    if watch.has_peeked:
        return None
    title = language.phrase("Score, if it were counted") if tried else language.phrase("Score")
    return Sheet(tuple(tally.rows(totals)), tuple(totals), title)


def _terms(formula: c.Expression, rules: r.Rules) -> Iterator[c.Expression]:
    match formula:
        case c.Builtin(name="+"):
            for side in formula.arguments:
                yield from _terms(side, rules)
        case c.Builtin(name="-", arguments=(left, right)):
            yield from _terms(left, rules)
            yield c.Builtin(right.span, right.type, "negate", (right,))
        case c.Value(arguments=()) if _is_only_a_sum(formula, rules):
            yield from _terms(rules.values[formula.name].body, rules)
        case _:
            yield formula


def _is_only_a_sum(use: c.Value, rules: r.Rules) -> bool:
    value = rules.values[use.name]
    is_adjusted = any(isinstance(x, r.Adjust) and x.target == use.name for x in rules.all_rules())
    is_a_sum = isinstance(value.body, c.Builtin) and value.body.name in ("+", "-")
    is_bare = value.min is None and value.max is None and not is_adjusted
    is_a_row = use.name in rules.narration.score_sheet
    is_parted = is_a_sum or isinstance(value.body, c.Track)
    return is_parted and is_bare and not is_a_row and c.is_variable(use.player, c.OWNER)


@define
class _Tally:
    s: Position
    viewer: Player
    language: Language
    # By heading and player, the amount from each piece. What no piece gave has no name.
    parts: dict[str, dict[Player, Counter[str]]] = Factory(dict[str, dict[Player, Counter[str]]])

    def add_term(
        self, term: c.Expression, s: Position, entries: list[tuple[Moment, trace.Entry]]
    ) -> None:
        if isinstance(term, c.Track) and term.player and c.is_variable(term.player, c.OWNER):
            for moment, entry in entries:
                if isinstance(entry, trace.Changed) and entry.word == term.name:
                    self._add_change(entry, moment)
            return
        source, rules = source_in(term, s.rules), s.rules
        line = word_line(rules, r.as_a_word(term, term.span))
        said = self.language.sentence(line.text).removesuffix(".").removeprefix("Your ")
        heading = self._heading(source) if source else capital(said) if line.is_plain else ""
        for player, amount in zip(s.players, s.for_each_player(term), strict=True):
            self._add(heading or self.language.phrase("Other"), player, "", amount)

    def rows(self, totals: list[int]) -> Iterator[Row]:
        players, first = self.s.players, self.s.rules.narration.score_sheet
        headings = dict.fromkeys([*(self._heading(Source(word)) for word in first), *self.parts])
        rows = [
            Row(heading, tuple(x.total() for x in gifts), tuple(map(_named, gifts)))
            for heading in headings
            if heading in self.parts
            for gifts in [[self.parts[heading].get(each, Counter[str]()) for each in players]]
        ]
        starts = [total - sum(row.amounts[n] for row in rows) for n, total in enumerate(totals)]
        if any(starts):
            yield Row(self.language.phrase("At the start"), tuple(starts), ((),) * len(starts))
        yield from (row for row in rows if any(row.amounts) or any(row.pieces))

    def _add(self, heading: str, player: Player, piece: str, amount: int) -> None:
        self.parts.setdefault(heading, {}).setdefault(player, Counter())[piece] += amount

    def _add_change(self, change: trace.Changed, moment: Moment) -> None:
        if isinstance(player := change.holder, Player) and change.size:
            heading, piece = self._credit(change, moment)
            self._add(heading, player, piece, change.size)

    def _credit(self, change: trace.Changed, moment: Moment) -> tuple[str, str]:
        """The row that a change belongs in, and the piece that made it."""
        cause, language, rules = change.cause, self.language, self.s.rules
        if cause is None:
            return language.phrase("By hand"), ""
        if not cause.is_piece and (source := source_of(change, rules)):
            return self._heading(source), ""
        nearest = cause
        # A step is the doing of the piece that ran it.
        while not cause.is_piece and isinstance(cause.because, trace.Began) and cause.because.cause:
            cause = cause.because.cause
        if not (cause.piece and (component := self.s.component(cause.title))):
            word = nearest.title.removeprefix("on ")
            return capital(language.word(word)), ""
        is_in_sight = sees(self.s, self.viewer, cause.piece)
        if not is_in_sight and Redactor(moment, self.viewer).hides(cause):
            return language.phrase("Hidden pieces"), ""
        words = (word for word in rules.narration.score_sheet if word in component.tags)
        return self._heading(Source(next(words, component.kind))), language.name(cause.title)

    def _heading(self, source: Source) -> str:
        language, rules = self.language, self.s.rules
        if source.is_lacking:
            return capital(source.name(rules, language))
        english = nouns.of_a_row(rules, source.word)
        is_by_word = language.entry(WORD, source.word) and not language.entry(TEXT, english)
        return capital(language.word(source.word)) if is_by_word else language.text(english)


def _named(gifts: Counter[str]) -> tuple[tuple[str, int], ...]:
    return tuple((piece, amount) for piece, amount in gifts.items() if piece and amount)
