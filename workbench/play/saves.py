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

from attrs import asdict, frozen

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.encoding.decoding import decode
from ...dsl.ir.rules import Rules
from ...dsl.modules.files import display_name, exists, named, real, shipped_modules
from ...dsl.source import tidy
from ...interpreter.errors import SavedGameError
from ...interpreter.game import SAVE_FORMAT, Game, Moment
from ..files import write_whole
from .past import Cast, Luck, Past

FORMAT = 1
SUFFIX = ".save.json"
_LARGEST = 20_000_000
_WRONG_SEATS = "this saved game is damaged: it has the wrong number of seats"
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
    # As the file has them, if it does: they are needed only under other rules.
    cast: object
    luck: object

    @property
    def moves(self) -> int:
        return self.game.count('"do": "played"')

    def past(self) -> Past:
        """Raises SavedGameError."""
        from cattrs import BaseValidationError, structure

        try:
            saved = Game.read(self.game)
            cast, luck = structure(self.cast, Cast), structure(self.luck, list[tuple[int, Luck]])
        except (SavedGameError, BaseValidationError, TypeError):
            raise refusal(self.path, "this saved game is damaged") from None
        if len(self.seats) != saved.setup.players:
            raise refusal(self.path, _WRONG_SEATS)
        given = dict(luck)
        history = ((done, given.get(n, Luck())) for n, done in enumerate(saved.history))
        return Past(saved.setup, tuple(history), cast)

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
            raise refusal(self.path, _WRONG_SEATS)
        return game


class Writer:
    """Keeps the text of the history that it last wrote, so that a move adds only its own lines."""

    def __init__(self) -> None:
        self._history, self._luck = bytearray(), bytearray()
        # By number, each moment of that history and where its lines end in those two.
        self._lines: list[tuple[Moment, int, int]] = []

    def write(self, path: Path, targets: Sequence[str], seats: Sequence[str], game: Game) -> None:
        new = list(takewhile(self._is_new, game.backwards()))[::-1]
        del self._lines[game.now.number + 1 - len(new) :]
        _, history_end, luck_end = self._lines[-1] if self._lines else (None, 0, 0)
        del self._history[history_end:], self._luck[luck_end:]
        saved = game.saved([moment.command for moment in new])
        for moment, entry in zip(new, saved["history"], strict=True):
            _add_line(self._history, json.dumps(entry))
            if (luck := Luck.of(moment)) != Luck():
                _add_line(self._luck, json.dumps([moment.number, asdict(luck)]))
            self._lines.append((moment, len(self._history), len(self._luck)))
        data: dict[str, Any] = {
            "format": FORMAT,
            "rules": [seen_from(path.parent, target) for target in targets],
            "edition": edition_of(game.rules),
            "seats": list(seats),
            "over": game.over,
            "game": {**saved, "history": []},
        }
        text = json.dumps(data, indent=1).encode().removesuffix(b"\n}")
        head, key, tail = text.rpartition(b'"history": [')
        cast = json.dumps(asdict(Cast.of(game), recurse=False)).encode()
        chance = b',\n "cast": %b,\n "luck": [%b\n ]\n}\n' % (cast, self._luck)
        write_whole(path, b"".join([head, key, self._history, b"\n  ", tail, chance]))

    def _is_new(self, moment: Moment) -> bool:
        return moment.number >= len(self._lines) or self._lines[moment.number][0] is not moment


def _add_line(lines: bytearray, line: str) -> None:
    lines += f"{',' if lines else ''}\n   {line}".encode()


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
            here = tuple(from_here(path.parent, target) for target in targets)
            chance = data.get("cast", {}), data.get("luck", [])
            return Save(path, here, edition, tuple(seats), over, json.dumps(game), setup, *chance)
        case _:
            raise refusal(path, "this is not a saved game, or it is damaged")


def refusal(path: Path, reason: str) -> SavedGameError:
    help = "the file is left as it is; --new starts a game in another file"
    return SavedGameError(Diagnostic("bad-save", f'cannot resume "{path}": {reason}', None, help))


def follow_rename(path: Path, old: Path, new: Path) -> None:
    """Makes a save name a rules file by its new name. It stays as old as it was."""
    with suppress(LudexError, OSError):
        targets, status = read(path).targets, path.stat()
        if (renamed := display_name(old)) in targets:
            data = json.loads(decode(path.read_bytes()))
            data["rules"] = [
                seen_from(path.parent, str(new) if t == renamed else t) for t in targets
            ]
            write_whole(path, json.dumps(data, indent=1) + "\n")
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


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


def newest(name: str, also: Path | None = None) -> Path | None:
    """The one last written, of the saves of that name in the current folder and `also`."""
    numbers = {path: number for path in Path().iterdir() if (number := number_of(path, name))}
    numbers |= {also: 0} if also and also not in numbers else {}
    found = [(stamp[0], n, path) for path, n in numbers.items() if (stamp := stamp_of(path))]
    return max(found)[2] if found else None


def number_of(path: Path, name: str) -> int | None:
    """1 for the first save of that name, 2 for `name~2`. None if it is called something else."""
    match = re.fullmatch(re.escape(name) + r"(?:~(\d+))?" + re.escape(SUFFIX), str(path))
    return int(match[1] or 1) if match else None


def unused(path: Path) -> Path:
    """The path, or else the first free one of `name~2`, `name~3` and so on beside it."""
    return next(each for each in numbered(path) if not os.path.lexists(each))


def numbered(path: Path) -> Iterator[Path]:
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


def from_here(folder: Path, target: str) -> str:
    if target in shipped_modules():
        return target
    # A folder that has been to a Mac and back may spell its accents another way.
    is_there = exists(folder / target)
    return display_name(real(folder / target) if is_there else named(folder, tidy(target)))


def is_gone(target: str) -> bool:
    return target not in shipped_modules() and not exists(Path(target))


def _is_module(target: str) -> bool:
    return target in shipped_modules() and not Path(target).is_file()
