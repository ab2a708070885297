"""Replays game records through the public API: python tests/support/replay_records.py FILE...

Each line of a file is one game of 7 Wonders Duel or Suburbia, as JSON. Every recorded value is
compared after every decision, and the first difference of each game is named.
"""

import json
import sys
from pathlib import Path

from records import duel, suburbia
from records.compare import Difference

from ludex import LudexError


def verdict(line):
    """The record's id, and its first difference or None."""
    name = "?"
    try:
        record = json.loads(line)
        name = record["id"]
        (duel if "moves" in record else suburbia).replay(record)
    except Difference as difference:
        return name, str(difference)
    except (LudexError, ValueError, LookupError, TypeError) as error:
        return name, f"cannot be replayed: {type(error).__name__}: {error}"
    return name, None


def main(files):
    passed = failed = 0
    for file in files:
        try:
            lines = Path(file).read_text(encoding="utf-8-sig").splitlines()
        except (OSError, ValueError) as error:
            print(f"{file}: {error}")
            failed += 1
            continue
        for number, line in enumerate(lines, 1):
            if line.strip():
                name, difference = verdict(line)
                if difference:
                    print(f"{file}:{number}: {name}: {difference}")
                passed += not difference
                failed += bool(difference)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
