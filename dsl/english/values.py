"""Expressions as noun phrases: amounts, pieces, players, places."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from ..ir import nodes as c
from ..ir.rules import BOX
from ..ir.types import Type
from ..syntax import ast as s
from . import conditions, effects, phrases, selections
from .comments import reading
from .context import IT, THIS, Context, for_player, remembered
from .inflect import YOU, filled, listed, plural, possessive, quoted, spaced

_OPEN_ENDED = ("+", "-", "*", "/", "%", "if")
_ONE_OR_OTHER = re.compile(r"(\d{1,9}) \((\d{1,9}) if ([^\d()]+)\)")


@remembered
def value(node: c.Expression, context: Context) -> str:
    if isinstance(node, c.Constant):
        return constant(node.value, node.type)
    if isinstance(node, c.Local):
        return context.names.get(node.variable) or f"the {spaced(node.variable.name)}"
    if node.type.base == "truth":
        return f"whether {conditions.clause(node, context)}"
    if node.type.item and (
        found := selections.known(node, selections.Selection(_noun(node, context)), context)
    ):
        return found.all
    return noun_for(node, context)


def noun_for(node: c.Expression, context: Context) -> str:
    """An expression by its own name, whatever its type."""
    match node:
        case c.Setting():
            return reading(context.rules.settings[node.name].span) or f"the {spaced(node.name)}"
        case c.Track() | c.Zone():
            whose = possessive(value(node.player, context)) if node.player else "the"
            return f"{whose} {name_of(node, context)}"
        case c.Current():
            return noun_for(node.target, context)
        case c.Counter():
            return attribute(spaced(node.name), value(node.piece, context))
        case c.Field():
            # A list's name may well be a verb, as `prefers` is.
            name = quoted(spaced(node.name)) + " list" if node.type.item else spaced(node.name)
            field = attribute(name, value(node.piece, context))
            return f"{field} for {value(node.player, context)}" if node.named else field
        case c.Value():
            body = context.spelt_out(node)
            return operand(body, context) if body else phrase_of(node, context)
        case c.Each():
            return phrases.text(node, context)
        case c.Try():
            supposing = effects.effects_text((node.effect,), context)
            return f"what {value(node.measure, context)} would be after ({supposing})"
        case c.Builtin():
            return _built_in(node, context)
        case _:
            raise NotImplementedError(f"the English has no case for {type(node).__name__}")


def constant(held: Any, type: Type) -> str:
    if type.item:
        counts = Counter(constant(item, type.item) for item in held)
        if type.item.base == "word":
            return listed(f"{n} {word}" if n > 1 else word for word, n in counts.items())
        return listed(constant(item, type.item) for item in held)
    match type.base:
        case "truth":
            return "yes" if held else "no"
        case "number":
            return str(held)
        case _ if not held:
            return "nobody" if type.base == "player" else "none"
        case "name":
            return quoted(held)
        case "word":
            return spaced(held)
        case _:
            return str(held)


def name_of(node: c.Track | c.Zone, context: Context) -> str:
    if isinstance(node, c.Zone) and node.name == BOX:
        return BOX
    declared = (context.rules.tracks if isinstance(node, c.Track) else context.rules.zones)[
        node.name
    ]
    return reading(declared.span) or spaced(node.name)


def attribute(name: str, holder: str) -> str:
    if holder in (IT, YOU) or (holder.startswith("that ") and holder.count(" ") < 3):
        return f"{possessive(holder)} {name}"
    return f"this piece's {name}" if holder == THIS else f"the {name} of {holder}"


def phrase_of(node: c.Value, context: Context) -> str:
    arguments = [value(argument, context) for argument in node.arguments]
    return value_phrase(node.name, arguments, value(node.player, context), context)


def value_phrase(name: str, arguments: list[str], player: str, context: Context) -> str:
    declared = context.rules.values[name]
    slots = {p.name: text for p, text in zip(declared.parameters, arguments, strict=True)}
    phrase = reading(declared.span)
    if phrase is None:
        about = listed(f"{{{slot}}}" for slot in slots)
        if declared.body.type.base == "truth":
            phrase = f"{quoted(spaced(name))} is true" + (f" of {about}" if slots else "")
        else:
            phrase = f"the {spaced(name)}" + (f" of {about}" if slots else "")
    return filled(for_player(_with_kinds_as_nouns(phrase, slots, context), player), slots)


def _with_kinds_as_nouns(phrase: str, slots: dict[str, str], context: Context) -> str:
    """In "{tag} lanterns", another kind takes the noun's place: "boats", not "boat lanterns"."""
    kinds = [spaced(kind) for kind in context.rules.kinds]
    for slot, text in slots.items():
        for kind in kinds if text in kinds else ():
            phrase = phrase.replace(f"{{{slot}}} {plural(kind)}", plural(text))
    return phrase


