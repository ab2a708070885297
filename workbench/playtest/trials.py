"""One game of a play-test, with its paired reruns, boiled down to what the tally needs.

A pair goes back to a moment at which a component can come to a player. In one rerun it does; in
the other its blank does. The deal, the position and the bots' luck are the same in both, so
whatever differs at the end is the component's doing, however well the player stood before.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from attrs import Factory, define, frozen

from ...dsl.diagnostics import Diagnostic
from ...dsl.ir.rules import Component
from ...interpreter.game import Move
from ...interpreter.queries import Position, stable_hash
from .controls import blank_name
from .match import Course, Match
from .plan import Key
from .sightings import Sightings, comes_to


@frozen(order=True)
class Trouble:
    number: int
    # `17` for game 17; `17/lantern:Dragon` for its rerun with that component.
    game: str
    seed: int
    code: str
    message: str
    # The whole diagnostic, as a terminal shows it.
    text: str


class Seat(NamedTuple):
    # None for an automatic player.
    bot: str | None
    share: Fraction
    score: int
    lead: Fraction


class Difference(NamedTuple):
    key: Key
    points: Fraction
    wins: Fraction


@define
class Outcome:
    number: int
    seed: int
    # The game itself and its reruns.
    games: int = 1
    decisions: int = 0
    troubles: list[Trouble] = Factory(list[Trouble])
    # The rest is left empty if the game could not be finished.
    seats: Sequence[Seat] = ()
    ending: str = ""
    length: int = 0
    # False if it was won outright, so that its scores say little.
    scored: bool = True
    # The settings that name a component.
    settings: Mapping[str, str] = Factory(dict[str, str])
    offered: Sequence[Key] = ()
    taken: Sequence[Key] = ()
    differences: list[Difference] = Factory(list[Difference])


@frozen
class Pair:
    # The moves of the game before the reruns part from it.
    opening: Sequence[Move | None]
    player: int
    real: Course
    # None if the real rerun came to nothing.
    blank: Course | None


def trial(match: Match, number: int, seed: int) -> Outcome:
    course = match.play(number, seed)
    outcome = Outcome(number, course.seed, decisions=course.decisions)
    if course.trouble:
        outcome.troubles.append(_trouble(outcome, str(number), course.trouble))
        return outcome
    _note_result(outcome, match, course)
    seen = Sightings(match, course)
    outcome.offered, outcome.taken = tuple(seen.offered), tuple(seen.taken)
    for key in _watched(match, seen):
        pair = paired(match, seen, number, key)
        for rerun in filter(None, [pair.real, pair.blank]):
            outcome.games += 1
            outcome.decisions += rerun.decisions
        if pair.real.trouble:
            name = f"{number}/{key.kind}:{key.name}"
            outcome.troubles.append(_trouble(outcome, name, pair.real.trouble))
        elif pair.blank and not pair.blank.trouble:
            points = pair.real.lead(pair.player) - pair.blank.lead(pair.player)
            wins = pair.real.share(pair.player) - pair.blank.share(pair.player)
            outcome.differences.append(Difference(key, points, wins))
    return outcome


def paired(match: Match, seen: Sightings, number: int, key: Key) -> Pair:
    """A piece on offer is taken whether or not the bot would have, so its taste plays no part."""
    course = seen.course
    luck = stable_hash(course.seed, "rerun", *key)
    chances = seen.chances[key]
    chance = chances[luck % len(chances)]
    game, player, piece = course.game_at(chance.moment), chance.player, chance.piece
    s = game.position
    if piece is None:
        move = course.moves[chance.moment]
        pieces = [each for each in s.copies(_component(s, key)) if not s.placement(each).owner]
    else:
        assert game.player is not None
        player, pieces = game.player, [piece]
        choose = match.policies(number)[player - 1]
        move = choose(game, seen.ways_to_take(chance), Random(luck + 1))
    real, blank = match.rerun(game, move, number, luck), None
    if not real.trouble and (piece is None or comes_to(player, piece, real.positions[1])):
        control = _component(s, key._replace(name=blank_name(key.name)))
        blank = match.rerun(game.at(s.turned_over(pieces, control)), move, number, luck)
    return Pair(course.moves[: chance.moment], player, real, blank)


def _component(s: Position, key: Key) -> Component:
    component = s.component(key.name, [key.kind])
    assert component is not None
    return component


def _watched(match: Match, seen: Sightings) -> Iterator[Key]:
    rates, seed = match.plan.rates, seen.course.seed
    for key in seen.chances if rates else ():
        if stable_hash(seed, "watch", *key) < rates.get(key, 0) * 2**64:
            yield key


def _note_result(outcome: Outcome, match: Match, course: Course) -> None:
    s, settings = course.last, match.plan.rules.settings
    automatic = s.automatic()
    outcome.seats = [
        Seat(None if player in automatic else bot, course.share(player), score, course.lead(player))
        for player, bot, score in zip(
            s.players, match.seating(outcome.number), course.scores, strict=True
        )
    ]
    outcome.ending, outcome.length = s.ending, course.decisions
    outcome.scored = course.scores == course.results
    outcome.settings = {
        name: value for name, value in s.settings.items() if settings[name].type.base == "name"
    }


def _trouble(outcome: Outcome, game: str, why: Diagnostic) -> Trouble:
    return Trouble(outcome.number, game, outcome.seed, why.code, why.message, str(why))
