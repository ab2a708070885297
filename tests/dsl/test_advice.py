"""Advice is true: an edit is offered only if it helps, and a broken line shows its form."""

import re

import pytest
from checking_text import check, corrected, found, lantern, only

from ludex.dsl import limits
from ludex.dsl.syntax import grammar
from ludex.dsl.syntax.keywords import KEYWORDS
from ludex.dsl.syntax.recovery.forms import FORMS

# A form may stand alone, or in one of these.
HOMES = (
    "@",
    'x "x" { @ }',
    "step x { @ }",
    "setting x: @ = 1",
    'scenario "x" { @ }',
    'scenario "x" { given { @ } }',
)


def card(line):
    return f'use duel\ncard "X" {{\n  age: 1\n  {line}\n}}\n'


@pytest.mark.parametrize("keyword", KEYWORDS)
def test_every_keyword_has_forms_that_the_grammar_reads(keyword):
    assert FORMS.get(keyword), f"give `{keyword}` a row in dsl/syntax/recovery/forms.py"
    for form in FORMS[keyword]:
        assert keyword in re.findall(r"\w+", form)
        text = re.sub(r"\b[A-Z]{2,}\b", "x", form).replace("...", "")
        trials = (grammar.attempt(home.replace("@", text)) for home in HOMES)
        assert not all(isinstance(trial, grammar.Stumble) for trial in trials), form


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("on built(x): move x", "move PIECE to ZONE"),
        ("on built: move self discards", "move PIECE to ZONE"),
        ("on built: move self into discards", "move PIECE to ZONE"),
        ("per: coins +1", "per SELECTION: EFFECTS"),
        ("adjust price: -1 if blue", "adjust VALUE(NAME) if CONDITION: -AMOUNT"),
        ("on built: choose card: construct(card)", "choose NAME in LIST: EFFECTS"),
        ("on built: if coins > 1: for own: coins +1", "for NAME in LIST: EFFECTS"),
        ("on built: coins +1, let = 3", "let NAME = AMOUNT"),
        ("on built", "on EVENT: EFFECTS"),
        ("on before turn", "on before STEP: EFFECTS"),
        ("on built: choose up 2 x in own: coins +1", "choose up to NUMBER NAME in LIST"),
        ("on built: choose up to coins + 1 x in own: coins +1", "(AMOUNT + AMOUNT) NAME in LIST"),
        ("adjust coins if amount < 0: =0, move self to box", "+AMOUNT then EFFECTS"),
        ("on: coins +1", "on EVENT: EFFECTS"),
        ("counter: 3", "counter NAME = START"),
        ("points: count(own where)", "SELECTION where CONDITION"),
    ],
)
def test_a_broken_line_shows_the_form_of_its_keyword(line, form):
    diagnostic = only(card(line))
    assert (diagnostic.code, diagnostic.span.line, diagnostic.fix) == ("syntax", 4, None)
    assert form in diagnostic.help


@pytest.mark.parametrize(
    "line",
    [
        "on built(x): move x",
        "per: coins +1",
        "adjust price: -1 if blue",
        "on built",
        "move self",
        "on built: let = 3",
    ],
)
def test_an_edit_that_parses_but_does_not_check_is_not_offered(line):
    assert only(card(line)).help.startswith("the form is")


@pytest.mark.parametrize(
    ("line", "help"),
    [
        ('on built: move "Altar" to self', 'put_on("Altar", self)'),
        ("on built: coins +seat", "owner.seat"),
        ("on built: next.coins -1", "owner.next"),
    ],
)
def test_a_near_miss_is_told_the_right_form(line, help):
    assert help in only(card(line)).help


def test_the_edit_that_checks_is_offered():
    diagnostic = only(card("on built: move self discards"))
    assert diagnostic.message == '"to" is missing before "discards"'


def test_a_field_or_a_move_that_is_spelt_like_a_keyword_gets_no_form():
    assert only('use suburbia\ntile "T" {\n  stack: A\n  cost: 1\n  needs: ? ?\n}').help is None
    assert only('scenario "S" {\n  P1: play ? ?\n}').help is None


