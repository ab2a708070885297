"""Each sort of rule, and each declaration that is worked out, as functions of C."""

from collections.abc import Iterator, Sequence

from ...dsl import limits
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir import types as t
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.source import Span
from ...interpreter.evaluate.mutations import subject_of
from .effects import Effects, given, routine
from .expressions import Expressions, tag_masks
from .numbering import depth
from .unit import Env, Function, Offer, Unit, array

FORMULA = "V @(Machine *m, V self, V owner)"
_LISTENER = "void @(Machine *m, V self, V owner, const V *details)"
_PHASES = {"+": 0, "-": 0, "*": 1, "=": 2}
_OWN: Env = {SELF: "self", OWNER: "owner"}
_IN_PLAY = ("own", "rival", "every", "neighbours")


def keys_of(rules: r.Rules, rule: r.Rule) -> Iterator[tuple[str, str]]:
    """What a rule is listed under."""
    match rule:
        case r.Trigger():
            yield "on", rule.event
        case r.Per():
            yield from (("on", name) for name, event in rules.events.items() if event.arrival)
        case r.Adjust(target=r.ANY_TRACK):
            yield from (("adjust", name) for name, x in rules.tracks.items() if x.type == t.NUMBER)
        case r.Adjust():
            yield "adjust", rule.target
        case r.Action():
            yield "in", rule.step


def formula(unit: Unit, node: c.Expression, name: str | None = None) -> str:
    f = _entered(unit, node)
    f.line(f"return {Expressions(unit, f).value(node, _OWN)};")
    return unit.define(FORMULA, f, node.span, name)


def value(unit: Unit, declared: r.Value) -> None:
    """Its formula, then its modifiers, then its limits."""
    f, names = Function(), [f"a{n}" for n in range(len(declared.parameters))]
    type, key = declared.body.type, unit.key("adjust", declared.name)
    is_remembered = unit.analysis.is_worth_remembering(declared)
    memo = f"m->memos[{unit.memos[declared.name]}][owner]" if is_remembered else ""
    if memo:
        f.line(f"if ({memo}.version == m->s.version) return {memo}.value;")
    env = {**_OWN, **dict(zip(declared.parameters, names, strict=True))}
    result = f.temp(Expressions(unit, f).value(declared.body, env))
    if key:
        adjusted = f"adjusted(m, {key}, {array([*names, 'owner'])}, owner, {result}, 0, EMPTY, 0)"
        f.line(f"if (m->s.in_force[{key}]) {result} = {adjusted};")
    result = f.temp(_clamped(result, declared))
    if memo:
        kept = f.temp(f"remembered(m, {result}, {depth(type)})") if type.item else result
        f.line(
            f"if ({kept if type.item else 1}) {memo}.version = m->s.version, {memo}.value = {kept};"
        )
    f.line(f"return {result};")
    head = f"V @(Machine *m, V self, V owner{''.join(f', V {name}' for name in names)})"
    unit.define(head, f, declared.span, f"value_{unit.values[declared.name]}")


def step(unit: Unit, declared: r.Step) -> None:
    period = unit.numbering.periods.get(declared.name)
    name, prelude = (
        f"step_{unit.steps[declared.name]}",
        f"begin_period(m, {period});" if period else "",
    )
    variables = given(*declared.parameters)
    _, made = routine(unit, declared.effects, variables, declared.span, name, prelude)
    unit.step_routines[declared.name] = made


def track(unit: Unit, declared: r.Track) -> None:
    """The three doors through which it changes."""
    number, name = unit.numbering.tracks[declared.name], declared.name
    modifiers = [*unit.analysis.modifiers[name], *unit.analysis.modifiers[r.ANY_TRACK]]
    row = (
        unit.key("adjust", name), unit.key("on", name), int(declared.shared),
        int(any(rule.effects for rule in modifiers)),
        -2 * limits.SUM if declared.min is None else declared.min,
        2 * limits.SUM if declared.max is None else declared.max,
    )  # fmt: skip
    start = f"(m, {number}, (Track){{{', '.join(map(str, row))}}}, player, value, cause"
    doors = {
        "change": f"change_track{start}, 0);",
        "undo": f"change_track{start}, 1);",
        "set": f"set_track{start}, {depth(declared.type)}, {int(declared.type == t.NUMBER)});",
    }
    for door, call in doors.items():
        f = Function()
        f.line(call)
        unit.define("void @(Machine *m, V player, V value, V cause)", f, None, f"{door}_{number}")


