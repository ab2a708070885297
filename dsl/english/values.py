"""Expressions as noun phrases: amounts, pieces, players, places."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from ..ir import nodes as c
from ..ir.rules import BOX
from ..ir.types import Type
from . import conditions, effects, selections
from .comments import reading
from .context import IT, THIS, Voice, for_player, remembered
from .inflect import YOU, filled, listed, plural, possessive, quoted, spaced

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
# Conversions that the checker adds, which no player would mention.
_SILENT = ("find", "fetch", "as_list")
_PHRASES = {
    ("negate", 1): "minus {0}",
    ("abs", 1): "{0} without its sign",
    ("distance", 2): "the distance from {0} to {1}",
    ("at", 2): "the piece at {1} in {0}",
    ("item", 2): "number {1} of {0}",
    ("first", 2): "the first {1} of {0}",
    ("random", 2): "a random {1} of {0}",
    ("reversed", 1): "{0} in reverse order",
    ("joined", 2): "{0} and {1}",
    ("ending", 0): "the way that the game ended",
}
_ONE_OR_OTHER = re.compile(r"(\d{1,9}) \((\d{1,9}) if ([^\d()]+)\)")
_PROPERTIES = {"q": "column", "r": "place in the column", "arrival": "order of arrival"}


@remembered
def value(node: c.Expression, voice: Voice) -> str:
    if isinstance(node, c.Constant):
        return constant(node.value, node.type)
    if isinstance(node, c.Local):
        return voice.names.get(node.variable) or f"the {spaced(node.variable.name)}"
    if node.type.base == "truth":
        return f"whether {conditions.claim(node, voice)}"
    if node.type.item and (
        found := selections.known(node, selections.Things(_noun(node, voice)), voice)
    ):
        return found.all
    return noun_for(node, voice)


def noun_for(node: c.Expression, voice: Voice) -> str:
    """An expression by its own name, whatever its type."""
    match node:
        case c.Setting():
            return reading(voice.rules.settings[node.name].span) or f"the {spaced(node.name)}"
        case c.Track() | c.Zone():
            whose = possessive(value(node.player, voice)) if node.player else "the"
            return f"{whose} {name_of(node, voice)}"
        case c.Current():
            return noun_for(node.target, voice)
        case c.Counter():
            return attribute(spaced(node.name), value(node.piece, voice))
        case c.Field():
            # A list's name may well be a verb, as `prefers` is.
            name = quoted(spaced(node.name)) + " list" if node.type.item else spaced(node.name)
            field = attribute(name, value(node.piece, voice))
            return f"{field} for {value(node.player, voice)}" if node.named else field
        case c.Value():
            body = voice.spelt_out(node)
            return operand(body, voice) if body else phrase_of(node, voice)
        case c.Each():
            return _each(node, voice)
        case c.Try():
            supposing = effects.deeds((node.effect,), voice)
            return f"what {value(node.measure, voice)} would be after ({supposing})"
        case c.Builtin():
            return _built_in(node, voice)
        case _:
            return f"`{node.span.text}`"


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


def name_of(node: c.Track | c.Zone, voice: Voice) -> str:
    if isinstance(node, c.Zone) and node.name == BOX:
        return BOX
    declared = (voice.rules.tracks if isinstance(node, c.Track) else voice.rules.zones)[node.name]
    return reading(declared.span) or spaced(node.name)


def attribute(name: str, holder: str) -> str:
    if holder == IT or (holder.startswith("that ") and holder.count(" ") < 3):
        return f"{possessive(holder)} {name}"
    return f"this piece's {name}" if holder == THIS else f"the {name} of {holder}"


def phrase_of(node: c.Value, voice: Voice) -> str:
    arguments = [value(argument, voice) for argument in node.arguments]
    return value_phrase(node.name, arguments, value(node.player, voice), voice)


def value_phrase(name: str, arguments: list[str], player: str, voice: Voice) -> str:
    declared = voice.rules.values[name]
    slots = {p.name: text for p, text in zip(declared.parameters, arguments, strict=True)}
    phrase = reading(declared.span)
    if phrase is None:
        about = listed(f"{{{slot}}}" for slot in slots)
        if declared.body.type.base == "truth":
            phrase = f"{quoted(spaced(name))} is true" + (f" of {about}" if slots else "")
        else:
            phrase = f"the {spaced(name)}" + (f" of {about}" if slots else "")
    return filled(for_player(_with_kinds_as_nouns(phrase, slots, voice), player), slots)


def _with_kinds_as_nouns(phrase: str, slots: dict[str, str], voice: Voice) -> str:
    """In "{tag} lanterns", another kind takes the noun's place: "boats", not "boat lanterns"."""
    kinds = [spaced(kind) for kind in voice.rules.kinds]
    for slot, text in slots.items():
        for kind in kinds if text in kinds else ():
            phrase = phrase.replace(f"{{{slot}}} {plural(kind)}", plural(text))
    return phrase


def operand(node: c.Expression, voice: Voice) -> str:
    """In brackets, if what follows could be taken for a part of it."""
    is_open = isinstance(node, c.Builtin) and node.name in (*_ARITHMETIC, "if")
    return f"({value(node, voice)})" if is_open else value(node, voice)


def measure(node: c.Expression, voice: Voice) -> str:
    """What an amount measures, with no "the number of"."""
    if isinstance(node, c.Builtin) and node.name == "count":
        return selections.things(node.arguments[0], voice).many
    return value(node, voice)


