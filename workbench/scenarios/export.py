"""Keeps a game as a scenario: the text that plays it again and checks where it stands."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from pathlib import PurePath

from ...dsl.format.unparse import quoted
from ...dsl.ir.scenario import ASK_ALL
from ...dsl.ir.types import NOBODY, NUMBER
from ...dsl.modules.files import shipped_modules
from ...interpreter.game import Game, Moment, commands
from ...interpreter.queries import Position


def as_scenario(game: Game, name: str, uses: Sequence[str]) -> str:
    """`uses` are module names, or paths from the folder where the file will lie."""
    modules = shipped_modules()
    heading = [f"use {use if use in modules else quoted(PurePath(use).as_posix())}" for use in uses]
    skipped, played = _opening(game)
    lines = [*_settings(game, asks=skipped is None), *_lines(played), *_expectations(game.position)]
    body = "".join(f"  {line}\n" for line in lines)
    return "\n".join(heading) + f"\n\nscenario {quoted(' '.join(name.split()))} {{\n{body}}}\n"


def _opening(game: Game) -> tuple[list[Moment] | None, list[Moment]]:
    """Splits off the first choices if they are those that a scenario makes by itself."""
    start, *moments = game.moments()
    step = game.rules.scenarios_skip
    skipped = list(takewhile(lambda m: m.before and m.before.position.is_in_step(step), moments))
    as_usual = all(
        isinstance(m.command, commands.Play)
        and m.before
        and m.command.move == (m.before.position.moves or [None])[0]
        for m in skipped
    )
    if as_usual and not [start, *skipped][-1].position.is_in_step(step):
        return skipped, moments[len(skipped) :]
    return None, moments


def _settings(game: Game, asks: bool) -> Iterator[str]:
    setup, s = game.setup, game.position
    if len(game.rules.seats) > 1:
        yield f"players: {setup.players}"
    yield f"seed: {setup.seed}"
    # A component that chance picked is named too, so that a new one cannot take its place.
    for name, value in s.settings.items():
        if game.rules.settings[name].type.base == "name" and value:
            yield f"{name}: {quoted(value)}"
        elif name in setup.settings:
            yield f"{name}: {s.show(value)}"
    if asks:
        yield f"{ASK_ALL}: true"
    for zone, names in setup.deals.items():
        if names:
            yield f"deal {zone}: {', '.join(map(quoted, names))}"


def _lines(moments: Sequence[Moment]) -> Iterator[str]:
    for given, run in groupby(
        moments, lambda m: isinstance(m.command, commands.Put | commands.Set)
    ):
        lines = [line for moment in run for line in _line(moment)]
        yield from ["given {", *(f"  {line}" for line in lines), "}"] if given else lines


def _line(moment: Moment) -> Iterator[str]:
    assert moment.before is not None
    before, command = moment.before.position, moment.command
    stopped = moment.position.moves is None and not moment.position.over
    match command:
        case commands.Play():
            assert before.moves is not None
            until = f" until {command.until}" if stopped else ""
            yield f"{before.moves.player}: {before.text_of(command.move)}{until}"
        case commands.Resume():
            yield f"play until {command.until if stopped else 'decision'}"
        case commands.Put() | commands.Set() | commands.Roll():
            yield command.text
        case commands.Do():
            yield f"do {command.text}"


def _expectations(s: Position) -> Iterator[str]:
    shown = [track for track in s.rules.tracks.values() if track.shown and track.type == NUMBER]
    for player in (*s.players, NOBODY):
        facts = [
            f"{s.label(track, player)} == {s.track(track, player)}"
            for track in shown
            if track.shared == (player == NOBODY)
        ]
        if facts:
            yield f"expect {', '.join(facts)}"
    yield f"expect winners == [{', '.join(map(str, s.winners))}]"
