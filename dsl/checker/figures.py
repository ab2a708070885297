"""Checks `figure` declarations. No rule reads a figure, so they are kept apart from the rest."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from ..ir import rules as r
from ..ir import types as t
from ..ir.nodes import Expression, Variable
from ..modules.index import is_shipped
from ..modules.overrides import gather
from ..syntax import ast as s
from ..syntax.keywords import FIGURE
from . import expressions, names
from .declarations import name_of, settings_of
from .fields import Fields
from .scope import Scope
from .symbols import Symbols, symbols_of

FIELDS = ("shows", "each", "at", "only_if", "met", "owner", "icon")
# Of a track that is drawn space by space.
_LONGEST = 40
_SHOWABLE = ("number", "truth", "player", "text", "word", "name", "piece", "cell", "unknown")


def parted(blocks: Sequence[s.Block]) -> tuple[list[s.Block], list[s.Block]]:
    """The blocks about figures, and the others. Where a user has a kind of that name, it wins."""
    kinds = {name_of(x) for x in blocks if isinstance(x, s.Definition) and x.sort.text == "kind"}

    def is_about_a_figure(block: s.Block) -> bool:
        about = block.definition if isinstance(block, s.Change) else block
        is_so_spelt = isinstance(about, s.Definition | s.Remove) and about.sort.text == FIGURE
        return is_so_spelt and (FIGURE not in kinds or is_shipped(block.span.source))

    return [*filter(is_about_a_figure, blocks)], [x for x in blocks if not is_about_a_figure(x)]


def with_figures(rules: r.Rules, blocks: Sequence[s.Block], vocabulary: Symbols) -> r.Rules:
    figures: list[r.Figure] = []
    for written in gather(blocks, vocabulary.sees, vocabulary.report).values():
        assert isinstance(written, s.Definition)
        # A shipped figure is left out if a user's file has changed or removed what it reads.
        is_ours = all(is_shipped(part.span.source) for part in (written, *written.items))
        symbols = symbols_of(rules) if is_ours else vocabulary
        errors = symbols.report.errors
        figure = _figure(written, rules, Scope(symbols))
        if figure and symbols.report.errors == errors:
            figures.append(figure)
    return evolve(rules, figures=tuple(figures))


def _figure(written: s.Definition, rules: r.Rules, scope: Scope) -> r.Figure | None:
    given = settings_of(written.items, FIELDS, FIGURE, scope)
    owner, icon, at = given.word("owner", "player", "game"), _icon(given, rules), _at(given, rules)
    each, items = _each(given)
    if each and at and not t.NUMBER.admits(each.type):
        message = f"the places of {at} are numbers, but these are not"
        scope.error("wrong-type", message, given.written["each"].span)
    elif at in rules.zones and "each" not in given:
        help = f"say which of its places, as in each: n in 1..count({at})"
        scope.error("missing-field", 'a figure at a zone needs "each"', written.sort.span, help)
    given.scope = scope = scope.binding(each) if each else scope
    only_if, met = given.formula("only_if", t.TRUTH), given.formula("met", t.TRUTH)
    shows = _shows(given)
    lacking = "a title" if not name_of(written).strip() else '"shows"' if not shows else None
    if lacking and not (given.strays or written.damaged):
        help = 'the form is: figure "Cards in hand" { shows: count(hand) }'
        scope.error("missing-field", f"this figure needs {lacking}", written.sort.span, help)
    title, is_shared = name_of(written), owner == "game"
    if at in rules.tracks and "each" not in given:
        # It stands in for a number, so there is one for each of those.
        is_shared = rules.tracks[at].shared
    return shows and r.Figure(
        written.span, title, shows, is_shared, each, items, at, only_if, met, icon
    )


def _shows(given: Fields) -> Expression | None:
    written, scope = given.expressions("shows"), given.scope
    if not written:
        return None
    if written[1:]:
        help = "for several, write a list in square brackets"
        return scope.error("wrong-type", "this field holds only one value", written[1].span, help)
    shown = expressions.infer(written[0], scope, t.TEXT if isinstance(written[0], s.Text) else None)
    shown = scope.fit(shown, t.PIECES) if shown.type.base == "zone" else shown
    inmost = shown.type
    while inmost.item:
        inmost = inmost.item
    if inmost.base not in _SHOWABLE or shown.type.depth > 2:
        return scope.error("wrong-type", f"a figure cannot show {shown.type}", shown.span)
    return shown


def _each(given: Fields) -> tuple[Variable | None, Expression | None]:
    match given.expressions("each"):
        case [s.Binary(left=s.Name() as name, operator="in", right=written)]:
            items, type = expressions.items_of(written, given.scope)
            return given.scope.vocabulary.variable(name, type), items
        case [first, *_]:
            help = "the form is: each: NAME in LIST"
            given.scope.error("wrong-type", "this needs a name and a list", first.span, help)
        case _:
            pass
    return None, None


def _at(given: Fields, rules: r.Rules) -> str:
    """A track of numbers, or a zone whose places are numbered. Places need ends to lie between."""
    is_marked = "each" in given
    tracks = (
        name for name, x in rules.tracks.items() if x.shown and (_is_short(x) or not is_marked)
    )
    zones = (name for name, x in rules.zones.items() if x.shape in ("row", "tableau"))
    what = f"with a min and a max at most {_LONGEST} apart" if is_marked else "on show"
    return _named(given, "at", [*tracks, *zones], f"row, tableau or track {what}")


def _is_short(track: r.Track) -> bool:
    return track.min is not None and track.max is not None and track.max - track.min <= _LONGEST


def _icon(given: Fields, rules: r.Rules) -> str:
    return _named(given, "icon", rules.icons, "icon")


def _named(given: Fields, field: str, known: Iterable[str], what: str) -> str:
    known = list(known)
    for name in map(names.as_name, given.expressions(field)):
        if name.text in known:
            return name.text
        message = f'there is no {what} called "{name.text}"'
        given.scope.vocabulary.suggest(name.text, message, name.span, known, is_option=True)
    return ""
