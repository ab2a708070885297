"""Each kind of effect as C.

Effects that can come to a choice make a routine. It runs as an ordinary function until it must
wait; then it leaves its variables in a frame, and later jumps back to where it stopped.
"""

from collections.abc import Sequence

from ...dsl.ir import nodes as c
from ...dsl.ir import types as t
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.source import Span
from . import builtins
from .expressions import CURRENT, Expressions
from .numbering import depth, sort
from .unit import Env, Function, Offer, Routine, Slot, Unit, array

ROUTINE = "int @(Machine *m, const V *in)"


class Effects:
    def __init__(self, unit: Unit, function: Function, routine: Routine | None = None) -> None:
        self.unit, self.f, self.routine = unit, function, routine
        self.expressions = Expressions(unit, function)
        self.value = self.expressions.value
        # How many matches of a `per` are being paid as one amount.
        self.times: str | None = None
        # Of a rule that is being taken back: the track to undo, or 0 for all.
        self.undoes: str | None = None

    def block(self, effects: c.Effects, env: Env) -> None:
        for node in effects:
            if isinstance(node, c.Let):
                bound = self._variable(
                    node.variable, node.variable.type, self.value(node.value, env)
                )
                env = {**env, node.variable: bound}
            elif not self.undoes or _can_be_undone(node):
                self._effect(node, env)

    def _effect(self, node: c.Effect, env: Env) -> None:
        f, unit = self.f, self.unit
        match node:
            case c.If():
                with f.block(f"if ({self.value(node.condition, env)})"):
                    self.block(node.then, env)
                if node.otherwise:
                    with f.block("else"):
                        self.block(node.otherwise, env)
            case c.For():
                items = self._variable(
                    (node, "items"), node.source.type, self.value(node.source, env)
                )
                done = self._variable((node, "done"), t.NUMBER, "0")
                with f.block(f"while ({done} < LENGTH({items}))"):
                    f.line(f"spend(m, {1 + unit.analysis.size(*node.effects)});")
                    item = self._variable(
                        node.variable, node.variable.type, f"ITEMS({items})[{done}++]"
                    )
                    self.block(node.effects, {**env, node.variable: item})
            case c.While():
                with f.block("for (;;)"):
                    f.line(f"spend(m, {unit.analysis.size(node)});")
                    f.line(f"if (!{self.value(node.condition, env)}) break;")
                    self.block(node.effects, env)
            case c.Choose() | c.ChooseAction():
                self._choose(node, env)
            case c.RunStep():
                given = [self.value(each, env) for each in (node.player, *node.arguments)]
                call = f"step_{unit.steps[node.step]}(m, {array(['0', '0', *given])})"
                self._stop_if(call, node) if self._may_stop(node) else f.line(f"{call};")
            case c.Wait():
                if self._may_stop(node):
                    self._stop_if("must_wait(m)", node)
            case _:
                self._simple(node, env)
                if self._may_stop(node):
                    self._stop_if("must_give_way(m)", node)

    def _simple(self, node: c.Effect, env: Env) -> None:
        """An effect that tells an event at most, and has no others inside it."""
        f, unit = self.f, self.unit
        match node:
            case c.Change() if self.undoes:
                name = unit.numbering.strings[node.target.name]
                with f.block(f"if (!{self.undoes} || {self.undoes} == {name})"):
                    self._change(node, env)
            case c.Change() | c.Assign():
                self._change(node, env)
            case c.Do():
                f.line(builtins.effect(unit, node, [self.value(x, env) for x in node.arguments]))
            case c.Emit():
                actor, *details = (self.value(x, env) for x in (node.player, *node.arguments))
                f.line(f"emit(m, {unit.numbering.events[node.event]}, {actor}, {array(details)});")
            case c.RunField(field=field):
                piece, number = self.value(field.piece, env), unit.numbering.fields[field.name]
                player = self.expressions.player(field, piece, env)
                rule = f"m->box.fields[{number}][PLACED({piece}).component]"
                f.line(f"run_field(m, {rule}, {piece}, {player});")
            case _:
                raise AssertionError(f"{type(node).__name__} has no C")

    def _change(self, node: c.Change | c.Assign, env: Env) -> None:
        f, numbering, target = self.f, self.unit.numbering, node.target
        if isinstance(target, c.Counter):
            piece, counter = self.value(target.piece, env), numbering.counters[target.name]
            current = f.temp(f"counter_of(m, {piece}, {counter})")
            value = self._amount(node, {**env, CURRENT: current})
            if isinstance(node, c.Change):
                value = f"{current} {'-' if self.undoes else '+'} {value}"
            if target.type == t.NUMBER:
                value = f"{piece} ? within(m, MOST_NUMBER, {value}) : 0"
            f.line(f"set_counter(m, {piece}, {counter}, {value}, {depth(target.type)});")
            return
        track, player = numbering.tracks[target.name], self.value(target.player or node.actor, env)
        if target.player is None:
            player = f.temp(f"{player} ? {player} : 1")
        if any(isinstance(part, c.Current) for part in c.walk(node)):
            env = {
                **env,
                CURRENT: f.temp(f"m->s.tracks[{track}][{player if target.player else 0}]"),
            }
        door = "set" if isinstance(node, c.Assign) else "undo" if self.undoes else "change"
        f.line(f"{door}_{track}(m, {player}, {self._amount(node, env)}, {env[SELF]});")

    def _amount(self, node: c.Change | c.Assign, env: Env) -> str:
        if isinstance(node, c.Assign):
            return self.value(node.value, env)
        amount = self.value(node.amount, env)
        return (
            self.f.temp(f"multiply(m, MOST_SUM, {self.times}, {amount})") if self.times else amount
        )

    # Waiting

    def _choose(self, node: c.Choose | c.ChooseAction, env: Env) -> None:
        f = self.f
        if isinstance(node, c.ChooseAction):
            self._ask(node, env)
            f.line(f"offer_actions(m, {self.unit.key('in', node.step)});")
            with f.block("if (!m->s.moves)"):
                self.block(node.otherwise, env)
            with f.block("else"):
                self._stop_if("must_ask(m)", node, "answer")
                self._stop_if("run_action(m)", node)
        elif node.count:
            self._choose_several(node, node.count, env)
        else:
            self._ask(node, env)
            with f.block("if (m->s.player)"):
                self._offer(node, self.value(node.source, env))
            with f.block("if (!m->s.moves)"):
                self.block(node.otherwise, env)
            with f.block("else"):
                self._stop_if("must_ask(m)", node, "answer")
                pick = self._variable(node.variable, node.variable.type, "m->arguments[0]")
                self.block(node.effects, {**env, node.variable: pick})

    def _choose_several(self, node: c.Choose, count: c.Expression, env: Env) -> None:
        f, source, item = self.f, node.source, node.variable.type
        picks = self._variable((node, "picks"), t.NUMBER, self.value(count, env))
        rest = self._variable((node, "rest"), source.type, "0")
        stop = "0" if item.base == "piece" else "UNSET"
        with f.block(f"while ({picks} > 0)"):
            f.line(f"spend(m, {self.unit.analysis.size(node)});")
            self._ask(node, env)
            with f.block("if (m->s.player)"):
                items = f.temp(rest)
                with f.block(f"if (!{rest})"):
                    f.line(f"{items} = {self.value(source, env)};")
                if isinstance(source, c.Each) and source.function == "where":
                    left = c.Variable("rest", source.type)
                    again = c.Each(
                        source.span, source.type, "where", source.variable,
                        c.Local(source.span, source.type, left), source.bodies,
                    )  # fmt: skip
                    with f.block("else"):
                        f.line(f"{items} = {self.value(again, {**env, left: rest})};")
                among = f"picks_among(m, {items}, {sort(item)}, {int(node.up_to)}, {stop})"
                self._offer(node, f.temp(among))
            pick = self._variable(node.variable, item, stop)
            with f.block("if (m->s.moves)"):
                self._stop_if("must_ask(m)", node, "answer")
                f.line(f"{pick} = m->arguments[0];")
            with f.block(f"if ({pick} == {stop})"):
                f.line(f"{picks} = {pick} = 0;")
                with f.block(f"if (!{rest})"):
                    self.block(node.otherwise, env)
            with f.block("else"):
                f.line(f"{rest} = picks_left(m, LIST(m->s.groups)[OPTIONS], {pick}, {stop});")
                f.line(f"{picks}--;")
                self.block(node.effects, {**env, node.variable: pick})

    def _ask(self, node: c.Choose | c.ChooseAction, env: Env) -> None:
        self._stop_if("m->inside", node, "ask")
        self.f.line(f"begin_offer(m, {self.value(node.player, env)});")

    def _offer(self, node: c.Choose, options: str) -> None:
        offer = self.unit.offers[Offer(None, 0, 0, 0, (node.variable.type,))]
        self.unit.offer_of[node] = offer
        self.f.line(f"if (LENGTH({options})) add_group(m, {offer}, 0, {array([options])});")

    def _may_stop(self, node: c.Effect) -> bool:
        return self.routine is not None and self.unit.analysis.may_stop(node)

    def _stop_if(self, condition: str, node: c.Effect, where: str = "after") -> None:
        assert self.routine is not None
        point = self.routine.points[node, where] = len(self.routine.points) + 1
        self.unit.routine_at[node] = self.routine
        self.f.line(f"if ({condition}) {{ point = {point}; goto stop; }}")
        self.f.line(f"point_{point}:;")

    def _variable(self, slot: Slot, type: t.Type, value: str) -> str:
        if self.routine is None:
            return self.f.temp(value)
        self.routine.slots.setdefault(slot, type)
        name = f"v{list(self.routine.slots).index(slot)}"
        self.f.line(f"{name} = {value};")
        return name


