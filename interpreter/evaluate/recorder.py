"""Writes the trace. A game tells its recorder everything, and never asks whether it listens."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve

from ...dsl.ir import rules as r
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.types import Player
from ...dsl.source import Span
from ..model import trace
from ..model.catalog import label
from ..model.frames import Asking, Env
from ..model.moves import Move, Moves
from ..model.pieces import Piece, Placement
from ..model.state import State
from ..model.trace import Cause, Entry, Trace
from ..notation import exported, show, text_of


class Recorder:
    """This one keeps nothing."""

    # What is at work now, and so the cause of whatever changes.
    cause: Cause | None = None

    def acting(
        self, rule: Span, title: str, piece: Piece | None, player: Player, because: Entry | None
    ) -> Cause | None:
        """A rule takes effect. One that is on a piece goes by the piece's name."""

    def began(self, step: r.Step, env: Env) -> Cause | None: ...

    def played(self, move: Move, among: Moves, asking: Asking, automatic: bool) -> Entry | None: ...

    def happened(self, event: str, details: Sequence[Any]) -> Entry | None: ...

    def emitted(self, event: r.Event, player: Player, details: Sequence[Any]) -> Entry | None: ...

    def track_changed(
        self,
        span: Span | None,
        track: r.Track,
        player: Player,
        before: Any,
        asked: int | None = None,
        modifiers: Sequence[Cause | None] = (),
    ) -> Entry | None: ...

    def counter_changed(self, span: Span | None, piece: Piece, name: str, before: Any) -> None: ...

    def moving(self, piece: Piece) -> None: ...

    def moved(self, span: Span | None, piece: Piece, origin: Placement) -> None: ...

    def hidden(self, piece: Piece) -> None: ...

    def shown(self, piece: Piece, players: frozenset[int]) -> None: ...

    def altered(self, piece: Piece, name: str, **how: str) -> None: ...

    def dealt(self, zone: str, pieces: Sequence[Piece]) -> None: ...

    def rolled(self, items: Sequence[Any]) -> None: ...

    def ended(self, span: Span | None) -> None: ...


