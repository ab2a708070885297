"""A designer's own icons, and which rules they can say."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from reading_faces import key_to, seen_in
from running import ludex_json, write

from ludex.dsl.checker.icons import shapes
from ludex.dsl.diagnostics import Report
from ludex.dsl.pipeline import check_rules
from ludex.workbench.render.components.faces import draw_back, draw_face, face_svg, icon_svg
from ludex.workbench.render.components.looks import Look
from ludex.workbench.render.components.stamps import Stamps
from ludex.workbench.render.drawing import Drawing, Placed, letters_in
from ludex.workbench.render.icons import SIDE, icon_drawing
from ludex.workbench.render.pdf import pixels_of
from ludex.workbench.render.svg import svg_of

TIMES = "\N{MULTIPLICATION SIGN}"
SMOG = """use suburbia
track smog
track noise
tag port
counter loads = 0
event storm(player)
icon smog { shape: "cloud" }
icon port { shape: "anchor" }
icon storm { shape: "bolt" }
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tile(*lines):
    return SMOG + 'tile "Mine" {\nstack: A\ncost: 4\n' + "\n".join(lines) + "\n}\n"


def seen(rules_from, text):
    return read(rules_from(text), "Mine")


def face_of(rules, name):
    [component] = [each for each in rules.components if each.name == name]
    return seen_in(face_svg(rules, component), key_to(rules))


def read(rules, name):
    """The rows of a tile's body, and its sentences."""
    face = face_of(rules, name)
    corners = (["4", "cost"], ["A", "stack"])
    rows = [" ".join(row) for row, in_band in face.rows if not (in_band or row in corners)]
    return rows, face.words.removeprefix(f"TILE {name}").strip()


DRAWN = [
    ("on built: smog -2, income +1", ["-2 smog", "+1 income"]),
    ("on built: smog +cost", ["+4 smog"]),
    ("on built: smog -count(rival port)", [f"-1 smog {TIMES} opponents port"]),
    ("on built: smog -2 * count(own port)", [f"-2 smog {TIMES} own port"]),
    ("on storm: smog +income / 2", [f"storm : +1 smog {TIMES} income ÷ 2"]),
    ("per own port|lake: smog +1", [f"per +1 smog {TIMES} own lake / port"]),
    ("needs: smog < 3 and income > 0", ["needs smog < 3", "needs income ≥ 1"]),
]
WORDED = [
    "on built: smog +1, noise +1",
    "on built if money > 3: smog +1",
    "on built(other): smog +1",
    "on before built: smog +1",
    "on storm once per game: smog +1",
    "on smog: income +1",
    "on built: smog *2",
    "on built: smog = 2",
    "on built: P1.smog +1",
    "on built: owner.next.smog +1",
    "on built: smog +P1.income",
    "on built: smog +count(P2.own port)",
    "on built: smog +count(P2.opponents)",
    "on built: smog +count(rival)",
    "per every: smog +1",
    "on built: smog +2 * (income / 2)",
    "on built: smog +2 * income + 1",
    "on built: smog +max(P1.money, P2.money)",
    "on built: smog +max(money for player in players)",
    "on built: for other in opponents: smog +1",
    "on built: for other in opponents: other.smog +income",
    "on built: loads +1",
    "per own port where cost > 3: smog +1",
    "per own port: smog +income",
    "per own where self is port: smog +1",
    "needs: smog < 3 or income > 0",
    "adjust smog if amount > 0: =0",
]


def with_a_tile_for_each(lines, rules_from):
    tiles = (f'tile "T{n}" {{\nstack: A\ncost: 4\n{line}\n}}\n' for n, line in enumerate(lines))
    rules = rules_from(SMOG + "".join(tiles))
    return {line: read(rules, f"T{n}") for n, line in enumerate(lines)}


def test_a_rule_whose_words_have_icons_is_drawn(rules_from):
    faces = with_a_tile_for_each([line for line, _ in DRAWN], rules_from)
    assert faces == {line: (rows, "") for line, rows in DRAWN}


