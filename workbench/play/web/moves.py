"""The page's calls about the game."""

import re
from typing import Any

from attrs import evolve

from ....dsl import limits
from ....dsl.diagnostics import Diagnostic, LudexError
from ....interpreter.errors import refusal
from ....interpreter.game import Move, commands
from .. import export
from ..ending import ending_of
from ..log import Change, causes_of, log_of
from ..offers import previewed, question_of, text_of
from ..previews import Outcome, Previews
from ..session import Session
from ..typed import typed_move
from ..view import view_of
from .drawings import printing_of
from .phrases import glossary_of
from .state import ServerState

Json = dict[str, Any]
_LATEST_NEWS = 80
_FARTHEST_PLACE = 1_000


def glance(state: ServerState, version: str) -> Json | None:
    """All that the page draws; None if the page already has this version."""
    state.refresh()
    if version == state.version:
        return None
    try:
        game, faults = state.session and _game(state.session), ()
    except LudexError as error:
        # A rule that only the drawing reads must not keep the rest of the page from working.
        game, faults = None, error.diagnostics
    return {
        "version": state.version,
        "notice": state.notice,
        "mistakes": [*state.mistakes, *faults],
        "is_held_up": state.is_held_up or bool(faults),
        "game": game,
    }


def table(state: ServerState, version: str) -> Json | None:
    """The same, with every offer previewed."""
    sent, session = glance(state, version), state.session
    if sent and session and sent["game"] and (question := sent["game"]["question"]):
        offers = previewed(session.game, session.viewer, question.offers, session.language)
        sent["game"]["question"] = evolve(question, offers=offers)
    return sent


def outcomes(state: ServerState, version: str, indices: list[Any]) -> list[Outcome] | None:
    """Of some of the offers; None if the table has changed since."""
    if version != state.version:
        return None
    session = state.seated()
    moves = [_offered(session, index) for index in indices[: limits.LISTED_MOVES]]
    if not moves:
        return []
    previews = Previews(session.game.position, session.viewer, session.language)
    return list(map(previews.outcome, moves))


def _offered(session: Session, index: object) -> Move:
    moves = session.game.legal_moves()
    if (
        session.game.player != session.viewer
        or type(index) is not int
        or not 0 <= index < len(moves)
    ):
        raise refusal("that move is not on offer")
    return moves[index]


def _game(session: Session) -> Json:
    game, viewer, language = session.game, session.viewer, session.language
    return {
        "view": view_of(game, viewer, language),
        "question": question_of(game, viewer, language),
        "news": log_of(game, viewer, session.reasons, most=_LATEST_NEWS, language=language),
        "ending": ending_of(game, viewer, language),
        "seats": session.seats,
        "player": game.player,
        "awaited": session.awaited,
        "can_undo": session.can_undo,
        "glossary": glossary_of(game.rules, language),
        "printing": printing_of(game.rules, language),
    }


def move(state: ServerState, version: str, index: int) -> None:
    with state.changing(version) as session:
        session.play(_offered(session, index))


def move_in_words(state: ServerState, version: str, line: str) -> None:
    with state.changing(version) as session:
        if session.game.player != session.viewer:
            raise refusal("that move is not on offer")
        session.play(typed_move(session.game, session.viewer, line, language=session.language))


def words(state: ServerState, index: int) -> str:
    session = state.seated()
    return text_of(session.game, session.viewer, _offered(session, index), session.language)


def undo(state: ServerState, version: str) -> None:
    with state.changing(version) as session:
        session.undo()


def take_screen(state: ServerState, version: str) -> None:
    with state.changing(version) as session:
        session.take_screen()


def hint(state: ServerState) -> int:
    session = state.seated()
    return session.game.legal_moves().index(session.hint())


def causes(state: ServerState, track: str) -> list[Change]:
    session = state.seated()
    return causes_of(session.game, session.viewer, track, session.language)


def keep(state: ServerState, name: str) -> str:
    return export.keep(state.seated(), name)


def pieces(state: ServerState) -> list[Json]:
    """Every component of the rules, wherever its copies may be."""
    components = state.seated().game.rules.components
    listed = [
        {"kind": c.kind, "name": c.name, "turns": bool(c.printed("covers"))} for c in components
    ]
    return sorted(listed, key=lambda piece: (piece["kind"], piece["name"]))


def put(state: ServerState, version: str, name: str, zone: str, place: list[Any]) -> None:
    with state.changing(version) as session:
        if len(place) > 3 or any(type(n) is not int or abs(n) > _FARTHEST_PLACE for n in place):
            raise _wrong("there is no such place")
        at = tuple(place) if len(place) > 1 else next(iter(place), None)
        session.do(commands.Put((name,), zone, at))


def set_track(state: ServerState, version: str, track: str, value: str) -> None:
    with state.changing(version) as session:
        # One word or number: a formula could work out what is hidden.
        if not (re.fullmatch(r"(P\d\.)?\w+", track) and re.fullmatch(r"-?\w+", value.strip())):
            raise _wrong("give a whole number, or one word")
        session.do(commands.Set(f"{track} = {value.strip()}"))


def _wrong(message: str) -> LudexError:
    return LudexError(Diagnostic("bad-setting", message))


CALLS = (
    glance,
    table,
    outcomes,
    move,
    move_in_words,
    words,
    undo,
    take_screen,
    hint,
    causes,
    keep,
    pieces,
    put,
    set_track,
)
