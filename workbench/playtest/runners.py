"""Plays the games of a plan, on either engine. What they come to does not depend on which."""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, repeat

from ...dsl import limits
from ...interpreter.errors import PlayError
from ...native.engine import BOTS, UNSET, CannotCompile, Fault, TooLarge, engine_of, signed
from . import sightings
from .controls import blank_name, variant_counts
from .match import Course, Match, stuck
from .outcomes import Clue, Difference, Outcomes, Result, Topic
from .plan import RATE_SCALE, Key, Plan, Taking, Way, key_of, naming_settings
from .sightings import Seen, Sightings
from .trials import trial

# So many numbers come back from one call, which plays so many games at most.
_ROOM = 1 << 18
_MOST_GAMES = 2_000
_RUNAWAYS = 2


class Runner:
    """On the interpreter."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.match = plan, Match(plan)

    def seeds(self, numbers: range) -> list[int]:
        return [self.match.seed(number) for number in numbers]

    def need_focus(self) -> None:
        """Raises SetupError, and soon, if no deal brings it out."""
        self.match.seed(0, limits.PLAYOUT_WORK)

    def trials(self, numbers: range, seeds: Sequence[int]) -> Outcomes:
        outcomes = Outcomes()
        for number, seed in zip(numbers, seeds, strict=True):
            trial(self.match, number, seed, outcomes)
        return outcomes

    def observe(self, seed: int) -> Seen | None:
        """What a game shows of the components, unless it goes wrong. The bots must be random."""
        course = self.match.play(0, seed)
        return None if course.trouble else Sightings(self.match, course).summary()

    def takings(self, seeds: Sequence[int]) -> frozenset[Taking]:
        """Raises PlayError if the first games all run away, since the rest would take hours."""
        courses: list[Course] = []
        for seed in seeds:
            courses.append(course := self.match.play(0, seed))
            is_hopeless = len(courses) == _RUNAWAYS and all(each.is_runaway for each in courses)
            if is_hopeless and course.trouble:
                raise PlayError(course.trouble)
        return sightings.takings([course for course in courses if not course.trouble])


class CompiledRunner(Runner):
    """Whatever the compiled engine gives up, the interpreter plays."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._engine = engine_of(plan.rules)
        self._machine = self._engine.machine()
        if plan.knowledge:
            self._machine.teach(plan.knowledge)
        self._keys = [Key("", ""), *map(key_of, plan.rules.components)]
        self._out = array("q", bytes(8 * (_ROOM + 10 * len(self._keys))))
        try:
            self._machine.call("plan", self._plan_as_numbers())
        except (Fault, OverflowError):
            raise TooLarge("a number in the settings is too long") from None

    def gives_up(self, seed: int) -> bool:
        """Whether a random game is left to the interpreter."""
        return not self._machine.fill("observe", [seed], self._out)

    def seeds(self, numbers: range) -> list[int]:
        found: list[int] = []
        for start in numbers[::_MOST_GAMES]:
            some = range(start, min(start + _MOST_GAMES, numbers.stop))
            try:
                found += self._machine.call("seeds", [some.start, some.stop])
            except Fault:
                found += super().seeds(some)
        return found

    def need_focus(self) -> None:
        try:
            self._machine.call("seeds", [0, 1])
        except Fault:
            super().need_focus()

    def trials(self, numbers: range, seeds: Sequence[int]) -> Outcomes:
        outcomes = Outcomes()
        while (done := outcomes.deals) < len(numbers):
            some = seeds[done : done + _MOST_GAMES]
            is_sound = self._machine.fill("trials", [numbers[done], len(some), *some], self._out)
            self._read(dict(enumerate(some, numbers[done])), outcomes)
            if not is_sound:
                trial(self.match, numbers[outcomes.deals], seeds[outcomes.deals], outcomes)
        return outcomes

    def observe(self, seed: int) -> Seen | None:
        try:
            numbers = self._machine.call("observe", [seed])
        except Fault:
            return super().observe(seed)
        if not numbers:
            return None
        offered, taken, chances, gifts, dealt = (self._by_key(numbers[n::5]) for n in range(5))
        moments = {key: after - 1 for key, after in dealt.items()}
        return Seen(set(offered), set(taken), set(chances), gifts, moments)

    def takings(self, seeds: Sequence[int]) -> frozenset[Taking]:
        try:
            found = self._machine.call("takings", [len(seeds), *seeds])
        except Fault:
            return super().takings(seeds)
        actions, words = list(self._engine.action_names), list(self._engine.numbering.strings)
        rows = zip(found[::3], found[1::3], found[2::3], strict=True)
        return frozenset(Taking(words[kind], actions[action], at) for action, at, kind in rows)

    def _plan_as_numbers(self) -> list[int]:
        """As `read_plan` takes it."""
        plan, engine = self.plan, self._engine
        number_of = {key: number for number, key in enumerate(self._keys)}
        variants = variant_counts(plan.rules)
        components = (
            (
                list(Way).index(plan.ways.get(key.kind, Way.CHOSEN)),
                int(plan.rates.get(key, 0) * RATE_SCALE),
                number_of.get(key._replace(name=blank_name(key.name)), 0),
                int(plan.studied[key] * RATE_SCALE) if key in plan.studied else -1,
                variants[key],
            )
            for key in self._keys
        )
        takings = (
            (engine.action_names[action], position, engine.numbering.strings[kind])
            for kind, action, position in plan.takings
        )
        return [
            plan.setup.players, signed(plan.luck), plan.budget, plan.limit, plan.insists,
            len(plan.bots), *map(BOTS.index, plan.bots),
            len(plan.foci), *(number_of[focus.key] if focus else 0 for focus in plan.foci),
            len(plan.foci), *(focus.dealt_by if focus else 0 for focus in plan.foci),
            *engine.settings(plan.setup), *chain(*components), len(plan.takings), *chain(*takings),
        ]  # fmt: skip

    def _read(self, seeds: Mapping[int, int], outcomes: Outcomes) -> None:
        """See `trials` in `api.c`. It is read a column at a time, which is much the quicker."""
        out, keys, players = self._out, self._keys, self.plan.setup.players
        strings, settings = list(self._engine.numbering.strings), list(self.plan.rules.settings)
        _, deals, finished, games, decisions, pair_numbers = out[:6]
        width, rows = 6 + 2 * players + len(settings), 6 + 2 * len(keys)
        outcomes.deals += deals
        outcomes.games += games
        outcomes.decisions += decisions
        outcomes.offered += self._by_key(out[6 : 6 + len(keys)])
        outcomes.taken += self._by_key(out[6 + len(keys) : rows])
        number, seed, length, ending, winners, automatic, *rest = (
            out[rows + n : rows + finished * width : width] for n in range(width)
        )
        named = [
            map(strings.__getitem__, rest[2 * players + settings.index(name)])
            for name in naming_settings(self.plan.rules)
        ]
        outcomes.results += map(
            Result, number, seed, length, map(strings.__getitem__, ending), winners, automatic,
            zip(*rest[:players], strict=True), zip(*rest[players : 2 * players], strict=True),
            zip(*named, strict=True) if named else repeat(()),
        )  # fmt: skip
        start = rows + len(seeds) * width
        self._read_differences(out[start : start + pair_numbers], seeds, outcomes)

    def _read_differences(
        self, numbers: Sequence[int], seeds: Mapping[int, int], outcomes: Outcomes
    ) -> None:
        keys = self._keys
        for start in range(0, len(numbers), 6):
            number, component, topic, detail, points, wins = numbers[start : start + 6]
            key = keys[component]
            if points == UNSET:
                rerun_with = key if component else None
                outcomes.note(number, rerun_with, seeds[number], stuck(self.plan.limit))
            elif topic:
                about = keys[detail] if topic == Topic.COMPANY else detail
                outcomes.clues.append(Clue(number, key, Topic(topic), about, points, wins))
            else:
                outcomes.differences.append(Difference(number, key, points, wins))

    def _by_key(self, counts: Iterable[int]) -> Counter[Key]:
        pairs = zip(self._keys, counts, strict=True)
        return Counter({key: count for key, count in pairs if count and key.kind})


def runner_for(plan: Plan) -> Runner:
    """A worker of a cluster may have no compiler, though the caller has."""
    if plan.is_compiled:
        with suppress(CannotCompile, TooLarge):
            return CompiledRunner(plan)
    return Runner(plan)
