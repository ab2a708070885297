"""Sheets that were made before Ludex: each is read rightly, or told what was not read and why."""

# ruff: noqa: RUF001

import io
import random
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from paths import ROOT
from running import ludex, ludex_json, write
from tables import meaning, write_table

from ludex.dsl.format.unparse import text_of, values_text
from ludex.dsl.modules import released
from ludex.dsl.pipeline import check_rules
from ludex.dsl.spreadsheets.formats import read_table

BAKERY = (
    "Name,Stack,Cost,Type,Qty,Income,Effect\nCorner Bakery,A,5,commercial,3,+1,on built: income +1"
)
TILES = [["name", "stack", "cost"], ["Mill", "A", 7]]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(content):
    """CSV from text or bytes, or a workbook from its sheets by name."""
    if isinstance(content, dict):
        return write_table(Path("t.xlsx"), **content)
    if isinstance(content, Path):
        return content
    Path("t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return Path("t.csv")


def use(content, *hints, game="suburbia"):
    braces = "".join([" {\n", *(f"  {hint}\n" for hint in hints), "}"]) if hints else ""
    return check_rules([write("u.rules", f'use {game}\nuse "{table(content)}"{braces}\n')])


def imported(content, *options, game="suburbia"):
    """What `import` says in JSON, and the text that it wrote on one line."""
    arguments = [str(table(content)), "--for", game, "-o", "o.rules", "--force", *options]
    status, said = ludex_json("import", *arguments)
    assert status == 0, said
    return said, " ".join(Path("o.rules").read_text("utf-8").split()[2:])


def written(checked, name, kind="tile"):
    fields, rules = meaning(checked.sound(), kind, name)
    items = [f"{field}: {values_text(values)}" for field, values in sorted(fields.items())]
    return "; ".join([*items, *map(text_of, rules)])


def findings(checked):
    return [(each.code, each.as_json().get("cell")) for each in checked.diagnostics]


# Headings


@pytest.mark.parametrize(
    ("game", "csv", "text"),
    [
        (
            "suburbia",
            BAKERY,
            'tile "Corner Bakery" { copies: 3 tags: commercial stack: A cost: 5 '
            "on built: income +1 }",
        ),
        (
            "suburbia",
            "Card Name;Deck;Price;Count;Reputation;Income;Ability\nMill;B;$4;x2;(1);2;-",
            'tile "Mill" { copies: 2 stack: B cost: 4 on built: income +2, reputation -1 }',
        ),
        (
            "suburbia",
            "Title,Type,Colour,Office,stack,cost,Effect\nMill,Tile,Civic,x,A,1,money +2",
            'tile "Mill" { tags: civic, office stack: A cost: 1 on built: money +2 }',
        ),
        (
            "duel",
            "wonder_name,wonder_cost,wonder_points\nThe Sphinx,4,8",
            'change wonder "The Sphinx" { cost: 4 points: 8 }',
        ),
        (
            "duel",
            "Title,Age,Color,VP,Coins\nGranary,Age II,Blue,3 VP,4",
            'card "Granary" { tags: blue age: 2 points: 3 on built: coins +4 }',
        ),
    ],
)
def test_import_understands_the_usual_headings(game, csv, text):
    said, found = imported(csv, game=game)
    assert (found, said["diagnostics"]) == (text, [])


def test_import_says_what_became_of_each_column_as_the_docs_show():
    table("Draft\nTitle,Stack,Price,Type,Qty,Income,Artist\nMill,A,5,civic,3,+1,Ann")
    _, output = ludex("import", "t.csv", "--for", "suburbia", "-o", "o.rules")
    account = output.split("\n\n")[0]
    assert '"Artist"  not read' in account
    assert account in (ROOT / "docs" / "spreadsheets.md").read_text("utf-8")


def test_use_means_what_it_always_did_and_offers_the_rest():
    checked = use(BAKERY)
    assert written(checked, "Corner Bakery") == "copies: 1; cost: 5; stack: A"
    assert findings(checked) == [("left-out", f"{column}1") for column in "DEFG"]
    offered = [re.findall("`(.*?)`", each.help) for each in checked.diagnostics]
    right = "copies: 3; cost: 5; stack: A; tags: commercial; on built: income +1"
    for hints in ([each[0] for each in offered], [offered[0][1]]):
        checked = use(BAKERY, *hints)
        assert (written(checked, "Corner Bakery"), checked.diagnostics) == (right, [])
    assert use(BAKERY, *(each[-1] for each in offered)).diagnostics == []


@pytest.mark.parametrize(
    ("heading", "cell", "why"),
    [
        ("Effect", "Gain two income", "seems to hold game data"),
        ("Type", "Shop", "seems to hold game data"),
        ("Effect", "on built: incom +1", "D2 would be a mistake: Suburbia has no track called"),
        ("reward", "money +1", "seems to hold game data"),
        ("Punkty", "3", "seems to hold game data"),
    ],
)
def test_a_sheet_that_could_be_imported_still_can_and_is_told_what_was_left(heading, cell, why):
    said, text = imported(f"Tile,stack,cost,{heading}\nMill,A,7,{cell}")
    [warning] = said["diagnostics"]
    assert (text, warning["cell"]) == ('tile "Mill" { stack: A cost: 7 }', "D1")
    assert why in warning["message"]


def test_a_field_added_since_the_release_does_not_take_over_a_column(monkeypatch):
    of_games = released.of_games
    monkeypatch.setattr(released, "of_games", lambda files: of_games(files) - {("field", "stars")})
    csv, game = "name,stack,cost,stars\nMill,A,7,2", "suburbia.five_star"
    checked = use(csv, game=game)
    assert findings(checked) == [("left-out", "D1")] and "stars" not in written(checked, "Mill")
    assert "stars: 2" in written(use(csv, "headings: usual", game=game), "Mill")
    assert ludex("export", "u.rules", "--own", "-o", "out.csv")[0] == 0
    assert "stars: 2" in written(use(Path("out.csv"), game=game), "Mill")


def test_an_amount_that_contradicts_the_rows_rules_is_a_mistake():
    assert findings(use(BAKERY.replace(",+1,", ",+2,"), "headings: usual")) == [("clash", "F2")]


def test_the_designers_own_columns_and_sheets_get_no_warning():
    own = {"ID": 4, "Artist": "Ann", "Playtest rating": 3, "Comments": "money +1?", "Opis": "Stary"}
    tiles = [[*TILES[0], *own], [*TILES[1], *own.values()]]
    log = [["Date", "Players", "Winner"], ["Monday", 3, "Ann"]]
    assert use({"Tiles": tiles, "Log": log}).diagnostics == []


POLISH = {
    "Tiles": [["name", "stack", "cost", "Zasady"], ["Kiosk", "A", 3, "on built: income +1"]],
    "Granice": [["Nazwa", "cost", "rules"], ["Wisła", 10, "on built: reputation +1"]],
}


def test_headings_in_any_language_are_told_of_and_can_be_mapped():
    column, sheet = use(POLISH, game="suburbia.borders").diagnostics
    assert '"Zasady" is not read' in column.message and '"Granice" is not read' in sheet.message
    hints = ['column "Zasady": rules', 'column "nazwa": name', 'sheet "Granice": border']
    checked = use(POLISH, ", ".join(hints), game="suburbia.borders")
    assert written(checked, "Wisła", "border") == "copies: 1; cost: 10; on built: reputation +1"
    options = ["--column", "Zasady=rules", "--column", "Nazwa=name", "--sheet", "Granice=border"]
    assert imported(POLISH, *options, game="suburbia.borders")[1] == (
        'tile "Kiosk" { stack: A cost: 3 on built: income +1 } '
        'border "Wisła" { cost: 10 on built: reputation +1 }'
    )


def test_a_sheet_of_names_and_numbers_in_another_language_is_told_of():
    spare = [["Имя", "Цена", "Доход"], ["Дом", 3, 1], ["Сад", 4, 0]]
    scores = [["Anna", "Ben"], [31, 44], [52, 17]]
    [warning] = use({"Tiles": TILES, "Резерв": spare, "Evening": scores}).diagnostics
    assert warning.message.startswith('the sheet "Резерв" is not read')


def test_a_sheet_whose_names_are_found_needs_only_its_kind():
    sheets = {"Tiles": TILES, "More": [["Title", "stack", "cost"], ["Barn", "B", 2]]}
    [warning] = use(sheets).diagnostics
    assert "HEADING" not in warning.help
    assert written(use(sheets, 'sheet "More": tile'), "Barn") == "copies: 1; cost: 2; stack: B"


def test_a_csv_file_needs_no_english_at_all():
    data = "Имя карты;Стопка;Цена;Доход\nМельница;A;3;2\n".encode("cp1251")
    meanings = {"Имя карты": "name", "Стопка": "stack", "Цена": "cost", "Доход": "income"}
    hints = [f'column "{heading}": {field}' for heading, field in meanings.items()]
    [warning] = use(data, *hints).diagnostics
    assert 'windows-1251, in which this reads "Мельница"' in warning.message
    checked = use(data, *hints, 'encoding: "windows-1251"')
    assert checked.diagnostics == []
    assert written(checked, "Мельница") == "copies: 1; cost: 3; stack: A; on built: income +2"


def test_import_takes_an_encoding():
    data = "name;stack;cost\nFürdő;A;3\n".encode("cp1250")
    said, text = imported(data, "--encoding", "windows-1250")
    assert (text, said["diagnostics"]) == ('tile "Fürdő" { stack: A cost: 3 }', [])


def test_a_second_sheet_under_usual_headings_is_offered_by_use_and_read_by_import():
    sheets = {"Tiles": TILES, "Stack B": [["Title", "Stack", "Cost"], ["Pond", "B", 3]]}
    checked = use(sheets)
    assert (findings(checked), checked.rules.components[-1].name) == ([("left-out", "A1")], "Mill")
    assert imported(sheets)[0]["new"] == ["Mill", "Pond"]
    sheets["Stack B"][1][1] = "Z"
    said, _ = imported(sheets)
    assert said["new"] == ["Mill"] and "B2 would be a mistake" in said["diagnostics"][0]["message"]


@pytest.mark.parametrize(
    ("hint", "code", "words"),
    [
        ('column "cost": cots', "unknown-name", '"cost"'),
        ('column "Koszt": copies', "unknown-name", 'no column "Koszt"'),
        ('sheet "Tiles": tlie', "unknown-name", '"tile"'),
        ('sheet "Tils": tile', "unknown-name", '"Tiles"'),
        ('encoding: "polish"', "unknown-name", "no encoding"),
        ("columns: usual", "syntax", "headings: usual"),
    ],
)
def test_a_wrong_hint_is_reported_on_its_line(hint, code, words):
    error = next(each for each in use({"Tiles": TILES}, hint).errors if each.span.line == 3)
    assert error.code == code and words in str(error)


def test_only_a_table_takes_hints():
    [error] = check_rules([write("u.rules", "use suburbia { headings: usual }")]).diagnostics
    assert error.code == "misplaced"


@pytest.mark.parametrize("option", [["--column", "Nazwa"], ["--encoding", "hex"]])
def test_a_wrong_option_exits_with_2(option):
    assert (
        ludex("import", str(table(BAKERY)), "--for", "suburbia", "-o", "o.rules", *option)[0] == 2
    )


# Cells and rows


@pytest.mark.parametrize(
    ("field", "cell", "value"),
    [
        ("points", "IV", "4"),
        ("points", "3 - 1", "3 - 1"),
        ("points", "none", "none"),
        ("points", "\u2014", None),
        ("cost", "Free", "0"),
        ("resources", "2 Wood", "wood, wood"),
        ("resources", "Wood x2", "wood, wood"),
        ("resources", "2x stones + Glass", "stone, stone, glass"),
        ("resources", "1 clay 2 wood", "clay, wood, wood"),
        ("resources", "-", "none"),
        ("chain", "-", "none"),
        ("chain", "None", "none"),
        ("note", "-", '"-"'),
    ],
)
def test_everyday_cells(field, cell, value):
    checked = use(f"name,age,tags,{field}\nGranary,II,blue,{cell}", game="duel")
    fields, _ = meaning(checked.sound(), "card", "Granary")
    assert values_text(fields["age"]) == "2"
    assert (values_text(fields[field]) if field in fields else None) == value


@pytest.mark.parametrize("heading", ["Cost", "Price"])
def test_one_column_may_hold_coins_and_resources(heading):
    cells = ["2 Wood", "Wood x2 + $1", '"3 coins, 1 Clay"', "4 Coins", heading, "-"]
    rows = [f"C{number},I,blue,{cell}" for number, cell in enumerate(cells)]
    rows[4] = header = f"name,age,tags,{heading}"
    said, text = imported("\n".join([header, *rows]), game="duel")
    assert said["sheets"][0]["columns"][3]["read_as"] == "cost, resources"
    assert re.findall(r"age: 1 (.*?) ?}", text) == [
        "cost: 0 resources: wood, wood",
        "cost: 1 resources: wood, wood",
        "cost: 3 resources: clay",
        "cost: 4",
        "",
    ]


def test_such_a_column_gives_the_whole_price_of_a_card_that_exists():
    csv = "Card,change,cost\nBaths,yes,2\nAltar,yes,Glass"
    checked = use(csv, game="duel")
    for name, price in [("Baths", ["2", "none"]), ("Altar", ["0", "glass"])]:
        fields, _ = meaning(checked.sound(), "card", name)
        assert [values_text(fields[field]) for field in ("cost", "resources")] == price


@pytest.mark.parametrize("cell", ["2 Wood + 1 + 2", "2 Wood + 1 Plastic", "Wood/Clay"])
def test_a_price_is_read_whole_or_refused(cell):
    checked = use(f"name,age,tags,cost\nMill,1,blue,Clay\nFort,1,red,{cell}", game="duel")
    assert {error.as_json()["cell"] for error in checked.errors} == {"D3"}


def test_effects_may_be_written_as_on_a_card():
    _, text = imported('Tile,stack,cost,Effect\nMill,A,7,"+1 Income, Reputation -2; lose 3 money."')
    assert text.endswith(" on built: income +1, reputation -2, money -3 }")


@pytest.mark.parametrize(
    ("heading", "cell", "advice"),
    [
        ("Description", "2 population for each lake", "write its cells as rules"),
        ("Wirkung", "+2 Ruf", "write its cells as rules"),
        ("Colour", "Blue", "write its cells as `tags` has them"),
        ("Effect", "on built: incom +1", "mend that cell"),
        ("Blurb", "Built in 1850 by 2 brothers", None),
    ],
)
def test_a_column_that_a_mapping_alone_would_not_bring_in_is_told_so(heading, cell, advice):
    said, _ = imported(f"Tile,stack,cost,{heading}\nMill,A,7,{cell}")
    helps = [each["help"] for each in said["diagnostics"]]
    assert [help.startswith(f"to read it, {advice}") for help in helps] == [True] * bool(advice)


def test_a_column_that_counts_a_word_is_offered_a_list_that_can_hold_it():
    csv = "name,age,tags,Wood\nMill,1,blue,2"
    [warning] = use(csv, game="duel").diagnostics
    hint = re.search("add `(.*?)`", warning.help)[1]
    assert "resources: wood, wood" in written(use(csv, hint, game="duel"), "Mill", "card")


def test_a_games_own_word_keeps_its_meaning_in_a_cell():
    write("mine.rules", 'use duel\nvalue V = 2\ncard "None" { age: 1, tags: blue }')
    checked = use("name,age,tags,chain\nGranary,V,blue,None", game='"mine.rules"')
    assert written(checked, "Granary", "card") == 'age: V; chain: "None"; copies: 1; tags: blue'


def test_a_dash_is_a_cost_of_nothing_but_a_cost_that_is_not_known_is_missing():
    assert written(use("name,stack,cost\nMill,A,-"), "Mill") == "copies: 1; cost: 0; stack: A"
    assert findings(use("name,stack,cost\nMill,A,n/a")) == [("missing-field", "C2")]


def test_a_date_is_never_a_sum():
    dates = ["1-2", "1/2/2026", "2026-01-02", "02.01.2026", "2-Jan", "Jan-26", "1/2/26 0:00"]
    dates += ["1\u20132", "2026-01-02T00:00:00+01:00"]
    rows = [f"T{number},A,{date}" for number, date in enumerate(dates)]
    errors = use("\n".join(["name,stack,cost", *rows])).diagnostics
    assert [error.message.partition(" is a date")[0] for error in errors] == dates


def test_a_row_that_comes_to_nothing_is_told():
    checked = use("wonder_name,change,Uwagi\nThe Sphinx,yes,slow", game="duel")
    assert findings(checked) == [("empty-row", "A2")]
    assert ("empty-row", "D3") in findings(use("name,stack,cost,Qty\nMill,A,7,\n,,,3"))


def test_a_row_of_the_designers_own_hides_no_mistake():
    checked = use("name,stack,cost,tags,art\nMill,A,1,mauve,\n,,,,spare.png")
    assert findings(checked) == [("unknown-name", "D2")]


def test_a_name_one_slip_from_an_existing_one_is_told_unless_it_is_meant():
    rows = ["Theatre,", "Glass Blower,", "Granary,", "Alter,no"]
    csv = "\n".join(["name,change,age,tags", *(f"{row},1,blue" for row in rows)])
    told = [re.findall('"(.*?)"', each.message) for each in use(csv, game="duel").diagnostics]
    assert told == [["Theatre", "Theater"], ["Glass Blower", "Glassblower"]]


def test_coins_that_may_be_a_price_are_not_taken_for_a_gain():
    said, text = imported("Name,Age,Coins,Wood\nBarn,1,3,2", "--kind", "card", game="duel")
    assert text == 'card "Barn" { age: 1 }'
    assert '"Coins=cost"` or `--column "Coins=on built: coins"' in said["diagnostics"][0]["help"]
    for csv in ("Name,Age,Coins,Wood\nBarn,1,+3,2", "Name,Age,Coins,Price,Wood\nBarn,1,3,2,2"):
        assert "on built: coins +3" in imported(csv, "--kind", "card", game="duel")[1]


def test_a_number_that_may_be_below_zero_is_told():
    checked = use("name,kind,age,points\nRuin,card,1,(2)", game="duel")
    assert findings(checked) == [("doubtful-cell", "D2")]
    assert written(checked, "Ruin", "card") == "age: 1; copies: 1; points: 2"
    for cell in ("2-", "2.-"):
        [error] = use(f"name,kind,age,points\nRuin,card,1,{cell}", game="duel").diagnostics
        assert (error.severity, error.help) == ("error", "write 2 or -2")


# Formats


def test_rows_that_are_taken_for_another_kind_than_their_namesakes_are_told():
    # Only a wonder needs no more columns than these.
    [warning] = use("name,change,cost\nBaths,yes,2", game="duel").diagnostics
    assert warning.message == '"Baths" is a new wonder, but there is a card of that name'
    assert use("name,change,kind,cost\nBaths,yes,card,2", game="duel").diagnostics == []
    assert use("name,kind,cost\nBaths,wonder,2", game="duel").diagnostics == []


def test_hidden_sheets_and_rows_are_in_the_game_and_told():
    path = table({"Tiles": [*TILES, ["Barn", "A", 1]], "Old": [TILES[0], ["Pond", "B", 3]]})
    workbook = openpyxl.load_workbook(path)
    workbook["Old"].sheet_state = "hidden"
    workbook["Tiles"].row_dimensions[3].hidden = True
    workbook.save(path)
    checked = use(path)
    assert findings(checked) == [("hidden-rows", "A3"), ("hidden-rows", "A2")]
    assert [each.name for each in checked.rules.components[-2:]] == ["Barn", "Pond"]
    checked = use(path, 'sheet "Old": none', 'sheet "Tiles": tile')
    assert (checked.diagnostics, checked.rules.components[-1].name) == ([], "Barn")


def test_hidden_rows_are_told_in_a_sheet_that_had_to_be_mapped():
    path = table({"Kafle": [["Nazwa", "stack", "cost"], ["Mill", "A", 7], ["Barn", "A", 1]]})
    workbook = openpyxl.load_workbook(path)
    workbook["Kafle"].row_dimensions[3].hidden = True
    workbook.save(path)
    checked = use(path, 'sheet "Kafle": tile', 'column "Nazwa": name')
    assert findings(checked) == [("hidden-rows", "A3")]
    assert checked.diagnostics[0].help.endswith("to keep them, unhide them")


def test_a_sheet_with_its_headings_down_the_side_is_told():
    sideways = [["name", "Barn", "Pond"], ["stack", "A", "B"], ["cost", 3, 4]]
    [warning] = use({"Tiles": TILES, "More": sideways}).diagnostics
    assert warning.message.startswith('the sheet "More" is not read')
    assert "transpose it" in warning.help
    about = [["Name", "My expansion"], ["Note", "a draft"], ["Version", 3]]
    assert use({"Tiles": TILES, "About": about}).diagnostics == []


def test_a_strict_open_xml_workbook_is_read():
    path = table({"Tiles": TILES})
    original = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    usual = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    with zipfile.ZipFile(path, "w") as copy:
        for name in original.namelist():
            strict = re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", original.read(name))
            copy.writestr(name, strict)
    assert written(use(path), "Mill") == "copies: 1; cost: 7; stack: A"


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{part}:1.0"'
        for prefix, part in (("o", "office"), ("table", "table"), ("t", "text"))
    )
    sheet = f'<table:table table:name="Tiles">{"".join(rows)}</table:table>'
    body = f"<o:body><o:spreadsheet>{sheet}</o:spreadsheet></o:body>"
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("content.xml", f"<o:document-content {spaces}>{body}</o:document-content>")
    return Path("t.ods")


