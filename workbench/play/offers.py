"""What the player to decide can do: each move in words, and as things to pick on the table."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any

from attrs import evolve, frozen

from ...dsl import limits
from ...dsl.english import meaning
from ...dsl.english.inflect import capital
from ...dsl.ir.types import NOBODY, Player
from ...dsl.translation import ENGLISH, Language
from ...dsl.translation.entries import ACTION
from ...interpreter.game import Game, Move
from ...interpreter.queries import Cell, Piece, Position, footprint, is_cell
from .hindrances import hindrances_in
from .labels import Face
from .names import Names
from .notation import shown, translated
from .previews import Outcome, Previews
from .prompts import prompt_of
from .redact import may_name, sees
from .view import face_now, notches_of, slot_id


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
    notches: tuple[Cell, ...] = ()
    # What players call it. A cell has no name.
    name: str = ""


@frozen
class Offer:
    action: str
    picks: tuple[Pick, ...]
    # As a scenario would write it, but for the language of its words.
    text: str
    # Among the legal moves.
    index: int
    # None until it has been previewed.
    outcome: Outcome | None = None
    # What the players call its action.
    verb: str = ""
    # The whole move, as a player would say it.
    words: str = ""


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


def question_of(game: Game, viewer: Player, language: Language = ENGLISH) -> Question | None:
    """None unless the viewer is to decide. Only a few offers are previewed: see `_samples`."""
    s, moves = game.position, game.position.moves
    if moves is None or moves.player != viewer:
        return None
    previews = Previews(s, viewer, language)
    listed = list(islice(moves, limits.LISTED_MOVES))
    offers = _Wording(s, viewer, previews, language).offers(listed)
    for n in _samples(offers):
        offers[n] = evolve(offers[n], outcome=previews.outcome(listed[n]))
    actions = {group.name: group.action for group in moves.groups}
    return Question(
        prompt_of(s, viewer, language),
        {name: language.text(meaning(x.span)) if x else "" for name, x in actions.items()},
        tuple(offers),
        _hindrances(previews, s, viewer, language),
        len(moves) - len(offers),
    )


def previewed(
    game: Game, viewer: Player, offers: Iterable[Offer], language: Language = ENGLISH
) -> list[Offer]:
    """The same offers, each with its outcome."""
    previews = Previews(game.position, viewer, language)
    moves = game.legal_moves()
    return [evolve(offer, outcome=previews.outcome(moves[offer.index])) for offer in offers]


def text_of(game: Game, viewer: Player, move: Move, language: Language = ENGLISH) -> str:
    """A legal move, listed or not, as its offer would word it."""
    s = game.position
    return _Wording(s, viewer, Previews(s, viewer), language).offers([move])[0].text


def _samples(offers: Sequence[Offer]) -> list[int]:
    """The first move of each action with each first pick, to put a price on a piece."""
    return sorted({(x.action, x.picks[:1]): x.index for x in reversed(offers)}.values())


def _hindrances(
    previews: Previews, s: Position, viewer: Player, language: Language
) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for each in hindrances_in(previews.worlds, viewer, language)[: limits.LISTED_MOVES]:
        found.setdefault(slot_id(s, each.piece), []).append(each.text)
    return found


class _Wording:
    def __init__(self, s: Position, viewer: Player, previews: Previews, language: Language) -> None:
        self.s, self.viewer, self.previews, self.language = s, viewer, previews, language
        self.maps = [zone for zone in s.zones if zone.declared.shape == "hex"]
        self.rows = [zone for zone in s.zones if zone.declared.shape in ("row", "tableau")]
        # Moves that differ only in one cell lay the same piece on the same map.
        self.laid: dict[tuple[Move, int], tuple[str, Piece] | None] = {}
        self.piece: Callable[[Piece], Pick] = cache(self._piece)
        self.name = Names([s], viewer, language).value

    def offers(self, moves: Sequence[Move]) -> list[Offer]:
        offers, language = list[Offer](), self.language
        for index, (move, text) in enumerate(zip(moves, self.s.texts_of(moves), strict=True)):
            picks = tuple(self._pick(move, n) for n in range(len(move.arguments)))
            if not all(map(self._may_name, move.arguments)):
                text = " ".join([move.action, *(pick.text for pick in picks)])
            said = translated(text, language, is_a_move=True)
            picks = tuple(map(self._spoken, picks, move.arguments))
            verb = language.word(move.action, ACTION)
            names = ", ".join(pick.name for pick in picks if pick.name)
            words = ": ".join(filter(None, [capital(verb), names]))
            offers.append(Offer(move.action, picks, said, index, verb=verb, words=words))
        return offers

    def _spoken(self, pick: Pick, argument: Any) -> Pick:
        name = "" if is_cell(argument) else pick.face.name if pick.face else self.name(argument)
        if isinstance(argument, Piece) and (
            self.s.rest_of(argument) or not self._may_name(argument)
        ):
            place = self.s.show(self.s.place_of(argument))
            name = self.language.phrase("{piece} at {place}", piece=name, place=place)
        return evolve(pick, text=translated(pick.text, self.language), name=name)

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
            return Pick(text, text, face_now(s, piece, self.language))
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
            return Pick(text, text, None, zone, cells, sum(place[2:]), notches_of(laid[1], place))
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
