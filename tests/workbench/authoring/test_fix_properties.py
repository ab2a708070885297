"""Seeded: whatever is wrong with a file, `--fix` never raises the number of errors."""

import os
import runpy
from random import Random

import pytest
from paths import EXAMPLES, ROOT
from running import LANTERNS, write

from ludex.dsl import limits
from ludex.workbench.authoring.check import check, check_and_fix
from ludex.workbench.options import Options

KINDS = runpy.run_path(str(ROOT / "benchmarks" / "mistakes.py"))["KINDS"]
EFFORT = int(os.environ.get("LUDEX_EFFORT", "1"))
DESIGNERS = """\
use "lanterns.rules"
track luck { start: 1, min: 0 }
value bonus(x: lantern) = x.light + count(own jade where light > 1)
lantern "Moon" { light: 2, copies: 2, tags: jade, amber }
lantern "Star" {
  light: 1
  on hung(x) once per turn if x is jade: luck +1, glow +bonus(x)
  per own amber: glow +1
  adjust glow if amount > 0: +1
  on hung {
    choose x in own: move x to box
    for p in players: p.luck -1
  }
}
"""
SAMPLES = [DESIGNERS, DESIGNERS, LANTERNS, (EXAMPLES / "lanterns.scenario").read_text("utf-8")]


def broken(text, chance):
    lines = text.split("\n")
    for _ in range(chance.choice([1, 2, 4, 8])):
        number = chance.choice([n for n, line in enumerate(lines) if line.strip()[:1] not in "#"])
        possible = [list(kind(lines[number], chance)) for kind in KINDS.values()]
        if possible := [mistakes for mistakes in possible if mistakes]:
            lines[number] = chance.choice(chance.choice(possible)).text
    return "\n".join(lines)


# With no trials, as for very large rules, `--fix` has only its own check to go by.
@pytest.mark.parametrize("trying", [limits.TRYING_ADVICE, 0])
def test_fix_never_raises_the_number_of_errors(trying, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(limits, "TRYING_ADVICE", trying)
    write("lanterns.rules", LANTERNS)
    lowered = 0
    for seed in range(40 * EFFORT):
        text = broken(SAMPLES[seed % len(SAMPLES)], Random(seed))
        mine = write("mine.rules", text)
        before = check(["mine.rules"], Options())
        said = check_and_fix(["mine.rules"], Options())
        after = check(["mine.rules"], Options())
        assert said.errors == after.errors <= before.errors, text
        assert bool(said.fixed) == (mine.read_text("utf-8") != text), text
        lowered += after.errors < before.errors
    assert lowered >= 15 * EFFORT


def test_a_correction_that_would_uncover_more_errors_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TRYING_ADVICE", 0)
    text = 'use deul\ncard "X" { age: true }\ncard "Y" { age: true }\n'
    mine = write(tmp_path / "mine.rules", text)
    assert check_and_fix([str(mine)], Options()).errors == 1
    assert mine.read_text() == text
