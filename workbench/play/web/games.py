"""The page's calls that put another game on the table: a new one, or one that was saved."""

import re
from pathlib import Path
from typing import Any

from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.english import meaning
from ....dsl.ir.rules import Rules, Setting
from ....dsl.modules.files import display_name, real
from ....dsl.translation import ENGLISH
from ....interpreter.errors import SavedGameError
from ...options import Options, written
from ...playtest.bots.table import BOTS, usual_bot
from .. import saves
from ..session import AUTOMATIC, PERSON
from .state import ServerState

Json = dict[str, Any]


def choices(state: ServerState) -> Json:
    """What a new game may be started with."""
    (rules, _), session = state.sound(), state.session
    given = session.game.setup.settings if session else {}
    language = session.language if session else ENGLISH
    settings = [
        {
            "name": name,
            "meaning": language.text(meaning(setting.span)),
            "options": _options(rules, setting),
            "value": "" if given.get(name) is None else written(given[name]),
        }
        for name, setting in rules.settings.items()
    ]
    sitters = list(dict.fromkeys([PERSON, usual_bot(), *BOTS]))
    seats = session.seats if session else [PERSON]
    return {"players": list(rules.seats), "seats": seats, "sitters": sitters, "settings": settings}


def new_game(state: ServerState, version: str, seats: list[Any], seed: str, settings: Json) -> None:
    """Whatever the version: the page may not yet have seen what a file just saved has done."""
    if not all(seat in (PERSON, AUTOMATIC, *BOTS) for seat in seats):
        raise LudexError(Diagnostic("bad-setting", "each seat is for a person or a bot"))
    if not re.fullmatch(r"(-?[0-9]{1,9})?", seed.strip()):
        raise LudexError(Diagnostic("bad-setting", "the seed is a whole number"))
    state.start(Options(len(seats), int(seed) if seed.strip() else None, settings), seats)


def games(state: ServerState) -> list[Json]:
    """The folder's saved games, the latest first. Nothing is told that a player may not know."""
    current = state.session and real(state.session.path)
    listed = [
        {"name": display_name(path), "time": stamp[0] // 10**6, "is_current": path == current}
        | _summary(path)
        for path in state.saved_games()
        if (stamp := saves.stamp_of(path))
    ]
    return sorted(listed, key=lambda game: (game["time"], game["name"]), reverse=True)


def open_game(state: ServerState, version: str, name: str) -> None:
    """Whatever the version: it does not depend on the table, and twice is the same as once."""
    if state.inside(Path(name)) not in state.saved_games():
        raise saves.refusal(Path(name), "there is no such saved game")
    state.resume(saves.read(Path(name)))


def _summary(path: Path) -> Json:
    try:
        save = saves.read(path)
    except SavedGameError as error:
        return {"problem": error.diagnostics[0].message.rpartition('": ')[2]}
    return {"rules": save.targets, "seats": save.seats, "over": save.over, "moves": save.moves}


def _options(rules: Rules, setting: Setting) -> list[str]:
    match setting.type.base:
        case "truth":
            return ["true", "false"]
        case "name":
            return [each.name for each in rules.components if each.kind in setting.type.options]
        case _:
            return list(setting.type.options)


CALLS = (choices, new_game, games, open_game)
