"""A component's lines in a language, and the warnings for a line that is not fit to print."""

from attrs import evolve

from ..diagnostics import Diagnostic
from ..english.component import made_lines, printed_fields
from ..english.lines import TEXT, Line
from ..english.own_words import own_lines, own_text, value_text
from ..ir.nodes import Constant
from ..ir.rules import Component, Rules
from ..source import Span
from . import entries
from .language import ENGLISH, Language


def face_lines(
    rules: Rules, component: Component, language: Language = ENGLISH, joined: bool = False
) -> list[Line]:
    """The designer's own words, or else a line for each field and rule that needs one.

    With `joined`, rules that act at the same moment share a line.
    """
    if text := own_text(rules, component):
        is_translated = language.is_english or language.entry(entries.TEXT, text) is not None
        said = own_lines(language.text(text), rules, component, language)
        return [Line(parts, TEXT, is_translated=is_translated) for parts in said]
    return [
        evolve(x, parts=(language.sentence(x.text),), is_translated=language.can_say(x.text))
        for x in made_lines(rules, component, joined)
    ]


def face_fields(rules: Rules, component: Component, language: Language) -> dict[str, str]:
    """The plain values that no line holds, such as a cost, by their fields' names in the rules."""
    fields = printed_fields(rules, component)
    if language is ENGLISH:
        return fields
    constants = ((name, component.fields[name]) for name in fields)
    return {
        name: value_text(held.value, held.type, language)
        for name, held in constants
        if isinstance(held, Constant)
    }


def unplain(component: Component, line: Line) -> Diagnostic:
    message = f'no plain sentence could be made for this rule of "{component.name}"'
    help = f'it reads "{line.text}"\nsay it in your own words: add a line text: "..."'
    return Diagnostic("needs-text", message, _span(component, line), help, "warning")


def untranslated(component: Component, line: Line, language: Language) -> Diagnostic:
    return left_in_english(f'"{component.name}"', line.text, _span(component, line), language)


def left_in_english(whose: str, text: str, span: Span, language: Language) -> Diagnostic:
    message = f'{whose} has a line that is not translated: "{text}"'
    help = f"`ludex translate RULES --language {language.code}` adds the rows to fill in"
    return Diagnostic("missing-translation", message, span, help, "warning")


def _span(component: Component, line: Line) -> Span:
    if not isinstance(line.source, str):
        return line.source.span
    held = component.fields.get(line.source, component.text)
    first = next(iter(held), None) if isinstance(held, tuple) else held
    return (first or component).span
