"""A word added later never takes a name from a user's file."""

import hashlib
import json
import re
from functools import cache

import pytest
from paths import EXAMPLES
from released_words import brought_by, parts_of

from ludex import Game
from ludex.dsl.diagnostics import Report
from ludex.dsl.ir import builtins
from ludex.dsl.ir import types as t
from ludex.dsl.modules import released
from ludex.dsl.modules.files import SHIPPED, shipped_modules
from ludex.dsl.modules.newcomers import in_family, words_of
from ludex.dsl.pipeline import check_rules
from ludex.dsl.source import Source
from ludex.dsl.syntax import grammar
from ludex.dsl.syntax.keywords import KEYWORDS
from ludex.dsl.syntax.parser import parse
from ludex.workbench.scenarios.runner import play_scenario

MINE = EXAMPLES / "mine.rules"
GAME = SHIPPED / "suburbia" / "game.rules"


def check(text, added="", *others):
    """A user's file, against a Suburbia that has gained the `added` lines."""
    unsaved = {MINE: f"use suburbia\n{text}\n", GAME: f"{GAME.read_text('utf-8')}\n{added}\n"}
    return check_rules([MINE, *others], unsaved)


def play(text, added, *lines):
    """Plays the lines as the user's scenario, which must pass with no warning."""
    checked = check("\n".join([text, 'scenario "Mine" {', *lines, "}"]), added)
    assert checked.diagnostics == []
    assert play_scenario(checked.rules, checked.scenarios[0]).failure is None
    return checked.rules


# Each declares `novel`, and by it puts 7 on a track.
DECLARATIONS = {
    "track": "track novel {{ start: 7 }}\nstep {0}_uses {{ {0} = novel }}",
    "value": "value novel = 7\nstep {0}_uses {{ {0} = novel }}",
    "function": "value novel(number) = number + 1\nstep {0}_uses {{ {0} = novel(6) }}",
    "setting": "setting novel: number = 7\nstep {0}_uses {{ {0} = novel }}",
    "zone": "zone novel {{ shape: row, size: 7 }}\nstep {0}_uses {{ {0} = count(gaps(novel)) }}",
    "step": "step novel {{ {0} +7 }}\nstep {0}_uses {{ novel }}",
    "event": "event novel\non novel: {0} +7\nstep {0}_uses {{ emit novel }}",
    "detail": "event {0}_told(player, novel: number)\non {0}_told(x): {0} +novel\n"
    "step {0}_uses {{ emit {0}_told(P1, 7) }}",
    "tag": 'tag novel\nkind {0}_bit {{}}\n{0}_bit "{0}" {{ copies: 7, tags: novel }}\n'
    "zone {0}_pile\nstep {0}_uses {{ move box novel to {0}_pile, {0} = count({0}_pile) }}",
    "group": "group novel = {0}_a, {0}_b\nstep {0}_uses {{ {0} = count(novel) + 5 }}",
    "member": "setting {0}_side: one of {0}_left, novel = novel\n"
    "step {0}_uses {{ if {0}_side in [novel]: {0} = 7 }}",
    "kind": 'kind novel {{}}\nnovel "{0}" {{ copies: 7 }}\n'
    "step {0}_uses {{ {0} = count(box novel) }}",
    "field": "change kind marker {{ novel: number = 7 }}\n"
    'step {0}_uses {{ {0} = "One More Round".novel }}',
    "counter": 'counter novel = 3\nstep {0}_uses {{ "Suburbs".novel +4, {0} = "Suburbs".novel }}',
    "variable": "step {0}_uses {{ for novel in [7]: {0} = novel }}",
}
SORTS = list(DECLARATIONS)
# Every sort against itself, and against a track in both directions.
PAIRS = sorted({pair for s in SORTS for pair in [(s, s), (s, "track"), ("track", s)]})


def declaring(sort, track, word="novel"):
    text = f"track {track} {{ owner: game }}\n" + DECLARATIONS[sort].format(track)
    return text.replace("novel", word)