def _can_be_undone(node: c.Effect) -> bool:
    if isinstance(node, c.Change):
        return not any(isinstance(part, c.Current) for part in c.walk(node.amount))
    return isinstance(node, c.If | c.For)


def routine(
    unit: Unit,
    effects: c.Effects,
    parameters: Sequence[c.Variable],
    span: Span,
    name: str | None = None,
    prelude: str = "",
) -> tuple[str, Routine]:
    """Its function, and what is known of it. `parameters` are all that it is given."""
    f, made = Function(), Routine(slots={each: each.type for each in parameters})
    Effects(unit, f, made).block(effects, {each: f"v{n}" for n, each in enumerate(parameters)})
    names = [f"v{n}" for n in range(len(made.slots))]
    given, later = names[: len(parameters)], names[len(parameters) :]
    starts = [*(f"{v} = in[{n}]" for n, v in enumerate(given, 1)), *(f"{v} = 0" for v in later)]
    head = [
        f"V point = in[0], {', '.join(starts)};",
        f"enter(m, {1 + unit.analysis.size(*effects)});",
    ]
    if made.points:
        loads = "".join(f"{v} = in[{n}]; " for n, v in enumerate(later, len(given) + 1))
        cases = "".join(f"case {n}: goto point_{n}; " for n in made.points.values())
        head.append(f"if (point) {{ {loads}switch (point) {{ {cases}}} }}")
    f.lines[:0] = [f"  {line}" for line in (*head, prelude) if line]
    f.line("return 0;")
    sorts = unit.sorts(list(made.slots.values()))
    if made.points:
        # Routines that are alike share a function, and so a number, which only this line needs.
        made.number = unit.routine_rows[name or "\n".join(f.lines), sorts, len(names)]
        f.lines.append("stop:")
        f.line(f"return suspend(m, {made.number}, {array(['point', *names])});")
    function = unit.define(ROUTINE, f, span, name)
    made.number = (
        unit.routine_rows[name or function, sorts, len(names)] if made.number < 0 else made.number
    )
    unit.routine_functions[made.number] = function
    return function, made


def given(*parameters: c.Variable) -> list[c.Variable]:
    return [SELF, OWNER, *parameters]
