"""The Python knows no game, and its imports point one way."""

import ast
import re
import tomllib

import pytest
from paths import ROOT

from ludex.dsl.modules.files import shipped_modules

LAYERS = ["dsl", "interpreter", "native", "workbench", "cli"]
SOURCES = [
    ROOT / "cli.py",
    *(
        path
        for layer in LAYERS
        for path in sorted((ROOT / layer).rglob("*"))
        if path.suffix in (".py", ".c", ".js", ".lark", ".html", ".css")
    ),
]
PYTHON = [path for path in SOURCES if path.suffix == ".py"]
# Words of the games that are also plain English for a program, with no game in mind.
EVERYDAY = {
    "active", "aside", "board", "border", "card", "challenge", "city", "counting", "decision",
    "decisions", "drawn", "height", "layout", "marker", "offer", "plans", "points", "rank",
    "supply", "token", "tokens", "used", "won", "star", "secret", "tie", "goal", "office",
    "blue", "green", "grey", "red", "yellow", "brown", "purple",
}  # fmt: skip


@pytest.fixture(scope="module")
def words_of_the_games(shipped):
    words = {"suburbia", "duel", "dale"}
    for module in shipped_modules():
        rules = shipped(module)
        words |= {*rules.kinds, *rules.tags, *rules.tracks, *rules.zones}
        words |= {component.name for component in rules.components if " " in component.name}
    return {word.lower() for word in words} - EVERYDAY


def test_the_source_names_no_game_and_none_of_its_words(words_of_the_games):
    names = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(words_of_the_games)))})\b")
    found = {
        f"{path.relative_to(ROOT)}: {word}"
        for path in SOURCES
        for word in names.findall(path.read_text(encoding="utf-8").lower())
    }
    assert not found, "\n".join(sorted(found))


def test_no_string_in_the_engine_is_a_components_name_or_a_games_track_zone_or_tag(shipped):
    names = set()
    for rules in map(shipped, shipped_modules()):
        names |= {*rules.tags, *rules.tracks, *rules.zones, *rules.kinds}
        names |= {component.name for component in rules.components}
    found = {
        f"{path.relative_to(ROOT)}: {node.value}"
        for path in PYTHON
        if path.relative_to(ROOT).parts[0] == "interpreter"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
    }
    assert sorted(found) == []


def test_the_rules_folder_holds_no_python():
    assert list((ROOT / "rules").rglob("*.py")) == []


def imports(path):
    """The top-level package, or the layer, of each import."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) - node.level + 1] if node.level else ()
            yield [*start, *(node.module or node.names[0].name).split(".")][0]


def test_imports_point_one_way_and_only_the_dsl_knows_lark():
    for path in PYTHON:
        layer = LAYERS.index(path.relative_to(ROOT).parts[0].removesuffix(".py"))
        barred = {"ludex", *LAYERS[layer + 1 :], *["lark"] * (layer > 0)}
        assert barred.isdisjoint(imports(path)), path


def test_nothing_calls_eval_or_exec():
    for path in PYTHON:
        tree = ast.parse(path.read_text(encoding="utf-8"))
        assert {"eval", "exec"}.isdisjoint(n.id for n in ast.walk(tree) if isinstance(n, ast.Name))


def test_a_wheel_would_hold_every_package_and_data_file():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    shipped_files = [
        path
        for folder in (*LAYERS, "rules", "examples/cookbook")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    ]
    packages = {
        ".".join(["ludex", *path.relative_to(ROOT).parts[:-1]])
        for path in shipped_files
        if path.suffix == ".py"
    }
    assert sorted(setup["packages"]) == sorted({"ludex", *packages})
    data = {path for pattern in setup["package-data"]["ludex"] for path in ROOT.glob(pattern)}
    assert [path for path in shipped_files if path.suffix != ".py" and path not in data] == []


def test_the_third_game_takes_under_sixty_lines():
    assert len((ROOT / "examples" / "lanterns.rules").read_text().splitlines()) < 60


def module_imports(path):
    """The source files that a file imports, wherever in it the import stands."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for alias in node.names:
                places = (base / alias.name, base)
                files = (f for at in places for f in (at.with_suffix(".py"), at / "__init__.py"))
                yield next(file for file in files if file.is_file())


def test_no_circle_of_imports_is_larger_than_five_files():
    reach = {path: set(module_imports(path)) for path in PYTHON}
    for through in PYTHON:
        for reached in reach.values():
            if through in reached:
                reached |= reach[through]
    circles = {frozenset(x for x in reach[path] if path in reach[x]) for path in PYTHON}
    assert any(circles), "expressions and calls do import each other"
    assert [sorted(circle) for circle in circles if len(circle) > 5] == []


@pytest.mark.parametrize(
    ("folder", "within", "allowed"),
    [
        ("workbench", "interpreter", {"game.py", "queries.py", "errors.py"}),
        ("interpreter/model", "interpreter/evaluate", set()),
        ("dsl/ir", "dsl/checker", set()),
    ],
)
def test_a_part_reaches_another_only_through_its_doors(folder, within, allowed):
    imported = {
        file.relative_to(ROOT / within).as_posix()
        for path in (ROOT / folder).rglob("*.py")
        for file in module_imports(path)
        if file.is_relative_to(ROOT / within)
    }
    assert imported == allowed


def test_the_workbench_never_takes_the_state_out_of_a_position():
    for path in (ROOT / "workbench").rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert {"state", "program"}.isdisjoint(n.attr for n in nodes if type(n) is ast.Attribute)
