"""Selections and other lists, as noun phrases that can be counted, picked from or gone through."""

from __future__ import annotations

import re
from collections.abc import Iterable

from attrs import evolve, frozen

from ..ir import nodes as c
from ..ir.nodes import Variable
from ..syntax import ast as s
from . import conditions, phrases, values
from .context import IT, THIS, Context, remembered
from .inflect import YOU, a, does, listed, plural, singular, spaced

# In a value's phrase, where the noun goes: `Reads: open ...`
NOUN = "..."
_OF_THE_LEADER = "of the player with the most"
_SOMEBODY = "somebody"
_SINGULAR_VERB = re.compile(r"(?<= that )(?:is|has|does|belongs|lacks|raises|lowers)\b")


@frozen
class Selection:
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

    def that(self, qualifier: str) -> Selection:
        return evolve(self, after=(*self.after, qualifier))

    def being(self, adjective: str) -> Selection:
        return evolve(self, before=(adjective, *self.before))

    def _sorted(self, noun: str) -> list[str]:
        return [f"{listed(self.sorts, 'or')} {noun}" if self.sorts else noun]

    def _phrase(self, nouns: Iterable[str]) -> str:
        return " ".join([*self.before, listed(nouns, "or"), *self.after])


def selection_of(node: c.Expression, context: Context) -> Selection:
    plain = Selection(context.noun(node.type.item or node.type))
    if isinstance(node, c.Each) and node.function == "sorted":
        plain = Selection(selection_of(node.source, context).short)
    among = "in" if isinstance(node, c.Local | c.Field) else "among"
    return known(node, plain, context) or plain.that(f"{among} {values.value(node, context)}")


@remembered
def known(node: c.Expression, plain: Selection, context: Context) -> Selection | None:
    """None for a list that has no better description than its own name."""
    match node:
        case c.Each(function="where", bodies=(test,)):
            found, rest = narrowed(selection_of(node.source, context), node.variable, test, context)
            return _such_that(found, node.variable, rest, context)
        case c.Each(function="list", bodies=(body,)) if _only_converts(body, node.variable):
            return selection_of(node.source, context)
        case c.Each(function="joined", bodies=(body,)) if _mentions(body, node.variable) == 1:
            # Said in its place, or "that piece" would come before the piece that it means.
            any_one = f"any {selection_of(node.source, context).one}"
            found = known(body, plain, context.calling(node.variable, any_one))
            return found and found.that("(repeats included)")
        case c.Field() if node.name == plural(plain.noun):
            return plain.that(f"on {values.value(node.piece, context)}")
        case c.Value():
            if body := context.spelt_out(node):
                return known(body, plain, context)
            before, noun, after = values.phrase_of(node, context).partition(NOUN)
            if not noun:
                return None
            # The value's type may say only "piece" where its body knows of which kind.
            body = context.rules.values[node.name].body
            held = selection_of(body, context).short if plain.noun == "piece" else plain.noun
            return _between(before.strip(), held, after.strip(" ,"))
        case c.Builtin():
            return _built_in(node, plain, context)
        case c.Each():
            return phrases.selection(node, plain, context)
        case _:
            return None


def _mentions(node: c.Expression, variable: c.Variable) -> int:
    return sum(isinstance(part, c.Local) and part.variable is variable for part in c.walk(node))


def _between(before: str, noun: str, after: str) -> Selection:
    return Selection(noun, (before,) if before else (), after=(after,) if after else ())


def _built_in(node: c.Builtin, plain: Selection, context: Context) -> Selection | None:
    def word() -> str:
        return values.value(node.arguments[0], context)

    match node.name:
        case "rival" if word() == YOU:
            return plain.that("an opponent owns")
        case "neighbours" if word() == THIS:
            return plain.being("adjacent")
        case "contents" if word().startswith("the ") and word().endswith(f" {plural(plain.noun)}"):
            # A zone called "the lit lanterns" says what it holds.
            return _between(" ".join(word().split()[1:-1]), plain.noun, "")
        case "joined" if all(map(_is_a_zones_contents, node.arguments)):
            zones = (values.value(c.children(side)[0], context) for side in node.arguments)
            return plain.that(" or ".join(f"in {zone}" for zone in zones))
        case "joined":
            left, right = (selection_of(side, context) for side in node.arguments)
            # Of two piles of one kind, it hardly matters that only one has copies left out.
            right = evolve(right, before=tuple(x for x in right.before if x != "different"))
            if evolve(left, after=()) == evolve(right, after=()) and left.after and right.after:
                return evolve(left, after=(*left.after, "or", *right.after))
            return None
        case _:
            return phrases.selection(node, plain, context)


