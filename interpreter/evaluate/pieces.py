"""The built-ins that find a piece, or that read what is written on it."""

from ...dsl.format.unparse import quoted
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.nodes import OWNER
from ...dsl.source import Span
from ..errors import Fault
from ..model.pieces import BOX, Cell, Piece
from . import mutations
from .machine import EFFECT, Machine


def contents(m: Machine, zone: int, span: Span | None) -> tuple[Piece, ...]:
    """The box holds whatever no other zone does, but for those whose `only_if` fails."""
    s, catalog = m.state, m.state.catalog
    if zone != BOX:
        layout = s.layouts.get(zone)
        return () if layout is None else layout.pieces()
    m.spend(len(catalog.pieces), span)
    left_out = set[r.Component]() if m.is_sorting_the_box else _left_out(m)
    out = {piece for piece, placement in s.placements.items() if placement.zone != BOX}
    return tuple([x for x in catalog.pieces if x not in out and x.component not in left_out])


def _left_out(m: Machine) -> set[r.Component]:
    """An `only_if` that looks in the box sees it as if there were no `only_if`."""
    catalog, player = m.state.catalog, m.state.players[0]
    m.is_sorting_the_box = True
    left_out = {
        component
        for component, only_if in catalog.conditional.items()
        if not m.evaluate_on(catalog.sample[component], player, only_if)
    }
    m.is_sorting_the_box = False
    return left_out


def find(m: Machine, node: c.Builtin, name: str) -> Piece | None:
    """The piece that a name stands for: one put by hand, else in play, in sight, or anywhere."""
    s = m.state
    component = s.catalog.component(name, node.type.options)
    if component is None:
        return None

    def nearness(piece: Piece) -> tuple[bool, ...]:
        now, in_sight = s.placements[piece], s.zone_of(piece).declared.seen_by != "nobody"
        is_itself = now.component is component
        return is_itself, s.was_put(piece), now.arrival > 0, in_sight, now.zone != BOX

    copies = s.catalog.copies[component]
    m.spend(EFFECT * len(copies), node.span)
    return max(copies, key=nearness) if copies else s.catalog.sample[component]


def fetch(m: Machine, node: c.Builtin, name: str) -> Piece | None:
    """The piece that `move "Name"` takes: one from the box, else a loose one out of play."""
    s = m.state
    component = s.catalog.component(name, node.type.options)
    if component is None:
        return None
    if not component.copies:
        return spare_turned_into(m, component, node.span)
    copies = s.catalog.copies[component]
    m.spend(len(copies), node.span)
    if untouched := next((piece for piece in copies if piece not in s.placements), None):
        return untouched
    return min(
        (piece for piece in copies if s.placements[piece].component is component),
        key=lambda x: (s.placements[x].zone != BOX, s.placements[x].arrival, x in s.carried),
        default=None,
    )


def spare_turned_into(m: Machine, component: r.Component, span: Span | None) -> Piece:
    """A component with no copies is the back of others, so any spare one can stand for it."""
    s, kind = m.state, component.kind
    m.spend(len(s.catalog.pieces), span)
    spare = [x for x in s.catalog.pieces if x not in s.placements and x.component.kind == kind]
    if not spare:
        message = f"no {kind} is left in the box to turn into {quoted(component.name)}"
        raise Fault("too-few-pieces", message, span)
    piece = max(spare, key=lambda piece: piece.copy)
    mutations.turn_over(m, piece, component, span)
    return piece


def fits(
    m: Machine, node: c.Builtin, piece: Piece | None, zone: int, cell: Cell | None = None
) -> bool:
    """A piece's `needs`, read as if it already lay there in place of whatever does."""
    needs = m.state.placements[piece].component.fields.get("needs")
    if type(needs) is c.Constant:
        return needs.value
    if piece is None or not isinstance(needs, c.Expression):
        return True
    owner = m.state.catalog.zones[zone].owner
    return as_if_placed(m, piece, zone, cell).evaluate_on(piece, owner, needs)


def as_if_placed(m: Machine, piece: Piece, zone: int, cell: Cell | None = None) -> Machine:
    """Room is another question: where there is none, the piece stays where it lies."""
    supposed = m.supposing()
    try:
        if cell and piece.shape is None and (other := m.layout(zone).at(cell)):
            mutations.move(supposed, other, BOX, None, None)
        mutations.move(supposed, piece, zone, cell, None)
    except Fault as fault:
        if fault.code != "no-room":
            raise
        return m.supposing()
    return supposed


def signs(m: Machine, node: c.Builtin, piece: Piece | None, track: str) -> set[int]:
    component = m.state.placements[piece].component
    m.spend(EFFECT * len(_nodes_of(component)), node.span)
    return {sign for name, sign in signs_of(component) if name == track}


def signs_of(component: r.Component) -> set[tuple[str, int]]:
    """The owner's tracks that its rules are written to raise (1) or to lower (-1)."""
    return {
        (target.name, _sign(change.amount))
        for change in _nodes_of(component)
        if isinstance(change, c.Change) and isinstance(target := change.target, c.Track)
        if target.player is None or c.is_variable(target.player, OWNER)
        # A kind's rule such as `glow +self.light` says nothing of a piece that prints 0.
        if not (isinstance(change.amount, c.Field) and component.printed(change.amount.name) == 0)
    }


def _nodes_of(component: r.Component) -> list[c.Node]:
    return list(c.walk(*(part for rule in component.rules for part in r.parts_of(rule))))


def _sign(amount: c.Expression) -> int:
    match amount:
        case c.Constant(value=number):
            return (number > 0) - (number < 0)
        case c.Builtin(name="negate"):
            return -1
        case c.Builtin(name="+" | "-", arguments=(first, _)):
            return _sign(first)
        case _:
            return 1
