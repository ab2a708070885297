"""Which sheets of a spreadsheet hold components, and of what kind."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from ..diagnostics import either
from .columns import Header, find_header, heading_of, misspelt
from .grid import Cell, Row, Sheet
from .kinds import Kind, Schema, plain
from .source_map import Draft


@frozen
class Section:
    """A sheet that holds components."""

    header: Header
    rows: Sequence[Row]
    # For the rows that do not say their own.
    kind: Kind | None


def sections(
    sheets: Sequence[Sheet], title: str, asked: Kind | None, schema: Schema, draft: Draft
) -> Iterator[Section]:
    """`title` is the file's name. The designer's other sheets are left alone."""
    headers = {sheet: find_header(sheet, schema) for sheet in sheets}
    wanted = [sheet for sheet in sheets if _holds_components(sheet, headers[sheet], schema)]
    for sheet in wanted or [sheet for sheet in sheets if sheet.rows][:1]:
        header, named = headers[sheet], _only(schema.kinds_in(sheet.name))
        if asked and named not in (None, asked) and not (header and header.first("kind")):
            continue
        if header is None or header.first("name") is None:
            _refuse_nameless(sheet, header, draft)
            continue
        kind = named or asked or _implied(header, title, schema)
        if _is_sound(header, kind, schema, draft):
            yield Section(header, [r for r in sheet.rows if r.number > header.row.number], kind)


def _holds_components(sheet: Sheet, header: Header | None, schema: Schema) -> bool:
    if sheet.rows and schema.kind_called(sheet.name):
        return True
    if header is None or not (header.first("name") or any(misspelt(header, ["name"]))):
        return False
    # A list of playtesters has names too, and perhaps a `note`.
    return bool(header.having("kind", "rules", "effects") or set(header.fields) - {"note"})


def _implied(header: Header, title: str, schema: Schema) -> Kind | None:
    """By the heading over the names, else by the file's name, else by the only kind that fits."""
    names = header.having("name")[0].cell.text
    fitting = [
        kind
        for kind in schema.kinds
        if set(header.fields) <= {field.name for field in kind.fields}
        and all(set(header.fields) & set(alternatives) for alternatives in kind.required)
    ]
    return _only(schema.kinds_in(names)) or _only(schema.kinds_in(title)) or _only(fitting)


def _only(kinds: list[Kind]) -> Kind | None:
    return kinds[0] if len(kinds) == 1 else None


def _refuse_nameless(sheet: Sheet, header: Header | None, draft: Draft) -> None:
    cell: Cell = next(iter((header.row if header else sheet.rows[0]).cells.values()))
    help = "the header is the row that names the columns, such as: name, copies, tags, rules"
    if header and (slip := next(misspelt(header, ["name"]), None)):
        cell, help = slip[0], 'did you mean "name"?'
    draft.refuse(cell, "", "missing-field", 'there is no column called "name"', help)


def _is_sound(header: Header, kind: Kind | None, schema: Schema, draft: Draft) -> bool:
    kinds = schema.kinds if kind is None or header.first("kind") else (kind,)
    known = [field.name for each in kinds for field in each.fields]
    known += [heading_of(role, schema) for role in ("name", "rules")]
    known += [] if kind else [heading_of("kind", schema)]
    known += [f"on {event}" for form, event in sorted(schema.openings) if form == "on"]
    for cell, meant in misspelt(header, list(dict.fromkeys(known))):
        message = f'the column "{cell.text}" is not read, but looks like a misspelt field'
        draft.refuse(cell, "", "unknown-field", message, f'did you mean "{meant}"?', warning=True)
    repeats = list(header.repeats())
    for column, other in repeats:
        message = f'there are two columns called "{plain(column.name)}"'
        help = f"keep this one or column {other.cell.letters}"
        draft.refuse(column.cell, "", "repeated-field", message, help)
    if kind is None and header.first("kind") is None:
        choice = either([each.name for each in schema.kinds] or ["a kind"])
        draft.refuse(
            header.having("name")[0].cell,
            "",
            "missing-field",
            "nothing says what kind of component these rows are",
            f'name the sheet or the file after the kind, or add a column "kind" with {choice}',
        )
        return False
    return not repeats
