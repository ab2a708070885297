"""Which engine plays a play-test."""

import time
from collections.abc import Callable, Sequence
from enum import StrEnum
from statistics import fmean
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
_MOVES_GREEDY_TRIES = 50
_GAMES_OF_A_SURVEY = 100
_MOVES_TIMED = 100
_GAMES_TIMED = 10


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
    try:
        engines = [engine_of(plan.rules) for plan in plans]
        to_compile = sum(not engine.is_compiled for engine in engines)
        if wanted == Engine.AUTO and to_compile:
            slowly = sum(_work(plan, games) * _interpreters_seconds(plan) for plan in plans)
            if slowly < to_compile * _SECONDS_TO_COMPILE:
                return Choice(Engine.INTERPRETER)
        for engine in engines:
            engine.compile(announce)
        seconds = sum(_work(plan, games) * _compiled_seconds(plan) for plan in plans)
    except TooLarge as error:
        return Choice(Engine.INTERPRETER, f"These rules are too large to compile: {error}.")
    except CannotCompile as error:
        if wanted == Engine.COMPILED:
            message = f"the rules cannot be compiled, since {error}"
            raise SetupError(Diagnostic("bad-setting", message, None, HOW_TO_GET_ONE)) from None
        why = str(error).splitlines()[0]
        return Choice(Engine.INTERPRETER, f"This was slow, since {why}. {HOW_TO_GET_ONE}.")
    return Choice(Engine.COMPILED, None, 1 + int(seconds / _SECONDS_TO_START_A_WORKER))


def _work(plan: Plan, games: float) -> float:
    """In games between random bots."""
    tries = {"greedy": _MOVES_GREEDY_TRIES, "search": plan.budget}
    return _GAMES_OF_A_SURVEY + games * fmean(tries.get(bot, 1) for bot in plan.bots)


def _interpreters_seconds(plan: Plan) -> float:
    start = time.perf_counter()
    Match(evolve(plan, bots=("random",), limit=min(plan.limit, _MOVES_TIMED))).play(0, 0)
    return time.perf_counter() - start


def _compiled_seconds(plan: Plan) -> float:
    """With the interpreter's for the games that it gives up."""
    runner, start = CompiledRunner(plan), time.perf_counter()
    given_up = sum(map(runner.gives_up, range(_GAMES_TIMED)))
    seconds = time.perf_counter() - start
    return (seconds + (given_up and given_up * _interpreters_seconds(plan))) / _GAMES_TIMED