class Tracer(Recorder):
    # For the scenes of one command, by `State.size`. A rule that loops must not fill the memory.
    ROOM = 1_000_000

    def __init__(self, state: State) -> None:
        self.trace = Trace()
        self._state = state
        self._narration = state.catalog.rules.narration
        self._room = self.ROOM
        self._saw_it_go: frozenset[int] = frozenset()
        # For each piece that has only just moved: its entry's number, and who saw it set out.
        self._landed: dict[Piece, tuple[int, frozenset[int]]] = {}

    def acting(
        self, rule: Span, title: str, piece: Piece | None, player: Player, because: Entry | None
    ) -> Cause:
        title = self._state.name_of(piece) if piece else title
        cause = Cause(rule, title, piece, player, because, len(self.trace.entries))
        self.trace.causes.append(cause)
        return cause

    def began(self, step: r.Step, env: Env) -> Cause:
        entry = self._add(trace.Began(self.cause, step.name, env[OWNER]))
        if step.span in self._narration.news or step.name == self._narration.counted_in:
            self._keep(entry, step.span, env[OWNER], [env[each] for each in step.parameters])
        return self.acting(step.span, step.name, None, env[OWNER], entry)

    def played(self, move: Move, among: Moves, asking: Asking, automatic: bool) -> Entry:
        text = self._worded(move, among)
        entry = self._add(trace.Played(None, among.player, move.action, text, automatic))
        if (group := among.group_of(move)) and group.action:
            self._keep(entry, group.action.span, among.player, move.arguments, move.piece)
        else:
            self._keep(entry, asking.node.span, among.player, move.arguments, asking.env[SELF])
        return entry

    def _worded(self, move: Move, among: Moves) -> str:
        return text_of(self._state, move, among)

    def happened(self, event: str, details: Sequence[Any]) -> Entry:
        shown = tuple(show(self._state, detail) for detail in details)
        return self._add(trace.Happened(self.cause, event, shown))

    def emitted(self, event: r.Event, player: Player, details: Sequence[Any]) -> Entry:
        entry = self.happened(event.name, details)
        if event.span in self._narration.news:
            self._keep(entry, event.span, player, details)
        return entry

    def track_changed(
        self,
        span: Span | None,
        track: r.Track,
        player: Player,
        before: Any,
        asked: int | None = None,
        modifiers: Sequence[Cause | None] = (),
    ) -> Entry:
        after = self._state.tracks[track.name, player]
        values = exported(before, track.type), exported(after, track.type)
        target, causes = label(track.name, player), tuple(filter(None, modifiers))
        entry = trace.Changed(
            self.cause, span, target, *values, asked, causes, track.shown, track.name, player
        )
        if track.span in self._narration.news and after != before:
            self._keep(entry, track.span, player or self._actor, [before])
        return self._add(entry)

    def counter_changed(self, span: Span | None, piece: Piece, name: str, before: Any) -> None:
        target, after = f"{show(self._state, piece)}.{name}", self._state.counter(piece, name)
        whose = name, self._state.name_of(piece), piece
        self._add(trace.Changed(self.cause, span, target, before, after, None, (), True, *whose))

    def moving(self, piece: Piece) -> None:
        self._saw_it_go = self._witnesses(piece)

    def moved(self, span: Span | None, piece: Piece, origin: Placement) -> None:
        s = self._state
        old, new, layout = s.catalog.zones[origin.zone], s.zone_of(piece), s.layout_of(piece)
        place = layout.place_of(piece) if layout and layout.has_fixed_places else None
        owned, seen_by = bool(old.owner or new.owner), self._saw_it_go | self._witnesses(piece)
        name, way = origin.component.name, (old.label, new.label, place)
        entry = trace.Moved(self.cause, span, piece, name, *way, owned, seen_by)
        if rest := s.carried.get(piece):
            name = rest.carrier and s.name_of(rest.carrier)
            carrier = trace.Carrier(name, rest.is_under, self._witnesses(rest.carrier or piece))
            entry = evolve(entry, place=rest.place, carrier=carrier)
        self._landed[piece] = len(self.trace.entries), self._saw_it_go
        if new.declared.span in self._narration.news and new is not old:
            self._keep(entry, new.declared.span, new.owner or self._actor, [piece])
        self._add(entry)

    def hidden(self, piece: Piece) -> None:
        """A piece that is hidden before anybody has had a say has travelled face down."""
        if piece in self._landed:
            number, saw_it_go = self._landed.pop(piece)
            entries, seen_by = self.trace.entries, saw_it_go | self._witnesses(piece)
            scene = self.trace.scenes.pop(entries[number], None)
            entries[number] = evolve(entries[number], seen_by=seen_by)
            if scene:
                self._keep(entries[number], scene.declared, scene.player, scene.details)

    def shown(self, piece: Piece, players: frozenset[int]) -> None:
        name, zone = self._state.name_of(piece), self._state.zone_of(piece).label
        self._add(trace.Shown(self.cause, piece, name, zone, players, self._witnesses(piece)))

    def altered(self, piece: Piece, name: str, **how: str) -> None:
        self._add(trace.Altered(self.cause, piece, name, **how))

    def dealt(self, zone: str, pieces: Sequence[Piece]) -> None:
        again, earlier = set(pieces), self.trace.dealt.get(zone, ())
        self.trace.dealt[zone] = [*(x for x in earlier if x not in again), *pieces]

    def rolled(self, items: Sequence[Any]) -> None:
        self.trace.rolled += [show(self._state, item) for item in items]

    def ended(self, span: Span | None) -> None:
        self._add(trace.Ended(self.cause, self._state.winners, self._state.ending, span))

    @property
    def _actor(self) -> Player:
        return self.cause.player if self.cause else self._state.players[0]

    def _keep(
        self,
        entry: Entry,
        declared: Span,
        player: Player,
        details: Sequence[Any],
        piece: Piece | None = None,
    ) -> None:
        self._room -= self._state.size
        if self._room >= 0:
            scene = trace.Scene(self._state.copy(), declared, player, tuple(details), piece)
            self.trace.scenes[entry] = scene

    def _witnesses(self, piece: Piece) -> frozenset[int]:
        return frozenset([p for p in self._state.players if self._state.sees(p, piece)])

    def _add(self, entry: Entry) -> Entry:
        if isinstance(entry, trace.Played):
            self._landed.clear()
        self.trace.entries.append(entry)
        return entry


class PreviewTracer(Tracer):
    """To word a move is to read the face of every option, which would pass for a rule's look."""

    ROOM = 0

    def __init__(self, state: State, tell: Callable[[Entry], None] | None = None) -> None:
        super().__init__(state)
        self._tell = tell

    def _worded(self, move: Move, among: Moves) -> str:
        return move.action

    def _add(self, entry: Entry) -> Entry:
        if self._tell:
            self._tell(entry)
        return super()._add(entry)
