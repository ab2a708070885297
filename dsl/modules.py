"""Follows `use` lines to every file of a game."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from attrs import Factory, define

from . import limits, syntax
from .diagnostics import Report
from .parser import parse
from .source import Source, Span, decode, tidy

SHIPPED = Path(__file__).resolve().parent.parent / "rules"
# A folder is used through the one of these that it holds, which names the folder's other files.
ENTRY_FILES = ("game.rules", "expansion.rules")
SUFFIXES = (".rules", ".scenario")


def entry_of(folder: Path) -> Path | None:
    return next((folder / name for name in ENTRY_FILES if os.path.isfile(folder / name)), None)  # noqa: PTH113


@lru_cache(maxsize=1)
def shipped_modules() -> dict[str, Path]:
    entries = sorted(path for name in ENTRY_FILES for path in SHIPPED.rglob(name))
    return {".".join(path.parent.relative_to(SHIPPED).parts): path for path in entries}


@define
class Loader:
    """Loads files in the order that they are used, each once.

    `unsaved` gives the text of files that an editor holds, in place of what the disk has.
    """

    report: Report
    unsaved: Mapping[Path, str] = Factory(dict[Path, str])
    files: dict[Path, syntax.File] = Factory(dict[Path, syntax.File])
    blocks: list[syntax.Block] = Factory(list[syntax.Block])
    # The files that were asked for by name: only their scenarios are run.
    asked: list[syntax.File] = Factory(list[syntax.File])
    # False once a file is missing: then every name that it declares would be reported too.
    complete: bool = True
    _uses: dict[Path, list[Path]] = Factory(dict[Path, list[Path]])
    _waiting: list[tuple[Path, syntax.Use]] = Factory(list[tuple[Path, syntax.Use]])

    def load(self, targets: Sequence[str | os.PathLike[str]]) -> None:
        for target in targets:
            if path := self._target(os.fspath(target)):
                self._include_with_home(path)
                if path in self.files:
                    self.asked.append(self.files[path])
        self._include_waiting()

    def sees(self, later: Source, earlier: Source) -> bool:
        """Whether `later` was written knowing `earlier`: it uses it, or its folder does."""
        if later.path is None:
            return True
        entry = entry_of(later.path.parent)
        home = entry if entry and later.path in self._uses.get(entry, ()) else later.path
        reached = [home]
        for path in reached:
            reached += [used for used in self._uses.get(path, ()) if used not in reached]
        return earlier.path in reached

    def _target(self, target: str) -> Path | None:
        modules = shipped_modules()
        if target in modules and not os.path.isfile(target):  # noqa: PTH113
            return modules[target]
        path = Path(os.path.realpath(target))
        if path in self.unsaved or os.path.exists(path):  # noqa: PTH110
            return self._file_or_entry(path, None)
        self._missing(target, f'there is no file or module called "{target}"', None, modules)
        return None

    def _include_with_home(self, path: Path) -> None:
        """A file that its folder's entry names is a part, and only makes sense in the whole."""
        entry = entry_of(path.parent)
        if entry and entry != path and (file := self._read(entry, None, Report())):
            for use in file.blocks:
                if isinstance(use, syntax.Use) and _path_of(use.module, entry) == path:
                    self._include(entry, None, [])
                    if use.companion and (companion := self._find(use.companion, entry)):
                        self._include(companion, use.companion.span, [])
        self._include(path, None, [])

    def _include(self, path: Path, span: Span | None, chain: list[Path]) -> None:
        if path in chain:
            circle = " uses ".join(file.name for file in [*chain[chain.index(path) :], path])
            help = "move what both need into a third file"
            self.report.error("use-cycle", f"these files use each other: {circle}", span, help)
            return
        if path in self.files:
            return
        if len(self.files) >= limits.FILES:
            self._fail("limit", f"a game may have {limits.FILES} files at most", span)
            return
        file = self._read(path, span, self.report)
        if file is None:
            self.complete = False
            return
        self.files[path] = file
        for block in file.blocks:
            if not isinstance(block, syntax.Use):
                self.blocks.append(block)
            elif block.companion:
                self._waiting.append((path, block))
            else:
                self._use(path, block, [*chain, path])

    def _use(self, user: Path, use: syntax.Use, chain: list[Path]) -> None:
        if path := self._find(use.module, user):
            self._uses.setdefault(user, []).append(path)
            self._include(path, use.module.span, chain)

    def _include_waiting(self) -> None:
        while ready := list(self._ready()):
            for user, use, companion in ready:
                self._waiting.remove((user, use))
                self._uses.setdefault(user, []).append(companion)
                self._use(user, use, [user])

    def _ready(self) -> Iterator[tuple[Path, syntax.Use, Path]]:
        for user, use in self._waiting:
            companion = use.companion and self._find(use.companion, user)
            if companion and companion in self.files:
                yield user, use, companion

    def _find(self, module: syntax.Name | syntax.Text, user: Path) -> Path | None:
        path = _path_of(module, user)
        if isinstance(module, syntax.Name):
            if path is None:
                message = f'there is no module called "{module.text}"'
                self._missing(module.text, message, module.span, shipped_modules())
            return path
        if path and (path in self.unsaved or os.path.exists(path)):  # noqa: PTH110
            return self._file_or_entry(path, module.span)
        beside = [file.name for file in user.parent.glob("*.rules")]
        self._missing(module.text, f'there is no file "{module.text}"', module.span, beside)
        return None

    def _file_or_entry(self, path: Path, span: Span | None) -> Path | None:
        if not path.is_dir():
            if span is None or path.suffix.lower() in SUFFIXES:
                return path
            self._fail("unreadable-file", f'"{path.name}" is not a .rules file', span)
            return None
        if entry := entry_of(path):
            return entry
        self._fail("unknown-module", f'the folder "{path.name}" has no expansion.rules', span)
        return None

    def _read(self, path: Path, span: Span | None, report: Report) -> syntax.File | None:
        name = display_name(path)
        try:
            text = tidy(self.unsaved[path]) if path in self.unsaved else _text_of(path)
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else str(error)
            report.error("unreadable-file", f'cannot read "{name}": {reason}', span)
            return None
        file, found = _parsed(name, text, path)
        report.found.update(found.found)
        report.lost_words.update(found.lost_words)
        return file

    def _missing(
        self, name: str, message: str, span: Span | None, known: Sequence[str] | Mapping[str, Path]
    ) -> None:
        self.complete = False
        self.report.lost_words.discard(name)
        self.report.unknown(name, message, span, known, "unknown-module")

    def _fail(self, code: str, message: str, span: Span | None) -> None:
        self.complete = False
        self.report.error(code, message, span)


def display_name(path: Path) -> str:
    """A path as its owner would type it from here."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _path_of(module: syntax.Name | syntax.Text, user: Path) -> Path | None:
    if isinstance(module, syntax.Name):
        return shipped_modules().get(module.text)
    if "\0" in module.text:
        return None
    return Path(os.path.realpath(user.parent / module.text.replace("\\", "/")))


def _text_of(path: Path) -> str:
    if not path.is_file():
        raise ValueError("it is not an ordinary file")
    if path.stat().st_size > limits.FILE_BYTES:
        raise ValueError(f"it is larger than {limits.FILE_BYTES // 1_000_000} MB")
    text = decode(path.read_bytes())
    if "\0" in text:
        raise ValueError("it is not a text file")
    return text


@lru_cache(maxsize=256)
def _parsed(name: str, text: str, path: Path) -> tuple[syntax.File, Report]:
    """A folder of files that use one game parses that game once."""
    report = Report()
    return parse(Source(name, text, path), report), report
