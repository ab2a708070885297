"""Makes docs/pictures/print.png and shapes.png: python docs/make_print_picture.py"""

from pathlib import Path

import pypdfium2
from attrs import evolve
from PIL import Image

from ludex import load_rules
from ludex.dsl.checker.icons import shapes
from ludex.workbench.render.components.cutouts import own_components
from ludex.workbench.render.drawing import PAPER, Drawing, Placed, Shape
from ludex.workbench.render.geometry import rectangle
from ludex.workbench.render.icons import icon_drawing
from ludex.workbench.render.pdf import make_pdf, pixels_of
from ludex.workbench.render.text.fitting import label

DOCS = Path(__file__).resolve().parent
RECIPES = DOCS.parent / "examples" / "cookbook"
# For each page, the recipes that it prints, and some of the game's own components beside them.
SHEETS = {
    "duel": (
        "rag_market bazaar",
        "Sawmill, Glassworks, Horse Breeders, Library, Statue, Customs House, Arena, "
        "Scientists Guild, Laboratory, Garrison, Palace, Tavern, Decision 6, Decision 7",
    ),
    "suburbia": (
        "boat_hire racecourse lottery_office good_neighbour fine_dining",
        "Suburbs, Community Park, Heavy Factory, Farm, Fancy Restaurant, Casino, Lake, "
        "Harbormaster, Miser, Builder",
    ),
}
DOTS_PER_INCH = 90
GAP = 20
SHAPES_ACROSS, SHAPE_CELL = 14, 44


def first_page(game: str, recipes: str, names: str) -> Image.Image:
    files = (RECIPES / game / f"{recipe}.rules" for recipe in recipes.split())
    rules = load_rules(*["duel.solo"] * (game == "duel"), *files)
    chosen = [*own_components(rules), *(x for x in rules.components if x.name in names.split(", "))]
    one_of_each = [evolve(component, copies=1) for component in chosen]
    document = pypdfium2.PdfDocument(make_pdf(rules, one_of_each))
    return document[0].render(DOTS_PER_INCH / 72).to_pil()


def sheets() -> Image.Image:
    pages = [first_page(game, *sheet) for game, sheet in SHEETS.items()]
    width, height = pages[0].size
    desk = Image.new("RGB", (len(pages) * (width + GAP) + GAP, height + 2 * GAP), "#6f6a62")
    for index, page in enumerate(pages):
        desk.paste(page, (GAP + index * (width + GAP), GAP))
    return desk


def catalogue() -> Image.Image:
    width, height = SHAPES_ACROSS * SHAPE_CELL, -(-len(shapes()) // SHAPES_ACROSS) * SHAPE_CELL
    marks = [Shape(rectangle(width, height), PAPER)]
    for index, name in enumerate(shapes()):
        y, x = (SHAPE_CELL * n for n in divmod(index, SHAPES_ACROSS))
        marks.append(Placed(icon_drawing(name, "", "#f0cf6a", name), x + 10, y + 4))
        marks.append(label(name, x + SHAPE_CELL / 2, y + 35, 7.5, SHAPE_CELL))
    return pixels_of(Drawing(width, height, tuple(marks)), 2).convert("RGB")


if __name__ == "__main__":
    for name, picture in (("print", sheets()), ("shapes", catalogue())):
        small = picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
        small.save(DOCS / "pictures" / f"{name}.png", optimize=True)
