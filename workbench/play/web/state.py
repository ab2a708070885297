"""What the server holds: a table, kept in step with the rules files on disk."""

import os
import secrets
import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve

from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.ir.rules import Rules
from ....dsl.pipeline import check_rules
from ....interpreter.errors import SavedGameError
from ...files import sheets_beside
from .. import saves
from ..opening import Wish, open_table, start
from ..session import Session
from .draft import Draft
from .simulation import Simulations


class ServerState:
    """Raises LudexError if the game asked for cannot be had. Mistakes in the rules only wait."""

    def __init__(self, wish: Wish) -> None:
        self.folder = Path.cwd().resolve()
        self.key = secrets.token_hex(16)
        self.lock = threading.Lock()
        self.draft, self.simulations = Draft(), Simulations()
        self.wish = wish
        if wish.path:
            self.inside(wish.path)
        self.targets = wish.targets or saves.read(wish.path or Path()).targets
        # None until the rules have been sound once.
        self.session: Session | None = None
        self.mistakes: Sequence[Diagnostic] = ()
        self.notice = ""
        # Changes with the table, so that a click on an old page makes no move.
        self.version = ""
        self._stamps: dict[Path, saves.Stamp] = {}
        if rules := self._check():
            self._open(rules)
            self._carry_on()

    @property
    def added(self) -> tuple[str, ...]:
        """The files that joined the game at the table."""
        return self.targets[max(1, len(self.wish.targets)) :]

    def holds(self, path: Path) -> bool:
        """Whether a path, once its links are followed, is in the folder that we started in."""
        return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(self.folder)

    def inside(self, path: Path) -> Path:
        if not self.holds(path):
            message = f'"{path}" is outside the folder that `ludex serve` was started in'
            raise LudexError(Diagnostic("outside-folder", message))
        return Path(os.path.realpath(path))

    def seated(self) -> Session:
        if self.session is None:
            raise LudexError(Diagnostic("no-game", "there is no game until the rules are mended"))
        return self.session

    @contextmanager
    def changing(self, version: str) -> Generator[Session]:
        if version != self.version:
            raise LudexError(Diagnostic("stale", "the table has changed since; look again"))
        self.inside(self.seated().path)
        self.notice, self.version = "", secrets.token_hex(8)
        yield self.seated()

    def refresh(self) -> None:
        """Reloads the rules if a file has been saved, here or in any editor."""
        if any(saves.stamp_of(path) != stamp for path, stamp in self._stamps.items()):
            self.reload()

    def reload(self) -> None:
        self.notice = ""
        if (rules := self._check()) is None:
            return
        session = self.session
        try:
            if session is None:
                self._open(rules)
            else:
                session.language = self.wish.language_of(rules)
                if saves.edition_of(rules) != saves.edition_of(session.game.rules):
                    self.inside(session.path)
                    self.notice = session.reload(self.targets, rules)
        except LudexError as error:
            self.mistakes = error.diagnostics
        else:
            self._carry_on()

    def _open(self, rules: Rules) -> None:
        wish = evolve(self.wish, targets=self.targets)
        usual = None if wish.path else saves.newest(saves.name_for(wish.targets))
        if usual and not self.holds(usual):
            wish = evolve(wish, new=True)
        try:
            self.session, self.notice = open_table(wish)
        except SavedGameError as error:
            if wish.path:
                raise
            # Nobody named that file, so the designer gets a table all the same.
            self.session, started = start(wish, rules)
            refusal = error.diagnostics[0].message
            self.notice = f"Ludex {refusal}. That file is left as it is. {started}"
        if self.session.targets != self.targets:
            self.targets = self.session.targets
            self._check()

    def _carry_on(self) -> None:
        try:
            self.seated().carry_on()
        except LudexError as error:
            self.mistakes = error.diagnostics

    def _check(self) -> Rules | None:
        """The rules as they are on disk, if they are sound."""
        # Stamped before they are read, so that a save in between is not missed.
        before = {path: saves.stamp_of(path) for path in self._stamps}
        checked = check_rules(self.targets)
        self.mistakes, self.version = checked.diagnostics, secrets.token_hex(8)
        sources = [file.source for file in checked.rules.files] if checked.rules else []
        sources += [found.span.source for found in checked.diagnostics if found.span]
        paths = {*(source.path for source in sources if source.path), *map(Path, self.targets)}
        paths |= {*sheets_beside(paths if self.wish.language else ())}
        if checked.rules is None:
            # What is missing may come back, or turn up beside any of them.
            paths |= {*before, *(path.parent for path in paths)}
        self._stamps = {
            path: before[path] if path in before else saves.stamp_of(path) for path in paths
        }
        return None if checked.errors else checked.rules
