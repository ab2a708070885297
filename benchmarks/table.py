"""Times the tables beside a release: `python benchmarks/table.py RELEASE`.

RELEASE is the folder that holds that release's `ludex` package. Exits with 1 if a target is missed.
"""

import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import httpx

HERE = Path(__file__).resolve().parents[2]
LUDEX = [sys.executable, "-u", "-c", "from ludex.cli import main; main()"]
LONG_GAME = """\
game "Long" { players: 2, score: score }
track score
step game { while true: for p in players: p.turn }
step turn { choose action }
action add(n in 1..3): score +n
"""
LENGTHS = (120, 1_200, 6_000)
SEEDS = (1, 2, 3)
MID_GAME = range(16, 48)


def play_seconds(moves: int) -> float:
    """CPU time, with the start of the process."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "long.rules").write_text(LONG_GAME, encoding="utf-8")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            [*LUDEX, "play", "long.rules", "--people", "2"], input=b"1\n" * moves, cwd=folder,
            env={**os.environ, "PYTHONPATH": str(HERE)}, check=True, capture_output=True,
        )  # fmt: skip
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


@contextmanager
def served(code: Path, seed: int) -> Iterator[Callable[..., Any]]:
    command = [*LUDEX, "serve", "suburbia.borders", "--people", "2", "--seed", str(seed)]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [*command, "--port", "0", "--no-open"], cwd=folder, stdout=subprocess.PIPE, text=True,
            env={**os.environ, "PYTHONPATH": str(code)},
        ) as server,
    ):  # fmt: skip
        try:
            address = next(m[0] for line in server.stdout if (m := re.search(r"http://\S+", line)))
            root, _, key = address.partition("?")
            with httpx.Client(base_url=root, params=key, trust_env=False, timeout=60) as client:
                yield (
                    lambda name, **given: (
                        client.post(f"api/{name}", json=given).raise_for_status().json()
                    )
                )
        finally:
            server.terminate()


def look(call: Callable[..., Any], is_lazy: bool) -> tuple[float, float, Any]:
    """The waits for the table, and then for the gains of the piece that has the most moves."""
    start = time.perf_counter()
    sent = call("glance" if is_lazy else "table", version="")
    drawn = time.perf_counter()
    if sent["game"]["awaited"]:
        call("take_screen", version=sent["version"])
        return look(call, is_lazy)
    if is_lazy:
        heaps: dict[tuple[str, str, int], list[int]] = {}
        for offer in sent["game"]["question"]["offers"]:
            picks = offer["picks"]
            # The page shows one action at a time, and a large piece one way round.
            if picks and not offer["outcome"]:
                shown = picks[0]["id"], offer["action"], picks[-1]["turns"]
                heaps.setdefault(shown, []).append(offer["index"])
        call("outcomes", version=sent["version"], indices=max(heaps.values(), key=len, default=[]))
    return drawn - start, time.perf_counter() - drawn, sent


def click_seconds(release: Path) -> Iterator[tuple[float, float, float]]:
    """At each turn of the same games: the release's wait, then ours for the table and a click."""
    for seed in SEEDS:
        chance = random.Random(seed)
        with served(release, seed) as old, served(HERE, seed) as new:
            for decision in range(MID_GAME.stop):
                (before, _, theirs), (drawn, clicked, ours) = look(old, False), look(new, True)
                offers = ours["game"]["question"]["offers"]
                if decision in MID_GAME and any(len(offer["picks"]) > 1 for offer in offers):
                    yield before, drawn, clicked
                index = chance.randrange(len(offers))
                old("move", version=theirs["version"], index=index)
                new("move", version=ours["version"], index=index)


def main(release: Path) -> int:
    waits = list(click_seconds(release))
    before, drawn, clicked = (median(each) * 1000 for each in zip(*waits, strict=True))
    ratio = median((table + click) / old for old, table, click in waits)
    print(f"Borders, {len(waits)} turns in mid-game, from a move to a piece's gains on show")
    print(f"  the release: {before:.0f} ms")
    print(f"  now:         {drawn:.0f} ms for the table, and {clicked:.0f} ms for the click")
    print(f"  ratio:       {ratio:.2f} (target: at most 1)")
    start = play_seconds(0)
    each = [(play_seconds(moves) - start) / moves for moves in LENGTHS]
    for moves, seconds in zip(LENGTHS, each, strict=True):
        print(f"play, {moves:>5,} moves: {seconds * 1000:.1f} ms a move")
    growth = each[-1] / each[-2]
    print(f"  ratio of the last two: {growth:.2f} (target: at most 1.5)")
    return int(ratio > 1 or growth > 1.5)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
