"""A `let`, with no name on the face: its value is said in its place, or recalled as "that"."""

from attrs import frozen

from ..ir import nodes as c
from . import amounts, conditions, selections, values
from .clauses import Clause
from .context import Context
from .inflect import is_or_are, plural
from .simplify import leaves_alone, mentions, rolls, substituted

_MOST_PARTS_REPEATED = 3
_MOST_WORDS_REPEATED = 3
_COMPOUND = (c.If, c.For, c.While, c.Choose, c.Let)


@frozen
class Told:
    """How to go on after a `let`."""

    effects: c.Effects
    context: Context
    # What has to be said first.
    opening: Clause | None = None
    # The effect that says the value itself, before the others recall it.
    first: c.Effect | None = None


def told(let: c.Let, later: c.Effects, context: Context) -> Told:
    variable, value = let.variable, let.value
    uses = mentions(variable, *later)
    if variable.name == "owner":
        return _as_player(let, later, context)
    is_at_once = (
        bool(later) and not isinstance(later[0], _COMPOUND) and mentions(variable, later[0]) == 1
    )
    is_brief = uses == 1 or c.size(value) <= _MOST_PARTS_REPEATED or value.type.base == "truth"
    if not uses or (is_at_once and uses == 1) or (is_brief and _lasts(let, later, context)):
        return Told(tuple(substituted(effect, {variable: value}) for effect in later), context)
    if value.type.base == "truth":
        was = conditions.EARLIER + conditions.clause(value, context)
        return Told(later, context.calling(variable, was))
    name = values.value(value, context)
    if isinstance(value, c.Track | c.Counter) and not is_at_once:
        was = "were" if is_or_are(name) == "are" else "was"
        return Told(later, context.calling(variable, f"what {name} {was}"))
    if value.type.item:
        recalling = context.calling(
            variable, f"those {plural(selections.selection_of(value, context).short)}"
        )
    else:
        recalling = context.meeting(variable, context.noun(value.type))
    if is_at_once and (value.type.base != "number" or _is_the_amount(variable, later[0])):
        return Told(later[1:], recalling, first=substituted(later[0], {variable: value}))
    return Told(later, recalling, Clause(_opening(value, name, context), is_opening=True))


def _as_player(let: c.Let, later: c.Effects, context: Context) -> Told:
    """`as` is checked into a `let` of another owner."""
    player = values.value(let.value, context)
    if player.count(" ") < _MOST_WORDS_REPEATED and not rolls(let.value, context.rules):
        return Told(later, context.calling(let.variable, player))
    opening = Clause(_opening(let.value, player, context), is_opening=True)
    return Told(later, context.meeting(let.variable, "player"), opening)


def _lasts(let: c.Let, later: c.Effects, context: Context) -> bool:
    """Whether the value is still the same wherever it is used."""
    parts = list(c.walk(*later))
    last = max(
        n for n, x in enumerate(parts) if isinstance(x, c.Local) and x.variable is let.variable
    )
    is_in_a_loop = any(isinstance(x, c.For | c.While) and mentions(let.variable, x) for x in parts)
    # An effect works out its parts before it acts, so that which holds the last use does no harm.
    done = [x for x in parts[:last] if isinstance(x, c.Effect) and not isinstance(x, _COMPOUND)]
    before = later if is_in_a_loop else [x for x in done if parts[last] not in c.walk(x)]
    return not rolls(let.value, context.rules) and leaves_alone(before, let.value, context.rules)


def _is_the_amount(variable: c.Variable, effect: c.Effect) -> bool:
    """Then "that many" can mean only one thing."""
    terms = amounts.terms(effect.amount) if isinstance(effect, c.Change) else []
    return [(abs(x.factor), x.of and c.is_variable(x.of, variable)) for x in terms] == [(1, True)]


def _opening(value: c.Expression, name: str, context: Context) -> str:
    if isinstance(value, c.Builtin) and value.name == "count":
        return f"count {values.value(value.arguments[0], context)}"
    if rolls(value, context.rules):
        return f"pick {name}"
    return f"{'note' if value.type.base == 'number' else 'find'} {name}"