def ods_row(*cells, attributes=""):
    pairs = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
    xml = (f"<table:table-cell {more}><t:p>{text}</t:p></table:table-cell>" for text, more in pairs)
    return f"<table:table-row {attributes}>{''.join(xml)}</table:table-row>"


def test_an_opendocument_spreadsheet_is_read():
    seven = ("7,00 zł", 'o:value-type="currency" o:value="7"')
    path = ods(
        ods_row("name", "stack", "cost"),
        ods_row("", attributes='table:number-rows-repeated="2"'),
        ods_row("Old<t:s/><t:span>Mill</t:span>", ("B", 'table:number-rows-spanned="2"'), seven),
        ods_row("Pond", "", "1", attributes='table:visibility="collapse"'),
        ods_row(
            ("", 'table:number-columns-repeated="16384"'),
            attributes='table:number-rows-repeated="1048000"',
        ),
    )
    checked = use(path)
    assert findings(checked) == [("hidden-rows", "A5")]
    assert written(checked, "Old Mill") == "copies: 1; cost: 7; stack: B"
    assert written(checked, "Pond") == "copies: 1; cost: 1; stack: B"


@pytest.mark.parametrize(
    ("cell", "attributes", "code"),
    [
        (("2 sty", 'o:value-type="date"'), "", "wrong-type"),
        (("#DIV/0!", 'o:value-type="float" o:value="0"'), "", "wrong-type"),
        (("1", 'table:number-columns-repeated="999999999"'), "", "limit"),
        ("1", 'table:number-rows-repeated="999999999"', "limit"),
    ],
)
def test_an_opendocument_spreadsheet_has_the_same_guards(cell, attributes, code):
    path = ods(ods_row(*TILES[0]), ods_row("Mill", "A", cell, attributes=attributes))
    assert [error.code for error in use(path).diagnostics] == [code]


