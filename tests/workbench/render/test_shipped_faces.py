"""Every shipped face, read back and held against its rules."""

import re
from collections import Counter

import pytest
from attrs import evolve, fields
from reading_faces import Reader, key_to, seen_in

from ludex.dsl.diagnostics import Report
from ludex.dsl.ir import nodes as c
from ludex.dsl.ir import rules as r
from ludex.dsl.ir.types import Player
from ludex.dsl.syntax import ast
from ludex.dsl.translation import face_lines, load_language
from ludex.workbench.render import geometry
from ludex.workbench.render.components.faces import draw_face
from ludex.workbench.render.components.legend import legend_of
from ludex.workbench.render.components.looks import Look
from ludex.workbench.render.components.stamps import Stamps
from ludex.workbench.render.drawing import Placed, Text, letters_in
from ludex.workbench.render.svg import svg_of
from ludex.workbench.render.text.shaping import missing_from, width_of

GAMES = {
    "duel": ["duel.solo"],
    "suburbia": [f"suburbia.{x}" for x in ("borders", "five_star", "nightlife", "con", "essen")],
}
ABOUT_LOOKS = re.compile(r"note|picture|only_if|covers|notches|print_\w+")
_printed = {}


@pytest.fixture(params=GAMES)
def printed(request, shipped):
    """The rules, what was drawn for the key, and each component's look, face and reading."""
    if request.param not in _printed:
        rules = shipped(*GAMES[request.param])
        stamps, key, faces = Stamps(rules, Report()), key_to(rules), {}
        for component in rules.components:
            look = Look(rules, component, stamps.report, stamps=stamps)
            face = draw_face(look)
            faces[component] = look, face, seen_in(svg_of(face), key)
        _printed[request.param] = request.param, rules, stamps, faces
    return _printed[request.param]


def canonical(node):
    """The same for two ways to write one thing."""
    match node:
        case c.Value(name="most", arguments=[c.Constant(value=tag)]):
            return "most", frozenset([tag])
        case c.Each(function="max", bodies=[c.Builtin(name="count", arguments=[c.Each() as each])]):
            return "most", each.bodies[0].tags
        case c.Each(function="max", bodies=[c.Track(name=name)]):
            return "most", name
        case c.Builtin(
            name="max", arguments=[c.Builtin(arguments=[c.Track() as a, c.Track() as b])]
        ):
            assert (a.name, a.player.value, b.player.value) == (b.name, Player(1), Player(2))
            return "most", a.name
        case c.Builtin(name=">", arguments=[left, c.Constant(value=n) as right]):
            return canonical(evolve(node, name=">=", arguments=(left, evolve(right, value=n + 1))))
        case c.Node() | r.Trigger() | r.Per() | r.Adjust():
            names = (each.name for each in fields(type(node)) if each.name not in ("span", "type"))
            return type(node).__name__, *(canonical(getattr(node, name)) for name in names)
        case c.Variable():
            return node.name
        case tuple():
            return tuple(canonical(each) for each in node)
        case _:
            return node


def facts_of(component, in_words=()):
    """Its tags, its fields and each effect of its rules, less those that are said in words."""
    facts = Counter([component.tags])
    for name, held in component.fields.items():
        if not (ABOUT_LOOKS.fullmatch(name) or name in in_words):
            facts[name, canonical(held)] += 1
    for rule in component.rules:
        if rule not in in_words:
            parts = [evolve(rule, effects=(each,)) for each in rule.effects] or [rule]
            facts.update(canonical(part) for part in parts)
    return facts


def squeezed(text):
    return text.replace(" ", "")


