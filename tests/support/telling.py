"""What the tests of the tables' words do to a game, and read of it."""

from ludex import Game
from ludex.dsl.ir.types import Player
from ludex.dsl.translation import ENGLISH
from ludex.interpreter import commands
from ludex.workbench.play.log import log_of


def stopped(rules, step, *changes, players=None, deals=None, **settings):
    """A game just before a step, with pieces put and tracks set as in a scenario's `given`."""
    game = Game(rules, players, 1, settings, deals=deals, until=step, record=True)
    while game.legal_moves():
        game.play(game.legal_moves()[0], until=step)
    for change in changes:
        game.set(change) if isinstance(change, str) else game.put(*change)
    return game


def do(game, effects):
    game.apply(commands.Do(effects))
    return game


def sentences(game, since=None, viewer=1, language=ENGLISH):
    """Of the latest moment, unless another is given."""
    since = game.now.number if since is None else since
    told = log_of(game, Player(viewer), {}, since, language=language)
    texts = (text for x in told for text in (x.heading, *(line.text for line in x.lines)))
    return [text for text in texts if text]
