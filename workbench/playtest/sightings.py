"""Reads from a played game where each component was offered, taken, or handed out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import NOBODY, Player
from ...interpreter import machine
from ...interpreter.errors import Fault
from ...interpreter.model import trace
from ...interpreter.model.pieces import BOX, Piece
from ...interpreter.model.state import State
from ...interpreter.moves import Move, Moves
from .match import Course, Table
from .plan import Key, Taking, Way, key_of

_TRIES = 5


def named(moves: Moves) -> list[tuple[str, int, Piece]]:
    """The pieces that the moves name, each with the action and the position of the argument."""
    return [
        (group.name, position, piece)
        for group in moves.groups
        for position, options in enumerate(group.options)
        if type(options[0]) is Piece
        for piece in options
        if piece is not None
    ]


class Chance(NamedTuple):
    """A moment at which a component could come to a player, or did."""

    # Into a course's states.
    moment: int
    player: Player
    # The piece on offer. None if the rules hand it out.
    piece: Piece | None = None


class Sightings:
    """What became of each component in one game."""

    def __init__(self, table: Table, course: Course) -> None:
        self.table, self.course = table, course
        self.chances: defaultdict[Key, list[Chance]] = defaultdict(list)
        self.offered: set[Key] = set()
        self.taken: set[Key] = set()
        ways = set(table.plan.ways.values())
        self._note_choices()
        if Way.GIVEN in ways:
            self._note_gifts()
        if Way.SHARED in ways:
            self._note_shared()

    def ways_to_take(self, chance: Chance) -> list[Move]:
        s = self.course.states[chance.moment]
        assert s.moves is not None
        return [
            move
            for action, position, piece in dict.fromkeys(named(s.moves))
            if piece is chance.piece and self._may_take(s, action, position, piece)
            for move in _naming(s.moves, piece, action, position)
        ]

    def _may_take(self, s: State, action: str, position: int, piece: Piece) -> bool:
        # A choice may be which of one's own hidden pieces to keep.
        if action == CHOOSE:
            return not s.spots[piece].arrival
        taking = piece.face.component.kind, action, position
        return taking in self.table.plan.takings and not s.spots[piece].owner

    def _taken_by(self, s: State, move: Move) -> list[Piece]:
        return [
            piece
            for position, piece in enumerate(move.arguments)
            if type(piece) is Piece and self._may_take(s, move.action, position, piece)
        ]

    def _note_choices(self) -> None:
        states, moves, ways = self.course.states, self.course.moves, self.table.plan.ways
        uses: defaultdict[tuple[str, int, Piece], list[int]] = defaultdict(list)
        for moment in range(1, len(states) - 1):
            s, move = states[moment], moves[moment]
            assert s.moves is not None and move is not None
            for use in named(s.moves):
                uses[use].append(moment)
            for piece in self._taken_by(s, move):
                if comes_to(s.moves.player, piece, states[moment + 1]):
                    self.taken.add(key_of(piece.face.component))
        for (action, position, piece), moments in uses.items():
            key = key_of(piece.face.component)
            first = states[moments[0]]
            if not first.spots[piece].arrival:
                self.offered.add(key)
            if ways.get(key.kind) == Way.CHOSEN and self._may_take(first, action, position, piece):
                self.chances[key] += [Chance(moment, NOBODY, piece) for moment in moments]

    def _note_gifts(self) -> None:
        for key, chance in gifts(self.table, self.course):
            if self.table.plan.ways[key.kind] == Way.GIVEN:
                self._note(key, chance)

    def _note_shared(self) -> None:
        for key, moment in dealt(self.course).items():
            if self.table.plan.ways[key.kind] == Way.SHARED:
                self._note(key, Chance(moment, NOBODY))

    def _note(self, key: Key, chance: Chance) -> None:
        self.chances[key].append(chance)
        self.offered.add(key)
        self.taken.add(key)


def comes_to(player: int, piece: Piece, after: State) -> bool:
    """Whether the piece is now the player's, as itself."""
    spot = after.spots[piece]
    return spot.owner == player and spot.face is piece.face


def takings(courses: Sequence[Course]) -> frozenset[Taking]:
    """Tries each argument of each action a few times, to see if it takes the piece it names."""
    tries, found = Counter[Taking](), set[Taking]()
    for s in (s for course in courses for s in course.states if s.moves is not None):
        assert s.moves is not None
        for action, position, piece in named(s.moves):
            taking = Taking(piece.face.component.kind, action, position)
            if tries[taking] < _TRIES and taking not in found and not s.spots[piece].owner:
                tries[taking] += 1
                after = s.copy()
                with suppress(Fault, RecursionError):
                    machine.answer(after, _naming(s.moves, piece, action, position)[0])
                    if comes_to(s.moves.player, piece, after):
                        found.add(taking)
    return frozenset(found)


def _naming(moves: Moves, piece: Piece, action: str, position: int) -> list[Move]:
    """The moves of an action that have a piece as one of their arguments."""
    return [
        Move(action, arguments, group.piece)
        for group in moves.groups
        if group.name == action and any(piece in each for each in group.options[position:][:1])
        for arguments in product(*group.options[:position], [piece], *group.options[position + 1 :])
    ]


def gifts(table: Table, course: Course) -> Iterator[tuple[Key, Chance]]:
    """Each time that a piece came to a player. Only a record shows those that came and went."""
    areas = {area.label: area for area in table.program.areas}
    for moment, log in enumerate(course.logs()):
        for entry in log.entries:
            if isinstance(entry, trace.Moved):
                zone = areas[entry.destination]
                if zone.owner and zone.owner != areas[entry.origin].owner:
                    face = table.program.face(entry.name, zone.holds)
                    if face and face.pieces:
                        yield key_of(face.component), Chance(moment, zone.owner)


def dealt(course: Course) -> dict[Key, int]:
    """For each component that left the box, the moment just before it first did."""
    found: dict[Key, int] = {}
    out: set[Piece | None] = {None}
    for moment, after in enumerate(course.states[1:]):
        if fresh := after.spots.keys() - out:
            for piece in fresh:
                if piece and after.spots[piece].area != BOX:
                    out.add(piece)
                    found.setdefault(key_of(piece.face.component), moment)
    return found
