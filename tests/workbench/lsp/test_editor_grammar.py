"""The TextMate grammar keeps up with the language. Its patterns are also Python's."""

import json
import re

from paths import ROOT

from ludex.dsl.syntax.keywords import KEYWORDS

EXTENSION = ROOT / "editors" / "vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text())
GRAMMAR = json.loads((EXTENSION / MANIFEST["contributes"]["grammars"][0]["path"]).read_text())


def patterns(rule):
    if "match" in rule:
        yield rule["match"]
    for inner in rule.get("patterns", ()):
        yield from patterns(
            GRAMMAR["repository"][inner["include"][1:]] if "include" in inner else inner
        )


def test_every_keyword_of_the_language_is_coloured():
    compiled = [re.compile(pattern) for pattern in patterns(GRAMMAR)]
    coloured = {
        word for each in compiled for word in re.findall("[a-z]+", each.pattern.replace(r"\b", " "))
    }
    assert set(KEYWORDS) - coloured == set()


def test_neovim_colours_only_keywords():
    lines = re.findall(r"syntax keyword \w+ (.*)", (ROOT / "editors/neovim/ludex.lua").read_text())
    assert lines
    assert set(" ".join(lines).split()) <= set(KEYWORDS)


def test_the_extension_names_files_that_exist():
    [language], [grammar] = (MANIFEST["contributes"][key] for key in ("languages", "grammars"))
    assert (grammar["scopeName"], grammar["language"]) == (GRAMMAR["scopeName"], language["id"])
    assert (EXTENSION / MANIFEST["main"]).is_file()
    assert json.loads((EXTENSION / language["configuration"]).read_text())["comments"]
