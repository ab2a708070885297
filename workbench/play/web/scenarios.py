"""The page's call that runs a file's scenarios."""

from typing import Any

from ...scenarios.suite import run_tests
from .files import own_file
from .state import ServerState

Json = dict[str, Any]


def scenarios(state: ServerState, name: str) -> list[Json]:
    results = run_tests([str(own_file(state, name))])
    return [{"name": result.name, "failures": result.failures} for result in results]


CALLS = (scenarios,)
