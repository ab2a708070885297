"""Reads from a played game where each component was offered, taken, or handed out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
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
        if options[0] is None or type(options[0]) is Piece
        for piece in options
        if type(piece) is Piece
    ]


class Chance(NamedTuple):
    """A moment at which a component could come to a player, or did."""

    # Into a course's positions.
    moment: int
    player: Player
    # The piece on offer. None if the rules hand it out.
    piece: Piece | None = None


class Seen(NamedTuple):
    """What a survey needs to know of a game."""

    offered: set[Key]
    taken: set[Key]
    # Those that could have been rerun.
    possible: set[Key]
    gifts: Counter[Key]
    dealt: dict[Key, int]


class Sightings:
    """What became of each component in one game."""

    def __init__(self, match: Match, course: Course) -> None:
        self.match, self.course = match, course
        self.chances: defaultdict[Key, list[Chance]] = defaultdict(list)
        self.offered: set[Key] = set()
        self.taken: set[Key] = set()
        # The moment at which a move first took each.
        self.taken_at: dict[Key, int] = {}
        ways = set(match.plan.ways.values())
        self._note_choices()
        if Way.GIVEN in ways:
            self._note_gifts()
        if Way.SHARED in ways:
            self._note_shared()

    def summary(self) -> Seen:
        given = Counter(key for key, _ in gifts(self.course))
        return Seen(self.offered, self.taken, set(self.chances), given, dealt(self.course))

    def ways_to_take(self, chance: Chance) -> list[Move]:
        s = self.course.positions[chance.moment]
        return [move for move in s.moves or () if chance.piece in self._taken_by(s, move)]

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
        for moment in range(1, len(positions) - 1):
            s, move = positions[moment], moves[moment]
            assert s.moves is not None and move is not None
            takeable: dict[Piece, Key] = {}
            for action, position, piece in named(s.moves):
                key = key_of(piece.component)
                if not s.placement(piece).arrival:
                    self.offered.add(key)
                if ways.get(key.kind) == Way.CHOSEN and self._may_take(s, action, position, piece):
                    takeable[piece] = key
            for piece, key in takeable.items():
                self.chances[key].append(Chance(moment, NOBODY, piece))
            for piece in self._taken_by(s, move):
                if comes_to(s.moves.player, piece, positions[moment + 1]):
                    self.taken.add(key_of(piece.component))
                    self.taken_at.setdefault(key_of(piece.component), moment)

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


def company(s: Position, player: int) -> set[Key]:
    """The components that a player has, and those that are in force for all."""
    return {
        key_of(now.component)
        for now in s.out().values()
        if now.component.copies and (now.owner == player if now.owner else now.arrival)
    }


def takings(courses: Sequence[Course]) -> frozenset[Taking]:
    """Tries each argument of each action a few times, to see if it takes the piece it names."""
    tries, found = Counter[Taking](), set[Taking]()
    for game in (course.game_at(n) for course in courses for n in range(len(course.positions))):
        if (moves := (s := game.position).moves) is None:
            continue
        for move, position, piece in _firsts(moves):
            taking = Taking(piece.component.kind, move.action, position)
            if tries[taking] < _TRIES and taking not in found and not s.placement(piece).owner:
                tries[taking] += 1
                after = game.copy()
                with suppress(PlayError):
                    after.play(move)
                    if comes_to(moves.player, piece, after.position):
                        found.add(taking)
    return frozenset(found)


def _firsts(moves: Moves) -> Iterator[tuple[Move, int, Piece]]:
    """For each piece that a group of moves names, the first that does, and where."""
    for group in moves.groups:
        first = tuple(options[0] for options in group.options)
        for at, options in enumerate(group.options):
            for piece in (option for option in options if type(option) is Piece):
                yield (
                    Move(group.name, (*first[:at], piece, *first[at + 1 :]), group.piece),
                    at,
                    piece,
                )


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
