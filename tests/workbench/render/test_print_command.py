"""`ludex print`, judged by the files that it writes."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytest
from PIL import Image, ImageChops
from running import ludex_json
from special_files import make_link, make_pipe
from typer.testing import CliRunner

from ludex.cli import app

POINTS = 72 / 25.4
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
TILES = """
use suburbia
tile "Bakery" { stack: A, copies: 3, cost: 7, tags: commercial
  on built: income +1 }
tile "Orchard" { stack: B, copies: 14, cost: 4 }
change tile "Farm" { cost: 1 }
"""
# Each of its cards is one colour on both sides.
PAINTS = """
game "Paints" { players: 2 }
step game {}
tag red { colour: "#f00" }
tag green { colour: "lime" }
kind paint {
  print_size: list of number = %s
  print_back: list of text = "red", "green"
}
paint "R" { tags: red }
paint "G" { tags: green }
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        Path("mine.rules").write_text(text, encoding="utf-8")
        return CliRunner().invoke(app, ["print", "mine.rules", *arguments])

    return run


def words(file):
    pages = pypdfium2.PdfDocument(file)
    return " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pages)


def pictures_of(file, per_mm=4):
    return [page.render(per_mm / POINTS).to_pil() for page in pypdfium2.PdfDocument(file)]


def extent(image, colour, per_mm=4):
    """The left, top, right and bottom of one colour, in millimetres."""
    off = ImageChops.difference(image.convert("RGB"), Image.new("RGB", image.size, colour))
    red, green, blue = off.split()
    box = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda n: n < 8).getbbox()
    return box and [side / per_mm for side in box]


def test_it_prints_each_copy_of_what_the_designer_added_or_changed(run):
    assert run(TILES, "-o", "out.pdf").exit_code == 0
    text = words("out.pdf")
    assert [text.count(name) for name in ("Bakery", "Orchard", "Farm", "Suburbs")] == [3, 14, 2, 0]
    assert text.count("Bakery 7 A +1") == 3
    # Three hexes of 57.7 mm fit across A4, and five of 50 mm down it. The key comes last.
    assert len(pypdfium2.PdfDocument("out.pdf")) == 3


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--name", "Suburbs", "--name", "Bakery"], {"Suburbs": 10, "Bakery": 3}),
        (["--name", "Lake"], {"Lake": 1}),
        (["--all", "--kind", "marker"], {"One More Round": 1}),
    ],
)
def test_components_can_be_picked(run, arguments, expected):
    report = json.loads(run(TILES, "-o", "out.pdf", "--format", "json", *arguments).stdout)
    assert {one["name"]: one["copies"] for one in report["components"]} == expected
    assert report["pieces"] == sum(expected.values())


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("Letter", (215.9, 279.4))])
@pytest.mark.parametrize("bleed", [0, 3])
def test_a_piece_is_true_to_size_and_its_back_lies_behind_it(run, paper, size, bleed):
    run(PAINTS % "40, 60", "-o", "out.pdf", "--paper", paper, "--bleed", str(bleed), "--backs")
    assert pypdfium2.PdfDocument("out.pdf")[0].get_size() == pytest.approx(
        [side * POINTS for side in size], abs=0.01
    )
    front, back, _ = pictures_of("out.pdf")
    for colour in (RED, GREEN):
        left, top, right, bottom = extent(back, colour)
        assert (right - left, bottom - top) == pytest.approx(
            (40 + 2 * bleed, 60 + 2 * bleed), abs=0.6
        )
        behind = [size[0] - right, top, size[0] - left]
        assert extent(front, colour)[:3] == pytest.approx(behind, abs=0.6)
    assert extent(front, RED)[0] < extent(front, GREEN)[0]


def test_a_piece_too_long_for_the_page_lies_sideways_on_both_sides(run):
    text = PAINTS.replace('"red", "green"', '"R"') % "220, 50"
    run(text + 'remove paint "G"', "-o", "out.pdf", "--backs")
    front, back, _ = pictures_of("out.pdf")
    left, top, right, bottom = extent(front, RED)
    assert bottom - top == pytest.approx(220, abs=0.8)
    # Both sides have their coloured heading along the same edge of the card.
    assert extent(back, RED) == pytest.approx([210 - right, top, 210 - left, bottom], abs=0.6)


