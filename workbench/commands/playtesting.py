"""`ludex simulate` and `ludex tune`."""

import json
import re
import shlex
import sys
import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...dsl.diagnostics import LudexError, printable
from .common import AT_FAULT, Format, Players, Seed, Settings, existing, fail, options

if TYPE_CHECKING:
    from ...dsl.ir.rules import Rules
    from ..playtest.findings import Findings
    from ..playtest.tune import Tuning

app = typer.Typer()
_MOST_VALUES = 41


class Output(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


class Measure(StrEnum):
    POINTS = "points"
    WINS = "wins"


class Engine(StrEnum):
    AUTO = "auto"
    INTERPRETER = "interpreter"
    COMPILED = "compiled"


def _writable(path: Path | None) -> Path | None:
    """Asked before the games are played, so that a slip of the keys does not waste them."""
    if path and not path.absolute().parent.is_dir():
        raise typer.BadParameter(printable(f'there is no folder "{path.parent}"'))
    if path and path.suffix.lower() == ".rules":
        raise typer.BadParameter("a report cannot go into a .rules file")
    return path


def _file(*flags: str, help: str) -> object:
    return typer.Option(*flags, help=help, metavar="FILE", dir_okay=False, callback=_writable)


Targets = Annotated[list[str], typer.Argument(help="Modules or files.", metavar="RULES...")]
Games = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="How many, reruns aside; by default, until it can tell."),
]
Bots = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES", help="expert (the default), search, greedy or random; or a list."
    ),
]
Budget = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="The moves that a bot may try a decision.")
]
Limit = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="The decisions after which a game is stuck.")
]
Pairs = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="Pairs of reruns a game, to measure components by."),
]
MeasureOption = Annotated[Measure | None, typer.Option(help="The unit of the effects.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=512, metavar="N", help="Processes; all cores by default.")
]
EngineOption = Annotated[
    Engine, typer.Option(help="Both give the same report; auto compiles if that is quicker.")
]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to use.")]
OutputOption = Annotated[Output, typer.Option("--format", help="Text, JSON or CSV.")]
Report = Annotated[Path | None, _file("--report", help="Also write a page with charts.")]
Csv = Annotated[Path | None, _file("--csv", help="Also write the table as CSV.")]
Out = Annotated[Path | None, _file("-o", "--output", help="Write here instead of printing.")]


@app.command()
def simulate(
    targets: Targets,
    games: Games = None,
    bots: Bots = None,
    focus: Annotated[
        str | None, typer.Option(metavar="NAME", help="A component to have in every deal.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="RULES", help="Another version, to play on the same seeds."),
    ] = None,
    replay: Annotated[
        str | None, typer.Option(metavar="GAME", help="Write one game out as a scenario.")
    ] = None,
    pairs: Pairs = None,
    measure: MeasureOption = None,
    budget: Budget = None,
    limit: Limit = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    engine: EngineOption = Engine.AUTO,
    output: OutputOption = Output.TEXT,
    report: Report = None,
    csv: Csv = None,
    out: Out = None,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
) -> None:
    """Have bots play many games, and say whether your components are fair."""
    began = time.perf_counter()
    from ...dsl.pipeline import load_rules
    from ..playtest import replay as replaying
    from ..playtest import simulate as simulating
    from ..playtest.report.bars import progress_bar
    from ..playtest.workers.batches import Effort
    from ..playtest.workers.garbage import seldom_collecting

    given = options(players, seed, settings)
    with _reporting(output), seldom_collecting():
        rules = load_rules(*existing(targets))
        other = load_rules(*existing(against)) if against else None
        _spare([rules, other], [out, report, csv])
        method = simulating.Method(
            given, _names(bots), budget, limit, pairs, measure, focus, engine
        )
        if replay is not None:
            replaying.check_name(replay, has_against=other is not None)
            with progress_bar() as watcher:
                effort = Effort(games, jobs, None, watcher)
                plans = simulating.prepare(rules, method, effort, other, share=0).plans
            used = against if against and replaying.is_against(replay) else targets
            folder = out.resolve().parent if out else Path.cwd()
            _emit(replaying.replay(plans, replay, used, folder), out)
            return
        with progress_bar() as watcher:
            effort = Effort(games, jobs, cluster, watcher, began)
            found = simulating.play_test(rules, method, effort, other)
        _publish(found, output, out, report, csv)


@app.command()
def tune(
    targets: Targets,
    names: Annotated[list[str], typer.Option("--name", metavar="NAME", help="The component.")],
    field: Annotated[str, typer.Option("--field", metavar="FIELD", help="One of its numbers.")],
    sweep: Annotated[str, typer.Option("--range", metavar="4..12", help="The values to try.")],
    step: Annotated[int, typer.Option(min=1, metavar="N", help="From value to value.")] = 1,
    games: Games = None,
    bots: Bots = None,
    pairs: Pairs = None,
    measure: MeasureOption = None,
    budget: Budget = None,
    limit: Limit = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    engine: EngineOption = Engine.AUTO,
    output: OutputOption = Output.TEXT,
    report: Report = None,
    csv: Csv = None,
    out: Out = None,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
) -> None:
    """Find the values of a number at which a component is as strong as its peers."""
    began = time.perf_counter()
    from ...dsl.pipeline import load_rules
    from ..playtest import simulate as simulating
    from ..playtest import tune as tuning
    from ..playtest.report.bars import progress_bar
    from ..playtest.workers.batches import Effort
    from ..playtest.workers.garbage import seldom_collecting

    name, *others = dict.fromkeys(names)
    if others:
        raise typer.BadParameter("one component is tuned at a time", param_hint="--name")
    values, given = _values(sweep, step), options(players, seed, settings)
    with _reporting(output), seldom_collecting():
        rules = load_rules(*existing(targets))
        _spare([rules], [out, report, csv])
        method = simulating.Method(given, _names(bots), budget, limit, pairs, measure, None, engine)
        with progress_bar() as watcher:
            effort = Effort(games, jobs, cluster, watcher, began)
            found = tuning.tune(rules, name, field, values, method, effort)
        _publish(found, output, out, report, csv)


def _spare(games: Sequence["Rules | None"], outputs: Sequence[Path | None]) -> None:
    """A report must not take the place of a file that the rules are read from."""
    read = {file.source.path for rules in games if rules for file in rules.files}
    for path in outputs:
        if path and path.resolve() in read:
            raise typer.BadParameter(printable(f'"{path}" is part of the rules: pick another name'))


def _names(bots: Sequence[str] | None) -> list[str]:
    return [name.strip() for names in bots or [] for name in names.split(",")]


def _values(sweep: str, step: int) -> range:
    ends = re.fullmatch(r"\s*(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})\s*", sweep)
    values = range(int(ends[1]), int(ends[2]) + 1, step) if ends else range(0)
    if not values:
        raise typer.BadParameter("write LOW..HIGH, such as 4..12", param_hint="--range")
    if len(values) > _MOST_VALUES:
        message = f"that is {len(values):,} values; use --step to try {_MOST_VALUES} at most"
        raise typer.BadParameter(message, param_hint="--range")
    return values


@contextmanager
def _reporting(output: Output) -> Generator[None]:
    """A name, a setting or an address that does not exist is the command line's fault."""
    from ...interpreter.errors import SetupError

    try:
        yield
    except SetupError as error:
        [wrong, *_] = error.diagnostics
        raise typer.BadParameter(
            printable(f"{wrong.message}. {wrong.help or ''}".strip())
        ) from None
    except LudexError as error:
        raise fail(error, Format.JSON if output == Output.JSON else Format.TEXT) from None


def _publish(
    found: "Findings | Tuning",
    output: Output,
    out: Path | None,
    report: Path | None,
    csv: Path | None,
) -> None:
    from ..files import write_whole
    from ..playtest.report import page, text

    if output == Output.JSON:
        _emit(json.dumps(found.as_json(), indent=2) + "\n", out)
    else:
        _emit(text.table(found) if output == Output.CSV else text.text(found), out)
    if csv:
        # The mark is how a spreadsheet knows that the file is UTF-8.
        write_whole(csv, printable(text.table(found)).encode("utf-8-sig"))
    if report:
        write_whole(report, page.page(found, shlex.join(["ludex", *sys.argv[1:]])))
    if found.troubled:
        raise typer.Exit(AT_FAULT)


def _emit(content: str, out: Path | None) -> None:
    from ..files import write_whole

    if out:
        write_whole(out, printable(content))
    else:
        print(printable(content), end="")
