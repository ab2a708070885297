"""Everything about one game at one moment.

A move is played on a copy: that is all there is to undoing it, refusing it or trying it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from attrs import Factory, define

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.types import NOBODY, Player
from ...dsl.source import Span
from .catalog import Catalog, Zone
from .frames import Frame
from .moves import Moves
from .pieces import Piece, Place, Placements, Rest
from .zones import Layout

R = TypeVar("R", bound=r.Rule, covariant=True)


class InForce(NamedTuple, Generic[R]):
    """A rule of a piece in play. One of the game's own has no piece, no owner and arrival 0."""

    rule: R
    piece: Piece | None
    owner: Player
    arrival: int


Listener = InForce[r.Trigger | r.Per]
# A `once per` rule, with the piece and the player that it acts for.
Use = tuple[Span, Piece | None, Player]


@define(eq=False)
class State:
    catalog: Catalog
    seed: int
    players: tuple[Player, ...]
    settings: dict[str, Any]
    # By name and player. A shared track is nobody's.
    tracks: dict[tuple[str, Player], Any]
    placements: Placements
    # Each player's pieces in play, oldest first.
    own: dict[Player, dict[Piece, None]]
    # By zone. An empty zone has none, and takes its shape afresh when a piece comes.
    layouts: dict[int, Layout] = Factory(dict[int, Layout])
    # Those that have been set since their piece was last put in the box.
    counters: dict[tuple[Piece | None, str], Any] = Factory(dict[tuple[Piece | None, str], Any])

    # The rules in force, oldest first: by event or track, by what they adjust, and by step.
    listeners: dict[str, tuple[Listener, ...]] = Factory(dict[str, Any])
    modifiers: dict[str, tuple[InForce[r.Adjust], ...]] = Factory(dict[str, Any])
    actions: dict[str, tuple[InForce[r.Action], ...]] = Factory(dict[str, Any])

    # How many times each step has begun, and in which of those runs a rule was last used.
    runs: dict[str, int] = Factory(dict[str, int])
    used: dict[Use, int] = Factory(dict[Use, int])
    # The arrival event that last told of each piece, which is what `repeat` repeats.
    arrived_by: dict[Piece | None, str] = Factory(dict[Piece | None, str])
    # How many times each zone has been dealt to or shuffled, and a die been rolled.
    shuffles: dict[int, int] = Factory(dict[int, int])
    rolls: int = 0
    arrivals: int = 0

    # The names that a scenario wants out of each zone first.
    deals: Mapping[str, tuple[str, ...]] = Factory(dict[str, tuple[str, ...]])
    # The zone into which a piece was put by hand.
    put: Mapping[Piece, int] = Factory(dict[Piece, int])

    # The last frame is done first. With none, the game is over.
    stack: tuple[Frame, ...] = ()
    # None unless the game waits for a decision.
    moves: Moves | None = None
    winners: tuple[Player, ...] = ()
    ending: str = ""

    # These are replaced, never altered, so copies share them.
    # The pieces that lie on a piece or a place, oldest first. Each is in its carrier's zone.
    carried: Mapping[Piece, Rest] = Factory(dict[Piece, Rest])
    # Those that lie face down where no place does it for them: in a pile, on a map, or carried.
    face_down: frozenset[Piece] = frozenset()
    # The players to whom a piece has been shown, whatever its zone says.
    shown: Mapping[Piece, frozenset[int]] = Factory(dict[Piece, frozenset[int]])
    # What a scenario wants the coming rolls to give, as it wrote them.
    fixed_rolls: tuple[str, ...] = ()

    def copy(self) -> State:
        return State(
            self.catalog, self.seed, self.players, self.settings, self.tracks.copy(),
            Placements(self.placements), {player: own.copy() for player, own in self.own.items()},
            {zone: layout.copy() for zone, layout in self.layouts.items()}, self.counters.copy(),
            self.listeners.copy(), self.modifiers.copy(), self.actions.copy(), self.runs.copy(),
            self.used.copy(), self.arrived_by.copy(), self.shuffles.copy(), self.rolls,
            self.arrivals, self.deals, self.put, self.stack, self.moves, self.winners, self.ending,
            self.carried, self.face_down, self.shown, self.fixed_rolls,
        )  # fmt: skip

    @property
    def size(self) -> int:
        """About how many things a copy has to copy."""
        tables = (self.tracks, self.counters, self.runs, self.used, self.listeners, self.modifiers)
        return 3 * len(self.placements) + 20 * len(self.layouts) + sum(map(len, tables))

    def zone_of(self, piece: Piece | None) -> Zone:
        return self.catalog.zones[self.placements[piece].zone]

    def layout_of(self, piece: Piece | None) -> Layout | None:
        """None for a piece in the box, and for a carried one."""
        return None if piece in self.carried else self.layouts.get(self.placements[piece].zone)

    def carried_by(self, piece: Piece | None) -> tuple[Piece, ...]:
        return tuple([x for x, rest in self.carried.items() if piece and rest.carrier is piece])

    def place_of(self, piece: Piece | None) -> Place | None:
        """A carried piece is where its carrier is."""
        while piece and piece in self.carried:
            piece, place, _ = self.carried[piece]
            if piece is None:
                return place
        layout = self.layout_of(piece)
        return layout.place_of(piece) if piece and layout is not None else None

    def name_of(self, piece: Piece | None) -> str:
        return self.placements[piece].component.name

    def counter(self, piece: Piece | None, name: str) -> Any:
        if (piece, name) in self.counters:
            return self.counters[piece, name]
        return self.counter_start(piece, name)

    def counter_start(self, piece: Piece | None, name: str) -> Any:
        own = self.placements[piece].component.fields.get(name)
        return own.value if isinstance(own, c.Constant) else self.catalog.counters[name]

    def is_face_down(self, piece: Piece | None) -> bool:
        layout = self.layout_of(piece)
        is_place = piece is not None and layout is not None and layout.is_face_down(piece)
        return is_place or piece in self.face_down

    def sees(self, player: int, piece: Piece) -> bool:
        """Whether a player can tell which piece this is."""
        zone = self.zone_of(piece)
        if player in self.shown.get(piece, ()):
            return True
        if zone.declared.seen_by == "all":
            return not self.is_face_down(piece)
        return zone.declared.seen_by == "owner" and zone.owner == player

    def was_put(self, piece: Piece) -> bool:
        """Whether the piece still lies in the zone where it was put by hand."""
        return self.put.get(piece) == self.placements[piece].zone

    def silenced_by(self, piece: Piece | None) -> str | None:
        for track in self.catalog.rules.silencing:
            if piece and piece in self.tracks[track, NOBODY]:
                return track
        return None

    def silent_count(self) -> int:
        return sum(len(self.tracks[track, NOBODY]) for track in self.catalog.rules.silencing)

    def is_used(self, rule: Span, period: str, piece: Piece | None, player: Player) -> bool:
        """Whether a `once per` rule has acted in the latest run of its step."""
        return self.used.get((rule, piece, player)) == self.runs.get(period, 0)
