"""`ludex print`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.diagnostics import LudexError
from .common import Format, FormatOption, LanguageOption, Settings, fail, say, say_json
from .loading import language_of, loaded
from .misuse import misused

app = typer.Typer()

_MOST_BLEED = 10
_MOST_OFFSET = 5


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


def _known_format(file: Path) -> Path:
    if file.suffix.lower() not in (".pdf", ".svg", ".png"):
        raise typer.BadParameter("the file's name must end in .pdf, .svg or .png")
    return file


def _sensible_bleed(bleed: float) -> float:
    if not 0 <= bleed <= _MOST_BLEED:
        raise typer.BadParameter(f"a bleed is from 0 to {_MOST_BLEED} millimetres")
    return bleed


def _sensible_offset(offset: float) -> float:
    if not abs(offset) <= _MOST_OFFSET:
        raise typer.BadParameter(f"backs move from -{_MOST_OFFSET} to {_MOST_OFFSET} millimetres")
    return offset


@app.command("print")
def print_components(
    targets: Annotated[list[str], typer.Argument(help="Modules or files.", metavar="RULES...")],
    file: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            callback=_known_format,
            metavar="FILE",
            help="A .pdf, .svg pages, or .png deck sheets for Tabletop Simulator.",
        ),
    ],
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="Paper size.")] = Paper.A4,
    bleed: Annotated[
        float,
        typer.Option(callback=_sensible_bleed, metavar="MM", help="Colour beyond each cut."),
    ] = 0,
    backs: Annotated[bool, typer.Option("--backs", help="Add backs, for duplex printing.")] = False,
    right: Annotated[
        float,
        typer.Option(
            "--backs-right",
            callback=_sensible_offset,
            metavar="MM",
            help="Add backs, moved this far to the right.",
        ),
    ] = 0,
    down: Annotated[
        float,
        typer.Option(
            "--backs-down",
            callback=_sensible_offset,
            metavar="MM",
            help="Add backs, moved this far down.",
        ),
    ] = 0,
    no_rules: Annotated[
        bool, typer.Option("--no-rules", help="Leave out the page of rules and the key.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="The game's components too, not only your own.")
    ] = False,
    kinds: Annotated[
        list[str] | None, typer.Option("--kind", metavar="KIND", help="Only this kind.")
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--name", metavar="NAME", help="Only this component.")
    ] = None,
    output: FormatOption = Format.TEXT,
    settings: Settings = None,
    code: LanguageOption = None,
) -> None:
    """Make print-and-play sheets of your own components, or of a shipped game."""
    from ..render.components.cutouts import UnknownChoice, chosen_components
    from ..render.components.pages import Press
    from ..render.components.printing import print_to

    rules = loaded(targets, output, settings)
    language, backs = language_of(rules, code, output), bool(backs or right or down)
    press = Press(paper.value, bleed, backs, (right, down), language, leaflet=not no_rules)
    try:
        components = chosen_components(rules, everything, kinds or (), names or ())
        printed = print_to(file, rules, components, press)
    except UnknownChoice as error:
        raise misused(error) from None
    except LudexError as error:
        raise fail(error, output) from None
    if output == Format.JSON:
        say_json(printed.as_json())
    else:
        say(printed)
