"""One game of a play-test, with its paired reruns, boiled down to what the tally needs.

A pair goes back to a moment at which a component can come to a player. In one rerun it does; in
the other its blank does. The deal, the position and the bots' luck are the same in both, so
whatever differs at the end is the component's doing, however well the player stood before.
"""

from collections.abc import Sequence

from attrs import frozen

from ...dsl.ir.rules import Component
from ...interpreter.game import Move
from ...interpreter.queries import Position, stable_hash
from .bots.luck import Luck, mixed
from .controls import blank_name
from .match import Course, Match
from .outcomes import Difference, Outcomes, Result, bits, lead, share
from .plan import RATE_SCALE, Key, naming_settings
from .sightings import Sightings, comes_to


@frozen
class Pair:
    # The moves of the game before the reruns part from it.
    opening: Sequence[Move | None]
    player: int
    real: Course
    # None if the real rerun came to nothing.
    blank: Course | None


def trial(match: Match, number: int, seed: int, outcomes: Outcomes) -> None:
    def count(course: Course) -> None:
        outcomes.games += 1
        outcomes.decisions += course.decisions

    count(course := match.play(number, seed))
    outcomes.deals += 1
    if course.trouble:
        outcomes.note(number, None, seed, course.trouble)
        return
    seen = Sightings(match, course)
    outcomes.results.append(_result(number, course))
    outcomes.offered.update(seen.offered)
    outcomes.taken.update(seen.taken)
    for key in filter(lambda key: _is_watched(match, seed, key), seen.chances):
        pair = paired(match, seen, number, key)
        real, blank, player = pair.real, pair.blank, pair.player
        for rerun in filter(None, [real, blank]):
            count(rerun)
        if real.trouble:
            outcomes.note(number, key, seed, real.trouble)
        elif blank and not blank.trouble:
            points = lead(real.results, player) - lead(blank.results, player)
            wins = share(bits(real.last.winners), player) - share(bits(blank.last.winners), player)
            outcomes.differences.append(Difference(number, key, points, wins))


def paired(match: Match, seen: Sightings, number: int, key: Key) -> Pair:
    """A piece on offer is taken whether or not the bot would have, so its taste plays no part."""
    course = seen.course
    luck = _luck(course.seed, key)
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
        move = choose(game, seen.ways_to_take(chance), Luck(luck + 1))
    real, blank = match.rerun(game, move, number, luck), None
    if not real.trouble and (piece is None or comes_to(player, piece, real.positions[1])):
        control = _component(s, key._replace(name=blank_name(key.name)))
        blank = match.rerun(game.at(s.turned_over(pieces, control)), move, number, luck)
    return Pair(course.moves[: chance.moment], player, real, blank)


def _component(s: Position, key: Key) -> Component:
    component = s.component(key.name, [key.kind])
    assert component is not None
    return component


def _luck(seed: int, key: Key) -> int:
    return mixed(seed, stable_hash(*key))


def _is_watched(match: Match, seed: int, key: Key) -> bool:
    rate = int(match.plan.rates.get(key, 0) * RATE_SCALE)
    return rate > 0 and mixed(_luck(seed, key), 1) % RATE_SCALE < rate


def _result(number: int, course: Course) -> Result:
    s = course.last
    return Result(
        number, course.seed, course.decisions, s.ending, bits(s.winners), bits(s.automatic()),
        tuple(course.scores), tuple(course.results),
        tuple(s.settings[name] for name in naming_settings(s.rules)),
    )  # fmt: skip
