"""Which `use` line brings a word."""

import re
from functools import cache, lru_cache
from pathlib import Path

from ..diagnostics import Report
from ..source import Source
from ..syntax import ast as s
from ..syntax.declarations import declared_by
from ..syntax.parser import parse
from .files import SHIPPED, named, shipped_modules

_LASTING = (s.Definition, s.Tags, s.Group, s.FieldType, s.OneOf, s.Counter, s.Action)


@lru_cache(maxsize=256)
def is_shipped(source: Source) -> bool:
    return source.path is not None and source.path.is_relative_to(SHIPPED)


def modules_declaring(word: str) -> list[str]:
    # A file that never mentions the word need not be parsed, so a mere misspelling parses none.
    mention = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
    files = (path for path, text in _texts().items() if word in text and mention.search(text))
    found = (module for path in files if word in _words_of(path) for module in _modules_of(path))
    return list(dict.fromkeys(found))


def _modules_of(path: Path) -> list[str]:
    """The module of the file's folder; or, for a file that several share, those that use it."""
    entries = shipped_modules()
    at_home = [module for module, entry in entries.items() if entry.parent == path.parent]
    return at_home or [module for module, entry in entries.items() if path in _used_by(entry)]


def _used_by(path: Path) -> list[Path]:
    modules = (block.module for block in _blocks_of(path) if isinstance(block, s.Use))
    return [named(path.parent, module.text) for module in modules if isinstance(module, s.Text)]


@cache
def _texts() -> dict[Path, str]:
    return {path: path.read_text(encoding="utf-8") for path in sorted(SHIPPED.rglob("*.rules"))}


@cache
def _blocks_of(path: Path) -> tuple[s.Block, ...]:
    return parse(Source(path.name, _texts()[path]), Report()).blocks


@cache
def _words_of(path: Path) -> frozenset[str]:
    blocks = _blocks_of(path)
    changed = [block.definition for block in blocks if isinstance(block, s.Change)]
    nodes = (node for node in s.walk(*blocks) if isinstance(node, _LASTING) and node not in changed)
    return frozenset(name.text for node in nodes for name in declared_by(node))