@pytest.mark.parametrize(
    ("bleed", "across", "down"),
    [(0, [65, 105, 145], [10, 70]), (3, [62, 102, 108, 148], [13, 73])],
)
def test_cut_marks_point_at_each_edge(run, bleed, across, down):
    run(PAINTS % "40, 60", "-o", "out.svg", "--bleed", str(bleed))
    page = ElementTree.parse("out.svg").getroot()
    assert (page.get("width"), page.get("viewBox")) == ("210mm", "0 0 210 297")
    lines = [
        {k: float(line.get(k)) for k in ("x1", "y1", "x2", "y2")}
        for line in page.findall("{*}line")
    ]
    marks = [line for line in lines if line["y1"] < 100]
    assert sorted({mark["x1"] for mark in marks if mark["x1"] == mark["x2"]}) == across
    assert sorted({mark["y1"] for mark in marks if mark["y1"] == mark["y2"]}) == down


def test_svg_has_a_file_for_each_side_of_each_sheet(run):
    run(TILES, "-o", "out.svg", "--backs")
    files = {file.name: file.read_text(encoding="utf-8") for file in Path().glob("*.svg")}
    assert set(files) == {f"out{x}.svg" for x in ("", "-back", "-2", "-2-back", "-rules")}
    assert sum(text.count(">Orchard</text>") for text in files.values()) == 14
    assert files["out-back.svg"].count(">Lake</text>") == 15


def test_a_deck_sheet_keeps_its_last_place_for_the_hidden_card(run):
    text = PAINTS % "20, 30" + 'change paint "R" { copies: 70 }'
    files = json.loads(run(text, "-o", "deck.png", "--format", "json").stdout)["files"]
    assert [(file["file"], file["number"]) for file in files] == [
        ("deck.png", 69), ("deck-back.png", 69), ("deck-2.png", 2), ("deck-2-back.png", 2),
    ]  # fmt: skip
    assert [(file["width"], file["height"]) for file in files[::2]] == [(10, 7), (2, 2)]
    sheet = Image.open("deck-2.png")
    # 20 by 30 mm at 300 dots to the inch, rounded up.
    assert sheet.size == (2 * 237, 2 * 355)
    heads = [sheet.getpixel((x + 20, y + 20)) for y in (0, 355) for x in (0, 237)]
    assert heads[:3] == [(*RED, 255), (*GREEN, 255), (0, 0, 0, 0)]
    # The hidden place has no colour of any card, so that it gives none away.
    assert max(heads[3][:3]) - min(heads[3][:3]) < 30 and heads[3][3] == 255


def test_a_deck_sheet_of_large_cards_stays_within_4096_pixels(run):
    run(PAINTS % "250, 20", "-o", "deck.png")
    assert 4000 < Image.open("deck.png").width <= 4096


def test_the_same_rules_give_the_same_file(run):
    run(TILES, "-o", "one.pdf")
    run(TILES, "-o", "two.pdf")
    assert Path("one.pdf").read_bytes() == Path("two.pdf").read_bytes()


def pictured(path):
    return f'use duel\nwonder "Tower" {{ picture: "{path}" }}'


@pytest.mark.parametrize("ending", ["png", "webp", "gif", "bmp"])
def test_a_picture_is_found_from_its_own_rules_file_and_keeps_its_proportions(run, ending):
    Path("set/art").mkdir(parents=True)
    Image.new("RGB", (60, 40), BLUE).save(f"set/art/tower.{ending}", lossless=True)
    Path("set/tower.rules").write_text(pictured(f"art/tower.{ending}"))
    assert run('use "set/tower.rules"', "-o", "out.pdf").exit_code == 0
    left, top, right, bottom = extent(pictures_of("out.pdf")[0], BLUE)
    assert (right - left) / (bottom - top) == pytest.approx(1.5, abs=0.03)


