"""What the server holds: a table, kept in step with the rules files on disk."""

import os
import secrets
import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from attrs import evolve

from ....dsl.diagnostics import Diagnostic, LudexError, RulesError
from ....dsl.ir.rules import Rules
from ....dsl.modules.files import display_name, is_table, real, usable_in
from ....dsl.pipeline import check_rules, files_of
from ....interpreter.errors import PlayError, SavedGameError, SetupError
from ...files import rules_files, sheets_beside
from ...options import Options
from .. import saves
from ..opening import Wish, has_rules, reopen, start, wished_save
from ..session import Session
from .draft import Draft
from .lineup import NOTE, Lineup, is_note_damaged, recall, remember
from .simulation import Simulations


class ServerState:
    """Raises LudexError if the command line is at fault. Mistakes in the rules only wait."""

    def __init__(self, wish: Wish) -> None:
        self.folder = Path.cwd().resolve()
        self.key = secrets.token_hex(16)
        self.lock = threading.Lock()
        self.draft, self.simulations = Draft(), Simulations()
        self.wish = wish
        # None until some rules have started a game.
        self.session: Session | None = None
        # The last rules that had no mistake, with the files that they came from.
        self._sound: tuple[Rules, tuple[str, ...]] | None = None
        # Every file of the game as it is on disk, sound or not.
        self.loaded: set[Path] = set()
        self.notice = ""
        # Changes with the table, so that a click on an old page makes no move.
        self.version = ""
        self._stamps: dict[Path, saves.Stamp] = {}
        # What the checker found; why sound rules are not on the table; why a bot cannot move.
        self._found: Sequence[Diagnostic] = ()
        self._unplayable: Sequence[Diagnostic] = ()
        self._stuck: Sequence[Diagnostic] = ()
        self._is_playable = False
        # The save is the game to go on with, as soon as the rules allow.
        self.lineup, self._save = self._as_it_was_left()
        try:
            self._bring_up_to_date()
        except (RulesError, PlayError, SetupError) as error:
            # An option may be at odds with an added file, which only the page can take out.
            if isinstance(error, SetupError) and not self.lineup.added:
                raise
            self._unplayable = error.diagnostics

    @property
    def targets(self) -> tuple[str, ...]:
        return self.lineup.targets

    @property
    def rules(self) -> Rules | None:
        """What a new game would be played under."""
        return self._sound[0] if self._sound else None

    @property
    def mistakes(self) -> list[Diagnostic]:
        return [*self._found, *self._unplayable, *self._stuck]

    @property
    def is_held_up(self) -> bool:
        """By a mistake in the rules, as against one in their scenarios."""
        return not self._is_playable or bool(self._unplayable or self._stuck)

    def holds(self, path: Path) -> bool:
        """Whether a path, once its links are followed, is in the folder that we started in."""
        return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(self.folder)

    def inside(self, path: Path) -> Path:
        if not self.holds(path):
            message = f'"{path}" is outside the folder that `ludex serve` was started in'
            raise LudexError(Diagnostic("outside-folder", message))
        return Path(os.path.realpath(path))

    def own_files(self) -> list[Path]:
        """Rules and scenarios; then the spreadsheets that are in the game, or lie at hand."""
        at_hand = (self.folder / name for name in usable_in(self.folder))
        sheets = {*self.loaded, *filter(_may_hold_components, at_hand)}
        return [*filter(self.holds, [*rules_files(self.folder), *sorted(filter(is_table, sheets))])]

    def saved_games(self) -> set[Path]:
        """With those beside a game which the command line named, that are named after it."""
        paths = {*self.folder.glob(f"*{saves.SUFFIX}")}
        for game in filter(None, [self.wish.path, self.session and self.session.path]):
            paths |= {game, *takewhile(Path.exists, saves.numbered(game))}
        return {real(path) for path in paths if self.holds(path) and path.is_file()}

    def seated(self) -> Session:
        if self.session is None:
            raise _no_game()
        return self.session

    def sound(self) -> tuple[Rules, tuple[str, ...]]:
        if self._sound is None:
            raise _no_game()
        return self._sound

    @contextmanager
    def changing(self, version: str) -> Generator[Session]:
        if version != self.version:
            raise LudexError(Diagnostic("stale", "the table has changed since; look again"))
        self._turn_over()
        session = self.seated()
        self.inside(session.path)
        try:
            yield session
        except PlayError as error:
            # The person's move was made, and the table is left waiting for one that cannot be.
            if session.game.player not in session.people:
                self._stuck = error.diagnostics
            raise
        self._stuck = ()

    def start(self, options: Options, seats: Sequence[str]) -> None:
        """A new game. The last one stays in its file."""
        self._turn_over()
        rules, targets = self.sound()
        self.session, self.notice = start(evolve(self.wish, options=options), rules, seats, targets)
        self._save, self._unplayable = None, ()
        self._carry_on()

    def resume(self, save: saves.Save) -> None:
        """A saved game, with the files that it was played with."""
        save.past()
        # The next run goes on with the game that was written last.
        with suppress(OSError):
            save.path.touch()
        named = len(self.wish.targets) if has_rules(save, self.wish) else 0
        lineup = Lineup.of(save, named)
        before = self.lineup if named else recall(lineup.named)[0]
        self.lineup, self._save = lineup, save
        self.wish = Wish(self.lineup.named, bots=self.wish.bots, language=self.wish.language)
        self.session = self._sound = None
        self.reload()
        if left_out := [each for each in before.targets if each not in lineup.targets]:
            self.notice += f" It is played without {', '.join(left_out)}."

    def include(self, target: str, wanted: bool) -> None:
        self.lineup = self.lineup.including(target, wanted)
        self.reload()

    def follow(self, old: Path, new: Path) -> None:
        """A rules file or a saved game has been renamed."""
        for game in self.saved_games() - {self.session and real(self.session.path)}:
            saves.follow_rename(game, old, new)
        self.lineup = self.lineup.renaming(old, new)
        self.wish = evolve(self.wish, targets=self.lineup.named)
        if self.session and real(self.session.path) == old:
            self.session.path = Path(display_name(new))

    def refresh(self) -> None:
        """Reloads the rules if a file has been saved or renamed, here or in any other program."""
        changed = {path: was for path, was in self._stamps.items() if saves.stamp_of(path) != was}
        # A file that has been renamed has kept its stamp.
        if gone := {was: path for path, was in changed.items() if was and not path.exists()}:
            for path in self.own_files():
                if (stamp := saves.stamp_of(path)) and stamp in gone:
                    self.follow(gone.pop(stamp), path)
        if changed:
            self.reload()

    def reload(self) -> None:
        self.notice, self._unplayable = "", ()
        try:
            self._bring_up_to_date()
        except LudexError as error:
            self._unplayable = error.diagnostics

    def _as_it_was_left(self) -> tuple[Lineup, saves.Save | None]:
        wish = self.wish
        if wish.path:
            self.inside(wish.path)
            if (save := wished_save(wish)) is None:
                return recall(wish.targets)[0], None
            is_its_own = has_rules(save, wish)
            lineup = Lineup.of(save, len(wish.targets)) if is_its_own else Lineup(wish.targets)
            self.wish = evolve(wish, targets=lineup.named)
            return lineup, save
        lineup, renamed = recall(wish.targets)
        if is_note_damaged():
            self.notice = f"{NOTE} is damaged, so see in Rules that the right files are ticked."
        try:
            save = wished_save(wish, renamed)
        except SavedGameError as error:
            save, self.notice = None, f"{self.notice} {_left_alone(error)}".lstrip()
        return lineup, save if save and self.holds(save.path) else None

    def _bring_up_to_date(self) -> None:
        targets, session = self.targets, self.session
        rules = self._check(targets)
        self._remember()
        if rules is None:
            return
        self._sound = rules, targets
        if session is None:
            self.session, said = self._open(rules, targets)
        else:
            session.language, said = self.wish.language_of(rules), ""
            is_edited = saves.edition_of(rules) != saves.edition_of(session.game.rules)
            if is_edited or targets != session.targets:
                self.inside(session.path)
                said = session.reload(targets, rules)
        gone = [f"{name} is gone, so it is out of the game." for name in self.lineup.missing]
        self.notice = " ".join(filter(None, [self.notice, *(gone if said else ()), said]))
        self._carry_on()

    def _open(self, rules: Rules, targets: tuple[str, ...]) -> tuple[Session, str]:
        if self._save is None:
            return start(self.wish, rules, targets=targets)
        try:
            return reopen(self._save, targets, rules, self.wish)
        except SavedGameError as error:
            if self.wish.path:
                raise
            # The command line did not name that file, so the designer gets a table all the same.
            session, started = start(self.wish, rules, targets=targets)
            return session, f"{_left_alone(error)} {started}"

    def _carry_on(self) -> None:
        self._stuck = ()
        try:
            self.seated().carry_on()
        except LudexError as error:
            self._stuck = error.diagnostics
        self._remember()

    def _remember(self) -> None:
        """A game that the command line named keeps its own files. A note is not worth a refusal."""
        if not self.wish.path and self.holds(NOTE):
            game = self.session or self._save
            with suppress(LudexError):
                remember(self.lineup, game.path if game else None)

    def _turn_over(self) -> None:
        self.notice, self.version = "", secrets.token_hex(8)

    def _check(self, targets: tuple[str, ...]) -> Rules | None:
        """The rules as they are on disk, if they can be played."""
        # Stamped before they are read, so that a save in between is not missed.
        listed = {*map(real, (*self.lineup.named, *self.lineup.added))}
        before = {path: saves.stamp_of(path) for path in {*self._stamps, *listed}}
        missed = [_missed(each, each in self.lineup.added) for each in self.lineup.missing]
        checked = check_rules(targets)
        self._found, self._is_playable = [*checked.diagnostics, *missed], checked.is_playable
        self.version = secrets.token_hex(8)
        files = checked.rules.files if checked.rules else ()
        self.loaded = {f.source.path for f in files if f.source.path} or set(files_of(targets))
        sources = [found.span.source for found in checked.diagnostics if found.span]
        paths = self.loaded | listed | {source.path for source in sources if source.path}
        paths |= {*sheets_beside(paths if self.wish.language else ())}
        if checked.rules is None:
            # What is missing may come back, or turn up beside any of them.
            paths |= {*before, *(path.parent for path in paths)}
        self._stamps = {
            path: before[path] if path in before else saves.stamp_of(path) for path in paths
        }
        return checked.rules if checked.is_playable else None


def _no_game() -> LudexError:
    return LudexError(Diagnostic("no-game", "there is no game until the rules are mended"))


def _may_hold_components(sheet: Path) -> bool:
    """It is no translation, as `tiles.pl.csv` is, and no lock that a spreadsheet program left."""
    return len(sheet.suffixes) == 1 and not sheet.name.startswith(("~$", "."))


def _missed(target: str, is_ticked: bool) -> Diagnostic:
    message = f'"{target}" is gone, so the game goes on without it'
    way_out = "untick it" if is_ticked else "start `ludex serve` again without it"
    return Diagnostic("unknown-module", message, None, f"put it back, or {way_out}", "warning")


def _left_alone(error: SavedGameError) -> str:
    return f"Ludex {error.diagnostics[0].message}. That file is left as it is."
