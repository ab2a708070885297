"""The files that an editor has open, each checked as `ludex check` would if it were saved."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrs import Factory, define

from ...dsl.diagnostics import Diagnostic, Fix
from ...dsl.ir.rules import Rules
from ...dsl.modules.loader import path_of
from ...dsl.pipeline import Target, check_rules
from ...dsl.source import Source, Span, tidy
from ...dsl.syntax import ast as s
from ..authoring.smoke_test import smoke_test
from ..options import Options
from .glossary import Glossary


def title_of(fix: Fix) -> str:
    text = fix.text.strip()
    return f"Write {text}" if text else f"Take out {fix.span.text}"


@define
class Document:
    path: Path
    text: str
    version: int | None = None
    diagnostics: list[Diagnostic] = Factory(list[Diagnostic])
    # As far as the present text could be understood.
    rules: Rules | None = None
    # From the last text that had a game, so that completion outlives a broken `use` line.
    glossary: Glossary | None = None
    stale: bool = True
    rehearsed: bool = True

    @property
    def source(self) -> Source:
        return Source(self.path.name, tidy(self.text), self.path)

    def check(self, unsaved: Mapping[Path, str], targets: Sequence[Target] = ()) -> None:
        """By itself, or as a part of the game that `targets` make."""
        self.stale = False
        checked = check_rules(targets or [self.path], unsaved)
        self.diagnostics, self.rules = checked.diagnostics, checked.rules
        self.rehearsed = bool(checked.errors)
        if checked.rules:
            self.glossary = Glossary(checked.rules)

    def smoke_test(self) -> bool:
        """Adds the mistakes that only show in a set-up, and says whether there were any."""
        self.rehearsed = True
        found = smoke_test(self.rules, Options()) if self.rules else []
        self.diagnostics = [*self.diagnostics, *found]
        return bool(found)

    def uses(self, path: Path) -> bool:
        """True also if that is not known."""
        return self.rules is None or any(file.source.path == path for file in self.rules.files)

    def placed(self) -> Iterator[tuple[Diagnostic, Span]]:
        """Each diagnostic with its place here. One in another file goes on the `use` line."""
        for diagnostic in self.diagnostics:
            span = diagnostic.span
            if span and span.source.path == self.path:
                yield diagnostic, span
            # A spreadsheet cannot be opened to see its warnings.
            elif diagnostic.severity == "error" or not (span and span.source.editable):
                yield diagnostic, self._use_of(span and span.source.path)

    def has_error_in(self, span: Span) -> bool:
        """What is wrong is left out of the rules, so the rest says less than was written."""
        errors = (each.span for each in self.diagnostics if each.severity == "error" and each.span)
        return any(
            x.source.path == span.source.path and span.start <= x.start < span.end for x in errors
        )

    def fix_for(self, diagnostic: Diagnostic) -> Fix | None:
        fix = diagnostic.fix
        return fix if fix and fix.span.source.path == self.path else None

    def _use_of(self, path: Path | None) -> Span:
        files = self.rules.files if self.rules else ()
        for block in (b for file in files if file.source.path == self.path for b in file.blocks):
            if isinstance(block, s.Use) and path_of(block.module, self.path) == path:
                return block.span
        return Span(self.source, 0, 0)
