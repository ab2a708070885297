"""Every mix of shipped modules, and what must hold at each decision of any game."""

import random
from collections import Counter
from itertools import product

MOST_DECISIONS = 1_000


def every_mix():
    """Modules, players and settings."""
    yield from ((("duel",), 2, {"choose_on_zero": choice}) for choice in (False, True))
    for leader in ("Caesar", "Hammurabi", "Cleopatra", "Aristotle", "Bilkis"):
        yield ("duel.solo",), 2, {"leader": leader}
    seats = [(None, 2), (None, 3), (None, 4), (None, 5), ("lone_architect", 1), ("dale", 2)]
    for inc, star_track, con, essen, nightlife, (solo, players) in product(
        [None, "inc", "borders"],
        [None, False, True],
        [None, "con"],
        [None, "essen"],
        [None, "nightlife"],
        seats,
    ):
        five_star = None if star_track is None else "five_star"
        extras = filter(None, [inc, five_star, con, essen, nightlife, solo])
        settings = {"star_track": star_track} if five_star else {}
        yield ("suburbia", *(f"suburbia.{extra}" for extra in extras)), players, settings


def play_out(game, seed, at_each_decision):
    rng = random.Random(seed)
    for _ in range(MOST_DECISIONS):
        at_each_decision(game)
        if game.over:
            return
        game.play(rng.choice(game.legal_moves()))
    raise AssertionError("the game does not end")


def keeps_its_invariants(game):
    position, rules = game.position, game.rules
    boards = [position.board(zone) for zone in position.zones]
    on_the_table = [piece for board in boards for piece in board.pieces]
    counted = Counter(piece.component for piece in [*on_the_table, *game.value("box")])
    assert counted == Counter({c: c.copies for c in rules.components if c.copies})
    for board in boards:
        assert all(position.zone_of(piece) is board.zone for piece in board.pieces)
    for name, track in rules.tracks.items():
        for player in position.players:
            if track.min is not None or track.max is not None:
                value = game.value(name if track.shared else f"{player}.{name}")
                assert track.min is None or value >= track.min
                assert track.max is None or value <= track.max
    assert game.winners if game.over else game.legal_moves()
