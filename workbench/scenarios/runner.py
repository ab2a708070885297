"""Plays one scenario, line by line."""

from collections.abc import Callable, Iterator
from typing import Any

from attrs import evolve, frozen

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.ir import nodes as c
from ...dsl.ir import scenario as script
from ...dsl.ir.rules import Rules
from ...dsl.ir.types import NOBODY, PLAYER
from ...dsl.source import Span
from ...interpreter.errors import IllegalMove, UnclearMove, refusal
from ...interpreter.game import Game, Moment, Move, commands
from ...interpreter.queries import trace
from ..options import Options
from .transcript import describe, named

_MOST_DECISIONS = 10_000
_MOST_CHANGES_SHOWN = 12


@frozen
class Outcome:
    scenario: script.Scenario
    # As far as it got. None if it could not be set up.
    game: Game | None
    # What the scenario's own lines did: the set-up is left out.
    moments: list[Moment]
    failure: Diagnostic | None
    # Each line that was reached, the one that failed included, with the game just before it.
    reached: tuple[tuple[script.Line, Game], ...] = ()


class _Failure(LudexError):
    def __init__(self, code: str, message: str, span: Span, help: str | None = None) -> None:
        super().__init__(Diagnostic(code, message, span, help))


def play_scenario(
    rules: Rules, scenario: script.Scenario, options: Options | None = None
) -> Outcome:
    """`options` fill in the settings that the scenario leaves open."""
    game, start, span, failure = None, 0, scenario.span, None
    reached: list[tuple[script.Line, Game]] = []
    try:
        game = _start(rules, scenario, options or Options())
        start = game.now.number + 1
        for line in scenario.lines:
            reached.append((line, game.copy()))
            for part in line.lines if isinstance(line, script.Given) else [line]:
                span = part.span
                _play(game, part)
    except LudexError as error:
        failure = _located(error.diagnostics[0], span)
    return Outcome(scenario, game, game.moments()[start:] if game else [], failure, tuple(reached))


def _located(diagnostic: Diagnostic, line: Span) -> Diagnostic:
    if diagnostic.span is None or diagnostic.span.source.path is None:
        return evolve(diagnostic, span=line)
    if line.holds(diagnostic.span):
        return diagnostic
    return evolve(
        diagnostic, help="\n".join(filter(None, [diagnostic.help, f"it came up at {line}"]))
    )


def _start(rules: Rules, scenario: script.Scenario, options: Options) -> Game:
    settings: dict[str, Any] = {**options.settings, **scenario.settings}
    players, seed = (
        settings.pop("players", options.players),
        settings.pop("seed", options.seed or 0),
    )
    skipped = None if settings.pop(script.ASK_ALL, False) else rules.scenarios_skip
    game = Game(rules, players, seed, settings, deals=scenario.deals, record=True)
    _take_first_moves(game, lambda: game.position.is_in_step(skipped))
    return game


def _take_first_moves(game: Game, goes_on: Callable[[], bool], until: str | None = None) -> str:
    """Gives the reason, if it had to give up."""
    start = game.now
    while goes_on():
        decisions = game.now.number - start.number
        if decisions >= _MOST_DECISIONS or game.now.work - start.work > limits.PLAYOUT_WORK:
            return f"after {decisions:,} decisions"
        game.play(game.legal_moves()[0], until)
    return ""


def _play(game: Game, line: script.Line | script.Put | c.Assign) -> None:
    match line:
        case script.Put():
            game.put(line.names, game.position.zone(line.zone).label, line.place)
        case c.Assign():
            game.set(line.span.source.text[line.span.start : line.span.end])
        case script.Do():
            game.apply(commands.Do(line.text))
        case script.Roll():
            game.apply(commands.Roll(line.values))
        case script.Turn(refused=True):
            _refuse(game, line)
        case script.Turn():
            _move(game, line)
        case script.Play(until=script.DECISION):
            game.resume()
        case script.Play():
            _play_until(game, line)
        case script.Expect():
            for condition in line.conditions:
                _expect(game, condition)
        case script.Given():
            raise AssertionError("the lines of a `given` are played one by one")


def _need_seat(game: Game, seat: int, span: Span) -> None:
    if seat > game.setup.players:
        raise _Failure("bad-setting", f"there is no P{int(seat)} in this game", span)


def find_move(game: Game, turn: script.Turn) -> Move:
    _need_seat(game, turn.seat, turn.span)
    game.resume()
    if game.player is not None and game.player != turn.seat:
        raise refusal(f"it is {game.player} who decides now")
    return game.move(turn.action, *turn.arguments)


def _move(game: Game, turn: script.Turn) -> None:
    game.play(find_move(game, turn), None if turn.until == script.END else turn.until)
    if turn.until and game.player is not None:
        first = game.describe(game.legal_moves()[0])
        message = f"{game.player} has a decision to make before `{turn.until}`"
        help = f"move `until {turn.until}` to that move, such as {game.player}: {first}"
        raise _Failure("not-reached", message, turn.span, help)
    if turn.until not in (None, script.END) and game.over:
        raise _Failure("not-reached", f"the game ended before `{turn.until}`", turn.span)


def _refuse(game: Game, turn: script.Turn) -> None:
    try:
        find_move(game, turn)
    except UnclearMove:
        pass
    except IllegalMove:
        return
    raise _Failure("not-refused", "this move should be refused, but it is legal", turn.span)


def _play_until(game: Game, line: script.Play) -> None:
    step = None if line.until == script.END else line.until
    game.resume(step)
    if gave_up := _take_first_moves(game, lambda: game.player is not None, step):
        raise _Failure("not-reached", f"`{line.until}` has not come {gave_up}", line.span)
    if step and game.over:
        raise _Failure("not-reached", f"the game ended before `{step}`", line.span)


def _expect(game: Game, condition: c.Expression) -> None:
    for node in c.walk(condition):
        if isinstance(node, c.Constant) and node.type == PLAYER:
            _need_seat(game, node.value, node.span)
    if not game.position.evaluate(condition):
        reasons = [reason.text for reason in game.position.why_not(condition)]
        help = "\n".join([*reasons, *_history_of(game, condition)]) or None
        raise _Failure("expectation", f"expected {condition.span.text}", condition.span, help)


def _history_of(game: Game, condition: c.Expression) -> Iterator[str]:
    """The changes to the tracks, and the moves of the pieces, that a condition mentions."""
    s, nodes = game.position, list(c.walk(condition))
    targets = {
        s.label(s.rules.tracks[node.name], s.evaluate(node.player) if node.player else NOBODY)
        for node in nodes
        if isinstance(node, c.Track)
        and (node.player is None or c.variables(node.player) <= {c.OWNER})
    }
    names = {
        node.value for node in nodes if isinstance(node, c.Constant) and node.type.base == "name"
    }
    entries = [
        entry
        for moment in game.moments()
        for entry in (moment.trace.entries if moment.trace else ())
        if (isinstance(entry, trace.Changed) and entry.target in targets)
        or (isinstance(entry, trace.Moved) and entry.name in names)
    ]
    if len(entries) > _MOST_CHANGES_SHOWN:
        yield f"  ... {len(entries) - _MOST_CHANGES_SHOWN} earlier changes"
    for entry in entries[-_MOST_CHANGES_SHOWN:]:
        where = f" at {entry.span}" if entry.span and entry.span.source.path else ""
        yield f"  {describe(game.position, entry)}  by {named(entry.cause)}{where}"
