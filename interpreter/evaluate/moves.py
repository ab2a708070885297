"""Which moves are legal. Each `needs` is tested as soon as it can be."""

from collections.abc import Iterator
from typing import Any

from ...dsl import limits
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.dependencies import Dependencies
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import Player, blank
from ..errors import Fault
from ..model.frames import Asking, Env
from ..model.moves import Group, Moves
from ..model.pieces import Piece
from ..model.state import State
from .machine import EFFECT, Machine, Plan


def plan_of(action: r.Action, dependencies: Dependencies) -> Plan:
    """A `needs` is tested with the last of the arguments that can make a difference to it."""
    variables = [choice.variable for choice in action.choices]
    needs: list[list[c.Expression]] = [[] for _ in range(len(variables) + 1)]
    independent_from = 0

    def positions(node: c.Expression) -> list[int]:
        read = dependencies.arguments_read(node)
        return [n for n, variable in enumerate(variables, 1) if variable in read]

    for choice in action.choices:
        independent_from = max(independent_from, 0, *positions(choice.source))
    for need in action.needs:
        *earlier, last = [0, *positions(need)]
        needs[last].append(need)
        independent_from = max(independent_from, 0, *earlier)
    return Plan(needs, independent_from)


def offered(m: Machine, asking: Asking) -> Moves | None:
    """The moves that answer a choice, if there are any."""
    node, env = asking.node, asking.env
    player: Player = m.evaluate(node.player, env)
    if player not in m.state.players:
        return None
    if isinstance(node, c.Choose):
        options = _picks(m, node, asking) if node.count else m.evaluate(node.source, env)
        groups = [Group(CHOOSE, None, None, (options,))] if options else []
    else:
        m.spend(len(m.state.actions.get(node.step, ())) * m.state.silent_count(), node.span)
        actions = on_offer(m.state, node.step, player)
        groups = [group for action, piece in actions for group in _of(m, action, piece, player)]
    moves = Moves(player, groups)
    if moves.size > limits.MOVES:
        widest = max(groups, key=lambda group: group.size).action or node
        message = f"this gives {player} more than {limits.MOVES:,} moves to choose from"
        raise Fault("limit", message, widest.span)
    return moves if groups else None


def _picks(m: Machine, node: c.Choose, asking: Asking) -> tuple[Any, ...]:
    """The list of a choice of several is worked out once, but its `where` before each pick.

    None, which comes last, is the answer that stops an `up to`.
    """
    source, env, items = node.source, asking.env, asking.rest
    if items is None:
        items = m.evaluate(source, env)
    elif isinstance(source, c.Each) and source.function == "where":
        items = [x for x in items if m.evaluate(source.bodies[0], {**env, source.variable: x})]
    m.touch(tuple(items), source.type, source.span)
    different = tuple([item for item in dict.fromkeys(items) if item is not None])
    return (*different, None) if different and node.up_to else different


def on_offer(s: State, step: str, player: Player) -> list[tuple[r.Action, Piece | None]]:
    """The game's actions for a step, then those of the player's pieces and of shared ones."""
    in_force = (each for each in s.actions.get(step, ()) if not s.silenced_by(each.piece))
    return [(each.rule, each.piece) for each in in_force if not each.owner or each.owner == player]


def unchosen(action: r.Action, piece: Piece | None, player: Player) -> Env:
    """An argument is blank until it is known. What is tested before then does not look at it."""
    blanks = {choice.variable: blank(choice.variable.type) for choice in action.choices}
    return {SELF: piece, OWNER: player, **blanks}


def _of(m: Machine, action: r.Action, piece: Piece | None, player: Player) -> Iterator[Group]:
    m.spend(EFFECT, action.span)
    plan, env = m.program.plans[action], unchosen(action, piece, player)
    is_allowed = all(m.evaluate(need, env) for need in plan.needs[0])
    if is_allowed and not (
        action.once and m.state.is_used(action.span, action.once, piece, player)
    ):
        yield from _groups(m, action, plan, env, ())


def _groups(
    m: Machine, action: r.Action, plan: Plan, env: Env, known: tuple[tuple[Any, ...], ...]
) -> Iterator[Group]:
    """The groups that start with the known arguments, which have one option each."""
    m.spend(EFFECT, action.span)
    if len(known) < plan.independent_from:
        variable = action.choices[len(known)].variable
        for option in _options(m, action, plan, len(known), env):
            yield from _groups(m, action, plan, {**env, variable: option}, (*known, (option,)))
        return
    for position in range(len(known), len(action.choices)):
        if not (options := _options(m, action, plan, position, env)):
            return
        known += (options,)
    yield Group(action.name, action, env[SELF], known)


def _options(m: Machine, action: r.Action, plan: Plan, position: int, env: Env) -> tuple[Any, ...]:
    """What one argument may be, given those before it."""
    choice, needs = action.choices[position], plan.needs[position + 1]
    options = m.evaluate(choice.source, env)
    m.spend(len(options), choice.source.span)
    if not needs:
        return options
    inner, passing = env.copy(), list[Any]()
    for inner[choice.variable] in options:
        for need in needs:
            if not m.evaluate(need, inner):
                break
        else:
            passing.append(inner[choice.variable])
    return tuple(passing)
