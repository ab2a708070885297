"""Each built-in as C. In a template, `{0}` is the first operand; the other names are in `call`."""

from ...dsl.ir import nodes as c
from ...dsl.ir.types import ANY_LIST, Type, list_of
from .numbering import depth, sort
from .unit import Function, Unit, array, blank

# The order in which `positions.py` gives a fixed roll. Lists cannot be fixed.
ROLL_TYPES = ("piece", "number", "truth", "player", "word", "cell", "zone")

# By name, or by name and number of operands.
EXPRESSIONS: dict[str | tuple[str, int], str] = {
    "+": "add(m, {0}, {1})",
    "-": "add(m, {0}, -({1}))",
    "*": "multiply(m, MOST_NUMBER, {0}, {1})",
    "/": "divide(m, {0}, {1})",
    "%": "remainder_of(m, {0}, {1})",
    "negate": "-({0})",
    "abs": "llabs({0})",
    "min": "extreme_number(m, {0}, -1)",
    "max": "extreme_number(m, {0}, 1)",
    "==": "are_equal(m, {0}, {1}, {depth})",
    "!=": "!are_equal(m, {0}, {1}, {depth})",
    "<": "{0} < {1}",
    "<=": "{0} <= {1}",
    ">": "{0} > {1}",
    ">=": "{0} >= {1}",
    "not": "!{0}",
    "[]": "list_of(m, {count}, {all})",
    "..": "through(m, {0}, {1})",
    "as_list": "list_of(m, {is_something}, {all})",
    "joined": "joined(m, {0}, {1})",
    "without": "without(m, {0}, {1}, {item_depth})",
    "in": "place_in(m, {0}, {1}, {depth}) != 0",
    "count": "LENGTH({0})",
    "item": "item_at({0}, {1}, {blank})",
    ("first", 1): "item_at({0}, 1, {blank})",
    ("first", 2): "first_few(m, {0}, {1})",
    "last": "item_at({0}, LENGTH({0}), {blank})",
    ("random", 1): "item_at(roll(m, {0}, {roll_type}, 1), 1, {blank})",
    ("random", 2): "first_few(m, roll(m, {0}, {roll_type}, {1}), {1})",
    "reversed": "reversed(m, {0})",
    "distinct": "distinct(m, {0}, {item_sort})",
    "players": "players_in(m, ((V)2 << m->s.players) - 1)",
    "winners": "players_in(m, m->s.winners)",
    "ending": "m->s.ending",
    ".seat": "{0}",
    ".next": "{0} ? {0} % m->s.players + 1 : 0",
    ".previous": "{0} ? ({0} + m->s.players - 2) % m->s.players + 1 : 0",
    "own": "own(m, {0})",
    "rival": "in_play_but(m, {0})",
    "every": "in_play_but(m, 0)",
    "find": "find(m, {component})",
    "fetch": "fetch(m, {component})",
    ("fits", 2): "fits(m, {0}, {1}, NO_PLACE)",
    ("fits", 3): "fits(m, {0}, {1}, {2})",
    "raises": "place_in(m, {1}, COMPONENT({0}).raises, 0) != 0",
    "lowers": "place_in(m, {1}, COMPONENT({0}).lowers, 0) != 0",
    "has_tag": "has_tag(m, {0}, {1})",
    ".tags": "tags_of(m, {0})",
    ".name": "COMPONENT({0}).name",
    ".owner": "PLACED({0}).owner",
    ".arrival": "PLACED({0}).arrival",
    ".carrier": "lies_in(m, {0}, CARRIED) ? REST({0}).carrier : 0",
    ".carried": "carried(m, {0}, BOX, NO_PLACE)",
    ("carried", 1): "carried(m, 0, {0}, NO_PLACE)",
    ("carried", 2): "carried(m, 0, {0}, {1})",
    "contents": "contents(m, {0})",
    "at": "piece_at(m, {0}, {1}, {is_cell})",
    "gaps": "gaps(m, {0})",
    "uncovered": "uncovered(m, {0})",
    "spaces": "spaces(m, {0}, {1})",
    ".place": "place_of(m, {0}, 0)",
    ".cell": "place_of(m, {0}, 1)",
    ".row": "row_of(m, {0})",
    ".column": "column_of(m, {0})",
    ".face_down": "is_face_down(m, {0})",
    ".q": "q_of({0})",
    ".r": "r_of({0})",
    "distance": "distance({0}, {1})",
    "neighbours": "neighbours(m, {0})",
    "beside": "beside(m, {0})",
    "groups": "groups(m, {0})",
    "lines": "lines(m, {0})",
}
_CELLS = {
    2: "cell_at(coordinate(m, {0}), coordinate(m, {1}))",
    3: "turned_at(coordinate(m, {0}), coordinate(m, {1}), coordinate(m, {2}))",
}

