"""The page's calls about the text that is being typed."""

from pathlib import Path
from typing import Any

from ....dsl.diagnostics import LudexError
from ....dsl.ir.rules import Component, Rules
from ....dsl.pipeline import check_rules
from ....dsl.syntax import ast
from ....dsl.translation import ENGLISH
from ...render.components.faces import face_svg
from .files import own_file, targets_with
from .state import ServerState

Json = dict[str, Any]


def check(state: ServerState, name: str, text: str, line: int) -> Json:
    """The mistakes of unsaved text, and the face of the component at that line."""
    path = own_file(state, name)
    checked = check_rules(targets_with(state, path), {path: text})
    rules = None if checked.errors else checked.rules
    component = rules and _component_at(rules, path, line)
    face = rules and component and _face(rules, component, state)
    return {"diagnostics": checked.diagnostics, "is_sound": rules is not None, "face": face}


def _face(rules: Rules, component: Component, state: ServerState) -> Json:
    """In the table's language, unless these rules have no such translation."""
    try:
        language = state.wish.language_of(rules)
    except LudexError:
        language = ENGLISH
    return {"name": component.name, "svg": face_svg(rules, component, language)}


def _component_at(rules: Rules, path: Path, line: int) -> Component | None:
    """The last one that the file defines or changes from that line up; else its first."""
    components = {(each.kind, each.name): each for each in rules.components}
    written = [
        (block.span.line, components[key])
        for file in rules.files
        if file.source.path == path
        for block in file.blocks
        if (key := _subject(block)) in components
    ]
    above = [component for start, component in written if start <= line]
    return above[-1] if above else written[0][1] if written else None


def _subject(block: ast.Block) -> tuple[str, str]:
    defined = block.definition if isinstance(block, ast.Change) else block
    if isinstance(defined, ast.Definition) and defined.name:
        return defined.sort.text, defined.name.text
    return "", ""


CALLS = (check,)