def operand(node: c.Expression, context: Context) -> str:
    """In brackets, if what follows could be taken for a part of it."""
    is_open = isinstance(node, c.Builtin) and node.name in _OPEN_ENDED
    return f"({value(node, context)})" if is_open else value(node, context)


def measure(node: c.Expression, context: Context) -> str:
    """What an amount measures, with no "the number of"."""
    if isinstance(node, c.Builtin) and node.name == "count":
        return selections.selection_of(node.arguments[0], context).many
    return value(node, context)


def _noun(node: c.Expression, context: Context) -> str:
    return context.noun(node.type.item or node.type)


def _built_in(node: c.Builtin, context: Context) -> str:
    match node.name, node.arguments:
        case ".cell" | ".name", [piece] if not _is_written_out(node, context):
            return value(piece, context)
        case "*", [c.Constant(value=factor), amount] if text := _times(factor, amount, context):
            return text
        case ".next" | ".previous", [player] if value(player, context) == YOU:
            return f"the {node.name[1:]} player"
        case "abs", [c.Builtin(name="-", arguments=sides)]:
            return f"the difference between {listed(operand(side, context) for side in sides)}"
        case "[]", parts if node.type.base == "cell":
            return f"({', '.join(value(part, context) for part in parts)})"
        case "[]", items:
            return listed(operand(item, context) for item in items)
        case "min" | "max", [c.Builtin(name="[]", arguments=[_, _]) as both]:
            return f"the {'lower' if node.name == 'min' else 'higher'} of {value(both, context)}"
        case _:
            return phrases.text(node, context)


def _is_written_out(node: c.Builtin, context: Context) -> bool:
    """Whether the rule asks for the property. If not, the checker put it in as a conversion."""
    match s.expression_at(node.span, context.rules.files):
        case s.Name(text=word) | s.Member(name=s.Name(text=word)):
            return node.name == f".{word}"
        case _:
            return False


def _times(factor: int, amount: c.Expression, context: Context) -> str | None:
    """A product, multiplied out: "3 for each lantern", "3 (6 if lit)"."""
    match amount:
        case c.Builtin(name="count", arguments=(counted,)):
            return f"{factor} for {selections.selection_of(counted, context).each}"
        case c.Builtin(name="+", arguments=(part, c.Constant(value=more))):
            rest = _times(factor, part, context)
            return rest and f"{factor * more} plus {rest}"
        case c.Value() if found := _ONE_OR_OTHER.fullmatch(phrase_of(amount, context)):
            return f"{factor * int(found[1])} ({factor * int(found[2])} if {found[3]})"
        case _:
            return None


def extreme(node: c.Expression, lowest: bool, context: Context) -> str:
    if isinstance(node, c.Builtin) and node.name == "negate":
        return extreme(node.arguments[0], not lowest, context)
    if node.type.base == "truth":
        return f"preference where {conditions.clause(node, context, not lowest)}"
    if isinstance(node, c.Builtin) and node.name == "count":
        return f"the {'fewest' if lowest else 'most'} {measure(node, context)}"
    text = re.sub(r"^(?:its|the|your) ", "", operand(node, context))
    text = f"value of {text}" if text == IT or text.startswith(("what ", "(")) else text
    return f"the {'lowest' if lowest else 'highest'} {text}"


def is_you(player: c.Expression | None, context: Context) -> bool:
    return player is None or value(player, context) == YOU
