"""The file of a game in progress: which rules to load, who sits where, and the game itself."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from attrs import frozen

from ...dsl.diagnostics import Diagnostic
from ...dsl.encoding.decoding import decode
from ...dsl.ir.rules import Rules
from ...dsl.modules.files import display_name, shipped_modules
from ...interpreter.errors import SavedGameError
from ...interpreter.game import SAVE_FORMAT, Game, Moment
from ..files import write_whole

FORMAT = 1
SUFFIX = ".save.json"
_LARGEST = 20_000_000
# Differs once a file has been written. None if there is no such file.
Stamp = tuple[int, int, int] | None


@frozen
class Save:
    path: Path
    # Modules, and files as they would be typed from here.
    targets: tuple[str, ...]
    edition: str
    seats: tuple[str, ...]
    over: bool
    # The text of `Game.save`.
    game: str
    # What it was started with, to compare with a command line before any rules are loaded.
    setup: Mapping[str, Any]

    def load(self, rules: Rules) -> Game:
        try:
            game = Game.load(rules, self.game, record=True)
        except SavedGameError as error:
            reason = error.diagnostics[0].message
            if self.edition == edition_of(rules):
                reason = "this saved game is damaged, or another version of Ludex saved it"
            # Which move failed is left unsaid, since it may have been another player's secret.
            raise refusal(self.path, reason) from None
        if len(self.seats) != len(game.position.players):
            raise refusal(self.path, "this saved game is damaged: it has the wrong number of seats")
        return game


class Writer:
    """Keeps the text of the history that it last wrote, so that a move adds only its own line."""

    def __init__(self) -> None:
        self._history = bytearray()
        # By number, each moment of that history and where its line ends.
        self._lines: list[tuple[Moment, int]] = []

    def write(self, path: Path, targets: Sequence[str], seats: Sequence[str], game: Game) -> None:
        new = list(takewhile(self._is_new, game.backwards()))[::-1]
        del self._lines[game.now.number + 1 - len(new) :]
        del self._history[self._lines[-1][1] if self._lines else 0 :]
        saved = game.saved([moment.command for moment in new])
        for moment, entry in zip(new, saved["history"], strict=True):
            self._history += f"{',' if self._lines else ''}\n   {json.dumps(entry)}".encode()
            self._lines.append((moment, len(self._history)))
        data: dict[str, Any] = {
            "format": FORMAT,
            "rules": [seen_from(path.parent, target) for target in targets],
            "edition": edition_of(game.rules),
            "seats": list(seats),
            "over": game.over,
            "game": {**saved, "history": []},
        }
        head, key, tail = json.dumps(data, indent=1).encode().rpartition(b'"history": [')
        write_whole(path, b"".join([head, key, self._history, b"\n  ", tail, b"\n"]))

    def _is_new(self, moment: Moment) -> bool:
        return moment.number >= len(self._lines) or self._lines[moment.number][0] is not moment


def read(path: Path) -> Save:
    """Raises SavedGameError."""
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST:
            raise refusal(path, "this is not a saved game")
        data: Any = json.loads(decode(path.read_bytes()))
    except OSError as error:
        raise refusal(path, f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise refusal(path, "this is not a saved game, or it is damaged") from None
    match data:
        case {"format": int(version)} if version > FORMAT:
            raise refusal(path, "this game was saved by a newer Ludex")
        case {"game": {"format": int(version)}} if version > SAVE_FORMAT:
            raise refusal(path, "this game was saved by a newer Ludex")
        case {
            "format": 1,
            "rules": [*targets],
            "edition": str(edition),
            "seats": [*seats],
            "over": bool(over),
            "game": {"setup": {**setup}} as game,
        } if targets and all(type(word) is str and "\0" not in word for word in (*targets, *seats)):
            here = tuple(_from_here(path.parent, target) for target in targets)
            return Save(path, here, edition, tuple(seats), over, json.dumps(game), setup)
        case _:
            raise refusal(path, "this is not a saved game, or it is damaged")


def refusal(path: Path, reason: str) -> SavedGameError:
    help = "the file is left as it is; --new starts a game in another file"
    return SavedGameError(Diagnostic("bad-save", f'cannot resume "{path}": {reason}', None, help))


def edition_of(rules: Rules) -> str:
    """A digest of the rules' text."""
    text = "\0".join(file.source.text for file in rules.files)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def stamp_of(path: Path) -> Stamp:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None


def name_for(targets: Sequence[str]) -> str:
    """What the saves of these rules are called, before any number and the suffix."""
    names = (t if _is_module(t) else Path(t).resolve().stem for t in targets)
    return "+".join(names)[:60]


def newest(name: str) -> Path | None:
    """The save of that name in the current folder that was last written."""
    pattern = re.compile(re.escape(name) + r"(?:~(\d+))?" + re.escape(SUFFIX))
    found = [
        (path.stat().st_mtime_ns, int(match[1] or 1), path)
        for path in Path().iterdir()
        if (match := pattern.fullmatch(path.name)) and path.exists()
    ]
    return max(found)[2] if found else None


def unused(path: Path) -> Path:
    """The path, or else the first free one of `name~2`, `name~3` and so on beside it."""
    return next(each for each in _numbered(path) if not os.path.lexists(each))


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    suffix = SUFFIX if path.name.endswith(SUFFIX) else path.suffix
    stem = re.sub(r"~\d+$", "", path.name.removesuffix(suffix))
    yield from (path.with_name(f"{stem}~{number}{suffix}") for number in count(2))


def seen_from(folder: Path, target: str) -> str:
    """A module's name, or a file's path from a folder, so that the two can be moved together."""
    if _is_module(target):
        return target
    try:
        relative = os.path.relpath(Path(target).resolve(), folder.resolve())
    except ValueError:  # On another drive.
        return Path(target).resolve().as_posix()
    return ("./" if relative in shipped_modules() else "") + Path(relative).as_posix()


def _from_here(folder: Path, target: str) -> str:
    return target if target in shipped_modules() else display_name((folder / target).resolve())


def _is_module(target: str) -> bool:
    return target in shipped_modules() and not Path(target).is_file()
