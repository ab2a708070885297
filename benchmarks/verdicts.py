"""What `ludex simulate FILE`, with no options, can tell, and how soon.

    verdicts.py minute FOLDER [CASE...]   its interval, and its time beside 40,000 games of the
                                          Suburbia engine in FOLDER, which docs/speed.md describes
    verdicts.py known [CASE...]           what it says of planted tiles
    verdicts.py coverage [--seeds N]      how often its intervals hold the truth

The time by the clock needs two idle cores. The CPU time does not mind a busy machine.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from speed import suburbia_engine

from ludex import load_rules
from ludex.workbench.options import Options
from ludex.workbench.playtest.simulate import Method, play_test
from ludex.workbench.playtest.stats.intervals import proportion
from ludex.workbench.playtest.workers.batches import Effort

STALL = Path(__file__).parents[1] / "tests" / "workbench" / "playtest" / "stall.rules"
BAKING = "on built: income +1\nper adjacent residential: population +2"


def tile(name: str, stack: str, cost: int, rules: str) -> str:
    fields = f"stack: {stack}, copies: 2, cost: {cost}, tags: commercial, restaurant"
    return f'use suburbia\ntile "{name}" {{ {fields}\n{rules} }}\n'


def tiles(*each: str) -> str:
    return "use suburbia\n" + "".join(each).replace("use suburbia\n", "")


NEW = {
    "tile": tile("Bakery", "A", 6, BAKING),
    "strong": tile("Gold Mine", "A", 2, "on built: income +4"),
    "leader": """use duel.solo
        leader "Sappho" { colour: blue, replay: circle, tokens: "Philosophy"
          on built(card) if card in own blue: coins +2 }""",
}
PLANTED = {
    "prices": tiles(*(tile(f"Bakery at {cost}", "B", cost, BAKING) for cost in (0, 12, 24))),
    "twins": tiles(*(tile(name, "C", 9, BAKING) for name in ("Castor", "Pollux"))),
    # In stack B such a tile would be no stronger late: red lines take back a gift of people.
    "late": tile("Latecomer", "C", 9, "on built if count(stack_c) < 12: population +15"),
    "partner": tile("Sidekick", "B", 9, 'on scoring if "Farm" in own: population +40'),
}


def answered(text: str) -> tuple[list[dict], float, float]:
    """From an empty cache: the answers, and the seconds by the clock and of CPU."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mine.rules").write_text(text, encoding="utf-8")
        command = [sys.executable, "-c", "from ludex.cli import main; main()", "simulate"]
        command += ["mine.rules", "--format", "json", "-o", "out.json"]
        environment, start = {**os.environ, "LUDEX_CACHE": folder}, time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"ludex simulate failed on:\n{text}")
        found = json.loads(Path(folder, "out.json").read_text(encoding="utf-8"))
    for answer in found["answers"]:
        print(answer["sentence"], *answer["why"], sep="\n  ")
    print(f"  {found['deals']:,} games and {found['decisions']:,} decisions", flush=True)
    return found["answers"], time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def minute(folder: Path, cases: list[str]) -> None:
    baseline = suburbia_engine(folder)

    def seconds_for(games: int) -> float:
        start = time.process_time()
        baseline(games, random.Random(0))
        return time.process_time() - start

    for case in cases or NEW:
        before = seconds_for(1_000)
        [answer], by_the_clock, of_cpu = answered(NEW[case])
        allowed, worth = 20 * (before + seconds_for(1_000)), answer["worth"]
        print(
            f"{case}: ±{(worth['high'] - worth['low']) / 2:.3f}, {answer['verdict']}, in "
            f"{by_the_clock / allowed:.2f} of the {allowed:.0f} s allowed, "
            f"and {of_cpu / allowed / 2:.2f} of two cores' CPU in that time\n"
        )


def known(cases: list[str]) -> None:
    for case in cases or PLANTED:
        answered(PLANTED[case])


def coverage(seeds: int) -> None:
    """In a small game whose fair range is 2 to 18, with a ware whose pairs vary by 20."""
    for truth in (10, 16, 18, 20):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(STALL, folder)
            ware = f'ware "Dice" {{ price: {35 - truth}\non bought: fame +random(0..70) }}'
            (path := Path(folder, "mine.rules")).write_text(f'use "stall.rules"\n{ware}', "utf-8")
            rules = load_rules(path)
        methods = (Method(Options(seed=seed), engine="compiled") for seed in range(seeds))
        found = [play_test(rules, method, Effort(jobs=1)).answers[0] for method in methods]
        held = proportion(sum(x.worth.low <= truth <= x.worth.high for x in found), seeds)
        verdicts = Counter(each.verdict for each in found).most_common()
        print(
            f"worth {truth}: held in {held.value:.1%} of {seeds} seeds ({held.low:.0%} to "
            f"{held.high:.0%}); " + ", ".join(f"{n} {verdict}" for verdict, n in verdicts),
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    jobs = parser.add_subparsers(required=True)
    for job in (minute, known, coverage):
        options = jobs.add_parser(job.__name__)
        options.set_defaults(job=job)
        if job is minute:
            options.add_argument("folder", type=Path)
        if job is coverage:
            options.add_argument("--seeds", type=int, default=200)
        else:
            options.add_argument("cases", nargs="*")
    given = vars(parser.parse_args())
    given.pop("job")(**given)
