"""Who "you" is on a face, and how a phrase that speaks to "you" is turned to somebody else."""

from __future__ import annotations

import re
from collections.abc import Mapping

from attrs import Factory, frozen

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.types import Player
from .inflect import YOU, does, possessive, third_person

OPPONENT = "your opponent"
# A kind whose pieces belong to a player whom the rules play gives that player's name in this field.
OWNER_FIELD = "print_owner"
_MENTION = re.compile(r"\b(your opponent's|your opponent|yours|your|you)\b( \w+)?")
# After one of these, "you" is no subject.
_BEFORE_AN_OBJECT = re.compile(r"\b(?:to|from|for|of|by|than|with|against|costs?|gives?|pays?) $")


@frozen
class Voice:
    # What the piece's owner is called.
    owner: str = YOU
    # In a game of just two, what the other player is called.
    other: str | None = None
    seats: Mapping[Player, str] = Factory(dict[Player, str])

    @classmethod
    def of(cls, rules: r.Rules, component: r.Component | None) -> Voice:
        is_for_two = list(rules.seats) == [1, 2] or list(rules.seats) == [2]
        owner = component and component.printed(rules.vocabulary.spelling(OWNER_FIELD))
        if not (owner and isinstance(owner, str)):
            return cls(YOU, OPPONENT if is_for_two else None)
        automatic = [] if rules.automatic is None else list(c.walk(rules.automatic))
        seats = {each.value for each in automatic if isinstance(each, c.Constant)}
        for seat in (Player(1), Player(2)) if is_for_two else ():
            if seats in ({seat}, {(seat,)}):
                return cls(owner, YOU, {seat: owner, Player(3 - seat): YOU})
        return cls(owner, YOU if is_for_two else None)

    def opponent_of(self, player: str) -> str | None:
        return {self.owner: self.other, self.other: self.owner}.get(player) if self.other else None

    def seat(self, player: Player) -> str:
        return self.seats.get(player) or f"player {int(player)}"

    def is_automatic(self, player: str) -> bool:
        return player == self.owner != YOU

    def is_reader(self, player: str) -> bool:
        """Whether an order with no subject would be taken as this player's."""
        return player == self.owner == YOU

    def recalled(self, text: str, player: str) -> str:
        """Words that follow the player's name, with "they" in place of any more of it."""
        they = self._they(player)

        def recall(found: re.Match[str]) -> str:
            return possessive(they) if found[1] else does(they, found[2])

        name = rf"\b{re.escape(player)}(?:('s)| (owns|has|gains|loses|pays)\b)"
        return re.sub(name, recall, text) if player not in ("", YOU) else text

    def their(self, player: str) -> str:
        """Once they have been named."""
        return possessive(self._they(player))

    def is_addressed(self, phrase: str) -> bool:
        return _MENTION.search(phrase) is not None

    def turned(self, phrase: str, player: str, is_named: bool = False) -> str:
        """A phrase that speaks to "you", said of this player."""
        mentions = [player] if is_named else []

        def turn(found: re.Match[str]) -> str:
            word, after = found[1], found[2] or ""
            is_subject = bool(after) and not _BEFORE_AN_OBJECT.search(phrase[: found.start()])
            if word.startswith(OPPONENT):
                other = self.opponent_of(player) or f"{possessive(player)} opponent"
                if word != OPPONENT:
                    return possessive(other) + after
                return does(other, after[1:]) if is_subject else other + after
            who = self._they(player) if mentions else player
            mentions.append(player)
            if word == "yours":
                return (word if player == YOU else possessive(player)) + after
            if word == "your":
                return possessive(who) + after
            if is_subject and player != YOU:
                return does(who, third_person(after[1:]))
            return player + after

        return _MENTION.sub(turn, phrase)

    def done_by(self, player: str, instruction: str) -> str:
        """What follows the player's name: "draw your card" gives "draws their card"."""
        verb, space, rest = self.turned(instruction, player, is_named=True).partition(" ")
        return (verb if player == YOU else third_person(verb)) + space + rest

    def _they(self, player: str) -> str:
        return YOU if player == YOU else "it" if self.is_automatic(player) else "they"
