"""What the player to decide can do: each move in words, and as things to pick on the table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from attrs import evolve, frozen

from ...dsl import limits
from ...dsl.english import meaning
from ...dsl.english.inflect import capital
from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import NOBODY, Player
from ...dsl.translation import ENGLISH, Language
from ...dsl.translation.entries import ACTION
from ...interpreter.errors import PlayError
from ...interpreter.game import Game, Move
from ...interpreter.queries import Cell, Piece, Position, footprint, is_cell
from .labels import Face
from .notation import translated
from .previews import Outcome, Previews
from .redact import may_name, sees
from .view import face_now, notches_of, shown, slot_id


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
        _prompt(s, viewer, language),
        {name: language.text(meaning(x.span)) if x else "" for name, x in actions.items()},
        tuple(offers),
        _hindrances(s, viewer, previews.worlds, language),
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
    s: Position, viewer: Player, worlds: list[Position], language: Language
) -> dict[str, list[str]]:
    """Only those that hold in both imagined games, since the others rest on what is hidden."""
    try:
        first, second = [dict.fromkeys(_unmet(world, viewer, language)) for world in worlds]
    except PlayError:
        return {}
    found: dict[str, list[str]] = {}
    for piece, text in islice((each for each in first if each in second), limits.LISTED_MOVES):
        found.setdefault(slot_id(s, piece), []).append(text)
    return found


def _unmet(s: Position, viewer: Player, language: Language) -> Iterator[tuple[Piece, str]]:
    for action, piece, need, reasons in s.unmet():
        if sees(s, viewer, piece):
            why = ", ".join(reason.text for reason in reasons)
            verb = language.word(action.name, ACTION).capitalize()
            text = language.phrase("{action} needs {rule}", action=verb, rule=need.span.text)
            yield (
                piece,
                language.phrase("{need}, but {why}.", need=text, why=why) if why else f"{text}.",
            )


def _prompt(s: Position, viewer: Player, language: Language) -> str:
    assert s.moves is not None
    more = language.phrase("{n} picks are left.", n=s.picks) if s.picks > 1 else ""
    may_stop = s.moves[-1] == Move(CHOOSE, (None,))
    stop = language.phrase("You may choose none.") * may_stop
    return " ".join(filter(None, [_asker(s, viewer, language), more, stop]))


def _asker(s: Position, viewer: Player, language: Language) -> str:
    assert s.moves is not None
    call, cause = s.calls[-1], s.calls[-1].cause
    if call.is_step:
        return language.text(meaning(call.span)) or capital(language.word(call.title))
    own = {s.name_of(piece) for piece in s.out() if sees(s, viewer, piece)}
    is_a_choice = s.moves[0].action == CHOOSE
    what = language.phrase("Choose") if is_a_choice else language.phrase("Take an action")
    if cause and cause.is_piece and cause.title in own:
        return language.phrase("{what} for {piece}.", what=what, piece=language.name(cause.title))
    return f"{what}."


class _Wording:
    def __init__(self, s: Position, viewer: Player, previews: Previews, language: Language) -> None:
        self.s, self.viewer, self.previews, self.language = s, viewer, previews, language
        self.maps = [zone for zone in s.zones if zone.declared.shape == "hex"]
        self.rows = [zone for zone in s.zones if zone.declared.shape in ("row", "tableau")]
        # Moves that differ only in one cell lay the same piece on the same map.
        self.laid: dict[tuple[Move, int], tuple[str, Piece] | None] = {}
        self.piece: Callable[[Piece], Pick] = cache(self._piece)

    def offers(self, moves: Sequence[Move]) -> list[Offer]:
        offers, language = list[Offer](), self.language
        for index, (move, text) in enumerate(zip(moves, self.s.texts_of(moves), strict=True)):
            picks = tuple(self._pick(move, n) for n in range(len(move.arguments)))
            if not all(map(self._may_name, move.arguments)):
                text = " ".join([move.action, *(pick.text for pick in picks)])
            said = translated(text, language, is_a_move=True)
            picks = tuple(evolve(pick, text=translated(pick.text, language)) for pick in picks)
            verb = language.word(move.action, ACTION)
            offers.append(Offer(move.action, picks, said, index, verb=verb))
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