# Any table

# For each heading, cells that it may have, each with the words that show that it was read.
COLUMNS = {
    "Qty": {"2": "copies: 2", "x3": "copies: 3", "a few": None},
    "Type": {"Civic": "civic", "Shop": None},
    "tags": {"airport": "airport"},
    "Colour": {"industrial": "industrial", "mauve": None},
    "Reputation": {"+2": "reputation +2", "-1": "reputation -1", "lots": None},
    "Effect": {"on built: money +4": "money +4", "on built: mony +4": None, "Draw one": None},
    "on built": {"population +5": "population +5"},
    "note": {"redo": '"redo"'},
    "reward": {"income +9": None},
    "Zasady": {"on built: income +8": None},
    "Artist": {"Ann": None},
    "english": {"Costs 7": None},
    "": {"stray": None},
}


def random_sheet(chance, title):
    """Its rows, and for each cell under a heading the component and words that would show it."""
    headings = [chance.choice(["name", "Title", "Tile", "Nazwa"]), "stack", "cost"]
    headings += chance.sample(sorted(COLUMNS), chance.randrange(6))
    chance.shuffle(headings)
    rows, shown = [["Second draft"]] * chance.randrange(2) + [headings], {}
    for number in range(chance.randint(1, 3)):
        name = f"{title} {number}"
        known = {"stack": {"B": "stack: B"}, "cost": {"II": "cost: 2", "6": "cost: 6"}, **COLUMNS}
        cells = [chance.choice(list(known.get(each, {name: name}).items())) for each in headings]
        is_aside = number > 0 and chance.random() < 0.2
        keeps = [
            each in ("Artist", "") if is_aside else each not in COLUMNS or chance.random() < 0.8
            for each in headings
        ]
        rows.append([cell if keep else None for (cell, _), keep in zip(cells, keeps, strict=True)])
        shown |= {(len(rows), at): (name, words) for at, (_, words) in enumerate(cells, 1)}
    return rows, shown


