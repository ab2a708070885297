"""A folder of files that use one game, or an editor that checks at each key, parses it once."""

from functools import lru_cache

from . import syntax
from .diagnostics import Report
from .parser import parse
from .source import Source

# Sources compare by identity, so the same text must give the same one.
source_of = lru_cache(maxsize=256)(Source)


def parse_once(source: Source, report: Report) -> syntax.File:
    file, found = _parsed(source)
    for diagnostic in found.found:
        report.add(diagnostic)
    report.lost_words.update(found.lost_words)
    return file


@lru_cache(maxsize=256)
def _parsed(source: Source) -> tuple[syntax.File, Report]:
    report = Report()
    return parse(source, report), report
