"""What the checker makes of declarations that the engines read by name."""

import pytest
from checking_text import check, found


def test_well_formed_values_for_bots_are_handed_on():
    checked = check("value back_of(lantern) = lantern.light\nvalue final_result = glow")
    rules = checked.sound()
    assert checked.diagnostics == []
    assert rules.back_of is rules.values["back_of"]
    assert rules.final_result is rules.values["final_result"]


@pytest.mark.parametrize(
    "line",
    [
        "value back_of = 1",
        "value back_of(number) = number",
        "value back_of(a: piece, b: piece) = a.light + b.light",
        "value final_result(player) = player.glow",
        "value final_result = own",
    ],
)
def test_a_value_for_bots_in_another_form_loads_with_a_warning_and_is_not_used(line):
    assert found(line) == [("ignored-value", 2)]
    rules = check(line).sound()
    assert (rules.back_of, rules.final_result) == (None, None)


HEX = "zone map { shape: hex }\n"
MANY_CELLS = ", ".join(f"({q}, 0)" for q in range(1001))


@pytest.mark.parametrize("field", ["covers", "notches"])
@pytest.mark.parametrize(
    ("cells", "code"),
    [("[none]", "wrong-type"), ("(0, 0), none", "wrong-type"), (MANY_CELLS, "limit")],
    ids=["none", "a cell and none", "too many"],
)
def test_a_shape_that_is_no_shape_is_refused_where_it_is_written(field, cells, code):
    kind = f"kind slab {{ {field}: list of cell"
    assert found(f'{kind} = {cells} }}\nslab "A" {{}}\nslab "B" {{}}') == [(code, 2)]
    assert found(f'{kind} }}\nslab "A" {{ {field}: {cells} }}') == [(code, 3)]


def test_a_shape_that_is_worked_out_is_never_dropped_in_silence():
    assert found("kind slab { covers: list of cell = [(glow, 0)] }") == [("ignored-value", 2)]
    text = 'kind slab { covers: list of cell }\nslab "A" { covers: [(glow, 0)] }'
    assert found(text) == [("wrong-type", 3)]


def test_covers_none_is_a_piece_of_one_cell():
    rules = check('kind slab { covers: list of cell }\nslab "A" { covers: none }').sound()
    assert rules.components[-1].printed("covers") == ()


def test_a_counter_is_refused_only_where_it_would_be_taken_for_a_shape():
    assert found("kind slab { counter covers = 3 }") == []
    assert found(HEX + "kind slab { counter covers = 0 }") == []
    assert found(HEX + "kind slab { counter covers = 3 }") == [("duplicate", 3)]
    text = "kind slab { covers: list of cell\n counter notches = 3 }"
    assert found(text) == [("duplicate", 3)]


def test_none_among_the_kinds_of_a_zone_adds_nothing():
    rules = check("zone a { holds: [none] }\nzone b { holds: lantern, none }").sound()
    assert (rules.zones["a"].holds, rules.zones["b"].holds) == ((), ("lantern",))