def test_a_photograph_is_turned_upright_and_loses_its_hidden_data(run):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "my home address"})
    Image.new("RGB", (60, 40), BLUE).save("tower.jpg", exif=exif, comment="my home address")
    run(pictured("tower.jpg"), "-o", "out.pdf")
    left, top, right, bottom = extent(pictures_of("out.pdf")[0], BLUE)
    assert (bottom - top) / (right - left) == pytest.approx(1.5, abs=0.03)
    (image,) = pypdfium2.PdfDocument("out.pdf")[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    assert b"address" not in bytes(image.get_data(decode_simple=True))


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("../outside.png", "outside the folder"),
        ("{outside}", "outside the folder"),
        ("link.png", "outside the folder"),
        ("towr.png", 'did you mean "tower.png"'),
        ("tower.rules", "is no picture"),
        ("cut.png", "damaged"),
        ("pipe.png", "there is no picture"),
        ("x" * 300, "there is no picture"),
    ],
)
def test_a_picture_is_an_image_inside_its_folder(run, tmp_path, path, message):
    Path("set").mkdir()
    for name in ("outside.png", "set/tower.png"):
        Image.effect_noise((64, 64), 50).save(name)
    Path("set/cut.png").write_bytes(Path("outside.png").read_bytes()[:500])
    if path == "link.png":
        make_link("set/link.png", tmp_path / "outside.png")
    if path == "pipe.png":
        make_pipe("set/pipe.png")
    Path("set/tower.rules").write_text(
        pictured(path.format(outside=(tmp_path / "outside.png").as_posix()))
    )
    result = run('use "set/tower.rules"', "-o", "out.pdf")
    assert (result.exit_code, Path("out.pdf").exists()) == (1, False)
    assert message in result.stdout
    assert "tower.rules:2:27" in result.stdout


def test_a_deck_sheet_never_replaces_a_picture(run):
    Image.new("RGB", (6, 4), BLUE).save("tower.png")
    result = run(pictured("tower.png"), "-o", "tower.png")
    assert (result.exit_code, Image.open("tower.png").size) == (1, (6, 4))


@pytest.mark.parametrize(
    ("text", "arguments", "status", "message"),
    [
        ("use duel", [], 1, "add --all"),
        (TILES, ["--name", "Bakry"], 2, 'did you mean "Bakery"'),
        (TILES, ["--kind", "tiles"], 2, 'did you mean "tile"'),
        (TILES, ["--kind", "goal"], 1, "no goal of your own"),
        (TILES + "tile {", [], 1, "mine.rules:7"),
        (TILES + 'change tile "Bakery" { print_shape: "hexagn" }', [], 1, '"hexagon"'),
        (TILES + 'change tile "Bakery" { print_size: 30, 40 }', [], 1, "one number"),
        (PAINTS % "0", [], 1, "sizes go from 15 to 300"),
        (PAINTS % "20 * count(players)", [], 1, "written out"),
        (PAINTS % "200, 200", [], 1, "A4 paper has room for 190 by 272"),
        (TILES, ["-o", "nowhere/out.pdf"], 1, "cannot write"),
        (TILES, ["-o", "mine.rules"], 2, ".pdf, .svg or .png"),
        (TILES, ["--bleed", "nan"], 2, "from 0 to 10"),
        (TILES, ["--backs-down", "nan"], 2, "from -5 to 5"),
        (TILES, ["--paper", "a3"], 2, "letter"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(run, text, arguments, status, message):
    result = run(text, "-o", "out.pdf", *arguments)
    assert (result.exit_code, list(Path().glob("*.pdf"))) == (status, [])
    assert message in re.sub(r"\s+", " ", result.output)


def test_a_letter_that_no_font_has_is_a_warning(run):
    result = run('use duel\nwonder "長城" {}', "-o", "out.pdf", "--format", "json")
    (warning,) = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, warning["code"], warning["line"]) == (0, "missing-font", 2)
    assert "長 (U+9577)" in warning["message"]
    assert "長城" in words("out.pdf")


def test_a_shipped_module_alone_is_printed_without_all(tmp_path):
    status, report = ludex_json("print", "duel.solo", "--kind", "leader", "-o", f"{tmp_path}/a.svg")
    assert (status, report["pieces"]) == (0, 5)


def test_an_offset_moves_the_backs_and_leaves_the_faces(run):
    run(PAINTS % "40, 60", "-o", "true.pdf", "--backs")
    run(PAINTS % "40, 60", "-o", "out.pdf", "--backs-right", "1.5", "--backs-down", "-2")
    (front, back, _), (same, moved, _) = pictures_of("true.pdf"), pictures_of("out.pdf")
    assert extent(same, RED) == extent(front, RED)
    shifts = [new - old for new, old in zip(extent(moved, RED), extent(back, RED), strict=True)]
    assert shifts == pytest.approx([1.5, -2, 1.5, -2], abs=0.3)
