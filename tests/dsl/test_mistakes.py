"""One mistake gives one message, on its line, with the right advice."""

import pytest
from checking_text import EXAMPLES, USE, check, corrected, found, lantern, only

from ludex import Game
from ludex.dsl import limits
from ludex.dsl.pipeline import check_rules
from ludex.dsl.syntax import grammar


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("copies 2", "copies: 2"),
        ("copies = 2", "copies : 2"),
        ("Copies: 2", "copies: 2"),
        ("copies: $2", "copies: 2"),
        ("copies: 2.0", "copies: 2"),
        ("copies: 2;", "copies: 2"),
        ("copies\uff1a 2", "copies: 2"),
        ("tags: jade amber", "tags: jade, amber"),
        ('tags: "jade"', "tags: jade"),
        ("tags: JADE", "tags: jade"),
        ("note: \u201cA\u201d", 'note: "A"'),
        ("note: 'A'", 'note: "A"'),
        ('note: "A\u201d', 'note: "A"'),
        ("On hung: glow +1", "on hung: glow +1"),
        ("on on hung: glow +1", "on hung: glow +1"),
        ("on hung: glow \u22121", "on hung: glow -1"),
        ("on hung: glow \u20131", "on hung: glow -1"),
        ("on hung: glow += 1", "on hung: glow +1"),
        ("on hung: +1 glow", "on hung: glow +1"),
        ("on hung: glow +coutn(own)", "on hung: glow +count(own)"),
        ("on hung if glow = 3: candles +1", "on hung if glow == 3: candles +1"),
        ("on hung if glow => 3: candles +1", "on hung if glow >= 3: candles +1"),
        ("on hung once a turn: glow +1", "on hung once per turn: glow +1"),
        ("per own jade glow +1", "per own jade: glow +1"),
        ("per own jade wher light > 0: glow +1", "per own jade where light > 0: glow +1"),
        ('on hung(x) if x is "ember": glow +1', 'on hung(x) if x is "Ember": glow +1'),
    ],
)
def test_a_slip_with_one_reading_carries_its_correction(wrong, right):
    assert corrected(only(lantern(wrong))) == lantern(right)
    assert found(lantern(right)) == []


@pytest.mark.parametrize(
    "line",
    [
        "copies: 2.5",
        "copies:",
        "copies: +2",
        "on hung: +2",
        "tags: jade, , amber",
        "on hung: glow 1",
        "on hung: glow +(1 + 2 * 3",
        "on hung: glow +1 if candles > 0",
        "tags: silver",
        'note: "a,\n    and b"',
    ],
)
def test_a_slip_with_several_readings_is_left_to_its_writer(line):
    diagnostic = only(lantern(line))
    assert (diagnostic.span.line, diagnostic.fix) == (4, None)


NESTED = lantern("on hung {", "  if glow > 1 {", "    candles +1", "  }", "  glow +1", "}")
NESTED += 'lantern "Next" { light: 1 }\n'


@pytest.mark.parametrize("place", [n for n, letter in enumerate(NESTED) if letter in "{}"])
def test_a_lost_brace_is_reported_where_it_stood(place):
    diagnostic = only(NESTED[:place] + NESTED[place + 1 :])
    assert (diagnostic.code, diagnostic.span.line) == ("syntax", NESTED.count("\n", 0, place) + 2)
    assert found(corrected(diagnostic)) == []


def test_indentation_means_nothing_to_rules_that_are_right():
    assert found("\n".join(line.strip() for line in NESTED.split("\n"))) == []
    assert found("tag silver\n    on hung: glow +1\n  action rest {}") == []


def test_a_line_that_does_not_parse_hides_only_what_it_declares():
    text = lantern("on hung: glwo +1 +", "on hung: glwo +1")
    assert found(text) == [("syntax", 4), ("unknown-name", 5)]
    assert found("value twice = 2 *\n" + lantern("on hung: glow +twice")) == [("syntax", 2)]
    assert found("step rest {\n  let n = (1 +\n  glow +n\n}") == [("syntax", 3)]


def test_mistakes_inside_a_block_whose_header_is_wrong_are_found_in_the_same_run():
    text = 'lantern Mine {\n  light: "x"\n}'
    assert found(text) == [("syntax", 2), ("wrong-type", 3)]


def test_places_after_a_repair_on_the_same_line_are_exact():
    _, second = check('lantern Mine { light: 1, tags: "jade" }').diagnostics
    assert corrected(second) == "lantern Mine { light: 1, tags: jade }"


def test_a_comma_lost_between_fields_on_one_line_is_put_back():
    assert corrected(only("track luck { start: 1 min: 0 }")) == "track luck { start: 1, min: 0 }"


def test_a_value_changed_to_another_type_is_one_mistake_at_the_change():
    older = USE + "value bonus = 1\n" + lantern("on hung: glow +bonus", "per own: glow +bonus")
    assert only('use "older.rules"\nchange value bonus = true', older=older).span.text == "true"


def test_mistakes_inside_a_component_whose_kind_is_misspelt_are_found_too():
    assert found('Lantern "Mine" {\n  light: "x"\n}') == [("unknown-name", 2), ("wrong-type", 3)]


