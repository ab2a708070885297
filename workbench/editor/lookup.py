"""What the word under the cursor is: where it is declared, and what it says in English."""

import re
from pathlib import Path

from ...dsl import disk
from ...dsl import syntax as s
from ...dsl.english import describe, describe_rule, printed_fields
from ...dsl.modules import path_of
from ...dsl.rules import Component, Rules
from ...dsl.source import Span
from .documents import Document
from .glossary import Entry
from .offers import offers
from .spots import Spot


def entry_at(spot: Spot, document: Document) -> Entry | None:
    """One name may be a field, a track and an event; it means the one that fits the spot."""
    glossary = document.glossary
    if glossary is None or not spot.word:
        return None
    fitting = offers(spot, document.source, glossary)
    if spot.quoted:
        kind = spot.before.removeprefix("change").strip()
        declares = not spot.openers and kind in glossary.rules.kinds
        known = glossary.components([kind]) if declares else fitting
    else:
        known = [*fitting, *glossary.entries, *glossary.fields(), *glossary.common_fields()]
        known = [entry for entry in known if entry.sort != "component"]
    return next((entry for entry in known if entry.name == spot.word), None)


def used_at(spot: Spot, document: Document) -> Path | None:
    """The file that a `use` line names."""
    if spot.openers or not spot.before.startswith("use"):
        return None
    module = (s.Text if spot.quoted else s.Name)(
        Span(document.source, spot.start, spot.end), spot.word
    )
    path = path_of(module, document.path)
    path = disk.entry_of(path) if path and disk.is_folder(path) else path
    return path if path and disk.is_file(path) else None


def hover_text(spot: Spot, document: Document) -> str:
    """In Markdown: the word's meaning, then the English of the rule or component around it."""
    entry = entry_at(spot, document)
    parts = [entry_text(entry, document)] if entry else []
    if document.rules and not (entry and entry.sort == "component"):
        parts.append(_surroundings(spot, document, document.rules))
    return "\n\n---\n\n".join(filter(None, parts))


def entry_text(entry: Entry, document: Document) -> str:
    rules = document.glossary.rules if document.glossary else None
    if rules and entry.sort == "component":
        component = next(each for each in rules.components if each.span == entry.span)
        return _component_text(component, document, rules)
    usage = f"**{_as_text(entry.usage)}**" if entry.usage else ""
    return "\n\n".join(filter(None, [usage, _as_text(entry.meaning, keep="`")]))


def _surroundings(spot: Spot, document: Document, rules: Rules) -> str:
    def holds_spot(span: Span) -> bool:
        return span.source.path == document.path and span.start <= spot.start <= span.end

    if here := [rule for rule in rules.all_rules() if holds_spot(rule.span)]:
        sound = [rule for rule in here if document.is_sound(rule.span)]
        return "\n\n".join(_as_text(describe_rule(rules, rule)) for rule in sound)
    for component in rules.components:
        if holds_spot(rules.definitions[component.kind, component.name].span):
            return _component_text(component, document, rules)
    return ""


def _component_text(component: Component, document: Document, rules: Rules) -> str:
    title = f"**{_as_text(component.name)}** ({_as_text(component.kind)})"
    definition = rules.definitions[component.kind, component.name]
    assert isinstance(definition, s.Definition)
    # The English of a rule with a mistake in it would only mislead.
    if not all(document.is_sound(node.span) for node in (definition, *definition.items)):
        return title
    facts = [f"{name}: {value}" for name, value in printed_fields(rules, component).items()]
    facts += sorted(component.tags - {component.kind})
    lines = [" \u00b7 ".join(facts), *describe(rules, component)]
    return "\n\n".join([title, *map(_as_text, filter(None, lines))])


def _as_text(text: str, keep: str = "") -> str:
    """Names and comments may come from a stranger, and must not become links or pictures."""
    marks = re.compile(r"[\\`*\[\]<>&~]|(?<![^\W_])_|_(?![^\W_])|^[#+-]")
    return marks.sub(lambda mark: mark[0] if mark[0] in keep else "\\" + mark[0], text)
