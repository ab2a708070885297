"""What one move does by itself, without the rest of the turn or anybody's reply."""

from attrs import evolve

from . import machine
from .errors import Fault
from .instructions import Ask, Routine, Run
from .model import trace
from .model.state import Frame, Locals, State
from .moves import Move


class _Done(Exception):
    """The move's own effects have all run."""


def play_alone(state: State, move: Move) -> tuple[State, trace.Log] | None:
    """A copy after a legal move's own effects, and their record. None if a rule goes wrong.

    The copy is for looking at: it cannot be played on.
    """
    s, asking = state.copy(), state.stack
    assert asking is not None
    routine = asking.routine
    ask = routine.instructions[asking.position]
    assert isinstance(ask, Ask)
    halt = Routine(routine.span, routine.title, instructions=[Run(_halt)])
    s.stack = asking._replace(
        routine=evolve(routine, instructions=routine.instructions[: ask.jump]),
        below=Frame(halt, 0, asking.locals, asking.cause, None),
    )
    log = s.log = trace.Log()
    try:
        machine.answer(s, move)
    except _Done:
        s.stack = asking
    except (Fault, RecursionError):
        return None
    return s, log


def _halt(s: State, v: Locals) -> None:
    raise _Done
