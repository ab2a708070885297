"""Effects, definitions and scenarios as text."""

from collections.abc import Iterable

from ...syntax import ast as s
from .expressions import ARITHMETIC, amount_of, bars, binary, expression, term

INDENT = "  "
_COMPOUND = (s.If, s.For, s.While, s.As, s.Choose, s.ChooseOne, s.ChooseAction)
_DECLARATIONS = ("track", "zone", "event")


def file_text(blocks: Iterable[s.Block]) -> str:
    text, above = "", None
    for block in blocks:
        is_another_use = all(isinstance(each, s.Use) and not each.hints for each in (above, block))
        text += ("" if above is None or is_another_use else "\n") + text_of(block) + "\n"
        above = block
    return text


def values_text(values: s.Effects) -> str:
    """What follows a field's colon: values or effects on one line, or else a block."""
    return _field(values).removeprefix(":").lstrip()


def text_of(node: s.Node) -> str:
    """Any node, in the layout of `ludex fmt`."""
    if isinstance(node, s.Expression):
        return expression(node)
    if isinstance(node, s.Effect):
        return _effect(node)
    if isinstance(node, s.Item):
        return _item(node)
    if isinstance(node, s.Block):
        return _block(node)
    return _other(node)


def _commas(nodes: Iterable[s.Node]) -> str:
    return ", ".join(map(text_of, nodes))


def _brackets(nodes: tuple[s.Node, ...]) -> str:
    return f"({_commas(nodes)})" if nodes else ""


def _after(words: str, node: s.Node | None) -> str:
    return "" if node is None else f"{words} {text_of(node)}"


def _braces(items: Iterable[str]) -> str:
    lines = [INDENT + line for item in items for line in item.split("\n")]
    return "\n".join([" {", *lines, "}"]) if lines else " {}"


def _body(nodes: Iterable[s.Node]) -> str:
    return _braces(map(text_of, nodes))


# Effects


def _then(effects: s.Effects, are_effects: bool = True) -> str:
    lines = [_effect(effect) if are_effects else text_of(effect) for effect in effects]
    if effects and not any(isinstance(effect, _COMPOUND) for effect in effects):
        return ": " + ", ".join(lines)
    return _braces(lines)


def _otherwise(effects: s.Effects) -> str:
    if len(effects) == 1 and isinstance(effects[0], s.If):
        return "\nelse " + text_of(effects[0])
    return "\nelse" + _then(effects) if effects else ""


def _effect(node: s.Effect) -> str:
    match node:
        case s.Assign():
            return f"{text_of(node.target)} = {text_of(node.value)}"
        case s.Let():
            return f"let {node.name.text} = {text_of(node.value)}"
        case s.Move():
            return f"move {text_of(node.pieces)} to {text_of(node.zone)}{_after(' at', node.place)}"
        case s.Emit():
            return _after("emit", node.event)
        case s.Repeat():
            return _after("repeat", node.piece)
        case s.Needs():
            return _after("needs", node.condition)
        case s.If():
            return _after("if", node.condition) + _then(node.then) + _otherwise(node.otherwise)
        case s.For():
            return f"for {node.variable.text} in {text_of(node.source)}{_then(node.effects)}"
        case s.While():
            return _after("while", node.condition) + _then(node.effects)
        case s.As():
            return _after("as", node.player) + _then(node.effects)
        case s.Choose():
            head = f"choose{_after('', node.quota)} {node.variable.text} in {text_of(node.source)}"
            return head + _then(node.effects) + _otherwise(node.otherwise)
        case s.ChooseOne():
            options = (each.name.text + _then(each.values) for each in node.options)
            return f"choose{_after('', node.quota)}{_braces(options)}"
        case s.ChooseAction():
            return "choose action" + _otherwise(node.otherwise)
        case s.Binary() if node.operator in ARITHMETIC:
            return binary(node, signed=True)
        case _:
            return expression(node)


def effects_text(effects: s.Effects) -> str:
    """Effects on one line, as after `do`."""
    return ", ".join(map(_effect, effects))


def look_like_effects(values: s.Effects) -> bool:
    """Only its kind knows if a field holds `glow +2` or `glow + 2`, so the spacing is kept."""
    for value in values:
        while isinstance(value, s.Binary) and isinstance(value.left, s.Binary):
            value = value.left
        if not isinstance(value, s.Expression):
            return True
        if isinstance(value, s.Binary) and value.operator in ARITHMETIC:
            between = value.span.source.text[value.left.span.end : value.right.span.start]
            if not between.rstrip("(").endswith((" ", "\t", "\n")):
                return True
    return False


