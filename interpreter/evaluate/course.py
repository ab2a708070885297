"""The course of play: from one decision to the next, a stop before a step, or the end."""

from ...dsl.ir import nodes as c
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.types import Player
from ..errors import GameOver
from ..model.frames import Asking, Block, Call, Entering, Frame
from ..model.moves import Move, Moves
from . import effects, mutations
from .machine import EFFECT, Machine
from .moves import offered


def play_on(m: Machine, move: Move | None = None, until: str | None = None) -> None:
    """Makes the move, if there is one, and plays on. A game that runs out is won on score."""
    s, stack = m.state, list(m.state.stack)
    try:
        if move is not None and s.moves is not None:
            answer(m, stack, s.moves, move)
        s.moves = run(m, stack, until)
        if not stack:
            m.recorder.cause = None
            mutations.end(m, None, _leaders(m))
        s.stack = tuple(stack)
    except GameOver:
        s.stack, s.moves = (), None


def run(m: Machine, stack: list[Frame], until: str | None = None) -> Moves | None:
    """Until somebody must decide, the step `until` is about to begin, or the stack is empty."""
    while True:
        # The rules that had to wait go on now, the earliest first.
        while m.waiting:
            stack += m.waiting.pop()
        if not stack:
            return None
        if isinstance(asking := stack[-1], Asking):
            if (moves := offered(m, asking)) is None:
                stack[-1] = _nothing_picked(asking)
            elif moves.player in automatic(m):
                answer(m, stack, moves, moves[0], automatic=True)
            else:
                return moves
        else:
            effects.advance(m, stack)
            if stack and type(top := stack[-1]) is Entering and top.step.name == until:
                return None


def answer(
    m: Machine, stack: list[Frame], moves: Moves, move: Move, automatic: bool = False
) -> None:
    """Puts what a legal move does in place of the choice that it answers."""
    asking, group = stack.pop(), moves.group_of(move)
    assert isinstance(asking, Asking) and group is not None
    m.spend(EFFECT, asking.node.span)
    played = m.recorder.played(move, moves, asking, automatic)
    if action := group.action:
        mutations.use(m, action, move.piece, moves.player)
        cause = m.recorder.acting(action.span, action.name, move.piece, moves.player, played)
        env = {SELF: move.piece, OWNER: moves.player}
        variables = (choice.variable for choice in action.choices)
        given = dict(zip(variables, move.arguments, strict=True))
        stack.append(Block(action.effects, 0, env | given, Call(action.span, action.name, cause)))
    else:
        node, (pick,) = asking.node, move.arguments
        assert isinstance(node, c.Choose)
        if node.up_to and pick is None:
            stack.append(_nothing_picked(asking))
            return
        if asking.picks > 1:
            rest = tuple([item for item in group.options[0] if item not in (pick, None)])
            stack.append(asking._replace(picks=asking.picks - 1, rest=rest))
        stack.append(Block(node.effects, 0, {**asking.env, node.variable: pick}, asking.call))


def _nothing_picked(asking: Asking) -> Block:
    """The `else` runs unless there has been an earlier pick."""
    return Block(asking.node.otherwise if asking.rest is None else (), 0, asking.env, asking.call)


def ask_again(m: Machine) -> None:
    """Lists the moves afresh after a change by hand. With none, the game waits to be resumed."""
    s = m.state
    if s.stack and isinstance(asking := s.stack[-1], Asking):
        s.moves = offered(m, asking)


def automatic(m: Machine) -> tuple[Player, ...]:
    """The players who are never asked."""
    return m.evaluate_for(m.state.players[0], m.rules.automatic) if m.rules.automatic else ()


def _leaders(m: Machine) -> list[Player]:
    score = m.rules.score
    scores = {player: m.evaluate_for(player, score) for player in m.state.players} if score else {}
    return [player for player, points in scores.items() if points == max(scores.values())]
