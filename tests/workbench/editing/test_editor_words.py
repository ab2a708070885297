"""Which words the editor offers at the cursor, and what it says of the one under the cursor."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import EXAMPLES

from ludex.dsl.source import tidy
from ludex.workbench.editing import hover
from ludex.workbench.editing.colours import tokens
from ludex.workbench.editing.completion import completions
from ludex.workbench.editing.cursor import cursor_at
from ludex.workbench.editing.documents import Document
from ludex.workbench.editing.glossary import Glossary
from ludex.workbench.editing.positions import Ruler
from ludex.workbench.lsp.messages import markdown

TILE = 'tile "Pier" {\n  '
SCENARIO = 'scenario "S" {\n  '


def offered(rules, text, folder=EXAMPLES):
    """`§` is the cursor."""
    document = Document(folder / "mine.rules", text.replace("§", ""), glossary=Glossary(rules))
    cursor = cursor_at(document.source.text, text.index("§"))
    return (
        [entry.name for entry in completions(cursor, document.source, document.glossary)]
        if cursor
        else []
    )


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("use suburbia.i§", "suburbia.inc duel.solo", "tile"),
        ("§", "tile goal scenario use change", "cost income"),
        ("change §", "tile track step", "scenario"),
        ('figure "A" {\n  shows: money\n  §', "each met only_if", "shows cost"),
        ('figure "A" { shows: §', "money count", "met"),
        ("ic§", "icon", "shape"),
        ("change game {\n  §", "called epilogue score_sheet counted_in score", "news"),
        ("event fair { §", "news reads", "called"),
        ("step nap {\n  §", "news money", "called"),
        (TILE + "action nap {\n    §", "news money", "cost"),
        (TILE + "action nap {\n    if money > 1 {\n      §", "money", "news"),
        ('track fog { news: if money > 1 then "§', "", "Farm"),
        ('step nap {\n  news: if "§', "Farm", "news"),
        ("icon income, §", "money civic cost red_line", "scenario"),
        ('icon tile "§', "Farm", "Miser money"),
        ("icon money { §", "shape picture means", "on cost"),
        ('icon money { shape: "sun", §', "frame colour", "shape"),
        ('icon money { shape: "§', "cloud anchor", "inside shape"),
        ('icon money {\n  colour: "red", amount: §', '"inside" "repeated"', '"cloud" money'),
        ("change track §", "money income", "built"),
        ('remove goal "§', "Billionaire", "Farm"),
        (TILE + "§", "cost stack copies tags on per adjust", "most income residential"),
        (TILE + "cost: 7\n  §\n  stack: A\n}", "tags needs", "cost stack"),
        (TILE + "co§st: 7\n}", "cost", "income"),
        ('tile "Lost brace" {\n  cost: 7\n\ngoal "G" {\n  §', "most reward", "stack"),
        (TILE + "stack: §", "basic A B C", "residential"),
        ('tile "Pier" { cost: 7, stack: §', "A", "money"),
        (TILE + "tags: civic, §", "residential airport", "A income"),
        (TILE + "tags: civic,\n    §", "residential", "cost"),
        (TILE + "on §", "built red_line income", "residential cost"),
        (TILE + "on §", "before after", "collect"),
        (TILE + "on before §", "collect built", "income"),
        (TILE + "on after collect §", "if", "income"),
        (TILE + "on after settle if §", "piece cell money", "amount"),
        (TILE + "on after collect(payer) if §", "payer", "amount"),
        (TILE + "on built: choose up to 2 each in own: money +§", "each", "built"),
        (TILE + "on built: §", "put_on put_under take_back", "carried"),
        (TILE + "on built: owner.§", "seat next previous", "carrier"),
        (TILE + "on built if self.§", "carrier carried", "seat"),
        (TILE + "adjust money: =0 then §", "move income", "residential"),
        (TILE + "adjust money: =if money > 3 then §", "amount", "move"),
        (SCENARIO + "§", "roll", "cost"),
        (SCENARIO + "P1: choose §", "none market Mint", "income"),
        (TILE + "on built §", "if", "income"),
        (TILE + "on built: §", "income money play_again if", "residential built"),
        (TILE + "on built: income +1, §", "money", "residential"),
        (TILE + "on built: income +min(1, §", "count money cost", "play_again"),
        (TILE + "on built {\n    if money > 3 {\n      §", "income choose", "stack"),
        (TILE + "on built {\n    money +1\n  }\n  §", "stack", "income"),
        (TILE + "on built: emit §", "red_line", "income"),
        (TILE + "on built(other) if §", "other self owner money", "play_again"),
        (TILE + "on built(other) if other.§", "cost owner tags", "residential"),
        (TILE + "on built(other) if other is §", "civic building goal", "money"),
        (TILE + "on built(other): money +1\n  on red_line if §", "money", "other"),
        (TILE + "on evicted: money +§", "people cause", "amount"),
        (TILE + "on built: money +sum(§ for each in own)", "each", "built"),
        (TILE + "on built: owner.§", "money borough play_again", "cost market active"),
        (TILE + "per §", "adjacent own rival every later", "money residential"),
        (TILE + "per adjacent §", "residential where", "money"),
        (TILE + "per adjacent civic|§", "residential", "money"),
        (TILE + "per own where §", "cost it", "built"),
        (TILE + "adjust §", "price income track", "built"),
        (TILE + "adjust income if §", "cause amount", "built"),
        ('goal "G" {\n  reward: §', "population", "residential"),
        ("track fame { §", "start min max", "cost"),
        ("step party {\n  §", "income collect move", "cost"),
        (SCENARIO + "§", "players seed given expect P1 first_stack", "cost"),
        (SCENARIO + "first_stack: §", "A B", "basic"),
        (SCENARIO + "refuse P1: §", "build lake invest", "income"),
        (SCENARIO + 'P1: build "§', "Farm", "build"),
        (SCENARIO + 'P1: build "Farm" (1, 0) until §', "collect end", "build"),
        (SCENARIO + 'given {\n    put "Farm" in §', "market P1", "money"),
        (SCENARIO + 'given {\n    put "Farm" in P1.§', "borough", "market money"),
        (SCENARIO + "expect P1.§", "money income borough", "cost market"),
        (SCENARIO + "P1: choose §", "residential", "built"),
        ('tile "Pier"\n{\n  §', "cost stack", "income"),
        ('tile\t"Pier"\t{\n\ton\t§', "built", "cost"),
        (TILE + "on built(other) if money > 1\n  and §", "other income", "built"),
        (TILE + "on built: money +count(own\n    where §", "cost it", "built"),
        (TILE + "on built: money +max(1\n    + §", "count income", "play_again"),
        (TILE + "tags: civic,\n\n  # More:\n    §", "residential", "cost"),
        (TILE + "on built: money +1\n  or§", "cost", "income"),
        ('tile "Pier" { stack: A, §', "cost tags", "stack B"),
        ('tile "Pier" { tags: civic, § }', "residential cost", "tags"),
        ('tile "Pier" { cost: max(1, §', "money", "note"),
        (TILE + 'note: "Cheap, cost: low"\n  §', "cost", "note"),
        ('tile "Pier" { on evicted: money +§', "people", "amount"),
        (TILE + "on money if §", "amount cause was shortfall", "built"),
        (TILE + "adjust price(tile) if §", "tile amount", "cause"),
        (TILE + "per adjacent civic: add_tag(§", "it", "amount"),
        (TILE + "on built: for rich in players: rich.§", "money play_again", "built"),
        (TILE + "on built: for sort in [civic]: if self is §", "sort civic", "money"),
        (TILE + "on built(płytka) if §", "płytka", "built"),
        (TILE + "on built(पत्ता) if §", "पत्ता", "built"),
        ("change game { counted_in: §", "collect", "money"),
        ('track fog { reads: "§', "", "Farm"),
    ],
)
def test_completion_fits_the_spot(shipped, text, wanted, unwanted):
    names = offered(shipped("suburbia"), text)
    assert [word for word in wanted.split() if word not in names] == []
    assert [word for word in unwanted.split() if word in names] == []
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    "text", [TILE + "# on §", TILE + 'note: "§', 'tile "§', TILE + "on built(§"]
)
def test_nothing_is_offered_where_the_words_are_the_designers_own(shipped, text):
    assert offered(shipped("suburbia"), text) == []


def test_once_is_offered_to_a_modifier_of_tracks_alone(shipped):
    rules = shipped("suburbia")
    assert offered(rules, TILE + "adjust money|income §") == ["if", "once per"]
    assert offered(rules, TILE + "adjust price(tile) §") == ["if"]


def test_a_field_of_names_is_offered_those_of_its_kind(shipped):
    rules = shipped("duel.solo")
    names = [component.name for component in rules.components if component.kind == "token"]
    assert offered(rules, 'leader "L" {\n  tokens: "Law", "§') == names


def test_use_is_offered_rules_files_and_tables(shipped, tmp_path):
    for name in ("mine.rules", "other.rules", "tiles.xlsx", "art.png"):
        (tmp_path / name).touch()
    assert offered(shipped("duel"), 'use "§', tmp_path) == ["other.rules", "tiles.xlsx"]


@pytest.mark.parametrize(("typed", "folder"), [("mój/", "mój/"), ("mój\\\\", "mój\\")])
def test_use_is_offered_the_files_of_a_folder_with_either_slash(shipped, tmp_path, typed, folder):
    (tmp_path / "mój").mkdir()
    (tmp_path / "mój" / "mine.rules").touch()
    assert offered(shipped("duel"), f'use "{typed}§"', tmp_path) == [f"{folder}mine.rules"]


def test_a_variable_comes_first_even_if_a_kind_has_its_name(shipped):
    assert offered(shipped("suburbia"), TILE + "on built(tile) if §")[0] == "tile"


@pytest.mark.parametrize(
    ("line", "roles"),
    [
        ('tile "a # b" { # "c"', 'tile=trait|"a # b"=text|# "c"=comment'),
        ("cost: 7, tags: civic", "cost=field|7=number|tags=field|civic=trait"),
        ("on built: income +1", "on=keyword|built=deed|income=holder|1=number"),
        ("else: incom +x2", "else=keyword"),
        ("P1: lake", "P1=holder|lake=trait"),
        ('note: "open \\" still', 'note=field|"open \\" still=text'),
        ("\U0001f3b2é mo\u200bney", "mo\u200bney=holder"),
    ],
)
def test_a_word_is_coloured_by_what_it_is_in_the_game(shipped, line, roles):
    found = tokens(line, Glossary(shipped("suburbia")))
    assert "|".join(f"{line[start:end]}={role}" for start, end, role in found) == roles


def under_cursor(text):
    document = Document(EXAMPLES / "mine.rules", text.replace("§", ""))
    document.check({document.path: document.text})
    return cursor_at(document.source.text, text.index("§")), document


def test_a_name_with_several_meanings_has_the_one_that_fits():
    card = 'use duel\ncard "C" {\n  age: 1\n  %s\n}'
    spots = [card % item for item in ("poi§nts: 1", "on built: poi§nts +1")]
    assert [hover.entry_at(*under_cursor(text)).sort for text in spots] == ["field", "track"]


def test_words_whose_vowels_are_marks_are_completed():
    cursor, document = under_cursor(
        'use duel\nkind पत्ता { रंग: one of लाल, हरा }\nपत्ता "P" { रंग: § }'
    )
    found = completions(cursor, document.source, document.glossary)
    assert [entry.name for entry in found] == ["लाल", "हरा"]


def test_a_declaration_means_itself_and_not_another_of_its_name():
    entry = hover.entry_at(*under_cursor("use duel\nkind relic { poi§nts: number }"))
    assert (entry.holder, entry.span.line) == ("relic", 2)


def test_a_name_with_a_quote_in_it_is_found():
    entry = hover.entry_at(*under_cursor('use duel\ntoken "§Łuk \\"B\\"" {}'))
    assert entry.name == 'Łuk "B"'


def test_only_a_use_line_leads_to_a_file():
    assert hover.used_at(*under_cursor("use du§el")).name == "game.rules"
    assert hover.used_at(*under_cursor("user du§el")) is None


def test_a_variable_is_defined_where_the_rule_names_it():
    text = 'use duel\ntoken "T" {\n  on built(card) if ca§rd is red: coins +1\n}'
    span = hover.entry_at(*under_cursor(text)).span
    assert (span.line, span.column) == (3, 12)


@pytest.mark.parametrize("spot", ["on §built: %s", "§\n  on built: %s"])
def test_what_holds_a_mistake_is_not_put_into_english_without_it(spot):
    def english(effects):
        text = f'use duel\ntoken "T" {{\n  {spot % effects}\n}}'
        return " ".join(x for each in hover.passages(*under_cursor(text)) for x in each.lines)

    assert "+7 coins" in english("coins +7, points +1")
    assert "+7 coins" not in english("coins +7, ponts +1")


@pytest.mark.parametrize(
    ("spot", "title", "is_explained"),
    [('token "U" { §\n  on built: coins +1\n}', "U", True), ('change token "§T" {}', "T", False)],
)
def test_a_misspelt_kind_keeps_only_its_own_component_from_being_explained(
    spot, title, is_explained
):
    text = 'use duel\ntokn "T" { on built: coins +2 }\n' + spot
    [passage] = hover.passages(*under_cursor(text))
    assert (passage.title, bool(passage.lines)) == (title, is_explained)


def test_a_change_is_explained_as_the_component_that_it_makes():
    def said(cost):
        text = 'use suburbia\nchange tile "Farm" {\n  §\n  cost: %s\n}'
        [passage] = hover.passages(*under_cursor(text % cost))
        return passage.title, "cost: 31" in "".join(passage.lines)

    assert said("31") == ("Farm", True)
    assert said("31\n  tags: civc") == ("Farm", False)


def test_a_name_does_not_become_markup():
    text = 'use duel\ntoken "§![x](y) <b>" {}'
    assert markdown(hover.passages(*under_cursor(text))) == r"**!\[x\](y) \<b\>** (token)"


def test_no_spot_of_a_mangled_file_gives_a_traceback():
    chance, answers = random.Random(6), 0
    texts = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.rules"))]
    for text in chance.choices(texts, k=12):
        for _ in range(3):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice('{}"(#.: \n') + text[at + chance.randrange(4) :]
        _, document = under_cursor(text + "§")
        for offset in chance.sample(range(len(text)), 40):
            if cursor := cursor_at(text, offset):
                assert cursor.start <= offset <= cursor.end
                answers += bool(hover.passages(cursor, document))
    assert answers > 50


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("ae\u0301\U0001f3b2\u00a0\u200b\u2028\r\n", max_size=12), st.sampled_from([1, 2, 4]))
def test_a_place_survives_the_way_to_the_editor_and_back(text, unit):
    encoding = {1: "utf-8", 2: "utf-16-le", 4: "utf-32-le"}[unit]
    ruler = Ruler(text, lambda part: len(part.encode(encoding)) // unit)
    offsets = list(range(len(tidy(text)) + 1))
    assert [ruler.offset(ruler.position(offset)) for offset in offsets] == offsets


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('action nap in turn {\n  ne§ws: "Zzz."\n}', "What the tables say"),
        ("change game { counted§_in: final_scoring }", "The step that counts"),
    ],
)
def test_the_fields_for_the_tables_have_their_meanings(shipped, text, said):
    glossary = Glossary(shipped("suburbia"))
    document = Document(EXAMPLES / "mine.rules", text.replace("§", ""), glossary=glossary)
    entry = hover.entry_at(cursor_at(document.source.text, text.index("§")), document)
    assert entry.meaning.startswith(said)
