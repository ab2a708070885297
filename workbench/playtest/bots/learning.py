"""What the expert knows of some rules: what was shipped, and what it must learn on top."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from attrs import evolve

from ....dsl.diagnostics import LudexError
from ....dsl.ir.rules import Component, Rules
from ....dsl.modules.index import is_shipped
from ....interpreter.game import Setup
from ....native.build import cache_folder, prune
from ....native.engine import Knowledge, engine_of
from ....native.expert.selfplay import Lesson, fingerprint, learn
from ....native.expert.traits import identity
from ...files import write_whole
from .lessons import nearest_lesson

Progress = Callable[[int, int], None]
# A game with little luck in it would come out the same every time, but for bold experiments.
_NEW_GAME = Lesson((), games=40_000, rate=2_000, most_moves=12_000_000, experiments=(20, 50, 300))
_SMALL_GAME, _LARGE_GAME = 20, 80
# What is known already is only adjusted.
_ADDITIONS = Lesson((), games=200, rate=150, most_moves=8_000_000)
_GAMES_FOR_A_NEW_COMPONENT, _MOST_NEW_COMPONENTS, _GAMES_FOR_NEW_RULES = 100, 40, 1_800
# At a table, a new game gets this part of its lesson.
_BRIEFLY = 8
_SUFFIX = ".expert"


def _quietly(done: int, games: int) -> None:
    pass


def knowledge_for(
    rules: Rules, setup: Setup, jobs: int = 1, progress: Progress = _quietly
) -> Knowledge:
    """Enough to measure by. It depends on neither the seed, the cores nor what is cached.

    Raises CannotCompile or TooLarge.
    """
    shipped = nearest_lesson(rules)
    if shipped is None:
        return _learnt(rules, Knowledge(), _from_nothing(rules, setup), jobs, progress)
    start = shipped.knowledge()
    if shipped.is_for(rules, setup):
        return start
    new = [each for each in rules.components if each.copies and identity(each) not in start.units]
    games = _ADDITIONS.games + _GAMES_FOR_A_NEW_COMPONENT * min(len(new), _MOST_NEW_COMPONENTS)
    games += _GAMES_FOR_NEW_RULES * _has_own_course(rules)
    lesson = _ADDITIONS._replace(setups=[setup, *_naming(rules, setup, new)], games=games)
    return _learnt(rules, start, lesson, jobs, progress)


def knowledge_at_the_table(rules: Rules, setup: Setup, jobs: int) -> Knowledge:
    """Somebody is waiting: additions go by their traits, and a new game is learnt briefly."""
    if shipped := nearest_lesson(rules):
        return shipped.knowledge()
    return _learnt(rules, Knowledge(), _from_nothing(rules, setup, _BRIEFLY), jobs, _quietly)


def _from_nothing(rules: Rules, setup: Setup, part: int = 1) -> Lesson:
    """A forecast moves with each weight behind it, so a larger game takes a lower rate."""
    size = 3 * (len(rules.tracks) + len(rules.zones)) + sum(x.copies for x in rules.components)
    rate = _NEW_GAME.rate * _SMALL_GAME // max(_SMALL_GAME, min(size, _LARGE_GAME))
    games, most_moves = _NEW_GAME.games // part, _NEW_GAME.most_moves // part
    return Lesson([setup], games, rate, most_moves, _NEW_GAME.experiments)


def _has_own_course(rules: Rules) -> bool:
    """Whether a designer's files add more than components."""
    parts = (*rules.rules, *rules.steps.values(), *rules.tracks.values(), *rules.zones.values())
    return not all(is_shipped(part.span.source) for part in parts)


def _naming(rules: Rules, setup: Setup, components: list[Component]) -> list[Setup]:
    """For each that a setting can pick, a game in which it does."""
    return [
        evolve(setup, settings={**setup.settings, name: component.name})
        for name, setting in rules.settings.items()
        if setting.type.base == "name" and name not in setup.settings
        for component in components
        if component.kind in setting.type.options
    ]


def _learnt(
    rules: Rules, start: Knowledge, lesson: Lesson, jobs: int, progress: Progress
) -> Knowledge:
    engine = engine_of(rules)
    digest = hashlib.sha256(fingerprint(engine, start, lesson)).hexdigest()[:24]
    path = cache_folder() / f"{digest}{_SUFFIX}"
    with suppress(OSError, ValueError):
        knowledge = Knowledge.from_bytes(path.read_bytes())
        with suppress(OSError):
            path.touch()
        return knowledge
    knowledge = learn(engine, start, lesson, jobs, progress)
    # With no cache to write to, it is only learnt again next time.
    with suppress(LudexError):
        write_whole(path, knowledge.as_bytes())
        prune(f"{'?' * 24}{_SUFFIX}")
    return knowledge
