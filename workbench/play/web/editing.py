"""The page's calls about the text that is being typed. Places are counted as a browser counts."""

from contextlib import AbstractContextManager
from typing import Any

from attrs import evolve

from ....dsl.diagnostics import Diagnostic, Fix, LudexError
from ....dsl.encoding.doubts import warning
from ....dsl.ir.rules import Component, Rules
from ....dsl.source import Span
from ....dsl.translation import ENGLISH
from ...editing.colours import tokens
from ...editing.completion import as_typed, completions
from ...editing.cursor import Cursor, cursor_at
from ...editing.documents import Document, title_of
from ...editing.hover import Passage, passages
from ...editing.positions import Position, Ruler, utf16
from ...render.components.faces import face_svg
from .files import own_file, targets_with, unconfirmed_guess
from .state import ServerState

Json = dict[str, Any]
_LONGEST_COLOURED = 2_000


def check(state: ServerState, name: str, text: str) -> list[Json]:
    """The mistakes of unsaved text, each with its place there and its fix, if it has them."""
    with _checked(state, name, text, afresh=True) as document:
        return _mistakes(document)


def rehearse(state: ServerState, name: str, text: str) -> list[Json]:
    """The same, with those that only show once a game is set up."""
    with _checked(state, name, text) as document:
        if not document.rehearsed:
            document.smoke_test()
        return _mistakes(document)


def colours(state: ServerState, name: str, lines: list[Any]) -> list[list[tuple[int, int, str]]]:
    """For each line, where each of its words starts and ends, and its role."""
    glossary = state.draft.glossary(own_file(state, name))

    def coloured(line: str) -> list[tuple[int, int, str]]:
        found = tokens(line, glossary)
        return [(utf16(line[:start]), utf16(line[:end]), role) for start, end, role in found]

    return [coloured(str(line)[:_LONGEST_COLOURED]) for line in lines]


def complete(state: ServerState, name: str, text: str, line: int, character: int) -> Json | None:
    """From the words of the last check, since whoever is typing cannot wait for another."""
    path, ruler = own_file(state, name), Ruler(text, utf16)
    if (cursor := _cursor(ruler, line, character)) is None:
        return None
    entries = completions(cursor, Document(path, text).source, state.draft.glossary(path))
    words = [
        {
            "name": each.name,
            "sort": each.sort,
            "usage": each.usage,
            "meaning": each.meaning,
            "text": as_typed(each, cursor),
        }
        for each in entries
    ]
    place = ruler.range(cursor.start, cursor.end)
    return {"range": place, "is_quoted": cursor.quoted, "words": words}


def meaning(state: ServerState, name: str, text: str, line: int, character: int) -> list[Passage]:
    with _checked(state, name, text) as document:
        cursor = _cursor(Ruler(text, utf16), line, character)
        return passages(cursor, document) if cursor else []


def face(state: ServerState, name: str, text: str, line: int) -> Json | None:
    """Of the component at that line, if the text has no mistake."""
    with _checked(state, name, text) as document:
        is_sound = all(each.severity != "error" for each in document.diagnostics)
        rules = document.rules if is_sound else None
        component = rules and _component_at(document, line + 1)
        return rules and component and _face(rules, component, state)


def _checked(
    state: ServerState, name: str, text: str, afresh: bool = False
) -> AbstractContextManager[Document]:
    path = own_file(state, name)
    return state.draft.checked(path, text, targets_with(state, path), afresh)


def _cursor(ruler: Ruler, line: int, character: int) -> Cursor | None:
    return cursor_at(ruler.tidied.text, ruler.offset(Position(max(0, line), max(0, character))))


def _mistakes(document: Document) -> list[Json]:
    ruler = Ruler(document.text, utf16)

    def placed(span: Span | None) -> tuple[Position, Position] | None:
        is_here = span and span.source.path == document.path
        return ruler.range(span.start, span.end) if span and is_here else None

    def mistake(found: Diagnostic) -> Json:
        fix = document.fix_for(found)
        mending = fix and {"title": title_of(fix), "range": placed(fix.span), "text": fix.text}
        return {**found.as_json(), "range": placed(found.span), "fix": mending}

    return list(map(mistake, [*_doubts(document), *document.diagnostics]))


def _doubts(document: Document) -> list[Diagnostic]:
    """Save waits for a guessed encoding to be confirmed, and the text alone does not show that."""
    if (guess := unconfirmed_guess(document.path, document.text)) is None:
        return []
    fix = Fix(Span(document.source, 0, 0), f"# encoding: {guess.encoding}\n")
    return [evolve(warning(document.source, guess.encoding), fix=fix)]


def _face(rules: Rules, component: Component, state: ServerState) -> Json:
    """In the table's language, unless these rules have no such translation."""
    try:
        language = state.wish.language_of(rules)
    except LudexError:
        language = ENGLISH
    return {"name": component.name, "svg": face_svg(rules, component, language)}


def _component_at(document: Document, line: int) -> Component | None:
    """The last one that the file defines or changes from that line up; else its first."""
    written = document.components()
    above = [component for span, component in written if span.line <= line]
    return above[-1] if above else written[0][1] if written else None


CALLS = (check, rehearse, colours, complete, meaning, face)
