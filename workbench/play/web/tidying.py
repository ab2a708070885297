"""The page's calls that rename and remove files. None loses a file, or leaves the folder."""

import os
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ....dsl.diagnostics import Diagnostic, LudexError, Report, printable
from ....dsl.format.unparse import quoted
from ....dsl.modules.files import SUFFIXES, display_name, real
from ....dsl.modules.loader import path_of
from ....dsl.source import Source, tidy
from ....dsl.syntax import ast
from ....dsl.syntax.cache import parse_once
from ...files import is_a_device, rules_files, sheets_beside
from ...scenarios.golden import golden_path
from .. import saves
from .files import contents, listed_file, save_file
from .state import ServerState

_REMOVED = Path(".removed")
_MOST_BYTES_IN_A_NAME = 200
# A folder is often handed on to somebody who has Windows, so its rules hold everywhere.
_SIGNS = re.compile(r'[<>:"/\\|?*]')


def rename(state: ServerState, name: str, stem: str) -> dict[str, str]:
    """The file keeps its folder and its suffix. Whatever names it is made to follow."""
    old = _entry(state, name)
    suffix = saves.SUFFIX if old.name.endswith(saves.SUFFIX) else old.suffix
    new = old.with_name(_fit_name(tidy(stem).strip().removesuffix(suffix), suffix))
    behind: list[str] = []
    if new.name != old.name:
        # Before it moves: where case does not count, its old name would still find it.
        users, companions = _users_of(state, old), _companions(old)
        _move(old, new)
        for path in companions:
            with suppress(LudexError):
                _move(path, path.with_name(new.stem + path.name.removeprefix(old.stem)))
        behind = [
            display_name(user)
            for user, uses in users.items()
            if not _repoint(state, new if user == old else user, uses, new.name)
        ]
        state.follow(old, new)
        state.reload()
    said = f" Its old name is still in {', '.join(behind)}." if behind else ""
    return {"name": display_name(new), "said": f"{old.name} is now {new.name}.{said}"}


def remove(state: ServerState, name: str) -> None:
    """Moves it to a folder from which it can be restored."""
    path = _entry(state, name)
    if state.lineup.names(path):
        raise _refusal(f'"{name}" is what `ludex serve` was started with, so it stays')
    if state.session and path == real(state.session.path):
        raise _refusal(f'"{name}" is the game on the table', "start or open another one first")
    _move(path, saves.unused(state.inside(_REMOVED / display_name(path.parent)) / path.name))
    state.include(display_name(path), False)


def removed(state: ServerState) -> list[str]:
    if not state.holds(_REMOVED):
        return []
    paths = (Path(folder, name) for folder, _, names in os.walk(_REMOVED) for name in names)
    return sorted(str(path.relative_to(_REMOVED)) for path in paths if path.name[0] != ".")


def restore(state: ServerState, name: str) -> str:
    """Under its own name, or the next free one."""
    if name not in removed(state):
        raise _refusal(f'no file called "{name}" has been removed')
    path = saves.unused(state.inside(Path(name).parent) / Path(name).name)
    _move(_REMOVED / name, path)
    return display_name(path)


def _entry(state: ServerState, name: str) -> Path:
    """A link is moved itself, and not what it leads to."""
    if state.inside(Path(name)) not in state.saved_games():
        listed_file(state, name)
    return state.inside(Path(name).parent) / Path(name).name


def _fit_name(stem: str, suffix: str) -> str:
    if not stem or stem.startswith("."):
        raise _refusal("a file's name cannot be empty or start with a dot")
    if _SIGNS.search(stem) or "\n" in stem or "\t" in stem or printable(stem) != stem:
        raise _refusal("a file's name is one line, with none of < > : \" / \\ | ? *")
    if is_a_device(stem):
        raise _refusal(f'Windows allows no file to be called "{stem}"')
    if len(stem.encode()) > _MOST_BYTES_IN_A_NAME:
        raise _refusal("that name is too long for a file")
    return stem + suffix


def _move(old: Path, new: Path) -> None:
    try:
        new.parent.mkdir(parents=True, exist_ok=True)
        for other in new.parent.iterdir():
            if other != old and tidy(other.name).casefold() == tidy(new.name).casefold():
                message = f'"{display_name(other)}" already exists'
                raise LudexError(Diagnostic("file-exists", message, None, "give another name"))
        old.rename(new)
    except OSError as error:
        raise _refusal(f'cannot move "{old.name}": {error.strerror}') from None


def _companions(path: Path) -> list[Path]:
    """Its transcripts and translations, unless a rules file of the same name shares them."""
    if any(each != path and each.exists() for each in map(path.with_suffix, SUFFIXES)):
        return []
    return [each for each in (golden_path(path), *sheets_beside([path])) if each.exists()]


def _users_of(state: ServerState, used: Path) -> dict[Path, list[ast.Text]]:
    users: dict[Path, list[ast.Text]] = {}
    for path in map(real, filter(state.holds, rules_files(state.folder))):
        with suppress(LudexError):
            source = Source(path.name, contents(state, str(path))["text"], path)
            uses = [x for x in parse_once(source, Report()).blocks if isinstance(x, ast.Use)]
            named = [x for use in uses for x in (use.module, use.companion)]
            if found := [x for x in named if isinstance(x, ast.Text) and path_of(x, path) == used]:
                users[path] = found
    return users


def _repoint(state: ServerState, user: Path, uses: list[ast.Text], name: str) -> bool:
    with suppress(LudexError):
        read = contents(state, str(user))
        if (text := read["text"]) == uses[0].span.source.text:
            for use in reversed(uses):
                path = PurePosixPath(use.text.replace("\\", "/")).with_name(name)
                text = text[: use.span.start] + quoted(str(path)) + text[use.span.end :]
            return bool(save_file(state, str(user), text, read["edition"]))
    return False


def _refusal(message: str, help: str | None = None) -> LudexError:
    return LudexError(Diagnostic("unwritable-file", message, None, help))


CALLS = (rename, remove, removed, restore)
