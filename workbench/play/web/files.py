"""The page's calls about the designer's own files: those in the folder that we started in."""

import hashlib
import os
from pathlib import Path
from typing import Any

from ....dsl import limits
from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.encoding.decoding import decode, decoded, encoding_named_in
from ....dsl.encoding.doubts import refuse_guess
from ....dsl.modules.files import SUFFIXES, display_name
from ...authoring.new import write_starter
from ...files import rules_files, write_whole
from .. import saves
from .state import ServerState

Json = dict[str, Any]


def files(state: ServerState) -> Json:
    rules = state.session and state.session.game.rules
    loaded = {file.source.path for file in rules.files} if rules else set[Path]()
    named = {Path(target).resolve() for target in state.targets}
    listed = [
        {
            "name": display_name(path),
            "in_game": path.resolve() in loaded | named,
            # A file that another one uses, or that the command line named, is there to stay.
            "is_optional": path.suffix == ".rules"
            and (path.resolve() not in loaded | named or display_name(path) in state.added),
        }
        for path in rules_files(state.folder)
        if state.holds(path)
    ]
    return {"files": listed, "kinds": list(rules.kinds) if rules else []}


def read_file(state: ServerState, name: str) -> Json:
    data = _bytes(own_file(state, name))
    return {"text": decode(data), "edition": _edition(data)}


def save_file(state: ServerState, name: str, text: str, edition: str) -> str:
    """`edition` is that of the file as the editor read it. Returns the new one."""
    path = own_file(state, name)
    old = _bytes(path)
    if _edition(old) != edition:
        message = f'"{name}" has been changed by another program since it was opened here'
        help = "copy what you want to keep, and open the file again"
        raise LudexError(Diagnostic("stale", message, None, help))
    read = decoded(old)
    if (encoding_named_in(text) or "").lower() != read.encoding:
        refuse_guess(name, read)
    new = (text.replace("\n", "\r\n") if b"\r" in old else text).encode()
    write_whole(path, new)
    return _edition(new)


def new_file(state: ServerState, kind: str, name: str) -> str:
    """Writes a working component with a scenario, and adds it to the game."""
    uses = [saves.seen_from(state.folder, t) for t in state.targets if t not in state.added]
    path = write_starter(state.seated().game.rules, kind, name, uses)
    include(state, str(path), True)
    return str(path)


def include(state: ServerState, name: str, wanted: bool) -> None:
    """Adds a file to the game on the table, or takes an added one out."""
    target = display_name(own_file(state, name))
    if wanted and target not in state.targets:
        state.targets += (target,)
    elif not wanted and target in state.added:
        state.targets = tuple(each for each in state.targets if each != target)
    state.reload()


def targets_with(state: ServerState, path: Path) -> list[str]:
    """The game on the table if the file is part of it; else the file with what it uses."""
    rules = state.session and state.session.game.rules
    is_loaded = rules and any(file.source.path == path for file in rules.files)
    is_named = any(Path(target).resolve() == path for target in state.targets)
    return list(state.targets) if is_loaded or is_named else [str(path)]


def own_file(state: ServerState, name: str) -> Path:
    path = state.inside(Path(name))
    if path.suffix.lower() not in SUFFIXES or not os.path.isfile(path):  # noqa: PTH113
        message = f'there is no .rules or .scenario file "{name}" in this folder'
        raise LudexError(Diagnostic("unreadable-file", message))
    return path


def _bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size <= limits.FILE_BYTES:
            return path.read_bytes()
        reason = "it is too large"
    except OSError as error:
        reason = error.strerror
    raise LudexError(Diagnostic("unreadable-file", f'cannot read "{path.name}": {reason}'))


def _edition(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


CALLS = (files, read_file, save_file, new_file, include)
