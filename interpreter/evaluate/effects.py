"""What each kind of effect does.

Effects run from a stack of frames and not by recursion, so that a game can stop between any two.
"""

from typing import Any

from ...dsl import limits
from ...dsl.ir import nodes as c
from ...dsl.ir import types as t
from ...dsl.ir.nodes import OWNER, SELF
from ..errors import Fault
from ..model.frames import Asking, Block, Call, Entering, Env, ForLoop, Frame, Waiting, WhileLoop
from . import deeds, events, mutations, tracks
from .machine import EFFECT, Machine, within

# What the target of a change holds, while the amount is worked out.
CURRENT = c.Variable("current", t.UNKNOWN)
# The work of a step or of a turn of a `while`, high so that an endless one is stopped soon.
_JUMP = 5 * EFFECT


def run_inside(m: Machine, frame: Frame) -> None:
    """Runs a rule in the middle of another's effect, which cannot be paused around it.

    If it comes to a choice, what is left of it waits until that effect is done.
    """
    outer, stack, earlier = m.recorder.cause, [frame], len(m.waiting)
    while stack and type(stack[-1]) is not Asking:
        # In a what-if no choice is ever made, so none is waited for.
        if type(stack[-1]) is Waiting and len(m.waiting) > earlier and not m.is_supposed:
            break
        advance(m, stack)
    if stack:
        m.waiting.append(stack)
    m.recorder.cause = outer


def advance(m: Machine, stack: list[Frame]) -> None:
    """Does the next thing on the stack, which must not be a choice."""
    frame = stack.pop()
    m.recorder.cause = frame.call.cause
    try:
        match frame:
            case Block():
                effects, done, env, call = frame
                if done < len(effects):
                    _perform(m, effects[done], Block(effects, done + 1, env, call), stack)
            case Entering():
                step, env, _ = frame
                m.spend(_JUMP, step.span)
                m.state.runs[step.name] = m.state.runs.get(step.name, 0) + 1
                cause = m.recorder.began(step, env)
                stack.append(Block(step.effects, 0, env, Call(step.span, step.name, cause, True)))
            case ForLoop():
                node, items, done, env, call = frame
                if done < len(items):
                    m.spend(EFFECT // 2, node.span)
                    stack.append(ForLoop(node, items, done + 1, env, call))
                    stack.append(Block(node.effects, 0, {**env, node.variable: items[done]}, call))
            case WhileLoop():
                node, env, call = frame
                m.spend(_JUMP, node.span)
                if m.evaluate(node.condition, env):
                    stack += frame, Block(node.effects, 0, env, call)
            case Waiting():
                pass
            case Asking():
                raise AssertionError("only a move answers a choice")
    except Fault as fault:
        fault.span = fault.span or (fault.chain[0][1] if fault.chain else frame.call.span)
        raise
    except RecursionError:
        message = "these rules go too deep: one of them depends on itself"
        raise Fault("endless", message, frame.call.span) from None


def _perform(m: Machine, node: c.Effect, rest: Block, stack: list[Frame]) -> None:
    """Does one effect. Whatever stands inside it goes on the stack, above the rest of its block."""
    env, call = rest.env, rest.call
    m.spend(EFFECT, node.span)
    stack.append(rest)
    if call.undoes is not None and not _is_undone(m, node, call.undoes):
        return
    match node:
        case c.Change() | c.Assign():
            _change(m, node, env, call)
        case c.RunStep():
            step = m.rules.steps[node.step]
            given = {SELF: None, OWNER: m.evaluate(node.player, env)}
            for parameter, argument in zip(step.parameters, node.arguments, strict=True):
                given[parameter] = m.evaluate(argument, env)
            stack.append(Entering(step, given, call))
        case c.If():
            branch = node.then if m.evaluate(node.condition, env) else node.otherwise
            stack.append(Block(branch, 0, env, call))
        case c.Emit():
            actor = m.evaluate(node.player, env)
            events.emit(m, m.rules.events[node.event], actor, _operands(m, node.arguments, env))
        case c.Do():
            deeds.EFFECTS[node.name](m, node, *_operands(m, node.arguments, env))
        case c.Let():
            bound = {**env, node.variable: m.evaluate(node.value, env)}
            stack[-1] = Block(rest.effects, rest.done, bound, call)
        case c.For():
            stack.append(ForLoop(node, m.evaluate(node.source, env), 0, env, call))
        case c.While():
            stack.append(WhileLoop(node, env, call))
        case c.Choose(count=c.Expression() as count):
            if (picks := m.evaluate(count, env)) > 0:
                stack.append(Asking(node, env, call, picks))
        case c.Choose() | c.ChooseAction():
            stack.append(Asking(node, env, call))
        case c.Wait():
            stack.append(Waiting(env, call))
        case c.RunField(field=field):
            piece = m.evaluate(field.piece, env)
            owner = m.state.placements[piece].owner
            player = m.evaluate(field.player, env) if field.named or not owner else owner
            events.run_field(m, piece, field.name, player)
        case _:
            raise AssertionError(f"{type(node).__name__} has no meaning")


def _is_undone(m: Machine, node: c.Effect, track: str) -> bool:
    """Only gains and losses can be taken back. `glow *2` is neither."""
    if not isinstance(node, c.Change):
        return isinstance(node, c.If | c.For | c.Let)
    parts = list(c.walk(node.amount))
    m.spend(EFFECT * len(parts), node.span)
    return track in ("", node.target.name) and not any(isinstance(x, c.Current) for x in parts)


def _operands(m: Machine, nodes: tuple[c.Expression, ...], env: Env) -> list[Any]:
    return [_operand(m, node, env) for node in nodes]


def _operand(m: Machine, node: c.Expression, env: Env) -> Any:
    value = m.evaluate(node, env)
    if node.type.item:
        m.touch(value, node.type, node.span)
    return value


def _change(m: Machine, node: c.Change | c.Assign, env: Env, call: Call) -> None:
    """The target is worked out first, and once."""
    s, target, times, is_undoing = m.state, node.target, call.times, call.undoes is not None
    if isinstance(target, c.Counter):
        piece = m.evaluate(target.piece, env)
        current = s.counter(piece, target.name)
        value = _amount(m, node, {**env, CURRENT: current}, times)
        if isinstance(node, c.Change):
            value = current - value if is_undoing else current + value
        mutations.set_counter(m, piece, target.name, value, node.span)
        return
    track = m.rules.tracks[target.name]
    player = m.evaluate(target.player or node.actor, env)
    # A shared track changes even if nobody in particular does it.
    player = player or s.players[0] if track.shared else player
    current = s.tracks[track.name, tracks.holder_of(track, player)]
    value = _amount(m, node, {**env, CURRENT: current}, times)
    door = tracks.change if isinstance(node, c.Change) else tracks.assign
    (tracks.undo if is_undoing else door)(m, track, player, value, env[SELF], node.span)


def _amount(m: Machine, node: c.Change | c.Assign, env: Env, times: int) -> Any:
    if isinstance(node, c.Assign):
        return _operand(m, node.value, env)
    return within(limits.SUM, times * m.evaluate(node.amount, env), node.span)
