"""What the waiting decision asks of its player, in words."""

from ...dsl.english import meaning
from ...dsl.english.inflect import a
from ...dsl.english.lines import TEXT
from ...dsl.english.readings import remark_on
from ...dsl.ir import nodes as c
from ...dsl.ir.rules import Rule
from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import Player
from ...dsl.source import Span
from ...dsl.translation import Language, face_lines
from ...dsl.translation.entries import ACTION
from ...interpreter.queries import Move, Position
from .names import kind_name, listed
from .redact import sees


def prompt_of(s: Position, viewer: Player, language: Language) -> str:
    assert s.moves is not None
    more = language.phrase("{n} picks are left.", n=s.picks) if s.picks > 1 else ""
    may_stop = s.moves[-1] == Move(CHOOSE, (None,))
    stop = language.phrase("You may choose none.") * may_stop
    return " ".join(filter(None, [*_asked(s, viewer, language), more, stop]))


def _asked(s: Position, viewer: Player, language: Language) -> list[str]:
    choice, call = s.choice, s.calls[-1]
    assert choice is not None
    piece, what = call.cause and call.cause.piece, _what(s, choice, language)
    if piece and not sees(s, viewer, piece):
        return [f"{what}."]
    if own := remark_on(choice.span):
        return [language.text(own)]
    if piece:
        component = s.placement(piece).component
        lines = face_lines(s.rules, component, language)
        # Of a made text, only the rule that asks.
        says = (x.text for x in lines if x.source == TEXT or _is_at(x.source, call.span))
        name = language.name(component.name)
        return [language.phrase("{what} for {piece}.", what=what, piece=name), *says]
    about = language.text(meaning(call.span))
    if isinstance(choice, c.ChooseAction):
        return [about if about and call.is_step else f"{what}."]
    return [f"{what}.", about]


def _is_at(source: Rule | str, span: Span) -> bool:
    return not isinstance(source, str) and source.span == span


def _what(s: Position, choice: c.Choose | c.ChooseAction, language: Language) -> str:
    if isinstance(choice, c.ChooseAction):
        offered = dict.fromkeys(group.name for group in s.moves.groups) if s.moves else ()
        actions = listed((language.word(name, ACTION) for name in offered), language, either=True)
        return language.phrase("Choose an action: {actions}", actions=actions)
    name, type = choice.variable.name, choice.variable.type
    match type.base, [name] if name in s.rules.kinds else type.options:
        case "piece" | "name", [kind]:
            noun = kind_name(s.rules, kind, language)
        case "piece" | "name", _:
            return language.phrase("Choose a piece")
        case "player", _:
            return language.phrase("Choose a player")
        case "number", _:
            return language.phrase("Choose a number")
        case "cell" | "zone", _:
            return language.phrase("Choose a place")
        case _:
            return language.phrase("Choose one")
    return language.phrase("Choose {thing}", thing=a(noun) if language.is_english else noun)
