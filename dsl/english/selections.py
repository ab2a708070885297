"""Selections and other lists, as noun phrases."""

from __future__ import annotations

import re

from attrs import evolve

from ..ir import nodes as c
from ..ir.equality import structure
from ..ir.nodes import Variable
from ..ir.phrases import NOUN
from ..ir.types import Type
from ..syntax import ast as s
from . import conditions, nouns, phrases, values
from .context import IT, THIS, Context, remembered
from .inflect import YOU, does, plural, rough, spaced, third_person
from .noun_phrase import IN_PLAY, Holder, Things
from .simplify import mentions, substituted

_HELD = re.compile(r"(\w+(?: \w+)?) (owns?|have|has)(?: |$)(with .*|$)")
_SURFACE = re.compile(r"\b(?:board|table|track|map|mat|display)$")


def selection_of(node: c.Expression, context: Context) -> Things:
    plain = Things(context.noun(node.type.item or node.type))
    if found := known(node, plain, context):
        return found
    match node:
        case c.Builtin(name="as_list", arguments=[only]):
            return evolve(plain, name=values.value(only, context))
        case c.Each(function="sorted"):
            plain = Things(selection_of(node.source, context).short)
        case _:
            pass
    name = values.value(node, context)
    is_a_whole = isinstance(node, c.Local | c.Field) and not name.startswith("those ")
    qualifier = f"{'in' if is_a_whole else 'among'} {name}"
    is_worked_out = isinstance(node, c.Each) or (isinstance(node, c.Builtin) and node.name != "[]")
    return plain.that(rough(qualifier) if is_worked_out and name.count(" ") > 8 else qualifier)


@remembered
def known(node: c.Expression, plain: Things, context: Context) -> Things | None:
    """None for a list that has no better description than its own name."""
    match node:
        case c.Constant() if any(node.value == words for words in context.rules.groups.values()):
            return plain
        case c.Each(function="where", bodies=(test,)):
            found, rest = narrowed(selection_of(node.source, context), node.variable, test, context)
            return such_that(found, node.variable, rest, context)
        case c.Each(function="list", bodies=(body,)) if _only_converts(body, node.variable):
            return selection_of(node.source, context)
        case c.Each(function="list", bodies=(c.Field() as field,)) if c.is_variable(
            field.piece, node.variable
        ):
            among = selection_of(node.source, context)
            return Things(nouns.of_field(context.rules, field.name)).that(f"on {among.all}")
        case c.Each(function="joined", bodies=(body,)) if mentions(node.variable, body) == 1:
            # Said in its place, or "that piece" would come before the piece that it means.
            return known(
                body, plain, context.calling(node.variable, selection_of(node.source, context).each)
            )
        case c.Track():
            return _named_for_them(node, plain, context)
        case c.Field() if nouns.of_field(context.rules, node.name) == plural(plain.noun):
            return plain.that(f"on {values.value(node.piece, context)}")
        case c.Value():
            before, noun, after = values.phrase_of(node, context).partition(NOUN)
            if not noun:
                return None
            # The value's type may say only "piece" where its body knows of which kind.
            body = context.rules.values[node.name].body
            held = selection_of(body, context).short if plain.noun == nouns.PIECE else plain.noun
            return _between(before.strip(), held, after.strip(" ,"))
        case c.Builtin():
            return _built_in(node, plain, context)
        case c.Each():
            return phrases.selection(node, plain, context)
        case _:
            return None


def inside(zone: c.Expression, context: Context) -> str:
    name = values.value(zone, context)
    return f"{'on' if _SURFACE.search(name) else 'in'} {name}"


def _between(before: str, noun: str, after: str) -> Things:
    holder = None
    if held := _HELD.match(after):
        holder, after = (
            Holder(held[1], third_person(held[2]) if held[1] == YOU else held[2]),
            held[3],
        )
    return Things(noun, (before,) if before else (), holder=holder, after=(after,) if after else ())


def _built_in(node: c.Builtin, plain: Things, context: Context) -> Things | None:
    def word() -> str:
        return values.value(node.arguments[0], context)

    match node.name:
        case "own":
            return plain.held_by(word(), "owns")
        case "rival":
            return _not_owned_by(word(), evolve(plain, is_owned=True), context)
        case "every":
            return evolve(plain.that(IN_PLAY), is_owned=True)
        case "neighbours" if word() == THIS:
            return plain.being("adjacent")
        case "contents":
            return _contents(node.arguments[0], plain, context)
        case "spaces":
            return (
                plain.being("free")
                .that(inside(node.arguments[0], context))
                .that(f"that {values.value(node.arguments[1], context)} can fill")
            )
        case "joined":
            return _either(*(selection_of(side, context) for side in node.arguments))
        case _:
            return phrases.selection(node, plain, context)