def _is_a_zones_contents(node: c.Expression) -> bool:
    return isinstance(node, c.Builtin) and node.name == "contents"


def narrowed(
    found: Selection, variable: Variable, test: c.Expression | None, context: Context
) -> tuple[Selection, list[c.Expression]]:
    """The things for which the test holds, and the parts of it that no adjective could say."""
    rest: list[c.Expression] = []
    for part in c.conjuncts(test):
        if narrower := _narrowed_by(part, found, variable, context):
            found = narrower
        else:
            rest.append(part)
    return found, rest


def _narrowed_by(
    test: c.Expression, found: Selection, variable: Variable, context: Context
) -> Selection | None:
    if isinstance(test, c.Tagged) and c.is_variable(test.piece, variable) and not found.sorts:
        return tagged(found, test, context)
    if not (isinstance(test, c.Builtin) and len(test.arguments) == 2):
        return None
    left, right = test.arguments
    if variable in c.variables(right) or not context.can_say(right):
        return None
    match test.name, left:
        case "has_tag", _ if c.is_variable(left, variable) and isinstance(right, c.Constant):
            bearers = context.bearers([right.value]) or found.noun
            return None if found.sorts else _sorts(found, [right.value], bearers, context)
        case "!=", _ if c.is_variable(left, variable) and values.value(right, context) in (
            THIS,
            YOU,
        ):
            return found.being("other")
        case "in", _ if c.is_variable(left, variable) and not found.before + found.after:
            among = known(right, Selection(found.noun), context)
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
                return found.that(f"{like} {values.value(right.arguments[0], context)}")
            called = "called" if test.name == "==" else "other than"
            return found.that(f"{called} {values.value(right, context)}")
        case "==", c.Builtin(name=".owner", arguments=(piece,)) if c.is_variable(piece, variable):
            return found.that(does(values.value(right, context), "owns"))
        case "!=", c.Builtin(name=".owner", arguments=(piece,)) if c.is_variable(piece, variable):
            return found.that(f"{does(values.value(right, context), 'does')} not own")
        case _:
            return None


def tagged(found: Selection, test: c.Tagged, context: Context) -> Selection:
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
    return _sorts(found, [*names, *sorted(tags)], context.bearers(test.tags) or found.noun, context)


def _sorts(found: Selection, names: list[str], noun: str, context: Context) -> Selection:
    are_nouns = any(name in context.rules.kinds or name in context.rules.groups for name in names)
    return evolve(found, noun=noun, sorts=tuple(map(spaced, names)), sorts_are_nouns=are_nouns)


def _such_that(
    found: Selection, variable: Variable, tests: list[c.Expression], context: Context
) -> Selection:
    inner = context.looking_at(variable)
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


# The highest of all the players' amounts: "the jade lanterns of the player with the most"


def lead_in(amount: c.Expression, context: Context) -> Selection | None:
    """What is counted, if the amount is the most that any player has of one thing."""
    match amount:
        case c.Each(function="max", source=c.Builtin(name="players"), bodies=(body,)):
            return _held(body, amount.variable, context)
        case c.Builtin(name="max", arguments=(c.Builtin(name="[]") as amounts,)):
            return _everybodys(amounts, context)
        case _:
            return None


def _held(amount: c.Expression, player: c.Variable, context: Context) -> Selection | None:
    match amount:
        case c.Track(player=c.Local() as holder) if holder.variable is player:
            return _units(amount, context)
        case c.Builtin(name="count", arguments=(counted,)):
            owned = selection_of(counted, context.calling(player, _SOMEBODY))
            is_plain = owned.after == (f"{_SOMEBODY} owns",)
            return evolve(owned, after=(_OF_THE_LEADER,)) if is_plain else None
        case _:
            return None


def _everybodys(amounts: c.Builtin, context: Context) -> Selection | None:
    tracks = [each for each in amounts.arguments if isinstance(each, c.Track)]
    holders = {each.player.value for each in tracks if isinstance(each.player, c.Constant)}
    is_one_track = len({each.name for each in tracks}) == 1
    covers_all = len(amounts.arguments) == len(holders) == max(context.rules.seats)
    return _units(tracks[0], context) if is_one_track and covers_all else None


def _units(track: c.Track, context: Context) -> Selection | None:
    """None for a track such as "glow", which is not counted in ones."""
    name = values.name_of(track, context)
    one = singular(name)
    return Selection(one, after=(_OF_THE_LEADER,)) if one != name else None
