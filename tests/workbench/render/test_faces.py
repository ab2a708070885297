"""What is on a face, and where."""

import math
import shutil
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import EXAMPLES
from PIL import Image

from ludex import load_rules
from ludex.dsl.diagnostics import Report
from ludex.workbench.render import geometry
from ludex.workbench.render.components.faces import draw_back, draw_face, face_svg
from ludex.workbench.render.components.looks import Look
from ludex.workbench.render.drawing import Drawing, Text, letters_in
from ludex.workbench.render.pdf import pixels_of
from ludex.workbench.render.svg import svg_of
from ludex.workbench.render.text.fonts import vera
from ludex.workbench.render.text.shaping import missing_from, runs_of

SIDE = 50 / math.sqrt(3)
GAME = 'game "Mine" { players: 2 }\nstep game {}\n'


def look_at(rules, name):
    return Look(rules, next(one for one in rules.components if one.name == name), Report())


def said_by(drawing):
    return " ".join(text for text, _ in letters_in(drawing.marks))


def area(outline):
    edges = (edge for ring in outline for edge in zip(ring, ring[1:] + ring[:1], strict=True))
    return sum(ax * by - bx * ay for (ax, ay), (bx, by) in edges) / 2


def icons_of(drawing):
    """The names that a browser shows for its icons."""
    return [x.text for x in ElementTree.fromstring(svg_of(drawing)).iterfind(".//{*}g/{*}title")]


def test_a_back_gives_away_only_what_it_should(shipped):
    duel, suburbia = shipped("duel"), shipped("suburbia")
    plain, guild = (draw_back(look_at(duel, name)) for name in ("Palace", "Builders Guild"))
    assert (said_by(plain), icons_of(plain)) == ("AGE 3 CARD", [])
    assert (said_by(guild), icons_of(guild)) == ("AGE 3 CARD", ["purple"])
    late = next(one.name for one in suburbia.components if one.printed("stack") == "C")
    marker, tile = (svg_of(draw_back(look_at(suburbia, x))) for x in ("One More Round", late))
    assert marker.replace(">marker<", ">tile<") == tile


def test_a_field_that_a_rule_words_is_not_said_twice(rules_from):
    rules = rules_from(f'use "{(EXAMPLES / "lanterns.rules").as_posix()}"')
    assert said_by(draw_face(look_at(rules, "Ember"))).count("2") == 1


def test_a_kind_that_declares_nothing_is_a_plain_card(rules_from):
    rules = rules_from(
        GAME
        + 'kind spell { mana: number, reach: number = 2, ash: number = 0 }\nspell "Zap" { mana: 0 }'
    )
    face = draw_face(look_at(rules, "Zap"))
    assert (face.width, face.height, said_by(face)) == (63, 88, "SPELL Zap Mana: 0 Reach: 2")


def test_a_designer_resizes_a_shipped_kind(rules_from):
    rules = rules_from("use suburbia\nchange kind tile { print_size: list of number = 60 }")
    face = draw_face(look_at(rules, "Farm"))
    assert (face.width, face.height) == pytest.approx((120 / math.sqrt(3), 60))


def test_a_border_is_a_bar_with_four_notches(shipped):
    outline = look_at(shipped("suburbia.borders"), "Bay").outline()
    assert geometry.bounds(outline) == pytest.approx((0, 0, 200, 1.5 * SIDE))
    notches = sorted(x for x, y in outline[0] if y == pytest.approx(SIDE / 2))
    assert notches == pytest.approx([25, 75, 125, 175])


