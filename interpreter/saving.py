"""Saved games: the set-up and everything done since, as JSON. Loading plays it all again.

So the format holds only the game's own words, and nothing of how this version runs them.
"""

import json
from collections.abc import Sequence
from typing import Any, Literal

from attrs import frozen
from cattrs import BaseValidationError, Converter, transform_error
from cattrs.strategies import configure_tagged_union

from ..dsl.diagnostics import Diagnostic
from .commands import SAVE_FORMAT, Command, Portable, Resume, portable, word_for
from .errors import SavedGameError
from .model.catalog import label, stable_hash
from .model.pieces import Place
from .model.state import State
from .setup import SettingValue, Setup


@frozen
class SavedGame:
    format: Literal[1]
    game: str
    setup: Setup
    history: tuple[Portable, ...]
    # A digest of the tracks on show and of who owns what, to notice rules that have changed.
    position: str

    @property
    def first_stop(self) -> str | None:
        start = self.history[0]
        return start.until if isinstance(start, Resume) else None


def write(game: str, setup: Setup, history: Sequence[Command], s: State) -> str:
    return json.dumps(as_data(game, setup, history, s), indent=1) + "\n"


def as_data(game: str, setup: Setup, history: Sequence[Command], s: State) -> dict[str, Any]:
    saved = SavedGame(SAVE_FORMAT, game, setup, tuple(map(portable, history)), digest(s))
    return _converter.unstructure(saved)


def read(text: str, game: str | None = None) -> SavedGame:
    try:
        data: Any = json.loads(text)
        version = data["format"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise _refusal("this is not a saved game, or it is damaged") from None
    if type(version) is int and version > SAVE_FORMAT:
        raise _refusal(
            f"this game was saved by a newer Ludex, in format {version}", "upgrade Ludex"
        )
    try:
        saved = _converter.structure(data, SavedGame)
    except BaseValidationError as error:
        raise _refusal("this saved game is damaged", transform_error(error)[0]) from None
    if not (saved.history and isinstance(saved.history[0], Resume)):
        raise _refusal("this saved game is damaged", "its history has no start")
    if game not in (None, saved.game):
        raise _refusal(f"this is a game of {saved.game}, not of {game}")
    return saved


def digest(s: State) -> str:
    """Zeros are left out, so that a track which a later release adds changes nothing."""
    tracks = [
        f"{label(name, player)}={word_for(value)}"
        for (name, player), value in s.tracks.items()
        if value and player <= len(s.players) and s.catalog.rules.tracks[name].shown
    ]
    pieces = [f"{now.owner}:{word_for(piece)}" for piece, now in s.placements.items() if now.owner]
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
_converter.register_structure_hook(Place | None, _place)
configure_tagged_union(
    Portable, _converter, tag_generator=lambda sort: sort.__name__.lower(), tag_name="do"
)
