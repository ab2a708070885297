"""What a word means: alone (`glow`), or after a dot (`P1.glow`, `lantern.light`)."""

import re
from collections.abc import Container, Iterable

from ..diagnostics import Fix, either
from ..ir import builtins
from ..ir import nodes as c
from ..ir import types as t
from ..ir.rules import BOX
from ..ir.types import Player, Type
from ..modules.released import is_released
from ..source import Span
from ..syntax import ast as s
from .coerce import builtin, convert, local, mistake
from .scope import Scope

_SEAT = re.compile(r"P([0-9]{1,3})")
_LITERALS = {"true": (t.TRUTH, True), "false": (t.TRUTH, False), "none": (t.NONE, None)}


def resolve(name: s.Name, scope: Scope, hint: Type | None) -> c.Expression:
    """A word is, in this order: a variable, a word of the kind that is wanted here, a field of
    the candidate, a word of the game, a field of the rule's own piece, or a plain word. A
    built-in that came after the release is tried last, so it hides none of these."""
    text, span, vocabulary = name.text, name.span, scope.vocabulary
    wanted = (hint.item or hint) if hint else None
    if text in scope.locals:
        return local(span, scope.locals[text])
    if text in vocabulary.report.lost_words:
        return _unknown_word(name, scope, ())
    if wanted and wanted.base == "word" and text in (wanted.options or vocabulary.words):
        return c.Constant(span, Type("word", (text,)), text)
    if found := _bare(name, scope):
        return found
    if text in vocabulary.groups:
        words = vocabulary.groups[text]
        return c.Constant(span, t.list_of(Type("word", words)), words)
    if text not in vocabulary.words and (found := _bare_newcomer(name, scope)):
        return found
    if wanted and wanted.base == "word" and wanted.options:
        return _not_an_option(name, wanted, scope)
    # Variables are often named after kinds, so here it is the variable that is misspelt.
    wants_a_word = wanted is not None and wanted.base == "word"
    if (
        text in vocabulary.kinds
        and not wants_a_word
        and scope.locals
        and vocabulary.closest(text, scope.locals)
    ):
        return _unknown_word(name, scope, scope.locals)
    if text in vocabulary.words:
        return c.Constant(span, Type("word", (text,)), text)
    return _unknown(name, scope)


def _bare(name: s.Name, scope: Scope) -> c.Expression | None:
    text, span, vocabulary = name.text, name.span, scope.vocabulary
    if text in _LITERALS:
        return c.Constant(span, *_LITERALS[text])
    if text == "owner":
        return scope.player(span)
    if text == "self" and scope.kinds is not None:
        return scope.piece(span)
    if seat := seat_of(name, scope):
        return c.Constant(span, t.PLAYER, seat)
    for candidate in scope.candidates:
        if found := _attribute(local(span, candidate), name, span, scope):
            return found
    if text == BOX:
        return c.Zone(span, t.ZONE, BOX, None)
    if text in vocabulary.settings:
        return c.Setting(span, vocabulary.settings[text], text)
    if found := _of_player(scope.player(span), name, span, scope, bare=True):
        return found
    return _attribute(scope.piece(span), name, span, scope) if scope.kinds is not None else None


def _bare_newcomer(name: s.Name, scope: Scope) -> c.Expression | None:
    text, span = scope.vocabulary.original(name.text), name.span
    for candidate in scope.candidates:
        if found := _property(local(span, candidate), text, span):
            return found
    if found := _built_in_word(scope.player(span), text, span, bare=True):
        return found
    return _property(scope.piece(span), text, span) if scope.kinds is not None else None


def _property(subject: c.Expression, name: str, span: Span) -> c.Expression | None:
    if subject.type.base == "name":
        subject = convert(subject, t.PIECE) or subject
    word = builtins.PROPERTIES.get(subject.type.base, {}).get(name)
    return word and builtin(span, word.type, f".{name}", subject)


def _built_in_word(player: c.Expression, name: str, span: Span, bare: bool) -> c.Expression | None:
    word = builtins.WORDS.get(name)
    if word and word.personal:
        return builtin(span, word.type, name, player)
    return builtin(span, word.type, name) if word and bare else None


def as_name(node: s.Expression) -> s.Name:
    """Where only a name will do, anything else is taken for one that nothing declares."""
    return node if isinstance(node, s.Name) else s.Name(node.span, node.span.text)


def track_name(node: s.Expression, scope: Scope) -> c.Expression:
    """A track that is named, not read."""
    name, tracks = as_name(node), scope.vocabulary.tracks
    if name.text not in tracks:
        scope.vocabulary.unknown("track", name, tracks.written)
    return c.Constant(node.span, t.TEXT, name.text)


