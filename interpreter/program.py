"""A game's rules as closures, with the layout of its states. Made once, shared by all games."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir import types as t
from ..dsl.ir.types import NOBODY, Player, blank
from . import abilities, changes, effects, events, routines
from .areas import Area, Gauge
from .bearing import Bearing
from .compiler import Compiler, Formula, compiled, formula
from .faces import Face
from .folding import rules_out
from .inlining import Inliner, membership
from .instructions import Routine
from .model.pieces import RestingSpots, Spot, Spots
from .model.state import Frame, State
from .model.zones import Board
from .nodes import Lap, Remembered
from .reading import Reader
from .waiting import Decisions


@lru_cache(maxsize=32)
def program_of(rules: r.Rules) -> "Program":
    return Program(rules)


class Program:
    def __init__(self, rules: r.Rules) -> None:
        self.rules = rules
        every_rule = rules.all_rules()
        labels = (
            node.variable.type for node in c.walk(*rules.bodies()) if isinstance(node, c.Choose)
        )
        self.words = {*rules.vocabulary.words, *(word for type in labels for word in type.options)}
        self.counters = {name: blank(type) for name, type in rules.vocabulary.counters.items()}
        self.counters.update(
            {n: s.value for n, s in rules.counters.items() if isinstance(s, c.Constant)}
        )
        self._make_pieces()
        self.reader, self.decisions = Reader(rules, self.formula_fields), Decisions(rules)
        self.inline = Inliner(self)
        # What each value that is remembered for ever has come to, by its inputs.
        self.tables: dict[str, dict[Hashable, Any]] = {}
        self._bearings: dict[str, Bearing] | None = None
        self._lay_out_state()
        self.signals = {name: self._signal(event) for name, event in rules.events.items()}
        self.arrivals = [
            self.signals[name] for name, event in rules.events.items() if event.arrival
        ]
        self.steps = {name: Routine(s.span, name, True) for name, s in rules.steps.items()}
        # Compiling needs all of the above, since any rule may mention any other part.
        self._compile({x.once for x in every_rule if not isinstance(x, r.Per)})

    def _make_pieces(self) -> None:
        self.faces = [Face(self, component) for component in self.rules.components]
        self.pieces = [piece for face in self.faces for piece in face.pieces]
        self._faces_by_name: dict[str, list[Face]] = {}
        self.formula_fields: set[str] = set()
        for face in self.faces:
            self._faces_by_name.setdefault(face.name, []).append(face)
            self.formula_fields.update(face.component.fields.keys() - face.constants.keys())
        self.conditional = [
            face
            for face in self.faces
            if "only_if" in face.component.fields.keys() - face.constants.keys()
        ]
        self.counters_with_own_starts = {
            name
            for name, start in self.counters.items()
            if any(face.constants.get(name, start) != start for face in self.faces)
        }
        self.has_shapes = any(face.sample.shape for face in self.faces)
        self.has_needs = "needs" in self.formula_fields or not all(
            face.constants.get("needs", True) for face in self.faces
        )
        no_face = Face(self, r.Component(self.rules.span, "", "", 0, frozenset(), {}, ()))
        self._nowhere = Spot(0, NOBODY, no_face, frozenset(), 0)

    def _lay_out_state(self) -> None:
        # Each per-player run starts with a place for nobody, so that `none.glow` is just 0.
        seats = [Player(n) for n in range(self.rules.seats[-1] + 1)]
        self.gauges: dict[str, Gauge] = {}
        self._blank_tracks: list[Any] = []
        for name, track in self.rules.tracks.items():
            keys = events.adjust(name), events.on(name)
            first = len(self._blank_tracks)
            self.gauges[name] = Gauge(track, first, track.shared, track.min, track.max, *keys)
            self._blank_tracks += [blank(track.type)] * (1 if track.shared else len(seats))
        self.areas = [Area(r.BOX)]
        self.first_areas: dict[str, int] = {}
        for name, zone in self.rules.zones.items():
            self.first_areas[name] = len(self.areas)
            self.areas += [
                Area(name, owner, zone.in_play, zone.seen_by, zone.shape, zone.holds)
                if owner or zone.shared
                else Area(r.BOX)
                for owner in (seats[:1] if zone.shared else seats)
            ]
        self.resting = [RestingSpots(n, area.owner) for n, area in enumerate(self.areas)]

    def _signal(self, event: r.Event) -> events.Signal:
        subject = event.parameters[0].type.base if event.parameters else ""
        return events.Signal(event.name, events.on(event.name), subject, ())

    def _compile(self, periods: set[str | None]) -> None:
        rules = self.rules
        self.bodies: dict[str, c.Effects] = {}
        for name, step in rules.steps.items():
            lap = [Lap(step.span, name)] if name in periods else []
            self.bodies[name] = (*lap, *map(self.inline, step.effects))
        for name, body in self.bodies.items():
            compiler = Compiler(self, rules.steps[name].parameters, in_piece=False)
            routine = self.steps[name]
            routines.write(body, compiler, routine.instructions)
            if not self.decisions.may_ask(*body):
                routine.at_once = effects.hurried(body, compiler)
            routine.padding = compiler.padding()
        self._spare_gauges()
        for name, event in rules.events.items():
            self.signals[name].order = tuple(map(self._includes, event.order))
        plans = {name: zone.plan and self.formula(zone.plan) for name, zone in rules.zones.items()}
        for area in self.areas:
            area.plan = plans.get(area.name)
        self._starts = {name: self.formula(track.start) for name, track in rules.tracks.items()}
        self._defaults = {name: self.formula(s.default) for name, s in rules.settings.items()}
        self._game_rules = self.listening(rules.rules, in_piece=False)
        self._automatic = rules.automatic and self.formula(rules.automatic)
        self.score = rules.score and self.formula(rules.score)
        self.estimate = rules.estimate and self.formula(rules.estimate)

    def _spare_gauges(self) -> None:
        """Notes the tracks whose rules are all about a change's cause, or its shortfall."""
        modified, heard = set[str](), set[str]()
        for rule in self.rules.all_rules():
            if isinstance(rule, r.Adjust) and not self._is_ruled_out(rule, None):
                modified.update(self.gauges if rule.target == r.ANY_TRACK else [rule.target])
            elif isinstance(rule, r.Trigger) and rule.event in self.gauges:
                heard.update([] if self._is_ruled_out(rule, 0) else [rule.event])
        for name, gauge in self.gauges.items():
            gauge.always_modified, gauge.always_heard = name in modified, name in heard

    def _is_ruled_out(self, rule: r.Adjust | r.Trigger, last_parameter: object) -> bool:
        condition = rule.condition and self.inline(rule.condition)
        return rules_out(condition, rule.parameters[-1], last_parameter, self)

    def _includes(self, selection: c.Expression) -> Formula:
        piece = c.Variable("piece", t.PIECE)
        test = membership(c.Local(selection.span, t.PIECE, piece), self.inline(selection))
        return self.compiled(test, piece)

    def formula(self, expression: c.Expression) -> Formula:
        return formula(self, expression)

    def compiled(self, inlined: c.Expression, *parameters: c.Variable) -> Formula:
        return compiled(self, inlined, *parameters)

    def listening(self, rules: Iterable[r.Rule], in_piece: bool) -> list[tuple[str, Any]]:
        return [pair for rule in rules for pair in abilities.listening(self, rule, in_piece)]

    def about_itself(self, rules: Sequence[r.Rule]) -> dict[str, list[abilities.Reaction]]:
        return abilities.about_itself(self, rules)

    def field_effects(self, name: str, effects: c.Effects) -> abilities.Reaction:
        return abilities.field_effects(self, name, effects)

    def bearings(self) -> dict[str, Bearing]:
        """For each value that is remembered while the same pieces are in play."""
        if self._bearings is None:
            self._bearings = {
                name: Bearing(body, self)
                for name in self.rules.values
                if isinstance(body := self.inline.body(name), Remembered)
                and body.name == name
                and not body.for_ever
            }
        return self._bearings

    def face(self, name: str, kinds: Sequence[str] = ()) -> Face | None:
        for face in self._faces_by_name.get(name, ()):
            if not kinds or face.component.kind in kinds:
                return face
        return None

    def blank_details(self, event: str) -> list[Any]:
        return [blank(parameter.type) for parameter in self.rules.events[event].parameters]

    def automatic(self, s: State) -> Sequence[Player]:
        return self._automatic(s, None, s.players[0]) if self._automatic else ()

    def leaders(self, s: State) -> list[Player]:
        """Who wins if the game runs out without saying: those with the highest score."""
        scores = {p: self.score(s, None, p) for p in s.players} if self.score else {}
        return [player for player, score in scores.items() if score == max(scores.values())]

    def blank_state(self) -> State:
        """Everything in the box, and nobody at the table."""
        return State(
            self, 0, (), {}, self._blank_tracks.copy(), [Board()] * len(self.areas),
            Spots({None: self._nowhere}), [()] * (self.rules.seats[-1] + 1), {}, {}, {},
        )  # fmt: skip

    def new_state(
        self,
        players: int,
        seed: int,
        settings: Mapping[str, Any],
        deals: Mapping[str, tuple[str, ...]],
    ) -> State:
        """A game with everything in the box, about to start its main step."""
        seats, chosen = tuple(map(Player, range(1, players + 1))), dict(settings)
        s = self.blank_state()
        s.seed, s.players, s.settings, s.script = seed, seats, chosen, deals
        events.enrol(s, None, NOBODY, 0, self._game_rules)
        for name, default in self._defaults.items():
            # Worked out even when it is given, so that giving it changes no later roll.
            chosen.setdefault(name, default(s, None, seats[0]))
        for name, gauge in self.gauges.items():
            for player in seats[:1] if gauge.shared else seats:
                changes.put_track(s, gauge, player, self._starts[name](s, None, player), None)
        main = self.steps[r.MAIN_STEP]
        s.stack = Frame(main, 0, [None, seats[0], *main.padding], None, None)
        return s
