"""Checks the declarations of a game's words: tracks, zones, values, events and steps."""

from collections.abc import Collection
from typing import cast

from attrs import evolve

from .. import limits
from ..diagnostics import a_or_an, either
from ..ir import nodes as c
from ..ir import rules as r
from ..ir import types as t
from ..ir.types import Type
from ..syntax import ast as s
from . import effects, expressions, names
from .fields import Fields
from .scope import Scope
from .symbols import Symbols

# How faces put a word, and what the tables say of it.
_WORDS = ("reads", "news")
_PLANS = {
    "row": ("size", t.NUMBER),
    "tableau": ("rows", t.list_of(t.NUMBERS)),
    "hex": ("blocked", t.CELLS),
}


def name_of(definition: s.Definition) -> str:
    return definition.name.text if definition.name else ""


def settings_of(
    items: tuple[s.Item, ...], allowed: Collection[str], what: str, scope: Scope
) -> Fields:
    """The fields of a declaration, which can hold nothing else."""
    for item in items:
        if not isinstance(item, s.Field):
            help = "move this outside the braces, or into a component"
            scope.error("misplaced", f"{a_or_an(what)} holds only fields", item.span, help)
    return Fields(items, allowed, what, scope)


def _fields(definition: s.Definition, vocabulary: Symbols, *allowed: str) -> Fields:
    sort, scope = definition.sort.text, Scope(vocabulary)
    if definition.parameters and sort in ("track", "zone"):
        scope.error(
            "misplaced", f"a {sort} takes nothing in brackets", definition.parameters[0].span
        )
    return settings_of(definition.items, allowed, sort, scope)


def check_track(definition: s.Definition, vocabulary: Symbols) -> r.Track:
    allowed = ("start", "min", "max", "owner", "holds", "shown", "silences", *_WORDS)
    given = _fields(definition, vocabulary, *allowed)
    holds = _type_field(given, "holds")
    start = given.formula("start", holds or t.UNKNOWN)
    if holds is None:
        holds = t.settled(start.type) if start else t.NUMBER
    low, high = _limits(given, holds, definition)
    shared = given.word("owner", "player", "game") == "game"
    silences = given.constant("silences", t.TRUTH, False)
    if silences and holds != t.UNKNOWN and not (shared and t.PIECES.admits(holds)):
        message = "only a track that the game owns, and that holds a list of pieces, silences them"
        help = "the form is: track asleep { owner: game, holds: [piece], silences: true }"
        given.scope.error("wrong-type", message, given.written["silences"].span, help)
    return r.Track(
        definition.span,
        name_of(definition),
        holds,
        shared,
        given.scope.fit(start or c.Constant(definition.span, t.NONE, None), holds),
        low,
        high,
        given.constant("shown", t.TRUTH, True),
        silences,
        given.wording("reads"),
    )


def _limits(given: Fields, type: Type, definition: s.Definition) -> tuple[int | None, int | None]:
    low, high = given.constant("min", t.NUMBER), given.constant("max", t.NUMBER)
    if (low is not None or high is not None) and not t.NUMBER.admits(type):
        given.scope.error("wrong-type", "only a number has a min and a max", definition.span)
    elif low is not None and high is not None and low > high:
        given.scope.error("wrong-type", "min is more than max", given.written["min"].span)
    else:
        return low, high
    return None, None


def _type_field(given: Fields, name: str) -> Type | None:
    """A type in a field, where a list is written in square brackets: `holds: [lantern]`."""

    def type_of(node: s.Expression) -> Type:
        if isinstance(node, s.Listing) and len(node.items) == 1:
            return t.list_of(type_of(node.items[0]))
        return given.scope.vocabulary.type_of(names.as_name(node))

    return next(map(type_of, given.expressions(name)), None)


def check_zone(definition: s.Definition, vocabulary: Symbols) -> r.Zone:
    plans = [field for field, _ in _PLANS.values()]
    allowed = ("holds", "owner", "in_play", "seen_by", "shape", *plans, "stacked", *_WORDS)
    given = _fields(definition, vocabulary, *allowed)
    errors = vocabulary.report.errors
    shape = given.word("shape", "pile", *_PLANS)
    is_meant = vocabulary.report.errors == errors and not (given.strays or definition.damaged)
    plan = None
    for of, (field, type) in _PLANS.items():
        if of == shape:
            plan = given.formula(field, type)
            if plan is None and shape != "hex" and is_meant:
                given.scope.error("missing-field", f'a {shape} needs "{field}"', definition.span)
        elif field in given and is_meant:
            given.scope.error("misplaced", f'only a {of} has "{field}"', given.written[field].span)
    vocabulary.budget.look_through(len(vocabulary.kinds), definition.span)
    kinds = Type("word", tuple(vocabulary.kinds))
    return r.Zone(
        definition.span,
        name_of(definition),
        tuple(kind for kind in given.constant("holds", t.list_of(kinds), ()) if kind),
        given.word("owner", "game", "player") == "game",
        given.constant("in_play", t.TRUTH, False),
        given.word("seen_by", "all", "owner", "nobody"),
        shape,
        plan,
        given.wording("reads"),
        is_stacked=given.constant("stacked", t.TRUTH, False),
    )


