"""How a finished game came out: who won and why, the score sheet, and what was secret."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import frozen

from ...dsl.english import conditions
from ...dsl.english.context import Context
from ...dsl.english.effects import effects_text
from ...dsl.english.inflect import capital, is_rough, sentence
from ...dsl.english.readings import remark_on
from ...dsl.english.simplify import simple
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.types import Player
from ...dsl.translation import ENGLISH, Language
from ...interpreter.errors import PlayError
from ...interpreter.game import Game
from ...interpreter.queries import Position, trace
from .figures import standings_on
from .names import Names, listed, zone_name
from .redact import Redactor
from .sayings import said
from .scores import Sheet, counting_began, sheet_of
from .sentences import Teller, fault_of
from .sources import source_in
from .view import face_now, result


@frozen
class Contest:
    """A piece on which the players are measured against each other."""

    name: str
    # Whose secret it was, or else its zone.
    place: str
    text: str
    # These go by player: how they measured up, and what the piece then scored for them.
    figures: tuple[str, ...]
    scored: tuple[int, ...]
    # It says so if the piece scored for nobody.
    remark: str


@frozen
class Ending:
    result: str
    # What ended the game or broke a tie, what the players had kept secret, and the game's epilogue.
    remarks: tuple[str, ...]
    players: tuple[str, ...]
    winners: tuple[Player, ...]
    sheet: Sheet | None
    contests: tuple[Contest, ...]


def ending_of(game: Game, viewer: Player, language: Language = ENGLISH) -> Ending | None:
    """None until the game is over."""
    s = game.position
    if not s.over:
        return None
    names, remarks = Names([s], viewer, language), list[str]()
    sheet = sheet_of(game, viewer, language)
    contests = tuple(_contests(game, sheet, names))
    for tell in (_decision(game, names), _secrets(s, contests, names), _epilogue(game, names)):
        # The result stands even if a formula that would explain it goes wrong.
        with suppress(PlayError):
            remarks += tell
    players = tuple(map(names.player, s.players))
    return Ending(result(s, language), tuple(remarks), players, s.winners, sheet, contests)


def _contests(game: Game, sheet: Sheet | None, names: Names) -> Iterator[Contest]:
    """With the figures from before the count, since a reward may change them."""
    s, language = counting_began(game.now) or game.position, names.language
    seats, rows = range(len(s.players)), sheet.rows if sheet else ()
    kinds = s.rules.narration.score_sheet
    for piece, now in sorted(s.out().items(), key=lambda each: each[1].owner):
        is_scored = not now.tags.isdisjoint(kinds) and names.name_of(piece)
        if readings := standings_on(s, piece, language) if is_scored else ():
            figures = (", ".join(x.text for x in readings if x.player == p) for p in s.players)
            face, zone = face_now(s, piece, language), s.zone_of(piece)
            scored = [sum(dict(row.pieces[n]).get(face.name, 0) for row in rows) for n in seats]
            place = names.zone(zone) if zone.owner else zone_name(zone.declared, language)
            text, remark = " ".join(face.text), "" if any(scored) else _unscored(zone.owner, names)
            yield Contest(face.name, capital(place), text, tuple(figures), tuple(scored), remark)


def _unscored(holder: Player, names: Names) -> str:
    if holder:
        return names.language.phrase("{player} does not score it.", player=names.player(holder))
    return names.language.phrase("Nobody scores it.")


def _decision(game: Game, names: Names) -> Iterator[str]:
    s, entries = game.position, game.now.trace.entries if game.now.trace else ()
    ended = next((x for x in reversed(entries) if isinstance(x, trace.Ended)), None)
    nodes = list(c.walk(*s.rules.bodies())) if ended and ended.span else []
    end = next((x for x in nodes if ended and isinstance(x, c.Do) and x.span == ended.span), None)
    if end is None or ended is None:
        return
    if ended.cause and ended.cause.is_piece:
        teller = Teller(game.now, names.viewer, names.language)
        piece = capital(teller.piece_behind(ended.cause))
        yield names.language.phrase("{piece} ends the game.", piece=piece)
        if teller.redactor.hides(ended.cause):
            return
    if remark := remark_on(end.span):
        yield names.language.text(remark)
    elif guard := next((x for x in nodes if isinstance(x, c.If) and end in x.then), None):
        yield from _condition(guard.condition, ended, names)
    yield from _tie_break(end.arguments[0], s, names)


def _condition(condition: c.Expression, ended: trace.Ended, names: Names) -> Iterator[str]:
    rules, language = names.positions[0].rules, names.language
    context = Context.of_a_face(rules, None, effects_text)
    if ended.cause is None or not context.can_say(condition):
        return
    # A translation has rows for "you", and none for a name.
    player, is_personal = names.player(ended.cause.player), c.OWNER in c.variables(condition)
    context = context.calling(c.OWNER, player) if language.is_english else context
    if not is_rough(clause := conditions.clause(simple(condition, rules), context)):
        whose = f"{player}: " * (is_personal and not language.is_english)
        yield whose + language.sentence(sentence(clause))


def _tie_break(winners: c.Expression, s: Position, names: Names) -> Iterator[str]:
    """If the winners are the top of a ranking, the measure that parted those who were level."""
    while isinstance(winners, c.Value | c.Builtin):
        if isinstance(winners, c.Value) and not winners.arguments:
            winners = s.rules.values[winners.name].body
        elif isinstance(winners, c.Builtin) and len(winners.arguments) == 1:
            (winners,) = winners.arguments
        else:
            return
    ranking = winners
    if not (isinstance(ranking, c.Each) and ranking.function in ("top", "best")):
        return
    if not (ranking.variable.type.base == "player" and _is_closed(ranking)):
        return
    language, level = names.language, list[Player](s.evaluate(ranking.source))
    lines = list[str]()
    for n, measure in enumerate(ranking.bodies):
        figures = {each: s.evaluate(measure, {ranking.variable: each}) for each in level}
        best = [each for each in level if figures[each] == max(figures.values())]
        what = _measure(measure, s.rules, language)
        if n == 0 and best[1:]:
            who = names.value(best)
            lines.append(language.phrase("{who} are level on {what}.", who=who, what=what))
        elif n and best != level:
            parts = (f"{names.value(figures[x])} ({names.player(x)})" for x in level)
            each = listed(parts, language)
            lines.append(language.phrase("The tie goes by {what}: {each}.", what=what, each=each))
        level = best
        # A modifier may have stopped the ranking short.
        if set(level) == set(s.winners):
            yield from lines
            return


def _is_closed(formula: c.Expression) -> bool:
    """Whether it can be worked out anywhere."""
    own = {part.variable for part in c.walk(formula) if isinstance(part, c.Each)}
    return c.variables(formula) <= {*own, c.SELF, c.OWNER}


def _measure(measure: c.Expression, rules: r.Rules, language: Language) -> str:
    source = source_in(measure, rules)
    if source is None:
        return language.phrase("the next measure")
    value = rules.values.get(source.word)
    # A value that is nothing by itself is known by what is added to it.
    if value and isinstance(value.body, c.Constant):
        adjusts = (x for x in rules.rules if isinstance(x, r.Adjust) and x.target == value.name)
        source = next(filter(None, (source_in(x.amount, rules) for x in adjusts)), source)
    return source.name(rules, language)


def _secrets(s: Position, contests: Sequence[Contest], names: Names) -> Iterator[str]:
    """Those that no contest shows."""
    for zone in (x for x in s.zones if x.owner and x.declared.seen_by == "owner"):
        whose, pieces = capital(names.zone(zone)), s.board(zone).pieces
        if len(pieces) > sum(contest.place == whose for contest in contests):
            yield f"{whose}: {names.value(pieces)}."


def _epilogue(game: Game, names: Names) -> Iterator[str]:
    s, saying = game.position, game.rules.narration.epilogue
    if saying is None:
        return
    try:
        text = said(saying, s, names.language, names.value, names.viewer or s.players[0])
    except PlayError as error:
        text = fault_of(saying, error, Redactor(game.now, names.viewer))
    if text:
        yield capital(text)
