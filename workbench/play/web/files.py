"""The page's calls about the designer's own files: those in the folder that we started in."""

import hashlib
import os
from codecs import lookup
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from ....dsl import limits
from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.encoding.decoding import Decoded, decode, decoded, encoding_named_in, is_encoding
from ....dsl.encoding.doubts import refuse_guess
from ....dsl.format.unparse import quoted
from ....dsl.modules.files import display_name, is_rules, is_table, real
from ....dsl.pipeline import check_rules, files_of
from ...authoring.new import write_starter
from ...files import write_whole
from .. import saves
from .state import ServerState

Json = dict[str, Any]


def files(state: ServerState) -> Json:
    """A file's stamp changes when it is saved, and stays when it is renamed."""
    state.refresh()
    lineup, loaded = state.lineup, state.loaded
    stamps = {display_name(x): stamp for x in state.own_files() if (stamp := saves.stamp_of(x))}
    listed = [
        {
            "name": name,
            "stamp": str(stamps[name]) if name in stamps else None,
            "is_sheet": is_table(Path(name)),
            "in_game": name in lineup.added or real(name) in loaded,
            "is_gone": saves.is_gone(name),
            # A file that another one uses, or that the command line named, is there to stay.
            "is_optional": name in lineup.added
            or (not name.lower().endswith(".scenario") and real(name) not in loaded),
        }
        # Whatever has been added can be taken out, wherever it is or was.
        for name in dict.fromkeys([*stamps, *lineup.added])
    ]
    kinds = list(state.rules.kinds) if state.rules else []
    return {"folder": str(state.folder), "version": state.version, "files": listed, "kinds": kinds}


def read_file(state: ServerState, name: str) -> Json:
    """A rename is told by the stamp, so the page and the table both learn that of this version."""
    state.refresh()
    stamp = saves.stamp_of(own_file(state, name))
    return {**contents(state, name), "stamp": str(stamp)}


def contents(state: ServerState, name: str) -> Json:
    data = _bytes(own_file(state, name))
    return {"text": decode(data), "edition": _edition(data)}


def save_file(state: ServerState, name: str, text: str, edition: str) -> str:
    """`edition` is that of the file as the editor read it. Returns the new one."""
    path = own_file(state, name)
    old = _bytes(path)
    if _edition(old) != edition:
        message = f'"{name}" has been changed by another program since it was opened here'
        raise LudexError(Diagnostic("stale", message, None, "choose which version to keep"))
    if guess := unconfirmed_guess(path, text):
        refuse_guess(name, guess)
    new = (text.replace("\n", "\r\n") if b"\r" in old else text).encode()
    write_whole(path, new)
    return _edition(new)


def unconfirmed_guess(path: Path, text: str) -> Decoded | None:
    """How the file was read, if that was a guess and its edited text does not name it as right."""
    read, named = decoded(_bytes(path)), encoding_named_in(text)
    is_named = named and is_encoding(named) and lookup(named).name == lookup(read.encoding).name
    return read if read.is_guess and not is_named else None


def save_copy(state: ServerState, name: str, text: str) -> str:
    """Under that name if no file has it, or else under the next free one, which it returns."""
    path = saves.unused(state.inside(Path(name)))
    if not is_rules(path):
        raise _no_such_file(name)
    # Its folder may have gone with it.
    path = path if path.parent.is_dir() else saves.unused(state.folder / path.name)
    write_whole(path, text)
    return display_name(path)


def compare(state: ServerState, name: str, text: str) -> list[Json]:
    """The unsaved text and the file's, in stretches that are the same in both or are not."""
    mine, theirs = text.split("\n"), contents(state, name)["text"].split("\n")
    return [
        {"is_same": how == "equal", "mine": mine[a:b], "theirs": theirs[c:d]}
        for how, a, b, c, d in SequenceMatcher(None, mine, theirs).get_opcodes()
    ]


def new_file(state: ServerState, kind: str, name: str) -> str:
    """Writes a working component with a scenario, and adds it to the game."""
    (rules, targets), added = state.sound(), state.lineup.added
    home = rules.kinds[kind].span.source.path if kind in rules.kinds else None
    # It leans on no added file but one that declares its kind.
    is_added = bool(added) and home not in files_of(targets[:1])
    needed = [t for t in targets if t not in added or (is_added and home in files_of([t]))]
    path = write_starter(rules, kind, name, [saves.seen_from(state.folder, t) for t in needed])
    include(state, str(path), True)
    return str(path)


def include(state: ServerState, name: str, wanted: bool) -> None:
    """Adds a file to the game on the table, or takes an added one out."""
    if name not in state.lineup.added:
        name = display_name(listed_file(state, name))
        _refuse_another_game(state, name)
    state.include(name, wanted)


def _refuse_another_game(state: ServerState, name: str) -> None:
    ours, its = state.rules, check_rules([real(name)], warnings=False).rules
    if ours and its and its.span.source.path not in state.loaded:
        message = f'"{name}" is for {its.name}, and the game on the table is {ours.name}'
        help = f"to play it, start `ludex serve {quoted(name)}`"
        raise LudexError(Diagnostic("duplicate", message, None, help))


def targets_with(state: ServerState, path: Path) -> list[str]:
    """The game on the table if the file is part of it; else the file with what it uses."""
    if path in state.loaded:
        return list(state.targets)
    # A spreadsheet cannot say which game it is for.
    return [*state.targets, str(path)] if is_table(path) else [str(path)]


def listed_file(state: ServerState, name: str) -> Path:
    """A file of the editor's, or a spreadsheet."""
    path = state.inside(Path(name))
    return path if is_table(path) and os.path.isfile(path) else own_file(state, name)  # noqa: PTH113


def own_file(state: ServerState, name: str) -> Path:
    path = state.inside(Path(name))
    if not (is_rules(path) and os.path.isfile(path)):  # noqa: PTH113
        raise _no_such_file(name)
    return path


def _no_such_file(name: str) -> LudexError:
    message = f'there is no .rules or .scenario file "{name}" in this folder'
    return LudexError(Diagnostic("unreadable-file", message))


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


CALLS = (files, read_file, save_file, save_copy, compare, new_file, include)