def test_the_back_of_a_lopsided_piece_is_its_mirror_image(rules_from):
    shape = "(0, 0), (1, 0), (2, 0), (0, 1)"
    rules = rules_from(GAME + f'kind wall {{ covers: list of cell = {shape} }}\nwall "L" {{}}')
    look = look_at(rules, "L")
    face, back = draw_face(look), draw_back(look)
    front = [geometry.crossings(look.outline(), y) for y in (20, 80)]
    behind = [geometry.crossings(back.marks[0].outline, y) for y in (20, 80)]
    assert front != behind
    for [(left, right)], [stretch] in zip(front, behind, strict=True):
        assert stretch == pytest.approx((face.width - right, face.width - left))


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(cells=st.sets(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=1))
def test_an_outline_encloses_just_its_cells(cells):
    assert area(geometry.hexes(cells, 50)) == pytest.approx(len(cells) * 1.5 * SIDE * 50)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    shape=st.sampled_from(["rectangle", "circle", "hexagon"]),
    size=st.lists(st.sampled_from([15, 31, 300]), min_size=1, max_size=2),
    covers=st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), max_size=6),
)
def test_a_face_of_any_shape_is_drawn_or_explained(tmp_path_factory, shape, size, covers):
    folder = tmp_path_factory.mktemp("shape")
    Image.new("RGB", (9, 2)).save(folder / "art.png")
    (folder / "odd.rules").write_text(f"""{GAME}
        kind odd {{
          print_shape: text = "{shape}"
          print_size: list of number = {size}
          print_corners: list of text = "a", "a", "a", "a"
          covers: list of cell = {covers}
          picture: text = "art.png"
          a: number = 1
        }}
        odd "Odd" {{ note: "Some words to pour into it." }}
    """)
    look = look_at(load_rules(folder / "odd.rules"), "Odd")
    face, back = draw_face(look, bleed=3), draw_back(look, bleed=3)
    assert (face.width, face.height) == pytest.approx((back.width, back.height))
    assert "Odd" in said_by(face).replace(" ", "") or look.report.diagnostics


def test_users_text_stays_text_in_svg(rules_from):
    rules = rules_from(f"""{GAME}
        tag odd {{ colour: "\\"><script>" }}
        kind spell {{}}
        spell "<script>&amp;" {{ tags: odd, note: "</text><img src=x>" }}
    """)
    picture = ElementTree.fromstring(face_svg(rules, rules.components[0]))
    elements = {element.tag.partition("}")[2] for element in picture.iter()}
    assert elements == {"svg", "title", "path", "text"}
    assert {"<script>&amp;", "</text><img src=x>"} <= {text.text for text in picture.iter()}
    look = look_at(rules, "<script>&amp;")
    draw_face(look)
    assert [warning.code for warning in look.report.diagnostics] == ["bad-colour"]


def test_a_preview_leaves_out_a_lost_picture(rules_from):
    rules = rules_from('use duel\nwonder "Tower" { picture: "lost.png" }')
    svg = face_svg(rules, look_at(rules, "Tower").component)
    assert ">Tower<" in svg and "<image" not in svg


def test_text_that_cannot_fit_is_cut_with_a_warning(rules_from):
    rules = rules_from(GAME + f'kind spell {{}}\nspell "{"Abracadabra " * 400}" {{}}')
    look = Look(rules, rules.components[0], Report())
    assert said_by(draw_face(look)).endswith("…")
    assert [warning.code for warning in look.report.diagnostics] == ["does-not-fit"]


@pytest.mark.parametrize(
    ("text", "left_to_right"),
    [
        ("Old שוק גדול Town", ["Old ", "שוק גדול", " ", "Town"]),
        ("שוק 24 גדול", [" גדול", "24", "שוק "]),
        ("שוק Big Mall!", ["!", "Big Mall", "שוק "]),
    ],
)
def test_scripts_that_read_from_the_right_are_put_in_order(text, left_to_right):
    runs = runs_of(text, False)
    seen = "".join(run.text[::-1] if run.backwards else run.text for run in runs)
    assert seen == "".join(part[::-1] if not part.isascii() else part for part in left_to_right)


def test_an_installed_font_is_found_and_its_script_is_shaped(font_folder):
    # ReportLab ships a few letters of Khmer, in which one consonant goes under another.
    khmer, word = vera().with_name("hb-test.ttf"), "\u1786\u17d2\u1793\u17b6\u17c6"
    if not khmer.exists():
        pytest.skip("this ReportLab has no Khmer sample")
    shutil.copy(khmer, font_folder)
    (font_folder / "broken.ttf").write_bytes(b"not a font")
    assert missing_from(word + "長") == "長"
    (run,) = runs_of(word, False)
    assert len(run.glyphs) < len(word)
    ink = pixels_of(Drawing(30, 30, (Text(5, 15, word, 10),)), 4).getbbox()
    assert ink[3] / 4 > 16.5
    assert ink[2] / 4 == pytest.approx(5 + 10 * run.width, abs=2)


def test_sentences_run_on_along_a_border_rather_than_shrink(rules_from):
    rule = "on red_line if money > {}: income +1"
    lines = "\n".join(rule.format(n) for n in range(5))
    look = look_at(
        rules_from(f'use suburbia.borders\nborder "Long" {{ cost: 1\n{lines} }}'), "Long"
    )
    sentences = [x for x in letters_in(draw_face(look).marks) if "income" in x[0]]
    assert len(sentences) < 5
    assert min(size for _, size in sentences) > 2.5