def seat_of(name: s.Name, scope: Scope) -> Player | None:
    found = _SEAT.fullmatch(name.text)
    if found and not 1 <= int(found[1]) <= scope.vocabulary.most_players:
        most = scope.vocabulary.most_players
        scope.error(
            "unknown-name", f"there is no {name.text}: the players are P1 to P{most}", name.span
        )
        return Player(1)
    return Player(found[1]) if found else None


def member(subject: c.Expression, name: s.Name, span: Span, scope: Scope) -> c.Expression:
    if subject.type.base == "name":
        subject = scope.fit(subject, t.PIECE)
    if subject.type.base == "unknown":
        return mistake(span)
    if subject.type == t.PLAYER and (found := _of_player(subject, name, span, scope, bare=False)):
        return found
    if found := _attribute(subject, name, span, scope):
        return found
    text = scope.vocabulary.original(name.text)
    if found := _property(subject, text, span):
        return found
    if subject.type == t.PLAYER and (found := _built_in_word(subject, text, span, bare=False)):
        return found
    message = f'`{subject.span.text}` is {subject.type}, which has no "{name.text}"'
    known = attributes(subject.type, scope)
    known += scope.vocabulary.steps if subject.type == t.PLAYER else ()
    if help := _other_way(subject, name.text, scope):
        return scope.error("unknown-name", message, name.span, help)
    scope.vocabulary.suggest(name.text, message, name.span, known)
    return mistake(span)


def _other_way(subject: c.Expression, name: str, scope: Scope) -> str | None:
    """How to reach a word that exists, but not after this subject."""
    written, item = subject.span.text, subject.type.item
    is_personal = name in scope.vocabulary.tracks
    if subject.type.base == "piece" and is_personal:
        return f"for its owner's, write {written}.owner.{name}"
    if item and name in attributes(item, scope):
        return f"take them one at a time: for x in {written}: x.{name} ..."
    if item and item.base == "piece" and is_personal:
        return f"take the players one at a time: for x in players where it != owner: x.{name} ..."
    return None


def attributes(type: Type, scope: Scope) -> list[str]:
    """The words that can follow a dot after a value of this type."""
    vocabulary = scope.vocabulary
    properties = [vocabulary.spelling(name) for name in builtins.PROPERTIES.get(type.base, ())]
    names: list[str] = []
    if type == t.PLAYER:
        declared = (vocabulary.tracks, vocabulary.zones, vocabulary.values)
        personal = (vocabulary.spelling(n) for n, word in builtins.WORDS.items() if word.personal)
        names = [*(name for lazy in declared for name in lazy.written), *personal]
    elif type.base == "piece":
        names = [*vocabulary.fields_of(type.options), *vocabulary.counters]
    vocabulary.budget.look_through(len(names))
    return [*names, *properties]


def _attribute(
    subject: c.Expression, name: s.Name, span: Span, scope: Scope
) -> c.Expression | None:
    """What is printed on, or marked against, the subject itself."""
    text, type, vocabulary = name.text, subject.type, scope.vocabulary
    if type.base == "name" and (piece := convert(subject, t.PIECE)):
        return _attribute(piece, name, span, scope)
    if type == t.PLAYER and text in vocabulary.tracks:
        track = vocabulary.tracks.get(text, span)
        return c.Track(span, track.type, text, subject) if track and not track.shared else None
    if is_released(type.base, text) and (found := _property(subject, text, span)):
        return found
    if type.base != "piece":
        return None
    if text in vocabulary.counters:
        return c.Counter(span, vocabulary.counters[text], text, subject)
    if field := vocabulary.fields_of(type.options).get(text):
        return c.Field(span, field, text, subject, scope.player(span))
    return None


def _of_player(
    player: c.Expression, name: s.Name, span: Span, scope: Scope, bare: bool
) -> c.Expression | None:
    text, vocabulary = name.text, scope.vocabulary
    if is_released("word", text):
        return _built_in_word(player, text, span, bare)
    if text in vocabulary.values:
        return value(name, player, (), span, scope)
    if text in vocabulary.tracks:
        if (track := vocabulary.tracks.get(text, span)) is None:
            return mistake(span)
        found, shared = (
            c.Track(span, track.type, text, None if track.shared else player),
            track.shared,
        )
    elif text in vocabulary.zones:
        if (zone := vocabulary.zones.get(text, span)) is None:
            return mistake(span)
        type = Type("zone", zone.holds)
        found, shared = c.Zone(span, type, text, None if zone.shared else player), zone.shared
    else:
        return None
    if shared and not bare:
        return scope.error(
            "wrong-type", f"{text} belongs to no player", span, f"write {text} alone"
        )
    return found


