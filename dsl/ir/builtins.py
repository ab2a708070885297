"""The words that every game has. Each has one row: its types, its meaning and its English.

The checker, the lint, the English, the editor and `show --vocabulary` all read the rows. So a new
function needs only its row, its case in the interpreter, a scenario and a line in the reference.
"""

from collections.abc import Iterable

from attrs import Factory, evolve, field, frozen

from . import nodes
from .types import (
    ANY_LIST,
    CELL,
    CELLS,
    NAME,
    NUMBER,
    NUMBERS,
    PIECE,
    PIECES,
    PLAYER,
    PLAYERS,
    TEXT,
    TRUTH,
    UNKNOWN,
    WORD,
    ZONE,
    Type,
    list_of,
)
from .types import EFFECTS as EFFECT

# Results that depend on the first argument, a list.
SAME = Type("unknown", ("the same list",))
ITEM = Type("unknown", ("an item",))
# An argument that names a track instead of reading it.
TRACK = Type("text", ("track",))
# A number or a cell, whichever suits the zone that comes before it.
PLACE = Type("unknown", ("a place",))
# Pieces that are to be moved, so that a name means a fresh copy.
MOVED = list_of(PIECE)
ANY = UNKNOWN

# Which of a node's children its result is picked from.
FIRST, SECOND, BRANCHES, ALL = slice(1), slice(1, 2), slice(1, None), slice(None)


def _first_word(row: "Row") -> str:
    return row.usage.partition("(")[0]


@frozen(eq=False)
class Row:
    """One form of a built-in. A name has a row for each number of arguments that it takes."""

    # As it is written in a rule.
    usage: str
    # The types of the node's children. Of an iteration: the list, what is worked out for each
    # item, and any further arguments.
    parameters: tuple[Type, ...]
    result: Type
    meaning: str
    # In the notation of `english/phrases.py`. None if the English always builds it by itself.
    phrase: str | None
    # The name in the checked nodes, if the usage does not start with it.
    name: str = field(default=Factory(_first_word, takes_self=True), kw_only=True)
    # The phrase for a condition that does not hold, if a "not" after the verb will not do.
    negation: str | None = field(default=None, kw_only=True)

    # The rest is what analyses of the rules may rely on.
    # The result holds no piece, name or word but those of these children.
    picks_from: slice | None = field(default=None, kw_only=True)
    never_negative: bool = field(default=False, kw_only=True)
    # An effect that of itself changes no track, no face and no tag, and no piece's zone.
    in_place: bool = field(default=False, kw_only=True)
    # These two must be said where they are true: that it rolls a die, and which field it works out.
    rolls: bool = field(default=False, kw_only=True)
    reads_field: str | None = field(default=None, kw_only=True)

    @property
    def type(self) -> Type:
        return self.result

    @property
    def personal(self) -> bool:
        """Of a word: whether it differs by player, so that `P2.own` makes sense."""
        return self.parameters == (PLAYER,)


# fmt: off
_WORDS = (
    Row("own", (PLAYER,), PIECES, "your pieces in play, oldest first", None),
    Row("rival", (PLAYER,), PIECES, "the other players' pieces in play", None),
    Row("every", (), PIECES, "all players' pieces in play", None),
    Row("players", (), PLAYERS, "the players, in seat order", "<>"),
    Row("winners", (), PLAYERS, "who won; empty until the game ends", "<winner>"),
    Row("ending", (), WORD, "how the game ended", "the way that the game ended"),
)

_PROPERTIES = (
    Row(".owner", (PIECE,), PLAYER, "whose zone it lies in", "{0:'s owner}"),
    Row(".name", (PIECE,), NAME, "the name on its face", "{0:'s name}", picks_from=FIRST),
    Row(".tags", (PIECE,), list_of(WORD), "its tags, its kind among them", "{0:'s tags}"),
    Row(".place", (PIECE,), NUMBER, "its place in a row, pile or tableau, from 1", "{0:'s place}"),
    Row(".cell", (PIECE,), CELL, "where it lies in a hex zone", "{0:'s space}"),
    Row(".row", (PIECE,), NUMBER, "its row in a tableau, from the far side", "{0:'s row}"),
    Row(".column", (PIECE,), NUMBER, "its distance from the left of a tableau, in half pieces",
        "{0:'s column}"),
    Row(".face_down", (PIECE,), TRUTH, "whether it lies face down",
        "{0} is face down", negation="{0} is face up"),
    Row(".arrival", (PIECE,), NUMBER, "greater for a piece that came into play later",
        "{0:'s order of arrival}"),
    Row(".carrier", (PIECE,), PIECE, "the piece that it lies on or under, or none",
        "the piece that {0} lies on"),
    Row(".carried", (PIECE,), PIECES, "the pieces on it and under it", "<piece> on or under {0}"),
    Row(".seat", (PLAYER,), NUMBER, "their seat's number, from 1", "{0:'s seat number}",
        never_negative=True),
    Row(".next", (PLAYER,), PLAYER, "the player in the next seat", "the player after {0}"),
    Row(".previous", (PLAYER,), PLAYER, "the player in the seat before", "the player before {0}"),
    Row(".q", (CELL,), NUMBER, "its column", "{0:'s column}"),
    Row(".r", (CELL,), NUMBER, "its place down the column", "{0:'s place in the column}"),
)

