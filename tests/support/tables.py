"""What the tests of tables share."""

import csv
import io

import openpyxl

from ludex.dsl.pipeline import check_rules
from ludex.dsl.syntax import ast


def csv_text(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def write_table(path, rows=None, **sheets):
    """Writes rows as the file's suffix says. A workbook's sheets may be given by name."""
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, lines in (sheets or {"Sheet1": rows}).items():
            sheet = workbook.create_sheet(title)
            for line in lines:
                sheet.append(line)
        workbook.save(path)
    else:
        path.write_bytes(csv_text(rows).encode())
    return path


def read_rows(path):
    """Each row by its headings, as another program would read it."""
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).worksheets[0].values
    else:
        header, *rows = csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig")))
    return [dict(zip(header, row, strict=True)) for row in rows]


def used(table, game="suburbia"):
    """Checks a file that uses the game and the table."""
    user = table.with_name("user.rules")
    user.write_text(f'use {game}\nuse "{table.name}"\n', encoding="utf-8")
    return check_rules([user])


def meaning(rules, kind, name):
    """A component's fields, and its rules in their order, whatever text they were written as."""
    items = rules.definitions[kind, name].items
    fields = {item.name.text: item.values for item in items if isinstance(item, ast.Field)}
    fields.setdefault("copies", (ast.Number(None, 1),))
    return fields, [item for item in items if not isinstance(item, ast.Field)]


def meanings(rules):
    return {(c.kind, c.name): meaning(rules, c.kind, c.name) for c in rules.components}
