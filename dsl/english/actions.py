"""An action: its name, what is picked for it, what it costs and what it does."""

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.equality import structure
from . import amounts, conditions, selections, values
from .changes import change
from .clauses import Clause, strung
from .context import Context
from .effects import clauses, one_of
from .inflect import capital, listed, quoted, spaced
from .simplify import negative
from .subjects import once


def action(rule: r.Action, context: Context) -> str:
    needs, effects = list(rule.needs), list(rule.effects)
    is_free = (
        bool(effects) and isinstance(effects[-1], c.ChooseAction) and not effects[-1].otherwise
    )
    effects = effects[:-1] if is_free and effects[1:] else effects
    prices = [x for x in effects if isinstance(x, c.Change) and _is_price(x, needs, context)]
    picked = {choice.variable for choice in rule.choices}
    general = [need for need in needs if not picked & c.variables(need)]
    is_usual = rule.step in ("", *context.rules.vocabulary.menus[:1])
    head = (
        f"{'free action' if is_free else 'action'} {quoted(capital(spaced(rule.name)))}"
        + ("" if is_usual else f" in the {spaced(rule.step)} step")
        + once(rule.once, context)
        + (f", if {conditions.all_of(general, context)}" if general else "")
    )
    choices: list[str] = []
    for choice in rule.choices:
        source = choice.source
        if isinstance(source, c.Builtin) and source.name == "[]" and len(source.arguments) == 1:
            context = context.calling(choice.variable, values.value(source.arguments[0], context))
            continue
        among = selections.selection_of(source, context)
        if not among.name:
            choices.append(one_of(source, among))
        context = (
            context.calling(choice.variable, among.name)
            if among.name
            else context.meeting(choice.variable, among.short)
        )
    rest = tuple(effect for effect in effects if effect not in prices)
    said = [*(change(price, context, is_price=True) for price in prices), *clauses(rest, context)]
    particular = [need for need in needs if need not in general]
    provided = f", provided that {conditions.all_of(particular, context)}" if particular else ""
    choosing = [Clause(f"choose {listed(choices)}{provided}", is_opening=True)] if choices else []
    return f"{head}{provided * (not choices)}: {strung([*choosing, *said])}"


def _is_price(effect: c.Change, needs: list[c.Expression], context: Context) -> bool:
    """Whether a `needs` asks for just what this takes away. If so, "pay" says that too."""
    size = amounts.total(negative(effect.amount), context)
    for need in needs:
        match need:
            case c.Builtin(name=">=", arguments=[held, least]) if (
                structure(held) == structure(effect.target)
                and isinstance(held, c.Track)
                and amounts.total(least, context) == size
            ):
                needs.remove(need)
                return True
            case _:
                pass
    return False
