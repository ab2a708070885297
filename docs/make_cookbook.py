"""Writes docs/cookbook.md from the files in examples/cookbook: python docs/make_cookbook.py"""

from pathlib import Path

from ludex.workbench.authoring.cookbook import recipes

DOCS = Path(__file__).resolve().parent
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
        for each in recipes()[folder]:
            anchor = each.title.lower().replace(" ", "-")
            index.append(f"| [{each.wish}](#{anchor}) | {game}: {each.words} |")
            pages.append(f"### {each.title}\n\n{each.wish}\n\n```text\n{each.text.strip()}\n```\n")
    return "\n".join([INTRODUCTION, *index, "", *pages])


if __name__ == "__main__":
    (DOCS / "cookbook.md").write_text(cookbook(), encoding="utf-8")
