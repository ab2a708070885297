"""A designer's `text:`, in a file and in a spreadsheet, and what `check` makes of it."""

from pathlib import Path

import pytest
from running import ludex, ludex_json, write
from tables import read_rows

from ludex import load_rules
from ludex.dsl.english.lines import Icon
from ludex.dsl.pipeline import check_rules
from ludex.dsl.translation import face_lines

AGREEING = [
    ("on built: coins +3", "Take 3 {coins}."),
    ("on built: coins +3", "Three coins, for just {cost} {coins} in Age {self.age}."),
    ("on built: coins +1, points +4", "A coin and 4 points."),
    ("on built: coins +3", "Take a few coins."),
    ("on built: coins +2 * count(own red)", "Twice your {red} cards, in Age 1."),
    ("on built if coins >= 7: coins -4, shields +2", "With 7 coins: pay $4 for +2 {shields}."),
    ("on scoring: points +coins / 3", "1 point for every 3 coins."),
    ("points: 5\n on built: coins +3", "+3 {coins}, and {self.points} {points}."),
    ("on built: coins +3", "In its 2nd printing it gives 3 coins."),
    ("on built: coins +3, points -4", "Coins +3, points: -4"),
    ("on built: coins +3, points -4", "+3 {coins} -4 {points}"),
    ("on built: coins +3, points -4", "Gain 3 coins and lose 4 points."),
    ("on built: coins +3, opponent.coins -2", "Your opponent loses 2 coins. Gain 3 coins."),
]
DIFFERING = [
    ("on built: coins +3", "Take 4 {coins}."),
    ("on built: coins +3", "Take five coins."),
    # The card costs 2, but that is not what it gives.
    ("on built: coins +3", "Take 2 {coins}."),
    ("on built: coins +1", "Daje 2 monety."),
    ("on built: coins -3", "+3 {coins}"),
    ("on built: coins +3, points +4", "4 coins and 3 points."),
    ("on built: coins +3, points +4", "Take 3 {coins}."),
    ("on built if coins >= 7: shields +1", "With 6 coins, a shield."),
    ("on built: coins +3, points +4", "Coins +4, points +3"),
    ("on built: coins -3", "{coins}: +3"),
    ("on built: coins -3", "Gain 3 coins."),
    ("on built: coins +3", "Your opponent loses three coins."),
]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lines_of(rules, name):
    return face_lines(rules, next(each for each in rules.components if each.name == name))


def test_check_warns_of_just_the_texts_whose_numbers_differ():
    cards = (
        f'card "C{"x" * n}" {{\n age: 1\n cost: 2\n tags: yellow\n {rule}\n text: "{text}"\n}}'
        for n, (rule, text) in enumerate(AGREEING + DIFFERING)
    )
    found = check_rules([write("mine.rules", "\n".join(["use duel", *cards]))]).diagnostics
    assert [(each.code, each.span.text) for each in found] == [
        ("text-differs", f'"{text}"') for _, text in DIFFERING
    ]


def test_a_text_holds_icons_values_lines_and_braces(rules_from):
    rules = rules_from(r"""
        use duel
        card "A" {
          age: 1
          cost: 4
          points: 2
          resources: wood, wood, clay
          on built: coins +1
          text: "Pay {cost} and {resources}.\n1 {coin}, {self.points} {points} {{sic}} {nothing}"
        }
    """)
    first, second = lines_of(rules, "A")
    assert first.parts == ("Pay 4 and 2 wood, clay.",)
    coin, points = Icon("coins", "coin"), Icon("points", "points")
    assert second.parts == ("1 ", coin, ", 2 ", points, " {sic} {nothing}")


def test_a_published_text_gives_way_to_a_house_rule_but_not_to_a_new_price(rules_from):
    rules = rules_from("""
        use suburbia.inc
        change tile "Law Office" { on built: income +9 }
        change tile "Waterfront Realty" { cost: 1 }
    """)
    assert lines_of(rules, "Law Office")[0].text == "When this is built: +9 income."
    assert [line.source for line in lines_of(rules, "Waterfront Realty")] == ["text"]


SHEET = 'kind,name,stack,cost,rules,Text\ntile,Kiosk,A,3,on built: income +1,"+1 {income}\nFresh"\n'


def test_a_text_column_is_used_imported_and_exported():
    write("tiles.csv", SHEET)
    write("used.rules", 'use suburbia\nuse "tiles.csv"\n')
    assert ludex("import", "tiles.csv", "--for", "suburbia", "-o", "imported.rules")[0] == 0
    for name in ("used", "imported"):
        assert ludex("check", f"{name}.rules") == (0, "0 errors, 0 warnings\n")
        assert ludex_json("show", f"{name}.rules")[1]["components"][0]["text"] == [
            "+1 income",
            "Fresh",
        ]
        assert ludex("export", f"{name}.rules", "--own", "-o", f"{name}.xlsx")[0] == 0
        (row,) = read_rows(Path(f"{name}.xlsx"))
        assert (row["text"], row["english"]) == ("+1 {income}\nFresh", "+1 income\nFresh")


def test_a_warning_points_at_the_texts_cell():
    write("tiles.csv", SHEET.replace("income +1", "income +2"))
    status, said = ludex_json("check", str(write("used.rules", 'use suburbia\nuse "tiles.csv"\n')))
    assert (status, [(x["code"], x["cell"]) for x in said["diagnostics"]]) == (
        0,
        [("text-differs", "F2")],
    )


@pytest.mark.parametrize("cell", ["on built: income +1", "income +1"])
def test_a_text_column_that_holds_the_rules_is_still_imported_as_rules(cell):
    write("tiles.csv", f"name,stack,cost,Text\nKiosk,A,3,{cell}\n")
    ludex("import", "tiles.csv", "--for", "suburbia", "--kind", "tile", "-o", "tiles.rules")
    lines = lines_of(load_rules("tiles.rules"), "Kiosk")
    assert [line.text for line in lines] == ["When this is built: +1 income."]


def test_a_sheet_with_a_text_column_for_each_language_still_loads():
    write("tiles.csv", "kind,name,stack,cost,Text (EN),Text (PL)\ntile,Kiosk,A,3,News,Gazety\n")
    rules = load_rules(write("used.rules", 'use suburbia\nuse "tiles.csv"\n'))
    assert [line.text for line in lines_of(rules, "Kiosk")] == ["News"]


def test_a_text_that_the_spreadsheet_took_for_a_formula_is_only_warned_of():
    write(
        "tiles.csv", "kind,name,stack,cost,rules,Text\ntile,Kiosk,A,3,on built: income +1,#NAME?\n"
    )
    status, said = ludex_json("check", str(write("used.rules", 'use suburbia\nuse "tiles.csv"\n')))
    found = [(each["code"], each["cell"]) for each in said["diagnostics"]]
    assert (status, found) == (0, [("left-out", "F2")])
    assert lines_of(load_rules("used.rules"), "Kiosk")[0].text == "When this is built: +1 income."
