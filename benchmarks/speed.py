"""How fast Ludex plays uniformly random whole games, listing every legal move at each decision.

    speed.py games [--suburbia FOLDER] [--duel FOLDER]      through the Python API
    speed.py simulate [--suburbia FOLDER] [--duel FOLDER]   through `ludex simulate`
    speed.py unused                                         with 1,000 tiles that are never dealt
    speed.py expansions                                     each expansion beside its base game

A FOLDER holds an engine written for that one game; docs/speed.md says which. The sides of a
comparison take turns in one process, and each is timed in CPU seconds, so a busy machine moves
the ratio little.
"""

import argparse
import contextlib
import io
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import ludex

# Plays that many games.
Engine = Callable[[int, random.Random], None]

EXTRA_TILES = 1000
EXPANSIONS = {
    "suburbia": ["inc", "borders", "five_star", "nightlife", "lone_architect", "dale"],
    "duel": ["solo"],
}


def through_the_api(*targets: str | Path) -> Engine:
    rules = ludex.load_rules(*targets)

    def play(games: int, rng: random.Random) -> None:
        for _ in range(games):
            game = ludex.Game(rules, seed=rng.getrandbits(32))
            while not game.over:
                game.play(rng.choice(game.legal_moves()))

    return play


def suburbia_engine(folder: Path) -> Engine:
    sys.path.insert(0, str(folder))
    from dealing import Setup, deal
    from engine import OVER, STANDARD, Game

    def play(games: int, rng: random.Random) -> None:
        for _ in range(games):
            game = Game(STANDARD, 2, deal(Setup(), rng))
            while game.phase != OVER:
                game.play(rng.choice(game.legal_moves()))
            game.result()

    return play


def duel_engine(folder: Path) -> Engine:
    sys.path.insert(0, str(folder))
    from swd.game import Game

    def play(games: int, rng: random.Random) -> None:
        for _ in range(games):
            state = Game.create()
            state.price_cache = {}  # The engine's fastest setting.
            while not Game.is_finished(state):
                Game.apply_action(state, rng.choice(Game.get_available_actions(state)))

    return play


def timed(engine: Engine, games: int) -> Callable[[int], float]:
    """Games a CPU second, in the round of that number."""
    engine(games, random.Random(-1))  # Each side compiles and caches what it wants to first.

    def rate(number: int) -> float:
        start = time.process_time()
        engine(games, random.Random(number))
        return games / (time.process_time() - start)

    return rate


def through_simulate(module: str, games: int) -> Callable[[int], float]:
    """The command's own count of games, over the CPU time of all of it: loading and report too."""
    from ludex.cli import main

    def rate(number: int) -> float:
        sys.argv = ["ludex", "simulate", module, "--bots", "random", "--jobs", "1"]
        sys.argv += ["--games", str(games), "--seed", str(number), "--format", "json"]
        report, start = io.StringIO(), time.process_time()
        with contextlib.redirect_stdout(report), contextlib.suppress(SystemExit):
            main()
        return json.loads(report.getvalue())["games"] / (time.process_time() - start)

    return rate


def compare(
    title: str, ours: Callable[[int], float], theirs: Callable[[int], float] | None, rounds: int
) -> None:
    pairs = [(ours(number), theirs(number) if theirs else 0.0) for number in range(rounds)]
    line = f"{title:<44}{statistics.median(a for a, _ in pairs):6.0f} games/s"
    if theirs:
        ratios = [a / b for a, b in pairs]
        line += f" against {statistics.median(b for _, b in pairs):4.0f}:"
        line += f" ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    print(line, flush=True)


def against_engines(options: argparse.Namespace) -> None:
    for module, engine in (("suburbia", suburbia_engine), ("duel", duel_engine)):
        folder = getattr(options, module)
        if options.mode == "simulate":
            ours = through_simulate(module, options.games or 1000)
        else:
            ours = timed(through_the_api(module), options.games or 100)
        theirs = folder and timed(engine(folder), options.games or 100)
        compare(module, ours, theirs, options.rounds)


def with_unused_tiles(options: argparse.Namespace) -> None:
    games = options.games or 100
    plain = timed(through_the_api("suburbia"), games)
    sorts = {
        "with no copies": ("A", 0),
        "in no stack": ("none", 1),
        "in stacks A, B and C": ("A B C", 1),
    }
    with tempfile.TemporaryDirectory() as folder:
        for title, (stacks, copies) in sorts.items():
            path = Path(folder, "extra.rules")
            path.write_text(extra_tiles(stacks.split(), copies), encoding="utf-8")
            crowded = timed(through_the_api(path), games)
            compare(f"{EXTRA_TILES:,} more tiles {title}", crowded, plain, options.rounds)


def extra_tiles(stacks: list[str], copies: int) -> str:
    """Tiles with the rules, and so the work, of an ordinary one."""
    colours = ("residential", "commercial", "industrial", "civic")
    return "use suburbia\n" + "".join(
        f'tile "Extra {n}" {{\n  stack: {stacks[n % len(stacks)]}\n  copies: {copies}\n'
        f"  cost: {5 + n % 12}\n  tags: {colours[n % 4]}\n  on built: income +1\n"
        f"  per adjacent {colours[n // 4 % 4]}: reputation +1\n}}\n"
        for n in range(EXTRA_TILES)
    )


def expansions(options: argparse.Namespace) -> None:
    games = options.games or 20
    for base, names in EXPANSIONS.items():
        plain = timed(through_the_api(base), games)
        for module in (f"{base}.{name}" for name in names):
            compare(module, timed(through_the_api(module), games), plain, options.rounds)


MODES = {
    "games": against_engines,
    "simulate": against_engines,
    "unused": with_unused_tiles,
    "expansions": expansions,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("--suburbia", type=Path, metavar="FOLDER")
    parser.add_argument("--duel", type=Path, metavar="FOLDER")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--games", type=int, help="in each round")
    chosen = parser.parse_args()
    sys.dont_write_bytecode = True
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    MODES[chosen.mode](chosen)
