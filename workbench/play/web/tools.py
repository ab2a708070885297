"""The page's tools for a rules file: a simulation and the PDF."""

import base64
from pathlib import Path
from typing import Any

from attrs import evolve

from ....dsl.diagnostics import Report
from ....dsl.ir.rules import Rules
from ....dsl.modules.files import display_name
from ....dsl.pipeline import check_rules
from ...options import written
from ...playtest.verdicts.questions import subjects
from ...render.components.cutouts import own_components
from ...render.pdf import make_pdf
from .files import listed_file, targets_with
from .simulation import REPLACED, Simulation
from .simulator import Order
from .state import ServerState

Json = dict[str, Any]


def simulate(state: ServerState, name: str, games: int, focus: str) -> Json:
    """With 0 games, until it can tell. Else as an answer advises: with a focus or no pairs."""
    targets = targets_with(state, listed_file(state, name))
    checked = check_rules(targets, warnings=False)
    if not checked.is_playable:
        return {"diagnostics": checked.errors}
    rules = checked.playable()
    order = _order(state, targets, rules)
    if games > 0:
        order = evolve(order, games=games, focus=focus or None, pairs=None if focus else 0)
    return _about(state.simulations.start(name, order, rules))


def last_report(state: ServerState) -> Json | None:
    """For a page that has been opened since."""
    latest = state.simulations.latest
    ending = latest.news() if latest and latest.ended.is_set() else {}
    return _about(latest) | ending if latest and "report" in ending else None


def _about(run: Simulation) -> Json:
    return {"run": run.id, "name": run.name, "command": run.order.command}


def _order(state: ServerState, targets: list[str], rules: Rules) -> Order:
    """With the players and settings of the game on the table, if these are its rules."""
    session = state.session
    if not session or tuple(targets) != state.targets:
        return Order([display_name(Path(each)) for each in targets], None, {})
    setup, asked = session.game.setup, {each.kind for each in subjects(rules)}
    # A setting that picks one of a kind would keep the others, its peers, out of every game.
    free = [
        name
        for name, setting in rules.settings.items()
        if setting.type.base != "name" or asked.isdisjoint(setting.type.options)
    ]
    settings = {name: written(value) for name, value in setup.settings.items() if name in free}
    return Order(targets, setup.players if setup.players in rules.seats else None, settings)


def simulation(state: ServerState, run: str) -> Json:
    """Its progress, or how it has ended."""
    found = state.simulations.find(run)
    return found.news() if found else {"stopped": REPLACED}


def cancel_simulation(state: ServerState, run: str, wants_report: bool) -> None:
    if found := state.simulations.find(run):
        if wants_report:
            found.cancel()
        else:
            found.stop("It was stopped when this page was left.")


def is_outdated(state: ServerState, run: str) -> bool | None:
    """None if that is no longer known."""
    found = state.simulations.find(run)
    return found and found.has_changed()


def pdf(state: ServerState, name: str, paper: str) -> Json:
    targets = targets_with(state, listed_file(state, name))
    rules, report = check_rules(targets, warnings=False).playable(), Report()
    paper = "letter" if paper == "letter" else "a4"
    made = make_pdf(
        rules,
        own_components(rules),
        paper=paper,
        report=report,
        language=state.wish.language_of(rules),
    )
    return {"pdf": base64.b64encode(made).decode(), "warnings": report.diagnostics}


CALLS = (simulate, last_report, simulation, cancel_simulation, is_outdated, pdf)
