"""Writes the game on the table into a new scenario file, and tries it."""

from pathlib import Path

from ..authoring.new import file_name
from ..files import write_whole
from ..scenarios.export import as_scenario
from ..scenarios.suite import run_tests
from . import saves
from .session import Session

USUAL_NAME = "The game so far"


def keep(session: Session, name: str) -> str:
    """The file goes in the current folder. Returns a line about it."""
    name = " ".join("".join(c if c.isprintable() else " " for c in name).split()) or USUAL_NAME
    path = saves.unused(Path(file_name("scenario", name)).with_suffix(".scenario"))
    uses = [saves.seen_from(path.parent, target) for target in session.targets]
    write_whole(path, as_scenario(session.game, name, uses))
    if any(result.failures for result in run_tests([str(path)])):
        return f"Kept as {path}, but it does not pass: `ludex test {path}` says why."
    return f"Kept as {path}, which passes `ludex test`."
