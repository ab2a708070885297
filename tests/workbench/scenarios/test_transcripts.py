import pytest

from ludex.workbench.scenarios.suite import run_tests
from ludex.workbench.scenarios.transcript import transcript

SCENARIO = """
scenario "Seed {seed}" {{
  seed: {seed}
  given {{
    P1.money = 40
    put "Fancy Restaurant" in market at 7
  }}
  P1: build "Fancy Restaurant" (1, 0)
  expect P1.income == 3
}}
"""


@pytest.mark.parametrize("module", ["suburbia", "suburbia.inc"])
def test_a_new_tile_disturbs_no_transcript_that_never_meets_it(tmp_path, module):
    """It may well lie in the market, in the place of a second copy of the tile that is built."""
    scenarios = "".join(SCENARIO.format(seed=seed) for seed in range(20))
    transcripts = []
    for added in ("", 'tile "New" { stack: A, copies: 9, cost: 1 }'):
        file = tmp_path / "mine.rules"
        file.write_text(f"use {module}\n{added}\n{scenarios}")
        transcripts.append([transcript(each.outcome.moments) for each in run_tests([str(file)])])
    assert transcripts[0] == transcripts[1]
    assert 'P1: build "Fancy Restaurant" (1, 0)' in transcripts[0][0]