def _contents(zone: c.Expression, plain: Things, context: Context) -> Things:
    if plain.noun == nouns.PIECE and zone.type.options:
        plain = evolve(plain, noun=context.noun(Type("piece", zone.type.options)))
    named = _named_for_them(zone, plain, context) if isinstance(zone, c.Zone) else None
    return named or plain.that(inside(zone, context))


def _named_for_them(place: c.Zone | c.Track, plain: Things, context: Context) -> Things | None:
    """One called "lit lanterns" says what it holds."""
    *adjectives, held = values.name_of(place, context).split()
    *more, noun = plain.noun.split()
    if held != plural(noun):
        return None
    found = _between(" ".join(word for word in adjectives if word not in more), plain.noun, "")
    return found.held_by(values.value(place.player, context), "has") if place.player else found


def _either(left: Things, right: Things) -> Things | None:
    # Of two piles of one kind, it hardly matters that only one has copies left out.
    right = evolve(right, before=tuple(x for x in right.before if x != "different"))
    if evolve(left, after=()) == evolve(right, after=()) and left.after and right.after:
        return evolve(left, after=(*left.after, "or", *right.after))
    if left.sorts and right.sorts and evolve(left, sorts=()) == evolve(right, sorts=()):
        return evolve(left, sorts=left.sorts + right.sorts)
    return None


def _not_owned_by(player: str, found: Things, context: Context) -> Things:
    other = context.voice.opponent_of(player) or ("an opponent" if player == YOU else None)
    if other and found.is_owned:
        return found.held_by(other, "owns")
    return found.that(f"{does(player, 'does')} not own")


def narrowed(
    found: Things, variable: Variable, test: c.Expression | None, context: Context
) -> tuple[Things, list[c.Expression]]:
    """The things for which the test holds, and the parts of it that no adjective could say."""
    rest: list[c.Expression] = []
    for part in c.conjuncts(test):
        if narrower := _narrowed_by(part, found, variable, context):
            found = narrower
        else:
            rest.append(part)
    return found, rest


def _narrowed_by(
    test: c.Expression, found: Things, variable: Variable, context: Context
) -> Things | None:
    match test:
        case c.Tagged() if c.is_variable(test.piece, variable):
            return None if found.sorts else tagged(found, test, context)
        case c.Counter() if c.is_variable(test.piece, variable) and test.name.endswith("ed"):
            return found.being(spaced(test.name))
        case c.Builtin(name=".face_down", arguments=[piece]) if c.is_variable(piece, variable):
            return found.being("face-down")
        case c.Builtin(name="not", arguments=[c.Builtin(name=".face_down", arguments=[piece])]):
            return found.being("face-up") if c.is_variable(piece, variable) else None
        case c.Builtin(arguments=[left, right]):
            if leading := _leading(test, found, variable, context):
                return leading
            if test.name in ("==", "!=") and variable not in c.variables(left):
                left, right = right, left
            if variable in c.variables(right) or not context.can_say(right):
                return None
            if c.is_variable(left, variable):
                return _itself(test.name, right, found, context)
            is_its = c.variables(*c.children(left)[:1]) == {variable} and _is_direct(left)
            return _its(left, test.name, right, found, context) if is_its else None
        case _:
            return None


def _is_direct(own: c.Expression) -> bool:
    """Whether it is asked of a variable, or of the variable's cell."""
    holder = c.children(own)[0]
    return isinstance(holder, c.Local) or (isinstance(holder, c.Builtin) and holder.name == ".cell")


def _leading(test: c.Builtin, found: Things, variable: Variable, context: Context) -> Things | None:
    """`it.glow == max(x.glow for x in players)`, where the players are those in question."""
    match test.name, test.arguments:
        case "==", [own, c.Each(function="max" | "min", bodies=[body]) as top] if (
            selection_of(top.source, context) == found
        ):
            alike = substituted(body, {top.variable: c.Local(own.span, variable.type, variable)})
            if structure(alike) == structure(own):
                most = values.extreme(own, top.function == "min", context.looking_at(variable))
                return found.that(f"with {most}")
            return None
        case _:
            return None


def _itself(operator: str, other: c.Expression, found: Things, context: Context) -> Things | None:
    """The candidate is compared with something."""
    name = values.value(other, context)
    match operator:
        case "has_tag" if isinstance(other, c.Constant):
            bearers = nouns.of_bearers(context.rules, [other.value]) or found.noun
            return None if found.sorts else _sorts(found, [other.value], bearers, context)
        case "has_tag":
            return evolve(found, after=(f"of {name}", *found.after))
        case "!=" if values.is_nothing(other):
            return found
        case "!=" if found == Things("player") and context.voice.opponent_of(name):
            return evolve(found.being("other"), name=context.voice.opponent_of(name))
        case "!=" if name in (THIS, context.voice.owner):
            return found.being("other")
        case "in" if not (found.before or found.after or found.holder):
            among = known(other, Things(found.noun), context)
            if among and found.sorts:
                sorts = {"noun": found.noun, "sorts_are_nouns": found.sorts_are_nouns}
                return None if among.sorts else evolve(among, sorts=found.sorts, **sorts)
            return among
        case _:
            return None


