"""The options and the output that all commands share."""

import json
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.diagnostics import LudexError, printable, suggestion
from ...dsl.modules.files import exists, shipped_modules
from ..options import Options

AT_FAULT = 1


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[
    Format, typer.Option("--format", help="Text for people, JSON for programs.")
]
Players = Annotated[int | None, typer.Option("--players", help="How many play.", metavar="N")]
Seed = Annotated[int | None, typer.Option("--seed", help="Decides every shuffle.", metavar="N")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", help="One of the game's settings.", metavar="NAME=VALUE"),
]
LanguageOption = Annotated[
    str | None,
    typer.Option("--language", help="The game in another language, such as pl.", metavar="CODE"),
]


def options(players: int | None, seed: int | None, settings: Sequence[str] | None) -> Options:
    given: dict[str, object] = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise typer.BadParameter(
                f"write NAME=VALUE, not {printable(setting)}", param_hint="--set"
            )
        given[name.strip()] = value.strip().strip('"')
    return Options(players, seed, given)


def existing(targets: Sequence[str] | None) -> list[str]:
    """Modules, files and folders; with none, the current folder. A wrong one exits with 2."""
    for target in targets or ():
        if not (exists(Path(target)) or target in shipped_modules()):
            hint = suggestion(target, shipped_modules(), otherwise="")
            raise typer.BadParameter(
                printable(f'there is no file or module "{target}". {hint}'.strip())
            )
    return list(targets or ["."])


def say(text: object = "") -> None:
    print(printable(str(text)))


def say_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def fail(error: LudexError, output: Format = Format.TEXT) -> typer.Exit:
    """Reports an error. Raise what it returns."""
    if output == Format.JSON:
        say_json({"diagnostics": [diagnostic.as_json() for diagnostic in error.diagnostics]})
    else:
        say(error)
    return typer.Exit(AT_FAULT)
