"""Times `check`: from a cold start, after an edit, and as the number of components grows.

All times are CPU time. Exits with 1 if a target is missed.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from ludex.dsl.pipeline import check_rules

TAGS = ("residential", "commercial", "industrial", "civic")


def designers_file(components: int) -> str:
    tiles = (
        f'tile "Tile {n}" {{\n  stack: {"ABC"[n % 3]}\n  cost: {n % 23}\n  tags: {TAGS[n % 4]}\n'
        f"  on built: income +{n % 3 + 1}\n"
        f"  per adjacent {TAGS[n % 3]} where cost > {n % 5}: population +{n % 7 + 1}\n}}\n"
        for n in range(components)
    )
    return "use suburbia\n\n" + "\n".join(tiles)


def command_seconds(folder: Path, components: int, runs: int) -> float:
    """A new process each time. Python's bytecode is compiled beforehand, as installing does."""
    path = folder / f"{components}.rules"
    path.write_text(designers_file(components), encoding="utf-8")
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-c", "from ludex.cli import main; main()", "check", str(path)]
    seconds = []
    for _ in range(runs):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, env=environment, check=True, capture_output=True)
        seconds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return median(seconds)


def edit_seconds(path: Path) -> float:
    """Every state of a line as it is typed into a 300-line file, most of them wrong."""
    text, typed = designers_file(37), "  on built(x) if x is civic: money +count(own lake)"
    check_rules([path], {path: text})
    seconds = []
    for length in range(len(typed) + 1):
        start = time.process_time()
        check_rules([path], {path: text.replace("}", f"{typed[:length]}\n}}", 1)})
        seconds.append(time.process_time() - start)
    return median(seconds)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        command_seconds(folder, 1, runs=1)
        cold = command_seconds(folder, 10, runs=5)
        edit = edit_seconds(folder / "edited.rules")
        small, large = (command_seconds(folder, count, runs=3) for count in (1_000, 10_000))
    print(f"10 components, from a cold start: {cold:.2f} s (target: under 1)")
    print(f"300 lines, after an edit:         {edit * 1000:.0f} ms (target: under 100)")
    print(f"1,000 components:                 {small:.2f} s")
    print(f"10,000 components:                {large:.2f} s")
    print(f"  ratio:                          {large / small:.1f} (target: at most 12)")
    print(f"  ratio without the start:        {(large - cold) / (small - cold):.1f}")
    return int(cold >= 1 or edit >= 0.1 or large > 12 * small)


if __name__ == "__main__":
    sys.exit(main())
