"""Selections and other lists, as noun phrases that can be counted, picked from or gone through."""

from __future__ import annotations

import re
from collections.abc import Iterable

from attrs import evolve, frozen

from ..ir import nodes as c
from ..ir.nodes import Variable
from ..ir.types import Type
from . import conditions, values
from .context import IT, THIS, Voice, remembered
from .inflect import YOU, a, does, listed, plural, spaced

# In a value's phrase, where the noun goes: `Reads: open ...`
NOUN = "..."
_SINGULAR_VERB = re.compile(r"(?<= that )(?:is|has|does|belongs|lacks|raises|lowers)\b")


@frozen
class Things:
    """before + sorts + noun + after: "adjacent", "amber" or "jade", "lantern", "you own"."""

    noun: str
    before: tuple[str, ...] = ()
    sorts: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    # Sorts that are nouns themselves, such as kinds, need no other.
    sorts_are_nouns: bool = False

    @property
    def one(self) -> str:
        return self._phrase(self.sorts if self.sorts_are_nouns else self._sorted(self.noun))

    @property
    def many(self) -> str:
        nouns = map(plural, self.sorts) if self.sorts_are_nouns else self._sorted(plural(self.noun))
        return _SINGULAR_VERB.sub(lambda verb: does(YOU, verb[0])[4:], self._phrase(nouns))

    @property
    def each(self) -> str:
        # "Each adjacent jade" reads well, as "each jade" alone does not.
        return "each " + (self._phrase(self.sorts) if self.before and self.sorts else self.one)

    @property
    def any(self) -> str:
        return a(self.one)

    @property
    def all(self) -> str:
        return "the " + self.many

    @property
    def short(self) -> str:
        """The noun by which one of them is recalled."""
        return self.sorts[0] if self.sorts_are_nouns and len(self.sorts) == 1 else self.noun

    def counted(self, number: str) -> str:
        return f"{number} {self.one if number == '1' else self.many}"

    def that(self, qualifier: str) -> Things:
        return evolve(self, after=(*self.after, qualifier))

    def being(self, adjective: str) -> Things:
        return evolve(self, before=(adjective, *self.before))

    def _sorted(self, noun: str) -> list[str]:
        return [f"{listed(self.sorts, 'or')} {noun}" if self.sorts else noun]

    def _phrase(self, nouns: Iterable[str]) -> str:
        return " ".join([*self.before, listed(nouns, "or"), *self.after])


def things(node: c.Expression, voice: Voice) -> Things:
    plain = Things(voice.noun(node.type.item or node.type))
    if isinstance(node, c.Each) and node.function == "sorted":
        plain = Things(things(node.source, voice).short)
    among = "in" if isinstance(node, c.Local | c.Field) else "among"
    return known(node, plain, voice) or plain.that(f"{among} {values.value(node, voice)}")


@remembered
def known(node: c.Expression, plain: Things, voice: Voice) -> Things | None:
    """None for a list that has no better description than its own name."""
    match node:
        case c.Each(function="where", bodies=(test,)):
            found, rest = narrowed(things(node.source, voice), node.variable, test, voice)
            return _such_that(found, node.variable, rest, voice)
        case c.Each(function="list", bodies=(body,)) if _only_converts(body, node.variable):
            return things(node.source, voice)
        case c.Each(function="top"):
            among = things(node.source, voice)
            return among.that(f"with {values.extremes(node, voice)}")
        case c.Field() if node.name == plural(plain.noun):
            return plain.that(f"on {values.value(node.piece, voice)}")
        case c.Value():
            if body := voice.spelt_out(node):
                return known(body, plain, voice)
            before, noun, after = values.phrase_of(node, voice).partition(NOUN)
            if not noun:
                return None
            # The value's type may say only "piece" where its body knows of which kind.
            body = voice.rules.values[node.name].body
            held = things(body, voice).short if plain.noun == "piece" else plain.noun
            return _between(before.strip(), held, after.strip(" ,"))
        case c.Builtin():
            return _built_in(node, plain, voice)
        case _:
            return None


def _between(before: str, noun: str, after: str) -> Things:
    return Things(noun, (before,) if before else (), after=(after,) if after else ())