@pytest.mark.parametrize(("new", "own"), PAIRS)
def test_a_new_word_of_a_game_and_the_users_own_each_keep_their_meaning(new, own):
    # Theirs gives 9, so that neither can pass by reading the other's.
    added = declaring(new, "theirs").replace("7", "9").replace("(6)", "(8)")
    added = added.replace("+ 5", "+ 7").replace("+4", "+6")
    play(
        declaring(own, "mine"), added, "do theirs_uses, mine_uses", "expect mine == 7, theirs == 9"
    )


def test_a_file_that_declares_no_such_name_means_the_newcomer():
    play("", "setting novel: number = 9", "novel: 4", "expect novel == 4")


def test_a_new_tag_can_be_listed_in_the_users_group():
    added = 'tag novel\ntile "Theirs" { stack: A, cost: 1, tags: novel }'
    play("group mine = novel, lake", added, 'expect "Theirs" is mine')


def test_a_released_word_is_still_a_duplicate():
    found = check("track income\nvalue lowers = 1", "track novel").diagnostics
    assert [(each.code, each.span.line) for each in found] == [("duplicate", 2), ("duplicate", 3)]


def test_a_word_released_in_another_module_is_new_to_this_one():
    assert ("kind", "border") in released.of_games([shipped_modules()["suburbia.borders"]])
    play("value border = 7", "value border = 9", "expect border == 7")


def test_a_trigger_does_not_mistake_a_new_detail_for_the_users_word():
    added = "event told(player, novel: number)"
    text = "value novel = 7\non told(x): x.money = novel\nstep tell { emit told(P1, 9) }"
    play(text, added, "do tell", "expect P1.money == 7")


def test_settings_and_questions_from_outside_mean_the_users_word():
    rules = check("setting novel: number = 7", "setting novel: condition = true").sound()
    game = Game(rules, settings={"novel": "3", "new_novel": "false"})
    assert (game.value("novel"), game.value("new_novel")) == (3, False)


def test_the_other_spelling_is_one_that_is_free():
    text = "value novel = 7\nvalue new_novel = 8"
    added = "value novel = 9\nvalue theirs = novel"
    play(text, added, "expect novel == 7, new_novel == 8, theirs == 9")


def test_a_new_action_leaves_the_users_own_its_name():
    text, added = "action novel in turn { money = 7 }", "action novel in turn { money = 9 }"
    play(text, added, "P1: novel", "P2: new_novel", "expect P1.money == 7, P2.money == 9")


NEW_TILE = 'tile "Novel" { stack: A, cost: 9 }\nvalue theirs = "Novel".cost'


def test_a_new_component_leaves_the_users_own_its_name():
    text = 'tile "Novel" { stack: A, cost: 1 }\nchange tile "Novel" { cost: 7 }'
    play(text, NEW_TILE, 'expect "Novel".cost == 7, theirs == 9')


@pytest.mark.parametrize(("change", "theirs"), [("", 9), ("yes", 7)])
def test_a_tables_row_is_the_users_own_unless_it_changes_the_new_one(change, theirs, tmp_path):
    table = tmp_path / "tiles.csv"
    table.write_text(f"name,stack,cost,change\nNovel,A,7,{change}\n")
    game = Game(check("", NEW_TILE, table).sound())
    assert (game.value('"Novel".cost'), game.value("theirs")) == (7, theirs)


def test_a_label_of_the_game_keeps_its_spelling():
    added = "value novel = 9\nstep ask {\n choose {\n novel: money = novel\n other: money = 0\n}\n}"
    rules = check("value novel = 7", added).sound()
    assert rules.steps["ask"].effects[0].source.value == ("novel", "other")


@pytest.fixture
def as_if_new(monkeypatch):
    """Strikes a built-in from the record, so that it is a newcomer which can be played."""

    def strike(word):
        language = frozenset(each for each in released.of_language() if each[1] != word)
        monkeypatch.setitem(released._record(), "language", language)

    return strike


# What a shipped file does with each, which comes to 9.
BUILT_INS = {
    "abs": "theirs = abs(-9)",
    "rival": "theirs = count(rival) + count(P2.rival) + 3",
    "q": "theirs = first([(9, 1), (2, 3)] where q > 5).q",
    "shuffle": "shuffle(stack_a), theirs = 9",
}


