"""The page's tools for a rules file: a simulation and the PDF."""

import base64
from typing import Any

from ....dsl.diagnostics import Report
from ....dsl.pipeline import load_rules
from ...options import Options
from ...playtest.simulate import simulate
from ...render.components.cutouts import own_components
from ...render.pdf import make_pdf
from .files import own_file, targets_with
from .state import ServerState

Json = dict[str, Any]
_MOST_GAMES = 10_000


def simulation(state: ServerState, name: str, games: int) -> Json:
    """The report, with the players and settings of the game on the table if they are its rules."""
    targets = targets_with(state, own_file(state, name))
    rules, options = load_rules(*targets), Options()
    if state.session and tuple(targets) == state.targets:
        setup = state.session.game.setup
        options = Options(setup.players, None, setup.settings)
    findings = simulate(rules, options, min(max(games, 1), _MOST_GAMES), jobs=1)
    return {**findings.as_json(), "own": [[c.kind, c.name] for c in own_components(rules)]}


def pdf(state: ServerState, name: str, paper: str) -> Json:
    rules, report = load_rules(*targets_with(state, own_file(state, name))), Report()
    paper = "letter" if paper == "letter" else "a4"
    made = make_pdf(
        rules,
        own_components(rules),
        paper=paper,
        report=report,
        language=state.wish.language_of(rules),
    )
    return {"pdf": base64.b64encode(made).decode(), "warnings": report.diagnostics}


CALLS = (simulation, pdf)