# What is written `name(arguments)`, and checked by its row alone. Values first, then effects.
FUNCTIONS = (
    Row("count(list)", (ANY_LIST,), NUMBER, "how many there are", "the number of {0.many}",
        never_negative=True),
    Row("abs(number)", (NUMBER,), NUMBER, "the number without its sign",
        "{0.operand} without its sign", never_negative=True),
    Row("first(list)", (ANY_LIST,), ITEM, "the first, or none", "the first {0.one}",
        picks_from=FIRST),
    Row("first(list, n)", (ANY_LIST, NUMBER), SAME, "the first n",
        "the first {1.operand} of {0.operand}", picks_from=FIRST),
    Row("last(list)", (ANY_LIST,), ITEM, "the last, or none", "the last {0.one}", picks_from=FIRST),
    Row("random(list)", (ANY_LIST,), ITEM, "one at random, or none", "a random {0.taken}",
        picks_from=FIRST, rolls=True),
    Row("random(list, n)", (ANY_LIST, NUMBER), SAME, "n at random",
        "a random {1.operand} of {0.operand}", picks_from=FIRST, rolls=True),
    Row("reversed(list)", (ANY_LIST,), SAME, "the list from its end",
        "<0> in reverse order", picks_from=FIRST),
    Row("distinct(list)", (ANY_LIST,), SAME, "one of each; of pieces, one of each name",
        "different <0>", picks_from=FIRST),
    Row("neighbours(piece)", (PIECE,), PIECES, "the pieces that it touches", "<> next to {0}"),
    Row("beside(piece)", (PIECE,), CELLS, "the cells in which a piece would touch it",
        "<> next to {0}"),
    Row("distance(a, b)", (CELL, CELL), NUMBER, "the steps between two pieces or cells",
        "the distance from {0} to {1}", never_negative=True),
    Row("groups(pieces)", (PIECES,), list_of(PIECES), "their connected groups",
        "connected <group> of {0.many}", picks_from=FIRST),
    Row("lines(pieces)", (PIECES,), list_of(PIECES), "their unbroken straight lines",
        "<line> of {0.many}", picks_from=FIRST),
    Row("spaces(zone, piece)", (ZONE, PIECE), CELLS, "where its shape can join a hex zone", None),
    Row("gaps(zone)", (ZONE,), NUMBERS, "the empty places of a row or tableau",
        "empty <place> in {0}"),
    Row("uncovered(zone)", (ZONE,), PIECES, "the pieces of a tableau that nothing covers",
        "uncovered <{0.held}> in {0}"),
    Row("carried(zone)", (ZONE,), PIECES, "the pieces on its pieces and on its places",
        "<piece> lying on anything {0.inside}"),
    Row("carried(zone, place)", (ZONE, PLACE), PIECES, "the pieces on that place itself",
        "<piece> lying on {1.place} {0.inside}"),
    Row("fits(piece, zone)", (PIECE, ZONE), TRUTH, "whether its `needs` would hold there",
        "{0} may be placed {1.inside}", reads_field="needs"),
    Row("fits(piece, zone, cell)", (PIECE, ZONE, CELL), TRUTH, "the same, at that cell",
        "{0} may be placed at {2} {1.inside}", reads_field="needs"),
    Row("raises(piece, track)", (PIECE, TRACK), TRUTH, "whether it shows `track +...`",
        "{0} raises {1.track}", negation="{0} does not raise {1.track}"),
    Row("lowers(piece, track)", (PIECE, TRACK), TRUTH, "whether it shows `track -...`",
        "{0} lowers {1.track}", negation="{0} does not lower {1.track}"),

    Row("deal(zone, pieces)", (ZONE, PIECES), EFFECT, "deal at random as many as fit",
        "fill {0} at random with {1}", rolls=True),
    Row("deal(zone, pieces, n)", (ZONE, PIECES, NUMBER), EFFECT, "deal n at random",
        "deal {2} of {1} at random to {0}", rolls=True),
    Row("shuffle(zone)", (ZONE,), EFFECT, "put its pieces in a random order", "shuffle {0}",
        in_place=True, rolls=True),
    Row("slide(zone)", (ZONE,), EFFECT, "close a row's gaps towards its last place",
        "close the gaps in {0}", in_place=True),
    Row("hide(pieces)", (PIECES,), EFFECT, "turn them face down", "turn {0} face down",
        in_place=True),
    Row("reveal(pieces)", (PIECES,), EFFECT, "turn them face up for all", "turn {0} face up",
        in_place=True),
    Row("reveal(pieces, players)", (PIECES, PLAYERS), EFFECT, "show them to those players alone",
        "show {0} to {1}", in_place=True),
    Row("put_on(pieces, piece)", (MOVED, PIECE), EFFECT, "they lie on it, and go where it goes",
        "put {0} on {1}"),
    Row("put_on(pieces, zone, place)", (MOVED, ZONE, PLACE), EFFECT,
        "they lie on that place, whatever comes and goes", "put {0} on {2.place} {1.inside}"),
    Row("put_under(pieces, piece)", (MOVED, PIECE), EFFECT,
        "they lie under it, out of play, and go where it goes", "put {0} under {1}"),
    Row("take_back(piece)", (PIECE,), EFFECT, "undo what it gave, and what others gave for it",
        "undo all gains and losses from {0}"),
    Row("take_back(piece, track)", (PIECE, TRACK), EFFECT, "the same, for one track",
        "undo all gains and losses of {1.track} from {0}"),
    Row("turn_over(piece, name)", (PIECE, NAME), EFFECT, "it becomes that component",
        "turn {0} over to become {1}"),
    Row("add_tag(piece, tag)", (PIECE, WORD), EFFECT, "it gains the tag",
        "make {0} count as {1} too"),
    Row("remove_tag(piece, tag)", (PIECE, WORD), EFFECT, "it loses the tag",
        "make {0} stop counting as {1}"),
    Row("end(winners)", (PLAYERS,), EFFECT, "the game ends at once",
        "{0:wins} the game at once", in_place=True),
    Row("end(winners, word)", (PLAYERS, WORD), EFFECT, "the same, saying how",
        "{0:wins} the game at once, in a {1} victory", in_place=True),
)

