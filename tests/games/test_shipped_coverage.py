from pathlib import Path

import pytest
from running import ludex_json


@pytest.mark.wide
def test_scenarios_with_worked_out_numbers_fire_every_shipped_rule():
    # A golden transcript is the program's own output, so what only it fires is not proved right.
    files = sorted(Path(__file__).parent.rglob("*.scenario"))
    worked_out = [str(file) for file in files if not file.with_suffix(".golden").exists()]
    coverage = ludex_json("test", *worked_out, "--shipped")[1]["coverage"]
    assert [f"{x['file']}:{x['line']}: {x['rule']}" for x in coverage["unfired"]] == []
    assert coverage["fired"] == coverage["rules"] > 0