def starts(unit: Unit) -> None:
    f, numbering = _entered(unit), unit.numbering
    expressions = Expressions(unit, f)
    for start in unit.program.starts:
        if isinstance(start, r.Setting):
            number = numbering.settings[start.name]
            f.line(f"m->s.settings[{number}] = given[{number}] == UNSET ? 0 : given[{number}];")
    for start in unit.program.starts:
        last = "m->s.players" if isinstance(start, r.Track) and not start.shared else 1
        with f.block(f"for (V owner = 1; owner <= {last}; owner++)"):
            node = start.start if isinstance(start, r.Track) else start.default
            held = _clamped(expressions.value(node, {SELF: "0", OWNER: "owner"}), start)
            if isinstance(start, r.Setting):
                number = numbering.settings[start.name]
                f.line(
                    f"if (given[{number}] == UNSET) m->s.settings[{number}] = {held}, outdate(m);"
                )
            else:
                held = f"within(m, MOST_NUMBER, {held})" if start.type == t.NUMBER else held
                seat = 0 if start.shared else "owner"
                f.line(f"m->s.tracks[{numbering.tracks[start.name]}][{seat}] = {held};")
    unit.define("void @(Machine *m, const V *given)", f, None, "start_tracks")


def ranks(unit: Unit, event: r.Event) -> str:
    """Adds to each listener's turn for the first part of the event's order that holds it."""
    f = _entered(unit, *event.order)
    expressions = Expressions(unit, f)
    tests = [expressions.membership(selection, _OWN) for selection in event.order]
    f.line(f"spend(m, LENGTH(pieces) * {unit.analysis.size(*event.order)});")
    with f.block("for (V n = 0; n < LENGTH(pieces); n++)"):
        piece = f.temp("ITEMS(pieces)[n]")
        for test in tests:
            f.line(f"if ({test(piece)}) continue;")
            f.line("turns[n] += SEATS;")
    return unit.define("void @(Machine *m, V self, V owner, V pieces, V *turns)", f, event.span)


def rule(unit: Unit, declared: r.Rule) -> int:
    """Its number in the table of rules."""
    can_be_undone = "take_back" in unit.analysis.names
    match declared:
        case r.Trigger():
            is_arrival = (
                declared.event in unit.rules.events and unit.rules.events[declared.event].arrival
            )
            shortfall = declared.parameters[-1] if declared.event in unit.rules.tracks else None
            row = {
                "hear": _trigger(unit, declared),
                "undo": can_be_undone
                and is_arrival
                and not declared.once
                and _trigger(unit, declared, True),
                "personal": declared.bare and subject_of(unit.rules, declared.event) == "player",
                "hears_shortfall": shortfall in c.variables(*r.parts_of(declared)),
            }
        case r.Per():
            row = {
                "hear": _per(unit, declared),
                "undo": can_be_undone and _per(unit, declared, True),
                "is_per": True,
                **_deaf_to(unit, declared),
            }
        case r.Adjust():
            target = unit.rules.tracks.get(declared.target) or unit.rules.values.get(
                declared.target
            )
            follow_up = r.Trigger(
                declared.span, "", False, declared.parameters, None, None, declared.effects
            )
            row = {
                "adjust": _modifier(unit, declared),
                "hear": bool(declared.effects) and _trigger(unit, follow_up),
                "personal": declared.bare and not (target and target.shared),
                "phase": _PHASES[declared.operator],
                "is_passing": bool(declared.once or declared.effects),
            }
        case r.Action():
            row = {"offer": _action(unit, declared), "personal": True}
    fields = (
        f".{name} = {int(held) if held is True else held}" for name, held in row.items() if held
    )
    return unit.rule_rows[", ".join(fields)]


def field_effects(unit: Unit, effects: c.Effects) -> int:
    trigger = r.Trigger(effects[0].span, "", True, (), None, None, effects)
    return unit.rule_rows[f".hear = {_trigger(unit, trigger)}"]


def _trigger(unit: Unit, declared: r.Trigger, undoing: bool = False) -> str:
    f = _entered(unit, *r.parts_of(declared))
    effects = _effects(unit, f, undoing)
    env = {**_OWN, **{v: f.temp(f"details[{n}]") for n, v in enumerate(declared.parameters)}}
    _guard(unit, f, declared, env, "return;")
    _run(effects, declared.effects, env, declared.span)
    return unit.define(_LISTENER, f, declared.span)