@pytest.mark.parametrize(
    ("line", "help"),
    [
        ("tags: jade | amber", "write jade, amber"),
        ("per own jade or amber: glow +1", "write own jade|amber"),
        ("per own jade, amber: glow +1", "write own jade|amber"),
        ("on hung: gain 2 glow", "write glow +2"),
        ("on hung: glow +1 and candles +1", "join effects with a comma"),
        ("on hung: glow +2 per own jade", "write +2 * count(own jade)"),
        ("adjust glow: 2", "write +2 to add, or -2 to take away"),
    ],
)
def test_what_people_would_say_gets_the_form_that_the_language_has(line, help):
    assert only(lantern(line)).help.splitlines()[0] == help


def test_a_misspelt_until_is_not_taken_for_an_argument():
    text = 'scenario "S" {\n  P1: hang "Ember" 1 unti turn\n}'
    assert only(text).help == 'did you mean "until"?'


def test_a_misspelt_declaration_is_blamed_and_not_its_uses():
    diagnostic = only("track lsutre\n" + lantern("on hung: lustre +1", "per own: lustre +2"))
    assert (diagnostic.span.line, diagnostic.help) == (2, 'did you mean "lustre"?')
    assert diagnostic.fix is None


def test_the_same_slip_twice_is_two_mistakes():
    assert found(lantern("on hung: glwo +1", "per own: glwo +2")) == [
        ("unknown-name", 4),
        ("unknown-name", 5),
    ]


def test_a_faulty_declaration_does_not_fail_each_of_its_uses():
    text = "track best { strat: P1 }\n" + lantern("on hung: best = owner", "on hung: best.glow +1")
    assert found(text) == [("unknown-field", 2)]


@pytest.mark.parametrize(
    ("text", "module"),
    [
        ('use suburbia\ntile "T" { stack: A, cost: 1, stars: 1 }', "suburbia.five_star"),
        ('use suburbia\nborder "B" { cost: 1 }\nborder "C" { cost: 1 }', "suburbia.borders"),
        ('use duel\nleader "L" { colour: blue }', "duel.solo"),
        ('use duel\nchange leader "Caesar" { colour: blue }', "duel.solo"),
    ],
)
def test_a_word_of_a_module_that_is_not_used_names_the_module(text, module):
    help = only(text).help
    assert help.startswith("it comes with") and f"`use {module}`" in help


def test_an_action_needs_a_step_that_offers_actions():
    assert only("action rest in game {}").code == "unknown-name"
    path = EXAMPLES / "mine.rules"
    text = 'game "G" { players: 1 }\nstep game {}\naction rest {}'
    assert [each.code for each in check_rules([path], {path: text}).errors] == ["misplaced"]


@pytest.mark.parametrize(
    ("effect", "glow"),
    [("glow -2 + 1", 9), ("glow -(2 + 1)", 7), ("(glow + 1 + 2) * 2", 26), ("glow * 2 - 1", 19)],
)
def test_an_effect_reads_as_the_track_becoming_all_of_it(effect, glow):
    rules = check(f"change step game {{ as P1 {{ glow = 10, {effect} }} }}").sound()
    assert Game(rules).value("P1.glow") == glow


@pytest.mark.parametrize(
    ("amount", "total"), [("-2 + 1", 9), ("-(2 + 1)", 7), ("-(2 + 1) + 1", 8), ("-(2) + (1)", 9)]
)
def test_a_modifiers_minus_belongs_to_its_first_term(amount, total):
    assert Game(check(f"value ten = 10\nadjust ten: {amount}").sound()).value("ten") == total


@pytest.mark.parametrize(
    "text",
    [
        "value v = " + "(1 + " * 60 + "1" + ")" * 60,
        "step s {\n" + "if true {\n" * 60 + "}\n" * 61,
        "value v = " + "1 + " * limits.LINE_CHARACTERS + "1",
        "value v = 1 +\n" + "  1 +\n" * limits.LINE_CHARACTERS + "  1",
        "step s {\n" + "glow +1 + 1 + 1 + 1\n" * (limits.BLOCK_CHARACTERS // 15) + "}",
        "tag silver" + "\n" * limits.LINES,
        lantern(f"copies: {limits.COPIES + 1}"),
        lantern(f"copies: {'9' * 5000}"),
        "".join(f'lantern "{n}" {{ light: 1, copies: 1000 }}\n' for n in range(100)),
        "".join(f"value v{n} = v{n + 1}\n" for n in range(20)) + "value v20 = 1",
        "value v0 = 1\n" + "".join(f"value v{n + 1} = v{n} + v{n}\n" for n in range(13)),
    ],
    ids=range(11),
)
def test_past_a_limit_there_is_one_refusal(text):
    assert only(text).code == "limit"


def test_a_flood_of_mistakes_is_cut_short():
    diagnostics = check("?\n" * 2 * limits.MISTAKES).diagnostics
    assert len(diagnostics) == limits.MISTAKES + 1
    assert diagnostics[-1].code == "limit"


def test_the_saved_parser_tables_are_those_of_the_grammar():
    assert not grammar.tables_are_stale(), "run: python -m ludex.dsl.syntax.grammar"
