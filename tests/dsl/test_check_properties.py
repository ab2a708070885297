"""Seeded properties: no text gives a traceback, and rules that pass are safe to play."""

import json
import os
import random
import re

import pytest
from paths import EXAMPLES
from random_rules import GAME, random_game

from ludex import Game, LudexError
from ludex.dsl.pipeline import check_rules

PATH = EXAMPLES / "unsaved.rules"
# Raise it to search for longer.
EFFORT = int(os.environ.get("LUDEX_EFFORT", "1"))
# Rules that pass may still go wrong in these ways, which depend on the position.
FAULTS_OF_PLAY = {"division-by-zero", "endless", "limit", "no-room", "too-few-pieces"}
SCRAPS = [
    *'{}()[]":,.|=+-*/#\\\n\t $',
    "\u201c",
    "\u2212",
    "\u516c",
    "\x1b",
    "9" * 40,
    "else",
    "P1:",
]


def check(text):
    return check_rules([PATH], {PATH: text})


def play(rules, seed):
    """Plays at random, and says whether the game got as far as its end."""
    chance = random.Random(seed)
    try:
        game = Game(rules, seed=seed, record=seed % 2 == 0)
        for _ in range(60):
            if game.legal_moves():
                game.play(chance.choice(game.legal_moves()))
    except LudexError as error:
        assert error.diagnostics[0].code in FAULTS_OF_PLAY, error
        return False
    if rules.score:
        assert type(game.position.evaluate(rules.score)) is int
    return game.over


def mangled(text, chance):
    parts = re.findall(r"\w+|\s+|.", text)
    for _ in range(chance.choice([1, 1, 2, 5, 20])):
        here, there = chance.randrange(len(parts)), chance.randrange(len(parts))
        parts[here : here + chance.choice([0, 1, 1, 4])] = chance.choice(
            [[""], [parts[there]], parts[there : there + 6], [chance.choice(SCRAPS)]]
        )
    return "".join(parts[: chance.choice([len(parts)] * 9 + [here])])


@pytest.mark.parametrize("first", range(0, 120 * EFFORT, 60))
def test_mangled_text_gets_located_diagnostics_and_never_a_traceback(first):
    scenarios = (EXAMPLES / "lanterns.scenario").read_text("utf-8")
    samples = [GAME, (EXAMPLES / "lanterns.rules").read_text("utf-8"), scenarios]
    refused = 0
    for seed in range(first, first + 60):
        text = mangled(samples[seed % 3], random.Random(seed))
        checked = check(text)
        for diagnostic in checked.diagnostics:
            assert diagnostic.span.start <= diagnostic.span.end <= len(diagnostic.span.source.text)
            assert "\x1b" not in str(diagnostic)
            assert json.loads(json.dumps(diagnostic.as_json()))["line"] >= 1
        if checked.errors:
            refused += 1
        else:
            play(checked.sound(), seed)
    assert refused > 30


@pytest.mark.parametrize("first", range(0, 100 * EFFORT, 100))
@pytest.mark.parametrize(("confusion", "least_played"), [(0, 50), (0.2, 20)])
def test_rules_that_pass_never_fail_on_a_name_or_a_type(first, confusion, least_played):
    played = refused = 0
    for seed in range(first, first + 100):
        text = random_game(seed, confusion)
        checked = check(text)
        refused += bool(checked.errors)
        try:
            played += not checked.errors and play(checked.sound(), seed)
        except Exception as error:
            error.add_note(text.removeprefix(GAME))
            raise
    assert played >= least_played
    assert refused >= 100 * confusion
