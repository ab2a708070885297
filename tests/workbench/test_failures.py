import subprocess
import sys
from pathlib import Path

import pytest

from ludex.workbench.scenarios.suite import run_tests


@pytest.mark.parametrize("line", ["expect P3.money == 0", "refuse P3: lake 7 (0, 3)"])
def test_a_player_who_is_not_in_the_game_fails_the_scenario(tmp_path, line):
    file = tmp_path / "two.scenario"
    file.write_text(f'use suburbia\nscenario "Two" {{\n  {line}\n}}\n')
    (result,) = run_tests([str(file)])
    assert [failure.message for failure in result.failures] == ["there is no P3 in this game"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no full device")
@pytest.mark.parametrize("command", ["check", "show"])
def test_a_full_disk_gives_one_line(command):
    with Path("/dev/full").open("w") as full:
        program = [sys.executable, "-c", "from ludex.cli import main; main()", command, "duel"]
        run = subprocess.run(program, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (run.returncode, run.stderr) == (1, "error: [Errno 28] No space left on device\n")
