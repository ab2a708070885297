"""Works out a sentence that the rules give: which of its forms holds, and what fills its gaps."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from ...dsl.ir import nodes as c
from ...dsl.ir.narration import EITHER, GAP, Fork, Saying
from ...dsl.ir.types import NOBODY, PLAYERS, Player
from ...dsl.translation import Language
from ...interpreter.queries import Env, Piece, Position

# A value in words; a list is joined with "or" if the flag is set.
Speak = Callable[[Any, bool], str]

_GAP_WITH_ARTICLE = re.compile(rf"(\b[Tt]he )?{GAP.pattern}")
_HAS_AN_ARTICLE = re.compile(r"[Tt]he |an? ")


def said(
    saying: Saying,
    s: Position,
    language: Language,
    speak: Speak,
    owner: Player,
    details: Sequence[Any] = (),
    piece: Piece | None = None,
) -> str | None:
    """None if it leaves the words to Ludex. Raises PlayError if a formula goes wrong."""
    given: Env = {c.SELF: piece, c.OWNER: owner}
    given |= zip(saying.parameters, details, strict=True)
    words = saying.words
    while isinstance(words, Fork):
        words = words.then if s.evaluate(words.condition, given) else words.otherwise
    if words is None:
        return None
    gaps = words.gaps

    def filled(found: re.Match[str]) -> str:
        article, gap = found[1] or "", found[2]
        # A translation may have a gap that its English lacks.
        if gap not in gaps:
            return found[0]
        value = s.evaluate(gaps[gap], given)
        is_nobody = gaps[gap].type == PLAYERS and not value
        text = speak(NOBODY if is_nobody else value, gap.startswith(EITHER))
        return text if _HAS_AN_ARTICLE.match(text) else article + text

    return _GAP_WITH_ARTICLE.sub(filled, language.text(words.text.value))
