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