@pytest.mark.parametrize("own", ["track", "function", "step", "tag", "member", "field", "counter"])
@pytest.mark.parametrize("word", BUILT_INS)
def test_a_new_built_in_and_the_users_own_word_each_keep_their_meaning(word, own, as_if_new):
    as_if_new(word)
    added = f"track theirs {{ owner: game }}\nstep theirs_uses {{ {BUILT_INS[word]} }}"
    lines = ["do P1.theirs_uses, mine_uses", "expect mine == 7, theirs == 9"]
    play(declaring(own, "mine", word), added, *lines)


def test_a_new_property_does_not_hide_the_users_word_after_where(as_if_new):
    as_if_new("q")
    play("value q = 7", "", "expect count([(1, 0), (2, 0)] where q == 7) == 2, (1, 0).q == 1")


def test_a_new_property_of_players_needs_only_its_row(monkeypatch):
    monkeypatch.setitem(builtins.PROPERTIES, "player", {"novel": builtins.PROPERTIES["cell"]["q"]})
    rules = check("track novel\nvalue mine = P1.novel", "value theirs = P1.novel").sound()
    assert type(rules.values["mine"].body).__name__ == "Track"
    assert rules.values["theirs"].body.name == ".novel"


def test_a_new_common_field_gives_way_to_the_users_own(monkeypatch):
    monkeypatch.setitem(builtins.COMMON_FIELDS, "novel", t.TEXT)
    text = """
change kind tile { novel: number = 0 }
tile "Mine" { stack: A, cost: 1, novel: 7 }
change marker "One More Round" { novel: "Last" }"""
    checked = check(text, 'tile "Theirs" { stack: A, cost: 1, novel: "Nine" }')
    assert checked.diagnostics == []
    key = checked.rules.vocabulary.spelling("novel")
    printed = {c.name: (c.printed("novel"), c.printed(key)) for c in checked.rules.components}
    assert printed["Mine"] == (7, None)
    assert printed["Theirs"] == (0, "Nine")
    assert printed["One More Round"] == (None, "Last")


def test_a_common_field_may_have_the_name_of_a_type():
    own = 'kind sign { text: text }\nsign "Mine" { text: "Seven" }'
    added = 'change kind marker { motto: text = "Nine" }'
    rules = check(own, added).sound()
    assert Game(rules).value('"Mine".text') == "Seven"
    assert Game(rules).value('"One More Round".motto') == "Nine"


@pytest.mark.parametrize("own", ["", "track text", "tag text", "kind sign { text: number = 0 }"])
def test_a_component_has_its_text_whatever_else_is_called_so(own):
    rules = check(own, 'tile "Mine" { stack: A, cost: 1, text: "Seven" }').sound()
    assert [each.text.value for each in rules.components if each.name == "Mine"] == ["Seven"]


def test_a_kinds_own_text_field_stays_its_own():
    own = 'change kind tile { text: text = "" }\ntile "Mine" { stack: A, cost: 1, text: "Seven" }'
    [mine] = [each for each in check(own).sound().components if each.name == "Mine"]
    assert (mine.printed("text"), mine.text) == ("Seven", None)


# Keywords

# A name in every place where the grammar has one, and beside every sign that may follow it.
EVERY_PLACE = """
use NAME.NAME with NAME
tag NAME, NAME
group NAME = NAME, NAME
track NAME { NAME: NAME }
event NAME(NAME, NAME: list of NAME)
setting NAME: one of NAME, NAME = NAME
value NAME(NAME) = NAME NAME|NAME where NAME is NAME.NAME and not NAME in [NAME, (NAME, NAME)]
value NAME = if NAME is not NAME then -NAME[NAME] * NAME else NAME(NAME for NAME in NAME)..NAME
value NAME = NAME(NAME by NAME) + NAME(NAME, NAME) NAME < NAME or NAME
counter NAME = NAME
kind NAME {
  NAME|NAME: NAME = NAME
  NAME: NAME
}
NAME "A" {
  NAME: NAME, NAME
  NAME { NAME }
}
change NAME "A" { remove on NAME }
remove NAME "A"
remove track NAME
on NAME: NAME
on NAME(NAME): NAME +1
on NAME if NAME { NAME }
on NAME once per NAME: NAME = NAME
on NAME { NAME.NAME(NAME) }
per NAME NAME: NAME -NAME
adjust NAME|NAME(NAME) once per NAME if NAME: +NAME
action NAME(NAME in NAME) in NAME { needs NAME }
step NAME {
  NAME
  NAME(NAME), NAME
  let NAME = NAME
  move NAME to NAME at NAME
  emit NAME
  repeat NAME
  if NAME: NAME
  else: NAME
  for NAME in NAME: while NAME: as NAME: NAME
  choose NAME in NAME: NAME
  choose { NAME: NAME }
}
scenario "A" {
  NAME: NAME
  deal NAME: "A"
  given {
    put "A" in NAME at NAME
    NAME = NAME
  }
  P1: NAME NAME "A" at NAME until NAME
  play until NAME
  do NAME
  expect NAME, NAME
}
"""