def _its(
    own: c.Expression, operator: str, other: c.Expression, found: Things, context: Context
) -> Things | None:
    """Something of the candidate's is compared with something."""
    is_same, name = operator == "==", values.value(other, context)
    match own, other:
        case c.Builtin(name="distance", arguments=[_, to]), c.Constant(value=most) if operator in (
            "<=",
            "<",
        ) and context.can_say(to):
            steps = Things("space").counted(most - (operator == "<"))
            return found.that(f"within {steps} of {values.value(to, context)}")
        case _ if operator not in ("==", "!="):
            return None
        case c.Builtin(name=".name"), c.Builtin(name=".name", arguments=[piece]):
            like = "the same name as" if is_same else "a different name from"
            return found.that(f"with {like} {values.value(piece, context)}")
        case c.Builtin(name=".name"), _:
            return found.that(f"{'called' if is_same else 'other than'} {name}")
        case c.Builtin(name=".owner"), _ if not found.holder:
            return found.held_by(name, "owns") if is_same else _not_owned_by(name, found, context)
        case c.Field(), _ if values.is_nothing(other):
            kinds = nouns.kinds_with(context.rules, [own.name])
            if found.noun == nouns.PIECE and len(kinds) == 1 and not is_same:
                found = evolve(found, noun=nouns.of_kind(context.rules, kinds[0]))
            return found.that(f"with {values.some(own, not is_same, context)}")
        case _:
            return None


def tagged(found: Things, test: c.Tagged, context: Context) -> Things:
    """Tags are named as they were written: a group by its own name, and in the author's order."""
    match s.expression_at(test.span, context.rules.files):
        case s.Selection(tags=words) | s.Is(tags=tuple() as words):
            written = [word.text for word in words]
        case _:
            written = []
    tags = set(test.tags)
    names: list[str] = []
    for word in reversed(written):
        members = set(context.rules.groups.get(word, (word,)))
        if members and members <= tags:
            tags -= members
            names.insert(0, word)
    noun = nouns.of_bearers(context.rules, test.tags) or found.noun
    return _sorts(found, [*names, *sorted(tags)], noun, context)


def _sorts(found: Things, names: list[str], noun: str, context: Context) -> Things:
    rules = context.rules
    are_nouns = [name in rules.kinds or name in rules.groups for name in names]
    sorts = (
        nouns.of_kind(rules, name) if is_noun else spaced(name) + f" {noun}" * any(are_nouns)
        for name, is_noun in zip(names, are_nouns, strict=True)
    )
    return evolve(found, noun=noun, sorts=tuple(sorts), sorts_are_nouns=any(are_nouns))


def such_that(
    found: Things, variable: Variable, tests: list[c.Expression], context: Context
) -> Things:
    inner = context.looking_at(variable)
    who = "who" if variable.type.base == "player" else "that"
    clauses = [_relative(conditions.part_of("and", test, inner), who) for test in tests]
    return found.that(" and ".join(clauses)) if clauses else found


def _relative(clause: str, who: str) -> str:
    """A clause about "it", as what follows the noun."""
    its = re.findall(r"\bits?\b", clause)
    if beside := re.fullmatch(r"there is (an? [^,]*) next to it", clause):
        return f"next to {beside[1]}"
    if around := re.fullmatch(r"there (?:is|are) ([^,]* next to it)", clause):
        return f"with {around[1]}"
    if on := re.fullmatch(r"there is (an? [^,]*) of it\b([^,]*)", clause):
        return f"found on {on[1]}{on[2]}"
    if yours := re.fullmatch(r"your ([^,]*) for it ([^,]*)", clause):
        return f"whose {yours[1]} for you {yours[2]}"
    if IT not in its[1:] and (found := re.match(r"(it has|its|it) (?!not )", clause)):
        start = {"it has": "with", "its": "whose", IT: who}[found[1]]
        return f"{start} {clause[found.end() :]}"
    if its == [IT] and (found := re.fullmatch(r"(this is|.* is) in it", clause)):
        return f"that {found[1]} in"
    return f"for which {clause}" if its else rough(f"if {clause}")


def _only_converts(body: c.Expression, variable: Variable) -> bool:
    converts = isinstance(body, c.Builtin) and body.name in ("find", ".name")
    return c.is_variable(
        body.arguments[0] if converts and isinstance(body, c.Builtin) else body, variable
    )
