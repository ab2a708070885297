"""`reads: "..."`, on each sort of declaration that may have one."""

import pytest
from checking_text import check

from ludex.dsl.format.formatter import format_text

PLACES = {
    'track fog { reads: "mist" }': lambda rules: rules.tracks["fog"].reads,
    'zone fog { reads: "mist" }': lambda rules: rules.zones["fog"].reads,
    'event fog { reads: "mist" }': lambda rules: rules.events["fog"].reads,
    'value fog = 1 { reads: "mist" }': lambda rules: rules.values["fog"].reads,
    'setting fog: number = 1 { reads: "mist" }': lambda rules: rules.settings["fog"].reads,
    'step fog {\n  reads: "mist"\n  glow +1\n}': lambda rules: rules.steps["fog"].reads,
    'kind fog { reads: "mist" }': lambda rules: rules.kinds["fog"].reads,
    'change kind lantern { reads: "mist" }': lambda rules: rules.kinds["lantern"].reads,
    'kind fog { a|b: condition { reads: "mist" } }': lambda rules: rules.kinds["fog"].fields_read[
        "b"
    ],
    'kind fog { a: condition = true { reads: "mist" } }': lambda r: r.kinds["fog"].fields_read["a"],
}


@pytest.mark.parametrize("text", PLACES)
def test_a_phrase_is_kept_with_its_place(text):
    reads = PLACES[text](check(text).sound())
    assert (reads.value, reads.span.text) == ("mist", '"mist"')
    assert format_text(text) == text + "\n"


@pytest.mark.parametrize("text", PLACES)
def test_a_misspelt_key_is_an_error(text):
    assert len(check(text.replace("reads", "raeds")).errors) == 1


def test_a_field_called_reads_is_no_phrase():
    text = 'kind book {\n  reads: number = 2\n}\nchange kind book { reads: "mist" }\nbook "A" {}'
    rules = check(text).sound()
    assert rules.kinds["book"].reads.value == "mist"
    assert [each.printed("reads") for each in rules.components if each.kind == "book"] == [2]
