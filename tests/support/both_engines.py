"""Plays a game of the interpreter's again on the compiled engine, and compares every position."""

from random import Random
from unittest.mock import patch

from ludex import Game, LudexError, load_rules
from ludex.dsl.ir.scenario import Do, Expect
from ludex.dsl.pipeline import check_effects
from ludex.interpreter import commands
from ludex.interpreter.game import Setup
from ludex.interpreter.model.frames import Entering
from ludex.native.engine import Engine, Fault
from ludex.workbench.playtest import runners
from ludex.workbench.playtest.simulate import Method, play_test
from ludex.workbench.playtest.workers.batches import Effort
from ludex.workbench.scenarios.suite import Suite


class Pair:
    """One machine plays. The other is handed each of the interpreter's positions to describe."""

    def __init__(self, engine):
        self.playing, self.witness = engine.machine(), engine.machine()

    def follow(self, game):
        """Gives how many commands it played. Raises Fault if the compiled engine gives up."""
        played = 0
        for moment in game.moments():
            if _is_stopped(moment.position):
                continue
            if not self._play(game, moment):
                self.playing.hand_over(moment.position)
                continue
            played += 1
            self.witness.hand_over(moment.position)
            # After a `do`, the interpreter lists the moves of the choice that it was waiting at.
            is_done = isinstance(moment.command, commands.Do)
            found, wanted = (each.describe(not is_done) for each in (self.playing, self.witness))
            if is_done:
                self.playing.hand_over(moment.position)
            where = next(
                (n for n, (a, b) in enumerate(zip(found, wanted, strict=False)) if a != b), None
            )
            assert found == wanted, f"they differ after {moment.command}, at number {where}"
        return played

    def _play(self, game, moment):
        """Changes by hand, and stops before a step, are the interpreter's alone."""
        if moment.before and _is_stopped(moment.before.position):
            return False
        match moment.command:
            case commands.Resume(until=None) if game.setup.deals:
                self.playing.hand_over(Game.boxed(game.rules, game.setup).position)
                self.playing.resume()
            case commands.Resume(until=None):
                self.playing.start(game.setup)
                self.playing.resume()
            case commands.Play(until=None, move=move):
                self.playing.play(list(moment.before.position.moves).index(move))
            case commands.Do(text=text):
                self.playing.perform(check_effects(game.position.rules, text))
            case _:
                return False
        return True

    def random_game(self, rules, players=None, seed=0, settings=None, most=2000):
        """Where the rules go wrong for the interpreter, the compiled engine must give up too."""
        game, rng = Game(rules, players, seed, settings), Random(seed)
        while not game.over and game.now.number < most:
            index = rng.randrange(len(game.legal_moves()))
            try:
                game.play(game.legal_moves()[index])
            except LudexError:
                played = self.follow(game)
                try:
                    self.playing.play(index)
                except Fault:
                    return played
                raise AssertionError("it plays on where the interpreter finds a fault") from None
        return self.follow(game)

    def gives_up_setting_up(self, rules, seed):
        try:
            self.playing.start(Setup(rules.seats[0], seed))
            self.playing.resume()
        except Fault:
            return True
        return False


def _is_stopped(position):
    """Before a step, which only the interpreter can be."""
    stack = position.state.stack
    return any(type(frame) is Entering for frame in stack) or bool(stack and not position.moves)


def follow_suite(path):
    """Every scenario of a file, with its effects and its expectations."""
    suite = Suite.load(path)
    outcomes = [suite.run(scenario).outcome for scenario in suite.scenarios]
    reached = [each for outcome in outcomes for each in outcome.reached]
    effects = [check_effects(game.position.rules, x.text) for x, game in reached if type(x) is Do]
    expected = [
        (x, game) for line, game in reached if isinstance(line, Expect) for x in line.conditions
    ]
    probes = [condition for condition, _ in expected]
    pair = Pair(Engine(suite.rules, [*effects, *probes]))
    for condition, game in expected:
        if _is_stopped(game.position):
            continue
        pair.playing.hand_over(game.position)
        assert pair.playing.evaluate(condition) == [1], f"{condition.span}: {condition.span.text}"
    return len(probes) + sum(pair.follow(outcome.game) for outcome in outcomes)


def same_report(targets, bots, games, pairs):
    """Gives how many games it played, with the reruns."""
    rules = load_rules(*(targets.split() if isinstance(targets, str) else [targets]))
    reports = []
    for engine in ("compiled", "interpreter"):
        method = Method(bots=bots.split(","), budget=60, pairs=pairs, engine=engine)
        # It would prove nothing if the compiled engine left its games to the other.
        with patch.object(runners, "trial", wraps=runners.trial) as interpreted:
            report = play_test(rules, method, Effort(games, jobs=1)).as_json()
        assert interpreted.called == (report.pop("engine") == "interpreter") == bool(reports)
        reports.append({**report, "seconds": 0})
    assert reports[0] == reports[1]
    return reports[0]["games"]
