"""`--watch`: runs a command again whenever a file that it reads is saved."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ...dsl.diagnostics import LudexError, Report
from ...dsl.modules.files import Stamp, is_folder, stamp
from ...dsl.modules.loader import Loader
from ..files import rules_files, sheets_beside
from ..scenarios.golden import golden_path

# Polling works the same on network drives and in synced folders, where notifications do not.
_SECONDS_BETWEEN_LOOKS = 0.2


def watch(
    paths: Sequence[str], run: Callable[[], object], sleep: Callable[[float], None] = time.sleep
) -> None:
    """Calls `run` now and after each change to the modules, files and folders, until Ctrl-C."""
    with suppress(KeyboardInterrupt):
        while True:
            # Looked at before the run, so that what is saved during it is not missed.
            used, missing = _used(paths)
            seen = _look(paths, used, missing)
            try:
                run()
            except LudexError as error:
                print(error)
            sys.stdout.flush()
            print("Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
            while _look(paths, used, missing) == seen:
                sleep(_SECONDS_BETWEEN_LOOKS)
            # An editor may save in several steps.
            sleep(_SECONDS_BETWEEN_LOOKS)
            print(f"\n--- {time.strftime('%H:%M:%S')}", file=sys.stderr, flush=True)


def _named(paths: Sequence[str]) -> Iterator[Path]:
    for path in paths:
        yield from rules_files(Path(path)) if is_folder(Path(path)) else [Path(path)]


def _used(paths: Sequence[str]) -> tuple[set[Path], set[Path]]:
    """The files that are read, and the folders in which a file that is still missing may come."""
    used, missing = set[Path](), set[Path]()
    for path in _named(paths):
        loader = Loader(Report())
        loader.load([path])
        used.update(loader.files)
        if not loader.complete:
            missing.update(file.parent for file in loader.files)
    return used, missing


def _look(paths: Sequence[str], used: set[Path], missing: set[Path]) -> dict[Path, Stamp | None]:
    named = list(_named(paths))
    goldens = (golden_path(path) for path in named if path.name)
    nearby = (file for folder in missing for file in (folder, *rules_files(folder)))
    return {path: stamp(path) for path in (*named, *goldens, *used, *sheets_beside(used), *nearby)}
