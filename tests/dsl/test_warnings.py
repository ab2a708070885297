"""Warnings say only what is certain."""

import re

import pytest
from attrs import evolve
from checking_text import check, found, lantern

from ludex import Game, LudexError
from ludex.dsl.ir import builtins
from ludex.dsl.modules.files import SHIPPED, shipped_modules
from ludex.dsl.pipeline import check_rules


def codes(text):
    return [diagnostic.code for diagnostic in check(text).diagnostics]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("on hung if false: glow +1", "never-fires"),
        ("on hung if glow > 5 and glow < 3: glow +1", "never-fires"),
        ("on hung if count(own jade) > 5 and count( own jade ) < 3: glow +1", "never-fires"),
        ("on hung if sum(a for a in 1..2) > 5 and sum(b for b in 1..2) < 3 {}", "never-fires"),
        ("counter randoms = 0\n  on hung if randoms > 5 and randoms < 3: glow +1", "never-fires"),
        ("on hung: glow +1\n  on hung { glow + 1 }", "repeated-rule"),
        ("on hung if count(players) == 4: glow +1", "never-fires"),
        ("on hung(x) if x is jade and x is not jade: glow +1", "never-fires"),
        ("on hung(x) if x.light > 2: glow +1", "never-fires"),
        ("adjust glow if count(own) < 0: +1", "never-fires"),
        ("action rest { needs candles < 0 }", "never-fires"),
        ("per own amber where it is jade: glow +1", "never-matches"),
        ("per own amber where light == 1: glow +1", "never-matches"),
        ('per own amber where name == "Dragon": glow +1', "never-matches"),
        ("only_if: count(players) < 2", "never-in-play"),
        ("on glow: glow +1", "feeding-triggers"),
        ("adjust glow: =0 then glow +1", "feeding-triggers"),
        ("on glow if amount < 0: glow -1", "feeding-triggers"),
        ("on hung: repeat self", "feeding-triggers"),
        ("on hung(x): emit hung(x)", "feeding-triggers"),
        ("on hung(glow): candles +1", "shadowed-name"),
        ("on hung: for owner in players: glow +1", "shadowed-name"),
    ],
)
def test_a_rule_that_is_certainly_idle_or_endless_is_warned_of(line, code):
    assert codes(lantern(line)) == [code]


@pytest.mark.parametrize(
    "lines",
    [
        ["on hung if glow > 5 or glow < 3: glow +1"],
        ["on hung if count(players) == 3: glow +1"],
        ["on hung(x) if x.light > 1: glow +1"],
        ["on hung(lantern) if lantern is not jade: glow +1"],
        ["on hung if random(1..6) > 5 and random(1..6) < 2: glow +1"],
        ["on hung if count(own jade) > 2 and count(own amber) < 1: glow +1"],
        ["per own amber where it is jade: glow +1", "on hung: add_tag(first(own), jade)"],
        ["on glow once per turn: glow +1"],
        ["on glow if cause != self: glow +1"],
        ["on glow if glow < 10: glow +1"],
        ["on glow if amount < 0: glow +1"],
        ["on glow: P2.candles +1", "on candles: P2.glow +1"],
        ["copies: 0", 'note: "For later."'],
    ],
)
def test_a_rule_that_may_work_is_not(lines):
    assert codes(lantern(*lines)) == []


def pair(first, second):
    return lantern(first) + lantern(second).replace("Mine", "Yours")


@pytest.mark.parametrize(
    "text",
    [
        pair("on glow if cause != self: candles +1", "on candles if self != cause: glow +1"),
        pair('on glow if cause is not "Mine": candles +1', "on candles: glow +1"),
        pair("on glow if amount > 0 and cause is not jade: candles +1", "on candles: glow +1"),
        lantern("on glow if cause != self: glow +1", "copies: 2"),
        "step shine { glow +1 }\n" + lantern("on glow if cause != self: shine"),
    ],
)
def test_a_test_of_the_cause_that_leaves_the_loop_is_warned_of_with_advice_that_ends_it(text):
    [warning] = check(text).diagnostics
    assert warning.code == "feeding-triggers"
    assert "cause" not in warning.help
    head = re.search("as in `(.*)`", warning.help)[1]
    advised = text.replace(warning.span.text, re.sub(r"on \w+", head, warning.span.text, count=1))
    assert codes(advised) == []
    with pytest.raises(LudexError, match="keep setting each other off"):
        set_off(text)
    set_off(advised)


def set_off(text):
    setting_up = "move box lantern where light == 1 and it is not jade to line"
    Game(check(f"change step game {{\n as P1 {{\n {setting_up}\n glow +1\n}}\n}}\n{text}").sound())


@pytest.mark.parametrize(
    "text",
    [
        pair('on glow if cause is not "Yours": candles +1', "on candles: glow +1"),
        pair("on glow if cause == none: candles +1", "on candles: glow +1"),
        pair("on glow if cause is jade: candles +1", "on candles: glow +1"),
        lantern("on glow if cause != self: candles +1", "on candles: glow +1"),
    ],
)
def test_one_that_ends_the_loop_is_not(text):
    assert codes(text) == []


@pytest.mark.parametrize(
    "words",
    [
        "value die = random(1..6)",
        "value throw = random(1..6)\nvalue die = throw",
        "value die = 0\nadjust die: +random(1..6)",
        'lantern "Die" { light: random(1..6) }\nvalue die = first(own).light',
    ],
)
def test_a_die_behind_a_word_may_fall_two_ways(words):
    assert codes(f"{words}\n" + lantern("on hung if die > 5 and die < 2: glow +1")) == []


