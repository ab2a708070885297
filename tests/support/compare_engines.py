"""Plays the same games on both engines: python tests/support/compare_engines.py [SORT[:N]...]

The sorts are language, examples, mixes, random, records and reports. With N, it takes about one
in so many. LUDEX_CC names the compiler and its flags, such as a sanitizer's.
"""

import json
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from unittest.mock import patch

from both_engines import Pair, follow_suite, same_report
from mixes import every_mix
from paths import EXAMPLES, ROOT
from random_rules import random_game
from replay_records import verdict

from ludex import Game, LudexError, load_rules
from ludex.native.engine import Fault, engine_of


def language():
    return [partial(follow_suite, x) for x in sorted(ROOT.glob("tests/language/*.scenario"))]


def examples():
    return [partial(follow_suite, path) for path in sorted(EXAMPLES.rglob("*.scenario"))]


def mixes():
    def play(modules, players, settings):
        rules = load_rules(*modules)
        return Pair(engine_of(rules)).random_game(rules, players, 1, settings)

    return [partial(play, *mix) for mix in every_mix()]


def random():
    """Eight pieces to a game, since it is the compiling that takes the time."""

    def play(first):
        with tempfile.TemporaryDirectory() as folder:
            rules = _odd_kites(Path(folder, "odd.rules"), first)
        pair, played = Pair(engine_of(rules)), 0
        for seed in range(6):
            try:
                played += pair.random_game(rules, None, seed, most=60)
            except LudexError:
                assert pair.gives_up_setting_up(rules, seed)
        return played

    return [partial(play, first) for first in range(0, 20_000, 100)]


def _odd_kites(path, first):
    kites, game = [], random_game(0, 0).partition('kite "Odd"')[0]
    for seed in range(first, first + 100):
        kite = f'kite "Odd {seed}"' + random_game(seed, 0).partition('kite "Odd"')[2]
        path.write_text(game + kite, encoding="utf-8")
        try:
            Game(load_rules(path))
        except LudexError:
            continue
        if len(kites := [*kites, kite.replace("copies: 8", "copies: 2")]) == 8:
            break
    path.write_text(game + "".join(kites), encoding="utf-8")
    return load_rules(path)


def records():
    def play(line):
        games, start = [], Game.__init__

        def starting(game, *arguments, **named):
            games.append(game)
            start(game, *arguments, **named)

        with patch.object(Game, "__init__", starting):
            assert verdict(line)[1] is None
        return Pair(engine_of(games[-1].rules)).follow(games[-1])

    files = sorted(ROOT.parent.glob("shared/facts/*/games/*.jsonl"))
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return [partial(play, line) for line in lines if line.strip()]


def reports():
    runs = [
        ("duel", "random", 10, 3),
        ("duel.solo", "greedy", 2, 1),
        ("suburbia suburbia.inc suburbia.five_star suburbia.con", "random", 6, 2),
        ("suburbia.dale", "random,greedy", 1, 0),
        ("duel.solo", "expert", 2, 1),
        ("suburbia", "expert,random", 2, 1),
    ]
    return [partial(same_report, *run) for run in runs]


def main(wanted):
    failed = 0
    for sort, _, step in (each.partition(":") for each in wanted):
        counts = Counter()
        for case in globals()[sort]()[:: int(step or 1)]:
            try:
                counts["positions"] += case()
                counts["alike"] += 1
            except (AssertionError, Fault) as error:
                counts[what := "given up" if isinstance(error, Fault) else "different"] += 1
                print(f"{sort} {str(case.args)[:200]}: {what}: {error}", flush=True)
        # A random rule may well ask for more than the compiled engine has room for.
        failed += counts["different"] + counts["given up"] * (sort != "random")
        failed += not counts["alike"]
        print(f"{sort}: {json.dumps(counts)}", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["language", "examples", "mixes", "random", "reports"]))
