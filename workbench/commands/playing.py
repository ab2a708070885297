"""`ludex play` and `ludex serve`."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..options import Options
from .common import AT_FAULT, LanguageOption, Players, Seed, Settings, existing, options, say
from .loading import load_telling_doubts
from .misuse import known_language, misused

if TYPE_CHECKING:
    from ..play.opening import Wish

app = typer.Typer()

Targets = Annotated[list[str] | None, typer.Argument(help="Modules or files.", metavar="RULES")]
People = Annotated[
    int | None,
    typer.Option(
        "--people", min=0, help="How many of the players are people; 1 unless given.", metavar="N"
    ),
]
Bots = Annotated[
    str | None,
    typer.Option(
        "--bots",
        help="Who plays the other seats: expert (the usual), search, greedy or random.",
        metavar="BOT",
    ),
]
Save = Annotated[
    Path | None,
    typer.Option(
        "--save",
        dir_okay=False,
        help="The game's file. If it exists, it is resumed.",
        metavar="FILE",
    ),
]
Resume = Annotated[
    Path | None,
    typer.Option(
        "--resume",
        exists=True,
        dir_okay=False,
        help="Resume this file; RULES may be left out.",
        metavar="FILE",
    ),
]
New = Annotated[bool, typer.Option("--new", help="Start afresh, even if a game is unfinished.")]


@app.command()
def play(
    targets: Targets = None,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
    people: People = None,
    bots: Bots = None,
    save: Save = None,
    resume: Resume = None,
    new: New = False,
    code: LanguageOption = None,
) -> None:
    """Play a game in the terminal. It is saved after every move, and resumed when you return."""
    from ..play.opening import open_table
    from ..play.terminal import prompt

    wish = _wish(targets, options(players, seed, settings), people, bots, save, resume, new, code)
    with _setting_up():
        session, greeting = open_table(wish)
    load_telling_doubts(session.targets)
    raise typer.Exit(0 if prompt.play(session, greeting) else AT_FAULT)


@app.command()
def serve(
    targets: Targets = None,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
    people: People = None,
    bots: Bots = None,
    save: Save = None,
    resume: Resume = None,
    new: New = False,
    port: Annotated[
        int | None,
        typer.Option(
            "--port", min=0, max=65535, help="8765 unless it is taken; 0 for any.", metavar="N"
        ),
    ] = None,
    browser: Annotated[
        bool, typer.Option("--open/--no-open", help="Open the page, if run from a terminal.")
    ] = True,
    code: LanguageOption = None,
) -> None:
    """Play a game in the browser, and edit its rules there."""
    from ..play.web.server import run

    wish = _wish(targets, options(players, seed, settings), people, bots, save, resume, new, code)
    with _setting_up():
        run(wish, port, browser, say)


@contextmanager
def _setting_up() -> Generator[None]:
    """Players or settings that the game does not have are the command line's fault."""
    from ...interpreter.errors import SetupError

    try:
        with known_language():
            yield
    except SetupError as error:
        raise misused(error) from None


def _wish(
    targets: list[str] | None,
    given: Options,
    people: int | None,
    bots: str | None,
    save: Path | None,
    resume: Path | None,
    new: bool,
    language: str | None,
) -> "Wish":
    from ...dsl.diagnostics import printable, suggestion
    from ..play.opening import Wish
    from ..playtest.bots.table import BOTS

    path = resume or save
    if resume and (save or new):
        raise typer.BadParameter("it goes with neither --save nor --new", param_hint="--resume")
    if not (targets or (path and path.exists())):
        raise typer.BadParameter("name a module or a file, or --resume a game", param_hint="RULES")
    if bots is not None and bots not in BOTS:
        message = f'there is no bot called "{bots}": {suggestion(bots, BOTS)}'
        raise typer.BadParameter(printable(message), param_hint="--bots")
    return Wish(
        tuple(existing(targets) if targets else ()), given, people, bots, path, new, language
    )
