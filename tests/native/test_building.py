"""Compiling needs no setting up, and whatever goes wrong with it, the games are still played."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from running import LANTERNS, ludex, ludex_json

from ludex.native import build
from ludex.native.codegen import unit
from ludex.native.engine import Engine

SOURCE = '__attribute__((visibility("default"))) int answer(void) { return 42; }'

RANDOM = ("--bots", "random")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LUDEX_CACHE", str(folder := tmp_path / "cache"))
    return folder


@pytest.fixture
def lanterns(tmp_path):
    """A copy, which no other test has compiled or loaded."""
    (path := tmp_path / "mine.rules").write_text(LANTERNS, encoding="utf-8")
    return str(path)


def test_a_library_is_compiled_once(cache):
    said = []
    assert [build.library(SOURCE, lambda: said.append(1)).answer() for _ in range(2)] == [42, 42]
    assert said == [1]


def test_a_damaged_library_is_built_again(cache):
    script = f"from ludex.native import build; print(build.library({SOURCE!r}).answer())"
    run = [sys.executable, "-c", script]
    subprocess.run(run, check=True, capture_output=True)
    (library,) = cache.iterdir()
    library.write_bytes(library.read_bytes()[:1000])
    assert subprocess.run(run, check=True, capture_output=True).stdout.strip() == b"42"


def test_two_may_compile_at_once(cache):
    with ThreadPoolExecutor(2) as threads:
        assert [each.answer() for each in threads.map(build.library, [SOURCE] * 2)] == [42, 42]
    assert all(path.is_file() for path in cache.iterdir())


def test_the_current_folder_can_be_the_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LUDEX_CACHE", ".")
    assert build.library(SOURCE).answer() == 42


def test_a_cache_that_cannot_be_written_costs_one_compiling_and_leaves_nothing(cache, tmp_path):
    cache.write_text("a file is in the way", encoding="utf-8")
    (temporary := tmp_path / "temporary").mkdir()
    once = f"from ludex.native import build; build.library({SOURCE!r}, lambda: print('compiling'))"
    worker = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {once!r}], check=True)"
    done = subprocess.run(
        [sys.executable, "-c", f"{once}; {once}; {worker}"],
        env={**os.environ, "TMPDIR": str(temporary)}, check=True, capture_output=True,
    )  # fmt: skip
    assert done.stdout.split() == [b"compiling"]
    # Windows cannot delete a library that is loaded.
    assert sys.platform == "win32" or not list(temporary.iterdir())


@pytest.mark.parametrize("named", ['"cc', "no-such-compiler -O0"])
def test_a_compiler_that_cannot_be_run_is_named(cache, monkeypatch, named):
    monkeypatch.setenv("LUDEX_CC", named)
    with pytest.raises(build.CannotCompile, match=f"{named.split()[0]} could not compile"):
        build.library(SOURCE)


def test_a_program_in_the_current_folder_is_not_taken_for_a_compiler(tmp_path, monkeypatch):
    for name in ("gcc", "gcc.exe"):
        (tmp_path / name).touch(mode=0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")
    monkeypatch.delenv("LUDEX_CC", raising=False)
    assert all("ziglang" in compiler for compiler in build.compilers())


def test_with_no_compiler_a_line_says_how_to_be_faster(cache, lanterns, monkeypatch):
    monkeypatch.setenv("LUDEX_CC", "")
    monkeypatch.setattr("ludex.workbench.playtest.engines._SECONDS_TO_COMPILE", 0)
    _, report = ludex_json("simulate", lanterns, "--games", "2", "--jobs", "1")
    assert (report["engine"], report["finished"]) == ("interpreter", 2)
    assert 'pip install ".[compiler]"' in report["engine_note"]
    status, said = ludex("simulate", lanterns, "--games", "2", "--engine", "compiled")
    assert status == 2 and "compiler" in said


def test_rules_that_are_too_large_play_on_the_interpreter(cache, lanterns, monkeypatch):
    monkeypatch.setattr(unit, "MOST_LINES", 10)
    status, said = ludex(
        "simulate", lanterns, "--games", "2", "--jobs", "1", "--engine", "compiled"
    )
    assert status == 0 and "too large to compile" in said


def test_a_short_run_and_a_check_compile_nothing(cache, lanterns):
    assert ludex("check", lanterns)[0] == 0
    _, report = ludex_json("simulate", lanterns, "--games", "1", "--pairs", "0", *RANDOM)
    assert report["engine"] == "interpreter" and not cache.exists()


def test_a_sweep_compiles_once_even_if_it_replaces_a_formula(cache, lanterns):
    text = LANTERNS.replace("light: 0", "light: count(own) / 2")
    assert text != LANTERNS
    Path(lanterns).write_text(text, encoding="utf-8")
    sweep = ["--name", "Dragon", "--field", "light", "--range", "1..4", "--games", "5", *RANDOM]
    _, report = ludex_json("tune", lanterns, *sweep, "--jobs", "1", "--engine", "compiled")
    assert report["engine"] == "compiled" and len(list(cache.iterdir())) == 1


def test_no_text_of_the_rules_reaches_the_c(rules_from):
    text = LANTERNS.replace("glow", "zzglow").replace("Dragon", "*/ zz")
    assert "zz" not in Engine(rules_from(text)).source.text


def test_a_game_that_goes_wrong_gets_the_interpreters_error(lanterns):
    with Path(lanterns).open("a", encoding="utf-8") as file:
        file.write("\non hung: if glow > 3: glow +1 / (glow - glow)\n")
    reports = [
        ludex_json("simulate", lanterns, "--games", "8", *RANDOM, "--engine", engine)[1]
        for engine in ("compiled", "interpreter")
    ]
    assert reports[0]["troubles"] == reports[1]["troubles"] != []
    assert "mine.rules" in reports[0]["troubles"][0]["text"]


@pytest.mark.skipif(sys.platform == "win32", reason="a signal cannot be sent there")
def test_ctrl_c_stops_a_game_that_would_take_days(lanterns):
    script = "from ludex.cli import main; main()"
    flags = ["--bots", "search", "--budget", str(10**12), "--engine", "compiled", "--jobs", "1"]
    assert ludex("simulate", lanterns, "--games", "1", *RANDOM, "--engine", "compiled")[0] == 0
    with subprocess.Popen(
        [sys.executable, "-c", script, "simulate", lanterns, *flags], stdout=subprocess.PIPE
    ) as process:
        try:
            time.sleep(6)
            process.send_signal(signal.SIGINT)
            said, _ = process.communicate(timeout=60)
        finally:
            process.kill()
    # On a busy machine it may not have begun to play.
    assert b"Stopped early" in said or process.returncode in (130, -signal.SIGINT)
