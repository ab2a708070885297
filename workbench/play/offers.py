"""What the player to decide can do: each move in words, and as things to pick on the table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from attrs import evolve, frozen

from ...dsl import limits
from ...dsl.english import meaning
from ...dsl.english.inflect import spaced
from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import NOBODY, Player
from ...interpreter.errors import PlayError
from ...interpreter.game import Game, Move
from ...interpreter.queries import Cell, Piece, Position, footprint, is_cell
from .labels import Face
from .previews import Outcome, Previews
from .redact import may_name, sees
from .view import face_now, shown, slot_id


@frozen
class Pick:
    """One argument of a move: a piece, a place in a hex zone, or a word."""

    id: str
    text: str
    # Only of a piece that is not on the table, such as one in a deck that is being searched.
    face: Face | None = None
    # The hex zone that a place is in, and the cells that would be covered there.
    zone: str = ""
    cells: tuple[Cell, ...] = ()
    turns: int = 0


@frozen
class Offer:
    action: str
    picks: tuple[Pick, ...]
    # As a scenario would write it.
    text: str
    # Among the legal moves.
    index: int
    # None until it has been previewed.
    outcome: Outcome | None = None


@frozen
class Question:
    prompt: str
    # Each action's line of meaning.
    actions: dict[str, str]
    # In the order of `Game.legal_moves`.
    offers: tuple[Offer, ...]
    # By slot, why an action is not on offer for the piece there.
    hindrances: dict[str, list[str]]
    # How many legal moves come after the last offer.
    unlisted: int


def question_of(game: Game, viewer: Player) -> Question | None:
    """None unless the viewer is to decide. Only a few offers are previewed: see `_samples`."""
    s, moves = game.position, game.position.moves
    if moves is None or moves.player != viewer:
        return None
    previews = Previews(s, viewer)
    listed = list(islice(moves, limits.LISTED_MOVES))
    offers = _Wording(s, viewer, previews).offers(listed)
    for n in _samples(offers):
        offers[n] = evolve(offers[n], outcome=previews.outcome(listed[n]))
    actions = {group.name: group.action for group in moves.groups}
    return Question(
        _prompt(s, viewer),
        {name: meaning(action.span) if action else "" for name, action in actions.items()},
        tuple(offers),
        _hindrances(s, viewer, previews.worlds),
        len(moves) - len(offers),
    )


def previewed(game: Game, viewer: Player, offers: Iterable[Offer]) -> list[Offer]:
    """The same offers, each with its outcome."""
    previews = Previews(game.position, viewer)
    moves = game.legal_moves()
    return [evolve(offer, outcome=previews.outcome(moves[offer.index])) for offer in offers]


def text_of(game: Game, viewer: Player, move: Move) -> str:
    """A legal move, listed or not, as its offer would word it."""
    s = game.position
    return _Wording(s, viewer, Previews(s, viewer)).offers([move])[0].text


def _samples(offers: Sequence[Offer]) -> list[int]:
    """The first move of each action with each first pick, to put a price on a piece."""
    return sorted({(x.action, x.picks[:1]): x.index for x in reversed(offers)}.values())


def _hindrances(s: Position, viewer: Player, worlds: list[Position]) -> dict[str, list[str]]:
    """Only those that hold in both imagined games, since the others rest on what is hidden."""
    try:
        first, second = [dict.fromkeys(_unmet(world, viewer)) for world in worlds]
    except PlayError:
        return {}
    found: dict[str, list[str]] = {}
    for piece, text in islice((each for each in first if each in second), limits.LISTED_MOVES):
        found.setdefault(slot_id(s, piece), []).append(text)
    return found


def _unmet(s: Position, viewer: Player) -> Iterator[tuple[Piece, str]]:
    for action, piece, need, reasons in s.unmet():
        if sees(s, viewer, piece):
            why = ", ".join(reason.text for reason in reasons)
            text = f"{spaced(action.name).capitalize()} needs {need.span.text}"
            yield piece, f"{text}, but {why}." if why else f"{text}."


def _prompt(s: Position, viewer: Player) -> str:
    assert s.moves is not None
    more = f" {s.picks} picks are left." if s.picks > 1 else ""
    may_stop = s.moves[-1] == Move(CHOOSE, (None,))
    return _asker(s, viewer) + more + " You may choose none." * may_stop


def _asker(s: Position, viewer: Player) -> str:
    assert s.moves is not None
    call, cause = s.calls[-1], s.calls[-1].cause
    if call.is_step:
        return meaning(call.span) or spaced(call.title).capitalize()
    own = {s.name_of(piece) for piece in s.out() if sees(s, viewer, piece)}
    asker = f" for {cause.title}" if cause and cause.is_piece and cause.title in own else ""
    return f"{'Choose' if s.moves[0].action == CHOOSE else 'Take an action'}{asker}."


class _Wording:
    def __init__(self, s: Position, viewer: Player, previews: Previews) -> None:
        self.s, self.viewer, self.previews = s, viewer, previews
        self.maps = [zone for zone in s.zones if zone.declared.shape == "hex"]
        self.rows = [zone for zone in s.zones if zone.declared.shape in ("row", "tableau")]
        # Moves that differ only in one cell lay the same piece on the same map.
        self.laid: dict[tuple[Move, int], tuple[str, Piece] | None] = {}
        self.piece: Callable[[Piece], Pick] = cache(self._piece)

    def offers(self, moves: Sequence[Move]) -> list[Offer]:
        offers: list[Offer] = []
        for index, (move, text) in enumerate(zip(moves, self.s.texts_of(moves), strict=True)):
            picks = tuple(self._pick(move, n) for n in range(len(move.arguments)))
            if not all(map(self._may_name, move.arguments)):
                text = " ".join([move.action, *(pick.text for pick in picks)])
            offers.append(Offer(move.action, picks, text, index))
        return offers

    def _may_name(self, argument: Any) -> bool:
        if isinstance(argument, Piece):
            return may_name(self.s, self.viewer, argument)
        return shown(self.s, self.viewer, argument) == self.s.show(argument)

    def _pick(self, move: Move, position: int) -> Pick:
        argument = move.arguments[position]
        if isinstance(argument, Piece):
            return self.piece(argument)
        text = shown(self.s, self.viewer, argument)
        if is_cell(argument):
            return self._site(move, position, text)
        return Pick(self._gap(move, argument) or text, text)

    def _piece(self, piece: Piece) -> Pick:
        s, text = self.s, self.s.show(piece)
        if not self._may_name(piece):
            text = f"{shown(s, self.viewer, piece)} at {s.show(s.place_of(piece))}"
        elif not sees(s, self.viewer, piece):
            return Pick(text, text, face_now(s, piece))
        elif s.rest_of(piece):
            text += f" at {s.show(s.place_of(piece))}"
        return Pick(slot_id(s, piece), text)

    def _gap(self, move: Move, number: Any) -> str | None:
        """A number stands for an empty place of a row if the move fills that place."""
        for zone in self.rows if type(number) is int and 0 < number <= limits.PLACES else ():
            if not self.s.at(zone, number) and self.previews.after(move).at(zone, number):
                return f"{zone.label}/{number}"
        return None

    def _site(self, move: Move, position: int, text: str) -> Pick:
        """A cell is in the zone where the move puts a piece on it; else in the player's own."""
        arguments = move.arguments
        place: Cell = arguments[position]
        like = move._replace(arguments=arguments[:position] + arguments[position + 1 :]), position
        laid = self.laid[like] = self.laid.get(like) or self._laid(move, place)
        if laid:
            zone, cells = laid[0], footprint(laid[1].shape, place)[0]
            return Pick(text, text, None, zone, cells, sum(place[2:]))
        own = [z.label for owner in (self.viewer, NOBODY) for z in self.maps if z.owner == owner]
        if own:
            return Pick(text, text, None, own[0], (place[:2],), sum(place[2:]))
        return Pick(text, text)

    def _laid(self, move: Move, place: Cell) -> tuple[str, Piece] | None:
        for zone in self.maps:
            after = self.previews.after(move)
            piece = after.at(zone, place)
            if piece and after.place_of(piece) == place and self.s.at(zone, place) is not piece:
                return zone.label, piece
        return None
