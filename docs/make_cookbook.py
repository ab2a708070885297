"""Writes docs/cookbook.md from the files in examples/cookbook: python docs/make_cookbook.py"""

from pathlib import Path

DOCS = Path(__file__).resolve().parent
RECIPES = DOCS.parent / "examples" / "cookbook"
GAMES = {"suburbia": "Suburbia", "duel": "7 Wonders Duel"}
INTRODUCTION = """\
# The cookbook

Search this page for what you want. Each recipe is a whole file from
[examples/cookbook](../examples/cookbook): copy it, change it, and run `ludex test` on it.
[The language](language.md) explains the forms.
"""


def cookbook() -> str:
    index, pages = ["| Wish | Words |", "|---|---|"], []
    for folder, game in GAMES.items():
        pages.append(f"## {game}\n")
        for file in sorted((RECIPES / folder).glob("*.rules")):
            wish, words, text = file.read_text(encoding="utf-8").split("\n", 2)
            wish, words = wish.removeprefix("# Wish: "), words.removeprefix("# Words: ")
            title = file.stem.replace("_", " ").title()
            index.append(f"| [{wish}](#{file.stem.replace('_', '-')}) | {game}: {words} |")
            pages.append(f"### {title}\n\n{wish}\n\n```text\n{text.strip()}\n```\n")
    return "\n".join([INTRODUCTION, *index, "", *pages])


if __name__ == "__main__":
    (DOCS / "cookbook.md").write_text(cookbook(), encoding="utf-8")
