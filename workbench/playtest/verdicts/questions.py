"""Which components a play-test is to judge, and against what, as the declarations have it."""

from collections.abc import Sequence

from attrs import frozen

from ....dsl.diagnostics import a_or_an
from ....dsl.ir import types as t
from ....dsl.ir.dependencies import Dependencies
from ....dsl.ir.rules import Action, Component, Rules
from ....dsl.modules.files import SHIPPED
from ..controls import is_own, paths_of
from ..plan import Key, Plan, Way, key_of
from ..stats.effects import families
from ..stats.peers import FEWEST_FOR_FAIR
from ..survey import naming

_MANY = 20


@frozen
class Dial:
    """A number on a component by which it can be made stronger or weaker."""

    field: str
    # None if it is worked out in play.
    printed: int | None
    is_price: bool


@frozen
class Question:
    component: Component
    peers: Sequence[Key]
    # What it and its peers are, to follow "too strong for". It may be empty.
    family: str
    way: Way
    # The setting that picks it, if it is an automatic opponent, whose measure is how hard it is.
    setting: str | None
    dial: Dial | None

    @property
    def key(self) -> Key:
        return key_of(self.component)


def subjects(rules: Rules) -> list[Component]:
    """The designer's own components. If the whole game is theirs, those that they add to it."""
    own = [each for each in rules.components if each.copies and is_own(each)]
    game, first = rules.span.source.path, rules.files[0].source.path
    if (game and game.is_relative_to(SHIPPED)) or game == first:
        return own
    return [each for each in own if first in paths_of(each)] or own


def questions(rules: Rules, plan: Plan, components: Sequence[Component]) -> list[Question]:
    family, reads = families(rules), Dependencies(rules)
    asked = set(map(key_of, [*components, *subjects(rules)]))
    on_the_back = reads.fields_read(rules.back_of.body) if rules.back_of else []

    def question(component: Component) -> Question:
        key, way = key_of(component), plan.ways[component.kind]
        others = [other for other in family if family[other] == family[key] and other != key]
        # One component that is far too strong must not make another look fair.
        trusted = [other for other in others if other not in asked]
        if len(trusted) < FEWEST_FOR_FAIR:
            # Among many, itself makes no difference, and with it one range serves them all.
            trusted = sorted([*others, key]) if len(others) >= _MANY else others
        setting = naming(rules, key.kind) if rules.automatic and way == Way.GIVEN else None
        return Question(
            component,
            trusted,
            _family_name(component, family[key][1], on_the_back),
            way,
            setting.name if setting else None,
            _dial(component, plan, reads, on_the_back),
        )

    return list(map(question, components))


def _family_name(component: Component, back: str, on_the_back: Sequence[str]) -> str:
    printed = [field for field in on_the_back if field in component.fields]
    if not printed:
        return a_or_an(component.kind.replace("_", " "))
    names = (f"{field} {back}" for field in printed if str(component.printed(field)) == back)
    return next(names, "")


def _dial(
    component: Component, plan: Plan, reads: Dependencies, on_the_back: Sequence[str]
) -> Dial | None:
    """Its price is a number that decides whether it can be taken. Failing that, its only number."""
    fields = plan.rules.kinds[component.kind].fields
    numbers = [name for name in fields if fields[name] == t.NUMBER and name not in on_the_back]
    taking = {each.action for each in plan.takings if each.kind == component.kind}
    actions = (rule for rule in plan.rules.rules if isinstance(rule, Action))
    needs = [need for action in actions if action.name in taking for need in action.needs]
    prices = [name for name in reads.fields_read(*needs) if name in numbers]
    if not prices and len(numbers) != 1:
        return None
    printed = component.printed(field := (prices or numbers)[0])
    return Dial(field, printed if isinstance(printed, int) else None, bool(prices))
