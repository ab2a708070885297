"""Reads from a played game where each component was offered, taken, or handed out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import NOBODY, Player
from ...interpreter.errors import PlayError
from ...interpreter.game import Move
from ...interpreter.queries import Moves, Piece, Position, trace
from .match import Course, Match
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

    # Into a course's positions.
    moment: int
    player: Player
    # The piece on offer. None if the rules hand it out.
    piece: Piece | None = None


class Sightings:
    """What became of each component in one game."""

    def __init__(self, match: Match, course: Course) -> None:
        self.match, self.course = match, course
        self.chances: defaultdict[Key, list[Chance]] = defaultdict(list)
        self.offered: set[Key] = set()
        self.taken: set[Key] = set()
        ways = set(match.plan.ways.values())
        self._note_choices()
        if Way.GIVEN in ways:
            self._note_gifts()
        if Way.SHARED in ways:
            self._note_shared()

    def ways_to_take(self, chance: Chance) -> list[Move]:
        s = self.course.positions[chance.moment]
        assert s.moves is not None
        return [
            move
            for action, position, piece in dict.fromkeys(named(s.moves))
            if piece is chance.piece and self._may_take(s, action, position, piece)
            for move in _naming(s.moves, piece, action, position)
        ]

    def _may_take(self, s: Position, action: str, position: int, piece: Piece) -> bool:
        # A choice may be which of one's own hidden pieces to keep.
        if action == CHOOSE:
            return not s.placement(piece).arrival
        taking = piece.component.kind, action, position
        return taking in self.match.plan.takings and not s.placement(piece).owner

    def _taken_by(self, s: Position, move: Move) -> list[Piece]:
        return [
            piece
            for position, piece in enumerate(move.arguments)
            if type(piece) is Piece and self._may_take(s, move.action, position, piece)
        ]

    def _note_choices(self) -> None:
        positions, moves, ways = self.course.positions, self.course.moves, self.match.plan.ways
        uses: defaultdict[tuple[str, int, Piece], list[int]] = defaultdict(list)
        for moment in range(1, len(positions) - 1):
            s, move = positions[moment], moves[moment]
            assert s.moves is not None and move is not None
            for use in named(s.moves):
                uses[use].append(moment)
            for piece in self._taken_by(s, move):
                if comes_to(s.moves.player, piece, positions[moment + 1]):
                    self.taken.add(key_of(piece.component))
        for (action, position, piece), moments in uses.items():
            key = key_of(piece.component)
            first = positions[moments[0]]
            if not first.placement(piece).arrival:
                self.offered.add(key)
            if ways.get(key.kind) == Way.CHOSEN and self._may_take(first, action, position, piece):
                # It may be named again once it is somebody's, as a card is when played from a hand.
                self.chances[key] += [
                    Chance(moment, NOBODY, piece)
                    for moment in moments
                    if self._may_take(positions[moment], action, position, piece)
                ]

    def _note_gifts(self) -> None:
        for key, chance in gifts(self.course):
            if self.match.plan.ways[key.kind] == Way.GIVEN:
                self._note(key, chance)

    def _note_shared(self) -> None:
        for key, moment in dealt(self.course).items():
            if self.match.plan.ways[key.kind] == Way.SHARED:
                self._note(key, Chance(moment, NOBODY))

    def _note(self, key: Key, chance: Chance) -> None:
        self.chances[key].append(chance)
        self.offered.add(key)
        self.taken.add(key)


def comes_to(player: int, piece: Piece, after: Position) -> bool:
    """Whether the piece is now the player's, as itself."""
    now = after.placement(piece)
    return now.owner == player and now.component is piece.component


def takings(courses: Sequence[Course]) -> frozenset[Taking]:
    """Tries each argument of each action a few times, to see if it takes the piece it names."""
    tries, found = Counter[Taking](), set[Taking]()
    for game in (course.game_at(n) for course in courses for n in range(len(course.positions))):
        if (moves := (s := game.position).moves) is None:
            continue
        for action, position, piece in named(moves):
            taking = Taking(piece.component.kind, action, position)
            if tries[taking] < _TRIES and taking not in found and not s.placement(piece).owner:
                tries[taking] += 1
                after = game.copy()
                with suppress(PlayError):
                    after.play(_naming(moves, piece, action, position)[0])
                    if comes_to(moves.player, piece, after.position):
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


def gifts(course: Course) -> Iterator[tuple[Key, Chance]]:
    """Each time that a piece came to a player. Only a trace shows those that came and went."""
    s = course.last
    owned = {zone.label: zone for zone in s.zones if zone.owner}
    for moment, traced in enumerate(course.traces()):
        for entry in traced.entries:
            if isinstance(entry, trace.Moved) and (zone := owned.get(entry.destination)):
                origin = owned.get(entry.origin)
                component = s.component(entry.name, zone.declared.holds)
                if (
                    component
                    and s.copies(component)
                    and not (origin and origin.owner == zone.owner)
                ):
                    yield key_of(component), Chance(moment, zone.owner)


def dealt(course: Course) -> dict[Key, int]:
    """For each component that left the box, the moment just before it first did."""
    found: dict[Key, int] = {}
    out: set[Piece] = set()
    for moment, after in enumerate(course.positions[1:]):
        for piece in after.out().keys() - out:
            out.add(piece)
            found.setdefault(key_of(piece.component), moment)
    return found
