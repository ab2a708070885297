"""Plays random games of every mix of modules and players, checking invariants at each decision.

python benchmarks/every_mix.py [GAMES_OF_EACH]
"""

import sys
from pathlib import Path

from ludex import Game, LudexError, load_rules

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))
from mixes import every_mix, keeps_its_invariants, play_out


def main(games: int) -> int:
    mixes, failed = list(every_mix()), 0
    for number, (modules, players, settings) in enumerate(mixes):
        rules = load_rules(*modules)
        for seed in range(number * games, (number + 1) * games):
            try:
                play_out(Game(rules, players, seed, settings), seed, keeps_its_invariants)
            except (AssertionError, LudexError) as error:
                failed += 1
                print(f"{' '.join(modules)}, {players} players, {settings}, seed {seed}: {error!r}")
    print(f"{len(mixes)} mixes, {len(mixes) * games} games, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1))
