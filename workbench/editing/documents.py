"""The files that an editor has open, each checked as `ludex check` would if it were saved."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrs import Factory, define

from ...dsl.diagnostics import Diagnostic, Fix
from ...dsl.ir.rules import Component, Rules
from ...dsl.modules import files
from ...dsl.modules.loader import Module, path_of
from ...dsl.pipeline import Target, check_rules, files_of
from ...dsl.source import Source, Span, tidy
from ...dsl.syntax import ast as s
from ..authoring.smoke_test import smoke_test
from ..options import Options
from .glossary import Glossary


def title_of(fix: Fix) -> str:
    text = fix.text.strip()
    return f"Write {text}" if text else f"Take out {fix.span.text}"


def file_of(module: Module, user: Path) -> Path | None:
    """The file that a `use` line loads: of a folder or a zip, the one that names the others."""
    path = path_of(module, user)
    return files.entry_of(path) if path and files.is_folder(path) else path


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
    # Those that were read, even if they made no game.
    _files: Sequence[s.File] = ()

    @property
    def source(self) -> Source:
        return Source(self.path.name, tidy(self.text), self.path)

    def check(self, unsaved: Mapping[Path, str], targets: Sequence[Target] = ()) -> None:
        """By itself, or as a part of the game that `targets` make."""
        self.stale = False
        # An editor may have one file open twice, by two paths.
        targets, unsaved = targets or [self.path], {**unsaved, self.path: self.text}
        checked = check_rules(targets, unsaved)
        self.diagnostics, self.rules = checked.diagnostics, checked.rules
        self.rehearsed = bool(checked.errors)
        if checked.rules:
            self.glossary = Glossary(checked.rules)
        self._files = self.rules.files if self.rules else [*files_of(targets, unsaved).values()]

    def smoke_test(self) -> bool:
        """Adds the mistakes that only show in a set-up, and says whether there were any."""
        self.rehearsed = True
        found = smoke_test(self.rules, Options()) if self.rules else []
        self.diagnostics = [*self.diagnostics, *found]
        return bool(found)

    def uses(self, path: Path) -> bool:
        """True also if that is not known. Its folder's entry says whether it is a part."""
        if self.rules is None or path == files.entry_of(self.path.parent):
            return True
        return any(file.source.path == path for file in self.rules.files)

    def placed(self) -> Iterator[tuple[Diagnostic, Span]]:
        """Each diagnostic with its place here. One in another file goes on the `use` line."""
        lines = None
        for diagnostic in self.diagnostics:
            span = diagnostic.span
            if span and span.source.path == self.path:
                yield diagnostic, span
            # A spreadsheet cannot be opened to see its warnings.
            elif diagnostic.severity == "error" or not (span and span.source.editable):
                lines = lines or self._use_lines()
                yield diagnostic, lines.get(span and span.source.path, Span(self.source, 0, 0))

    def components(self) -> list[tuple[Span, Component]]:
        """Each block here that defines or changes a component, with the component."""
        rules = self.rules
        known = {(each.kind, each.name): each for each in rules.components} if rules else {}
        return [
            (block.span, known[key])
            for file in self._files
            if file.source.path == self.path
            for block in file.blocks
            if (key := _subject(block)) in known
        ]

    def has_error_in(self, span: Span) -> bool:
        """What is wrong is left out of the rules, so the rest says less than was written."""
        errors = (each.span for each in self.diagnostics if each.severity == "error" and each.span)
        return any(
            x.source.path == span.source.path and span.start <= x.start < span.end for x in errors
        )

    def fix_for(self, diagnostic: Diagnostic) -> Fix | None:
        fix = diagnostic.fix
        return fix if fix and fix.span.source.path == self.path else None

    def _use_lines(self) -> dict[Path | None, Span]:
        """For each file that this one leads to, the `use` line that starts the shortest way."""
        blocks = {file.source.path: file.blocks for file in self._files}
        lines: dict[Path | None, Span] = {}
        users = [self.path]
        for user in users:
            for use in (block for block in blocks.get(user, ()) if isinstance(block, s.Use)):
                used = file_of(use.module, user)
                if used and used != self.path and used not in lines:
                    lines[used] = lines.get(user, use.span)
                    users.append(used)
        return lines


def _subject(block: s.Block) -> tuple[str, str]:
    defined = block.definition if isinstance(block, s.Change) else block
    if isinstance(defined, s.Definition) and defined.name:
        return defined.sort.text, defined.name.text
    return "", ""