def test_a_rule_that_icons_would_say_only_in_part_is_left_to_words(rules_from):
    faces = with_a_tile_for_each(WORDED, rules_from)
    assert [line for line, (rows, words) in faces.items() if rows or not words] == []


def test_a_price_that_has_no_corner_is_not_drawn_like_a_gain(rules_from):
    rules = rules_from('use duel\nkind relic { cost: number }\nrelic "Urn" { cost: 3 }')
    assert read(rules, "Urn") == ([], "RELIC Urn Cost: 3")


def test_a_price_that_is_moved_out_of_every_corner_is_not_drawn_like_a_gain(rules_from):
    moved = "".join(
        f'change kind {kind} {{ print_corners: list of text = "" }}\n'
        for kind in ("card", "wonder")
    )
    rules = rules_from(f'use duel\n{moved}wonder "Mine" {{ cost: 3, resources: wood }}')
    face = face_of(rules, "Mine")
    assert face.rows == [] and "Cost: 3" in face.words and "wood" in face.words


def test_a_users_word_does_not_borrow_a_shipped_icon_of_its_name(rules_from):
    mine = tile("tags: most", "later: 3", "on built: reward +1", "per own most: income +1")
    words = "track reward\ntag most\nchange kind tile { later: number = 0 }\n"
    rules = rules_from(mine + words + 'goal "Theirs" { most: income, reward: income +1 }')
    rows, said = read(rules, "Mine")
    assert rows == [] and all(x in said for x in ("MOST", "Later: 3", "+1 reward", "each most"))
    assert read(rules, "Theirs")[0] == ["most income", "reward +1 income"]


def test_a_price_that_is_worked_out_is_not_drawn_like_a_gain(rules_from):
    rules = rules_from('use duel\nwonder "Mine" { cost: 2 * count(own yellow) }')
    rows, words = read(rules, "Mine")
    assert rows == [] and "Cost: 2 " in words
    assert not any(in_band for _, in_band in face_of(rules, "Mine").rows)


@pytest.mark.parametrize(
    ("rule", "rows", "word"),
    [
        ("on built: coins +self.coins", ["2 coins"], "Urn"),
        ("on scoring: coins +self.coins", ["scoring : 2 coins"], "Urn"),
        ("on built: opponent.coins +self.coins", ["opponent : 2 coins"], "Urn"),
        ("on turn_start: coins +self.coins", [], "turn"),
        ("on built(other): coins +self.coins", [], "built"),
    ],
)
def test_a_fields_icon_stands_for_its_kinds_rule_only_if_that_is_a_plain_gain(
    rules_from, rule, rows, word
):
    kind = f"use duel\nkind relic {{\ncoins: number\n{rule}\n}}\n"
    drawn, words = read(rules_from(kind + 'relic "Urn" { coins: 2 }'), "Urn")
    assert drawn == rows and word in words


def test_a_text_leaves_the_plain_values_that_have_no_icon(rules_from):
    rules = rules_from('use duel.solo\nleader "Mine" { tokens: "Law", text: "Beware." }')
    assert "Law" in read(rules, "Mine")[1]


def test_a_band_does_not_part_an_amount_from_its_sentence(rules_from):
    rule = 'on discarded: coins +2\ntext: "When you discard:\\n+2 {coins}"'
    rules = rules_from(f'use duel\ncard "Mine" {{\nage: 1\n{rule}\n}}')
    assert "When you discard: +2" in face_of(rules, "Mine").words


def test_a_value_that_may_be_adjusted_is_not_drawn_as_its_formula(rules_from):
    text = tile("on built: smog +ports") + "value ports = count(own port)\n"
    assert seen(rules_from, text)[0] == [f"+1 smog {TIMES} own port"]
    assert seen(rules_from, text + "adjust ports: +1")[0] == []


