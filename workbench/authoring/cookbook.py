"""The cookbook's recipes, for its page in the docs and for the editor."""

import re
from functools import cache
from pathlib import Path

from attrs import frozen

from ...dsl.format.unparse import quoted

_FOLDER = Path(__file__).resolve().parents[2] / "examples" / "cookbook"


@frozen
class Recipe:
    title: str
    wish: str
    # What else one might search for.
    words: str
    # A whole file, with a scenario.
    text: str

    @property
    def modules(self) -> list[str]:
        return re.findall(r"(?m)^use (\S+)", self.text)

    @property
    def name(self) -> str:
        """Of the component that it adds, if it adds one."""
        found = re.search(r'(?m)^(?!scenario )\w+ "([^"]+)"', self.text)
        return found[1] if found else self.title

    def called(self, name: str) -> str:
        """Its text, with another name for what it adds."""
        return self.text.replace(quoted(self.name), quoted(name))


@cache
def recipes() -> dict[str, list[Recipe]]:
    """By the folder of their game."""
    found: dict[str, list[Recipe]] = {}
    for file in sorted(_FOLDER.glob("*/*.rules")):
        wish, words, text = file.read_text(encoding="utf-8").split("\n", 2)
        wish, words = wish.removeprefix("# Wish: "), words.removeprefix("# Words: ")
        title = file.stem.replace("_", " ").title()
        found.setdefault(file.parent.name, []).append(Recipe(title, wish, words, text))
    return found
