"""The page's calls about the cookbook."""

from typing import Any

from ....dsl.diagnostics import Diagnostic, LudexError, suggestion
from ....dsl.modules.files import shipped_modules
from ...authoring.cookbook import Recipe, recipes
from ...authoring.new import write_recipe
from .files import include
from .state import ServerState

Json = dict[str, Any]


def cookbook(state: ServerState) -> list[Json]:
    """Those that fit the game on the table come first."""
    listed = [
        {
            "title": each.title,
            "name": each.name,
            "wish": each.wish,
            "words": each.words,
            "text": each.text,
            "modules": each.modules,
            "fits": _fits(each, state),
        }
        for each in _by_title().values()
    ]
    return sorted(listed, key=lambda each: not each["fits"])


def new_from_recipe(state: ServerState, title: str, name: str) -> str:
    """Writes a new file, and adds it to the game on the table if it is for that game."""
    if (recipe := _by_title().get(title)) is None:
        message = f'there is no recipe called "{title}"'
        raise LudexError(Diagnostic("unknown-name", message, None, suggestion(title, _by_title())))
    rules = state.seated().game.rules if _fits(recipe, state) else None
    path = write_recipe(recipe, name, rules)
    if rules:
        include(state, str(path), True)
    return str(path)


def _by_title() -> dict[str, Recipe]:
    return {each.title: each for some in recipes().values() for each in some}


def _fits(recipe: Recipe, state: ServerState) -> bool:
    files = state.session.game.rules.files if state.session else ()
    needed = {shipped_modules()[module] for module in recipe.modules}
    return needed <= {file.source.path for file in files}


CALLS = (cookbook, new_from_recipe)
