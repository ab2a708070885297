"""Expressions as noun phrases: amounts, pieces, players, places."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from ..ir import nodes as c
from ..ir.rules import BOX
from ..ir.types import Type
from ..syntax import ast as s
from . import amounts, conditions, nouns, phrases, selections
from .context import IT, THIS, Context, remembered
from .inflect import (
    YOU,
    a,
    filled,
    is_plural,
    listed,
    plural,
    possessive,
    quoted,
    rough,
    spaced,
)  # fmt: skip
from .noun_phrase import Things
from .readings import reading
from .simplify import is_the_other_seat

_ARITHMETIC = ("+", "-", "*", "/", "%", "negate", "abs", "min", "max")
_MOST_WORDS_BEFORE_AN_S = 3


@remembered
def value(node: c.Expression, context: Context) -> str:
    if isinstance(node, c.Constant):
        if (node.type.item or node.type).base == "player" and node.value:
            return listed(map(context.voice.seat, node.value if node.type.item else [node.value]))
        return constant(node.value, node.type)
    if isinstance(node, c.Local):
        return context.names.get(node.variable) or f"the {spaced(node.variable.name)}"
    if node.type.base == "truth":
        return f"whether {conditions.clause(node, context)}"
    plain = Things(context.noun(node.type.item or node.type))
    if node.type.item and (found := selections.known(node, plain, context)):
        return found.all
    return noun_for(node, context)


def noun_for(node: c.Expression, context: Context) -> str:
    """An expression by its own name, whatever its type."""
    match node:
        case c.Setting():
            return reading(context.rules.settings[node.name]) or f"the {spaced(node.name)}"
        case c.Track() | c.Zone():
            name = name_of(node, context)
            return (
                attribute(name, value(node.player, context), context)
                if node.player
                else f"the {name}"
            )
        case c.Current():
            return noun_for(node.target, context)
        case c.Counter() if node.type.base == "number" and is_plural(node.name):
            return f"the number of {spaced(node.name)} on {value(node.piece, context)}"
        case c.Counter():
            return attribute(spaced(node.name), value(node.piece, context), context)
        case c.Field():
            name = nouns.of_field(context.rules, node.name)
            field = attribute(name, value(node.piece, context), context)
            return f"{field} for {value(node.player, context)}" if node.named else field
        case c.Value():
            return phrase_of(node, context)
        case c.Each(function="sum" | "min" | "max") if text := amounts.over_all(node, context):
            return text
        case c.Each(function="best" | "worst", bodies=[by]):
            return _ranked_first(node.source, node.variable, by, node.function == "worst", context)
        case c.Each(function="best" | "worst" | "sorted"):
            return phrases.text(node, context)
        case c.Each():
            return rough(phrases.text(node, context))
        case c.Try():
            supposing = context.effects_text((node.effect,), context)
            return rough(f"what {value(node.measure, context)} would be after this: {supposing}")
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
            return "nobody" if type.base == "player" else "nothing"
        case "name":
            return quoted(held)
        case "word":
            return spaced(held)
        case "cell":
            return f"space {'/'.join(map(str, held))}"
        case _:
            return str(held)


def is_nothing(node: c.Expression) -> bool:
    return (
        isinstance(node, c.Constant)
        and node.type.base not in ("number", "truth")
        and not node.value
    )


def some(field: c.Field | c.Counter, is_there: bool, context: Context) -> str:
    """As "a colour", or "no colour"."""
    noun = nouns.of_field(context.rules, field.name)
    return f"no {noun}" if not is_there else f"any {noun}" if is_plural(noun) else a(noun)


def name_of(node: c.Track | c.Zone, context: Context) -> str:
    if isinstance(node, c.Zone):
        is_box = node.name == BOX
        return BOX if is_box else reading(context.rules.zones[node.name]) or spaced(node.name)
    track = context.rules.tracks[node.name]
    # No player has ever seen the bookkeeping.
    return reading(track) or (spaced(node.name) if track.shown else rough(spaced(node.name)))


def attribute(name: str, holder: str, context: Context) -> str:
    if holder == THIS:
        kind = context.kind and nouns.of_kind(context.rules, context.kind)
        return f"this {kind}'s {name}" if kind else f"its {name}"
    is_short = holder.count(" ") < _MOST_WORDS_BEFORE_AN_S and not holder.startswith(
        ("a ", "an ", '"')
    )
    is_player = holder.endswith((" player", " opponent"))
    return f"{possessive(holder)} {name}" if is_short or is_player else f"the {name} of {holder}"


def phrase_of(node: c.Value, context: Context) -> str:
    player = value(node.player, context)
    if is_the_other_seat(context.rules.values[node.name]):
        return context.voice.opponent_of(player) or f"{possessive(player)} opponent"
    return value_phrase(node.name, [value(x, context) for x in node.arguments], player, context)


def value_phrase(name: str, arguments: list[str], player: str, context: Context) -> str:
    declared = context.rules.values[name]
    slots = {p.name: text for p, text in zip(declared.parameters, arguments, strict=True)}
    if (phrase := reading(declared)) is None:
        about = f" of {listed(f'{{{slot}}}' for slot in slots)}" if slots else ""
        is_personal = not declared.shared and c.OWNER in c.variables(declared.body)
        if declared.body.type.base == "truth":
            phrase = rough(f"{quoted(spaced(name))} is true{about}" + " for you" * is_personal)
        else:
            phrase = f"{'your' if is_personal and not slots else 'the'} {spaced(name)}{about}"
    turned = context.voice.turned(phrase, player)
    # A phrase need not say whose the value is, as long as it is the reader's or the owner's.
    is_told = context.voice.is_addressed(phrase) or declared.shared or player == context.voice.owner
    whose = "" if is_told or c.OWNER not in c.variables(declared.body) else f" for {player}"
    return filled(_with_kinds_as_nouns(turned, slots, context), slots) + whose


def _with_kinds_as_nouns(phrase: str, slots: dict[str, str], context: Context) -> str:
    """In "{tag} lanterns", another kind takes the noun's place: "boats", not "boat lanterns"."""
    kinds = [spaced(kind) for kind in context.rules.kinds]
    for slot, text in slots.items():
        for kind in kinds if text in kinds else ():
            phrase = phrase.replace(f"{{{slot}}} {plural(kind)}", plural(text))
    return phrase


