"""One game at a table: who sits where, whose screen it is, and the file that it is saved in."""

import random
from collections.abc import Sequence
from pathlib import Path

from attrs import Factory, define, field

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.ir.rules import Rules
from ...dsl.ir.types import NOBODY, Player
from ...dsl.translation import ENGLISH, Language
from ...interpreter.errors import PlayError, refusal
from ...interpreter.game import Game, Moment, Move, commands
from ...interpreter.queries import Meter, Position
from ..playtest.bots.table import BOTS, usual_bot
from . import saves
from .past import Past
from .redact import redacted
from .replay import is_steering, replayed

PERSON = "person"
# The seat of a player whom the rules themselves play.
AUTOMATIC = "automatic"
AS_IT_WAS = "Change the rules back before you move, and all is as it was."
_MOST_BOT_MOVES = 2_000


@define
class Session:
    """Every change is saved before it returns. Errors come out as the viewer may read them."""

    targets: tuple[str, ...]
    game: Game
    # For each player, PERSON, AUTOMATIC or the name of a bot.
    seats: tuple[str, ...]
    path: Path
    language: Language = ENGLISH
    # The person who last took the screen.
    _holder: Player = NOBODY
    # The game before changed rules spoilt it. Each reload tries it again, until a person moves.
    _whole: Past | None = field(default=None, alias="whole")
    # The file as we last knew it.
    _stamp: saves.Stamp = Factory(lambda self: saves.stamp_of(self.path), takes_self=True)
    _write_failed: bool = False
    _writer: saves.Writer = Factory(saves.Writer)

    @property
    def people(self) -> list[Player]:
        automatic = self.game.position.automatic()
        players = zip(self.game.position.players, self.seats, strict=True)
        return [player for player, seat in players if seat == PERSON and player not in automatic]

    @property
    def viewer(self) -> Player:
        """Whose eyes the screen has. Nobody's, while it is being passed on."""
        people, player = self.people, self.game.player
        if len(people) == 1:
            return people[0]
        has_secrets = _has_secrets(self.game.position)
        if player is not None and player in people and (player == self._holder or not has_secrets):
            return player
        return NOBODY

    @property
    def awaited(self) -> Player | None:
        """The person who must take the screen before the game can go on."""
        player = self.game.player
        return player if player in self.people and player != self.viewer else None

    @property
    def reasons(self) -> dict[Player, str]:
        """How each bot picks its moves."""
        return {
            player: f"The {seat} bot {about[:1].lower()}{about[1:]}"
            for player, seat in zip(self.game.position.players, self.seats, strict=True)
            if seat in BOTS and (about := BOTS[seat].__doc__)
        }

    def take_screen(self) -> None:
        self._holder = self.awaited or self._holder

    def play(self, move: Move) -> None:
        self.do(commands.Play(move))

    def do(self, command: commands.Command) -> None:
        """A person's move, or a change by hand; then whatever the bots do."""
        self._apply(command)
        self._whole = None
        self.carry_on()

    def carry_on(self) -> None:
        """Plays until a person is to decide."""
        for _ in range(_MOST_BOT_MOVES):
            game = self.game
            if game.over or game.player in self.people:
                return
            if game.player is None:
                self._apply(commands.Resume())
            else:
                self._apply(commands.Play(self._pick(self.seats[game.player - 1])))
        message = f"the bots have made {_MOST_BOT_MOVES:,} moves in a row, and the game goes on"
        raise PlayError(Diagnostic("endless", message))

    def hint(self) -> Move:
        if self.game.player != self.viewer:
            raise refusal("there is nothing for you to decide now")
        return self._pick(usual_bot())

    @property
    def can_undo(self) -> bool:
        return self._before_last_by_a_person() is not None

    def undo(self) -> None:
        """Takes back the last thing that a person did, and all that followed it."""
        if (last := self._before_last_by_a_person()) is None:
            raise refusal("there is nothing to undo")
        before, self.game.now = self.game.now, last
        try:
            self.save()
        except LudexError:
            self.game.now = before
            raise
        self._whole = None

    def reload(self, targets: Sequence[str], rules: Rules) -> str:
        """Replays the game under other rules, and says how far it got. Bots may be left to move."""
        past = self._whole or Past.of(self.game)
        replay, before = replayed(past, rules), self.game
        said = ["The rules were reloaded, and the game so far was replayed."]
        if replay.losses:
            said = ["The rules were reloaded.", *replay.losses, AS_IT_WAS]
            if not self._whole and before.now.number:
                whole = saves.unused(self.path)
                self._writer.write(whole, self.targets, self.seats, before)
                said.append(f"The whole game is kept in {whole.name}.")
        elif len(rules.components) > len(before.rules.components):
            said.append("What was dealt stays dealt: to try a new piece now, use the Sandbox.")
        self.targets, self.game = tuple(targets), replay.game
        self.seats = seats_for(replay.game, self.seats)
        self._whole = past if replay.losses else None
        self.save()
        return " ".join(said)

    def save(self) -> None:
        # Once the screen is being passed on it may be in anybody's hands, whatever is undone.
        if self.awaited:
            self._holder = NOBODY
        # Another table may be playing on from the same file, and its game is not ours to lose.
        if saves.stamp_of(self.path) not in (self._stamp, None):
            self.path = saves.unused(self.path)
        self._write_failed = True
        self._writer.write(self.path, self.targets, self.seats, self.game)
        self._stamp, self._write_failed = saves.stamp_of(self.path), False

    def ensure_saved(self) -> None:
        """Writes the game again if the last try failed, or its file has gone since."""
        if self._write_failed or saves.stamp_of(self.path) is None:
            self.save()

    def _apply(self, command: commands.Command) -> None:
        before = self.game.now
        try:
            self.game.apply(command)
            self.save()
        except LudexError as error:
            # A move that could not be saved is not made: the file is never behind the screen.
            self.game.now = before
            said = command.names if isinstance(command, commands.Put) else ()
            raise redacted(error, before, self.viewer, said) from None

    def _pick(self, bot: str) -> Move:
        # Seeded by the position, so that a resumed game goes as it would have gone.
        chance = random.Random(f"{self.game.setup.seed} {self.game.now.number + 1}")
        try:
            return BOTS.get(bot, BOTS[usual_bot()])(self.game.metered(_Ration().new_meter), chance)
        except LudexError as error:
            raise redacted(error, self.game.now, self.viewer) from None

    def _before_last_by_a_person(self) -> Moment | None:
        people = self.people
        for moment in self.game.backwards():
            asked = moment.before and moment.before.position.moves
            is_theirs = (
                isinstance(moment.command, commands.Play) and asked and asked.player in people
            )
            is_by_hand = isinstance(moment.command, commands.Put | commands.Set)
            if moment.before and (is_theirs or (is_by_hand and not is_steering(moment.command))):
                # Rolls that were fixed for this move would not fit another.
                is_fixed = isinstance(moment.before.command, commands.Roll)
                return moment.before.before if is_fixed else moment.before
        return None


def _has_secrets(s: Position) -> bool:
    """Whether one player may be shown what another is not."""
    has_hands = any(zone.seen_by == "owner" for zone in s.rules.zones.values())
    return has_hands or any(map(s.shown_to, s.out()))


def seats_for(game: Game, seats: Sequence[str]) -> tuple[str, ...]:
    """The same sitters, at a game that may have more seats or fewer."""
    players = game.setup.players
    return (*seats[:players], *(usual_bot() for _ in range(len(seats), players)))


class _Ration:
    """Once it is used up, every move that a bot tries goes wrong, and it takes the best so far."""

    def __init__(self) -> None:
        self._left, self._meter = limits.BOT_WORK, Meter()

    def new_meter(self) -> Meter:
        self._left -= max(0, self._meter.spent - limits.LIGHT_MOVE)
        self._meter = Meter()
        if self._left < 0:
            raise PlayError(Diagnostic("limit", "the bot has thought for long enough"))
        return self._meter
