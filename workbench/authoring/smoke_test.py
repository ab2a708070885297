"""Mistakes that only show at the table, such as a stack with too few pieces to deal."""

from collections.abc import Iterator

from attrs import evolve

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, LudexError, plural
from ...dsl.ir import nodes as c
from ...dsl.ir.rules import Rules
from ...dsl.modules.index import is_shipped
from ...dsl.syntax import ast
from ..options import Options

# The lines that may take pieces out of a game.
Cut = ast.Remove | ast.Change

_TOO_FEW = "too-few-pieces"
_MOST_MOVES = 200


def smoke_test(rules: Rules, options: Options) -> list[Diagnostic]:
    """Sets up for the fewest and the most players, and plays on once to see the later deals."""
    counts = (
        [options.players]
        if options.players is not None
        else sorted({rules.seats[0], rules.seats[-1]})
    )
    own = [file for file in rules.files if not is_shipped(file.source)]
    cuts = [block for file in own for block in file.blocks if isinstance(block, Cut)]
    # The shipped games have pieces enough, unless some were taken out or are dealt anew.
    is_at_risk = any(map(_takes_out, cuts)) or any(map(_deals, _own_parts(rules)))
    for players in counts:
        started = False
        try:
            game = evolve(options, players=players).start(rules)
            started = True
            for _ in range(_MOST_MOVES if is_at_risk and players == counts[-1] else 0):
                if game.now.work > limits.SMOKE_TEST_WORK or not (moves := game.legal_moves()):
                    break
                game.play(moves[0])
        except LudexError as error:
            found = error.diagnostics[0]
            if found.code == _TOO_FEW:
                return [_too_few(found, players if len(rules.seats) > 1 else None, cuts)]
            # Whatever else one odd line of play runs into is for scenarios and playtests.
            if not started:
                return [found]
    return []


def _own_parts(rules: Rules) -> Iterator[c.Node]:
    return c.walk(*(node for node in rules.bodies() if not is_shipped(node.span.source)))


def _deals(node: c.Node) -> bool:
    return isinstance(node, c.Do) and node.name == "deal"


def _too_few(found: Diagnostic, players: int | None, cuts: list[Cut]) -> Diagnostic:
    message = f"with {plural(players, 'player')}, {found.message}" if players else found.message
    if cuts and found.span and is_shipped(found.span.source):
        help = f"they are dealt at {found.span}\ntake fewer out, or add others in their place"
        return evolve(found, message=message, span=sorted(cuts, key=_takes_out)[-1].span, help=help)
    return evolve(found, message=message)


def _takes_out(cut: Cut) -> bool:
    if isinstance(cut, ast.Remove):
        return True
    fields = (item for item in getattr(cut.definition, "items", ()) if isinstance(item, ast.Field))
    return any(field.name.text in ("copies", "only_if") for field in fields)