def value(
    name: s.Name,
    player: c.Expression,
    arguments: tuple[c.Expression, ...],
    span: Span,
    scope: Scope,
) -> c.Expression:
    declared = scope.vocabulary.values.get(name.text, name.span)
    if declared is None or not takes(name, declared.parameters, len(arguments), span, scope):
        return mistake(span)
    return c.Value(span, declared.body.type, name.text, scope.piece(span), player, arguments)


def takes(
    name: s.Name, parameters: tuple[c.Variable, ...], given: int, span: Span, scope: Scope
) -> bool:
    """Whether `given` is the right number of arguments; if not, says how to write them."""
    if given != len(parameters):
        usage = f"({', '.join(parameter.name for parameter in parameters)})" if parameters else ""
        amount = "few" if given < len(parameters) else "many"
        message = f"{name.text} is given too {amount} things"
        scope.error("wrong-arguments", message, span, f"write {name.text}{usage}")
    return given == len(parameters)


def is_visible(name: str, scope: Scope) -> bool:
    vocabulary = scope.vocabulary
    # Nearly every name is one of these, which saves listing the rest.
    usual: list[Container[str]] = [
        vocabulary.tracks,
        vocabulary.values,
        vocabulary.zones,
        scope.locals,
        builtins.WORDS,
    ]
    if scope.kinds is not None:
        usual += [vocabulary.counters, vocabulary.fields_of(scope.kinds)]
    return any(name in names for names in usual) or name in visible(scope)


def visible(scope: Scope) -> list[str]:
    """Every word that could stand alone here."""
    vocabulary = scope.vocabulary
    subjects = [candidate.type for candidate in scope.candidates]
    if scope.kinds is not None:
        subjects.append(Type("piece", scope.kinds))
    names = [
        *scope.locals,
        *map(vocabulary.spelling, builtins.WORDS),
        *attributes(t.PLAYER, scope),
        *(name for type in subjects for name in attributes(type, scope)),
        *vocabulary.settings,
        *vocabulary.groups,
        *vocabulary.words,
        *_LITERALS,
        *(f"P{seat + 1}" for seat in range(vocabulary.most_players)),
        "owner",
        "self",
        BOX,
    ]
    vocabulary.budget.look_through(len(names))
    return names


def _not_an_option(name: s.Name, wanted: Type, scope: Scope) -> c.Expression:
    if set(wanted.options) >= scope.vocabulary.tags.keys() and scope.vocabulary.tags:
        unknown_tag(name, scope)
    else:
        message = f'"{name.text}" is not {wanted}'
        known = [*wanted.options, *scope.locals, "none"]
        help = f"use {either(wanted.options)}"
        scope.vocabulary.suggest(
            name.text, message, name.span, known, otherwise=help, is_option=True
        )
    return mistake(name.span)


def unknown_tag(name: s.Name, scope: Scope) -> None:
    vocabulary = scope.vocabulary
    vocabulary.suggest(
        name.text,
        f'{vocabulary.game} has no tag called "{name.text}"',
        name.span,
        [*vocabulary.tags, *vocabulary.kinds, *vocabulary.groups, *scope.locals],
        otherwise=f"for a new tag, add the line `tag {name.text}`",
    )


def _unknown(name: s.Name, scope: Scope) -> c.Expression:
    text, vocabulary = name.text, scope.vocabulary
    if text == "self":
        return scope.error("misplaced", "there is no piece here for `self` to mean", name.span)
    if text == "it":
        return scope.error(
            "misplaced", "`it` means something only after where, by or per", name.span
        )
    if text in vocabulary.steps:
        return scope.error("wrong-type", f"{text} is a step, but this needs a value", name.span)
    if vocabulary.original(text) in builtins.PROPERTIES["player"]:
        message, fix = f'"{text}" goes after a player', Fix(name.span, f"owner.{text}")
        vocabulary.report.error("unknown-name", message, name.span, f"write owner.{text}", fix)
        return mistake(name.span)
    if text in vocabulary.components and text.casefold() not in visible(scope):
        message, fix = "a component's name goes in quotes", Fix(name.span, f'"{text}"')
        vocabulary.report.error("unknown-name", message, name.span, f'write "{text}"', fix)
        return mistake(name.span)
    return _unknown_word(name, scope, visible(scope))


def _unknown_word(name: s.Name, scope: Scope, known: Iterable[str]) -> c.Expression:
    scope.vocabulary.unknown("word", name, known)
    return mistake(name.span)
