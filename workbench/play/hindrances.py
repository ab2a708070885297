"""Why an action is not on offer for a piece, in a player's words."""

from collections.abc import Iterator
from contextlib import suppress

from attrs import frozen

from ...dsl.english import conditions
from ...dsl.english.component import made_lines
from ...dsl.english.context import IT, Context
from ...dsl.english.effects import effects_text
from ...dsl.english.inflect import capital, is_rough, sentence
from ...dsl.english.simplify import simple
from ...dsl.ir import nodes as c
from ...dsl.ir.builtins import MIRRORED
from ...dsl.ir.types import Player
from ...dsl.translation import Language
from ...dsl.translation.entries import ACTION
from ...interpreter.errors import PlayError
from ...interpreter.queries import Env, Piece, Position
from .names import amount_of
from .redact import sees

_NEEDS = "Needs: "


@frozen
class Hindrance:
    action: str
    piece: Piece
    text: str


def hindrances_in(worlds: list[Position], viewer: Player, language: Language) -> list[Hindrance]:
    """Only those that hold in both imagined games, since the others rest on what is hidden."""
    with suppress(PlayError):
        first, second = [dict.fromkeys(_of(world, viewer, language)) for world in worlds]
        return [each for each in first if each in second]
    return []


def _of(s: Position, viewer: Player, language: Language) -> Iterator[Hindrance]:
    for action, piece, need, given in s.unmet():
        if sees(s, viewer, piece):
            why = _Asker(s, viewer, language, piece).why_not(need, given)
            why = why or language.phrase("The rules do not allow it now.")
            verb = capital(language.word(action.name, ACTION))
            yield Hindrance(action.name, piece, f"{verb}: {why}")


@frozen
class _Asker:
    s: Position
    viewer: Player
    language: Language
    # What the action is about, which the sentence calls "it".
    piece: Piece

    def why_not(self, need: c.Expression, given: Env) -> str | None:
        """Of a condition that is false. None if the language has no plain sentence for it."""
        match need:
            case c.Builtin(name="and"):
                false = next(x for x in need.arguments if not self.s.evaluate(x, given))
                return self.why_not(false, given)
            case c.Builtin(name=">=" | ">", arguments=(c.Track() as track, least)):
                return self._lack(track, least, need.name, given) or self._said(need, given)
            case c.Builtin(name="<=" | "<", arguments=(least, c.Track() as track)):
                lack = self._lack(track, least, MIRRORED[need.name], given)
                return lack or self._said(need, given)
            case c.Builtin(name="fits", arguments=(piece, *_)):
                return self._needs_of(self.s.evaluate(piece, given))
            case c.Value():
                return self._false_value(need, given) or self._said(need, given)
            case _:
                return self._said(need, given)

    def _lack(self, track: c.Track, least: c.Expression, test: str, given: Env) -> str | None:
        s, declared = self.s, self.s.rules.tracks[track.name]
        if not (declared.shown and track.player and s.evaluate(track.player, given) == self.viewer):
            return None
        needed = amount_of(s.evaluate(least, given) + (test == ">"), declared, self.language)
        held = s.evaluate(track, given)
        return self.language.phrase("You need {amount} and have {n}.", amount=needed, n=held)

    def _needs_of(self, piece: Piece | None) -> str | None:
        if piece is None or not sees(self.s, self.viewer, piece):
            return None
        lines = made_lines(self.s.rules, self.s.placement(piece).component)
        line = next((x for x in lines if x.source == "needs" and x.is_plain), None)
        if line is None:
            return None
        language, clause = self.language, line.text.removeprefix(_NEEDS).removesuffix(".")
        if line.text.startswith(_NEEDS) and language.can_say(clause):
            return language.phrase("Only if {clause}.", clause=language.sentence(clause))
        # A piece with a `text:` has only that translated.
        return language.sentence(line.text) if language.can_say(line.text) else None

    def _false_value(self, use: c.Value, given: Env) -> str | None:
        """Either its own formula is false, or a modifier has made it so."""
        s, value = self.s, self.s.rules.values[use.name]
        arguments = (s.evaluate(x, given) for x in (use.piece, use.player, *use.arguments))
        inner: Env = dict(zip((c.SELF, c.OWNER, *value.parameters), arguments, strict=True))
        if not s.evaluate(value.body, inner):
            return self.why_not(value.body, inner)
        for cause in s.consulted(use, given).causes[-1:]:
            if cause.piece and sees(s, self.viewer, cause.piece):
                name = self.language.name(cause.title)
                return self.language.phrase("{piece} forbids it.", piece=name)
        return None

    def _said(self, need: c.Expression, given: Env) -> str | None:
        """That it does not hold, as a face would put it."""
        context = Context.of_a_face(self.s.rules, None, effects_text)
        for variable, value in given.items():
            if value is self.piece:
                context = context.calling(variable, IT)
            elif variable.type.base == "cell":
                context = context.calling(variable, "any space")
        if not context.can_say(need):
            return None
        clause = conditions.clause(simple(need, self.s.rules), context, holds=False)
        is_plain = not is_rough(clause) and self.language.can_say(sentence(clause))
        return self.language.sentence(sentence(clause)) if is_plain else None
