"""Which files are in the game on the table. A note in the folder remembers them between runs."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from attrs import evolve, frozen

from ....dsl.diagnostics import LudexError
from ....dsl.modules.files import display_name, real, shipped_modules
from ...files import write_whole
from .. import saves

NOTE = Path(".ludex-table.json")


@frozen
class Lineup:
    # By the command line.
    named: tuple[str, ...]
    # At the table.
    added: tuple[str, ...] = ()

    @classmethod
    def of(cls, save: saves.Save, named: int = 0) -> Self:
        """Unless it is known how many were named: its first rules, and the modules after them."""
        targets = save.targets
        files = (n for n, target in enumerate(targets) if n and target not in shipped_modules())
        named = named or next(files, len(targets))
        return cls(targets[:named], targets[named:])

    @property
    def missing(self) -> list[str]:
        """The game goes on without them, until they come back. It cannot do without the first."""
        return [target for target in (*self.named[1:], *self.added) if saves.is_gone(target)]

    @property
    def targets(self) -> tuple[str, ...]:
        missing = self.missing
        return tuple(target for target in (*self.named, *self.added) if target not in missing)

    def names(self, path: Path) -> bool:
        return path in map(real, self.named)

    def including(self, target: str, wanted: bool) -> Self:
        if not wanted:
            return evolve(self, added=tuple(each for each in self.added if each != target))
        is_in = target in self.added or self.names(real(target))
        return self if is_in else evolve(self, added=(*self.added, target))

    def renaming(self, old: Path, new: Path) -> Self:
        def renamed(targets: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(display_name(new) if real(t) == old else t for t in targets))

        return evolve(self, named=renamed(self.named), added=renamed(self.added))


def recall(named: tuple[str, ...]) -> tuple[Lineup, Path | None]:
    """The files that were last in a game of these rules, and that game's file if it was renamed."""
    match _notes().get(_key(named)):
        case {"files": [*files], "game": str(game)} if all(map(_is_a_path, [*files, game])):
            added = tuple(saves.from_here(Path(), file) for file in files)
            return Lineup(named, added), Path(game) if game else None
        case _:
            pass
    # With no note, the last game knows, whether or not it was finished.
    with suppress(LudexError):
        if path := saves.newest(saves.name_for(named)):
            last = Lineup.of(saves.read(path), len(named))
            if _key(last.named) == _key(named):
                return Lineup(named, last.added), None
    return Lineup(named), None


def is_note_damaged() -> bool:
    """None is ever written empty."""
    return NOTE.is_file() and not _notes()


def remember(lineup: Lineup, game: Path | None) -> None:
    """A folder in which there is nothing to remember gets no note."""
    is_usual = game is None or saves.number_of(game, saves.name_for(lineup.named))
    note = {
        "files": [saves.seen_from(Path(), target) for target in lineup.added],
        "game": "" if game is None or is_usual else game.as_posix(),
    }
    notes, key = _notes(), _key(lineup.named)
    if note != notes.get(key, {"files": [], "game": ""}):
        write_whole(NOTE, json.dumps({**notes, key: note}, indent=1) + "\n")


def _notes() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError, RecursionError):
        return {**json.loads(NOTE.read_bytes())} if NOTE.is_file() else {}
    return {}


def _key(named: tuple[str, ...]) -> str:
    return " + ".join(saves.seen_from(Path(), target) for target in named)


def _is_a_path(text: object) -> bool:
    return isinstance(text, str) and "\0" not in text
