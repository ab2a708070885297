"""How long an editor waits for fresh diagnostics after an edit to a 300-line file.

    python benchmarks/editor.py

A real client times each edit from sending it to receiving its diagnostics. Beside that stands a
whole `ludex check` of the same file, which is what an editor without the server would wait for.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))
from editor_client import Editor

LINES = 300
EDITS = 40
TILE = """
tile "Mine {n}" {{
  stack: B
  copies: 2
  cost: {n}
  tags: commercial, office
  on built: income +1
  per adjacent residential|civic: population +2
  adjust price(other) if other is civic: -1
}}
"""
LEADER = """
leader "Mine {n}" {{
  colour: blue
  replay: triangle
  tokens: "Philosophy"
  on built: coins +{n}
  on built(card) if card is green and card.owner == owner: coins +2
  on scoring: points +count(own green)
  adjust shields if cause is red: +1
}}
"""
EXPANSIONS = ["borders", "five_star", "nightlife", "con", "essen"]
GAMES = {
    "suburbia": (["suburbia"], TILE),
    "suburbia, all expansions": ([f"suburbia.{name}" for name in EXPANSIONS], TILE),
    "duel.solo": (["duel.solo"], LEADER),
}


def file_text(modules, component):
    components = (component.format(n=n) for n in range(LINES // component.count("\n")))
    return "".join([*(f"use {module}\n" for module in modules), *components])


def edits(text):
    """Each text is new. In turn: no mistake, an unknown name, no mistake, a lost colon."""
    for number in range(EDITS):
        line = ["on built:", "on biult:", "on built:", "on built"][number % 4]
        yield text.replace("on built:", line, 1).replace("Mine 0", f"Edit {number}"), number % 2


def measure(editor, server, path, text):
    editor.open(path.as_uri(), text)
    waits, before = [], sum(server.cpu_times()[:2])
    for edited, mistakes in edits(text):
        start = time.perf_counter()
        found = editor.edit(path.as_uri(), edited)
        waits.append(time.perf_counter() - start)
        assert len(found) == mistakes, found
    work = (sum(server.cpu_times()[:2]) - before) / EDITS
    editor.close(path.as_uri())
    return statistics.median(waits), statistics.quantiles(waits, n=20)[-1], work


def whole_check(path, text):
    path.write_text(text, encoding="utf-8")
    start = time.perf_counter()
    command = [sys.executable, "-c", "from ludex.cli import main; main()", "check", path]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    editor = Editor()
    [server] = psutil.Process().children()
    print(f"{'':26}{'median':>9}{'95%':>9}{'CPU':>9}{'check':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for name, game in GAMES.items():
            path, text = Path(folder, "mine.rules"), file_text(*game)
            times = [*measure(editor, server, path, text), whole_check(path, text)]
            print(f"{name:26}" + "".join(f"{seconds * 1000:6.0f} ms" for seconds in times))
    editor.stop()


if __name__ == "__main__":
    main()
