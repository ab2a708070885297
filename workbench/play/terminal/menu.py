"""The moves as a numbered list, and what a typed line means among them."""

import re
from collections.abc import Callable, Iterator, Sequence

from attrs import frozen
from rich.text import Text

from ....dsl.translation import ENGLISH, Language
from ..offers import Offer
from ..previews import TOO_MUCH, Outcome
from .screen import plain

# More moves than this are listed by their first piece, and picked in two goes.
_MOST_IN_ONE_GO = 12
_WIDEST_COLUMN = 40


@frozen
class Menu:
    """Each entry is one move, or several that a further menu tells apart."""

    entries: Sequence[Sequence[Offer]]

    @classmethod
    def of(
        cls, offers: Sequence[Offer], preview: Callable[[Sequence[Offer]], list[Offer]]
    ) -> "Menu":
        heaps: dict[str, list[Offer]] = {}
        for offer in offers:
            heaps.setdefault(offer.picks[0].id if offer.picks else offer.text, []).append(offer)
        if len(offers) <= _MOST_IN_ONE_GO or len(heaps) == 1:
            return cls([[offer] for offer in preview(offers)])
        return cls(list(heaps.values()))

    def lines(self, language: Language = ENGLISH) -> Iterator[Text]:
        titles = [heap[0].picks[0].text if heap[1:] else heap[0].text for heap in self.entries]
        width = min(max(map(len, titles), default=0), _WIDEST_COLUMN)
        for number, (title, heap) in enumerate(zip(titles, self.entries, strict=True), 1):
            detail = (
                _summary(heap, language) if heap[1:] else outcome_text(heap[0].outcome, language)
            )
            line = Text.assemble((f"{number:>4}  ", "bold"), plain(f"{title:<{width}}  {detail}"))
            line.rstrip()
            yield line
        if not all(offer.outcome for heap in self.entries for offer in heap):
            yield plain(
                "Each cost is that of the first such move. Pick a line to see them all.", "dim"
            )

    def numbered(self, line: str) -> Sequence[Offer]:
        return {str(n): heap for n, heap in enumerate(self.entries, 1)}.get(line, ())


def outcome_text(outcome: Outcome | None, language: Language) -> str:
    if outcome is None:
        return ""
    gains = [f"{amount:+} {track}" for track, amount in outcome.gains]
    return ", ".join(filter(None, [_cost_text(outcome, language), *gains, outcome.remark]))


def meant(line: str, offers: Sequence[Offer]) -> list[Offer]:
    """The moves that are, or else begin with, these words. Case and punctuation do not count."""
    typed = _loosely(line)
    begun = [offer for offer in offers if typed and _loosely(offer.text)[: len(typed)] == typed]
    whole = [offer for offer in begun if _loosely(offer.text) == typed]
    # Copies in a pile make moves that read the same, and any of them will do.
    return list({offer.text: offer for offer in reversed(whole or begun)}.values())[::-1]


def _loosely(text: str) -> list[str]:
    return re.findall(r'[^\s"(),\\]+', text.casefold())


def _cost_text(outcome: Outcome, language: Language) -> str:
    costs = ", ".join(f"{amount} {track}" for track, amount in outcome.costs)
    return costs and language.phrase("pay {cost}", cost=costs)


def _summary(offers: Sequence[Offer], language: Language) -> str:
    """For each action, the whole outcome if its moves agree on it; else the cost."""
    parts: list[str] = []
    for action, verb in {offer.action: offer.verb for offer in offers}.items():
        outcomes = {offer.outcome for offer in offers if offer.action == action}
        text = _cost_text if len(outcomes) > 1 or None in outcomes else outcome_text
        texts = {text(outcome, language) for outcome in outcomes if outcome}
        if not texts or TOO_MUCH in outcomes:
            texts = {TOO_MUCH.remark}
        cost = language.phrase("cost varies") if len(texts) > 1 else min(texts)
        parts.append(f"{verb}: {cost or language.phrase('free')}")
    return " | ".join(parts)
