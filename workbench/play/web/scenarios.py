"""The page's call that runs a file's scenarios."""

from typing import Any

from ...files import rules_files
from ...scenarios.suite import run_tests
from .files import own_file
from .state import ServerState, files_of

Json = dict[str, Any]


def scenarios(state: ServerState, name: str) -> list[Json]:
    """Its own, and then those of every file in the folder that uses it, such as a kept game."""
    path = own_file(state, name)
    others = (str(x) for x in rules_files(state.folder) if x != path and state.holds(x))
    results = run_tests([str(path), *(other for other in others if path in files_of([other]))])
    return [{"name": x.name, "file": x.file, "failures": x.failures} for x in results]


CALLS = (scenarios,)