def test_an_effect_that_may_do_anything_to_the_pieces_leaves_nothing_certain(monkeypatch):
    text = lantern("per own amber where it is jade: glow +1", "on hung: hide(own)")
    assert codes(text) == ["never-matches"]
    [row] = builtins.EFFECTS["hide"]
    monkeypatch.setitem(builtins.EFFECTS, "hide", (evolve(row, in_place=False),))
    assert codes(text) == []


def test_a_list_whose_row_does_not_say_where_it_comes_from_may_hold_anything(monkeypatch):
    text = lantern("per reversed(own amber) where it is jade: glow +1")
    assert codes(text) == ["never-matches"]
    [row] = builtins.EXPRESSIONS["reversed"]
    monkeypatch.setitem(builtins.EXPRESSIONS, "reversed", (evolve(row, picks_from=None),))
    assert codes(text) == []


def test_a_formula_may_have_any_value():
    other = 'lantern "Other" { light: count(own) }\n'
    assert codes(other + lantern("per own where light > 50: glow +1")) == []


def test_a_back_enters_play_when_a_piece_is_turned_over_into_it():
    back = 'tag ash\nlantern "Ash" { light: 0, copies: 0, tags: ash }\n'
    assert codes(back + lantern('on hung: turn_over(self, "Ash")', "per own ash: glow +1")) == []


def test_taking_all_copies_away_by_a_change_is_deliberate():
    assert codes('change lantern "Ember" { copies: 0 }') == []


def test_warnings_wait_until_there_are_no_errors():
    assert found(lantern("on hung if false: glow +1", "tags: jaed")) == [("unknown-name", 5)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('tile "T" { stack: none, cost: 1 }', ["never-in-play"]),
        ('tile "T" { stack: A, cost: 1\n on discarded: money +1 }', []),
        ('tile "T" { stack: A, cost: 1\n per adjacent goal: money +1 }', ["never-matches"]),
        ('tile "T" { stack: A, cost: 1\n on red_line: population +9 }', ["feeding-triggers"]),
        ('tile "T" { stack: A, cost: 1\n on red_line: money -3, population -1 }', []),
        ('goal "G" { most: money, reward: money +1\n on built: money +1 }', ["never-fires"]),
    ],
)
def test_the_pieces_are_followed_through_a_whole_game(text, expected):
    assert codes("use suburbia\n" + text) == expected


@pytest.mark.parametrize("module", shipped_modules())
def test_a_shipped_module_has_no_warning(module):
    assert check_rules([module]).diagnostics == []


def test_nor_has_a_shipped_file_that_needs_more_than_its_module():
    """Checking a part checks its whole module, so the other parts are covered above."""
    entries = shipped_modules().values()
    plain = "\n".join(entry.read_text("utf-8") + "\n" for entry in entries)
    for path in sorted(SHIPPED.rglob("*.rules")):
        if path not in entries and f'use "{path.name}"\n' not in plain:
            assert check_rules([path]).diagnostics == []


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("choose 0 x in own: glow +1", "choose (count(own) - 1) x in own: glow +1"),
        ("choose 3 n in [1, 1, 2]: glow +n", "choose up to 3 n in [1, 1, 2]: glow +n"),
        ("take_back(first(river))", "take_back(first(own))"),
        ("move self to box, take_back(self)", "take_back(self), move self to box"),
        ("put_on(self, first(box))", "put_on(first(box), self)"),
        ("put_under(self, self)", "put_under(first(box), self)"),
        ("put_on(self, box, 1)", "put_on(self, river, 1)"),
        ("glow +count(carried)", "put_under(first(box), self), glow +count(carried)"),
        ("reveal(first(box))", "reveal(first(box), owner)"),
        ("glow +5 % 0", "glow +5 % 2"),
    ],
)
def test_an_effect_that_cannot_work(wrong, right):
    assert codes(lantern(f"on hung: {wrong}")) == ["cannot-work"]
    assert codes(lantern(f"on hung: {right}")) == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("step idle {}\non before idle: glow +1", "the step idle is never played"),
        ("event lull\non after lull: glow +1", "lull never happens"),
        ("step last_one { end(P1) }\non hung: last_one\non after last_one {}", "game is over"),
        ("step a { end(P1) }\nstep b { a }\non hung: b\non after b {}", "game is over"),
        ("setting n: number = 1 { max: 3 }\non hung if n > 3: glow +1", "never holds"),
        ("on hung if glow % 2 == 2: glow +1", "never holds"),
    ],
)
def test_a_hook_or_a_condition_that_never_comes(text, reason):
    (warning,) = check(text).diagnostics
    assert (warning.code, reason in warning.message) == ("never-fires", True)


def test_a_piece_that_is_only_put_under_others_never_acts():
    text = 'kind charm {}\ncharm "Knot" { on hung(x): glow +1 }\non hung(x): put_HOW("Knot", x)'
    assert codes(text.replace("HOW", "under")) == ["never-fires"]
    assert codes(text.replace("HOW", "on")) == []


@pytest.mark.parametrize(
    "text",
    [
        "setting n: number = 4 { max: 3 }",
        'setting n: number = 1 { min: 1 }\nscenario "S" {\n  n: 0\n  expect n == 0\n}',
    ],
)
def test_a_setting_outside_its_range_is_refused(text):
    assert codes(text) == ["bad-setting"]
