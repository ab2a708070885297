"""Any game's position, from the tracks and the zones that its rules declare."""

from collections.abc import Iterator

from ....dsl.diagnostics import either
from ....dsl.ir.rules import Track
from ....dsl.ir.types import NOBODY, Player
from ....interpreter.game import Game
from .. import geometry
from ..drawing import FAINT, INK, PAPER, Drawing, Line, Mark, Placed, Shape, Text
from ..svg import svg_of
from ..text.fitting import label
from ..text.shaping import one_line, width_of
from .zones import Zones, shelved

_WIDTH = 300
_MARGIN = 8
_STEP = 4.8
_LONGEST_SCALE = 41


def position_svg(game: Game) -> str:
    return svg_of(draw_position(game))


def draw_position(game: Game) -> Drawing:
    """As the designer sees it: each player's secrets are shown, but nothing that is face down."""
    title = _words(f"{game.rules.name}: {_standing(game)}", 6, bold=True)
    sections = [_section(game, player) for player in (NOBODY, *game.position.players)]
    width = max(part.width for part in (title, *sections))
    rule = Drawing(width, 0, (Line((0, 0), (width, 0), 0.3),))
    parts = [part for section in sections if section.height for part in (rule, section)]
    body = shelved([title, *parts], 0, 4)
    width, height = body.width + 2 * _MARGIN, body.height + 2 * _MARGIN
    paper = Shape(geometry.rectangle(width, height), PAPER)
    return Drawing(width, height, (paper, Placed(body, _MARGIN, _MARGIN)), game.rules.name)


def _standing(game: Game) -> str:
    if not game.over:
        return f"{game.player} to move" if game.player else "between moves"
    if not game.winners:
        return "the game is over"
    how = f" ({game.ending})" if game.ending else ""
    return f"won by {either([str(winner) for winner in game.winners], 'and')}{how}"


def _section(game: Game, player: Player) -> Drawing:
    tracks = [
        _track(game, track, player)
        for track in game.rules.tracks.values()
        if track.shown and track.shared == (not player)
    ]
    name = [_words(str(player), 8, bold=True)] if player else []
    rows = [shelved([*name, *tracks], _WIDTH, 5), shelved(list(_zones(game, player)), _WIDTH, 6)]
    return shelved([row for row in rows if row.height], 0, 4)


def _track(game: Game, track: Track, player: Player) -> Drawing:
    """A track with two ends is a scale; any other is just its value."""
    value, low, high = game.position.track(track, player), track.min, track.max
    if low is None or high is None or high - low >= _LONGEST_SCALE:
        return _captioned(track.name, _words(game.position.show(value), 5, bold=True))
    marks: list[Mark] = []
    for index, number in enumerate(range(low, high + 1)):
        here, x = number == value, index * _STEP
        box = geometry.moved(geometry.rectangle(_STEP, _STEP), x, 0)
        size, ink = (3.4, PAPER) if here else (2.4, FAINT)
        marks.append(Shape(box, INK if here else PAPER, FAINT, 0.15))
        marks.append(label(str(number), x + _STEP / 2, _STEP / 2, size, _STEP - 0.6, here, ink))
    return _captioned(track.name, Drawing((high - low + 1) * _STEP, _STEP, tuple(marks)))


def _zones(game: Game, player: Player) -> Iterator[Drawing]:
    position, empty = game.position, list[str]()
    zones = Zones(game.rules, position, _WIDTH)
    for zone in (zone for zone in position.zones if zone.owner == player):
        board, shape, seen_by = position.board(zone), zone.declared.shape, zone.declared.seen_by
        if not (board.pieces or board.carried) and shape != "hex":
            empty.append(zone.label)
            continue
        secret = f" (seen only by {player})" if seen_by == "owner" else ""
        legend = " (a thick edge: uncovered)" if shape == "tableau" else ""
        yield _captioned(zone.label + secret + legend, zones.draw(board, seen_by == "nobody"))
    if empty:
        names = shelved([_words(name, 3, colour=FAINT) for name in empty], 0, 0)
        yield _captioned("empty", names)


def _captioned(caption: str, drawing: Drawing) -> Drawing:
    return shelved([_words(caption, 3.4), drawing], 0, 1)


def _words(text: str, size: float, bold: bool = False, colour: str = INK) -> Drawing:
    text = one_line(text if len(text) <= 80 else text[:79] + "…")
    line = Text(0, size, text, size, bold, colour)
    return Drawing(size * width_of(text, bold), 1.3 * size, (line,))