def _built_in(node: c.Builtin, plain: Things, voice: Voice) -> Things | None:
    def word(place: int = 0) -> str:
        return values.value(node.arguments[place], voice)

    match node.name:
        case "own":
            return plain.that(does(word(), "owns"))
        case "rival":
            return plain.that("an opponent owns" if word() == YOU else f"{word()} does not own")
        case "every":
            return plain.that("in play")
        case "players":
            return plain
        case "winners":
            return Things("winner")
        case "contents" if word().startswith("the ") and word().endswith(f" {plural(plain.noun)}"):
            # A zone called "the lit lanterns" says what it holds.
            return _between(" ".join(word().split()[1:-1]), plain.noun, "")
        case "contents":
            return plain.that(f"in {word()}")
        case "neighbours":
            return plain.being("adjacent") if word() == THIS else plain.that(f"next to {word()}")
        case "beside":
            return plain.that(f"next to {word()}")
        case "uncovered":
            held = voice.noun(Type("piece", node.arguments[0].type.options))
            return Things(held, ("uncovered",), after=(f"in {word()}",))
        case "gaps":
            return Things("place", ("empty",), after=(f"in {word()}",))
        case "spaces":
            return plain.that(f"of {word()} that {word(1)} can fill")
        case "..":
            return plain.that(f"from {word()} to {word(1)}")
        case "distinct":
            return things(node.arguments[0], voice).being("different")
        case "groups" | "lines":
            shape = Things("group", ("connected",)) if node.name == "groups" else Things("line")
            return shape.that(f"of {things(node.arguments[0], voice).many}")
        case "without":
            return things(node.arguments[0], voice).that(f"other than {word(1)}")
        case "joined" if all(map(_is_a_zones_contents, node.arguments)):
            zones = (values.value(c.children(side)[0], voice) for side in node.arguments)
            return plain.that(" or ".join(f"in {zone}" for zone in zones))
        case "joined":
            left, right = (things(side, voice) for side in node.arguments)
            # Of two piles of one kind, it hardly matters that only one has copies left out.
            right = evolve(right, before=tuple(x for x in right.before if x != "different"))
            if evolve(left, after=()) == evolve(right, after=()) and left.after and right.after:
                return evolve(left, after=(*left.after, "or", *right.after))
            return None
        case _:
            return None


def _is_a_zones_contents(node: c.Expression) -> bool:
    return isinstance(node, c.Builtin) and node.name == "contents"


def narrowed(
    found: Things, variable: Variable, test: c.Expression | None, voice: Voice
) -> tuple[Things, list[c.Expression]]:
    """The things for which the test holds, and the parts of it that no adjective could say."""
    rest: list[c.Expression] = []
    for part in c.conjuncts(test):
        if narrower := _narrowed_by(part, found, variable, voice):
            found = narrower
        else:
            rest.append(part)
    return found, rest


def _narrowed_by(
    test: c.Expression, found: Things, variable: Variable, voice: Voice
) -> Things | None:
    if isinstance(test, c.Tagged) and c.is_variable(test.piece, variable) and not found.sorts:
        return tagged(found, test, voice)
    if not (isinstance(test, c.Builtin) and len(test.arguments) == 2):
        return None
    left, right = test.arguments
    if variable in c.variables(right) or not voice.can_say(right):
        return None
    match test.name, left:
        case "has_tag", _ if c.is_variable(left, variable) and isinstance(right, c.Constant):
            bearers = voice.bearers([right.value]) or found.noun
            return None if found.sorts else _sorts(found, [right.value], bearers, voice)
        case "!=", _ if c.is_variable(left, variable) and values.value(right, voice) in (THIS, YOU):
            return found.being("other")
        case "in", _ if c.is_variable(left, variable) and not found.before + found.after:
            among = known(right, Things(found.noun), voice)
            if among and found.sorts:
                return (
                    None if among.sorts else evolve(found, before=among.before, after=among.after)
                )
            return among
        case "==" | "!=", c.Builtin(name=".name", arguments=(piece,)) if c.is_variable(
            piece, variable
        ):
            if isinstance(right, c.Builtin) and right.name == ".name":
                like = "named like" if test.name == "==" else "not named like"
                return found.that(f"{like} {values.value(right.arguments[0], voice)}")
            called = "called" if test.name == "==" else "other than"
            return found.that(f"{called} {values.value(right, voice)}")
        case "==", c.Builtin(name=".owner", arguments=(piece,)) if c.is_variable(piece, variable):
            return found.that(does(values.value(right, voice), "owns"))
        case "!=", c.Builtin(name=".owner", arguments=(piece,)) if c.is_variable(piece, variable):
            return found.that(f"{does(values.value(right, voice), 'does')} not own")
        case _:
            return None


def tagged(found: Things, test: c.Tagged, voice: Voice) -> Things:
    """Tags are named as they were written: a group by its own name, and in the author's order."""
    written = re.findall(r"\w+", test.span.text)
    tags = set(test.tags)
    names: list[str] = []
    for word in reversed(written):
        members = set(voice.rules.groups.get(word, (word,)))
        if members and members <= tags:
            tags -= members
            names.insert(0, word)
    return _sorts(found, [*names, *sorted(tags)], voice.bearers(test.tags) or found.noun, voice)


def _sorts(found: Things, names: list[str], noun: str, voice: Voice) -> Things:
    are_nouns = any(name in voice.rules.kinds or name in voice.rules.groups for name in names)
    return evolve(found, noun=noun, sorts=tuple(map(spaced, names)), sorts_are_nouns=are_nouns)


def _such_that(
    found: Things, variable: Variable, tests: list[c.Expression], voice: Voice
) -> Things:
    inner = voice.looking_at(variable)
    clauses = [_relative(conditions.part_of("and", test, inner)) for test in tests]
    return found.that(" and ".join(clauses)) if clauses else found


def _relative(clause: str) -> str:
    first, _, rest = clause.partition(" ")
    if " or it" in rest:
        return f"where {clause}"
    return {IT: f"that {rest}", "its": f"whose {rest}"}.get(first, f"where {clause}")


def _only_converts(body: c.Expression, variable: Variable) -> bool:
    converts = isinstance(body, c.Builtin) and body.name in ("find", ".name")
    return c.is_variable(
        body.arguments[0] if converts and isinstance(body, c.Builtin) else body, variable
    )
