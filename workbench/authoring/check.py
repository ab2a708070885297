"""`ludex check`: which files are checked together, and what is wrong with them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic, in_order, plural
from ...dsl.modules.files import entry_of, is_folder, real, shipped_modules
from ...dsl.pipeline import check_rules, game_of, without_collecting
from ..files import rules_files
from ..options import Options
from .fix import apply_fixes
from .smoke_test import smoke_test

# One correction may bring to light a mistake that it hid.
_MOST_ROUNDS_OF_FIXES = 10


@frozen
class Findings:
    diagnostics: list[Diagnostic]
    fixed: Sequence[Diagnostic] = ()

    @property
    def errors(self) -> int:
        return sum(diagnostic.severity == "error" for diagnostic in self.diagnostics)

    def as_json(self) -> dict[str, object]:
        fixed = {"fixed": [diagnostic.as_json() for diagnostic in self.fixed]} if self.fixed else {}
        return {"diagnostics": [diagnostic.as_json() for diagnostic in self.diagnostics], **fixed}

    def as_text(self) -> str:
        fixed = [f"fixed {each.span}: {each.message}\n" for each in self.fixed]
        found = [f"{diagnostic}\n\n" for diagnostic in self.diagnostics]
        return "".join([*fixed, "\n" * bool(fixed), *found, self._summary()])

    def as_github(self) -> str:
        return "\n".join([*map(_annotation, self.diagnostics), self._summary()])

    def _summary(self) -> str:
        warnings = len(self.diagnostics) - self.errors
        fixable = sum(bool(each.fix and each.fix.span.source.editable) for each in self.diagnostics)
        summary = f"{plural(self.errors, 'error')}, {plural(warnings, 'warning')}"
        if self.fixed:
            return f"{summary}; {len(self.fixed)} fixed"
        return f"{summary}; --fix can correct {fixable}" if fixable else summary


@without_collecting()
def check(targets: Sequence[str], options: Options) -> Findings:
    found: dict[tuple[object, ...], Diagnostic] = {}
    games = list(_games(targets))
    for together in games:
        checked = check_rules(together)
        rehearsed = (
            smoke_test(checked.rules, options) if checked.rules and not checked.errors else ()
        )
        for each in (*checked.diagnostics, *rehearsed):
            # A file that several others use has its mistakes told once.
            found.setdefault((each.code, str(each.span), each.span or each.message), each)
    if not games:
        return Findings([Diagnostic("no-game", "there is no .rules or .scenario file here")])
    return Findings(in_order(found.values()))


def check_and_fix(targets: Sequence[str], options: Options) -> Findings:
    """Only the files that are named, or lie in a folder that is, are ever rewritten."""
    named = (rules_files(path) if is_folder(path) else [path] for path in map(Path, targets))
    allowed = {real(file) for files in named for file in files}
    findings, fixed = check(targets, options), list[Diagnostic]()
    for _ in range(_MOST_ROUNDS_OF_FIXES):
        if not (corrected := apply_fixes(findings.diagnostics, allowed)):
            break
        fixed += corrected
        findings = check(targets, options)
    return evolve(findings, fixed=fixed)


def _games(targets: Sequence[str]) -> Iterator[list[str]]:
    """What is named for one game is checked together. Each file in a folder stands alone."""
    named: dict[object, list[str]] = {}
    for target in targets:
        folder = is_folder(Path(target)) and target not in shipped_modules()
        entry = entry_of(Path(target)) if folder else None
        if folder:
            yield from ([str(file)] for file in rules_files(Path(target)) if file != entry)
        if entry or not folder:
            game = len(targets) > 1 and (game_of(target) or next(iter(named), None))
            named.setdefault(game, []).append(target)
    yield from named.values()


def _annotation(diagnostic: Diagnostic) -> str:
    """A workflow command, which GitHub Actions shows on that line of a pull request."""
    about: dict[str, object] = {}
    if span := diagnostic.span:
        about = {
            "file": span.source.name.replace(os.sep, "/"),
            "line": span.line,
            "col": span.column,
        }
    about["title"] = diagnostic.code
    properties = ",".join(f"{key}={_escaped(value, ':,')}" for key, value in about.items())
    message = "\n".join(filter(None, [diagnostic.message, diagnostic.help]))
    return f"::{diagnostic.severity} {properties}::{_escaped(message)}"


def _escaped(value: object, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in f"%\r\n{also}" else c for c in str(value))
