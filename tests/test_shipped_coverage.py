from pathlib import Path

from running import ludex_json


def test_the_scenarios_fire_every_shipped_rule():
    _, report = ludex_json("test", str(Path(__file__).parent / "scenarios"), "--shipped")
    coverage = report["coverage"]
    assert [f"{x['file']}:{x['line']}: {x['rule']}" for x in coverage["unfired"]] == []
    assert coverage["fired"] == coverage["rules"] > 0
