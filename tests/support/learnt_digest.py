"""Prints digests of what the expert learns in two short lessons: from nothing, and on a map."""

import hashlib

from paths import ROOT

from ludex import Game, load_rules
from ludex.native.engine import Knowledge, engine_of
from ludex.native.expert.selfplay import Lesson, learn
from ludex.workbench.playtest.bots.lessons import nearest_lesson

for target, games in ((ROOT / "examples" / "lanterns.rules", 400), ("suburbia.lone_architect", 50)):
    rules = load_rules(target)
    start = shipped.knowledge() if (shipped := nearest_lesson(rules)) else Knowledge()
    learnt = learn(engine_of(rules), start, Lesson([Game(rules).setup], games, 1_000), 2, min)
    assert learnt.rows != start.rows
    print(rules.name, hashlib.sha256(learnt.as_bytes()).hexdigest())
