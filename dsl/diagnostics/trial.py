"""Tries out the edits that messages offer, and takes back those that do not help.

An edit helps if, when the rules are checked again, it has left no mistake in the place of the one
that it was to mend. One mistake can hide another, so a slip that comes to light with a sure
correction of its own is not held against it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from attrs import define, evolve

from ..source import Source, Span
from .model import Diagnostic, Fix

# The errors that there would be if these files had these texts; None if that is too much work.
Recheck = Callable[[Mapping[Path, str]], Sequence[Diagnostic] | None]
# These do not depend on how a broken line is read.
_FOUND_UNREAD = ("syntax", "wrong-character")


def proven(diagnostics: Sequence[Diagnostic], recheck: Recheck) -> list[Diagnostic]:
    """The diagnostics, with only the advice that stood its trial."""
    trial = _Trial(list(diagnostics), recheck)
    trial.try_offers()
    trial.try_fixes()
    return [evolve(each, offer=None) for each in trial.said]


def apart(edits: Iterable[Fix]) -> list[Fix]:
    """Those that can be made together, in order. Of two that touch, the second must wait."""
    chosen: list[Fix] = []
    editable = (edit for edit in edits if edit.span.source.editable)
    for edit in sorted(editable, key=lambda each: (each.span.source.name, each.span.start)):
        if not (chosen and _touch(chosen[-1].span, edit.span)):
            chosen.append(edit)
    return chosen


def edited(edits: Sequence[Fix]) -> dict[Path, str]:
    """The new text of each file. The edits are `apart`."""
    texts: dict[Path, str] = {}
    for edit in reversed(edits):
        if path := edit.span.source.path:
            text = texts.get(path, edit.span.source.text)
            texts[path] = text[: edit.span.start] + edit.text + text[edit.span.end :]
    return texts


@define
class _Trial:
    said: list[Diagnostic]
    recheck: Recheck
    # Most often the offers are the fixes, and one check serves for both.
    _last: tuple[list[Fix], Sequence[Diagnostic] | None] | None = None

    def try_offers(self) -> None:
        """All are made at once, and each stands or falls by its own place."""
        while True:
            offered = {each.offer.edit: each for each in self.said if each.offer}
            edits = apart([*offered, *(each.fix for each in self.said if each.fix)])
            errors = self._errors_after(edits) if offered else None
            lasting = [error for error in errors or () if not error.fix or error.code == "syntax"]
            failed = [
                offered[edit]
                for edit, place in _places(edits)
                if edit in offered and self._fails(offered[edit], place, lasting)
            ]
            if not failed:
                return
            for diagnostic in failed:
                self._take_back(diagnostic)

    def try_fixes(self) -> None:
        """A right edit may still uncover more errors than it mends. Its writer must make it."""
        harmful = self._harmful(apart(each.fix for each in self.said if each.fix))
        self.said = [evolve(each, fix=None) if each.fix in harmful else each for each in self.said]

    def _fails(self, diagnostic: Diagnostic, place: Span, errors: Sequence[Diagnostic]) -> bool:
        if diagnostic.code != "syntax":
            return any(error.span and _overlap(error.span, place) for error in errors)
        # A wrong guess at a line's structure shows anywhere on the line.
        line, near = _lines_of(place), _with_spaces(place)
        return any(
            _touch(error.span, near) or all(error.message != old.message for old in self.said)
            for error in errors
            if error.span and _touch(error.span, line)
        )

    def _take_back(self, diagnostic: Diagnostic) -> None:
        """With a guess at a line go the errors that came of reading the line that way."""
        assert diagnostic.offer
        near, otherwise = _with_spaces(diagnostic.offer.edit.span), diagnostic.offer.otherwise
        was_read = diagnostic.code == "syntax" and diagnostic.fix
        self.said = [
            otherwise if each is diagnostic else each
            for each in self.said
            if each.code in _FOUND_UNREAD
            or not (was_read and each.span and _touch(each.span, near))
        ]

    def _harmful(self, fixes: list[Fix]) -> list[Fix]:
        errors = self._errors_after(fixes)
        before = sum(each.severity == "error" for each in self.said)
        if errors is None or sum(error.fix is None for error in errors) <= before:
            return []
        half = len(fixes) // 2
        return self._harmful(fixes[:half]) + self._harmful(fixes[half:]) if half else fixes

    def _errors_after(self, edits: list[Fix]) -> Sequence[Diagnostic] | None:
        if self._last is None or self._last[0] != edits:
            self._last = edits, self.recheck(edited(edits)) if edits else None
        return self._last[1]


def _places(edits: Sequence[Fix]) -> Iterator[tuple[Fix, Span]]:
    """Where each edit's text stands once all are made."""
    sources = {path: Source("", text, path) for path, text in edited(edits).items()}
    growth = dict.fromkeys(sources, 0)
    for edit in edits:
        if path := edit.span.source.path:
            start = edit.span.start + growth[path]
            growth[path] += len(edit.text) - (edit.span.end - edit.span.start)
            yield edit, Span(sources[path], start, start + len(edit.text))


def _touch(a: Span, b: Span) -> bool:
    return a.source.path == b.source.path and a.start <= b.end and b.start <= a.end


def _overlap(a: Span, b: Span) -> bool:
    return _touch(a, b) and a.start != b.end and b.start != a.end


def _with_spaces(span: Span) -> Span:
    text, start, end = span.source.text, span.start, span.end
    return Span(span.source, start - text.endswith(" ", 0, start), end + text.startswith(" ", end))


def _lines_of(span: Span) -> Span:
    text = span.source.text
    end = text.find("\n", span.end)
    return Span(span.source, text.rfind("\n", 0, span.start) + 1, len(text) if end < 0 else end)
