"""The page's calls about the game."""

import re
from typing import Any

from attrs import evolve

from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.ir.rules import Rules, Setting
from ....interpreter.errors import refusal
from ....interpreter.game import commands
from ...options import Options
from ...playtest.bots.policies import BOTS
from .. import export
from ..log import Change, causes_of, news_of
from ..opening import start
from ..previews import question_of
from ..session import AUTOMATIC, PERSON, USUAL_BOT, Sitting
from ..view import view_of
from .state import Room

Json = dict[str, Any]
_LATEST_NEWS = 80
_FARTHEST_PLACE = 1_000


def table(room: Room, version: str) -> Json | None:
    """All that the page draws; None if the page already has this version."""
    room.refresh()
    if version == room.version:
        return None
    game = room.sitting and _game(room.sitting)
    return {"version": room.version, "notice": room.notice, "mistakes": room.mistakes, "game": game}


def _game(sitting: Sitting) -> Json:
    game, viewer = sitting.game, sitting.viewer
    return {
        "view": view_of(game, viewer),
        "question": question_of(game, viewer),
        "news": news_of(game, viewer, sitting.reasons)[-_LATEST_NEWS:],
        "seats": sitting.seats,
        "player": game.player,
        "awaited": sitting.awaited,
        "can_undo": sitting.can_undo,
    }


def move(room: Room, version: str, index: int) -> None:
    with room.changing(version) as sitting:
        moves = sitting.game.legal_moves()
        if sitting.game.player != sitting.viewer or not 0 <= index < len(moves):
            raise refusal("that move is not on offer")
        sitting.play(moves[index])


def undo(room: Room, version: str) -> None:
    with room.changing(version) as sitting:
        sitting.undo()


def take_screen(room: Room, version: str) -> None:
    with room.changing(version) as sitting:
        sitting.take_screen()


def hint(room: Room) -> int:
    sitting = room.seated()
    return sitting.game.legal_moves().index(sitting.hint())


def causes(room: Room, track: str) -> list[Change]:
    sitting = room.seated()
    return causes_of(sitting.game, sitting.viewer, track)


def keep(room: Room, name: str) -> str:
    return export.keep(room.seated(), name)


def pieces(room: Room) -> list[Json]:
    """Every component of the rules, wherever its copies may be."""
    components = room.seated().game.rules.components
    listed = [
        {"kind": c.kind, "name": c.name, "turns": bool(c.printed("covers"))} for c in components
    ]
    return sorted(listed, key=lambda piece: (piece["kind"], piece["name"]))


def put(room: Room, version: str, name: str, zone: str, place: list[Any]) -> None:
    with room.changing(version) as sitting:
        if len(place) > 3 or any(type(n) is not int or abs(n) > _FARTHEST_PLACE for n in place):
            raise _wrong("there is no such place")
        at = tuple(place) if len(place) > 1 else next(iter(place), None)
        sitting.do(commands.Put((name,), zone, at))


def set_track(room: Room, version: str, track: str, value: str) -> None:
    with room.changing(version) as sitting:
        # One word or number: a formula could work out what is hidden.
        if not (re.fullmatch(r"(P\d\.)?\w+", track) and re.fullmatch(r"-?\w+", value.strip())):
            raise _wrong("give a whole number, or one word")
        sitting.do(commands.Set(f"{track} = {value.strip()}"))


def choices(room: Room) -> Json:
    """What a new game may be started with."""
    sitting = room.seated()
    rules, setup = sitting.game.rules, sitting.game.setup
    settings = [
        {
            "name": name,
            "options": _options(rules, setting),
            "value": _text(setup.settings.get(name)),
        }
        for name, setting in rules.settings.items()
    ]
    seats = [PERSON, USUAL_BOT, *(bot for bot in BOTS if bot != USUAL_BOT)]
    return {"players": list(rules.seats), "sitters": seats, "settings": settings}


def new_game(room: Room, version: str, seats: list[Any], seed: str, settings: Json) -> None:
    with room.changing(version) as old:
        if not all(seat in (PERSON, AUTOMATIC, *BOTS) for seat in seats):
            raise _wrong("each seat is for a person or a bot")
        if not re.fullmatch(r"(-?[0-9]{1,9})?", seed.strip()):
            raise _wrong("the seed is a whole number")
        options = Options(len(seats), int(seed) if seed.strip() else None, settings)
        wish = evolve(room.wish, targets=old.targets, options=options, path=old.path)
        room.sitting, room.notice = start(wish, old.game.rules, seats)
        room.sitting.carry_on()


def _options(rules: Rules, setting: Setting) -> list[str]:
    match setting.type.base:
        case "truth":
            return ["true", "false"]
        case "name":
            return [each.name for each in rules.components if each.kind in setting.type.options]
        case _:
            return list(setting.type.options)


def _text(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _wrong(message: str) -> LudexError:
    return LudexError(Diagnostic("bad-setting", message))


CALLS = (
    table,
    move,
    undo,
    take_screen,
    hint,
    causes,
    keep,
    pieces,
    put,
    set_track,
    choices,
    new_game,
)