def is_still_a_name(word):
    def read(name):
        report = Report()
        blocks = parse(Source("mine.rules", EVERY_PLACE.replace("NAME", name)), report).blocks
        return repr(blocks), report.diagnostics

    blocks, mistakes = read("plain_word")
    assert mistakes == []
    return read(word) == (blocks.replace("plain_word", word), [])


def test_every_new_keyword_is_still_a_name():
    """If one is not, add it to the grammar's rule for names: `!name: NAME | "word"`."""
    new = [word for word in KEYWORDS if not released.is_released("keyword", word)]
    assert [word for word in [*new, "unknown"] if not is_still_a_name(word)] == []


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_keyword_gives_way_once_the_rule_for_names_lists_it(is_listed, tmp_path, monkeypatch):
    text = grammar._GRAMMAR.read_text("utf-8")
    text += '\n%extend trigger: "on" "novel" name _then | "on" "novel" "to" number _then\n'
    if is_listed:
        text = re.sub(r"^!?name: NAME", '!name: NAME | "novel"', text, flags=re.MULTILINE)
    (tmp_path / "grammar.lark").write_text(text, "utf-8")
    monkeypatch.setattr(grammar, "_GRAMMAR", tmp_path / "grammar.lark")
    monkeypatch.setattr(grammar, "_lark", cache(grammar._built))
    monkeypatch.setattr(grammar, "read", grammar.attempt)
    assert not isinstance(grammar.read("on novel collect: money +1"), grammar.Stumble)
    assert is_still_a_name("novel") == is_listed


# The record

RECORD = json.loads((SHIPPED / "released.json").read_text("utf-8"))


def test_the_first_releases_tables_are_never_edited():
    first = repr(list(RECORD.items())[:19])
    assert hashlib.sha256(first.encode()).hexdigest()[:16] == "b14586c446abae39"


@pytest.mark.parametrize("module", shipped_modules())
def test_a_module_has_its_table_and_still_declares_all_that_it_holds(module):
    """`python tests/support/released_words.py MODULE` prints the tables of a new one."""
    assert shipped_modules()[module].relative_to(SHIPPED).as_posix() in RECORD
    for path in parts_of(module):
        assert released.of_games([path]) - words_of(brought_by(path).values()) == set()


def game_with_all_its_modules(game):
    """Automatic rivals exclude one another, so each module is also tried alone."""
    modules = [module for module in shipped_modules() if module.partition(".")[0] == game]
    return [[module] for module in modules] + [modules]


@pytest.mark.parametrize("game", [module for module in shipped_modules() if "." not in module])
def test_every_newcomer_can_step_aside(game):
    """One that is spelt like an older word cannot be told from it, and needs another name."""
    for modules in game_with_all_its_modules(game):
        before = check_rules(modules, warnings=False)
        if before.rules is None:
            continue
        old = released.of_games(file.source.path for file in before.rules.files)
        new = words_of(before.rules.files) - old
        reused = {word for word in new if in_family(word) in set(map(in_family, old))}
        assert {word for word in reused if word[0] not in ("member", "detail")} == set()

        new |= released.built_in_words() - released.of_language()
        names = set(map(in_family, new)) - set(map(in_family, old))
        forms = {"word": "event {}", "action": "action {} {{}}", "component": 'mine "{}" {{}}'}
        lines = ["kind mine {}", *(forms[family].format(name) for family, name in sorted(names))]
        after = check_rules([*modules, MINE], {MINE: "\n".join(lines)}, warnings=False)
        assert after.diagnostics == before.diagnostics
