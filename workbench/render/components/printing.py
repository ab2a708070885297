"""One run of `ludex print`: from chosen components to files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import Factory, frozen

from ....dsl.diagnostics import Diagnostic, LudexError, Report, plural
from ....dsl.ir import nodes as c
from ....dsl.ir.rules import Component, Rules
from ...credits import Credit, credits_of
from ...files import write_whole
from ..pdf import pdf_of
from ..svg import svg_of
from .artwork import path_of
from .booklet import booklet_of, nothing_to_print
from .cutouts import copies_of, cutouts_of
from .decks import decks_of
from .pages import Press
from .stamps import Stamps


@frozen
class Output:
    path: Path
    content: str | bytes
    summary: str
    details: dict[str, object] = Factory(dict[str, object])


@frozen
class Printed:
    components: Sequence[Component]
    credits: Sequence[Credit]
    outputs: Sequence[Output]
    warnings: Sequence[Diagnostic]

    def as_json(self) -> dict[str, object]:
        return {
            "pieces": sum(map(copies_of, self.components)),
            "components": [
                {"kind": one.kind, "name": one.name, "copies": copies_of(one)}
                for one in self.components
            ],
            "expansions": [credit.as_json() for credit in self.credits],
            "files": [{"file": str(output.path), **output.details} for output in self.outputs],
            "diagnostics": [warning.as_json() for warning in self.warnings],
        }

    def __str__(self) -> str:
        pieces = plural(sum(map(copies_of, self.components)), "piece")
        lines = [
            *(f"{warning}\n" for warning in self.warnings),
            *map(str, self.credits),
            f"{plural(len(self.components), 'component')}, {pieces}",
            *(f"wrote {output.path}: {output.summary}" for output in self.outputs),
        ]
        return "\n".join(lines)


def print_to(path: Path, rules: Rules, components: Sequence[Component], press: Press) -> Printed:
    """The path's ending picks the format. Nothing is written until everything is drawn."""
    report = Report()
    write = {".png": _decks, ".pdf": _pdf, ".svg": _svgs}[path.suffix.lower()]
    outputs = list(write(path, rules, components, press, report))
    _spare_the_pictures(rules, outputs)
    for output in outputs:
        write_whole(output.path, output.content)
    return Printed(components, credits_of(rules, components), outputs, report.diagnostics)


def _pdf(
    path: Path, rules: Rules, components: Sequence[Component], press: Press, report: Report
) -> Iterator[Output]:
    sheets, leaflet = booklet_of(rules, components, press, report)
    pages = [*sheets, *leaflet]
    summary = f"{plural(len(pages), 'page')} of {press.paper.title()}"
    summary += f", {len(leaflet)} of them for the rules and the key" if leaflet and sheets else ""
    summary += "; print at 100%" + ", on both sides, flipped on the long edge" * press.backs
    details: dict[str, object] = {"pages": len(pages), "rules_pages": len(leaflet)}
    yield Output(path, pdf_of(pages, press.language.name(rules.name)), summary, details)


def _svgs(
    path: Path, rules: Rules, components: Sequence[Component], press: Press, report: Report
) -> Iterator[Output]:
    sheets, leaflet = booklet_of(rules, components, press, report)
    rules_path = path.with_stem(f"{path.stem}-rules") if sheets else path
    paths = [
        *(_beside(path, *divmod(index, 1 + press.backs)) for index in range(len(sheets))),
        *(_beside(rules_path, index, False) for index in range(len(leaflet))),
    ]
    for file, page in zip(paths, [*sheets, *leaflet], strict=True):
        yield Output(file, svg_of(page), page.title, {"pages": 1})


def _decks(
    path: Path, rules: Rules, components: Sequence[Component], press: Press, report: Report
) -> Iterator[Output]:
    if not components:
        raise nothing_to_print()
    stamps = Stamps(rules, report, press.language)
    for index, deck in enumerate(decks_of(cutouts_of(components, stamps, 0, True), stamps)):
        grid = {"kind": deck.kind, "width": deck.columns, "height": deck.rows, "number": deck.count}
        summary = (
            f"{deck.kind} faces; width {deck.columns}, height {deck.rows}, number {deck.count}"
        )
        yield Output(_beside(path, index, False), deck.faces, summary, {**grid, "side": "face"})
        yield Output(
            _beside(path, index, True), deck.backs, "their backs", {**grid, "side": "back"}
        )


def _beside(path: Path, index: int, is_back: int) -> Path:
    """deck.png, deck-back.png, deck-2.png, deck-2-back.png and so on."""
    number = f"-{index + 1}" if index else ""
    return path.with_stem(f"{path.stem}{number}{'-back' if is_back else ''}")


def _spare_the_pictures(rules: Rules, outputs: Sequence[Output]) -> None:
    targets = {Path(os.path.realpath(output.path)): output.path for output in outputs}
    owners = [
        *((each.name, each.fields.get("picture")) for each in rules.components),
        *((each.name, each.picture) for each in (*rules.icons.values(), *rules.emblems.values())),
    ]
    for name, held in owners:
        if (
            isinstance(held, c.Constant)
            and (path := path_of(str(held.value), held.span)) in targets
        ):
            message = f'"{targets[path]}" is the picture of "{name}"'
            help = "print to another name, so that it is not overwritten"
            raise LudexError(Diagnostic("unwritable-file", message, held.span, help))
