"""Checks a scenario's lines against the game that it plays."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from attrs import evolve

from ..diagnostics import either, plural
from ..diagnostics.suggest import closest
from ..format.unparse import text_of
from ..ir import nodes as c
from ..ir import rules as r
from ..ir import scenario
from ..ir import types as t
from ..ir.types import Type
from ..syntax import ast as s
from . import effects, expressions, names
from .declarations import out_of_range
from .scope import Scope
from .symbols import Symbols

_MOVE_WORDS = ("until", "at")


class ScenarioChecker:
    def __init__(self, rules: r.Rules, vocabulary: Symbols) -> None:
        self.rules = rules
        self.vocabulary = vocabulary
        self.scope = Scope(vocabulary)
        self._is_whole = not vocabulary.report.failed
        # The labels of the choices in the `do` lines of the scenario at hand.
        self._labels: list[str] = []
        self.actions: dict[str, list[r.Action]] = {}
        for rule in rules.all_rules():
            if isinstance(rule, r.Action):
                self.actions.setdefault(rule.name, []).append(rule)

    def check(self, node: s.Scenario) -> scenario.Scenario:
        settings: dict[str, object] = {}
        deals: dict[str, list[str]] = {}
        lines: list[scenario.Line] = []
        self._labels = []
        for line in node.lines:
            if isinstance(line, s.Setup):
                self._setting(line, settings)
            elif isinstance(line, s.Deal):
                zone = self._zone(line.zone)
                dealt = self._names(line.names, zone)
                if zone:
                    self._check_shuffled(zone)
                    deals.setdefault(zone.name, []).extend(dealt)
            else:
                lines += self._line(line)
        self._check_seats(node, settings)
        decks = {zone: tuple(dealt) for zone, dealt in deals.items()}
        return scenario.Scenario(node.name.span, node.name.text, settings, decks, tuple(lines))

    def _check_shuffled(self, zone: c.Zone) -> None:
        # A line that was lost to a mistake may be the very one that deals.
        self.vocabulary.budget.look_through(len(self._shuffled), zone.span)
        if zone.name not in self._shuffled and self._is_whole:
            help = f"use `put` in a `given`, or deal {either(self._shuffled or ['nothing'])}"
            message = f'nothing is dealt at random into "{zone.name}"'
            self.scope.error("bad-setting", message, zone.span, help)

    def _check_seats(self, node: s.Scenario, settings: dict[str, object]) -> None:
        players = settings.get("players")
        turns = (line.turn if isinstance(line, s.Refuse) else line for line in node.lines)
        seats = (turn.seat for turn in turns if isinstance(turn, s.Turn))
        if isinstance(players, int) and players in self.rules.seats:
            absent = [f"P{n + 1}" for n in range(players, self.rules.seats[-1])]
            if seat := next((seat for seat in seats if seat.text in absent), None):
                message = f"there is no {seat.text} in a game of {plural(players, 'player')}"
                self.scope.error("bad-setting", message, seat.span)

    def _setting(self, line: s.Setup, settings: dict[str, object]) -> None:
        name = line.name.text
        self.vocabulary.budget.look_through(len(self.vocabulary.settings), line.span)
        types = {
            "players": t.NUMBER,
            "seed": t.NUMBER,
            scenario.ASK_ALL: t.TRUTH,
            **self.vocabulary.settings,
        }
        if name not in types:
            if re.fullmatch(r"p\d", name):
                types[name.upper()] = t.PLAYER
            self.vocabulary.unknown("setting", line.name, types)
            return
        if name in settings:
            self.scope.error("repeated-field", f'"{name}" is given twice', line.name.span)
        value = settings[name] = self._constant(line.value, types[name])
        if name == "players" and value is not None and value not in self.rules.seats:
            self.scope.error("bad-setting", wrong_seats(self.rules, value), line.value.span)
        elif name in self.rules.settings and (
            fault := out_of_range(self.rules.settings[name], value)
        ):
            self.scope.error("bad-setting", fault, line.value.span)

    def _line(self, line: s.Line) -> Iterator[scenario.Line]:
        match line:
            case s.Given(lines=lines):
                checked = (
                    self._put(each) if isinstance(each, s.Put) else effects.assign(each, self.scope)
                    for each in lines
                )
                yield scenario.Given(line.span, tuple(each for each in checked if each))
            case s.Turn():
                yield self._turn(line)
            case s.Refuse(turn=turn):
                yield evolve(self._turn(turn), span=line.span, refused=True)
            case s.Play(until=step):
                yield scenario.Play(
                    line.span, step.text if step.text == scenario.DECISION else self._step(step)
                )
            case s.Do():
                self._labels += _labels(*effects.block(line.effects, self.scope))
                yield scenario.Do(
                    line.span, line.span.source.text[line.span.start + 2 : line.span.end].strip()
                )
            case s.Roll(values=values):
                yield scenario.Roll(line.span, tuple(map(self._rolled, values)))
            case s.Expect(conditions=conditions):
                checked = (expressions.check(each, self.scope, t.TRUTH) for each in conditions)
                yield scenario.Expect(line.span, tuple(checked))
            case _:
                pass

    def _rolled(self, node: s.Expression) -> str:
        if isinstance(expressions.infer(node, self.scope), c.Constant | c.Zone):
            return text_of(node)
        self.scope.error("wrong-type", "write the value itself here", node.span)
        return ""

    def _put(self, line: s.Put) -> scenario.Put | None:
        zone = self._zone(line.zone)
        pieces = self._names(line.names, zone)
        if zone is None:
            return None
        place = line.place and self._written_out(effects.place_in(zone, line.place, self.scope))
        return scenario.Put(line.span, pieces, zone, place)

    def _zone(self, node: s.Expression) -> c.Zone | None:
        if isinstance(node, s.Name) and not names.is_visible(node.text, self.scope):
            self.vocabulary.unknown("zone", node, self.rules.zones)
            return None
        zone = expressions.check(node, self.scope, t.ZONE)
        if not isinstance(zone, c.Zone) and zone.type != t.UNKNOWN:
            self.scope.error("wrong-type", "name the zone itself here", node.span)
        return zone if isinstance(zone, c.Zone) else None

    def _names(self, written: tuple[s.Text, ...], zone: c.Zone | None) -> tuple[str, ...]:
        for name in written:
            expressions.check(name, self.scope, Type("name", zone.type.options if zone else ()))
        return tuple(name.text for name in written)

    def _turn(self, line: s.Turn) -> scenario.Turn:
        name = line.action.text
        forms = [[choice.variable for choice in a.choices] for a in self.actions.get(name, ())]
        if name == scenario.CHOOSE:
            forms = [[c.Variable("option", t.UNKNOWN)]]
        self.vocabulary.budget.look_through(sum(5 + len(form) for form in forms), line.span)
        arguments: tuple[object, ...] = ()
        if not forms:
            self.vocabulary.unknown("action", line.action, [*self.actions, scenario.CHOOSE])
        elif fitting := [form for form in forms if len(form) == len(line.arguments)]:
            types = [v.type if len(fitting) == 1 else t.UNKNOWN for v in fitting[0]]
            pairs = zip(line.arguments, types, strict=True)
            arguments = tuple(self._argument(each, type, line.seat) for each, type in pairs)
        elif not self._slipped(line):
            usage = " ".join([name, *(variable.name.upper() for variable in forms[0])])
            message = f"{name} is given the wrong number of things"
            self.scope.error(
                "wrong-arguments", message, line.span, f"write {line.seat.text}: {usage}"
            )
        seat = names.seat_of(line.seat, self.scope) or 0
        return scenario.Turn(
            line.span, seat, name, arguments, line.until and self._step(line.until)
        )

    def _slipped(self, line: s.Turn) -> bool:
        """A misspelt `until` reads as one more argument. Reports it, if there is one."""
        for word in (argument.value for argument in line.arguments):
            if isinstance(word, s.Name) and closest(word.text, _MOVE_WORDS):
                self.vocabulary.unknown("word", word, _MOVE_WORDS)
                return True
        return False

    def _argument(self, argument: s.Argument, wanted: Type, seat: s.Name) -> object:
        node = argument.value
        if isinstance(node, s.Text):
            kinds = wanted.options if wanted.base in ("piece", "name") else ()
            name = expressions.check(node, self.scope, Type("name", kinds))
            if wanted.base not in ("piece", "name"):
                self.scope.fit(name, wanted if wanted.base != "cell" else t.NUMBER)
            place = argument.place and self._constant(argument.place, t.UNKNOWN)
            return scenario.Named(node.text, place)
        if argument.place:
            self.scope.error("misplaced", "`at` follows a piece's name", argument.place.span)
        if wanted.base == "zone" or (wanted == t.UNKNOWN and self._is_a_zone(node)):
            return self._label(node, seat)
        if isinstance(node, s.Name) and wanted == t.UNKNOWN:
            return self._option(node)
        # A piece may be given by its place alone.
        by_place = wanted.base == "piece" and not isinstance(node, s.Name)
        return self._constant(node, t.UNKNOWN if by_place else wanted)

    def _is_a_zone(self, node: s.Expression) -> bool:
        if isinstance(node, s.Name) and node.text not in (*self._options, *self._labels):
            return node.text in (r.BOX, *self.rules.zones)
        return isinstance(node, s.Member)

    def _label(self, node: s.Expression, seat: s.Name) -> str | None:
        """A player's zone that is given by its name alone is the mover's."""
        zone = self._zone(node)
        if zone is None or zone.player is None:
            return zone and zone.name
        whose = seat.text if isinstance(node, s.Name) else self._written_out(zone.player)
        return f"{whose}.{zone.name}"

    def _option(self, name: s.Name) -> object:
        """A bare word that answers a choice: a player, true, false, none, a word, or a label."""
        if name.text in self._options or name.text in self._labels:
            return name.text
        if name.text in ("true", "false", "none") or names.seat_of(name, self.scope):
            return self._constant(name, t.UNKNOWN)
        self.vocabulary.unknown("option", name, [*self._options, *self._labels])
        return None

    @cached_property
    def _shuffled(self) -> list[str]:
        return shuffled_zones(self.rules)

    @cached_property
    def _options(self) -> dict[str, None]:
        return dict.fromkeys([*self.vocabulary.words, *_labels(*self.rules.bodies())])

    def _step(self, name: s.Name) -> str:
        if name.text != scenario.END and name.text not in self.rules.steps:
            self.vocabulary.unknown("step", name, [*self.rules.steps, scenario.END])
        return name.text

    def _constant(self, node: s.Expression, wanted: Type) -> Any:
        return self._written_out(expressions.check(node, self.scope, wanted))

    def _written_out(self, value: c.Expression) -> Any:
        if isinstance(value, c.Constant):
            return value.value
        self.scope.error("wrong-type", "write the value itself here", value.span)
        return None


def _labels(*nodes: c.Node) -> list[str]:
    choices = (node for node in c.walk(*nodes) if isinstance(node, c.Choose))
    return [label for choice in choices for label in choice.variable.type.options]


def shuffled_zones(rules: r.Rules) -> list[str]:
    """The zones that are dealt into or shuffled, or handed to a step that may do so."""
    zones: list[c.Expression] = []
    for node in c.walk(*rules.bodies()):
        if isinstance(node, c.Do) and node.name in ("deal", "shuffle"):
            zones.append(node.arguments[0])
        elif isinstance(node, c.RunStep):
            zones += node.arguments
    return list(dict.fromkeys(zone.name for zone in zones if isinstance(zone, c.Zone)))


def wrong_seats(rules: r.Rules, players: object) -> str:
    fewest, most = rules.seats[0], rules.seats[-1]
    allowed = f"{fewest} to {most} players" if most > fewest else plural(most, "player")
    return f"{rules.name} is for {allowed}, not {players}"
