"""Effects that are run, but cannot do what they say."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from ..diagnostics import Diagnostic
from ..ir import nodes as c
from ..ir import rules as r
from ..ir.equality import structure
from ..source import Source
from .dead_rules import Reason
from .piece_flow import PieceFlow


def idle_effects(flow: PieceFlow, concerns: Callable[[Source], bool]) -> Iterator[Diagnostic]:
    reasons = {node: _why_idle(node, flow) for node in flow.nodes if concerns(node.span.source)}
    for earlier, later in (pair for block in _blocks(flow) for pair in pairwise(block)):
        if later in reasons and _is_taken_back_too_late(earlier, later, flow):
            reasons[later] = "the piece has already left play", "write take_back before the move"
    for node, reason in reasons.items():
        if reason:
            yield Diagnostic("cannot-work", f"this cannot work: {reason[0]}", node.span, reason[1])


def endless_modifiers(flow: PieceFlow, concerns: Callable[[Source], bool]) -> Iterator[Diagnostic]:
    """Those that always apply, and whose first effect is a change that they apply to."""
    for rule in flow.all_rules:
        match rule:
            case r.Adjust(
                condition=None,
                once=None,
                effects=(c.Change(target=c.Track() as track, amount=c.Constant() as amount), *_),
            ) if concerns(rule.span.source) and rule.target == track.name and amount.value:
                if track.player is None or c.is_variable(track.player, c.OWNER):
                    message, help = "this rule sets itself off", "stop it with `once per STEP`"
                    yield Diagnostic("feeding-triggers", message, rule.span, help)
            case _:
                pass


def _why_idle(node: c.Node, flow: PieceFlow) -> Reason | None:
    match node:
        case c.Choose(count=c.Expression() as count):
            return _why_too_few(node, count, flow)
        case c.Do(name="take_back", arguments=(piece, *_)):
            if not any(event.arrival for event in flow.rules.events.values()):
                return "no event brings a piece into play", "give one `arrival: true`"
            if _is_out_of_play(piece, flow):
                return f"`{piece.span.text}` is not in play", None
        case c.Do(
            name="put_on" | "put_under",
            arguments=(c.Builtin(name="as_list", arguments=(piece,)), c.Local() as carrier),
        ) if c.is_variable(piece, carrier.variable):
            return "a piece cannot lie on or under itself", None
        case c.Do(name="put_on" | "put_under", arguments=(_, carrier)):
            if _zone_of(carrier) == r.BOX:
                return "nothing can lie on a piece in the box", "move that piece to a zone first"
        case c.Do(name="put_on", arguments=(_, c.Zone() as zone, _)):
            return _why_no_places(zone, flow)
        case c.Builtin(name="carried", arguments=(c.Zone() as zone, _)) if flow.carried:
            return _why_no_places(zone, flow)
        case c.Builtin(name="carried" | ".carried" | ".carrier") if not flow.carried:
            return "no piece is ever put on or under anything", "use put_on or put_under"
        case c.Do(name="hide" | "reveal", arguments=(pieces,)) if _zone_of(pieces) == r.BOX:
            return "a piece in the box is neither face up nor down", "move it to a zone first"
        case c.Builtin(name="%", arguments=(_, c.Constant(value=0))):
            return "it divides by zero", None
        case _:
            pass
    return None


def _why_too_few(node: c.Choose, count: c.Expression, flow: PieceFlow) -> Reason | None:
    fewest, most = flow.ranges.of(count)
    if most < 1:
        return f"`{count.span.text}` is never more than 0, so nothing is chosen", None
    is_short = isinstance(node.source, c.Constant) and len(set(node.source.value)) < fewest
    if is_short and not node.up_to:
        help = "each is picked once at most; to allow repeats, put a `choose` inside a `for`"
        return f"there are not {count.span.text} different things to choose", help
    return None


def _why_no_places(zone: c.Zone, flow: PieceFlow) -> Reason | None:
    if zone.name == r.BOX or flow.rules.zones[zone.name].shape == "pile":
        return f"{zone.name} has no fixed places", "only a row, a tableau or a hex zone has them"
    return None


def _zone_of(pieces: c.Expression) -> str | None:
    """The zone from which they are plainly picked."""
    match pieces:
        case c.Zone():
            return pieces.name
        case c.Each(function="where" | "best" | "worst"):
            return _zone_of(pieces.source)
        case c.Builtin(name="contents" | "at" | "as_list" | "first" | "last" | "random"):
            return _zone_of(pieces.arguments[0])
        case _:
            return None


def _is_out_of_play(pieces: c.Expression, flow: PieceFlow) -> bool:
    name = _zone_of(pieces)
    return name is not None and (name == r.BOX or not flow.rules.zones[name].in_play)


def _is_taken_back_too_late(earlier: c.Effect, later: c.Effect, flow: PieceFlow) -> bool:
    match earlier, later:
        case c.Do(name="move", arguments=(c.Local() as moved, zone, *_)), c.Do(name="take_back"):
            is_same = structure(moved) == structure(later.arguments[0])
            return is_same and _is_out_of_play(zone, flow)
        case _:
            return False


def _blocks(flow: PieceFlow) -> Iterator[c.Effects]:
    for holder in (*flow.rules.steps.values(), *flow.all_rules, *flow.nodes):
        for name in ("effects", "then", "otherwise"):
            yield getattr(holder, name, ())
