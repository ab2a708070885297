"""Shows a play-test's progress on standard error."""

from collections.abc import Generator
from contextlib import contextmanager

import rich.progress
from rich.console import Console

from ..progress import Progress, Stage, Watcher

_COMPILING = "Compiling the rules, once for this version of them..."
_DOING = {
    Stage.LEARNING: "The expert is learning these rules, once",
    Stage.PLAYING: "Playing",
    Stage.PRICING: "Trying other values",
}


@contextmanager
def progress_bar() -> Generator[Watcher]:
    """Where standard error is a log and not a terminal, there is a line for each tenth."""
    console, logged = Console(stderr=True), set[tuple[Stage, int]]()
    columns = "{task.description}", rich.progress.BarColumn(), "{task.fields[state]}"
    bar = rich.progress.Progress(*columns, console=console, transient=True, refresh_per_second=4)
    task = bar.add_task("", state="", visible=False)

    def show(now: Progress) -> None:
        if now.stage == Stage.COMPILING:
            console.out(in_words(now), highlight=False)
        elif console.is_terminal:
            bar.start()
            bar.update(task, description=_DOING[now.stage], state=_state(now), visible=True)
            bar.update(task, completed=now.done, total=now.total)
        elif (tenth := (now.stage, 10 * now.done // max(1, now.total))) not in logged:
            logged.add(tenth)
            console.out(in_words(now), highlight=False)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def in_words(now: Progress) -> str:
    return _COMPILING if now.stage == Stage.COMPILING else f"{_DOING[now.stage]}: {_state(now)}"


def _state(now: Progress) -> str:
    said = f"game {now.done:,}" + ("" if now.may_end_early else f" of {now.total:,}")
    if now.seconds_left is None:
        return said
    minutes, seconds = divmod(round(now.seconds_left), 60)
    return f"{said}, {'at most' if now.may_end_early else 'about'} {minutes}:{seconds:02} left"
