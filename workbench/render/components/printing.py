"""One run of `ludex print`: from chosen components to files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import Factory, frozen

from ....dsl.diagnostics import Diagnostic, LudexError, Report, plural
from ....dsl.ir import nodes as c
from ....dsl.ir.rules import Component, Rules
from ...files import write_whole
from ..pdf import pdf_of
from ..svg import svg_of
from .artwork import path_of
from .cutouts import copies_of, cutouts_of
from .decks import decks_of
from .pages import Cutout, pages_of


@frozen
class Output:
    path: Path
    content: str | bytes
    summary: str
    details: dict[str, object] = Factory(dict[str, object])


@frozen
class Printed:
    components: Sequence[Component]
    outputs: Sequence[Output]
    warnings: Sequence[Diagnostic]

    def as_json(self) -> dict[str, object]:
        return {
            "pieces": sum(map(copies_of, self.components)),
            "components": [
                {"kind": one.kind, "name": one.name, "copies": copies_of(one)}
                for one in self.components
            ],
            "files": [{"file": str(output.path), **output.details} for output in self.outputs],
            "diagnostics": [warning.as_json() for warning in self.warnings],
        }

    def __str__(self) -> str:
        pieces = plural(sum(map(copies_of, self.components)), "piece")
        lines = [
            *(f"{warning}\n" for warning in self.warnings),
            f"{plural(len(self.components), 'component')}, {pieces}",
            *(f"wrote {output.path}: {output.summary}" for output in self.outputs),
        ]
        return "\n".join(lines)


def print_to(
    path: Path, rules: Rules, components: Sequence[Component], paper: str, bleed: float, backs: bool
) -> Printed:
    """The path's ending picks the format. Nothing is written until everything is drawn."""
    report, format = Report(), path.suffix.lower()
    if format == ".png":
        outputs = list(_decks(path, cutouts_of(rules, components, 0, True, report)))
    else:
        cutouts = cutouts_of(rules, components, bleed, backs, report)
        pages = pages_of(cutouts, rules.name, paper, bleed)
        if format == ".pdf":
            duplex = ", on both sides, flipped on the long edge" if backs else ""
            summary = f"{plural(len(pages), 'page')} of {paper.title()}; print at 100%{duplex}"
            outputs = [Output(path, pdf_of(pages, rules.name), summary, {"pages": len(pages)})]
        else:
            sides = 2 if backs else 1
            outputs = [
                Output(_beside(path, *divmod(index, sides)), svg_of(page), page.title, {"pages": 1})
                for index, page in enumerate(pages)
            ]
    _spare_the_pictures(rules, outputs)
    for output in outputs:
        write_whole(output.path, output.content)
    return Printed(components, outputs, report.diagnostics)


def _decks(path: Path, cutouts: Sequence[Cutout]) -> Iterator[Output]:
    for index, deck in enumerate(decks_of(cutouts)):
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
    for component in rules.components:
        held = component.fields.get("picture")
        if (
            isinstance(held, c.Constant)
            and (path := path_of(str(held.value), held.span)) in targets
        ):
            message = f'"{targets[path]}" is the picture of "{component.name}"'
            help = "print to another name, so that it is not overwritten"
            raise LudexError(Diagnostic("unwritable-file", message, held.span, help))
