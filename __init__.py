"""Board-game rules as data. The names in `__all__` are the whole public API: see docs/api.md."""

# Nothing is imported at the top: pytest loads this file outside its package.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dsl.diagnostics import Diagnostic, LudexError, RulesError
    from .dsl.pipeline import load_rules
    from .interpreter.errors import IllegalMove, PlayError, SavedGameError, SetupError
    from .interpreter.game import Game
    from .interpreter.model.moves import Move

__all__ = [
    "Diagnostic",
    "Game",
    "IllegalMove",
    "LudexError",
    "Move",
    "PlayError",
    "RulesError",
    "SavedGameError",
    "SetupError",
    "load_rules",
]
_HOMES = ("dsl.diagnostics", "dsl.pipeline", "interpreter.errors", "interpreter.game")


def __getattr__(name: str) -> object:
    from importlib import import_module

    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f".{home}", __name__), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
