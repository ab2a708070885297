"""Runs routines until a decision, a named step, or the end of the game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..dsl.ir.types import Player
from . import changes, moves
from .errors import Fault, GameOver, too_long
from .instructions import WORK_OF_A_JUMP, Ask, Call, Routine, Run
from .model import trace
from .model.state import Frame, Locals, State, new_frame

if TYPE_CHECKING:
    from .moves import Move, Moves


def run(s: State, frame: Frame | None, until: str | None = None) -> None:
    """Leaves the state waiting for a move, stopped just before the step `until`, or over."""
    s.moves = None
    try:
        s.stack = _run(s, _with_put_off(s, frame) if s.put_off else frame, until, inside=False)
        if s.stack is None:
            changes.end(s, s.program.leaders(s), "")
    except GameOver:
        s.stack = None


def answer(s: State, move: Move, until: str | None = None) -> None:
    assert s.stack is not None and s.moves is not None
    run(s, _after(s, s.stack, s.moves, move, automatic=False), until)


def catch_up(s: State) -> None:
    """Finishes the rules that were put off, and goes no further than their next decision."""
    if waiting := _run(s, _with_put_off(s, None), None, inside=False):
        s.put_off = (waiting,)
        s.stack = _with_put_off(s, s.stack)


def run_inside(s: State, frame: Frame) -> None:
    """Runs a rule in the middle of another's effect, which cannot be paused around it."""
    entered = s.log and s.log.current
    if waiting := _run(s, frame, None, inside=True):
        s.put_off += (waiting,)
    if s.log:
        s.log.current = entered


def _run(s: State, frame: Frame | None, until: str | None, inside: bool) -> Frame | None:
    """Returns the stack at which it had to stop."""
    log, entered = s.log, s.log and s.log.current
    hurried = not (log or until)
    while frame is not None:
        routine, position, v, cause, frame = frame
        # Earlier states share these variables.
        v = v.copy()
        route = (hurried and routine.hurried_route) or routine.route(hurried)
        if log:
            cause = log.current = cause or _begin(log, routine, v, frame, entered)
        try:
            while True:
                code, then, position = route[position]
                if code is not None:
                    if code(s, v):
                        position = then
                elif then is None:
                    break
                elif type(then) is Call:
                    s.work_left -= WORK_OF_A_JUMP
                    if s.work_left < 0:
                        raise too_long(routine.span)
                    frame = new_frame((routine, position, v, cause, frame))
                    routine, v = then.step, then.locals(s, v)
                    if not hurried:
                        frame = Frame(routine, 0, v, None, frame)
                        if routine.title == until:
                            return frame
                        break
                    route, position, cause = routine.hurried_route or routine.route(True), 0, None
                elif type(then) is Run:
                    then.code(s, v)
                    if s.put_off and not inside:
                        frame = _with_put_off(s, Frame(routine, position, v, cause, frame))
                        break
                elif inside:
                    return Frame(routine, position - 1, v, cause, frame)
                elif (offered := moves.offered(s, then, v)) is None:
                    position = then.jump
                else:
                    frame = new_frame((routine, position - 1, v, cause, frame))
                    if not (s.program.rules.automatic and offered.player in s.program.automatic(s)):
                        s.moves = offered
                        return frame
                    frame = _after(s, frame, offered, offered[0], automatic=True)
                    s.spend(WORK_OF_A_JUMP, then.span)
                    break
        except Fault as fault:
            fault.span = fault.span or (fault.chain[0][1] if fault.chain else routine.span)
            raise
    if log:
        log.current = entered
    return None


def _begin(
    log: trace.Log,
    routine: Routine,
    v: Locals,
    below: Frame | None,
    entered: trace.Cause | None,
) -> trace.Cause:
    caller = below.cause if below else entered
    began = log.add(trace.Began(caller, routine.title, v[1]))
    return log.note(routine.span, routine.title, False, v[1], began)


def _after(s: State, asking: Frame, offered: Moves, move: Move, automatic: bool) -> Frame:
    """The stack once a move has answered the choice at its top."""
    routine, position, v, cause, below = asking
    player: Player = offered.player
    played = s.log and s.log.add(
        trace.Played(None, player, moves.text_of(s, move, offered), automatic)
    )
    ask = routine.instructions[position]
    assert type(ask) is Ask
    if ask.options is not None:
        v = v.copy()
        v[ask.slot] = move.arguments[0]
        return Frame(routine, position + 1, v, cause, below)
    group = offered.group_of(move)
    assert group and group.action
    action = group.action
    if action.rule.once:
        s.marks[action.rule, move.piece, player] = s.marks.get(action.rule.once, 0)
    title = s.name_of(move.piece) if move.piece else move.action
    doing = s.log and s.log.note(action.rule.span, title, move.piece is not None, player, played)
    arguments = [move.piece, player, *move.arguments, *action.routine.padding]
    rest = new_frame((routine, position + 1, v, cause, below))
    return new_frame((action.routine, 0, arguments, doing, rest))


def _with_put_off(s: State, stack: Frame | None) -> Frame | None:
    """Stacks up the rules that had to wait, so that the earliest goes on first."""
    waiting, s.put_off = s.put_off, ()
    for frame in reversed(waiting):
        frames: list[Frame] = []
        while frame:
            frames.append(frame)
            frame = frame.below
        for each in reversed(frames):
            stack = each._replace(below=stack)
    return stack
