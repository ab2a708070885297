"""Which engine plays a play-test, and with that, which bots can."""

import time
from collections.abc import Sequence
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from attrs import evolve

from ...dsl.diagnostics import Diagnostic
from ...interpreter.errors import SetupError
from ...native.build import HOW_TO_GET_ONE
from ...native.engine import CannotCompile, TooLarge, engine_of
from .bots.policies import BUDGET
from .match import Match
from .plan import Plan
from .progress import Progress, Stage, Watcher
from .runners import CompiledRunner

EXPERT = "expert"
# The interpreter would take hours over bots that think.
_WITH_NO_ENGINE = ("random",)
_WEAK = ("random", "greedy")
# Rough figures, which decide only how soon the same report comes.
_SECONDS_TO_COMPILE = 4
_SECONDS_TO_START_A_WORKER = 1
_MOVES_GREEDY_TRIES = 50
_MOVES_EXPERT_TRIES = 150
_GAMES_OF_A_SURVEY = 100
_MOVES_TIMED = 100
_GAMES_TIMED = 10


class Engine(StrEnum):
    AUTO = "auto"
    INTERPRETER = "interpreter"
    COMPILED = "compiled"


class Choice(NamedTuple):
    engine: Engine
    bots: Sequence[str]
    # Why it is the interpreter, if it had better not be.
    note: str | None = None
    # More workers than this would spend longer starting than they save.
    most_jobs: int | None = None
    # Whether the expert would have played, but that the rules are too much for it to learn.
    is_too_much: bool = False

    def bots_note(self, plan: Plan) -> str | None:
        if plan.knowledge and not plan.knowledge.rows:
            why = "could learn nothing, since its practice games went wrong or did not end"
        elif not set(self.bots) <= set(_WEAK):
            return None
        elif self.note:
            why = "needs the rules compiled"
        else:
            why = "cannot learn so many components" if self.is_too_much else "plays far better"
        return f"These figures come from a weak bot, so doubt them. The {EXPERT} bot {why}."


def chosen(wanted: str, plans: Sequence[Plan], games: float, watcher: Watcher) -> Choice:
    """Compiles the rules if they are to run so. `games` are all that will be played, reruns too.

    Plans with no bots get the expert, if it can play.
    """
    asked = plans[0].bots
    bots = asked or (EXPERT,)
    plans = [evolve(plan, bots=bots) for plan in plans]
    try:
        # The expert thinks in machine code, whichever engine plays its games.
        if EXPERT not in bots and not _is_worth_compiling(wanted, plans, games):
            return Choice(Engine.INTERPRETER, bots)
        if EXPERT in bots and not all(map(_can_be_learnt, plans)):
            if asked:
                message = f"these rules have too many components for the {EXPERT} bot to learn"
                raise SetupError(Diagnostic("bad-setting", message, None, "pick other --bots"))
            plans = [evolve(plan, bots=_WITH_NO_ENGINE) for plan in plans]
            return chosen(wanted, plans, games, watcher)._replace(is_too_much=True)
        for plan in plans:
            engine_of(plan.rules).compile(lambda: watcher(Progress(Stage.COMPILING)))
        seconds = sum(_work(plan, games) * _compiled_seconds(plan) for plan in plans)
    except TooLarge as error:
        if EXPERT in asked:
            message = f"the {EXPERT} bot cannot play rules that are too large to compile: {error}"
            raise SetupError(
                Diagnostic("bad-setting", message, None, "pick other --bots")
            ) from None
        note = f"These rules are too large to compile: {error}."
        return Choice(Engine.INTERPRETER, asked or _WITH_NO_ENGINE, note)
    except CannotCompile as error:
        if wanted == Engine.COMPILED or EXPERT in asked:
            message = f"the rules cannot be compiled, since {error}"
            message += f", and the {EXPERT} bot needs them to be" * (EXPERT in asked)
            raise SetupError(Diagnostic("bad-setting", message, None, HOW_TO_GET_ONE)) from None
        note = f"This was slow, since {str(error).splitlines()[0]}. {HOW_TO_GET_ONE}."
        return Choice(Engine.INTERPRETER, asked or _WITH_NO_ENGINE, note)
    if wanted == Engine.INTERPRETER:
        return Choice(Engine.INTERPRETER, bots)
    return Choice(Engine.COMPILED, bots, None, 1 + int(seconds / _SECONDS_TO_START_A_WORKER))


def _can_be_learnt(plan: Plan) -> bool:
    """Raises TooLarge if the rules cannot even be compiled."""
    engine = engine_of(plan.rules)
    try:
        return bool(engine.layout)
    except TooLarge:
        return False


def _is_worth_compiling(wanted: str, plans: Sequence[Plan], games: float) -> bool:
    if wanted != Engine.AUTO:
        return wanted == Engine.COMPILED
    to_compile = sum(not engine_of(plan.rules).is_compiled for plan in plans)
    slowly = to_compile and sum(_work(plan, games) * _interpreters_seconds(plan) for plan in plans)
    return slowly >= to_compile * _SECONDS_TO_COMPILE


def _work(plan: Plan, games: float) -> float:
    """In games between random bots."""
    tries = {
        "greedy": _MOVES_GREEDY_TRIES,
        "search": plan.budget or BUDGET,
        EXPERT: _MOVES_EXPERT_TRIES + plan.budget,
    }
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
