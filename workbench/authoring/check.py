"""`ludex check`: which files are checked together, and what is wrong with them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic, Fix, in_order, plural
from ...dsl.diagnostics.trial import apart, edited
from ...dsl.ir.rules import Rules
from ...dsl.modules.files import entry_of, is_folder, real, shipped_modules
from ...dsl.modules.index import is_shipped
from ...dsl.pipeline import Target, check_rules, game_of, without_collecting
from ..files import rules_files, sheets_beside
from ..options import Options
from .fix import correctable, write_fixes
from .parts import users_of
from .smoke_test import smoke_test

# One correction may bring to light a mistake that it hid.
_MOST_ROUNDS_OF_FIXES = 10


@frozen
class Findings:
    diagnostics: list[Diagnostic]
    fixed: Sequence[Diagnostic] = ()
    fixable: int = 0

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
        summary = f"{plural(self.errors, 'error')}, {plural(warnings, 'warning')}"
        if self.fixed:
            return f"{summary}; {len(self.fixed)} fixed"
        return f"{summary}; --fix can correct {self.fixable}" if self.fixable else summary


def check(targets: Sequence[str], options: Options, language: str | None = None) -> Findings:
    """Raises UnknownLanguage."""
    findings = _check(targets, options, {}, language)
    return evolve(findings, fixable=len(correctable(findings.diagnostics, _named(targets))))


def check_and_fix(
    targets: Sequence[str], options: Options, language: str | None = None
) -> Findings:
    """The corrections are made in memory first, and written as far as they leave fewest errors."""
    allowed, texts = _named(targets), dict[Path, str]()
    states, rounds = [_check(targets, options, texts, language)], list[dict[Fix, Diagnostic]]()
    for _ in range(_MOST_ROUNDS_OF_FIXES):
        if not (fixes := correctable(states[-1].diagnostics, allowed)):
            break
        rounds.append({fix: fixes[fix] for fix in apart(fixes)})
        texts |= edited(list(rounds[-1]))
        states.append(_check(targets, options, texts, language))
    best = min(reversed(range(len(states))), key=lambda number: states[number].errors)
    fixed = [fixes[fix] for fixes in rounds[:best] for fix in write_fixes(fixes)]
    all_written = len(fixed) == sum(map(len, rounds[:best]))
    return evolve(
        states[best] if all_written else _check(targets, options, {}, language), fixed=fixed
    )


def _named(targets: Sequence[str]) -> set[Path]:
    """Only the files that are named, or lie in a folder that is, are ever rewritten."""
    named = (rules_files(path) if is_folder(path) else [path] for path in map(Path, targets))
    return {real(file) for files in named for file in files}


@without_collecting()
def _check(
    targets: Sequence[str], options: Options, texts: Mapping[Path, str], language: str | None
) -> Findings:
    def diagnose(together: Sequence[Target]) -> list[Diagnostic]:
        checked = check_rules(together, texts)
        if checked.errors or checked.rules is None:
            return checked.diagnostics
        return [
            *checked.diagnostics,
            *smoke_test(checked.rules, options),
            *_of_translations(checked.rules, language),
        ]

    games, loose = _games(targets)
    if not (games or loose):
        return Findings([Diagnostic("no-game", "there is no .rules or .scenario file here")])
    alone = {file: diagnose([file]) for file in loose}
    failing = [file for file in loose if Findings(alone[file]).errors]
    for part, user in users_of(failing, [*loose, *(game[0] for game in games)], texts).items():
        alone[part] = diagnose([user, part])
    found: dict[tuple[object, ...], Diagnostic] = {}
    for each in chain(*alone.values(), *map(diagnose, games)):
        # A file that several others use has its mistakes told once.
        place = (each.span.start, each.span.end) if each.span else each.message
        found.setdefault((each.code, str(each.span), place), each)
    return Findings(in_order(found.values()))


def _of_translations(rules: Rules, language: str | None) -> Iterable[Diagnostic]:
    own = (file.source.path for file in rules.files if not is_shipped(file.source))
    near = sheets_beside(filter(None, own))
    if not (language or near):
        return ()
    # Most rules have no translation, and need not wait for this import.
    from .translate import translation_warnings

    return translation_warnings(rules, language, near)


def _games(targets: Sequence[str]) -> tuple[list[list[str]], list[Path]]:
    """What is named for one game is checked together. The files in a folder are loose."""
    named: dict[object, list[str]] = {}
    loose: list[Path] = []
    for target in targets:
        folder = is_folder(Path(target)) and target not in shipped_modules()
        entry = entry_of(Path(target)) if folder else None
        if folder:
            loose += (file for file in rules_files(Path(target)) if file != entry)
        if entry or not folder:
            game = len(targets) > 1 and (game_of(target) or next(iter(named), None))
            named.setdefault(game, []).append(target)
    return list(named.values()), loose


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