def _per(unit: Unit, declared: r.Per, undoing: bool = False) -> str:
    """For all the matches if the newcomer is the rule's own piece; else for it, if it is one."""
    f = _entered(unit, *r.parts_of(declared))
    _unless_silent(unit, f, "return;")
    effects, newcomer = _effects(unit, f, undoing), f.temp("details[0]")
    alone, matches = f.name("alone"), f.temp("0")
    f.line(f"V {alone}[] = {{1, {newcomer}}};")
    with f.block(f"if ({newcomer} != self)"):
        f.line(
            f"if (!{effects.expressions.membership(declared.selection, _OWN)(newcomer)}) return;"
        )
        f.line(f"{matches} = AS_LIST({alone});")
    with f.block("else"):
        f.line(f"{matches} = {effects.value(declared.selection, _OWN)};")
    if unit.program.is_paid_at_once[declared]:
        effects.times = f.temp(f"LENGTH({matches})")
        with f.block(f"if ({effects.times})"):
            effects.block(declared.effects, _OWN)
    else:
        with f.block(f"EACH(match, {matches})"):
            f.line(f"spend(m, {1 + unit.analysis.size(*declared.effects)});")
            _run(effects, declared.effects, {**_OWN, declared.match: "*match"}, declared.span)
    return unit.define(_LISTENER, f, declared.span)


def _deaf_to(unit: Unit, declared: r.Per) -> dict[str, str | bool]:
    """What is true of every match, if it cannot change before the rule's turn comes."""
    analysis, selection, tags = unit.analysis, declared.selection, 0
    events, is_own = [event for event in unit.rules.events.values() if event.arrival], True
    if not analysis.is_safe(selection, *(part for event in events for part in event.order)):
        return {}
    while isinstance(selection, c.Each | c.Value):
        match selection:
            case c.Value() if not analysis.modifiers[selection.name]:
                is_own &= c.is_variable(selection.piece, SELF)
                selection = unit.rules.values[selection.name].body
            case c.Each(function="where", bodies=(condition,)):
                if isinstance(condition, c.Tagged) and c.is_variable(
                    condition.piece, selection.variable
                ):
                    masks = tag_masks(unit, condition.tags)
                    tags = masks[0] if masks.keys() == {0} else tags
                selection = selection.source
            case _:
                return {}
    if not isinstance(selection, c.Builtin) or selection.name not in _IN_PLAY:
        return {}
    is_near = selection.name == "neighbours" and c.is_variable(selection.arguments[0], SELF)
    may_retag = any(analysis.may_retag(event.name) for event in events)
    may_move = any(analysis.may_move(event.name) for event in events)
    return {
        "only_about": f"{tags:#x}u" if tags and not may_retag else "",
        "only_near": is_near and is_own and not may_move,
    }


def _modifier(unit: Unit, declared: r.Adjust) -> str:
    f, (*named, amount, cause) = _entered(unit, *r.parts_of(declared)), declared.parameters
    env = {**_OWN, amount: "amount", cause: "cause"}
    env |= {variable: f.temp(f"details[{n}]") for n, variable in enumerate(named)}
    _guard(unit, f, declared, env, "return UNSET;")
    operand, inner = Expressions(unit, f).value(declared.amount, env), depth(amount.type) - 1
    of_lists = {"+": "joined(m, amount, {})", "-": f"without(m, amount, {{}}, {inner})", "=": "{}"}
    of_numbers = {"+": "add(m, amount, {})", "-": "add(m, amount, -({}))", "=": "{}"}
    of_numbers["*"] = "multiply(m, MOST_NUMBER, amount, {})"
    template = (of_lists if amount.type.item else of_numbers)[declared.operator]
    f.line(f"return {template.format(operand)};")
    head = "V @(Machine *m, V self, V owner, const V *details, V amount, V cause)"
    return unit.define(head, f, declared.span)


def _action(unit: Unit, declared: r.Action) -> str:
    """Lists its moves, in the groups and with the tests of the interpreter's plan."""
    variables = [choice.variable for choice in declared.choices]
    _, made = routine(unit, declared.effects, given(*variables), declared.span)
    once, period = _once(unit, declared)
    name, types = unit.action_names[declared.name], tuple(each.type for each in variables)
    offer = unit.offer_of[declared] = unit.offers[Offer(made.number, name, once, period, types)]
    sources = [choice.source for choice in declared.choices]
    f, plan = _entered(unit, *declared.needs, *sources), unit.program.plans[declared]
    expressions = Expressions(unit, f)

    def options(position: int, env: Env, leave: str) -> str:
        needs, variable = plan.needs[position + 1], variables[position]
        found = expressions.value(sources[position], env)
        if needs:
            found = _passing(expressions, found, variable, needs, env)
        f.line(f"if (!LENGTH({found})) {leave};")
        return found

    def groups(known: list[str], env: Env, leave: str) -> None:
        if (position := len(known)) < plan.independent_from:
            with f.block(f"EACH(known{position}, {options(position, env, leave)})"):
                f.line(f"spend(m, {unit.analysis.size(*declared.needs, *sources)});")
                one, bound = f.temp(f"list_of(m, 1, known{position})"), f.temp(f"*known{position}")
                groups([*known, one], {**env, variables[position]: bound}, "continue")
        else:
            known += [options(n, env, leave) for n in range(position, len(variables))]
            f.line(f"add_group(m, {offer}, self, {array(known)});")

    env = {
        **_OWN,
        **{
            variable: unit.constant(t.blank(variable.type), variable.type) for variable in variables
        },
    }
    _unless_silent(unit, f, "return;")
    for need in plan.needs[0]:
        f.line(f"if (!{expressions.value(need, env)}) return;")
    if once:
        f.line(f"if (is_used(m, {once}, {period}, self, owner)) return;")
    groups([], env, "return")
    return unit.define("void @(Machine *m, V self, V owner)", f, declared.span)


