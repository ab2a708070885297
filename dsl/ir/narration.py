"""What a game tells the people at a table. No rule reads any of it, so it changes no game."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from attrs import Factory, frozen

from ..source import Span
from .nodes import Constant, Expression, Variable

GAP = re.compile(r"\{([^{}]*)\}")
# A gap that starts so joins its list with "or".
EITHER = "either "


@frozen(eq=False)
class Sentence:
    # Empty if nothing is to be said.
    text: Constant
    # The formula in each pair of braces, by how it is written there.
    gaps: Mapping[str, Expression]


@frozen(eq=False)
class Fork:
    condition: Expression
    then: Words
    otherwise: Words


# None leaves the words to Ludex.
Words = Sentence | Fork | None


@frozen(eq=False)
class Saying:
    span: Span
    # What its formulas know besides the owner, in the order in which the trace keeps them.
    parameters: tuple[Variable, ...]
    words: Words

    def sentences(self) -> Iterator[Sentence]:
        waiting = [self.words]
        while waiting:
            if isinstance(words := waiting.pop(), Fork):
                waiting += words.otherwise, words.then
            elif words:
                yield words


@frozen(eq=False)
class Narration:
    # By where the action, step, event, track or zone is declared.
    news: Mapping[Span, Saying] = Factory(dict[Span, Saying])
    # A player's name, and the last word on a finished game.
    called: Saying | None = None
    epilogue: Saying | None = None
    # The tags, kinds, tracks and values that head the first rows of the score sheet.
    score_sheet: tuple[str, ...] = ()
    # The step that counts the score at the end.
    counted_in: str | None = None

    def sayings(self) -> list[Saying]:
        return [*self.news.values(), *filter(None, (self.called, self.epilogue))]
