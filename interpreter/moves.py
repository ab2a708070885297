"""Lists the legal moves. This is the hot path, so moves stay grouped until one is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from ..dsl import checked as c
from ..dsl import rules as r
from ..dsl import types as t
from ..dsl.types import Player
from . import routines
from .inlining import surely
from .pieces import Piece
from .state import Code, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler

CHOOSE = "choose"


class Move(NamedTuple):
    action: str
    arguments: tuple[Any, ...] = ()
    # The piece that offers the action, if it is not one of the game's own.
    piece: Piece | None = None


class Group(NamedTuple):
    """Moves that differ only in their last argument. Without `lasts`, the one move `head`."""

    action: Action | None
    piece: Piece | None
    head: tuple[Any, ...]
    lasts: Sequence[Any] | None

    @property
    def name(self) -> str:
        return self.action.rule.name if self.action else CHOOSE


class Moves(Sequence[Move]):
    """One player's legal moves, in order of action, place and cell."""

    __slots__ = ("_count", "groups", "player")

    def __init__(self, player: Player, groups: list[Group]) -> None:
        self.player = player
        self.groups = groups
        self._count = sum([len(group.lasts) if group.lasts else 1 for group in groups])

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return list(self)[index]
        left = index + self._count if index < 0 else index
        for group in self.groups if left >= 0 else ():
            size = len(group.lasts) if group.lasts else 1
            if left < size:
                arguments = (*group.head, group.lasts[left]) if group.lasts else group.head
                return Move(group.name, arguments, group.piece)
            left -= size
        raise IndexError(index)

    def __iter__(self) -> Iterator[Move]:
        for group in self.groups:
            for last in [(last,) for last in group.lasts] if group.lasts else [()]:
                yield Move(group.name, group.head + last, group.piece)

    def __contains__(self, move: object) -> bool:
        return isinstance(move, Move) and self._group_of(move) is not None

    def action_of(self, move: Move) -> Action:
        group = self._group_of(move)
        assert group is not None and group.action is not None
        return group.action

    def _group_of(self, move: Move) -> Group | None:
        name, arguments, piece = move
        head = arguments[:-1]
        for group in self.groups:
            if group.head != head or group.piece is not piece or group.name != name:
                continue
            if arguments[-1] in (group.lasts or ()) if arguments else group.lasts is None:
                return group
        return None


Lister = Callable[[State, Locals, list[Group], tuple[Any, ...]], None]


class Action:
    """An action, compiled. Each of its `needs` is tested as soon as its arguments are known."""

    phase = 0

    def __init__(self, rule: r.Action, compiler: Compiler) -> None:
        self.rule = rule
        self.compiler = compiler
        inline, variables = compiler.program.inline, [choice.variable for choice in rule.choices]
        self.sources = [inline(choice.source) for choice in rule.choices]
        self.needs = [inline(need) for need in rule.needs]
        tests: list[list[c.Expression]] = [[] for _ in range(len(variables) + 1)]
        for need in self.needs:
            used = c.variables(need)
            tests[max((n for n, v in enumerate(variables, 1) if v in used), default=0)].append(need)
        self.allowed = self._all_of(tests[0])
        self.list_into = self._lister(variables, tests[1:])
        self.routine = routines.Routine(rule.span, rule.name)
        routines.write(tuple(map(inline, rule.effects)), compiler, self.routine.instructions)
        self.routine.padding = compiler.padding()
        self.blank = [None] * len(variables) + self.routine.padding

    def is_spent(self, s: State, piece: Piece | None, player: Player) -> bool:
        once = self.rule.once
        return once is not None and s.marks.get((self.rule, piece, player)) == s.marks.get(once, 0)

    def _all_of(self, conditions: list[c.Expression]) -> Code | None:
        return self.compiler.code(_conjunction(conditions)) if conditions else None

    def _lister(self, variables: list[c.Variable], tests: list[list[c.Expression]]) -> Lister:
        if not variables:
            return lambda s, v, out, head: out.append(Group(self, v[0], (), None))
        *earlier, last = map(self._options, variables, self.sources, tests)
        # A last argument that does not depend on the others is listed once for all of them.
        stands_alone = c.variables(self.sources[-1], *tests[-1]).isdisjoint(variables[:-1])
        kept = self.compiler.slot(c.Variable("options", t.UNKNOWN))

        def finish(s: State, v: Locals, out: list[Group], head: tuple[Any, ...]) -> None:
            if not stands_alone or v[kept] is None:
                v[kept] = last(s, v)
            if v[kept]:
                out.append(Group(self, v[0], head, v[kept]))

        lister: Lister = finish
        for variable, options in reversed(list(zip(variables, earlier, strict=False))):
            lister = _for_each(options, self.compiler.slot(variable), lister)
        return lister

    def _options(
        self, variable: c.Variable, source: c.Expression, tests: list[c.Expression]
    ) -> Code:
        every = self.compiler.code(source)
        if not tests:
            return every
        test = _conjunction(tests)
        passing = self.compiler.code(
            c.Each(test.span, source.type, "where", variable, source, (test,))
        )
        if proof := surely(test, variable):
            all_pass = self.compiler.code(proof)
            return lambda s, v: every(s, v) if all_pass(s, v) else passing(s, v)
        return passing


def _conjunction(conditions: list[c.Expression]) -> c.Expression:
    return reduce(lambda a, b: c.Builtin(a.span, t.TRUTH, "and", (a, b)), conditions)


def _for_each(options: Code, slot: int, inner: Lister) -> Lister:
    def lister(s: State, v: Locals, out: list[Group], head: tuple[Any, ...]) -> None:
        found = options(s, v)
        s.spend(len(found))
        for option in found:
            v[slot] = option
            inner(s, v, out, (*head, option))

    return lister


def on_offer(s: State, menu: str, player: Player) -> Iterator[tuple[Action, Piece | None]]:
    """The game's actions for this step, then those of the player's pieces and of shared ones."""
    for piece, owner, _, action in s.listeners.get(s.program.menu_key(menu), ()):
        if not owner or owner == player:
            yield action, piece


def offered(s: State, ask: routines.Ask, v: Locals) -> Moves:
    player: Player = ask.player(s, v)
    groups: list[Group] = []
    if not player:
        return Moves(player, groups)
    if ask.options is not None:
        options = ask.options(s, v)
        return Moves(player, [Group(None, None, (), options)] if options else groups)
    for action, piece in on_offer(s, ask.menu, player):
        own = [piece, player, *action.blank]
        if (action.allowed is None or action.allowed(s, own)) and not action.is_spent(
            s, piece, player
        ):
            action.list_into(s, own, groups, ())
    return Moves(player, groups)


def text_of(s: State, move: Move, among: Moves) -> str:
    """A move as a scenario writes it: with `at` only where a name could mean several pieces."""
    words = [move.action]
    for position, argument in enumerate(move.arguments):
        words.append(s.show(argument))
        if isinstance(argument, Piece):
            others = {
                other
                for group in among.groups
                if group.name == move.action
                for other in (group.head[position : position + 1] or group.lasts or ())
                if isinstance(other, Piece) and s.name_of(other) == s.name_of(argument)
            }
            if len(others) > 1 and (place := s.place_of(argument)) is not None:
                words.append(f"at {s.show(place)}")
    return " ".join(words)
