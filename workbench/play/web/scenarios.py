"""The page's call that runs a file's scenarios."""

from typing import Any

from ....dsl.modules.files import is_rules
from ....dsl.pipeline import files_of
from ...files import rules_files
from ...scenarios.suite import run_tests
from .files import listed_file
from .state import ServerState

Json = dict[str, Any]


def scenarios(state: ServerState, name: str) -> list[Json]:
    """Its own, and then those of every file in the folder that uses it, such as a kept game."""
    path = listed_file(state, name)
    others = (str(x) for x in rules_files(state.folder) if x != path and state.holds(x))
    users = [other for other in others if path in files_of([other])]
    paths = [str(path), *users] if is_rules(path) else users
    results = run_tests(paths) if paths else ()
    return [{"name": x.name, "file": x.file, "failures": x.failures} for x in results]


CALLS = (scenarios,)
