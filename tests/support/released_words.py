"""Works out tables for `rules/released.json`. Run it with a new module's name to print its own."""

import json
import sys

from ludex.dsl.diagnostics import Report
from ludex.dsl.modules.files import SHIPPED, shipped_modules
from ludex.dsl.modules.loader import path_of
from ludex.dsl.modules.newcomers import words_of
from ludex.dsl.source import Source
from ludex.dsl.syntax import ast
from ludex.dsl.syntax.parser import parse


def parsed(path):
    return parse(Source(path.name, path.read_text("utf-8"), path), Report())


def brought_by(path):
    """A file, and those that it always uses, short of other modules."""
    files = {path: parsed(path)}
    for use in files[path].blocks:
        if isinstance(use, ast.Use) and isinstance(use.module, ast.Text) and not use.companion:
            files |= brought_by(path_of(use.module, path))
    return files


def parts_of(module):
    """The module's entry, and the files of its folder that come only when they are asked for."""
    entry = shipped_modules()[module]
    usual = brought_by(entry)
    return [entry, *sorted(path for path in entry.parent.glob("*.rules") if path not in usual)]


def table_of(path):
    table = {}
    for sort, name in sorted(words_of(brought_by(path).values())):
        table.setdefault(sort, []).append(name)
    return table


if __name__ == "__main__":
    for path in parts_of(sys.argv[1]):
        key = path.relative_to(SHIPPED).as_posix()
        print(f'  "{key}": {json.dumps(table_of(path), ensure_ascii=False)},')
