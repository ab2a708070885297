"""The highest of all the players' amounts, as "the jade lanterns of whoever has the most"."""

from __future__ import annotations

from attrs import evolve

from ..ir import nodes as c
from . import selections, values
from .context import Voice
from .inflect import singular

_OF_THE_LEADER = "of the player with the most"
_SOMEBODY = "somebody"


def lead_in(amount: c.Expression, voice: Voice) -> selections.Things | None:
    """What is counted, if the amount is the most that any player has of one thing."""
    match amount:
        case c.Each(function="max", source=c.Builtin(name="players"), bodies=(body,)):
            return _held(body, amount.variable, voice)
        case c.Builtin(name="max", arguments=(c.Builtin(name="[]") as amounts,)):
            return _everybodys(amounts, voice)
        case _:
            return None


def _held(amount: c.Expression, player: c.Variable, voice: Voice) -> selections.Things | None:
    match amount:
        case c.Track(player=c.Local() as holder) if holder.variable is player:
            return _units(amount, voice)
        case c.Builtin(name="count", arguments=(counted,)):
            owned = selections.things(counted, voice.calling(player, _SOMEBODY))
            is_plain = owned.after == (f"{_SOMEBODY} owns",)
            return evolve(owned, after=(_OF_THE_LEADER,)) if is_plain else None
        case _:
            return None


def _everybodys(amounts: c.Builtin, voice: Voice) -> selections.Things | None:
    tracks = [each for each in amounts.arguments if isinstance(each, c.Track)]
    holders = {each.player.value for each in tracks if isinstance(each.player, c.Constant)}
    is_one_track = len({each.name for each in tracks}) == 1
    covers_all = len(amounts.arguments) == len(holders) == max(voice.rules.seats)
    return _units(tracks[0], voice) if is_one_track and covers_all else None


def _units(track: c.Track, voice: Voice) -> selections.Things | None:
    """None for a track such as "glow", which is not counted in ones."""
    name = values.name_of(track, voice)
    one = singular(name)
    return selections.Things(one, after=(_OF_THE_LEADER,)) if one != name else None
