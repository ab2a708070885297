"""What the compiled code may skip, remember or leave out, and still play the same games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Flag, auto

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.builtins import row_of

# A step, what hears an event or a track, or a field that holds effects.
Entry = tuple[str, str]
_CHOICE: Entry = ("choice", "")
_RETAG: Entry = ("retag", "")
_MOVE: Entry = ("move", "")


class Trait(Flag):
    """What working a formula out involves, besides looking at where the pieces are."""

    ROLLS = auto()
    FAILS = auto()
    # It reads a track, a counter, or anything else that changes without a piece moving.
    VARIES = auto()


_PLAIN, _ANY = Trait(0), Trait.ROLLS | Trait.FAILS | Trait.VARIES


class Analysis:
    def __init__(self, rules: r.Rules, extra: Iterable[c.Node]) -> None:
        self.rules = rules
        self.all_rules = rules.all_rules()
        self.modifiers = defaultdict[str, list[r.Adjust]](list)
        for rule in self.all_rules:
            if isinstance(rule, r.Adjust):
                self.modifiers[rule.target].append(rule)
        self.formulas = defaultdict[str, list[c.Expression]](list)
        for component in rules.components:
            for name, held in component.fields.items():
                if isinstance(held, c.Expression) and not isinstance(held, c.Constant):
                    self.formulas[name].append(held)
        self.nodes = list(c.walk(*dict.fromkeys(rules.bodies()), *_declared(rules), *extra))
        self.names = {node.name for node in self.nodes if isinstance(node, c.Builtin | c.Do)}
        self._known: dict[Entry, Trait] = {}
        self._sizes: dict[str, int] = {}
        self._follow_the_effects()

    # Formulas

    def traits(self, *nodes: c.Node) -> Trait:
        found = _PLAIN
        for node in c.walk(*nodes):
            found |= self._own_traits(node)
        return found

    def is_safe(self, *nodes: c.Node) -> bool:
        """Whether nothing would differ if they were worked out in part, or not at all."""
        return not self.traits(*nodes) & (Trait.ROLLS | Trait.FAILS)

    def may_roll(self, *nodes: c.Node) -> bool:
        return Trait.ROLLS in self.traits(*nodes)

    def is_worth_remembering(self, value: r.Value) -> bool:
        """Whether it goes through pieces, and follows from them and its player alone."""
        goes_through = any(isinstance(node, c.Each) for node in c.walk(value.body))
        is_personal = not value.parameters and c.SELF not in c.variables(value.body)
        is_steady = not self._of_value(value.name) & (Trait.ROLLS | Trait.VARIES)
        return goes_through and is_personal and is_steady

    def size(self, *nodes: c.Node) -> int:
        """Their parts, and those of the values that they use."""
        return sum(self._size_of(x.name) if isinstance(x, c.Value) else 1 for x in c.walk(*nodes))

    def _size_of(self, value: str) -> int:
        if value not in self._sizes:
            self._sizes[value] = 1 + self.size(self.rules.values[value].body)
        return self._sizes[value]

    def _own_traits(self, node: c.Node) -> Trait:
        match node:
            case c.Track() | c.Counter() | c.Current() | c.Builtin(name=".face_down"):
                return Trait.VARIES
            case c.Builtin(name="winners" | "ending"):
                return Trait.VARIES
            case c.Builtin(name="/" | "%", arguments=(_, c.Constant(value=divisor))) if divisor:
                return _PLAIN
            case c.Builtin(name="*" | "/" | "%" | ".."):
                return Trait.FAILS
            case c.Builtin(name="contents", arguments=(zone,)):
                return self._of_field("only_if") if _may_be_the_box(zone) else _PLAIN
            case c.Builtin(name="at" | "gaps" | "uncovered" | "spaces"):
                return self._of_plans()
            case c.Builtin(name="fetch") | c.Try():
                return _ANY
            case c.Builtin():
                row = row_of(node)
                of_field = self._of_field(row.reads_field) if row.reads_field else _PLAIN
                return _ANY if row.rolls else of_field | self._of_plans() if of_field else _PLAIN
            case c.Value():
                return self._of_value(node.name)
            case c.Field():
                return self._of_field(node.name)
            case _:
                return _PLAIN

    def _of_value(self, name: str) -> Trait:
        parts = (part for rule in self.modifiers[name] for part in r.parts_of(rule))
        multiplies = any(rule.operator == "*" for rule in self.modifiers[name])
        traits = self._through(("value", name), [self.rules.values[name].body, *parts])
        if self.rules.silencing and self.modifiers[name]:
            traits |= Trait.VARIES
        return traits | Trait.FAILS if multiplies else traits

    def _of_field(self, name: str) -> Trait:
        formulas = self.formulas[name]
        return self._through(("field", name), formulas) | Trait.FAILS if formulas else _PLAIN

    def _of_plans(self) -> Trait:
        """An empty zone reads its plan, whichever zone it is."""
        plans = [zone.plan for zone in self.rules.zones.values() if zone.plan]
        return self._through(("plans", ""), plans)

    def _through(self, entry: Entry, definition: Iterable[c.Node]) -> Trait:
        if entry not in self._known:
            # This stands if the definition leads back to itself.
            self._known[entry] = _ANY
            self._known[entry] = self.traits(*definition)
        return self._known[entry]

    # Effects

    def may_stop(self, *effects: c.Node) -> bool:
        """Whether they can come to a choice, by themselves or through what they set off."""
        return not self._stopping.isdisjoint(self._started_by(effects))

    def may_retag(self, event: str) -> bool:
        """Whether what hears an event can alter the tags of a piece that is out of the box."""
        return ("on", event) in self._retagging

    def may_move(self, event: str) -> bool:
        """Whether what hears an event can alter which pieces touch."""
        return ("on", event) in self._moving

    def has_namesakes(self) -> bool:
        """Whether a piece, or the game, offers two actions of one name in one step."""
        for rules in (self.rules.rules, *(each.rules for each in self.rules.components)):
            heads = [(rule.name, rule.step) for rule in rules if isinstance(rule, r.Action)]
            if len(set(heads)) < len(heads):
                return True
        return False

    def _follow_the_effects(self) -> None:
        callers = defaultdict[Entry, set[Entry]](set)
        for entry, effects in self._bodies():
            for started in self._started_by(effects):
                callers[started].add(entry)
        self._stopping = _reaching(_CHOICE, callers)
        if any(sort in ("on", "field") for sort, _ in self._stopping):
            self._stopping |= _reaching(("wait", ""), callers)
        self._retagging, self._moving = _reaching(_RETAG, callers), _reaching(_MOVE, callers)

    def _bodies(self) -> Iterator[tuple[Entry, c.Effects]]:
        rules = self.rules
        yield from ((("step", name), step.effects) for name, step in rules.steps.items())
        for rule in self.all_rules:
            match rule:
                case r.Trigger():
                    yield ("on", rule.event), rule.effects
                case r.Per():
                    yield from ((("on", name), rule.effects) for name in self._arrivals())
                case r.Adjust():
                    tracks = rules.tracks if rule.target == r.ANY_TRACK else [rule.target]
                    yield from ((("on", name), rule.effects) for name in tracks)
                case r.Action():
                    pass
        for component in rules.components:
            held = component.fields.items()
            yield from ((("field", name), body) for name, body in held if isinstance(body, tuple))

    def _arrivals(self) -> list[str]:
        return [name for name, event in self.rules.events.items() if event.arrival]

    def _started_by(self, effects: Iterable[c.Node]) -> Iterator[Entry]:
        for node in effects:
            match node:
                case c.Choose() | c.ChooseAction():
                    yield _CHOICE
                case c.Wait():
                    yield "wait", ""
                case c.RunStep():
                    yield "step", node.step
                case c.RunField():
                    yield "field", node.field.name
                case c.Emit():
                    yield "on", node.event
                case c.Change(target=target) | c.Assign(target=target):
                    yield "on", target.name
                case c.Do(name="repeat" | "take_back"):
                    yield from (("on", event) for event in self._arrivals())
                case c.Do(name="turn_over" | "add_tag" | "remove_tag"):
                    yield _RETAG
                case c.Do(name="move" | "deal") if any(map(_may_be_the_box, node.arguments)):
                    # In the box a piece gets its printed tags back.
                    yield from (_MOVE, _RETAG)
                case c.Do(name=name) if name not in ("hide", "reveal", "end"):
                    yield _MOVE
                case _:
                    pass
            # What `try` runs is taken back, so only effects inside effects count.
            yield from self._started_by(x for x in c.children(node) if isinstance(x, c.Effect))


def _may_be_the_box(node: c.Expression) -> bool:
    return node.type.base == "zone" and not (isinstance(node, c.Zone) and node.name != r.BOX)


def _reaching(end: Entry, callers: dict[Entry, set[Entry]]) -> set[Entry]:
    found, waiting = {end}, [end]
    while waiting:
        new = callers.get(waiting.pop(), set[Entry]()) - found
        found |= new
        waiting += new
    return found


def _declared(rules: r.Rules) -> Iterator[c.Expression]:
    """The formulas that stand in declarations."""
    yield from filter(None, (rules.score, rules.estimate, rules.automatic))
    yield from (track.start for track in rules.tracks.values())
    yield from (setting.default for setting in rules.settings.values())
    yield from (zone.plan for zone in rules.zones.values() if zone.plan)
    yield from (part for event in rules.events.values() for part in event.order)
