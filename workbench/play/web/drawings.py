"""The faces, backs and icons that the page draws, which it asks for by name and then keeps.

A name is a way of drawing and then what to draw: `face 12`, `short 12`, `band 12`, `placed 12`,
`back 3`, `icon heat`. The number is a component's, and any tags after it have been added or taken
away. `hex` is `placed` for a map, and `hex:40` has the outline of component 40. An answer follows
from the rules alone, so it holds no secret; a view names only what its player may see.
"""

import secrets
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from attrs import evolve, frozen

from ....dsl.diagnostics import Report
from ....dsl.ir.rules import Component, Rules
from ....dsl.translation import Language
from ...render.components import screen
from ...render.components.faces import draw_back, draw_band, draw_face, icon_svg
from ...render.components.looks import Lie, Look
from ...render.drawing import Drawing
from ...render.svg import svg_of
from ..view import backs_of
from .state import ServerState

_MOST_AT_ONCE = 500


@frozen
class Drawn:
    svg: str
    # How many millimetres of the table each of its own takes.
    zoom: float = 1
    # Whether its top says all that it does, which leaves room for a badge in its middle.
    is_banded: bool = False
    lie: Lie | None = None


@lru_cache(maxsize=4)
def printing_of(rules: Rules, language: Language) -> str:
    """Changes whenever the drawings may have, so that the page forgets those that it has."""
    return secrets.token_hex(8)


def drawings(state: ServerState, names: list[Any]) -> dict[str, Drawn | None]:
    """None for a name that the rules do not have, as when they have just been edited."""
    session = state.seated()
    rules, backs = session.game.rules, backs_of(session.game.position)
    found: dict[str, Drawn | None] = {}
    for name in map(str, names[:_MOST_AT_ONCE]):
        way, _, subject = name.partition(" ")
        if way == "icon":
            found[name] = _icon(rules, subject, session.language)
        elif way == "back":
            alike = tuple(each for each, number in backs.items() if str(number) == subject)
            found[name] = _back(rules, alike, session.language) if alike else None
        else:
            found[name] = _face(rules, way, subject, session.language)
    return found


def _icon(rules: Rules, word: str, language: Language) -> Drawn | None:
    svg = icon_svg(rules, word, language)
    return Drawn(svg) if svg else None


@lru_cache(maxsize=64)
def _back(rules: Rules, alike: tuple[Component, ...], language: Language) -> Drawn:
    """If their printed backs differ, they say more than the game's `back_of` lets a player know."""
    looks = [Look(rules, each, Report(), language) for each in alike]
    is_neutral = any(look.back() != looks[0].back() for look in looks)
    return _drawn(looks[0], partial(draw_back, is_neutral=is_neutral), is_short=True)


@lru_cache(maxsize=1024)
def _face(rules: Rules, way: str, subject: str, language: Language) -> Drawn | None:
    (number, *tags), (way, _, outline) = subject.split(" "), way.partition(":")
    if (component := _numbered(rules, number)) is None:
        return None
    component = evolve(component, tags=component.tags ^ (rules.tags.keys() & tags))
    if way == "hex":
        component = screen.for_a_map(component, _numbered(rules, outline))
    look = Look(rules, component, Report(), language)
    draw = partial(draw_face, is_placed=way not in ("face", "short"))
    draw = draw_band if way == "band" and look.has_effects_on_top else draw
    return _drawn(look, draw, is_short=way in ("short", "placed"), is_on_a_map=way == "hex")


def _drawn(
    look: Look, draw: Callable[[Look], Drawing], is_short: bool, is_on_a_map: bool = False
) -> Drawn:
    small, drawing = screen.laid_out(look, draw, is_short)
    zoom = screen.share_of(look) * look.size()[0] / small.size()[0]
    lie = small.lie() if is_on_a_map else None
    return Drawn(svg_of(drawing, margin=0.2), zoom, look.has_effects_on_top, lie)


def _numbered(rules: Rules, number: str) -> Component | None:
    return next((x for n, x in enumerate(rules.components) if str(n) == number), None)


CALLS = (drawings,)
