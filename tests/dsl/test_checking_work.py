"""Whatever multiplies the work of checking is counted, and stopped at a place."""

import pytest
from checking_text import USE, check

from ludex.dsl import limits
from ludex.dsl.pipeline import check_expression

N = 600


def lines(form, count=N):
    """`#` counts from 0, and `@` from 1."""
    return "".join(form.replace("#", str(n)).replace("@", str(n + 1)) + "\n" for n in range(count))


def listed(form, between=", "):
    return between.join(lines(form).splitlines())


def doubling(depth):
    piece = "river[1]"
    for _ in range(depth):
        piece = f"river[try({piece}.heat *2, 1)]"
    return f"counter heat = 0\nstep a {{ {piece}.heat *2 }}"


BIG_GROUP = f"tag {listed('t#')}\ngroup big = {listed('t#')}\n"
# Each has a few thousand words, but work that grows as their square, or faster.
MULTIPLYING = {
    "changes inside their targets": doubling(8),
    "a chain of lets": "step a {\n" + lines("let v# = 1", 5 * N) + "}",
    "groups built on groups": "group g0 = a\n" + lines("group g@ = g#, w#"),
    "a group that grows": lines("group g = w#", 2 * N),
    "a large group as tags": BIG_GROUP + lines("value v# = own big"),
    "a large group as a type": BIG_GROUP + "kind k { f: big }\n" + lines('k "#" { f: t0 }'),
    "a kind's rules": "kind k {\n" + lines("on hung: glow +#") + "}\n" + lines('k "#" {}'),
    "a kind's formula": f"kind k {{ f: list of number = {listed('glow')} }}\n" + lines('k "#" {}'),
    "many targets": lines("track t#") + f"adjust {listed('t#', '|')}: +count([{listed('1')}])",
    "suggestions": lines("track track#") + lines("value v# = trakk#", 100),
    "changes": "kind k {}\n" + lines("change kind k { f#: number = 1 }"),
    "removals": lines("track t#") + lines("remove track u#", 100),
    "circles": lines("step a# { a@, a0 }") + f"step a{N} {{}}",
    "uses": lines('use "lanterns.rules"'),
}


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(limits, "CHECKING", 10_000)


@pytest.mark.usefixtures("small_budget")
@pytest.mark.parametrize("name", MULTIPLYING)
def test_work_that_multiplies_is_stopped_at_a_place(name):
    [stop] = [each for each in check(MULTIPLYING[name]).errors if each.code == "limit"]
    assert stop.span.source.name.endswith("mine.rules")


@pytest.mark.usefixtures("small_budget")
@pytest.mark.parametrize(
    "text",
    [
        lines("track t#") + lines("on t#: glow +1"),
        lines("kind k# { f#: number }") + lines("value v# = first(own).f#"),
        lines("step a# { a@ }") + f"step a{N} {{}}",
        lines('lantern "#" { light: #, tags: jade }'),
    ],
    ids=["tracks", "kinds", "steps", "components"],
)
def test_many_plain_declarations_take_work_in_proportion(text):
    assert check(text).errors == []


@pytest.mark.usefixtures("small_budget")
def test_each_question_to_finished_rules_has_its_own_budget():
    rules = check("").sound()
    for n in range(20):
        assert len(check_expression(rules, f"[{listed(str(n))}]").value) == N


def test_plain_components_are_read_up_to_the_size_of_a_file(monkeypatch):
    """At a twentieth of the size, with a twentieth of each limit."""
    for limit in ("GAME_BYTES", "TOKENS", "CHECKING"):
        monkeypatch.setattr(limits, limit, getattr(limits, limit) // 20)
    form = 'lantern "Lantern #" { light: #, tags: jade\n  on hung: glow +#, candles +1 }'
    text = lines(form, 2_900)
    assert 0.9 * limits.GAME_BYTES < len(text) < limits.GAME_BYTES
    assert len(check(text).sound().components) > 2_900


def test_files_with_too_many_tokens_together_are_refused_before_they_are_parsed(monkeypatch):
    monkeypatch.setattr(limits, "TOKENS", 2 * N)
    # Each line has two tokens, and a comment has none.
    some = lines("tag t#", N // 2)
    assert check(some + "# and so on\n" * N).errors == []
    [error] = check(f'{USE}use "more.rules"\n{some}', more=lines("tag u#", N // 2)).errors
    assert (error.code, error.span.text) == ("limit", '"more.rules"')


def test_past_the_allowances_for_reading_again_a_broken_block_is_still_reported(monkeypatch):
    text = lines("step a# {\n  glow 1\n  glow 2\n}", 3)
    assert [each.help is None for each in check(text).errors] == [False] * 6
    monkeypatch.setattr(limits, "REPAIR_TOKENS", 0)
    assert [each.help for each in check(text + "# 1").errors] == [None] * 6
    monkeypatch.setattr(limits, "REREAD_TOKENS", -1)
    assert [each.span.line for each in check(text + "# 2").errors] == [3, 7, 11]


def test_lists_nest_no_deeper_through_variables_than_in_brackets():
    text = "step a {\nlet v0 = 1\n" + lines("let v@ = [v#]", limits.NESTING + 1) + "}"
    [error] = check(text).errors
    assert (error.code, error.span.text) == ("limit", f"[v{limits.NESTING}]")
