"""Says a rule or a field in icons, if icons can say all of it. Otherwise it is left to words.

Each effect makes one row, so that no row can be read in two ways:

    +2 [glow]                           on hung: glow +2
    [dusk] : +2 [glow]                  on dusk: glow +2
    +2 [glow] x [own] [amber]           on hung: glow +2 * count(own amber)
    [per] +2 [glow] x [own] [amber]     per own amber: glow +2
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from attrs import frozen

from ....dsl.english.inflect import YOU
from ....dsl.english.lines import Icon, Line
from ....dsl.english.voice import Voice
from ....dsl.ir import nodes as c
from ....dsl.ir import rules as r
from ....dsl.ir.nodes import OWNER, SELF
from ....dsl.ir.types import Type
from ....dsl.translation import Language

# A longer row is harder to read than its sentence.
_LONGEST = 15
_MOST_REPEATS = 5
_OF_FIELDS = (*r.BARE_SORTS, "field", "counter")
_COMPARISONS = {">=": "≥", "<=": "≤", "==": "=", ">": ">", "<": "<"}
MINUS, TIMES, OR = "\N{MINUS SIGN}", "\N{MULTIPLICATION SIGN}", "/"


class Glyph(NamedTuple):
    icon: r.Icon
    # Written inside it.
    amount: str = ""


class Operator(NamedTuple):
    text: str
    # What the key says of it.
    means: str


Sign = Glyph | Operator | str
Row = tuple[Sign, ...]


class _NeedsWords(Exception):
    pass


@frozen
class Pictograms:
    rules: r.Rules
    component: r.Component
    language: Language

    def of_rule(self, rule: r.Rule) -> list[Row] | None:
        try:
            rows = self._rule(rule)
        except _NeedsWords:
            return None
        # The key says "your" and "your opponent", which on a rival's piece would be turned round.
        is_yours = Voice.of(self.rules, self.component).owner == YOU
        return _if_short(rows) if is_yours or all(map(_names_nobody, rows)) else None

    def of_field(self, name: str) -> list[Row] | None:
        held = self.component.fields[name]
        if name in self.rules.icons and self.rules.icons[name].sort not in _OF_FIELDS:
            return None
        if isinstance(held, c.Constant):
            return self.of_value(name, held.value, held.type)
        try:
            head = self._shown(name)
            if not head:
                raise _NeedsWords
            return _if_short([(*head, *row) for row in self._formula(held)])
        except _NeedsWords:
            return None

    def of_value(self, field: str, value: Any, type: Type) -> list[Row] | None:
        """A field that holds this value."""
        try:
            return _if_short(self._value(self._icon(field), value, type))
        except _NeedsWords:
            return None

    def of_text(self, line: Line) -> list[Row] | None:
        """A line of the designer's own that is just an amount, such as "+2 {glow}"."""
        match line.parts:
            case (str(number), Icon(name=name)) if re.fullmatch(r"[-+][0-9]{1,9} ?", number):
                icon = self.rules.drawn_icon(name)
                return [self._amount(icon, int(number), True)] if icon else None
            case _:
                return None

    def is_arrival(self, event: str) -> bool:
        """Whether it is the one event that needs no icon."""
        return event == next((x.name for x in self.rules.events.values() if x.arrival), None)

    # Fields

    def _formula(self, held: c.Expression | c.Effects) -> list[Row]:
        if isinstance(held, tuple):
            return self._effects(held)
        if held.type.base == "truth":
            return [self._comparison(part) for part in c.conjuncts(held)]
        times, counted = self._multiple(held)
        return [counted if times == 1 else (_plain(times), self._times, *counted)]

    def _value(self, icon: r.Icon, value: Any, type: Type) -> list[Row]:
        if type.base == "number":
            return [self._amount(icon, value, is_change=False)]
        head = (Glyph(icon),) if icon.is_drawn else ()
        if type.base == "truth" and value and head:
            return [head]
        if type.base == "word" and value not in self.rules.icons and icon.amount == "inside":
            return [self._written(icon, self.language.word(value))]
        items = [self._item(each, type.item or type) for each in (value if type.item else [value])]
        if icon.between and items[1:]:
            return [(*head, *_joined(items, Operator(icon.between, self._means(icon))))]
        # A word that has its own icon needs no second one to be written in.
        if head and icon.amount != "inside":
            return [(*head, item) for item in items]
        return [(item,) for item in items]

    def _item(self, value: Any, type: Type) -> Sign:
        if type.base == "word":
            return self._glyph(value)
        if type.base != "name":
            raise _NeedsWords
        emblem = self.rules.emblems.get(value)
        return Glyph(emblem) if emblem and emblem.is_drawn else self.language.name(value)

    # Rules

    def _rule(self, rule: r.Rule) -> list[Row]:
        match rule:
            case r.Per():
                means = self.language.phrase("Now, and again for each one that comes later.")
                always, counted = (
                    self._own_sign("endless", "per", means),
                    self._selection(rule.selection),
                )
                changes = map(self._fixed_change, rule.effects)
                return [(always, *change, self._times, *counted) for change in changes]
            case r.Trigger(bare=True, once=None, condition=None) if rule.event in self.rules.events:
                is_at_once = self.is_arrival(rule.event)
                when = () if is_at_once else (self._glyph(rule.event, "event"), ":")
                return [(*when, *row) for row in self._effects(rule.effects)]
            case r.Adjust(bare=True, once=None, operator="=", amount=c.Constant(value=int(figure))):
                icon = self._glyph(rule.target, "value").icon
                return [(*self._subjects(rule), "=", *self._amount(icon, figure, is_change=False))]
            case _:
                raise _NeedsWords

    def _subjects(self, rule: r.Adjust) -> Row:
        """The words that a modifier of a value is for, when that is all its condition says."""
        match rule.condition, rule.parameters:
            case c.Builtin(name="in", arguments=(word, c.Constant() as words)), (subject, _, _, _):
                if c.is_variable(word, subject) and subject.type.base == "word":
                    return _joined([self._glyph(each) for each in words.value], self._or)
            case _:
                pass
        raise _NeedsWords

    def _effects(self, effects: c.Effects) -> list[Row]:
        return [row for effect in effects for row in self._effect(effect)]

    def _effect(self, effect: c.Effect) -> list[Row]:
        match effect:
            case c.Change(target=c.Track(player=c.Value() as other) as track):
                return [(*self._named(other), ":", *self._change(track, effect.amount))]
            case c.Change(target=c.Track() as track) if is_mine(track.player):
                return [self._change(track, effect.amount)]
            case c.For(source=c.Value() as others, effects=(c.Change() as change,)):
                track = change.target
                if (
                    isinstance(track, c.Track)
                    and track.player
                    and c.is_variable(track.player, effect.variable)
                    and isinstance(change.amount, c.Constant)
                ):
                    return [(*self._named(others), ":", *self._change(track, change.amount))]
                raise _NeedsWords
            case c.RunStep() if is_mine(effect.player):
                return [(self._glyph(effect.step, "step"), *self._arguments(effect.arguments))]
            case _:
                raise _NeedsWords

    def _fixed_change(self, effect: c.Effect) -> Row:
        match effect:
            case c.Change(target=c.Track() as track, amount=c.Constant()) if is_mine(track.player):
                return self._change(track, effect.amount)
            case _:
                raise _NeedsWords

    def _change(self, track: c.Track, amount: c.Expression) -> Row:
        if track.type.base != "number":
            raise _NeedsWords
        icon = self._glyph(track.name).icon
        if (figure := self._figure(amount)) is not None:
            return self._amount(icon, figure, is_change=True)
        times, counted = self._multiple(amount)
        return (*self._amount(icon, times, is_change=True), self._times, *counted)

    # Numbers

    def _figure(self, node: c.Expression) -> int | None:
        """A number that is printed on this component."""
        if isinstance(node, c.Field) and c.is_variable(node.piece, SELF):
            value = self.component.printed(node.name)
        else:
            value = node.value if isinstance(node, c.Constant) else None
        return value if type(value) is int else None

    def _amount(self, icon: r.Icon, number: int, is_change: bool) -> Row:
        if not icon.is_drawn:
            raise _NeedsWords
        if icon.amount == "repeated" and 0 < number <= _MOST_REPEATS:
            return (Glyph(icon),) * number
        is_signed = is_change and number >= 0 and icon.amount != "inside"
        return self._written(icon, "+" * is_signed + _plain(number))

    def _written(self, icon: r.Icon, text: str) -> Row:
        if not icon.is_drawn:
            raise _NeedsWords
        fits = icon.amount == "inside" and len(text) <= 2
        return (Glyph(icon, text),) if fits else (text, Glyph(icon))

    def _multiple(self, node: c.Expression) -> tuple[int, Row]:
        """So many times something that is counted."""
        match node:
            case c.Builtin(name="*", arguments=(left, right)):
                for factor, other in ((left, right), (right, left)):
                    if (times := self._figure(factor)) is not None:
                        return times, self._measure(other)
            case c.Builtin(name="negate", arguments=(operand,)):
                times, counted = self._multiple(operand)
                return -times, counted
            case c.Builtin(name="/", arguments=(operand, c.Constant(value=int(by)))) if by > 0:
                over = Operator("÷", self.language.phrase("Divided by, rounded down."))
                return 1, (*self._measure(operand), over, str(by))
            case _:
                pass
        return 1, self._measure(node)

    def _measure(self, node: c.Expression) -> Row:
        match node:
            case c.Builtin(name="count", arguments=(counted,)):
                return self._selection(counted)
            case c.Track() if is_mine(node.player) and node.type.base == "number":
                return (self._glyph(node.name),)
            case c.Value() if node.name in self.rules.icons:
                return self._named(node)
            case c.Value():
                return self._measure(self._spelt_out(node))
            case c.Each(function="max", source=c.Builtin(name="players"), bodies=(body,)):
                return self._of_the_leading_player(body, node.variable)
            case c.Builtin(name="max", arguments=(c.Builtin(name="[]", arguments=tracks),)):
                if name := self._track_of_every_seat(tracks):
                    return (self._leading, self._glyph(name))
            case _:
                pass
        raise _NeedsWords

    def _of_the_leading_player(self, body: c.Expression, player: c.Variable) -> Row:
        if c.variables(body) & {OWNER, SELF} or player not in c.variables(body):
            raise _NeedsWords
        theirs = self._measure(
            c.substituted(body, {player: c.Local(body.span, player.type, OWNER)})
        )
        own = self._set("own")
        return (
            self._leading,
            *(theirs[1:] if own and theirs[:1] == own and theirs[1:] else theirs),
        )

    def _track_of_every_seat(self, nodes: Sequence[c.Expression]) -> str | None:
        tracks = [node for node in nodes if isinstance(node, c.Track)]
        seats = {each.player.value for each in tracks if isinstance(each.player, c.Constant)}
        is_all = len(seats) == len(nodes) and list(self.rules.seats) == [len(seats)]
        return tracks[0].name if is_all and len({each.name for each in tracks}) == 1 else None

    def _spelt_out(self, node: c.Value) -> c.Expression:
        value = self.rules.values[node.name]
        adjusted = (x.target for x in self.rules.all_rules() if isinstance(x, r.Adjust))
        if (value.min, value.max) != (None, None) or node.name in adjusted:
            raise _NeedsWords
        given = dict(zip(value.parameters, node.arguments, strict=True))
        return c.substituted(value.body, {SELF: node.piece, OWNER: node.player, **given})

    def _comparison(self, node: c.Expression) -> Row:
        match node:
            case c.Builtin(name=name, arguments=(measure, c.Constant(value=int(figure)))) if (
                name in _COMPARISONS
            ):
                name, figure = (">=", figure + 1) if name == ">" else (name, figure)
                return (*self._measure(measure), _COMPARISONS[name], _plain(figure))
            case _:
                raise _NeedsWords

    # Pieces

    def _selection(self, node: c.Expression) -> Row:
        """Where they are, and then what they are."""
        if not (isinstance(node, c.Each) and node.function == "where"):
            # Alone, the icon for whose they are would be read as the players themselves.
            if isinstance(node, c.Builtin) and node.name in ("own", "rival", "every"):
                raise _NeedsWords
            if not (source := self._source(node)):
                raise _NeedsWords
            return source
        match node.bodies:
            case (c.Tagged(piece=piece, tags=tags),):
                words = [*self.rules.tags, *self.rules.kinds]
                glyphs = [self._glyph(word) for word in words if word in tags]
            case (c.Builtin(name="has_tag", arguments=(piece, c.Constant(value=str(tag)))),):
                glyphs = [self._glyph(tag)]
            case (c.Counter(piece=piece, name=name),):
                glyphs = [self._glyph(name, "counter")]
            case _:
                raise _NeedsWords
        if not (glyphs and c.is_variable(piece, node.variable)):
            raise _NeedsWords
        return (*self._source(node.source), *_joined(glyphs, self._or))

    def _source(self, node: c.Expression) -> Row:
        match node:
            case c.Builtin(name=name) if name in r.SETS_WITH_ICONS:
                if all(map(is_mine, node.arguments)):
                    return self._set(name)
            case c.Builtin(name="contents", arguments=(c.Zone() as zone,)):
                if is_mine(zone.player):
                    return (self._glyph(zone.name, "zone"),)
            case c.Value():
                return self._named(node)
            case _:
                pass
        raise _NeedsWords

    def _named(self, node: c.Value) -> Row:
        if not (is_mine(node.player) and c.is_variable(node.piece, SELF)):
            raise _NeedsWords
        return (self._glyph(node.name, "value"), *self._arguments(node.arguments))

    def _arguments(self, nodes: Sequence[c.Expression]) -> Row:
        match nodes:
            case []:
                return ()
            case [c.Constant(type=Type(base="word"), value=word)]:
                return (self._glyph(word),)
            case [pieces] if pieces.type.item:
                return self._selection(pieces)
            case _:
                raise _NeedsWords

    # Icons

    def _icon(self, name: str) -> r.Icon:
        if name not in self.rules.icons:
            raise _NeedsWords
        return self.rules.icons[name]

    def _shown(self, name: str) -> Row:
        icon = self._icon(name)
        return (Glyph(icon),) if icon.is_drawn else ()

    def _glyph(self, name: str, sort: str | None = None) -> Glyph:
        """An icon that is meant for something else of that name will not do."""
        icon = self._icon(name)
        if not icon.is_drawn or icon.sort not in ((sort,) if sort else r.BARE_SORTS):
            raise _NeedsWords
        return Glyph(icon)

    def _means(self, icon: r.Icon) -> str:
        return self.language.text(icon.means) if icon.means else self.language.word(icon.name)

    def _set(self, name: str) -> Row:
        if name in self.rules.icons:
            return self._shown(name)
        shape, means = {
            "own": ("flag", self.language.phrase("Your own.")),
            "rival": ("people", self.language.phrase("Those of the other players.")),
            "every": ("world", self.language.phrase("Those of all players, yours included.")),
            "players": ("table", self.language.phrase("The players.")),
        }[name]
        return (self._own_sign(shape, name, means),)

    def _own_sign(self, shape: str, name: str, means: str) -> Glyph:
        return Glyph(r.Icon(self.rules.span, name, "sign", shape, means=means))

    @property
    def _leading(self) -> Glyph:
        means = self.language.phrase("Counted for the player who has the most.")
        return self._own_sign("crown", "max", means)

    @property
    def _times(self) -> Operator:
        if self._set("own"):
            return Operator(TIMES, self.language.phrase("For each."))
        return Operator(
            TIMES, self.language.phrase("For each that you have, unless it says whose.")
        )

    @property
    def _or(self) -> Operator:
        return Operator(OR, self.language.phrase("Any of these."))


def is_mine(player: c.Expression | None) -> bool:
    """What is shared is everybody's."""
    return player is None or c.is_variable(player, OWNER)


def _names_nobody(row: Row) -> bool:
    signs = (sign for sign in row if not isinstance(sign, str))
    return all(isinstance(x, Glyph) and x.icon.sort in ("track", "event") for x in signs)


def _plain(number: int) -> str:
    return str(number).replace("-", MINUS)


def _joined(signs: Iterable[Sign], between: Operator) -> Row:
    return tuple(each for sign in signs for each in (between, sign))[1:]


def _if_short(rows: list[Row]) -> list[Row] | None:
    return rows if rows and all(len(row) <= _LONGEST for row in rows) else None
