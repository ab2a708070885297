"""Learns from a few random games how a game's components come to its players, and plans by it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import median

from attrs import evolve

from ...dsl.diagnostics import Diagnostic, either, suggestion
from ...dsl.ir.rules import Component, Rules, Setting
from ...interpreter.errors import SetupError
from .controls import is_own, with_controls
from .plan import Focus, Key, Plan, Way, key_of
from .runners import runner_for
from .sightings import Seen

_GAMES = 30
# How many times as often a designer's own components are rerun as the others.
_OWN_WEIGHT = 8


class Survey:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        surveying = evolve(as_surveyed(plan), bots=("random",))
        # Below zero, so that no game of the play-test has had a say in its own plan.
        seeds = (runner := runner_for(surveying)).seeds(range(-_GAMES, 0))
        self.takings = runner.takings(seeds)
        self.seen = _observed(evolve(surveying, takings=self.takings), seeds)
        self.ways = self._ways()
        if self.ways != surveying.ways:
            self.seen = _observed(evolve(surveying, takings=self.takings, ways=self.ways), seeds)
        self.games_with = Counter(key for game in self.seen for key in game.possible)

    def planned(self, pairs: float, focus: Key | None = None) -> Plan:
        """About so many pairs of reruns a game, shared evenly.

        The focus, and what a setting names, get one more in every game.
        """
        rules = self.plan.rules
        measured = [each for each in rules.components if each.copies]
        named = {key_of(each): 1.0 for each in measured if naming(rules, each.kind)}
        weights = {
            key_of(each): _OWN_WEIGHT if is_own(each) else 1
            for each in measured
            if key_of(each) not in named
        }
        plan = evolve(
            self.plan,
            rules=with_controls(rules, self.ways),
            ways=self.ways,
            takings=self.takings,
            rates=self._shared(weights, pairs) | named if pairs else {},
        )
        if focus is None:
            return plan
        plan = evolve(plan, rates={**plan.rates, focus: 1})
        if setting := naming(rules, focus.kind):
            if (other := plan.setup.settings.get(setting.name, focus.name)) != focus.name:
                message = f'"{focus.name}" cannot be in a game whose {setting.name} is "{other}"'
                raise SetupError(Diagnostic("bad-setting", message, None, "leave the setting out"))
            settings = {**plan.setup.settings, setting.name: focus.name}
            return evolve(plan, setup=evolve(plan.setup, settings=settings))
        return evolve(plan, foci=(self._focus(plan, focus),))

    def rates(self, keys: Collection[Key], pairs: float) -> dict[Key, float]:
        """So many pairs a game, shared evenly among just these."""
        return self._shared(dict.fromkeys(keys, 1), pairs) if pairs else {}

    def focus_on(self, plan: Plan, key: Key) -> Focus | None:
        """None if no deal brings it out."""
        try:
            return self._focus(plan, key)
        except SetupError:
            return None

    def _focus(self, plan: Plan, key: Key) -> Focus:
        focus = Focus(key, self._dealt_by(key.kind))
        if not any(key in game.dealt for game in self.seen):
            runner_for(evolve(plan, foci=(focus,), bots=("random",))).need_focus()
        return focus

    def _shared(self, weights: Mapping[Key, int], pairs: float) -> dict[Key, float]:
        """Rare components are rerun whenever they come up; the rest share what that leaves."""
        chances = {key: self.games_with[key] / max(1, len(self.seen)) for key in weights}
        rates: dict[Key, float] = {}
        left, weight_left = pairs, sum(weights.values())
        for key in sorted(weights, key=lambda key: chances[key] / weights[key]):
            share = min(chances[key], left * weights[key] / weight_left)
            rates[key] = share / chances[key] if chances[key] else 1
            left, weight_left = left - share, weight_left - weights[key]
        return rates

    def _ways(self) -> dict[str, Way]:
        rules, seen = self.plan.rules, self.seen
        came = Counter(key.kind for game in seen for key in game.gifts.elements())
        taken = Counter(key.kind for game in seen for key in game.taken)
        offered = {key.kind for game in seen for key in game.offered}
        zones = rules.zones.values()
        in_force = {kind for zone in zones if zone.shared and zone.in_play for kind in zone.holds}
        ownable = {kind for zone in zones if not zone.shared for kind in zone.holds}

        def way(kind: str) -> Way:
            if taken[kind] < len(seen) and came[kind] > 4 * taken[kind]:
                return Way.GIVEN
            return Way.CHOSEN if kind in offered | (ownable - in_force) else Way.SHARED

        return {kind: way(kind) for kind in rules.kinds}

    def _dealt_by(self, kind: str) -> int:
        """The decisions within which the pieces of a kind have usually all been dealt."""
        lasts = [_last_deal(game, kind) for game in self.seen]
        return int(1.25 * median(lasts or [0]))


def as_surveyed(plan: Plan) -> Plan:
    """With its controls already, so that one compiling serves the survey and the games."""
    all_chosen = dict.fromkeys(plan.rules.kinds, Way.CHOSEN)
    return evolve(plan, rules=with_controls(plan.rules, all_chosen), ways=all_chosen)


def _observed(plan: Plan, seeds: Sequence[int]) -> list[Seen]:
    return list(filter(None, map(runner_for(plan).observe, seeds)))


def _last_deal(game: Seen, kind: str) -> int:
    return max((at for key, at in game.dealt.items() if key.kind == kind), default=0)


def naming(rules: Rules, kind: str) -> Setting | None:
    """The setting that picks one component of this kind for a game, if there is one."""
    named = (setting for setting in rules.settings.values() if setting.type.base == "name")
    return next((setting for setting in named if kind in setting.type.options), None)


def component_called(rules: Rules, name: str) -> Component:
    """`KIND:NAME` tells apart two that share a name."""
    names: defaultdict[str, list[Component]] = defaultdict(list)
    for component in rules.components:
        names[component.name].append(component)
    found = names.get(name) or [c for c in rules.components if f"{c.kind}:{c.name}" == name]
    if not found:
        message, help = f'{rules.name} has no component called "{name}"', suggestion(name, names)
    elif len(found) > 1:
        message = f'several components are called "{name}"'
        help = "write " + either([f'"{each.kind}:{name}"' for each in found])
    elif not found[0].copies:
        message, help = f'"{name}" has no copies, so it is never dealt', None
    else:
        return found[0]
    raise SetupError(Diagnostic("unknown-name", message, None, help))