def operand(node: c.Expression, context: Context, is_term: bool = False) -> str:
    """A part of a formula. One that is a formula itself needs words to show where it starts."""
    text = value(node, context)
    match node:
        case c.Builtin(name="+", arguments=sides) if len(amounts.terms(node)) == 2:
            return f"the sum of {listed(operand(side, context) for side in sides)}"
        case c.Builtin(name="*" | "/") if is_term:
            return text
        case c.Builtin(name="+" | "-" | "*" | "/" | "%" | "if"):
            return rough(f"the result of {text}")
        case _:
            return rough(text) if ", but at " in text else text


def measure(node: c.Expression, context: Context) -> str:
    """What an amount measures, with no "the number of"."""
    if isinstance(node, c.Builtin) and (each := amounts.rate(node, context)):
        return f"1 {each}"
    return value(node, context)


def _built_in(node: c.Builtin, context: Context) -> str:
    match node.name, node.arguments:
        case name, _ if name in _ARITHMETIC and (text := amounts.arithmetic(node, context)):
            return text
        case "if", [_, c.Constant(), c.Constant()]:
            return phrases.text(node, context)
        case "%" | "if" | "item", _:
            return rough(phrases.text(node, context))
        case ".cell" | ".name", [piece] if not _is_written_out(node, context):
            return value(piece, context)
        case ".next" | ".previous", [player]:
            name = value(player, context)
            neighbour = f"the {node.name[1:]} player" if name == YOU else None
            return context.voice.opponent_of(name) or neighbour or phrases.text(node, context)
        case "[]", parts if node.type.base == "cell":
            return rough(f"space {'/'.join(value(part, context) for part in parts)}")
        case "[]", items:
            return listed(operand(item, context) for item in items)
        case "first" | "last", [c.Each(function="sorted", bodies=[by]) as ranked, *count]:
            some = operand(count[0], context) if count else ""
            lowest = node.name == "first"
            return _ranked_first(ranked.source, ranked.variable, by, lowest, context, some)
        case "first" | "random", [among, c.Constant(value=count)]:
            found = selections.selection_of(among, context)
            if node.name == "first":
                return f"the first {found.counted(count)}"
            return found.taken.being("random").counted(count)
        case "first" | "random", [_, _]:
            return rough(phrases.text(node, context))
        case "first", [c.Field() as field] if field.type.item:
            return attribute(
                f"first {context.noun(node.type)}", value(field.piece, context), context
            )
        case _:
            return phrases.text(node, context)


def _is_written_out(node: c.Builtin, context: Context) -> bool:
    """Whether the rule asks for the property. If not, the checker put it in as a conversion."""
    match s.expression_at(node.span, context.rules.files):
        case s.Name(text=word) | s.Member(name=s.Name(text=word)):
            return node.name == f".{word}"
        case _:
            return False


def _ranked_first(
    source: c.Expression,
    item: c.Variable,
    by: c.Expression,
    lowest: bool,
    context: Context,
    count: str = "",
) -> str:
    among = selections.selection_of(source, context)
    match amounts.terms(by):
        case [amounts.Term(factor, c.Builtin(name=".arrival"))]:
            among = among.being("oldest" if (factor > 0) == lowest else "newest")
            return f"the {among.counted(count) if count else among.one}"
        case _:
            most = extreme(by, lowest, context.looking_at(item))
    # A second "with" would seem to be a part of the first.
    if any(each.startswith(("with ", "that ", "whose ", "for ")) for each in among.after):
        return f"the {count or 'one'} with {most} among {among.all}"
    return f"the {among.counted(count) if count else among.one} with {most}"


def extreme(node: c.Expression, lowest: bool, context: Context) -> str:
    """The most or the least of what "it" has, or of what the owner has."""
    if isinstance(node, c.Builtin) and node.name == "negate":
        return extreme(node.arguments[0], not lowest, context)
    if node.type.base == "truth":
        return rough(f"preference where {conditions.clause(node, context, not lowest)}")
    if found := amounts.counted(node, context):
        whose = {IT, context.voice.owner} if IT not in context.names.values() else {IT}
        least = "least" if found.is_mass else "fewest"
        text = (found.unheld if found.holder and found.holder.name in whose else found).many
        return f"the {least if lowest else 'most'} {text}"
    text = operand(node, context, is_term=True)
    if text.startswith("the size of the "):
        return text.removeprefix("the size of ") if not lowest else f"the lowest {text[4:]}"
    if theirs := re.fullmatch(r"(?:your|(.+)'s) (.+) for it", text):
        who = theirs[1] or YOU
        text = theirs[2] + f" for {who}" * (who != context.voice.owner)
    text = re.sub(r"^(?:its|the|your) (?:highest )?", "", text)
    text = rough(f"value of {text}") if text == IT or text.startswith("what ") else text
    return f"the {'lowest' if lowest else 'highest'} {text}"
