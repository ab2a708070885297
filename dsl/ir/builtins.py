"""The words that every game has: their types and their meanings."""

from attrs import frozen

from .types import (
    ANY_LIST,
    CELL,
    CELLS,
    EFFECTS,
    NAME,
    NUMBER,
    NUMBERS,
    PIECE,
    PIECES,
    PLAYER,
    PLAYERS,
    TRUTH,
    UNKNOWN,
    WORD,
    ZONE,
    Type,
    list_of,
)

# Results that depend on the first argument, a list.
SAME = Type("unknown", ("the same list",))
ITEM = Type("unknown", ("an item",))
# An argument that names a track instead of reading it.
TRACK = Type("text", ("track",))


@frozen
class Word:
    type: Type
    meaning: str
    # Whether it differs by player, so that `P2.own` makes sense.
    personal: bool = False


@frozen
class Function:
    usage: str
    parameters: tuple[Type, ...]
    result: Type
    meaning: str

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]


WORDS = {
    "own": Word(PIECES, "your pieces in play, oldest first", personal=True),
    "rival": Word(PIECES, "the other players' pieces in play", personal=True),
    "every": Word(PIECES, "all players' pieces in play"),
    "players": Word(PLAYERS, "the players, in seat order"),
    "winners": Word(PLAYERS, "who won; empty until the game ends"),
    "ending": Word(WORD, "how the game ended"),
}

PROPERTIES = {
    "piece": {
        "owner": Word(PLAYER, "whose zone it lies in"),
        "name": Word(NAME, "the name on its face"),
        "tags": Word(list_of(WORD), "its tags, its kind among them"),
        "place": Word(NUMBER, "its place in a row, pile or tableau, from 1"),
        "cell": Word(CELL, "where it lies in a hex zone"),
        "row": Word(NUMBER, "its row in a tableau, from the far side"),
        "column": Word(NUMBER, "its distance from the left of a tableau, in half pieces"),
        "face_down": Word(TRUTH, "whether its place in a row or tableau is face down"),
        "arrival": Word(NUMBER, "greater for a piece that came into play later"),
    },
    "cell": {
        "q": Word(NUMBER, "its column"),
        "r": Word(NUMBER, "its place down the column"),
    },
}

FUNCTIONS = (
    Function("count(list)", (ANY_LIST,), NUMBER, "how many there are"),
    Function("abs(number)", (NUMBER,), NUMBER, "the number without its sign"),
    Function("first(list)", (ANY_LIST,), ITEM, "the first, or none"),
    Function("first(list, n)", (ANY_LIST, NUMBER), SAME, "the first n"),
    Function("last(list)", (ANY_LIST,), ITEM, "the last, or none"),
    Function("random(list)", (ANY_LIST,), ITEM, "one at random, or none"),
    Function("random(list, n)", (ANY_LIST, NUMBER), SAME, "n at random"),
    Function("reversed(list)", (ANY_LIST,), SAME, "the list from its end"),
    Function("distinct(list)", (ANY_LIST,), SAME, "one of each; of pieces, one of each name"),
    Function("neighbours(piece)", (PIECE,), PIECES, "the pieces that it touches"),
    Function("beside(piece)", (PIECE,), CELLS, "the cells in which a piece would touch it"),
    Function("distance(a, b)", (CELL, CELL), NUMBER, "the steps between two pieces or cells"),
    Function("groups(pieces)", (PIECES,), list_of(PIECES), "their connected groups"),
    Function("lines(pieces)", (PIECES,), list_of(PIECES), "their unbroken straight lines"),
    Function("spaces(zone, piece)", (ZONE, PIECE), CELLS, "where its shape can join a hex zone"),
    Function("gaps(zone)", (ZONE,), NUMBERS, "the empty places of a row or tableau"),
    Function("uncovered(zone)", (ZONE,), PIECES, "the pieces of a tableau that nothing covers"),
    Function("fits(piece, zone)", (PIECE, ZONE), TRUTH, "whether its `needs` would hold there"),
    Function("fits(piece, zone, cell)", (PIECE, ZONE, CELL), TRUTH, "the same, at that cell"),
    Function("raises(piece, track)", (PIECE, TRACK), TRUTH, "whether it shows `track +...`"),
    Function("lowers(piece, track)", (PIECE, TRACK), TRUTH, "whether it shows `track -...`"),
    Function("deal(zone, pieces)", (ZONE, PIECES), EFFECTS, "deal at random as many as fit"),
    Function("deal(zone, pieces, n)", (ZONE, PIECES, NUMBER), EFFECTS, "deal n at random"),
    Function("shuffle(zone)", (ZONE,), EFFECTS, "put its pieces in a random order"),
    Function("slide(zone)", (ZONE,), EFFECTS, "close a row's gaps towards its last place"),
    Function("hide(pieces)", (PIECES,), EFFECTS, "make their places face down"),
    Function("reveal(pieces)", (PIECES,), EFFECTS, "make their places face up"),
    Function("turn_over(piece, name)", (PIECE, NAME), EFFECTS, "it becomes that component"),
    Function("add_tag(piece, tag)", (PIECE, WORD), EFFECTS, "it gains the tag"),
    Function("remove_tag(piece, tag)", (PIECE, WORD), EFFECTS, "it loses the tag"),
    Function("end(winners)", (PLAYERS,), EFFECTS, "the game ends at once"),
    Function("end(winners, word)", (PLAYERS, WORD), EFFECTS, "the same, saying how"),
)

# `sum(x.cost for x in own)`, with the type of each item.
COMPREHENSIONS = {
    "sum": Word(UNKNOWN, "the numbers added up, or the lists joined"),
    "min": Word(NUMBER, "the least; 0 if there is none"),
    "max": Word(NUMBER, "the greatest; 0 if there is none"),
    "any": Word(TRUTH, "whether it holds for some"),
    "all": Word(TRUTH, "whether it holds for each"),
    "list": Word(UNKNOWN, "the values, in order"),
}

# `best(own by cost)`. Further measures break ties, and then the list's order does.
RANKINGS = {
    "best": Word(ITEM, "the first with the greatest measure, or none"),
    "worst": Word(ITEM, "the first with the least measure, or none"),
    "top": Word(SAME, "all that tie for the greatest measure"),
    "sorted": Word(SAME, "the list from the least measure to the greatest"),
    "cheapest": Word(
        NUMBER,
        "cheapest(needed, alternatives, waived by rate): the least that the needed items cost, "
        "when each list of alternatives supplies one and any `waived` are free",
    ),
}

# Fields that every kind has, and those that the interpreter reads when a kind declares them.
COMMON_FIELDS = {"copies": NUMBER, "tags": list_of(WORD), "note": Type("text"), "only_if": TRUTH}
KNOWN_FIELDS = {"needs": TRUTH, "covers": CELLS, "notches": CELLS}

FUNCTION_NAMES = frozenset([*(function.name for function in FUNCTIONS), "min", "max", "try"])
RESERVED = frozenset(
    [*WORDS, *FUNCTION_NAMES, "self", "owner", "it", "box", "true", "false", "none"]
)
