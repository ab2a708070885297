"""A folder of files that use one game, or an editor that checks at each key, parses it once."""

from functools import lru_cache
from pathlib import Path

from attrs import astuple, define

from .. import limits
from ..diagnostics import Report
from ..source import Source
from . import ast
from .parser import parse


@define
class _Memory:
    last: tuple[ast.File, Report] | None = None


def parse_once(source: Source, report: Report) -> ast.File:
    """The same text gives the same file and the same `source`, so a mistake is reported once."""
    memory = _memory_of(source.path)
    last = memory.last
    if last is None or astuple(last[0].source, recurse=False) != astuple(source, recurse=False):
        found = Report()
        last = memory.last = parse(source, found), found
    file, found = last
    for diagnostic in found.found:
        report.add(diagnostic)
    report.lost_words.update(found.lost_words)
    report.reread += found.reread
    return file


@lru_cache(maxsize=2 * limits.FILES)
def _memory_of(path: Path | None) -> _Memory:
    return _Memory()
