"""Starts a game or resumes one, and never writes over a game that it did not resume."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import Factory, frozen

from ...dsl.diagnostics import Diagnostic, LudexError, plural
from ...dsl.ir.rules import Rules
from ...dsl.pipeline import load_rules
from ...dsl.translation import ENGLISH, Language, load_language
from ...interpreter.errors import SetupError
from ...interpreter.game import Game
from ..options import Options
from ..playtest.bots.table import BOTS, usual_bot
from . import saves
from .replay import replayed
from .session import AS_IT_WAS, AUTOMATIC, PERSON, Session, seats_for

_SEEDS = 1_000_000


@frozen
class Wish:
    """The game that a command line asks for."""

    targets: tuple[str, ...]
    options: Options = Factory(Options)
    people: int | None = None
    bots: str | None = None
    path: Path | None = None
    new: bool = False
    language: str | None = None

    def language_of(self, rules: Rules) -> Language:
        return load_language(rules, self.language) if self.language else ENGLISH

    @property
    def usual_path(self) -> Path:
        return Path(saves.name_for(self.targets) + saves.SUFFIX)


def open_table(wish: Wish) -> tuple[Session, str]:
    """The table, saved, and a line that says which game is on it. Bots may be left to move."""
    if (save := wished_save(wish)) is None:
        return start(wish, load_rules(*wish.targets))
    targets = save.targets if has_rules(save, wish) else wish.targets
    if missing := [t for t in targets if saves.is_gone(t)]:
        raise saves.refusal(save.path, f'its rules file "{missing[0]}" is gone')
    return _resume(save, targets, load_rules(*targets), wish)


def wished_save(wish: Wish, also: Path | None = None) -> saves.Save | None:
    """The game to go on with, if any. `also` is a save of these rules under a name of its own."""
    if wish.path is None:
        path = None if wish.new else saves.newest(saves.name_for(wish.targets), also)
        save = saves.read(path) if path else None
        is_wanted = save and not save.over and has_rules(save, wish) and _is_wished(save, wish)
        return save if is_wanted else None
    if not os.path.lexists(wish.path):
        return None
    help = "name another file with --save"
    if wish.new:
        raise LudexError(Diagnostic("file-exists", f'"{wish.path}" already exists', None, help))
    save = saves.read(wish.path)
    if not _is_wished(save, wish):
        message = f'"{wish.path}" holds a game with other players or settings'
        raise LudexError(Diagnostic("bad-save", message, None, f"leave them out, or {help}"))
    return save


def start(
    wish: Wish, rules: Rules, seats: Sequence[str] = (), targets: tuple[str, ...] = ()
) -> tuple[Session, str]:
    """A new game. Without `seats`, people take the first ones.

    `targets` are those of `rules`, if the table has added to the wished ones.
    """
    options, path = wish.options, saves.unused(wish.path or wish.usual_path)
    seed = secrets.randbelow(_SEEDS) if options.seed is None else options.seed
    players = options.players
    if players is None and wish.people in rules.seats:
        players = wish.people
    game = Game(rules, players, seed, options.settings, record=True)
    seated = tuple(seats) or _seats(game, wish.people, wish.bots)
    session = Session(targets or wish.targets, game, seated, path, wish.language_of(rules))
    session.save()
    return session, f"A new game, saved after every move in {path}."


def reopen(
    save: saves.Save, targets: tuple[str, ...], rules: Rules, wish: Wish
) -> tuple[Session, str]:
    """As much of a saved game as these rules allow, where `open_table` wants all or nothing."""
    if save.edition == saves.edition_of(rules) or not has_rules(save, wish):
        return _resume(save, targets, rules, wish)
    _refuse_strangers(save)
    past = save.past()
    replay, path = replayed(past, rules), saves.unused(save.path)
    seats, whole = seats_for(replay.game, save.seats), past if replay.losses else None
    session = Session(targets, replay.game, seats, path, wish.language_of(rules), whole=whole)
    session.save()
    said = [f"The rules have changed since {save.path} was saved, so it is left as it is."]
    said += [*replay.losses, AS_IT_WAS] if whole else ["Its moves were replayed."]
    return session, " ".join([*said, f"The game goes on in {path}."])


def _refuse_strangers(save: saves.Save) -> None:
    if strangers := set(save.seats) - {PERSON, AUTOMATIC, *BOTS}:
        raise saves.refusal(save.path, f'this Ludex has no bot called "{min(strangers)}"')


def _resume(
    save: saves.Save, targets: tuple[str, ...], rules: Rules, wish: Wish
) -> tuple[Session, str]:
    game = save.load(rules)
    _refuse_strangers(save)
    language = wish.language_of(game.rules)
    if save.edition == saves.edition_of(game.rules):
        return Session(targets, game, save.seats, save.path, language), f"Resumed from {save.path}."
    session = Session(targets, game, save.seats, saves.unused(save.path), language)
    session.save()
    return session, (
        f"The rules have changed since {save.path} was saved, so it is left as it is. "
        f"Its moves lead to the same position, and the game goes on in {session.path}."
    )


def has_rules(save: saves.Save, wish: Wish) -> bool:
    """A game may have gained files at the table, which a resumed one keeps."""
    here = Path()
    wished = [saves.seen_from(here, target) for target in wish.targets]
    return wished == [saves.seen_from(here, target) for target in save.targets][: len(wished)]


def _is_wished(save: saves.Save, wish: Wish) -> bool:
    """Whether the command line says nothing against this game."""
    options, setup = wish.options, save.setup
    settings = setup.get("settings")
    saved: dict[str, Any] = settings if isinstance(settings, dict) else {}  # pyright: ignore
    return (
        options.players in (None, setup.get("players"))
        and options.seed in (None, setup.get("seed", 0))
        and all(str(saved.get(k)).lower() == str(v).lower() for k, v in options.settings.items())
        and wish.people in (None, save.seats.count(PERSON))
        and (wish.bots is None or set(save.seats) <= {PERSON, AUTOMATIC, wish.bots})
    )


def _seats(game: Game, people: int | None, bot: str | None) -> tuple[str, ...]:
    """People take the first seats that the rules do not play themselves."""
    automatic = game.position.automatic()
    free = [player for player in game.position.players if player not in automatic]
    if people is not None and not 0 <= people <= len(free):
        message = f"this game has {plural(len(free), 'seat')} for people, not {people}"
        raise SetupError(Diagnostic("bad-setting", message))
    taken = free[: 1 if people is None else people]
    return tuple(
        PERSON if player in taken else (bot or usual_bot()) if player in free else AUTOMATIC
        for player in game.position.players
    )