@pytest.mark.parametrize("seed", range(15))
def test_every_filled_cell_is_read_or_lies_where_import_says_that_it_did_not_read(seed):
    chance = random.Random(seed)
    titles = ["First", *chance.sample(["Extra", "Nowe", "Draft"], 2)]
    sheets = {title: random_sheet(chance, title) for title in titles}
    path = table({"Tiles": TILES} | {title: rows for title, (rows, _) in sheets.items()})
    said, text = imported(path, "--kind", "tile")
    bodies = dict(re.findall(r'tile "(.*?)" (\{.*?\})', text))
    accounts = {account["sheet"]: account for account in said["sheets"]}
    for sheet in read_table(path)[1:]:
        account, (_, shown) = accounts[sheet.name], sheets[sheet.name]
        left = [each["column"] for each in account["columns"] if each["read_as"] is None]
        headings = {(each["column"], each["heading"]) for each in account["columns"]}
        for cell in (cell for row in sheet.rows for cell in row.cells.values()):
            is_named = not account["read"] or cell.letters in left
            is_named |= cell.row in account["left_rows"] or (cell.letters, cell.text) in headings
            name, words = shown.get((cell.row, cell.column), ("", None))
            is_read = name in bodies and words is not None and words in name + bodies[name]
            assert is_read != is_named, cell
