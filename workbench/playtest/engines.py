"""Which engine plays a play-test."""

import time
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from attrs import evolve

from ...dsl.diagnostics import Diagnostic
from ...interpreter.errors import SetupError
from ...native.build import HOW_TO_GET_ONE
from ...native.engine import CannotCompile, TooLarge, engine_of
from .match import Match
from .plan import Plan
from .runners import CompiledRunner

# Rough figures, which decide only how soon the same report comes.
_SECONDS_TO_COMPILE = 4
_SECONDS_TO_START_A_WORKER = 1
_SPEED_UP = 1_000
_MOVES_GREEDY_TRIES = 50
_GAMES_OF_A_SURVEY = 100
_MOVES_TIMED = 100


class Engine(StrEnum):
    AUTO = "auto"
    INTERPRETER = "interpreter"
    COMPILED = "compiled"


class Choice(NamedTuple):
    engine: Engine
    # Why it is the interpreter, if it had better not be.
    note: str | None = None
    # More workers than this would spend longer starting than they save.
    most_jobs: int | None = None


def chosen(
    wanted: str, plans: Sequence[Plan], games: float, announce: Callable[[], None]
) -> Choice:
    """Compiles the rules if they are to run so. `games` are all that will be played, reruns too."""
    if wanted == Engine.INTERPRETER:
        return Choice(Engine.INTERPRETER)
    seconds = sum(_interpreters_seconds(plan, games) for plan in plans)
    try:
        engines = [engine_of(plan.rules) for plan in plans]
        to_compile = sum(not engine.is_compiled for engine in engines)
        if wanted == Engine.AUTO and seconds < to_compile * _SECONDS_TO_COMPILE:
            return Choice(Engine.INTERPRETER)
        for engine in engines:
            engine.compile(announce)
        given_up = max(CompiledRunner(plan).share_given_up() for plan in plans)
    except TooLarge as error:
        return Choice(Engine.INTERPRETER, f"These rules are too large to compile: {error}.")
    except CannotCompile as error:
        if wanted == Engine.COMPILED:
            message = f"the rules cannot be compiled, since {error}"
            raise SetupError(Diagnostic("bad-setting", message, None, HOW_TO_GET_ONE)) from None
        why = str(error).splitlines()[0]
        return Choice(Engine.INTERPRETER, f"This was slow, since {why}. {HOW_TO_GET_ONE}.")
    seconds *= given_up + 1 / _SPEED_UP
    return Choice(Engine.COMPILED, None, 1 + int(seconds / _SECONDS_TO_START_A_WORKER))


def _interpreters_seconds(plan: Plan, games: float) -> float:
    start = time.process_time()
    Match(evolve(plan, bots=("random",), limit=min(plan.limit, _MOVES_TIMED))).play(0, 0)
    tries = {"greedy": _MOVES_GREEDY_TRIES, "search": plan.budget}
    thought = sum(tries.get(bot, 1) for bot in plan.bots) / len(plan.bots)
    # Windows counts a process's time in sixteenths of a second.
    return max(time.process_time() - start, 0.002) * (_GAMES_OF_A_SURVEY + games * thought)