def check_value(definition: s.Definition, vocabulary: Symbols) -> r.Value:
    name, parameters = name_of(definition), vocabulary.parameters(definition.parameters)
    scope = Scope(vocabulary, ()).binding(*parameters)
    body = expressions.infer(cast(s.Expression, definition.value), scope)
    given = _fields(definition, vocabulary, "min", "max", "owner", "reads")
    if "min" in given or "max" in given:
        body = scope.fit(body, t.NUMBER)
    elif body.type in (t.NONE, t.ANY_LIST):
        body = evolve(scope.fit(body, t.settled(body.type)), type=t.settled(body.type))
    # Values are written out where they are used, so one that doubles up could grow without end.
    size = sum(
        vocabulary.sizes.get(n.name, 1) if isinstance(n, c.Value) else 1 for n in c.walk(body)
    )
    if size > limits.VALUE_PARTS:
        size, body = 1, scope.error("limit", f"{name} is too large to work out", definition.span)
    vocabulary.sizes[name] = size
    low, high = given.constant("min", t.NUMBER), given.constant("max", t.NUMBER)
    shared = given.word("owner", "player", "game") == "game"
    return r.Value(
        definition.span, name, parameters, body, shared, low, high, given.wording("reads")
    )


def check_back_of(vocabulary: Symbols) -> r.Value | None:
    help = "to say what shows of a face-down piece, write value back_of(piece) = ..."
    return _value_for_bots("back_of", (t.PIECE,), t.UNKNOWN, help, vocabulary)


def check_final_result(vocabulary: Symbols) -> r.Value | None:
    help = "to say what a finished game is worth, write value final_result = NUMBER"
    return _value_for_bots("final_result", (), t.NUMBER, help, vocabulary)


def _value_for_bots(
    name: str, takes: tuple[Type, ...], gives: Type, help: str, vocabulary: Symbols
) -> r.Value | None:
    """A value that bots and play-tests read, if it is declared in the form that they need."""
    written = vocabulary.values.written.get(name)
    if written is None or (value := vocabulary.values.get(name, written.span)) is None:
        return None
    given = [parameter.type for parameter in value.parameters]
    if len(given) != len(takes) or not all(map(Type.admits, takes, given)):
        wanted = either([str(type) for type in takes] or ["nothing"], "and")
        fault = f"it must take {wanted} in brackets"
    elif not gives.admits(value.body.type):
        fault = f"it is {value.body.type}, not {gives}"
    else:
        return value
    # Only a warning, since a file may mean something of its own by the name.
    message = f"bots and play-tests will not use {name}: {fault}"
    vocabulary.report.warn("ignored-value", message, (written.name or written).span, help)
    return None


def check_setting(definition: s.Definition, vocabulary: Symbols) -> r.Setting:
    name, scope = name_of(definition), Scope(vocabulary)
    type = vocabulary.settings[name]
    if type.base not in ("number", "truth", "word", "name", "unknown"):
        message = "a setting is a number, a condition, a word or a component's name"
        scope.error("wrong-type", message, (definition.type or definition).span)
    default = expressions.check(cast(s.Expression, definition.value), scope, type)
    given = _fields(definition, vocabulary, "min", "max", "reads")
    low, high = _limits(given, type, definition)
    setting = r.Setting(definition.span, name, type, default, low, high, given.wording("reads"))
    if isinstance(default, c.Constant) and (fault := out_of_range(setting, default.value)):
        scope.error("bad-setting", fault, default.span)
    return setting


def out_of_range(setting: r.Setting, value: object) -> str | None:
    """Why a setting cannot have this value, if it cannot."""
    low, high = setting.min, setting.max
    if type(value) is not int or (
        (low is None or low <= value) and (high is None or value <= high)
    ):
        return None
    allowed = f"from {low} to {high}"
    if low is None or high is None:
        allowed = f"at most {high}" if low is None else f"at least {low}"
    return f"the setting {setting.name} is {allowed}, not {value}"


def check_event(definition: s.Definition, vocabulary: Symbols) -> r.Event:
    name = name_of(definition)
    parameters = vocabulary.events[name]
    given = _fields(definition, vocabulary, "order", "arrival", *_WORDS)
    arrival = given.constant("arrival", t.TRUTH, False)
    if arrival and not (parameters and t.PIECE.admits(parameters[0].type)):
        message = "the subject of an arrival is a piece"
        given.scope.error("wrong-type", message, given.written["arrival"].span)
    # The order is read from the subject's point of view.
    scope = Scope(vocabulary, ())
    order = tuple(expressions.check(each, scope, t.PIECES) for each in given.expressions("order"))
    return r.Event(definition.span, name, parameters, order, arrival, given.wording("reads"))


def check_step(definition: s.Definition, vocabulary: Symbols) -> r.Step:
    name = name_of(definition)
    parameters = vocabulary.steps[name]
    scope = Scope(vocabulary, menu=name).binding(*parameters)
    reads = _fields(definition, vocabulary, *_WORDS).wording("reads")
    body = effects.block(definition.effects, scope)
    return r.Step(definition.span, name, parameters, body, reads)


def check_expansion(definition: s.Definition, vocabulary: Symbols) -> r.Expansion:
    given = _fields(definition, vocabulary, "author", "version", "note")
    author, version, note = (given.constant(x, t.TEXT, "") for x in ("author", "version", "note"))
    return r.Expansion(definition.span, name_of(definition), author, version, note)


def check_seats(given: Fields, definition: s.Definition) -> range:
    """`players: 2` or `players: 2..5`"""
    match given.expressions("players"):
        case [s.Number(value=most)]:
            fewest = most
        case [s.Binary(left=s.Number(value=fewest), operator="..", right=s.Number(value=most))]:
            pass
        case _:
            fewest = most = 0
    if 1 <= fewest <= most <= limits.PLAYERS:
        return range(fewest, most + 1)
    if not (given.strays or definition.damaged):
        span = given.written.get("players", definition.sort).span
        message = f"say how many play, from 1 to {limits.PLAYERS}"
        given.scope.error("missing-field", message, span, "write `players: 2` or `players: 2..4`")
    return range(1, limits.PLAYERS + 1)
