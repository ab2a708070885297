"""Each kind of expression as C.

Where no die can tell the difference, a selection is gone through without being made, and a piece
is asked where it is instead of being looked for.
"""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.types import CELL, UNKNOWN
from . import builtins
from .numbering import depth
from .unit import Env, Function, Unit, array

# What the target of a change holds, while the amount is worked out.
CURRENT = c.Variable("current", UNKNOWN)
# A value that is larger is called, not written out where it is used.
_MOST_PARTS_INLINED = 40


class Stream(NamedTuple):
    """A list to go through: at most how many items it has, and the loop that names each."""

    bound: str
    loop: Callable[[], AbstractContextManager[str]]


class Expressions:
    def __init__(self, unit: Unit, function: Function) -> None:
        self.unit, self.f = unit, function
        self.analysis, self.numbering = unit.analysis, unit.numbering

    def value(self, node: c.Expression, env: Env) -> str:
        """Writes the code, and gives the name or the number that then stands for the result."""
        if node.type.item or isinstance(node, c.Constant | c.Local):
            return self._value(node, env)
        with self.f.scratch():
            return self._value(node, env)

    def _value(self, node: c.Expression, env: Env) -> str:
        f, numbering = self.f, self.numbering
        match node:
            case c.Constant():
                return self.unit.constant(node.value, node.type)
            case c.Local():
                if node.type == CELL:
                    f.line("m->looks++;")
                return env[node.variable]
            case c.Current():
                return env[CURRENT]
            case c.Setting():
                return f.temp(f"m->s.settings[{numbering.settings[node.name]}]")
            case c.Track():
                player = self.value(node.player, env) if node.player else 0
                return f.temp(f"m->s.tracks[{numbering.tracks[node.name]}][{player}]")
            case c.Zone():
                first = self.unit.program.catalog.zone_numbers[node.name]
                return f.temp(
                    f"{first} + {self.value(node.player, env)}" if node.player else f"{first}"
                )
            case c.Counter():
                piece = self.value(node.piece, env)
                return f.temp(f"counter_of(m, {piece}, {numbering.counters[node.name]})")
            case c.Tagged():
                piece, masks = self.value(node.piece, env), tag_masks(self.unit, node.tags)
                tests = (f"(TAGS({piece})[{word}] & {mask:#x}u)" for word, mask in masks.items())
                return f.temp(f"({' | '.join(tests) or 0}) != 0")
            case c.Field():
                return self._field(node, env)
            case c.Value():
                given = [
                    self._handed_on(x, env) for x in (node.piece, node.player, *node.arguments)
                ]
                call = f"value_{self.unit.values[node.name]}(m, {', '.join(given)})"
                return f.allocated(call) if node.type.item else f.temp(call)
            case c.Builtin():
                return self._builtin(node, env)
            case c.Each():
                return self._each(node, env)
            case c.Try():
                return self._attempt(node.effect, [node.measure], env)[0]
            case _:
                raise AssertionError(f"{type(node).__name__} has no C")

    def _handed_on(self, node: c.Expression, env: Env) -> str:
        """Whoever gets a variable as an argument may never look at it."""
        return env[node.variable] if isinstance(node, c.Local) else self.value(node, env)

    def _field(self, node: c.Field, env: Env) -> str:
        f, piece, field = self.f, self.value(node.piece, env), self.numbering.fields[node.name]
        result = f.temp(f"m->box.fields[{field}][PLACED({piece}).component]")
        if self.analysis.formulas[node.name]:
            formula = f.temp(f"m->box.formulas[{field}][PLACED({piece}).component]")
            with f.block(f"if ({formula})"):
                f.line(
                    f"{result} = work_out(m, {formula}, {piece}, {self.player(node, piece, env)});"
                )
            f.allocates |= node.type.item is not None
        return result

    def player(self, field: c.Field, piece: str, env: Env) -> str:
        """For whom a piece's field is worked out or run."""
        if field.named:
            return self.value(field.player, env)
        owner = self.f.temp(f"PLACED({piece}).owner")
        with self.f.block(f"if (!{owner})"):
            self.f.line(f"{owner} = {self.value(field.player, env)};")
        return owner

    def _builtin(self, node: c.Builtin, env: Env) -> str:
        f = self.f
        match node.name, node.arguments:
            case "and" | "or", (left, right):
                result = f.temp(self.value(left, env))
                with f.block(f"if ({'!' * (node.name == 'or')}{result})"):
                    f.line(f"{result} = {self.value(right, env)};")
                return result
            case "if", (condition, then, otherwise):
                result = f.temp("0")
                with f.block(f"if ({self.value(condition, env)})"):
                    f.line(f"{result} = {self.value(then, env)};")
                with f.block("else"):
                    f.line(f"{result} = {self.value(otherwise, env)};")
                return result
            case "in", (item, among):
                wanted = self.value(item, env)
                return self.membership(among, env)(wanted)
            case "count", (items,):
                return self._count(items, env)
            case "first", (c.Builtin(name="contents", arguments=(c.Zone() as zone,)),) if (
                self._is_a_pile(zone)
            ):
                return f.temp(f"piece_at(m, {self.value(zone, env)}, 1, 0)")
            case "min" | "max", (c.Builtin(name="[]", arguments=(a, b)),):
                pair = self.value(a, env), self.value(b, env)
                return f.temp(
                    f"{'least' if node.name == 'min' else 'greatest'}({pair[0]}, {pair[1]})"
                )
            case _:
                operand = self._handed_on if node.name == "fits" else self.value
                operands = [operand(each, env) for each in node.arguments]
                return builtins.expression(self.unit, f, node, operands)

    def _is_a_pile(self, zone: c.Zone) -> bool:
        return zone.name != r.BOX and self.unit.rules.zones[zone.name].shape == "pile"

    def _count(self, items: c.Expression, env: Env) -> str:
        f, (items, env) = self.f, self._opened(items, env)
        match items:
            case c.Builtin(name="contents", arguments=(c.Zone() as zone,)) if zone.name != r.BOX:
                return f.temp(f"m->s.count[{self.value(zone, env)}]")
            case c.Each(function="where", bodies=(condition,)):
                source, total = self.stream(items.source, env, condition), f.temp("0")
                with self._going_through(source, condition) as item:
                    f.line(f"{total} += {self.value(condition, {**env, items.variable: item})};")
                return total
            case c.Builtin(name="players"):
                return f.temp("m->s.players")
            case _:
                return f.temp(f"LENGTH({self.value(items, env)})")

    # Going through lists

    def _each(self, node: c.Each, env: Env) -> str:
        f, (body, *_) = self.f, node.bodies
        if node.function in builtins.RANKINGS:
            return self._ranking(node, env)
        source = self.stream(node.source, env, body)
        start, step = builtins.TOTALS.get(node.function, (None, ""))
        result = f.temp(start) if start else f.allocated(f"new_list(m, {source.bound})")
        with self._going_through(source, body) as item:
            made = self.value(body, {**env, node.variable: item})
            if start:
                f.line(f"{result} = {step.format(total=result, item=made)};")
            elif node.function == "where":
                f.line(f"push_if({result}, {item}, {made});")
            else:
                f.line(f"push({result}, {made});")
        if node.function == "joined":
            return f.allocated(f"concatenated(m, {result})")
        return f.temp(f"{result} == UNSET ? 0 : {result}") if start == "UNSET" else result

    def _ranking(self, node: c.Each, env: Env) -> str:
        f, items, width = self.f, self.value(node.source, env), len(node.bodies)
        measures = f.allocated(f"new_list(m, {width} * LENGTH({items}))")
        with self._going_through(self._over(items), *node.bodies) as item:
            inner, waiting = {**env, node.variable: item}, list(node.bodies)
            while waiting:
                for measure in self._measures(waiting, inner):
                    f.line(f"push({measures}, {measure});")
        operands = [items, measures, str(width), *(self.value(x, env) for x in node.arguments)]
        return f.allocated(
            builtins.call(self.unit, builtins.RANKINGS[node.function], node, operands)
        )

    def _measures(self, waiting: list[c.Expression], env: Env) -> list[str]:
        """Takes the next measure. Those in a row that `try` the same thing share one attempt."""
        first = waiting.pop(0)
        if not isinstance(first, c.Try):
            return [self.value(first, env)]
        measures = [first.measure]
        while waiting and isinstance(other := waiting[0], c.Try):
            if other.effect.span.text != first.effect.span.text or self.analysis.may_roll(
                *measures
            ):
                break
            measures.append(other.measure)
            del waiting[0]
        with self.f.scratch():
            return self._attempt(first.effect, measures, env)

    def _attempt(self, effect: c.Effect, measures: list[c.Expression], env: Env) -> list[str]:
        variables = [v for v in env if v in c.variables(effect) or v in (SELF, OWNER)]
        name = f"attempt_{len(self.unit.attempts)}"
        self.unit.attempts.append((name, effect, variables))
        self.f.allocates = True
        self.f.line("suppose(m);")
        self.f.line(f"attempt(m, {name}, {array(['0', *(env[v] for v in variables)])});")
        results = [self.f.temp(self.value(measure, env)) for measure in measures]
        self.f.line("stop_supposing(m);")
        return results

    def stream(self, node: c.Expression, env: Env, *consumers: c.Node) -> Stream:
        """`consumers` are what will be worked out for each item, between one and the next."""
        f, (node, env) = self.f, self._opened(node, env)
        is_fused = not self.analysis.may_roll(*consumers) or not self.analysis.may_roll(node)
        match node:
            case c.Each(function="where", bodies=(condition,)) if is_fused:
                source = self.stream(node.source, env, condition, *consumers)

                @contextmanager
                def passing() -> Generator[str]:
                    with self._going_through(source, condition) as item:
                        f.line(
                            f"if (!{self.value(condition, {**env, node.variable: item})}) continue;"
                        )
                        yield item

                return Stream(source.bound, passing)
            case c.Builtin(name="own", arguments=(player,)):
                who = self.value(player, env)
                count = f.temp(f"{who} ? m->s.owned[{who}] : 0")
                return Stream(count, lambda: self._counting(count, f"m->s.own[{who}][{{}}]"))
            case c.Builtin(name="players"):
                count = f.temp("m->s.players")
                return Stream(count, lambda: self._counting(count, "{} + 1"))
            case _:
                return self._over(self.value(node, env))

    def _over(self, items: str) -> Stream:
        count = self.f.temp(f"LENGTH({items})")
        return Stream(count, lambda: self._counting(count, f"ITEMS({items})[{{}}]"))

    @contextmanager
    def _counting(self, count: str, item: str) -> Generator[str]:
        n = self.f.name("n")
        with self.f.block(f"for (V {n} = 0; {n} < {count}; {n}++)"):
            yield self.f.temp(item.format(n))

    def _going_through(self, source: Stream, *bodies: c.Node) -> AbstractContextManager[str]:
        self.f.line(f"spend(m, {source.bound} * {self.analysis.size(*bodies)});")
        return source.loop()

    def _opened(self, node: c.Expression, env: Env) -> tuple[c.Expression, Env]:
        """A small value that nothing adjusts is its formula."""
        while isinstance(node, c.Value):
            value = self.unit.rules.values[node.name]
            is_plain = not (
                self.analysis.modifiers[node.name] or self.analysis.is_worth_remembering(value)
            )
            if not is_plain or self.analysis.size(value.body) > _MOST_PARTS_INLINED:
                break
            given = [self._handed_on(x, env) for x in (node.piece, node.player, *node.arguments)]
            node, env = value.body, dict(zip((SELF, OWNER, *value.parameters), given, strict=True))
        return node, env

    def membership(self, among: c.Expression, env: Env) -> Callable[[str], str]:
        """Works out as much of the list as it must, and gives what writes the test of one item."""
        f, (among, env) = self.f, self._opened(among, env)
        match among:
            case c.Each(function="where", bodies=(condition,)) if self.analysis.is_safe(condition):
                in_source = self.membership(among.source, env)

                def passes(item: str) -> str:
                    result = f.temp(in_source(item))
                    with f.block(f"if ({result})"):
                        f.line(
                            f"{result} = {self.value(condition, {**env, among.variable: item})};"
                        )
                    return result

                return passes
            case c.Builtin(name="own" | "rival" | "every" | "neighbours"):
                given = [self.value(each, env) for each in among.arguments]
                return lambda item: f.temp(_WHERE_IT_IS[among.name].format(item, *given))
            case c.Builtin(name="contents", arguments=(c.Zone() as zone,)) if zone.name != r.BOX:
                number = self.value(zone, env)
                return lambda item: f.temp(_WHERE_IT_IS["contents"].format(item, number))
            case _:
                items, inner = self.value(among, env), max(0, depth(among.type) - 1)
                return lambda item: f.temp(f"place_in(m, {item}, {items}, {inner}) != 0")


_WHERE_IT_IS = {
    "own": "PLACED({0}).arrival && {1} && PLACED({0}).owner == {1}",
    "rival": "is_a_players(m, {0}) && PLACED({0}).owner != {1}",
    "every": "is_a_players(m, {0})",
    "neighbours": "touches(m, {0}, {1})",
    "contents": "PLACED({0}).zone == {1} && !lies_in(m, {0}, CARRIED)",
}


def tag_masks(unit: Unit, tags: frozenset[str]) -> dict[int, int]:
    """The tags' bits, by the word of 64 that they lie in."""
    masks: dict[int, int] = {}
    for number in sorted(unit.numbering.strings[tag] for tag in sorted(tags)):
        masks[number // 64] = masks.get(number // 64, 0) | 1 << number % 64
    return masks
