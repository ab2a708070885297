"""One file of C for a game: its sizes, the runtime, its rules, and the tables that join them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from ...dsl import limits
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir import types as t
from ...interpreter.evaluate.machine import Program
from ...interpreter.evaluate.mutations import subject_of
from ...interpreter.model.catalog import Zone
from . import definitions
from .effects import given, routine
from .expressions import Expressions
from .numbering import TooLarge, sort
from .readings import readings_of
from .unit import Function, Unit, blank

_RUNTIME = Path(__file__).parent.with_name("runtime")
_BEFORE = ("machine", "lists", "hashes", "hexes", "zones", "pieces", "chance", "events", "course")
_EXPERT = ("network", "features", "expert", "tree", "training", "learning")
_AFTER = ("hidden", "bots", "playtest", "transfer", "api", *_EXPERT)
# A piece or a rule is 15 bits in a listener. A state is copied for every move that a bot tries.
_MOST_IDS = 2**15
_MOST_SLOTS = 500_000
_SHAPES = {"pile": "PILE", "row": "TABLEAU", "tableau": "TABLEAU", "hex": "HEXES"}
# What it is given and does not use is no mistake in code that is written by rule.
_UNUSED = ("parameter", "variable", "but-set-variable", "label", "const-variable")


class Source:
    """`probes` are further formulas and effects, as a scenario's `expect` and `do` lines have."""

    def __init__(self, program: Program, probes: Sequence[c.Expression | c.Effects] = ()) -> None:
        extra = [
            node for probe in probes for node in (probe if isinstance(probe, tuple) else [probe])
        ]
        self.unit = unit = Unit(program, extra)
        self.rules, numbering = unit.rules, unit.numbering
        for rule in unit.analysis.all_rules:
            for key in definitions.keys_of(self.rules, rule):
                numbering.keys[key]
            numbering.periods[None if isinstance(rule, r.Per) else rule.once]
        for name in unit.steps:
            definitions.step(unit, self.rules.steps[name])
        # The number of each rule, and of the function for each formula and field of effects.
        self.numbers: dict[object, int] = {
            rule: definitions.rule(unit, rule) for rule in unit.analysis.all_rules
        }
        for probe in probes:
            self.numbers[probe] = self._probe(probe)
        self._write_declarations()
        self._write_what_is_used()
        self.text = "\n".join(self._lines()) + "\n"

    def in_force(self, rules: Iterable[r.Rule], on_a_piece: bool) -> list[tuple[int, int]]:
        """Keys and rules. A piece's bare rule about a piece is about itself alone."""
        return [
            (self.unit.numbering.keys[key], self.numbers[rule])
            for rule in rules
            for key in definitions.keys_of(self.rules, rule)
            if not (
                on_a_piece
                and isinstance(rule, r.Trigger)
                and rule.bare
                and self.is_about_a_piece(rule)
            )
        ]

    def is_about_a_piece(self, rule: r.Trigger) -> bool:
        return subject_of(self.rules, rule.event) == "piece"

    def _probe(self, probe: c.Expression | c.Effects) -> int:
        if isinstance(probe, c.Expression):
            return self.unit.formula_rows[definitions.formula(self.unit, probe)]
        return routine(self.unit, probe, given(), self.rules.span)[1].number

    def _write_declarations(self) -> None:
        unit, rules = self.unit, self.rules
        for track in rules.tracks.values():
            definitions.track(unit, track)
        definitions.starts(unit)
        zero, nobody = (
            c.Constant(rules.span, type, t.blank(type)) for type in (t.NUMBER, t.PLAYERS)
        )
        score = result = rules.score or zero
        if value := rules.final_result:
            piece, player = (c.Local(value.span, each.type, each) for each in given())
            result = c.Value(value.span, t.NUMBER, value.name, piece, player, ())
        definitions.formula(unit, score, "score")
        definitions.formula(unit, rules.estimate or score, "estimate")
        definitions.formula(unit, result, "final_result")
        f = Function()
        automatic = Expressions(unit, f).value(
            rules.automatic or nobody, {c.SELF: "0", c.OWNER: "1"}
        )
        f.line(f"return {automatic};")
        unit.define("V @(Machine *m)", f, None, "automatic_players")
        self.readings = list(readings_of(unit))
        self._plans = {name: self._plan(zone) for name, zone in rules.zones.items()}
        self._events = [self._event(event) for event in rules.events.values()]

    def _plan(self, zone: r.Zone) -> str:
        if zone.plan is None:
            return "NULL"
        f, plan = Function(), definitions.formula(self.unit, zone.plan)
        f.line(f"return one_row(m, {plan}(m, self, owner));")
        return self.unit.define(definitions.FORMULA, f, None) if zone.shape == "row" else plan

    def _event(self, event: r.Event) -> str:
        unit, about = self.unit, subject_of(self.rules, event.name)
        blanks = unit.array(
            "V", [len(event.parameters), *(blank(x.type) for x in event.parameters)]
        )
        ranks = definitions.ranks(unit, event) if event.order else "NULL"
        flags = (unit.key("on", event.name), about == "piece", about == "player", event.arrival)
        return _row(*map(int, flags), ranks, blanks)

    def _write_what_is_used(self) -> None:
        """Values, fields and attempts are written when something uses them, which may use more."""
        unit, values, fields, attempts = self.unit, 0, set[str](), 0
        while True:
            used = [
                name for name in ("needs", "only_if", *unit.numbering.fields) if name not in fields
            ]
            if not used and (values, attempts) == (len(unit.values), len(unit.attempts)):
                return
            fields.update(used)
            for name in dict.fromkeys(used):
                self._write_field(name)
            for name in list(unit.values)[values:]:
                definitions.value(unit, self.rules.values[name])
                values += 1
            attempts = definitions.attempts(unit, attempts)

    def _write_field(self, name: str) -> None:
        for held in dict.fromkeys(each.fields.get(name) for each in self.rules.components):
            if isinstance(held, tuple):
                self.numbers[held] = definitions.field_effects(self.unit, held) if held else 0
            elif held and not isinstance(held, c.Constant):
                self.numbers[held] = self._probe(held)

    def field_types(self) -> list[t.Type]:
        types = self.rules.vocabulary.fields_of(())
        return [types[name] for name in self.unit.numbering.fields]

    # The file

    def _lines(self) -> Iterator[str]:
        unit, (zones, zone_sizes), (keys, entries) = self.unit, self._zones(), self._keys()
        tables = self._tables(zones, keys)
        sizes = {**self._sizes(), **zone_sizes, "RULES_IN_FORCE": entries}
        sizes |= {size: len(rows) for (_, _, size), rows in tables.items()}
        if max(sizes["PIECES"], sizes["RULES"], sizes["COMPONENTS"]) >= _MOST_IDS:
            raise TooLarge(f"they have more than {_MOST_IDS:,} pieces or rules")
        if max(sizes["SLOTS"], entries, sizes["PIECES"] * sizes["COUNTERS"]) > _MOST_SLOTS:
            raise TooLarge("a game of them takes too much memory")
        yield from (f"#define {name} {size}" for name, size in (sizes | self._constants()).items())
        yield from map(_runtime, _BEFORE)
        yield from (f'#pragma GCC diagnostic ignored "-Wunused-{what}"' for what in _UNUSED)
        yield from unit.prototypes
        yield from (text.replace("@", name) for text, name in unit.constants.items())
        yield "\n\n".join(unit.definitions)
        for (type, name, size), rows in tables.items():
            yield f"static {type} const {name}[SOME({size})] = {{"
            yield from (f"  {row}," for row in rows or ["0" if type == "Sort" else "{0}"])
            yield "};"
        yield from map(_runtime, _AFTER)

    def _sizes(self) -> dict[str, int]:
        unit, rules, numbering = self.unit, self.rules, self.unit.numbering
        pieces, names, seats = len(numbering.pieces), unit.analysis.names, rules.seats[-1] + 1
        in_play = [zone for zone in rules.zones.values() if zone.in_play]
        # A carried piece takes up no place, and need not be of a kind that its zone holds.
        is_carrying = bool(names & {"put_on", "put_under"})
        once = sum(
            copies for rule, copies in self._copies() if not isinstance(rule, r.Per) and rule.once
        )
        return {
            "SEATS": seats,
            "PIECES": pieces,
            "COMPONENTS": len(numbering.components),
            "WORDS": numbering.words,
            "TAG_WORDS": -(-numbering.words // 64),
            "RETAGGED": pieces if names & {"add_tag", "remove_tag"} else 1,
            "CARRIABLE": pieces if is_carrying else 1,
            "OWNED": pieces if is_carrying else min(pieces, sum(map(self._capacity, in_play))),
            "SETTINGS": len(numbering.settings),
            "PERIODS": len(numbering.periods),
            "USES": min(once * (seats - 1), 1_000),
            "MEMOS": len(unit.memos),
            "ARGUMENTS": max([1, *(len(offer.types) for offer in unit.offers)]),
        }

    def _constants(self) -> dict[str, int]:
        unit, catalog = self.unit, self.unit.program.catalog
        orders = [part for event in self.rules.events.values() for part in event.order]
        return {
            "BOXED_PIECES": len(catalog.pieces),
            "LARGE_PIECES": int(any(piece.shape for piece in catalog.sample.values())),
            "HAS_SCORE": int(self.rules.score is not None),
            "HAS_NAMESAKES": int(unit.analysis.has_namesakes()),
            "ORDERS_ROLL": int(not unit.analysis.is_safe(*orders)),
            "MOST_NUMBER": limits.NUMBER,
            "MOST_SUM": limits.SUM,
            "MOST_MOVES": limits.MOVES,
            "MOST_PLACES": limits.PLACES,
            "MOST_CASCADE": limits.CASCADE,
            "MOST_NESTING": limits.FORMULA_CHAIN,
            "FUEL": limits.WORK,
            "GAME_FUEL": limits.PLAYOUT_WORK,
            "LIGHT_MOVE": limits.LIGHT_MOVE,
        }

    def _tables(self, zones: list[str], keys: list[str]) -> dict[tuple[str, str, str], list[str]]:
        unit, rules, functions = self.unit, self.rules, self.unit.routine_functions
        routines = [
            _row(functions[n], sorts, count) for (_, sorts, count), n in unit.routine_rows.items()
        ]
        actions = [
            _row("NULL" if run is None else functions[run], *rest, len(types), unit.sorts(types))
            for run, *rest, types in unit.offers
        ]
        counters = rules.vocabulary.counters
        return {
            ("Zone", "ZONE", "ZONES"): zones,
            ("Key", "KEY", "KEYS"): keys,
            ("Rule", "RULE", "RULES"): [_row(row or 0) for row in unit.rule_rows],
            ("Formula *", "FORMULA", "FORMULAS"): list(unit.formula_rows),
            ("Reading", "READING", "READINGS"): [
                _row(each.function, int(each.is_personal)) for each in self.readings
            ],
            ("Event", "EVENT", "EVENTS"): self._events,
            ("RoutineInfo", "ROUTINE", "ROUTINES"): routines,
            ("Action", "ACTION", "ACTIONS"): actions
            + ["{0}"] * max(0, len(unit.action_names) - len(actions)),
            ("Sort", "TRACK_SORT", "TRACKS"): [
                str(sort(each.type)) for each in rules.tracks.values()
            ],
            ("Sort", "COUNTER_SORT", "COUNTERS"): [
                str(sort(counters[x])) for x in unit.numbering.counters
            ],
            ("Sort", "FIELD_SORT", "FIELDS"): [str(sort(type)) for type in self.field_types()],
        }

    def _zones(self) -> tuple[list[str], dict[str, int]]:
        """Tableaux get the first slots, since only they can lie face down."""
        catalog = self.unit.program.catalog
        real = [zone for zone in catalog.zones if zone.name != r.BOX]
        real.sort(key=lambda zone: _SHAPES[zone.declared.shape] != "TABLEAU")
        sizes = {zone: self._capacity(zone.declared) for zone in real}
        starts = dict(zip(real, accumulate(sizes.values(), initial=0), strict=False))
        maps = [zone for zone in real if zone.declared.shape == "hex"]

        def row(zone: Zone) -> str:
            declared, is_box = zone.declared, zone.name == r.BOX
            return _row(
                _SHAPES[declared.shape], f"SEEN_BY_{declared.seen_by.upper()}",
                catalog.zone_numbers[zone.name], int(zone.owner), int(declared.in_play),
                int(is_box), starts.get(zone, 0), sizes.get(zone, 0),
                maps.index(zone) if zone in maps else 0, self._plans.get(zone.name, "NULL"),
            )  # fmt: skip

        in_rows = sum(
            size for zone, size in sizes.items() if _SHAPES[zone.declared.shape] == "TABLEAU"
        )
        totals = {"SLOTS": sum(sizes.values()) + 1, "TABLEAU_SLOTS": in_rows, "MAPS": len(maps)}
        return list(map(row, catalog.zones)), totals | {
            "CELL_HOLDERS": len(self.unit.numbering.pieces) * bool(maps)
        }

    def _capacity(self, zone: r.Zone) -> int:
        """A game that needs more room than this is left to the interpreter."""
        kinds = [
            each for each in self.rules.components if not zone.holds or each.kind in zone.holds
        ]
        pieces = 4 + sum(each.copies for each in kinds)
        if zone.plan is None or zone.shape == "hex":
            return pieces
        if not isinstance(zone.plan, c.Constant):
            return min(max(64, pieces), limits.PLACES)
        places = zone.plan.value if zone.shape == "row" else sum(map(len, zone.plan.value))
        return max(0, min(places, limits.PLACES))

    def _keys(self) -> tuple[list[str], int]:
        capacity = Counter[int]()
        for rule, copies in self._copies():
            for key, _ in self.in_force([rule], on_a_piece=rule not in self.rules.rules):
                capacity[key] += copies
        sizes = [min(capacity[key], _MOST_IDS) for key in range(len(self.unit.numbering.keys))]
        starts = accumulate(sizes, initial=0)
        return [_row(start, size) for start, size in zip(starts, sizes, strict=False)], sum(sizes)

    def _copies(self) -> Iterator[tuple[r.Rule, int]]:
        """Each rule, with how many times over it may be in force."""
        yield from ((rule, 1) for rule in self.rules.rules)
        pieces, names = len(self.unit.program.catalog.pieces), self.unit.analysis.names
        backs = {
            node.value
            for node in self.unit.analysis.nodes
            if isinstance(node, c.Constant) and node.type.base == "name"
        }
        for component in self.rules.components:
            is_a_back = component.name in backs and (not component.copies or "turn_over" in names)
            copies = component.copies + (
                min(pieces, 32) if is_a_back else 0 if component.copies else 1
            )
            yield from ((rule, copies) for rule in component.rules)


def _row(*fields: object) -> str:
    return f"{{{', '.join(map(str, fields))}}}"


@cache
def _runtime(name: str) -> str:
    return (_RUNTIME / f"{name}.c").read_text(encoding="utf-8")
