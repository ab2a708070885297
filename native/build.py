"""Finds a C compiler, and keeps what it makes in the user's cache folder."""

import atexit
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from ctypes import CDLL
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

# Bots compare sums of floats, which must come out the same everywhere, with no maths library.
_FLOATS = ("-ffp-contract=off", "-fno-math-errno")
FLAGS = ("-std=gnu11", "-O2", "-g0", *_FLOATS, "-fvisibility=hidden", "-shared")
HOW_TO_GET_ONE = 'For speed, install a C compiler, or in Ludex\'s folder: pip install ".[compiler]"'
_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
_MOST_SECONDS = 600
_MOST_KEPT = 200
_SCRATCH = "ludex-compiling-"


class CannotCompile(Exception):
    """The text says why."""


def compilers() -> Iterator[list[str]]:
    """In order of preference. `LUDEX_CC` names one with its flags, or none if it is empty."""
    if (named := os.environ.get("LUDEX_CC")) is not None:
        yield from filter(None, [_words(named)])
        return
    found = dict.fromkeys(map(shutil.which, ("cc", "clang", "gcc")))
    # Windows looks in the current folder first, and that may have come from a stranger.
    yield from ([path] for path in found if path and Path(path).is_absolute())
    if find_spec("ziglang"):
        yield [sys.executable, "-m", "ziglang", "cc"]


def _words(command: str) -> list[str]:
    try:
        # Only this mode leaves a Windows path its backslashes, but it leaves the quotes too.
        return [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
    except ValueError:
        return [command]


def cache_folder() -> Path:
    named = os.environ.get("LUDEX_CACHE")
    return Path(named).absolute() if named else user_cache_path("ludex", appauthor=False)


def is_cached(source: str) -> bool:
    return any(any(_kept(source, compiler)) for compiler in compilers())


def library(source: str, announce: Callable[[], None] = lambda: None) -> CDLL:
    """Compiles the source unless that has been done. `announce` is called if it must."""
    for compiler in compilers():
        for path in _kept(source, compiler):
            with suppress(OSError):
                return _loaded(path)
    reason = "there is no C compiler"
    for attempt, compiler in enumerate(compilers()):
        if not attempt:
            announce()
        try:
            return _loaded(_built(source, compiler))
        except (CannotCompile, OSError) as error:
            reason = f"{Path(compiler[0]).name} could not compile them: {error}"
    raise CannotCompile(reason)


def compile_c(
    source: str, compiler: Sequence[str], output: Path, flags: Sequence[str] = FLAGS
) -> None:
    file = output.with_suffix(".c")
    file.write_text(source, encoding="utf-8")
    shared = [] if sys.platform == "win32" else ["-fPIC"]
    # The compiler's own flags come last, so that they win.
    program, own = _split(compiler)
    command = [*program, *flags, *shared, *own, "-o", output.name, file.name]
    try:
        done = subprocess.run(
            command, cwd=output.parent, stdin=subprocess.DEVNULL, capture_output=True,
            text=True, errors="replace", timeout=_MOST_SECONDS, check=False,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        raise CannotCompile("it took too long") from None
    if done.returncode:
        raise CannotCompile(done.stderr.strip()[:2000] or f"it ended with status {done.returncode}")


def _split(compiler: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    flags = (n for n, word in enumerate(compiler) if word.startswith("-") and word != "-m")
    first = next(flags, len(compiler))
    return compiler[:first], compiler[first:]


def _stem(source: str, compiler: Sequence[str]) -> str:
    program = Path(shutil.which(compiler[0]) or compiler[0])
    version = program.stat().st_mtime_ns if program.exists() else 0
    parts = (source, *compiler, version, *FLAGS, platform.machine())
    return _digest("\0".join(map(str, parts)).encode(errors="replace"))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def _kept(source: str, compiler: Sequence[str]) -> Iterator[Path]:
    """A library is named for its source and for its own bytes, so a damaged one is never loaded."""
    stem = _stem(source, compiler)
    for path in cache_folder().glob(f"{stem}-*{_SUFFIX}"):
        with suppress(OSError):
            if path.stem == f"{stem}-{_digest(path.read_bytes())}":
                yield path


def _built(source: str, compiler: Sequence[str]) -> Path:
    """In a folder of its own, and then moved, since another process may be doing the same."""
    try:
        scratch = _scratch()
    except OSError:
        # A cache for this run alone. Its workers inherit the variable, and so compile nothing.
        os.environ["LUDEX_CACHE"] = spare = tempfile.mkdtemp(prefix="ludex-")
        atexit.register(shutil.rmtree, spare, ignore_errors=True)
        scratch = _scratch()
    folder = Path(scratch.name).parent
    with scratch:
        made = Path(scratch.name, f"game{_SUFFIX}")
        compile_c(source, compiler, made)
        path = folder / f"{_stem(source, compiler)}-{_digest(made.read_bytes())}{_SUFFIX}"
        # Windows refuses to replace a library that is loaded, and then it is there already.
        with suppress(PermissionError):
            made.replace(path)
    prune(f"{'?' * 24}-{'?' * 24}{_SUFFIX}")
    return path


def _scratch() -> "tempfile.TemporaryDirectory[str]":
    (folder := cache_folder()).mkdir(parents=True, exist_ok=True, mode=0o700)
    return tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder, ignore_cleanup_errors=True)


def prune(pattern: str) -> None:
    """Each edit of a rule adds to the cache. Of such files, those that were used longest ago go."""
    folder = cache_folder()
    with suppress(OSError):
        for path in sorted(folder.glob(pattern), key=os.path.getmtime)[:-_MOST_KEPT]:
            path.unlink()
        # Of a compiler whose caller did not wait for it.
        for path in folder.glob(f"{_SCRATCH}*"):
            if time.time() - path.stat().st_mtime > 2 * _MOST_SECONDS:
                shutil.rmtree(path)


def _loaded(path: Path) -> CDLL:
    with suppress(OSError):
        path.touch()
    return CDLL(str(path))
