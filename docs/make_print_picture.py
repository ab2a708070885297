"""Makes docs/pictures/print.png from the cookbook: python docs/make_print_picture.py"""

from pathlib import Path

import pypdfium2
from attrs import evolve
from PIL import Image

from ludex import load_rules
from ludex.workbench.render.components.cutouts import own_components
from ludex.workbench.render.pdf import make_pdf

DOCS = Path(__file__).resolve().parent
RECIPES = DOCS.parent / "examples" / "cookbook"
# For each page, the recipes that it prints, and some of the game's own components beside them.
SHEETS = {
    "duel": ("rag_market bazaar museion croesus", ["Laboratory", "Walls", "Cleopatra"]),
    "suburbia": (
        "boat_hire gravel_pit racecourse night_market town_meeting sound_wall good_neighbour",
        ["Suburbs", "Community Park", "Heavy Factory", "Farm", "Mobile Home Community", "Lake"],
    ),
}
DOTS_PER_INCH = 90
GAP = 20


def first_page(game: str, recipes: str, names: list[str]) -> Image.Image:
    rules = load_rules(*(RECIPES / game / f"{recipe}.rules" for recipe in recipes.split()))
    chosen = [*own_components(rules), *(one for one in rules.components if one.name in names)]
    one_of_each = [evolve(component, copies=1) for component in chosen]
    document = pypdfium2.PdfDocument(make_pdf(rules, one_of_each))
    return document[0].render(DOTS_PER_INCH / 72).to_pil()


def picture() -> Image.Image:
    pages = [first_page(game, *sheet) for game, sheet in SHEETS.items()]
    width, height = pages[0].size
    desk = Image.new("RGB", (len(pages) * (width + GAP) + GAP, height + 2 * GAP), "#6f6a62")
    for index, page in enumerate(pages):
        desk.paste(page, (GAP + index * (width + GAP), GAP))
    return desk.quantize(128, Image.Quantize.FASTOCTREE)


if __name__ == "__main__":
    picture().save(DOCS / "pictures" / "print.png", optimize=True)