# What has a syntax of its own, for which the checker has a case.
_OPERATORS = (
    Row("a + b", (NUMBER, NUMBER), NUMBER, "their sum", None, name="+"),
    Row("a - b", (NUMBER, NUMBER), NUMBER, "a less b", None, name="-"),
    Row("a * b", (NUMBER, NUMBER), NUMBER, "their product", "{0.operand} times {1.operand}",
        name="*"),
    Row("a / b", (NUMBER, NUMBER), NUMBER, "a divided by b, rounded down",
        "{0.operand} divided by {1.operand}, rounded down", name="/"),
    Row("a % b", (NUMBER, NUMBER), NUMBER, "what is left over from a / b",
        "the remainder of {0.operand} divided by {1.operand}", name="%"),
    Row("-a", (NUMBER,), NUMBER, "it with the other sign", None, name="negate"),
    Row("a == b", (ANY, ANY), TRUTH, "whether they are the same", "{0:is} {1.side}", name="=="),
    Row("a != b", (ANY, ANY), TRUTH, "whether they differ", "{0:is} not {1.side}", name="!="),
    Row("a < b", (NUMBER, NUMBER), TRUTH, "whether a is less", "{0:is} less than {1.side}",
        name="<"),
    Row("a <= b", (NUMBER, NUMBER), TRUTH, "whether a is no more", "{0:is} at most {1.side}",
        name="<="),
    Row("a > b", (NUMBER, NUMBER), TRUTH, "whether a is more", "{0:is} more than {1.side}",
        name=">"),
    Row("a >= b", (NUMBER, NUMBER), TRUTH, "whether a is no less", "{0:is} at least {1.side}",
        name=">="),
    Row("a and b", (TRUTH, TRUTH), TRUTH, "whether both hold", None, name="and"),
    Row("a or b", (TRUTH, TRUTH), TRUTH, "whether either holds", None, name="or"),
    Row("not a", (TRUTH,), TRUTH, "whether it does not hold", None, name="not"),
    Row("a in list", (ANY, ANY_LIST), TRUTH, "whether it is one of them", "{0:is} among {1}",
        name="in", negation="{0:is} not among {1}"),
    Row("piece is tag", (PIECE, WORD), TRUTH, "whether it has a tag that has to be worked out",
        "{0} is of {1}", name="has_tag"),
    Row("if a then b else c", (TRUTH, ANY, ANY), ANY, "b if a holds, otherwise c",
        "{1.operand} if {0.clause}, otherwise {2}", name="if", picks_from=BRANCHES),
    Row("[a, b, ...]", (ANY,), ANY_LIST, "a list, or a cell, of any number of items", None,
        name="[]", picks_from=ALL),
    Row("a..b", (NUMBER, NUMBER), NUMBERS, "the numbers from a to b", "<> from {0} to {1}",
        name=".."),
    Row("list + list", (ANY_LIST, ANY_LIST), SAME, "the one list and then the other",
        "{0.operand} and {1.operand}", name="joined", picks_from=ALL),
    Row("list - list", (ANY_LIST, ANY_LIST), SAME, "the one list with the other's items taken out",
        "<0> other than {1}", name="without", picks_from=FIRST),
    Row("list[n]", (ANY_LIST, NUMBER), ITEM, "the item at that place, from 1",
        "number {1.operand} of {0.operand}", name="item", picks_from=FIRST),
    Row("zone[place]", (ZONE, ANY), PIECE, "the piece at that place or cell",
        "the {0.held} at {1.place} {0.inside}", name="at"),
    Row("min(a, b, ...)", (NUMBERS,), NUMBER, "the least", "the lowest of {0}"),
    Row("max(a, b, ...)", (NUMBERS,), NUMBER, "the greatest", "the highest of {0}"),

    Row("move pieces to zone", (PIECES, ZONE), EFFECT, "they go there, with no event",
        "move {0} to {1}", name="move"),
    Row("move piece to zone at place", (PIECES, ZONE, ANY), EFFECT, "the same, to a place or cell",
        "move {0} to {2.place} {1.inside}", name="move"),
    Row("repeat piece", (PIECE, PLAYER), EFFECT, "it does again what it did as it came into play",
        None, name="repeat", in_place=True),
)

