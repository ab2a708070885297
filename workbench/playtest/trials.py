"""One game of a play-test, with its paired reruns, boiled down to what the tally needs.

A pair goes back to a moment at which a component can come to a player. In one rerun it does; in
the other its blank does. The deal, the position and the bots' luck are the same in both, so
whatever differs at the end is the component's doing, however well the player stood before.
"""

from collections.abc import Iterator, Sequence

from attrs import frozen

from ...interpreter.game import Game, Move
from ...interpreter.queries import Piece, stable_hash
from .bots.luck import Luck, mixed
from .controls import blank_name, variant_name
from .match import Course, Match
from .outcomes import Clue, Difference, Outcomes, Result, Topic, bits, lead, share
from .plan import RATE_SCALE, Key, naming_settings
from .sightings import Sightings, comes_to, company

# What a pair's luck is drawn on for.
_PAIRING, _STUDYING = 1, 2


@frozen
class Fork:
    """Where the reruns of a pair part from their game."""

    match: Match
    number: int
    key: Key
    luck: int
    # The moves before it, and the game after them.
    opening: Sequence[Move | None]
    game: Game
    player: int
    move: Move | None
    # The piece on offer. None if the rules hand the component out.
    piece: Piece | None

    def real(self) -> Course:
        return self.match.rerun(self.game, self.move, self.number, self.luck)

    def with_control(self, name: str) -> Course | None:
        """None if there is no such control."""
        s, kinds = self.game.position, [self.key.kind]
        component, control = s.component(self.key.name, kinds), s.component(name, kinds)
        if not (component and control):
            return None
        unowned = [each for each in s.copies(component) if not s.placement(each).owner]
        game = self.game.at(s.turned_over([self.piece] if self.piece else unowned, control))
        return self.match.rerun(game, self.move, self.number, self.luck)


def trial(match: Match, number: int, seed: int, outcomes: Outcomes) -> None:
    _count(course := match.play(number, seed), outcomes)
    outcomes.deals += 1
    if course.trouble:
        outcomes.note(number, None, seed, course.trouble)
        return
    plan, seen = match.plan, Sightings(match, course)
    outcomes.results.append(_result(number, course))
    outcomes.offered.update(seen.offered)
    outcomes.taken.update(seen.taken)
    for key in plan.studied.keys() & seen.taken_at.keys():
        outcomes.clues.append(Clue(number, key, Topic.TAKING, seen.taken_at[key]))
    for key in seen.chances:
        if _is_drawn(_luck(seed, key), _PAIRING, plan.rates.get(key, 0)):
            _play_pair(forked(match, seen, number, key), course, outcomes)


def forked(match: Match, seen: Sightings, number: int, key: Key) -> Fork:
    """A piece on offer is taken whether or not the bot would have, so its taste plays no part."""
    course = seen.course
    luck = _luck(course.seed, key)
    chances = seen.chances[key]
    chance = chances[luck % len(chances)]
    game, player, move = course.game_at(chance.moment), chance.player, course.moves[chance.moment]
    if chance.piece:
        assert game.player is not None
        player = game.player
        choose = match.policies(number)[player - 1]
        move = choose(game, seen.ways_to_take(chance), Luck(luck + 1))
    opening = course.moves[: chance.moment]
    return Fork(match, number, key, luck, opening, game, player, move, chance.piece)


def _play_pair(fork: Fork, course: Course, outcomes: Outcomes) -> None:
    number, key, player = fork.number, fork.key, fork.player
    _count(real := fork.real(), outcomes)
    if real.trouble:
        outcomes.note(number, key, course.seed, real.trouble)
        return
    if fork.piece and not comes_to(player, fork.piece, real.positions[1]):
        return
    blank = fork.with_control(blank_name(key.name))
    assert blank is not None
    _count(blank, outcomes)
    if blank.trouble:
        return
    pair = _difference(real, blank, player)
    outcomes.differences.append(Difference(number, key, *pair))
    if key in fork.match.plan.studied:
        stage = 10 * len(fork.opening) // (course.decisions + 1)
        others = (company(real.last, player) | company(blank.last, player)) - {key}
        outcomes.clues.append(Clue(number, key, Topic.STAGE, stage, *pair))
        outcomes.clues += (Clue(number, key, Topic.COMPANY, other, *pair) for other in others)
        if _is_drawn(fork.luck, _STUDYING, fork.match.plan.studied[key]):
            outcomes.clues += _rule_by_rule(fork, real, outcomes)


def _rule_by_rule(fork: Fork, real: Course, outcomes: Outcomes) -> Iterator[Clue]:
    rule = 0
    while without := fork.with_control(variant_name(fork.key.name, rule)):
        _count(without, outcomes)
        if not without.trouble:
            figures = _difference(real, without, fork.player)
            yield Clue(fork.number, fork.key, Topic.RULE, rule, *figures)
        rule += 1


def _count(course: Course, outcomes: Outcomes) -> None:
    outcomes.games += 1
    outcomes.decisions += course.decisions


def _difference(real: Course, other: Course, player: int) -> tuple[int, int]:
    """In points and in wins."""
    points = lead(real.results, player) - lead(other.results, player)
    return points, share(bits(real.last.winners), player) - share(bits(other.last.winners), player)


def _luck(seed: int, key: Key) -> int:
    return mixed(seed, stable_hash(*key))


def _is_drawn(luck: int, purpose: int, rate: float) -> bool:
    return mixed(luck, purpose) % RATE_SCALE < int(rate * RATE_SCALE)


def _result(number: int, course: Course) -> Result:
    s = course.last
    return Result(
        number, course.seed, course.decisions, s.ending, bits(s.winners), bits(s.automatic()),
        tuple(course.scores), tuple(course.results),
        tuple(s.settings[name] for name in naming_settings(s.rules)),
    )  # fmt: skip