def _passing(
    expressions: Expressions,
    options: str,
    variable: c.Variable,
    needs: Sequence[c.Expression],
    env: Env,
) -> str:
    """Cells are many, and seldom matter: what holds of one unseen, holds of them all."""
    f, analysis = expressions.f, expressions.analysis
    passing, option = f.temp(f"new_list(m, LENGTH({options}))"), f.name("option")
    f.line(f"spend(m, LENGTH({options}) * {analysis.size(*needs)});")
    with f.block(f"EACH({option}, {options})"):
        looks, fuel, passes = f.temp("m->looks"), f.temp("m->fuel"), f.temp("0")
        with f.block("do"):
            inner = {**env, variable: f.temp(f"*{option}")}
            for need in needs:
                f.line(f"if (!{expressions.value(need, inner)}) break;")
            f.line(f"{passes} = 1;")
        f.line("while (0);")
        if variable.type == t.CELL and not analysis.may_roll(*needs):
            with f.block(f"if ({option} == ITEMS({options}) && m->looks == {looks})"):
                f.line(f"spend(m, ({fuel} - m->fuel) * LENGTH({options}));")
                f.line(f"{passing} = {passes} ? {options} : EMPTY;")
                f.line("break;")
        f.line(f"push_if({passing}, *{option}, {passes});")
    return passing


def _entered(unit: Unit, *parts: c.Node) -> Function:
    f = Function()
    f.line(f"enter(m, {1 + unit.analysis.size(*parts)});")
    return f


def _effects(unit: Unit, f: Function, undoing: bool) -> Effects:
    effects = Effects(unit, f)
    effects.undoes = f.temp("m->undoes") if undoing else None
    return effects


def _guard(unit: Unit, f: Function, declared: r.Trigger | r.Adjust, env: Env, leave: str) -> None:
    _unless_silent(unit, f, leave)
    if declared.condition:
        f.line(f"if (!{Expressions(unit, f).value(declared.condition, env)}) {leave}")
    if declared.once:
        use = "(m, {}, {}, self, owner)".format(*_once(unit, declared))
        f.line(f"if (is_used{use}) {leave}")
        f.line(f"use_up{use};")


def _unless_silent(unit: Unit, f: Function, leave: str) -> None:
    for track in unit.rules.silencing:
        silent = f"m->s.tracks[{unit.numbering.tracks[track]}][0]"
        f.line(f"if (self && place_in(m, self, {silent}, 0)) {leave}")


def _once(unit: Unit, declared: r.Trigger | r.Adjust | r.Action) -> tuple[int, int]:
    return unit.onces[declared.span if declared.once else None], unit.numbering.periods[
        declared.once
    ]


def _run(effects: Effects, body: c.Effects, env: Env, span: Span) -> None:
    """A rule's effects, in the middle of whatever told the event."""
    unit, variables = effects.unit, list(env)
    if effects.undoes or not unit.analysis.may_stop(*body):
        effects.block(body, env)
    else:
        function, _ = routine(unit, body, variables, span)
        effects.f.line(f"run_inside(m, {function}, {array(['0', *env.values()])});")


def _clamped(number: str, declared: r.Track | r.Value | r.Setting) -> str:
    number = number if declared.min is None else f"greatest({number}, {declared.min})"
    return number if declared.max is None else f"least({number}, {declared.max})"


def attempts(unit: Unit, done: int) -> int:
    """Writes the routines of `try` from this one on, and gives how many there are."""
    pending: Sequence[tuple[str, c.Effect, list[c.Variable]]] = unit.attempts[done:]
    for name, effect, variables in pending:
        routine(unit, (effect,), variables, effect.span, name)
    return done + len(pending)
