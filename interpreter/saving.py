"""Saved games: the set-up and everything done since, as JSON. Loading plays it all again.

So the format holds only the game's own words, and nothing of how this version runs them.
"""

import json
from typing import Any, Literal

from attrs import frozen
from cattrs import BaseValidationError, Converter, transform_error
from cattrs.strategies import configure_tagged_union

from ..dsl.diagnostics import Diagnostic, LudexError
from ..dsl.ir.rules import Rules
from . import commands as history
from .chance import stable_hash
from .errors import SavedGameError
from .game import Game, Moment
from .model.pieces import Piece
from .model.state import State
from .moves import Move
from .setup import SettingValue, Setup

FORMAT = 1


@frozen
class Played:
    action: str
    # A piece is its kind, its printed name and its copy; anything else is as a scenario writes it.
    arguments: tuple[str, ...]
    piece: str | None = None
    until: str | None = None


Saved = Played | history.Resume | history.Put | history.Set | history.Do


@frozen
class SavedGame:
    format: Literal[1]
    game: str
    setup: Setup
    history: tuple[Saved, ...]
    # A digest of the tracks on show and of who owns what, to notice rules that have changed.
    position: str


def save(game: Game) -> str:
    history = tuple(map(_saved, game.moments()))
    saved = SavedGame(FORMAT, game.rules.name, game.setup, history, _digest(game.state))
    return json.dumps(_converter.unstructure(saved), indent=1) + "\n"


def load(rules: Rules, text: str, record: bool) -> Game:
    saved = _read(text)
    if saved.game != rules.name:
        raise _refusal(f"this is a game of {saved.game}, not of {rules.name}")
    setup, (start, *deeds) = saved.setup, saved.history
    assert isinstance(start, history.Resume)
    try:
        game = Game(
            rules, setup.players, setup.seed, setup.settings,
            deals=setup.deals, until=start.until, record=record,
        )  # fmt: skip
        for deed in deeds:
            if isinstance(deed, Played):
                game.play(_move(game, deed), deed.until)
            elif isinstance(deed, history.Resume):
                game.resume(deed.until)
            else:
                game.apply(deed)
    except LudexError as error:
        raise _refusal(_CHANGED, error.diagnostics[0].message) from None
    if _digest(game.state) != saved.position:
        raise _refusal(_CHANGED, "its moves now lead to a different position")
    return game


_CHANGED = "this game was saved under other rules, and does not play the same under these"


def _read(text: str) -> SavedGame:
    try:
        data: Any = json.loads(text)
        version = data["format"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise _refusal("this is not a saved game, or it is damaged") from None
    if type(version) is int and version > FORMAT:
        raise _refusal(
            f"this game was saved by a newer Ludex, in format {version}", "upgrade Ludex"
        )
    try:
        saved = _converter.structure(data, SavedGame)
    except BaseValidationError as error:
        raise _refusal("this saved game is damaged", transform_error(error)[0]) from None
    if not (saved.history and isinstance(saved.history[0], history.Resume)):
        raise _refusal("this saved game is damaged", "its history has no start")
    return saved


def _saved(moment: Moment) -> Saved:
    deed = moment.deed
    if not isinstance(deed, history.Play):
        return deed
    return _played(moment.state, deed.move, deed.until)


def _played(s: State, move: Move, until: str | None) -> Played:
    arguments = tuple(_word(s, argument) for argument in move.arguments)
    return Played(move.action, arguments, move.piece and _word(s, move.piece), until)


def _word(s: State, value: Any) -> str:
    if isinstance(value, Piece):
        return f"{value.face.component.kind} {value.name} #{value.copy}"
    if isinstance(value, list | tuple | range):
        return "(" + ", ".join(_word(s, item) for item in value) + ")"  # pyright: ignore
    return value if isinstance(value, str) else s.show(value)


def _move(game: Game, played: Played) -> Move:
    for move in game.legal_moves():
        if move.action == played.action and _played(game.state, move, played.until) == played:
            return move
    raise _refusal(f"{played.action} {' '.join(played.arguments)} is no longer a legal move")


def _digest(s: State) -> str:
    """Zeros are left out, so that a track which a later release adds changes nothing."""
    tracks = [
        f"{gauge.label(player)}={_word(s, value)}"
        for gauge in s.program.gauges.values()
        for player in ([0] if gauge.shared else s.players)
        if gauge.track.shown and (value := s.tracks[gauge.first + player])
    ]
    pieces = [f"{spot.owner}:{_word(s, piece)}" for piece, spot in s.spots.items() if spot.owner]
    return f"{stable_hash(*sorted(tracks), *sorted(pieces)):016x}"


def _refusal(message: str, help: str | None = None) -> SavedGameError:
    return SavedGameError(Diagnostic("bad-save", message, None, help))


def _exactly(*types: type) -> Any:
    """By default cattrs would turn 3.9 into 3, and "false" into true."""

    def check(value: Any, _: Any) -> Any:
        if type(value) not in types:
            raise TypeError(f"{value!r} is of the wrong type")
        return value

    return check


def _place(value: Any, _: Any) -> Any:
    if isinstance(value, list) and len(value) in (2, 3):  # pyright: ignore[reportUnknownArgumentType]
        return _converter.structure(value, tuple[int, ...])
    return _exactly(int, type(None))(value, None)


_converter = Converter(forbid_extra_keys=True, omit_if_default=True)
_converter.register_structure_hook(int, _exactly(int))
_converter.register_structure_hook(str, _exactly(str))
_converter.register_structure_hook(SettingValue, _exactly(bool, int, str))
_converter.register_structure_hook(history.Place | None, _place)
configure_tagged_union(
    Saved, _converter, tag_generator=lambda sort: sort.__name__.lower(), tag_name="do"
)
