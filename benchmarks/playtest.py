"""What `ludex simulate` and its bots achieve.

    playtest.py match BOT OTHER RULES [--games N]   how often one bot beats another
    playtest.py workers [--games N]                 games a second with two workers over one
    playtest.py memory                              peak memory at 1,000,000 games over 10,000

`workers` goes by the clock, so it needs two idle cores. The others do not mind a busy machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from ludex.workbench.playtest.bots.table import BOTS

RANDOM = ("--bots", "random")


def simulate(*arguments: object) -> tuple[dict, int]:
    """The command's JSON, and its process's peak memory."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.json")
        command = [sys.executable, "-c", "from ludex.cli import main; main()", "simulate"]
        command += [*map(str, arguments), "--format", "json", "-o", str(out)]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"this failed: ludex {' '.join(command[3:])}")
        return json.loads(out.read_text(encoding="utf-8")), usage.ru_maxrss


def match(bot: str, other: str, rules: str, games: int) -> None:
    """The two change seats from game to game."""
    flags = ["--bots", f"{bot},{other}", "--players", 2, "--pairs", 0, "--games", games]
    rate = simulate(rules, *flags)[0]["bots"][0]
    print(
        f"{rules}: {bot} beats {other} in {rate['rate']:.1%} of {games} games "
        f"({rate['low']:.0%} to {rate['high']:.0%})"
    )


def workers(games: int) -> None:
    for rules in ("duel", "suburbia"):
        ratios = []
        for _ in range(3):
            one, two, idle = (
                simulate(rules, *RANDOM, "--engine", "compiled", "--games", n, "--jobs", jobs)[0]
                for n, jobs in ((games, 1), (games, 2), (1, 1))
            )
            starting = idle["seconds"]
            ratios.append((one.pop("seconds") - starting) / (two.pop("seconds") - starting))
            if one != two:
                sys.exit("the two reports differ")
        each = ", ".join(f"{ratio:.2f}" for ratio in ratios)
        print(f"{rules}: two workers play {statistics.median(ratios):.2f} times as fast ({each})")


def memory() -> None:
    # The first run is there to compile the rules, which takes more memory than playing them.
    _, few, many = (
        simulate("suburbia", *RANDOM, "--games", games, "--jobs", 1, "--pairs", 0)[1]
        for games in (10_000, 10_000, 1_000_000)
    )
    print(f"peak memory at 1,000,000 games is {many / few:.3f} times that at 10,000")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    jobs = parser.add_subparsers(required=True)
    for job, games in ((match, 200), (workers, 30_000), (memory, None)):
        options = jobs.add_parser(job.__name__)
        options.set_defaults(job=job)
        if games:
            options.add_argument("--games", type=int, default=games)
        if job is match:
            options.add_argument("bot", choices=BOTS)
            options.add_argument("other", choices=BOTS)
            options.add_argument("rules")
    given = vars(parser.parse_args())
    given.pop("job")(**given)
