"""Writes any game of a play-test out as a scenario, by playing it again."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...dsl.diagnostics import Diagnostic
from ...dsl.format.unparse import quoted
from ...dsl.modules.files import shipped_modules
from ...interpreter.errors import PlayError, SetupError
from ...interpreter.game import Game, Move, commands
from ..scenarios.export import as_scenario
from .match import Match
from .plan import Key, Plan
from .sightings import Sightings
from .trials import forked

_GAME = re.compile(r"(against/|random/)?([1-9][0-9]{0,11})(?:/([^:]+):(.+))?")


def is_against(game: str) -> bool:
    return game.startswith("against/")


def check_name(game: str, has_against: bool) -> re.Match[str]:
    written = _GAME.fullmatch(game)
    if not written or (is_against(game) and not has_against):
        raise _unknown(game)
    return written


def replay(plans: Sequence[Plan], game: str, targets: Sequence[str], folder: Path) -> str:
    """A scenario for a file in `folder`. If a rule went wrong in the game, it does so again."""
    written = check_name(game, has_against=len(plans) > 1)
    plan = plans[1 if is_against(game) else 0]
    number, match = int(written[2]), Match(plan.at_random() if written[1] == "random/" else plan)
    seed = Match(plans[0]).seed(number)
    course = match.play(number, seed)
    moves = course.moves
    if written[3]:
        key, seen = Key(written[3], written[4]), Sightings(match, course)
        if course.trouble or key not in seen.chances:
            raise _unknown(game)
        fork = forked(match, seen, number, key)
        moves = [*fork.opening, *fork.real().moves]
    name, uses = f"Game {game} of a play-test", [_from(folder, target) for target in targets]
    setup = match.plan.setup
    try:
        start = Game(match.plan.rules, setup.players, seed, setup.settings)
    except PlayError:
        return _failed_start(match.plan, seed, name, uses)
    return _scenario(start, [move for move in moves if move is not None], name, uses)


def _scenario(game: Game, moves: Sequence[Move], name: str, uses: Sequence[str]) -> str:
    start = game.now.number
    if (error := game.replay(map(commands.Play, moves))) is None:
        return as_scenario(game, name, uses)
    why, move = " ".join(error.diagnostics[0].message.split()), moves[game.now.number - start]
    last = f"  # This move goes wrong: {why}\n  {game.player}: {game.describe(move)}\n"
    return as_scenario(game, name, uses).removesuffix("}\n") + last + "}\n"


def _failed_start(plan: Plan, seed: int, name: str, uses: Sequence[str]) -> str:
    """A game that goes wrong as it is set up has nothing to keep but its settings."""
    lines = [f"players: {plan.setup.players}", f"seed: {seed}"]
    for setting, value in plan.setup.settings.items():
        is_name = plan.rules.settings[setting].type.base == "name"
        written = str(value).lower() if isinstance(value, bool) else str(value)
        lines.append(f"{setting}: {quoted(written) if is_name else written}")
    heading = "".join(f"use {use if use in shipped_modules() else quoted(use)}\n" for use in uses)
    body = "".join(f"  {line}\n" for line in [*lines, "expect winners == []"])
    return f"{heading}\nscenario {quoted(name)} {{\n{body}}}\n"


def _from(folder: Path, target: str) -> str:
    if target in shipped_modules() and not Path(target).is_file():
        return target
    path = Path(target).resolve()
    # On Windows, no relative path leads to another drive.
    return os.path.relpath(path, folder) if path.anchor == folder.anchor else str(path)


def _unknown(game: str) -> SetupError:
    help = "give a game as the report names it, such as 17, with the same rules and options"
    return SetupError(Diagnostic("unknown-name", f'there is no game "{game}"', None, help))
