"""`use`, `change` and `remove`."""

import pytest
from checking_text import USE, check, found, lantern, only

from ludex import Game
from ludex.dsl.ir import rules as r
from ludex.dsl.pipeline import check_rules


def component(checked, name):
    return next((each for each in checked.sound().components if each.name == name), None)


def rule_texts(checked, name):
    return [rule.span.text for rule in component(checked, name).rules]


def test_a_file_that_two_others_use_is_loaded_once():
    checked = check(
        'use "a.rules"\nuse "b.rules"', a='use "c.rules"', b='use "c.rules"', c=USE + lantern()
    )
    assert [each.name for each in checked.sound().components].count("Mine") == 1


def test_use_with_loads_only_beside_its_companion_in_either_order():
    files = {"extra": lantern(), "friend": "tag silver"}
    bridge, friend = 'use "extra.rules" with "friend.rules"\n', 'use "friend.rules"\n'
    assert component(check(USE + bridge, **files), "Mine") is None
    assert component(check(USE + bridge + friend, **files), "Mine")
    assert component(check(USE + friend + bridge, **files), "Mine")


def test_a_cycle_names_its_files_once():
    diagnostic = only(USE + 'use "a.rules"', a='use "b.rules"', b='use "a.rules"')
    assert diagnostic.code == "use-cycle"
    assert diagnostic.message.endswith("a.rules uses b.rules uses a.rules")


@pytest.mark.parametrize("line", ['use "gone.rules"', 'ues "a.rules"', 'use "a.rules', "use"])
def test_a_use_line_that_fails_is_not_followed_by_all_that_it_would_have_declared(line):
    text = USE + line + "\n" + lantern("tags: silver", "on hung: lustre +1")
    assert only(text, a="tag silver\ntrack lustre").span.line == 2


def test_two_games_are_one_mistake():
    [diagnostic] = check_rules(["duel", "suburbia"]).diagnostics
    assert (diagnostic.code, diagnostic.help) == ("duplicate", "use one game at a time")


def test_change_overrides_only_what_it_names():
    ember = component(check('change lantern "Ember" { light: 7 }'), "Ember")
    assert (ember.printed("light"), ember.copies, ember.tags) == (7, 5, {"lantern", "amber"})


def test_change_replaces_a_rule_of_the_same_form_and_adds_another():
    checked = check("""
        change lantern "Dragon" {
          per neighbours(self) jade: glow +4
          on hung: candles +1
        }""")
    assert rule_texts(checked, "Dragon") == [
        "per neighbours(self) jade: glow +4",
        "on hung: candles +1",
        "on hung: glow +light",
    ]


def test_change_can_remove_a_rule_and_lists_them_if_there_is_none_such():
    checked = check('change lantern "Dragon" { remove per neighbours(self) jade }')
    assert rule_texts(checked, "Dragon") == ["on hung: glow +light"]
    assert "per neighbours(self) jade" in only('change lantern "Dragon" { remove on hung }').help


def test_rules_that_a_change_gives_to_a_kind_add_up():
    checked = check("change kind lantern { on hung: candles +1 }")
    assert sum(isinstance(rule, r.Trigger) for rule in component(checked, "Ember").rules) == 2


def test_giving_one_of_two_alternatives_takes_the_other_away():
    text = "change kind lantern { up|down: number }\nkind x {}\n".replace(
        "change kind lantern", "kind wish"
    )
    text += 'wish "W" { up: 1 }\nchange wish "W" { down: 2 }\non hung: glow +count(box wish)'
    assert dict(component(check(text), "W").fields).keys() == {"down"}


def test_a_removed_component_is_gone_and_its_remover_may_not_name_it():
    assert component(check('remove lantern "Ember"'), "Ember") is None
    diagnostic = only('remove lantern "Ember"\non hung(x) if x is "Ember": glow +1')
    assert (diagnostic.span.line, diagnostic.message) == (3, '"Ember" is no longer in the game')


def test_a_removed_name_stays_valid_in_the_files_that_the_remover_uses():
    older = USE + 'on hung(x) if x is "Ember": glow +1'
    checked = check('use "older.rules"\nremove lantern "Ember"', older=older)
    assert Game(checked.sound()).legal_moves()


def test_removing_a_word_that_the_game_needs_is_one_mistake_at_the_remove():
    diagnostic = only("remove track candles")
    assert (diagnostic.span.text, diagnostic.code) == ("remove track candles", "unknown-name")


@pytest.mark.parametrize("verb", ['change lantern "Embre" { light: 1 }', 'remove lantern "Embre"'])
def test_changing_what_is_not_there_suggests_what_is(verb):
    assert only(verb).help == 'did you mean "Ember"?'


CHEAP = USE + 'change lantern "Ember" { light: 1, copies: 6 }'
DEAR = USE + 'change lantern "Ember" { light: 9, copies: 7 }'


def test_strangers_who_change_the_same_things_clash_once_and_both_are_named():
    diagnostic = only('use "cheap.rules"\nuse "dear.rules"', cheap=CHEAP, dear=DEAR)
    assert diagnostic.code == "clash"
    assert "cheap.rules" in diagnostic.message and "dear.rules" in diagnostic.message


def test_strangers_may_change_different_fields():
    other = USE + 'change lantern "Ember" { tags: jade }'
    ember = component(check('use "a.rules"\nuse "b.rules"', a=CHEAP, b=other), "Ember")
    assert (ember.copies, "jade" in ember.tags) == (6, True)


def test_a_file_that_uses_another_has_the_last_word():
    checked = check('use "cheap.rules"\nchange lantern "Ember" { light: 9 }', cheap=CHEAP)
    assert component(checked, "Ember").printed("light") == 9


def test_a_duplicate_in_another_file_names_the_first():
    diagnostic = only('use "a.rules"\n' + lantern(), a=USE + lantern())
    assert (diagnostic.code, diagnostic.span.source.path.name) == ("duplicate", "mine.rules")
    assert "a.rules:2:1" in diagnostic.message


@pytest.mark.parametrize(
    "text",
    [
        "tag silver\ntag lantern",
        "track luck\nvalue luck = 1",
        "track luck\ncounter luck = 0",
        "tag silver\nvalue count = 1",
        'scenario "A" { expect true }\nscenario "A" { expect true }',
        "event swap(a: player, b: player)\non swap(x, x): glow +1",
    ],
)
def test_two_things_may_not_share_a_name(text):
    assert found(text) == [("duplicate", 3)]


def test_strangers_may_both_declare_a_tag():
    assert found(USE + 'use "a.rules"\ntag silver', a="tag silver") == []
