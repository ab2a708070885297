"""How well the expert bot plays. Each figure has its interval, and bots change seats every game.

expert.py matches [--games N]   against `search`, with the time that each takes
expert.py budget [--games N]    what look-ahead buys
expert.py style [--games N]     the solo scores, and how Duel ends and is drafted
expert.py unseen [--games N]    games that it must first learn, against `greedy`
"""

import argparse
import os
import statistics
import tempfile
import time
from collections import Counter
from fractions import Fraction
from math import sqrt
from pathlib import Path
from random import Random

from playtest import simulate

from ludex import Game, load_rules
from ludex.native.engine import engine_of
from ludex.workbench.playtest.bots.lessons import nearest_lesson
from ludex.workbench.playtest.stats.intervals import proportion

HERE = Path(__file__).parent


def report(rules: object, bots: str, games: int, *flags: object) -> dict:
    return simulate(rules, "--bots", bots, "--games", games, "--pairs", 0, *flags)[0]


def share(rate: dict) -> str:
    return f"{rate['rate']:.1%} ({rate['low']:.1%} to {rate['high']:.1%})"


def taught(module: str):
    rules = load_rules(module)
    machine = engine_of(rules).machine()
    machine.teach(nearest_lesson(rules).knowledge())
    return rules, machine


def matches(games: int) -> None:
    for module in ("duel", "suburbia"):
        won = share(report(module, "expert,search", games)["bots"][0])
        (rules, machine), seconds = taught(module), Counter()
        for seed in range(5):
            game = Game(rules, seed=seed)
            while not game.over:
                machine.hand_over(game.position)
                for bot in ("search", "expert"):
                    start = time.process_time()
                    index = machine.choose(bot, 0, seed)
                    seconds[bot] += time.process_time() - start
                game.play(game.legal_moves()[index])
        part = seconds["expert"] / seconds["search"]
        print(f"{module}: expert wins {won} of {games}, in {part:.2f} of compiled search's time")


def budget(games: int) -> None:
    for module in ("duel", "suburbia"):
        (rules, machine), wins = taught(module), Fraction()
        for number in range(games):
            game, luck, seat = Game(rules, seed=number // 2), Random(number), 1 + number % 2
            while not game.over:
                machine.hand_over(game.position)
                moves = 2_000 * (game.player == seat)
                game.play(game.legal_moves()[machine.choose("expert", moves, luck.getrandbits(63))])
            wins += Fraction(seat in game.winners, len(game.winners))
        won = proportion(wins, games)
        rate = {"rate": won.value, "low": won.low, "high": won.high}
        print(f"{module}: a budget of 2,000 beats none in {share(rate)} of {games}")


def style(games: int) -> None:
    scores = report("suburbia.lone_architect", "expert", games)["scores"][0]["spread"]
    ranked = sorted(score for score, count in scores["counts"] for _ in range(count))
    low, high = (ranked[round(games / 2 + side * 0.98 * sqrt(games))] for side in (-1, 1))
    print(f"the Lone Architect's median is {statistics.median(ranked):g} ({low} to {high})")
    duel = report("duel", "expert", games)
    print(f"Duel: the first player wins {share(duel['seats'][0])}")
    for ending in duel["endings"]:
        print(f"  {ending['name']}: {share(ending)}")
    (rules, machine), offered, taken = taught("duel"), Counter(), Counter()
    for seed in range(games // 2):
        game = Game(rules, seed=seed)
        machine.hand_over(game.position)
        names = [move.arguments[0].name for move in game.legal_moves()]
        offered.update(names)
        taken[names[machine.choose("expert", 0, seed)]] += 1
    for name in sorted(offered, key=lambda name: -taken[name] / offered[name]):
        print(f"  first pick: {name} in {taken[name]} of {offered[name]} offers")


def unseen(games: int) -> None:
    with tempfile.TemporaryDirectory() as os.environ["LUDEX_CACHE"]:
        for path in (HERE.parent / "examples" / "lanterns.rules", *sorted(HERE.glob("games/*"))):
            before = os.times().children_user
            won = share(report(path, "expert,greedy", games)["bots"][0])
            seconds = os.times().children_user - before
            print(f"{path.stem}: expert wins {won} of {games}; {seconds:.0f} CPU seconds in all")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    jobs = parser.add_subparsers(required=True)
    for job, games in ((matches, 400), (budget, 100), (style, 2_000), (unseen, 1_000)):
        options = jobs.add_parser(job.__name__)
        options.set_defaults(job=job)
        options.add_argument("--games", type=int, default=games)
    given = vars(parser.parse_args())
    given.pop("job")(**given)