EFFECTS: dict[str | tuple[str, int], str] = {
    ("move", 2): "move{all_if_list}(m, {0}, {1}, NO_PLACE, 0)",
    ("move", 3): "move{all_if_list}(m, {0}, {1}, {2}, {is_cell})",
    ("deal", 2): "deal(m, {0}, {1}, UNSET)",
    ("deal", 3): "deal(m, {0}, {1}, {2})",
    "shuffle": "shuffle(m, {0})",
    "slide": "slide(m, {0})",
    "hide": "turn_all(m, {0}, 1)",
    ("reveal", 1): "turn_all(m, {0}, 0)",
    ("reveal", 2): "show_all_to(m, {0}, {1})",
    ("put_on", 2): "put_all_on(m, {0}, {1}, NO_PLACE, 0, 0)",
    ("put_on", 3): "put_all_on(m, {0}, {1}, {2}, {is_cell}, 0)",
    "put_under": "put_all_on(m, {0}, {1}, NO_PLACE, 0, 1)",
    ("take_back", 1): "take_back(m, {0}, 0)",
    ("take_back", 2): "take_back(m, {0}, {1})",
    "turn_over": "turn_over(m, {0}, {component})",
    "add_tag": "retag(m, {0}, {1}, 1)",
    "remove_tag": "retag(m, {0}, {1}, 0)",
    "repeat": "repeat(m, {0}, {1}, UNSET)",
    ("end", 1): "end_game(m, {0}, 0)",
    ("end", 2): "end_game(m, {0}, {1})",
}

# Given the list, then the measures and how many of them each item has, then any other operands.
RANKINGS = {
    "best": "extreme({0}, {1}, {2}, 1, {blank})",
    "worst": "extreme({0}, {1}, {2}, -1, {blank})",
    "top": "top(m, {0}, {1}, {2})",
    "sorted": "sorted(m, {0}, {1}, {2})",
    "cheapest": "cheapest(m, {0}, {1}, {3}, {4}, {item_depth})",
}
# How a total starts, and how it takes one more in. UNSET, while it lasts, stands for 0.
TOTALS = {
    "sum": ("0", "add(m, {total}, {item})"),
    "min": ("UNSET", "{total} == UNSET ? {item} : least({total}, {item})"),
    "max": ("UNSET", "greatest({total}, {item})"),
    "any": ("0", "{total} | {item}"),
    "all": ("1", "{total} & {item}"),
}
# Those that give no list, but may make one on the way.
_ALLOCATING = ("random", "fits", "at")


def expression(unit: Unit, f: Function, node: c.Builtin, operands: list[str]) -> str:
    is_a_cell = node.name == "[]" and node.type.base == "cell"
    template = _CELLS[len(operands)] if is_a_cell else _template(EXPRESSIONS, node)
    f.allocates |= node.type.item is not None or node.name in _ALLOCATING
    return f.temp(call(unit, template, node, operands))


def effect(unit: Unit, node: c.Do, operands: list[str]) -> str:
    return call(unit, _template(EFFECTS, node), node, operands) + ";"


def _template(table: dict[str | tuple[str, int], str], node: c.Builtin | c.Do) -> str:
    return table.get(node.name) or table[node.name, len(node.arguments)]


def call(unit: Unit, template: str, node: c.Builtin | c.Do | c.Each, operands: list[str]) -> str:
    given = [node.source] if isinstance(node, c.Each) else node.arguments
    first, last = (given[0].type, given[-1].type) if given else (ANY_LIST, ANY_LIST)
    item = first.item or first
    base = "word" if item.base in ("name", "text") else item.base
    return template.format(
        *operands,
        count=len(operands),
        all=array(operands),
        depth=depth(first),
        item_depth=depth(item),
        item_sort=sort(item),
        blank=blank(node.type) if isinstance(node, c.Expression) else "",
        is_cell=int(last.base == "cell"),
        is_something=f"{operands[0]} != 0" if first.base == "piece" else "1",
        all_if_list="_all" if first.item else "",
        roll_type=ROLL_TYPES.index(base) if base in ROLL_TYPES else "ROLL_TYPES",
        component=_component(unit, given[-1], operands[-1]) if "{component}" in template else "",
    )


def _component(unit: Unit, name: c.Expression, operand: str) -> str:
    kinds = name.type.options
    if isinstance(name, c.Constant):
        return str(unit.numbering.components[unit.program.catalog.component(name.value, kinds)])
    return f"component_named(m, {operand}, {unit.constant(kinds, list_of(Type('word')))})"
