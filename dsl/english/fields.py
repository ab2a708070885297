"""A field that needs a line on the face: a formula, effects, or a value that has a phrase."""

import re

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.phrases import EITHER, IN_ORDER
from ..ir.types import Type
from . import conditions, values
from .context import Context
from .effects import effects_text
from .inflect import filled, possessive, rough, spaced
from .noun_phrase import Things
from .readings import field_reading, reading
from .simplify import simple, simple_effects

# Whether a field of such a name asks for the least of what it measures.
_SUPERLATIVES = {"most": False, "highest": False, "fewest": True, "least": True, "lowest": True}
_OWN_THINGS = re.compile(r"(the (?:most|fewest|least|largest [\w ]+? of)) (?:the )?(.+?) you own\b")


def field_text(
    name: str, held: c.Expression | c.Effects, component: r.Component, context: Context
) -> str:
    rules = context.rules
    phrase = field_reading(rules, component.kind, name)
    if not isinstance(held, c.Expression):
        text = effects_text(simple_effects(held, rules), context)
    elif (held := simple(held, rules)).type.base == "truth":
        text = conditions.clause(held, context)
    elif name in _SUPERLATIVES and phrase is None and held.type.base == "number":
        return _superlative(values.extreme(held, _SUPERLATIVES[name], context))
    else:
        text = values.value(held, context) if phrase else values.measure(held, context)
    if name in rules.vocabulary.counters:
        units = Things.measured_in(spaced(name), None)
        some = units.counted(text) if text.isdigit() else f"{units.many} equal to {text}"
        return f"starts with {some} on it"
    if name == "only_if":
        return f"in the game only if {text}"
    if phrase is None:
        return f"{spaced(name)}: {text}"
    # Of `most|fewest`, the phrase may have either name.
    fields = rules.kinds[component.kind].fields
    slots = {x: text for x in fields if field_reading(rules, component.kind, x) == phrase}
    if isinstance(held, c.Constant) and (item := held.type.item):
        in_order = (_item(each, component, name, item, context) for each in held.value)
        slots |= {EITHER: conditions.alternatives(held), IN_ORDER: ", then ".join(in_order)}
    return filled(context.voice.turned(phrase, context.voice.owner), slots)


def _superlative(most: str) -> str:
    """Only of the things that are counted does "have" say that they are your own."""
    if (own := _OWN_THINGS.match(most)) and not re.search(r"\b(?:in play|owns)\b", own[2]):
        return f"have {own[1]} {own[2]}{most[own.end() :]}"
    # Nobody has what another owns.
    return rough(f"have {most}") if " owns" in most else f"have {most}"


def _item(item: object, component: r.Component, field: str, type: Type, context: Context) -> str:
    """A word that names a setting stands for something of that: "the host's colour"."""
    setting = context.rules.settings.get(item) if isinstance(item, str) else None
    if setting and type.base == "word" and (phrase := reading(setting)):
        declared = context.rules.kinds[component.kind].fields[field]
        whose = "its own" if phrase == context.voice.owner else possessive(phrase)
        return f"{whose} {context.noun(declared.item or declared)}"
    return values.constant(item, type)
