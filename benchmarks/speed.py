"""How fast Ludex plays uniformly random whole games, listing every legal move at each decision.

    speed.py simulate [--suburbia FOLDER] [--duel FOLDER]   `ludex simulate` beside other engines
    speed.py release FOLDER     both engines beside the release, unpacked in FOLDER/ludex
    speed.py compiling          compiling and a cached start, beside a cold `ludex check`

The first two FOLDERs hold an engine written for that one game; docs/speed.md says which. The sides
of a comparison take turns on one core, and each is timed in CPU seconds, so a busy machine moves
the ratio little.
"""

import argparse
import contextlib
import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ludex import Game, load_rules

# Plays that many games.
Engine = Callable[[int, random.Random], None]

EVERY_SUBURB = [f"suburbia.{name}" for name in ("inc", "five_star", "con", "essen", "nightlife")]


def through_the_api(module: str) -> Engine:
    rules = load_rules(module)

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


def timed(engine: Engine, games: int, warm_up: int = 20) -> Callable[[int], float]:
    """Games a CPU second, in the round of that number."""
    engine(warm_up, random.Random(-1))  # Each side compiles and caches what it wants to first.

    def rate(number: int) -> float:
        start = time.process_time()
        engine(games, random.Random(number))
        return games / (time.process_time() - start)

    return rate


def through_simulate(module: str, games: int) -> Callable[[int], float]:
    """Whole games, over the CPU time of all of the command: loading and the report too."""
    from ludex.cli import main

    def rate(number: int) -> float:
        sys.argv = ["ludex", "simulate", module, "--bots", "random", "--pairs", "0", "--jobs", "1"]
        sys.argv += ["--games", str(games), "--seed", str(number), "--format", "json"]
        sys.argv += ["--engine", "compiled"]
        report, start = io.StringIO(), time.process_time()
        with (
            contextlib.redirect_stdout(report),
            contextlib.redirect_stderr(io.StringIO()),
            contextlib.suppress(SystemExit),
        ):
            main()
        return json.loads(report.getvalue())["finished"] / (time.process_time() - start)

    return rate


def through_the_release(folder: Path, module: str, games: int) -> Callable[[int], float]:
    def rate(number: int) -> float:
        script = (
            f"import speed as s; print(s.timed(s.through_the_api({module!r}), {games})({number}))"
        )
        paths = os.pathsep.join(map(str, [folder, Path(__file__).parent]))
        done = subprocess.run(
            [sys.executable, "-P", "-c", script],
            env={**os.environ, "PYTHONPATH": paths}, check=True, capture_output=True,
        )  # fmt: skip
        return float(done.stdout)

    return rate


def compare(
    title: str, ours: Callable[[int], float], theirs: Callable[[int], float] | None, rounds: int
) -> None:
    pairs = [(ours(number), theirs(number) if theirs else 0.0) for number in range(rounds)]
    line = f"{title:<32}{statistics.median(a for a, _ in pairs):6.0f} games/s"
    if theirs:
        low, ratio, high = statistics.quantiles([a / b for a, b in pairs], method="inclusive")
        line += f" against {statistics.median(b for _, b in pairs):4.0f}:"
        line += f" ratio {ratio:.2f} (quartiles {low:.2f} and {high:.2f})"
    print(line, flush=True)


def against_engines(options: argparse.Namespace) -> None:
    for module, engine in (("suburbia", suburbia_engine), ("duel", duel_engine)):
        folder = getattr(options, module)
        theirs = folder and timed(engine(folder), 400)
        compare(module, through_simulate(module, 50_000), theirs, options.rounds)


def against_the_release(options: argparse.Namespace) -> None:
    for module in ("suburbia", "duel"):
        theirs = through_the_release(options.folder, module, 50)
        compare(f"{module}, Game", timed(through_the_api(module), 10, 2), theirs, options.rounds)
    for module in ("suburbia", "suburbia.borders", "suburbia.dale", "duel"):
        theirs = through_the_release(options.folder, module, 50)
        compare(f"{module}, simulate", through_simulate(module, 20_000), theirs, options.rounds)


def compiling(options: argparse.Namespace) -> None:
    def seconds(*arguments: str) -> float:
        command = [sys.executable, "-c", "from ludex.cli import main; main()", *arguments]
        before = os.times()
        subprocess.run([*command, *EVERY_SUBURB], check=True, capture_output=True)
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])

    firsts, laters = [], []
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory() as os.environ["LUDEX_CACHE"]:
            run = ("simulate", "--games", "1", "--pairs", "0", "--engine", "compiled")
            run += ("--bots", "random")
            check, first, later = seconds("check"), seconds(*run), seconds(*run)
        firsts.append((first - later) / check)
        laters.append((later - check) / check)
    print(f"compiling takes {statistics.median(firsts):.1f} cold checks")
    print(f"a cached start adds {statistics.median(laters):.1f}")


MODES = {"simulate": against_engines, "release": against_the_release, "compiling": compiling}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--suburbia", type=Path, metavar="FOLDER")
    parser.add_argument("--duel", type=Path, metavar="FOLDER")
    parser.add_argument("--rounds", type=int, default=5, help="at least 2")
    chosen = parser.parse_args()
    sys.dont_write_bytecode = True
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    MODES[chosen.mode](chosen)
