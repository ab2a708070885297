"""What the word under the cursor is: where it is declared, and what it says in English."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import frozen

from ...dsl.english import describe_rule
from ...dsl.ir import nodes as c
from ...dsl.ir.rules import Component, Rules, parts_of
from ...dsl.ir.types import UNKNOWN
from ...dsl.modules import files
from ...dsl.source import Span
from ...dsl.syntax import ast as s
from ..authoring.show import Face
from .completion import completions
from .cursor import Cursor
from .documents import Document, file_of
from .glossary import Entry


@frozen
class Passage:
    """About one word, rule or component. All of it is plain text."""

    lines: Sequence[str]
    title: str = ""
    sort: str = ""


def entry_at(cursor: Cursor, document: Document) -> Entry | None:
    """One name may be a field, a track and an event; it means the one that fits the cursor."""
    glossary = document.glossary
    if glossary is None or not cursor.word:
        return None
    fitting = completions(cursor, document.source, glossary)
    if cursor.quoted:
        kind = cursor.before.removeprefix("change").strip()
        declares = not cursor.openers and kind in glossary.rules.kinds
        known = glossary.components([kind]) if declares else fitting
    else:
        here = [entry for entry in glossary.entries if _holds(entry.span, cursor, document)]
        known = [*fitting, *here, *glossary.entries]
        known = [entry for entry in known if entry.sort != "component"]
    return next((entry for entry in known if entry.name == cursor.word), None)


def used_at(cursor: Cursor, document: Document) -> Path | None:
    """The file that a `use` line names."""
    if not cursor.names_a_module:
        return None
    module = (s.Text if cursor.quoted else s.Name)(
        Span(document.source, cursor.start, cursor.end), cursor.word
    )
    path = file_of(module, document.path)
    return path if path and files.is_file(path) else None


def passages(cursor: Cursor, document: Document) -> list[Passage]:
    """The word's meaning, then the English of the rule or component around it."""
    entry = entry_at(cursor, document)
    found = [_of_entry(entry, document)] if entry else []
    if document.rules and not (entry and entry.sort == "component"):
        found.append(_of_surroundings(cursor, document, document.rules))
    return [each for each in found if each.title or each.lines]


def _holds(span: Span | None, cursor: Cursor, document: Document) -> bool:
    if span is None or span.source.path != document.path:
        return False
    return span.start <= cursor.start <= span.end


def _of_entry(entry: Entry, document: Document) -> Passage:
    if entry.sort == "component" and document.glossary:
        rules = document.glossary.rules
        component = next(each for each in rules.components if each.span == entry.span)
        return _of_component(component, rules, document)
    return Passage([entry.meaning] if entry.meaning else [], entry.usage, entry.sort)


def _of_surroundings(cursor: Cursor, document: Document, rules: Rules) -> Passage:
    if here := [rule for rule in rules.all_rules() if _holds(rule.span, cursor, document)]:
        sound = (x for x in here if _is_sound(parts_of(x)) and not document.has_error_in(x.span))
        return Passage([describe_rule(rules, rule) for rule in sound])
    for span, component in document.components():
        if _holds(span, cursor, document):
            return _of_component(component, rules, document)
    return Passage([])


def _of_component(component: Component, rules: Rules, document: Document) -> Passage:
    bodies = [(v,) if isinstance(v, c.Expression) else v for v in component.fields.values()]
    is_sound = all(map(_is_sound, [*bodies, *map(parts_of, component.rules)]))
    blocks = [span for span, each in document.components() if each is component]
    # One whose kind is misspelt is defined under the misspelling.
    defined = rules.definitions.get((component.kind, component.name))
    is_sound &= defined is not None and not any(map(document.has_error_in, [defined.span, *blocks]))
    lines = str(Face.of(rules, component)).split("\n")[1:] if is_sound else []
    return Passage([line.strip() for line in lines], component.name, component.kind)


def _is_sound(nodes: Iterable[c.Node]) -> bool:
    """A mistake has no English."""
    constants = (node for node in c.walk(*nodes) if isinstance(node, c.Constant))
    return all(constant.type != UNKNOWN for constant in constants)
