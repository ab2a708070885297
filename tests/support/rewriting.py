"""Edits a file as another program would."""

from pathlib import Path


def rewrite(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))