def test_the_icons_of_every_face_say_just_what_its_rules_say(printed, rules_from):
    game, rules, _, faces = printed
    text, in_words = "".join(f"use {module}\n" for module in GAMES[game]), {}
    # A rank is a line of a table, and a text is the designer's own business.
    proved = [each for each in faces if each.kind != "rank" and not each.text and each.copies]
    for component in proved:
        seen = faces[component][2]
        lines, emblem = Reader(rules, component.kind).items(seen.rows)
        assert emblem == (component.name if component.name in rules.emblems else None)
        text += f'{component.kind} "Read {component.name}" {{\n' + "\n".join(lines) + "\n}\n"
        said = face_lines(rules, component)
        in_words[component] = {x.source for x in said if squeezed(x.text) in squeezed(seen.words)}
    read = {each.name: each for each in rules_from(text).components}
    for component in proved:
        worded = in_words[component]
        assert facts_of(read[f"Read {component.name}"], worded) == (facts_of(component, worded)), (
            component.name
        )


def test_nine_in_ten_of_the_base_games_pieces_have_no_sentence(printed, shipped):
    game, _, _, faces = printed
    base = {(each.kind, each.name) for each in shipped(game).components if each.copies}
    wordless = Counter(
        squeezed(seen.words).lower() in squeezed(each.kind + each.name).lower()
        for each, (_, _, seen) in faces.items()
        if (each.kind, each.name) in base
    )
    assert wordless.total() == len(base)
    assert wordless[True] >= 0.9 * len(base)


def test_every_face_is_whole_legible_and_inside_its_outline(printed):
    _, _, stamps, faces = printed
    assert stamps.report.diagnostics == []
    for component, (look, face, seen) in faces.items():
        assert squeezed(component.name) in squeezed(seen.words)
        assert min(size for _, size in letters_in(face.marks)) >= 2, component.name
        outline = look.outline()
        for left, top, right, bottom in boxes_of(face):
            for y in (top, bottom):
                stretches = geometry.crossings(outline, y)
                assert any(a + 1 < left and right < b - 1 for a, b in stretches), component.name


def boxes_of(face):
    for mark in face.marks:
        if isinstance(mark, Text):
            end = mark.x + mark.size * width_of(mark.text, mark.bold)
            yield mark.x, mark.y - 0.75 * mark.size, end, mark.y + 0.2 * mark.size
        elif isinstance(mark, Placed):
            width, height = mark.scale * mark.drawing.width, mark.scale * mark.drawing.height
            # The corners of icons and plates are round.
            yield mark.x, mark.y + 0.1 * height, mark.x + width, mark.y + 0.9 * height


def test_the_key_has_every_icon_and_they_differ_in_shape(printed):
    _, rules, stamps, faces = printed
    key = key_to(rules)
    drawn = {sign for _, _, seen in faces.values() for row, _ in seen.rows for sign in row}
    entries = [each for each in legend_of(stamps) if each.drawing]
    svgs = "".join(svg_of(each.drawing) for each in entries)
    explained = {name for paths, name in key.items() if all(f'"{d}"' in svgs for d in paths)}
    assert drawn & set(key.values()) <= explained
    assert all(each.text for each in entries)
    assert stamps.report.diagnostics == []


def test_every_shipped_icon_is_for_something(printed):
    _, rules, _, _ = printed
    blocks = [x for file in rules.files for x in file.blocks if isinstance(x, ast.Icons)]
    names = {name.text for x in blocks for name in ([x.component] if x.component else x.names)}
    assert names == {*rules.icons, *rules.emblems}


def test_the_faces_with_sentences_are_whole_and_legible_in_polish(printed, machines_fonts):
    _, rules, _, faces = printed
    if missing_from("ąęńśźż"):
        pytest.skip("no installed font has the Polish letters")
    report = Report()
    language = load_language(rules, "pl", report)
    worded = {each: seen.words for each, (_, _, seen) in faces.items() if seen.words.endswith(".")}
    assert len(worded) >= 10
    for component, english in worded.items():
        face = draw_face(Look(rules, component, report, language))
        polish = " ".join(text for text, _ in letters_in(face.marks))
        assert polish.split()[-3:] != english.split()[-3:]
    assert report.diagnostics == []