# What the checker puts in where one type stands for another. Nobody writes or says these.
CONVERSIONS = (
    Row("contents", (ZONE,), PIECES, "a zone's pieces", None),
    Row("find", (NAME,), PIECE, "the nearest piece of that name", "{0}", picks_from=FIRST),
    Row("fetch", (NAME,), PIECE, "a fresh piece of that name", "{0}", picks_from=FIRST),
    Row("as_list", (ANY,), ANY_LIST, "a list of the one item", "{0}", picks_from=FIRST),
)

# Iterations work something out for each item of a list.
_COMPREHENSIONS = (
    Row("sum(... for x in list)", (ANY_LIST, ANY), NUMBER,
        "the numbers added up, or the lists joined", "the total, over {0.each}, of {1.operand}"),
    Row("min(... for x in list)", (ANY_LIST, NUMBER), NUMBER, "the least; 0 if there is none",
        "the lowest, for any {0.one}, of {1.operand}"),
    Row("max(... for x in list)", (ANY_LIST, NUMBER), NUMBER, "the greatest; 0 if there is none",
        "the highest, for any {0.one}, of {1.operand}"),
    Row("any(... for x in list)", (ANY_LIST, TRUTH), TRUTH, "whether it holds for some", None),
    Row("all(... for x in list)", (ANY_LIST, TRUTH), TRUTH, "whether it holds for each", None),
    Row("list(... for x in list)", (ANY_LIST, ANY), ANY_LIST, "the values, in order",
        "{1.operand} for {0.each}", picks_from=SECOND),
)

