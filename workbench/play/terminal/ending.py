"""How a finished game came out, as lines for a terminal."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from ....dsl.translation import Language
from ..ending import Contest, Ending
from ..scores import Sheet
from .screen import plain


def lines(ending: Ending, language: Language) -> Iterator[Text]:
    yield from (plain(remark) for remark in ending.remarks)
    if ending.sheet:
        yield Text()
        yield from score_sheet(ending.sheet, ending.players, language)
    for contest in ending.contests:
        yield Text()
        yield from _contest(contest, ending.players, language)


def score_sheet(sheet: Sheet, players: Sequence[str], language: Language) -> Iterator[Text]:
    rows = [
        [sheet.title, *players],
        *([row.heading, *map(str, row.amounts)] for row in sheet.rows),
        [language.phrase("Total"), *map(str, sheet.totals)],
    ]
    first, *widths = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
    for row in rows:
        heading, *cells = row
        padded = (" " * (n + 3 - cell_len(x)) + x for x, n in zip(cells, widths, strict=True))
        style = "bold" if row is rows[0] or row is rows[-1] else ""
        yield plain(heading + " " * (first - cell_len(heading)) + "".join(padded), style)


def _contest(contest: Contest, players: Sequence[str], language: Language) -> Iterator[Text]:
    yield plain(contest.name, "bold") + plain(f" ({contest.place}) {contest.text}")
    parts = (
        f"{player}: {figure}" + f" ({language.phrase('scores {n}', n=scored)})" * bool(scored)
        for player, figure, scored in zip(players, contest.figures, contest.scored, strict=True)
    )
    yield plain(f"  {'; '.join(parts)}. {contest.remark}".rstrip())