def test_a_rule_that_a_designer_adds_to_a_kind_is_not_taken_for_its_field(rules_from):
    text = "use duel\nchange kind card { on scoring: points +self.points }\n"
    rules = rules_from(text + 'card "Mine" { age: 1, points: 3 }')
    rows = [row for row, _ in seen_in(face_svg(rules, rules.components[-1]), key_to(rules)).rows]
    assert ["3", "points"] in rows and ["scoring", ":", "3", "points"] in rows


def test_a_rivals_piece_says_in_words_who_is_meant(rules_from):
    rules = rules_from(
        'use duel.solo\nleader "Mine" { on built: opponent.coins -2\non scoring: points +4 }'
    )
    rows, words = read(rules, "Mine")
    assert rows == ["scoring : 4 points"] and "you lose 2 coins" in words


def test_a_text_stands_for_the_rules_and_may_hold_icons(rules_from):
    text = tile("on built: income +1", 'text: "Lose {cost} {smog} or {noise}\\n+1 {income}"')
    assert seen(rules_from, text) == (["smog", "+1 income"], "Lose 4 or noise")


def test_a_minus_keeps_clear_of_the_edge_of_its_icons_window(shipped):
    rules = shipped("duel")
    figure = Stamps(rules, Report()).icon(rules.icons["points"], "\N{MINUS SIGN}3").marks[-1]
    radius = float(shapes()["wreath"][-1].split()[-1])
    assert figure.x > SIDE / 2 - radius + 1.5


def test_a_chain_to_a_card_with_no_icon_names_it(rules_from):
    rules = rules_from('use duel\ncard "Mine" { age: 2, chain: "Press" }')
    rows = [row for row, _ in seen_in(face_svg(rules, rules.components[-1]), key_to(rules)).rows]
    assert ["chain", "Press"] in rows


def test_a_note_is_printed_or_else_there_is_a_warning(rules_from):
    for note, fits in (("Try it with four players.", True), ("So much to say. " * 40, False)):
        rules = rules_from(tile("per adjacent port: smog +1", f'note: "{note}"'))
        look = Look(rules, rules.components[-1], Report())
        said = " ".join(text for text, _ in letters_in(draw_face(look).marks))
        assert (note in said) == fits
        assert ["left off" in each.message for each in look.report.diagnostics] == [True] * (
            not fits
        )


def test_a_price_that_runs_into_another_corner_gets_a_warning():
    write(
        "mine.rules", f'use duel\ncard "Dear" {{ age: 1, resources: {", ".join(["wood"] * 36)} }}'
    )
    [warning] = ludex_json("print", "mine.rules", "-o", "a.svg")[1]["diagnostics"]
    assert warning["code"] == "does-not-fit"


def test_letters_under_two_millimetres_get_a_warning():
    write("mine.rules", tile(f'text: "{"Some more words. " * 22}"'))
    [warning] = ludex_json("print", "mine.rules", "-o", "a.svg")[1]["diagnostics"]
    assert "hard to read" in warning["message"]


def test_a_designers_picture_is_an_icon_and_is_never_overwritten():
    Image.new("RGB", (8, 4), "blue").save("smog.png")
    write("mine.rules", tile("on built: smog +1") + 'icon smog { picture: "smog.png" }')
    assert ludex_json("print", "mine.rules", "-o", "a.svg")[0] == 0
    for file in ("a.svg", "a-rules.svg"):
        image = next(ElementTree.parse(file).iterfind(".//{*}image"))
        assert float(image.get("width")) == 2 * float(image.get("height"))
    assert ludex_json("print", "mine.rules", "-o", "smog.png")[0] == 1
    Path("smog.png").unlink()
    status, report = ludex_json("print", "mine.rules", "-o", "b.svg")
    assert (status, [each["code"] for each in report["diagnostics"]]) == (1, ["bad-picture"])