# Further measures break ties, and then the list's order does.
_RANKINGS = (
    Row("best(list by measure)", (ANY_LIST, NUMBER), ITEM,
        "the first with the greatest measure, or none", "the {0.one} with {by.highest}",
        picks_from=FIRST),
    Row("worst(list by measure)", (ANY_LIST, NUMBER), ITEM,
        "the first with the least measure, or none", "the {0.one} with {by.lowest}",
        picks_from=FIRST),
    Row("top(list by measure)", (ANY_LIST, NUMBER), SAME, "all that tie for the greatest measure",
        "<0> with {by.highest}", picks_from=FIRST),
    Row("sorted(list by measure)", (ANY_LIST, NUMBER), SAME,
        "the list from the least measure to the greatest",
        "{0.all} in order, starting with {by.lowest}", picks_from=FIRST),
    Row("cheapest(needed, alternatives, waived by rate)",
        (ANY_LIST, NUMBER, list_of(ANY_LIST), NUMBER), NUMBER,
        "the least that the needed items cost, when each list of alternatives supplies one and "
        "any `waived` are free",
        "the least that {0.all} cost, each at {1.operand}, with one from each of {2} and any {3} "
        "free"),
)

_OTHER_ITERATIONS = (
    Row("list where condition", (ANY_LIST, TRUTH), SAME, "those for which it holds", None,
        name="where", picks_from=FIRST),
    Row("sum(list for x in list)", (ANY_LIST, ANY_LIST), ANY_LIST, "the lists joined",
        "{1.operand} for {0.each}", name="joined", picks_from=SECOND),
)

# It has a node of its own, since its first argument is an effect.
TRY = Row("try(effect, measure)", (EFFECT, ANY), ANY, "the measure as it would be after it", None)
# fmt: on


def _by_name(rows: Iterable[Row]) -> dict[str, tuple[Row, ...]]:
    forms: dict[str, tuple[Row, ...]] = {}
    for each in rows:
        forms[each.name] = (*forms.get(each.name, ()), each)
    return forms


_ROWS = (*_WORDS, *_PROPERTIES, *FUNCTIONS, *_OPERATORS, *CONVERSIONS)
# The rows of each `Builtin.name`, `Do.name` and `Each.function`.
EXPRESSIONS = _by_name(each for each in _ROWS if each.result != EFFECT)
EFFECTS = _by_name(each for each in _ROWS if each.result == EFFECT)
ITERATIONS = _by_name([*_COMPREHENSIONS, *_RANKINGS, *_OTHER_ITERATIONS])


def row_of(node: nodes.Builtin | nodes.Do | nodes.Each) -> Row:
    if isinstance(node, nodes.Each):
        return ITERATIONS[node.function][0]
    forms = (EFFECTS if isinstance(node, nodes.Do) else EXPRESSIONS)[node.name]
    return next((form for form in forms if len(form.parameters) == len(node.arguments)), forms[0])


# The rows by the words that a designer writes.
WORDS = {each.name: each for each in _WORDS}
PROPERTIES = {
    holder.base: {each.name[1:]: each for each in _PROPERTIES if each.parameters == (holder,)}
    for holder in dict.fromkeys(each.parameters[0] for each in _PROPERTIES)
}
# Here `type` is that of what is worked out for each item.
COMPREHENSIONS = {each.name: evolve(each, result=each.parameters[1]) for each in _COMPREHENSIONS}
RANKINGS = {each.name: each for each in _RANKINGS}

# Each comparison, with the one that holds when it does not.
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
# Each comparison, with its sides swapped.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}

# Fields that every kind has, and those that the interpreter reads when a kind declares them.
COMMON_FIELDS = {
    "copies": NUMBER, "tags": list_of(WORD), "note": TEXT, "text": TEXT, "only_if": TRUTH,
}  # fmt: skip
KNOWN_FIELDS = {"needs": TRUTH, "covers": CELLS, "notches": CELLS}

FUNCTION_NAMES = frozenset([*(function.name for function in FUNCTIONS), "min", "max", TRY.name])
# The names that no declaration may have. The list is closed: a built-in that is added later gives
# way to a file's own word.
RESERVED = frozenset([
    "abs", "add_tag", "beside", "box", "count", "deal", "distance", "distinct", "end", "ending",
    "every", "false", "first", "fits", "gaps", "groups", "hide", "it", "last", "lines", "lowers",
    "max", "min", "neighbours", "none", "own", "owner", "players", "raises", "random",
    "remove_tag", "reveal", "reversed", "rival", "self", "shuffle", "slide", "spaces", "true",
    "try", "turn_over", "uncovered", "winners",
])  # fmt: skip
