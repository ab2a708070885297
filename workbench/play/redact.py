"""Keeps back what a player may not know. All text about a game passes through here."""

import re
from collections import Counter
from collections.abc import Iterable

from attrs import evolve

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.format.unparse import quoted
from ...dsl.ir.types import Player
from ...dsl.syntax.ast import Definition
from ...interpreter.game import Moment
from ...interpreter.queries import Piece, Position, trace

HIDDEN = "a hidden piece"
_QUOTED = re.compile(r'"(?:[^"\\\n]|\\.)*"')


def sees(s: Position, viewer: Player, piece: Piece) -> bool:
    """With nobody as the viewer, the screen is everybody's, and shows what all can see.

    At the end the players show what they hold.
    """
    if s.over and s.zone_of(piece).owner:
        return True
    return all(s.sees(player, piece) for player in ([viewer] if viewer else s.players))


def may_name(s: Position, viewer: Player, piece: Piece) -> bool:
    """Whether the options of a choice name this piece. A deck is searched; a hand is not."""
    searched = s.zone_of(piece).declared.seen_by == "nobody"
    is_chooser = s.moves is not None and s.moves.player == viewer
    return sees(s, viewer, piece) or (searched and is_chooser)


def is_blind(s: Position, viewer: Player, picks: Iterable[object]) -> bool:
    """Whether any of the picks is a piece that the viewer may not be told."""
    return not all(may_name(s, viewer, pick) for pick in picks if isinstance(pick, Piece))


class Watch:
    """A position to work formulas out in, which notes whether one has read a secret."""

    def __init__(self, s: Position, viewer: Player) -> None:
        self._looks: list[Counter[str]] = []
        for player in () if s.over else [viewer] if viewer else s.players:
            s, looks = s.watched(player)
            self._looks.append(looks)
        self.position = s
        self._at_first = self._total()

    @property
    def has_peeked(self) -> bool:
        return self._total() > self._at_first

    def _total(self) -> int:
        return sum(looks.total() for looks in self._looks)


class Redactor:
    """What one player could tell during one moment of a game."""

    def __init__(self, moment: Moment, viewer: Player) -> None:
        self._witnesses = {viewer} if viewer else set(moment.position.players)
        self._components = {quoted(each.name) for each in moment.position.rules.components}
        positions = [each.position for each in (moment, moment.before) if each]
        entries = moment.trace.entries if moment.trace else ()
        passing = (x for x in entries if isinstance(x, trace.Moved | trace.Shown) and self.saw(x))
        self._seen = {(x, s.name_of(x)) for s in positions for x in s.out() if sees(s, viewer, x)}
        self._seen |= {(entry.piece, entry.name) for entry in passing}

    def saw(self, piece: trace.Moved | trace.Shown | trace.Carrier) -> bool:
        return self._witnesses <= piece.seen_by

    def knows(self, piece: Piece | None, name: str) -> bool:
        """Whether the player has seen this piece under this name. Another copy tells nothing."""
        return (piece, name) in self._seen

    def hides(self, cause: trace.Cause) -> bool:
        """Whether this is the rule of a piece that the player cannot see."""
        return cause.is_piece and not self.knows(cause.piece, cause.title)

    def over(self, text: str, said: Iterable[str] = ()) -> str:
        """The text without the names of unseen pieces, but for those that the player `said`."""
        secret = self._components - set(map(quoted, [*said, *(name for _, name in self._seen)]))
        return _QUOTED.sub(lambda name: HIDDEN if name[0] in secret else name[0], text)


def redacted(
    error: LudexError, moment: Moment, viewer: Player, said: Iterable[str] = ()
) -> LudexError:
    """An error as this player may read it."""
    redactor, s, said = Redactor(moment, viewer), moment.position, list(said)
    held = [
        s.rules.definitions[now.component.kind, now.component.name]
        for piece, now in s.out().items()
        if now.owner and not sees(s, viewer, piece)
    ]
    secrets = [item.span for each in held if isinstance(each, Definition) for item in each.items]

    def safe(found: Diagnostic) -> Diagnostic:
        at = found.span
        if at and any(x.source is at.source and x.start <= at.start < x.end for x in secrets):
            help = "`ludex simulate` plays with nothing hidden, and will say where"
            return Diagnostic(found.code, f"a rule of {HIDDEN} went wrong", None, help)
        lines = [redactor.over(line, said) for line in (found.help or "").splitlines()]
        # A line that begins with a piece goes on to quote its rule.
        help = "\n".join(HIDDEN if line.startswith(HIDDEN) else line for line in lines)
        return evolve(found, message=redactor.over(found.message, said), help=help or None)

    return type(error)(*map(safe, error.diagnostics))