def test_a_spelling_is_offered_only_if_it_fits():
    assert "did you mean" not in only(lantern("on hung: glwo")).help
    assert only(lantern("on hung: glwo")).fix is None


def test_the_second_likeliest_spelling_is_offered_if_only_it_fits():
    text = "value brighs = true\nvalue bright = 1\nvalue both = if brighs then bright else 0\n"
    assert only(text + lantern("on hung: glow +brigh")).help == 'did you mean "bright"?'


@pytest.mark.parametrize(
    "text",
    [
        'card "X" { age: 1, tags: blue, on built: coins +1 }',
        'card "X" { age: 1, on built: coins +1, per own blue: coins +1, adjust price(c): -1 }',
        'card "X on built" { age: 1; action go { coins +1 } }',
        'card "X" {\n  age: 1 on built once per game: coins +1\n}',
    ],
)
def test_a_rule_after_a_field_is_one_mistake_and_is_given_its_own_line(text):
    diagnostic = only(f"use duel\n{text}")
    assert diagnostic.message == "a rule needs its own line"
    assert re.findall(r"\w+", corrected(diagnostic)) == re.findall(r"\w+", f"use duel {text}")
    assert found(corrected(diagnostic)) == []


@pytest.mark.parametrize(
    ("step", "last"),
    [
        ("{ choose action, glow +1 }", "choose action"),
        ("{\n  for p in players: choose action, glow +1\n}", "choose action"),
        ("{ if glow > 1 { choose action }, glow +1 }", "}"),
    ],
)
def test_an_effect_after_one_that_ends_its_line_is_told_so(step, last):
    diagnostic = only(f"step rest {step}\naction nap in rest: glow +1")
    assert diagnostic.message == f"no other effect can follow `{last}` on its line"
    assert (diagnostic.span.text, diagnostic.fix) == (",", None)


def test_a_correction_that_uncovers_more_than_it_mends_is_offered_but_not_sure():
    diagnostic = only('use deul\ncard "X" { age: true }\ncard "Y" { age: true }')
    assert (diagnostic.help, diagnostic.fix) == ('did you mean "duel"?', None)
    assert only('use deul\ncard "X" { age: 1 }').fix.text == "duel"


def test_one_harmful_correction_does_not_cost_the_others_theirs():
    # With no kind to go by, nothing is known of its fields.
    hiding = 'change lantren "Ember" {\n  light: true\n  copies: true\n  note: 1\n  tags: 2\n}\n'
    errors = check(hiding + lantern("on hung: glwo +1")).errors
    assert [each.fix and each.fix.text for each in errors] == [None, "glow"]


def test_rules_that_are_too_much_work_to_check_again_keep_their_advice_untried(monkeypatch):
    monkeypatch.setattr(limits, "TRYING_ADVICE", 10)
    assert only(lantern("on hung: glwo")).help == 'did you mean "glow"?'


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (card("resources: 2 wood"), "as in: wood, wood"),
        (card("resources: wood wood"), 'put "," before it'),
        ('use duel\ncard "Mill"\n', 'the form is: card "NAME" { ... }'),
        ("use duel\nchange card { cost: 1 }\n", "write its name after `card`"),
    ],
)
def test_advice_leads_to_what_a_newcomer_meant(text, advice):
    assert advice in only(text).help


@pytest.mark.parametrize(("tag", "zone"), [("card", "box"), ("blue", "discards")])
def test_a_selection_that_is_back_to_front_is_turned_round(tag, zone):
    assert only(card(f"on built: coins +count({tag} {zone})")).help == f"write {zone} {tag}"
    assert not found(card(f"on built: coins +count({zone} {tag})"))


def test_no_set_is_offered_to_stand_before_a_zone():
    diagnostic = only(card("on built: coins +count(discords box)"))
    assert (diagnostic.code, diagnostic.help, diagnostic.fix) == ("unknown-name", None, None)