def test_two_icons_that_differ_only_in_colour_get_a_warning():
    text = tile("on built: smog +1, noise +1") + 'icon noise { shape: "cloud", colour: "red" }'
    [warning] = ludex_json("print", str(write("mine.rules", text)), "-o", "a.svg")[1]["diagnostics"]
    assert '"noise" has the same shape as that of "smog"' in warning["message"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('icon smgo { shape: "sun" }', 'did you mean "smog"'),
        ('icon smog { shape: "clowd" }', 'did you mean "cloud"'),
        ('icon smog { frame: "zzz" }', "anchor, around, banknote"),
        ('icon smog { amount: "insid" }', 'did you mean "inside"'),
        ('icon smog { shape: "sun", picture: "a.png" }', "not both"),
        ('icon smog { color: "red" }', 'did you mean "colour"'),
        ("icon smog { shape: sun }", "in quotes"),
        ('icon tile "Fram" { shape: "sun" }', 'did you mean "Farm"'),
        ('icon tiel "Farm" { shape: "sun" }', 'did you mean "tile"'),
        ('icon smog shape: "sun"', "icon NAME"),
    ],
)
def test_a_mistake_in_an_icon_gets_one_message(line, said):
    [error] = check_rules([write("mine.rules", SMOG + line)], warnings=False).diagnostics
    assert error.span.line == 10 and said in str(error)


def test_a_kind_called_icon_keeps_its_components(rules_from):
    rules = rules_from('use duel\nkind icon {}\nicon "Virgin" {}')
    assert [each.kind for each in rules.components if each.name == "Virgin"] == ["icon"]


def test_a_card_that_has_a_shipped_icon_can_be_removed(rules_from):
    rules = rules_from('use duel\nremove card "Tavern"\nremove card "Lighthouse"')
    assert "Tavern" not in rules.emblems and "Baths" in rules.emblems


def test_a_users_word_does_not_take_a_cards_layout_from_it(rules_from, shipped):
    plain, theirs = shipped("duel"), rules_from("use duel\ntrack print_band")
    assert face_svg(theirs, theirs.components[0]) == face_svg(plain, plain.components[0])


def test_a_users_own_field_called_print_band_still_prints():
    write("mine.rules", 'use duel\nkind sash { print_band: number = 2 }\nsash "Red" {}')
    status, report = ludex_json("print", "mine.rules", "-o", "a.svg")
    assert (status, report["diagnostics"]) == (0, [])


def test_every_shape_keeps_to_its_square_and_looks_like_no_other():
    step, seen = SIDE + 8, {}
    icons = (icon_drawing(name, "", "#808080", name) for name in shapes())
    marks = tuple(Placed(icon, n * step + 4, 4) for n, icon in enumerate(icons))
    sheet = pixels_of(Drawing(step * len(marks), step, marks), 1)
    for n, name in enumerate(shapes()):
        cell = sheet.crop((n * step, 0, (n + 1) * step, step))
        left, top, right, bottom = cell.getbbox()
        assert min(left, top) >= 3 and max(right, bottom) <= SIDE + 5, name
        assert max(right - left, bottom - top) > 0.8 * SIDE, name
        assert seen.setdefault(cell.tobytes(), name) == name


def test_a_page_can_ask_for_a_placed_piece_and_for_a_back(shipped):
    rules = shipped("suburbia")
    [suburbs] = [each for each in rules.components if each.name == "Suburbs"]
    placed = seen_in(face_svg(rules, suburbs, is_placed=True), key_to(rules))
    assert [row for row, _ in placed.rows] == [["residential"], ["+2", "population"]]
    assert seen_in(svg_of(draw_back(Look(rules, suburbs, Report()))), key_to(rules)).words == "Lake"


def test_a_page_can_ask_for_one_icon(shipped):
    rules = shipped("suburbia")
    assert ElementTree.fromstring(icon_svg(rules, "income")).find("{*}title").text == "income"
    assert icon_svg(rules, "extra_turns") is None
