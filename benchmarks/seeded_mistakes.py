"""Seeds one mistake at a time into rules that are right, and marks what `check` says of it.

    python benchmarks/seeded_mistakes.py [--each 100] [--seed 0] [--designers] [--misses]

Exits with 1 if a target is missed.
"""

import argparse
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from mistakes import KINDS, Mistake

from ludex.dsl.diagnostics import LudexError
from ludex.dsl.modules.files import SHIPPED, SUFFIXES
from ludex.dsl.pipeline import check_rules
from ludex.interpreter.game import Game

TARGET = 0.95
# What a mistake is, and what then counts as a hit.
AIMS = {"unreported": None, "invalid": "located", "misspelt": "suggested", "fixed": "restored"}
ROOT = Path(__file__).resolve().parent.parent


def verdicts(path: Path, number: int, mistake: Mistake) -> tuple[list[str], list]:
    original = path.read_text(encoding="utf-8")
    lines = original.split("\n")
    lines[number - 1] = mistake.text
    checked = check_rules([path], {path: "\n".join(lines)}, warnings=False)
    errors = checked.errors
    if not errors:
        return ["valid" if plays(checked.rules) else "unreported"], errors
    # A mistake that adds a line lies on the added one.
    place = (path, number + mistake.text.count("\n"))
    found = ["invalid"]
    if [(e.span and e.span.source.path, e.span and e.span.line) for e in errors] == [place]:
        found.append("located")
    if mistake.meant:
        found.append("misspelt")
        # A module is suggested whole: "suburbia.inc" for the word "inc".
        first = re.match(r'did you mean "(.*?)"', errors[0].help or "")
        if first and mistake.meant in (first[1], *first[1].split(".")):
            found.append("suggested")
    if fix := errors[0].fix:
        text = fix.span.source.text
        fixed = text[: fix.span.start] + fix.text + text[fix.span.end :]
        found += ["fixed", *["restored"] * ("".join(fixed.split()) == "".join(original.split()))]
    return found, errors


def plays(rules) -> bool:
    """The judge of text that passes: a game that never fails on a name or a type."""
    random = Random(0)
    try:
        game = Game(rules)
        for _ in range(300):
            if game.legal_moves():
                game.play(random.choice(game.legal_moves()))
    except LudexError as error:
        return error.diagnostics[0].code not in ("unknown-name", "wrong-type")
    except Exception:
        return False
    return True


def seeded(files: list[Path], each: int, random: Random):
    lines = [
        (path, number, line)
        for path in files
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
    ]
    for kind, mistakes_in in KINDS.items():
        possible = [(path, n, m) for path, n, line in lines for m in mistakes_in(line, random)]
        for chosen in random.sample(possible, min(each, len(possible))):
            yield kind, *chosen


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=100, help="mistakes of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--designers", action="store_true", help="examples and scenarios instead")
    parser.add_argument("--misses", action="store_true", help="show each miss")
    given = parser.parse_args()
    folders = [ROOT / "examples", ROOT / "tests" / "games"] if given.designers else [SHIPPED]
    files = sorted(path for f in folders for path in f.rglob("*") if path.suffix in SUFFIXES)
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, path, number, mistake in seeded(files, given.each, Random(given.seed)):
        found, errors = verdicts(path, number, mistake)
        tally[kind].update(found)
        if given.misses and any(aim in found and hit not in found for aim, hit in AIMS.items()):
            print(f"{kind}, {path.name}:{number}: {mistake.text.strip()[:110]!r} {mistake.meant}")
            for error in errors[:3]:
                print(f"    {str(error.span).rpartition('/')[2]} {error.message} [{error.help}]")
    return report(tally)


def report(tally: dict[str, Counter[str]]) -> int:
    columns = [
        "valid",
        "unreported",
        "invalid",
        "located",
        "misspelt",
        "suggested",
        "fixed",
        "restored",
    ]
    total = sum(tally.values(), Counter())
    print(f"{'':16}", *(f"{column:>10}" for column in columns))
    for kind, counts in {**tally, "all": total}.items():
        print(f"{kind:16}", *(f"{counts[column]:10}" for column in columns))
    located, suggested = total["located"] / total["invalid"], total["suggested"] / total["misspelt"]
    print(f"Exactly one error, on the right line: {located:.1%}")
    print(f"Misspellings with the right suggestion first: {suggested:.1%}")
    print(f"Fixes that give back the original text: {total['restored']} of {total['fixed']}")
    return int(total["unreported"] > 0 or min(located, suggested) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
