"""What a formula may read, followed through the values, fields and steps that it uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal

from . import nodes as c
from . import rules as r
from .builtins import row_of

Sort = Literal["track", "setting", "counter", "value", "modifiers", "field", "zone", "step", "die"]
Word = tuple[Sort, str]
_DIE: Word = ("die", "")
# What reads one of these always needs it worked out. A field or a modifier may never be met.
_CERTAIN = ("track", "setting", "value")


class Dependencies:
    def __init__(self, rules: r.Rules) -> None:
        self._rules = rules
        self._modifiers: defaultdict[str, list[r.Adjust]] = defaultdict(list)
        for rule in rules.all_rules():
            if isinstance(rule, r.Adjust):
                self._modifiers[rule.target].append(rule)
        self._formulas: defaultdict[str, list[c.Expression]] = defaultdict(list)
        for component in rules.components:
            for name, held in component.fields.items():
                if isinstance(held, c.Expression) and not isinstance(held, c.Constant):
                    self._formulas[name].append(held)
        self._direct: dict[Word, list[Word]] = {}
        self._parameters: dict[str, set[c.Variable]] = {}

    def is_paid_at_once(self, rule: r.Per) -> bool:
        """Whether n matches can be paid as one amount: the effects only move numbers, and by
        amounts that follow neither from the match nor from those numbers."""
        nodes = list(c.walk(*rule.effects))
        only_numbers = all(
            isinstance(node, c.Change | c.If | c.For | c.Let | c.Expression) for node in nodes
        )
        if not only_numbers or rule.match in c.variables(*rule.effects):
            return False
        targets = [node.target for node in nodes if isinstance(node, c.Change)]
        read = self._reached(_words(node for node in nodes if node not in targets))
        is_relative = any(isinstance(node, c.Current) for node in nodes)
        return not is_relative and read.isdisjoint(_words(targets))

    def arguments_read(self, node: c.Expression) -> set[c.Variable]:
        """The variables that can make a difference to it. One that is only handed on to a value
        which never looks at it makes none."""
        return c.variables(node) if self.may_roll(node) else self._looked_at(node)

    def may_roll(self, node: c.Expression) -> bool:
        """Whether it may come out differently when it is worked out twice."""
        return _DIE in self._reached(_words(c.walk(node)))

    def fields_read(self, *nodes: c.Node) -> list[str]:
        """In the order in which they are met."""
        words, _ = _depth_first(_words(c.walk(*nodes)), self._used_by)
        return [name for sort, name in words if sort == "field"]

    def order_of_starts(self) -> tuple[list[r.Setting | r.Track], list[Word]]:
        """Settings, then tracks, each after those that it reads; and a circle, if there is one."""
        starts: dict[Word, r.Setting | r.Track] = {
            **{("setting", name): setting for name, setting in self._rules.settings.items()},
            **{("track", name): track for name, track in self._rules.tracks.items()},
        }

        def needs(word: Word) -> list[Word]:
            if word not in starts:
                return self._used_by(word)
            start = starts[word]
            return _words(c.walk(start.start if isinstance(start, r.Track) else start.default))

        def certain(words: Iterable[Word]) -> list[Word]:
            return [word for word in words if word[0] in _CERTAIN]

        likely, _ = _depth_first(starts, needs)
        order, circle = _depth_first(certain(likely), lambda word: certain(needs(word)))
        return [starts[word] for word in order if word in starts], circle

    def _reached(self, words: Iterable[Word]) -> set[Word]:
        return set(_depth_first(words, self._used_by)[0])

    def _used_by(self, word: Word) -> list[Word]:
        if word not in self._direct:
            self._direct[word] = _words(c.walk(*self._definition(word)))
        return self._direct[word]

    def _definition(self, word: Word) -> Sequence[c.Node]:
        rules = self._rules
        match word:
            case "value", name if name in rules.values:
                return [rules.values[name].body]
            case "modifiers", name:
                return [part for rule in self._modifiers[name] for part in r.parts_of(rule)]
            case "field", name:
                return self._formulas[name]
            case "zone", r.BOX:
                return self._formulas["only_if"]
            case "zone", name if name in rules.zones and (plan := rules.zones[name].plan):
                return [plan]
            case "step", name if name in rules.steps:
                return rules.steps[name].effects
            case _:
                return []

    def _looked_at(self, node: c.Node) -> set[c.Variable]:
        parts = c.children(node)
        match node:
            case c.Local():
                return {node.variable}
            case c.Value():
                parameters = self._rules.values[node.name].parameters
                used = self._parameters_used(node.name)
                unused = [
                    argument
                    for parameter, argument in zip(parameters, node.arguments, strict=True)
                    if parameter not in used and isinstance(argument, c.Local)
                ]
                parts = [part for part in parts if part not in unused]
            case c.Builtin(name="fits", arguments=(piece, zone, c.Local())):
                # The place matters only to a `needs` that is a formula.
                parts = parts if self._formulas["needs"] else [piece, zone]
            case _:
                pass
        return {variable for part in parts for variable in self._looked_at(part)}

    def _parameters_used(self, name: str) -> set[c.Variable]:
        if name not in self._parameters:
            value = self._rules.values[name]
            used = self._looked_at(value.body)
            for rule in self._modifiers[name]:
                mentioned = c.variables(*r.parts_of(rule))
                pairs = zip(value.parameters, rule.parameters, strict=False)
                used |= {parameter for parameter, named in pairs if named in mentioned}
            self._parameters[name] = used
        return self._parameters[name]


def _words(nodes: Iterable[c.Node]) -> list[Word]:
    return list(dict.fromkeys(word for node in nodes for word in _words_of(node)))


def _words_of(node: c.Node) -> Iterator[Word]:
    match node:
        case c.Track():
            yield "track", node.name
        case c.Setting():
            yield "setting", node.name
        case c.Counter():
            yield "counter", node.name
        case c.Field():
            yield "field", node.name
        case c.Zone():
            yield "zone", node.name
        case c.RunStep():
            yield "step", node.step
        case c.Value():
            yield "value", node.name
            yield "modifiers", node.name
        case c.Builtin() | c.Each():
            row = row_of(node)
            if row.reads_field:
                yield "field", row.reads_field
            if row.rolls:
                yield _DIE
        case c.Try():
            yield _DIE
        case _:
            pass


def _depth_first(
    roots: Iterable[Word], needs: Callable[[Word], list[Word]]
) -> tuple[list[Word], list[Word]]:
    """Every word that is reached, after those that it needs; and the first circle that is met."""
    done: dict[Word, None] = {}
    circle: list[Word] = []
    for root in roots:
        path = {} if root in done else {root: iter(needs(root))}
        while path:
            word = next(reversed(path))
            needed = next(path[word], None)
            if needed is None:
                del path[word]
                done[word] = None
            elif needed in path:
                circle = circle or [*list(path)[list(path).index(needed) :], needed]
            elif needed not in done:
                path[needed] = iter(needs(needed))
    return list(done), circle
