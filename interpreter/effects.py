"""Compiles effects that never wait, each into one closure."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..dsl.ir import nodes as c
from . import changes, dealing, events, operators
from .errors import too_long
from .flattening import flattened, is_idle
from .instructions import WORK_OF_A_JUMP
from .model.pieces import Piece
from .model.state import Code, Locals, State
from .nodes import Lap

if TYPE_CHECKING:
    from .compiler import Compiler


def block(effects: c.Effects, compiler: Compiler) -> Code:
    codes = [effect(each, compiler) for each in effects]
    if len(codes) == 1:
        return codes[0]

    def run(s: State, v: Locals) -> None:
        for code in codes:
            code(s, v)

    return run


def hurried(effects: c.Effects, compiler: Compiler) -> Code:
    """For when no record is kept and no stop is asked for."""
    return block(flattened(effects, compiler.program, compiler.in_piece), compiler)


def effect(node: c.Effect, compiler: Compiler) -> Code:
    match node:
        case c.Change() | c.Assign():
            return _change(node, compiler)
        case c.Let():
            return _let(compiler.slot(node.variable), compiler.code(node.value))
        case c.If():
            condition = compiler.code(node.condition)
            then, otherwise = block(node.then, compiler), block(node.otherwise, compiler)
            if not node.otherwise:
                return lambda s, v: condition(s, v) and then(s, v)
            return lambda s, v: then(s, v) if condition(s, v) else otherwise(s, v)
        case c.For():
            return _for(node, compiler)
        case c.While():
            return _while(node, compiler)
        case c.Emit():
            return _emit(node, compiler)
        case c.RunStep():
            return _run_step(node, compiler)
        case Lap(step=step):
            return lambda s, v: s.marks.__setitem__(step, s.marks.get(step, 0) + 1)
        case c.RunField(field=field):
            return _run_field(field, compiler)
        case c.Do(name="move", arguments=(piece, *_)) if piece.type.base != "list":
            return _move(node, compiler)
        case c.Do():
            return operators.calling(_builtin(node), node.arguments, compiler)
        case _:
            raise AssertionError(f"{type(node).__name__} may wait, so it belongs in a routine")


def _let(slot: int, value: Code) -> Code:
    def let(s: State, v: Locals) -> None:
        v[slot] = value(s, v)

    return let


def _move(node: c.Do, compiler: Compiler) -> Code:
    span, (piece_of, area_of, *place_of) = node.span, map(compiler.code, node.arguments)
    where = place_of[0] if place_of else None

    def move(s: State, v: Locals) -> None:
        piece, area, place = piece_of(s, v), area_of(s, v), where and where(s, v)
        if piece is not None:
            changes.move(s, piece, area, place, span)

    return move


def _change(node: c.Change | c.Assign, compiler: Compiler) -> Code:
    target, span = node.target, node.span
    given = node.amount if isinstance(node, c.Change) else node.value
    value = compiler.code(given)
    if isinstance(target, c.Counter):
        name, piece, now = target.name, compiler.code(target.piece), compiler.code(target)
        if isinstance(node, c.Assign):
            return lambda s, v: changes.set_counter(s, piece(s, v), name, value(s, v), span)
        return lambda s, v: changes.set_counter(s, piece(s, v), name, now(s, v) + value(s, v), span)
    gauge = compiler.program.gauges[target.name]
    door = changes.change_track if isinstance(node, c.Change) else changes.set_track
    if target.player is None:
        return lambda s, v: door(s, gauge, v[1] or s.players[0], value(s, v), v[0], span)
    match compiler.operand(target.player), compiler.operand(given):
        case int(slot), (amount,):
            return lambda s, v: door(s, gauge, v[slot], amount, v[0], span)
        case int(slot), _:
            return lambda s, v: door(s, gauge, v[slot], value(s, v), v[0], span)
        case _:
            player = compiler.code(target.player)
            return lambda s, v: door(s, gauge, player(s, v), value(s, v), v[0], span)


def _emit(node: c.Emit, compiler: Compiler) -> Code:
    actor, details = compiler.code(node.player), compiler.row(node.arguments)
    signal = compiler.program.signals[node.event]
    if is_idle(node, compiler.program):
        return lambda s, v: s.log and events.emit(s, signal, actor(s, v), details(s, v))
    return lambda s, v: events.emit(s, signal, actor(s, v), details(s, v))


def entering(node: c.RunStep, compiler: Compiler) -> Code:
    """The variables that a step begins with."""
    step, player = compiler.program.steps[node.step], compiler.code(node.player)
    if not node.arguments and (slot := compiler.slot_of(node.player)) is not None:
        return lambda s, v: [None, v[slot], *step.padding]
    arguments = compiler.row(node.arguments)
    return lambda s, v: [None, player(s, v), *arguments(s, v), *step.padding]


def _run_step(node: c.RunStep, compiler: Compiler) -> Code:
    step, variables = compiler.program.steps[node.step], entering(node, compiler)

    def run(s: State, v: Locals) -> None:
        s.work_left -= WORK_OF_A_JUMP
        if s.work_left < 0:
            raise too_long(node.span)
        step.at_once(s, variables(s, v))

    return run


def _for(node: c.For, compiler: Compiler) -> Code:
    slot, source = compiler.slot(node.variable), compiler.code(node.source)
    body = block(node.effects, compiler)

    def run(s: State, v: Locals) -> None:
        items = source(s, v)
        s.spend(len(items), node.span)
        for v[slot] in items:
            body(s, v)

    return run


def _while(node: c.While, compiler: Compiler) -> Code:
    condition, body = compiler.code(node.condition), block(node.effects, compiler)

    def run(s: State, v: Locals) -> None:
        while condition(s, v):
            s.spend(WORK_OF_A_JUMP, node.span)
            body(s, v)

    return run


def _run_field(field: c.Field, compiler: Compiler) -> Code:
    piece_of, player_of = compiler.code(field.piece), compiler.code(field.player)

    def run(s: State, v: Locals) -> None:
        piece = piece_of(s, v)
        spot = s.spots[piece]
        if reaction := spot.face.effects.get(field.name):
            player = player_of(s, v) if field.named or not spot.owner else spot.owner
            events.run_alone(s, reaction, piece, player)

    return run


def _builtin(node: c.Do) -> Callable[..., Any]:
    span = node.span

    def move_all(s: State, pieces: list[Piece | None], area: int, place: Any = None) -> None:
        s.spend(len(pieces), span)
        if place is None:
            changes.move_all(s, [*filter(None, pieces)], area, span)
            return
        for piece in pieces:
            if piece is not None:
                changes.move(s, piece, area, place, span)
            place = place + 1 if type(place) is int else None

    def turn_over(s: State, piece: Piece | None, name: str) -> None:
        face = s.program.face(name, node.arguments[1].type.options)
        if piece and face:
            changes.turn_over(s, piece, face)

    def deal(s: State, area: int, pieces: list[Piece | None], count: int | None = None) -> None:
        dealing.deal(s, area, pieces, count, span)

    by_name: dict[str, Callable[..., Any]] = {
        "move": move_all,
        "repeat": events.repeat,
        "deal": deal,
        "shuffle": dealing.shuffle,
        "slide": changes.slide,
        "hide": partial(changes.turn_places, face_down=True),
        "reveal": partial(changes.turn_places, face_down=False),
        "turn_over": turn_over,
        "add_tag": partial(changes.retag, gains=True),
        "remove_tag": partial(changes.retag, gains=False),
        "end": changes.end,
    }
    return by_name[node.name]
