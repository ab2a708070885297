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
import itertools
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ludex import Game, load_rules

# Plays that many games.
Engine = Callable[[int, random.Random], None]

EXTRA_TILES = 1000
EXPANSIONS = {
    "suburbia": ["inc", "borders", "five_star", "nightlife", "lone_architect", "dale"],
    "duel": ["solo"],
}


def through_the_api(*targets: str | Path) -> Engine:
    rules = load_rules(*targets)

    def play(games: int, rng: random.Random) -> None:
        for _ in range(games):
            game = Game(rules, seed=rng.getrandbits(32))
            while not game.over:
                game.play(rng.choice(game.legal_moves()))

    return play


def suburbia_engine(folder: Path) -> Engine:
    sys.path.insert(0, str(folder))
    from dealing import Setup, deal
    from engine import OVER, STANDARD
    from engine import Game as Theirs

    def play(games: int, rng: random.Random) -> None:
        for _ in range(games):
            game = Theirs(STANDARD, 2, deal(Setup(), rng))
            while game.phase != OVER:
                game.play(rng.choice(game.legal_moves()))
            game.result()

    return play


def duel_engine(folder: Path) -> Engine:
    sys.path.insert(0, str(folder))
    from swd.game import Game as Theirs

    def play(games: int, rng: random.Random) -> None:
        for _ in range(games):
            state = Theirs.create()
            state.price_cache = {}  # The engine's fastest setting.
            while not Theirs.is_finished(state):
                Theirs.apply_action(state, rng.choice(Theirs.get_available_actions(state)))

    return play


def timed(engine: Engine, games: int, warm_up: int = 100) -> Callable[[int], float]:
    """Games a CPU second, in the round of that number."""
    engine(warm_up, random.Random(-1))  # Each side compiles and caches what it wants to first.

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
        low, ratio, high = statistics.quantiles([a / b for a, b in pairs], method="inclusive")
        line += f" against {statistics.median(b for _, b in pairs):4.0f}:"
        line += f" ratio {ratio:.2f} (quartiles {low:.2f} and {high:.2f})"
    print(line, flush=True)


def against_engines(options: argparse.Namespace) -> None:
    for module, engine in (("suburbia", suburbia_engine), ("duel", duel_engine)):
        if options.mode == "simulate":
            # The command plays many reruns of each of these games, and counts them too.
            ours, their_games, rounds = through_simulate(module, options.games or 60), 500, 5
        else:
            their_games, rounds = options.games or 30, 31
            ours = timed(through_the_api(module), their_games)
        folder = getattr(options, module)
        theirs = folder and timed(engine(folder), their_games)
        compare(module, ours, theirs, options.rounds or rounds)


def with_unused_tiles(options: argparse.Namespace) -> None:
    games = options.games or 30
    plain = timed(through_the_api("suburbia"), games)
    sorts = {
        "with no copies": {"copies": "0"},
        "in no stack": {"copies": "1", "stack": "none"},
        # Most of these stay in the box in any one game, but each may be dealt.
        "in stacks A, B and C": {"copies": "1"},
    }
    with tempfile.TemporaryDirectory() as folder:
        for title, fields in sorts.items():
            path = Path(folder, f"{title}.rules")
            path.write_text(extra_tiles(fields), encoding="utf-8")
            crowded = timed(through_the_api(path), games, warm_up=options.warm_up)
            compare(f"{EXTRA_TILES:,} more tiles {title}", crowded, plain, options.rounds or 31)


def extra_tiles(fields: dict[str, str]) -> str:
    """The shipped tiles again under other names, so that the games stay of the same sort."""
    tiles = load_rules("suburbia").components
    stacked = [t for t in tiles if t.printed("stack") in ("A", "B", "C") for _ in range(t.copies)]
    blocks = ["use suburbia"]
    for number, tile in zip(range(EXTRA_TILES), itertools.cycle(stacked), strict=False):
        block = f'tile "{tile.name}"'
        body = tile.span.source.text.partition(block)[2].partition("\n}")[0]
        kept = [line for line in body.splitlines() if line.split(":")[0].strip() not in fields]
        lines = [*kept, *(f"  {name}: {value}" for name, value in fields.items())]
        blocks.append(f'tile "Extra {number}"' + "\n".join(lines) + "\n}")
    return "\n".join(blocks)


def expansions(options: argparse.Namespace) -> None:
    games = options.games or 10
    for base, names in EXPANSIONS.items():
        plain = timed(through_the_api(base), games)
        for module in (f"{base}.{name}" for name in names):
            compare(module, timed(through_the_api(module), games, 30), plain, options.rounds or 9)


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
    parser.add_argument("--rounds", type=int, help="at least 2")
    parser.add_argument("--warm-up", type=int, default=1000, help="games with the extra tiles")
    parser.add_argument("--games", type=int, help="in each round")
    chosen = parser.parse_args()
    sys.dont_write_bytecode = True
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    MODES[chosen.mode](chosen)