def _field(values: s.Effects) -> str:
    return _then(values, look_like_effects(values))


# Definitions


def _item(node: s.Item) -> str:
    match node:
        case s.Field():
            return node.name.text + _field(node.values)
        case s.FieldType():
            default = "" if node.default is None else f" = {_default(node.default)}"
            body = _body(node.items) if node.items else ""
            return f"{bars(node.names)}: {text_of(node.type)}{default}{body}"
        case s.Counter():
            return f"counter {node.name.text} = {text_of(node.start)}"
        case s.Trigger():
            head = f"on {node.heard}{_brackets(node.names)}{_after(' once per', node.once)}"
            return head + _after(" if", node.condition) + _then(node.effects)
        case s.Per():
            return _after("per", node.selection) + _then(node.effects)
        case s.Adjust():
            head = f"adjust {bars(node.targets)}{_brackets(node.names)}"
            head += _after(" once per", node.once)
            head += f"{_after(' if', node.condition)}: {node.operator}{amount_of(node)}"
            return head + (" then" + _then(node.effects).removeprefix(":") if node.effects else "")
        case s.Action():
            head = f"action {node.name.text}{_brackets(node.choices)}{_after(' in', node.step)}"
            lines = [*map(_item, node.items), *map(_effect, node.effects)]
            return head + _after(" once per", node.once) + _braces(lines)
        case s.RemoveRule():
            return f"remove {node.form.text} {text_of(node.subject)}"


def _default(values: s.Effects) -> str:
    return effects_text(values) if look_like_effects(values) else _commas(values)


def _block(node: s.Block) -> str:
    match node:
        case s.Use():
            head = _after("use", node.module) + _after(" with", node.companion)
            return head if node.hints is None else head + _braces(map(text_of, node.hints))
        case s.Tags():
            return f"tag {_commas(node.names)}" + (_body(node.items) if node.items else "")
        case s.Icons():
            return f"icon {_commas(node.names)}{_after('', node.component)}{_body(node.items)}"
        case s.Group():
            return f"group {node.name.text} = {_commas(node.words)}"
        case s.Definition():
            return _definition(node)
        case s.Change():
            return _after("change", node.definition)
        case s.Remove():
            return f"remove {node.sort.text} {text_of(node.name)}"
        case s.Scenario():
            return _after("scenario", node.name) + _body(node.lines)
        case _:
            return _item(node)


def _definition(node: s.Definition) -> str:
    sort = node.sort.text
    head = sort + _after("", node.name) + _brackets(node.parameters)
    if sort == "step":
        return head + _braces([*map(_item, node.items), *map(_effect, node.effects)])
    head += _after(":", node.type) + _after(" =", node.value)
    needs_no_braces = sort in _DECLARATIONS or node.value is not None
    return head if needs_no_braces and not node.items else head + _body(node.items)


def _other(node: s.Node) -> str:
    """Types, parameters and the lines of a scenario."""
    match node:
        case s.Hint():
            return node.sort.text + _after("", node.subject) + _after(":", node.meaning)
        case s.ListOf():
            return _after("list of", node.item)
        case s.OneOf():
            return f"one of {_commas(node.words)}"
        case s.Parameter():
            return node.name.text + _after(":", node.type)
        case s.Choice():
            return f"{node.name.text} in {text_of(node.source)}"
        case s.Quota():
            return "up to " * node.up_to + term(node.count)
        case s.Roll():
            return f"roll {_commas(node.values)}"
        case s.Setup():
            return f"{node.name.text}: {text_of(node.value)}"
        case s.Deal():
            return f"deal {term(node.zone)}: {_commas(node.names)}"
        case s.Put():
            where = term(node.zone) + _after(" at", node.place)
            return f"put {_commas(node.names)} in {where}"
        case s.Given():
            return "given" + _body(node.lines)
        case s.Argument():
            return text_of(node.value) + _after(" at", node.place)
        case s.Turn():
            words = " ".join(map(text_of, (node.action, *node.arguments)))
            return f"{node.seat.text}: {words}{_after(' until', node.until)}"
        case s.Refuse():
            return _after("refuse", node.turn)
        case s.Play():
            return _after("play until", node.until)
        case s.Do():
            return f"do {effects_text(node.effects)}"
        case s.Expect():
            return f"expect {_commas(node.conditions)}"
        case _:
            raise TypeError(f"{type(node).__name__} is not part of the syntax")