def _noun(node: c.Expression, voice: Voice) -> str:
    return voice.noun(node.type.item or node.type)


def _built_in(node: c.Builtin, voice: Voice) -> str:
    name, arguments = node.name, node.arguments
    is_implied = name in (".cell", ".name") and not node.span.text.endswith(name[1:])
    if name in _SILENT or is_implied:
        return value(arguments[0], voice)
    if name in _ARITHMETIC:
        return _arithmetic(node, voice)
    if name.startswith("."):
        return attribute(_PROPERTIES.get(name[1:], name[1:]), value(arguments[0], voice))
    if name == "abs" and isinstance(gap := arguments[0], c.Builtin) and gap.name == "-":
        return f"the difference between {listed(operand(side, voice) for side in gap.arguments)}"
    if phrase := _PHRASES.get((name, len(arguments))):
        return phrase.format(*(operand(argument, voice) for argument in arguments))
    match name:
        case "[]" if node.type.base == "cell":
            return f"({', '.join(value(part, voice) for part in arguments)})"
        case "[]":
            return listed(operand(item, voice) for item in arguments)
        case "if":
            then, otherwise = operand(arguments[1], voice), value(arguments[2], voice)
            return f"{then} if {conditions.claim(arguments[0], voice)}, otherwise {otherwise}"
        case "count":
            return f"the number of {selections.things(arguments[0], voice).many}"
        case "first" | "last":
            return f"the {name} {selections.things(arguments[0], voice).one}"
        case "random":
            return f"a random {selections.things(arguments[0], voice).one}"
        case "min" | "max":
            degree = "er" if len(c.children(arguments[0])) == 2 else "est"
            extreme = ("low" if name == "min" else "high") + degree
            return f"the {extreme} of {value(arguments[0], voice)}"
        case _:
            given = listed(value(argument, voice) for argument in arguments)
            return f"the {spaced(name)}" + (f" of {given}" if arguments else "")


def _arithmetic(node: c.Builtin, voice: Voice) -> str:
    left, right = node.arguments
    if (
        node.name == "*"
        and isinstance(left, c.Constant)
        and (text := _times(left.value, right, voice))
    ):
        return text
    # Words are read from left to right, so a run of plus and minus needs no brackets.
    runs_on = node.name in "+-" and isinstance(left, c.Builtin) and left.name in ("+", "-")
    first = value(left, voice) if runs_on else operand(left, voice)
    text = f"{first} {_ARITHMETIC[node.name]} {operand(right, voice)}"
    return f"{text}, rounded down" if node.name == "/" else text


def _times(factor: int, amount: c.Expression, voice: Voice) -> str | None:
    """A product, multiplied out: "3 for each lantern", "3 (6 if lit)"."""
    match amount:
        case c.Builtin(name="count", arguments=(counted,)):
            return f"{factor} for {selections.things(counted, voice).each}"
        case c.Builtin(name="+", arguments=(part, c.Constant(value=more))):
            rest = _times(factor, part, voice)
            return rest and f"{factor * more} plus {rest}"
        case c.Value() if found := _ONE_OR_OTHER.fullmatch(phrase_of(amount, voice)):
            return f"{factor * int(found[1])} ({factor * int(found[2])} if {found[3]})"
        case _:
            return None


def _each(node: c.Each, voice: Voice) -> str:
    among = selections.things(node.source, voice)
    if node.function in ("best", "worst", "top", "sorted", "cheapest"):
        return _ranking(node, among, voice)
    item = operand(node.bodies[0], voice.meeting(node.variable, among.short))
    match node.function:
        case "sum":
            return f"the total, over {among.each}, of {item}"
        case "min" | "max":
            extreme = "lowest" if node.function == "min" else "highest"
            return f"the {extreme}, for any {among.one}, of {item}"
        case _:
            return f"{item} for {among.each}"


def _ranking(node: c.Each, among: selections.Things, voice: Voice) -> str:
    inner = voice.looking_at(node.variable)
    measures = extremes(node, voice)
    match node.function:
        case "cheapest":
            alternatives, waived = (value(argument, voice) for argument in node.arguments)
            return (
                f"the least that {among.all} cost, each at {operand(node.bodies[0], inner)}, "
                f"with one from each of {alternatives} and any {waived} free"
            )
        case "sorted":
            return f"{among.all} in order, starting with {measures}"
        case _:
            return f"the {among.one} with {measures}"


def extremes(node: c.Each, voice: Voice) -> str:
    """What a ranking puts first: "the highest light, then the lowest place"."""
    inner, lowest = voice.looking_at(node.variable), node.function in ("worst", "sorted")
    return ", then ".join(_extreme(body, lowest, inner) for body in node.bodies)


def _extreme(node: c.Expression, lowest: bool, voice: Voice) -> str:
    if isinstance(node, c.Builtin) and node.name == "negate":
        return _extreme(node.arguments[0], not lowest, voice)
    if node.type.base == "truth":
        return f"preference where {conditions.claim(node, voice, not lowest)}"
    if isinstance(node, c.Builtin) and node.name == "count":
        return f"the {'fewest' if lowest else 'most'} {measure(node, voice)}"
    text = re.sub(r"^(?:its|the|your) ", "", operand(node, voice))
    text = f"value of {text}" if text == IT or text.startswith(("what ", "(")) else text
    return f"the {'lowest' if lowest else 'highest'} {text}"


def is_you(player: c.Expression | None, voice: Voice) -> bool:
    return player is None or value(player, voice) == YOU
