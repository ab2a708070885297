"""Chooses the components to print, and draws each copy."""

from collections.abc import Sequence

from ....dsl.diagnostics import Diagnostic, LudexError, Report, suggestion
from ....dsl.ir.rules import Component, Rules
from ....dsl.translation import ENGLISH
from ...authoring.authorship import added_or_changed, is_all_shipped
from .faces import draw_back, draw_face
from .looks import Look
from .pages import Cutout
from .rulebook import Rulebook
from .stamps import Stamps

_MOST_COPIES = 5_000


class UnknownChoice(LudexError):
    """The game has no kind or component of the name that was asked for."""


def own_components(rules: Rules) -> list[Component]:
    """Those in the game that the designer's own files add or change."""
    return [one for one in added_or_changed(rules) if _is_in_the_box(one)]


def chosen_components(
    rules: Rules, everything: bool, kinds: Sequence[str], names: Sequence[str]
) -> list[Component]:
    """A name picks from the whole game, as does a run with no file of the designer's own.

    Raises LudexError if nothing is left, unless there are house rules to print.
    """
    _all_known("kind", kinds, list(rules.kinds), rules)
    candidates = [one for one in rules.components if not kinds or one.kind in kinds]
    _all_known(" or ".join(kinds) or "component", names, [one.name for one in candidates], rules)
    if names:
        return [one for one in candidates if one.name in names]
    boxed = [one for one in candidates if _is_in_the_box(one)]
    wanted = boxed if everything or is_all_shipped(rules) else own_components(rules)
    if chosen := [one for one in wanted if not kinds or one.kind in kinds]:
        return chosen
    if not kinds and Rulebook(rules, ENGLISH, Report()).sections():
        return []
    what = " or ".join(kinds) or "component"
    message = f"there is no {what} {'of your own ' if boxed else ''}to print"
    help = f"add --all to print those of {rules.name}, or pick one with --name" if boxed else None
    raise LudexError(Diagnostic("nothing-to-print", message, help=help))


def copies_of(component: Component) -> int:
    """One that is asked for is printed, even if the game has no copy of it."""
    return max(1, component.copies)


def cutouts_of(
    components: Sequence[Component], stamps: Stamps, bleed: float, backs: bool
) -> list[Cutout]:
    rules, report, total = stamps.rules, stamps.report, sum(map(copies_of, components))
    if total > _MOST_COPIES:
        message = f"that is {total:,} pieces, and {_MOST_COPIES:,} are printed at most"
        raise LudexError(Diagnostic("limit", message, help="print some with --kind or --name"))
    cutouts: list[Cutout] = []
    kinds = list(rules.kinds)
    for component in sorted(components, key=lambda component: kinds.index(component.kind)):
        look = Look(rules, component, report, stamps.language, stamps)
        cutout = Cutout(
            component, draw_face(look, bleed), draw_back(look, bleed) if backs else None
        )
        cutouts += [cutout] * copies_of(component)
    if report.failed:
        raise LudexError(*report.diagnostics)
    return cutouts


def _all_known(what: str, asked: Sequence[str], known: Sequence[str], rules: Rules) -> None:
    for name in asked:
        if name not in known:
            message = f'{rules.name} has no {what} called "{name}"'
            raise UnknownChoice(Diagnostic("unknown-name", message, help=suggestion(name, known)))


def _is_in_the_box(component: Component) -> bool:
    return component.copies > 0 and component.printed("only_if") is not False
