"""Components as rows: what each one's text says, and what that means in English."""

from collections.abc import Sequence

from attrs import frozen

from ...dsl.format.unparse import quoted, text_of, values_text
from ...dsl.ir.rules import Component, Rules
from ...dsl.spreadsheets import cells
from ...dsl.spreadsheets.columns import TRANSLATED, heading_of
from ...dsl.spreadsheets.kinds import TEXT, Field, Kind, Schema
from ...dsl.syntax import ast as s
from ...dsl.translation import ENGLISH, Language, face_lines

Value = str | int


@frozen
class Page:
    """What goes on one sheet. Its first row is the header."""

    title: str
    rows: list[list[Value]]


def page(
    rules: Rules,
    schema: Schema,
    kinds: Sequence[Kind],
    components: Sequence[Component],
    language: Language = ENGLISH,
) -> Page:
    records = [
        _record(rules, schema, kind, component) | _translated(rules, component, language)
        for kind in kinds
        for component in components
        if component.kind == kind.name
    ]
    fields = [
        field.name
        for kind in kinds
        for field in kind.fields
        if not _is_rare(field) or any(field.name in record for record in records)
    ]
    first = [heading_of(role, schema) for role in ("name", "kind")]
    last = [heading_of(role, schema) for role in ("rules", "english", "change")]
    header = list(
        dict.fromkeys(
            [*first, *fields, *last, *(() if language is ENGLISH else TRANSLATED.values())]
        )
    )
    rows = [[record.get(heading, "") for heading in header] for record in records]
    return Page(", ".join(kind.name for kind in kinds), [[*map(schema.heading_for, header)], *rows])


def _is_rare(field: Field) -> bool:
    """Its column would be empty in most sheets, and is left out of them."""
    return field is TEXT or field.name == "only_if" or field.name.startswith("print_")


def _record(rules: Rules, schema: Schema, kind: Kind, component: Component) -> dict[str, Value]:
    definition = rules.definitions[kind.name, component.name]
    assert isinstance(definition, s.Definition)
    written = {item.name.text: item for item in definition.items if isinstance(item, s.Field)}
    others = [item for item in definition.items if not isinstance(item, s.Field)]
    name = cells.cell_text(cells.NAME, quoted(component.name), [component.name])
    return {
        heading_of("name", schema): name,
        heading_of("kind", schema): kind.name,
        # Programs that lay out cards want this even where the text leaves it out.
        "copies": component.copies,
        **{f.name: _cell(f, written[f.name].values) for f in kind.fields if f.name in written},
        heading_of("rules", schema): "\n".join(map(text_of, others)),
        heading_of("english", schema): _face(rules, component, ENGLISH),
        # So that the sheet can be used as it is, beside the files that it came from.
        heading_of("change", schema): "yes",
    }


def _translated(rules: Rules, component: Component, language: Language) -> dict[str, Value]:
    """The other columns keep the names of the rules, so that the sheet can still be used."""
    said = {
        "name": language.name(component.name),
        "kind": language.word(component.kind),
        "tags": ", ".join(language.word(tag) for tag in rules.tags if tag in component.tags),
        "text": _face(rules, component, language),
        "note": language.text(str(component.printed("note") or "")),
    }
    return {TRANSLATED[what]: text for what, text in said.items()}


def _face(rules: Rules, component: Component, language: Language) -> str:
    return "\n".join(line.text for line in face_lines(rules, component, language, joined=True))


def _cell(field: Field, values: s.Effects) -> Value:
    match values:
        case _ if field.holds == "effects":
            return "\n".join(map(text_of, values)) or cells.NO_EFFECTS
        case [s.Text(text="")] if field.default == '""':
            return ""
        case [s.Number(value=number)]:
            return number
        case [s.Unary(operator="-", operand=s.Number(value=number))]:
            return -number
        case _:
            names = [value.text for value in values if isinstance(value, s.Text)]
            written = cells.joined(values_text(values))
            return cells.cell_text(field, written, names if len(names) == len(values) else None)
