"""The moves as a numbered list, and what a typed line means among them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen
from rich.text import Text

from ....dsl.english.inflect import spaced
from ....dsl.ir.scenario import Named
from ..previews import Offer, Outcome
from .screen import plain

# More moves than this are listed by their first piece, and picked in two goes.
_MOST_IN_ONE_GO = 12
_WIDEST_COLUMN = 40
_NUMBER = r"-?[0-9]{1,9}"
_WORD = re.compile(
    rf'"(?P<name>(?:[^"\\]|\\.)*)"|\((?P<cell> *{_NUMBER}(?: *, *{_NUMBER})+ *)\)'
    rf"|(?P<number>{_NUMBER})(?!\S)|(?P<word>\S+)"
)


@frozen
class Menu:
    """Each entry is one move, or several that a further menu tells apart."""

    entries: Sequence[Sequence[Offer]]

    @classmethod
    def of(cls, offers: Sequence[Offer]) -> "Menu":
        heaps: dict[str, list[Offer]] = {}
        for offer in offers:
            heaps.setdefault(offer.picks[0].id if offer.picks else offer.text, []).append(offer)
        if len(offers) <= _MOST_IN_ONE_GO or len(heaps) == 1:
            return cls([[offer] for offer in offers])
        return cls(list(heaps.values()))

    def lines(self) -> Iterator[Text]:
        titles = [heap[0].picks[0].text if heap[1:] else heap[0].text for heap in self.entries]
        width = min(max(map(len, titles), default=0), _WIDEST_COLUMN)
        for number, (title, heap) in enumerate(zip(titles, self.entries, strict=True), 1):
            detail = _summary(heap) if heap[1:] else outcome_text(heap[0].outcome)
            line = Text.assemble((f"{number:>4}  ", "bold"), plain(f"{title:<{width}}  {detail}"))
            line.rstrip()
            yield line

    def numbered(self, line: str) -> Sequence[Offer]:
        return {str(n): heap for n, heap in enumerate(self.entries, 1)}.get(line, ())


def outcome_text(outcome: Outcome) -> str:
    gains = [f"{amount:+} {track}" for track, amount in outcome.gains]
    return ", ".join(filter(None, [_cost_text(outcome), *gains, outcome.remark]))


def meant(line: str, offers: Sequence[Offer]) -> list[Offer]:
    """The moves that are, or else begin with, these words. Case and punctuation do not count."""
    typed = _loosely(line)
    begun = [offer for offer in offers if typed and _loosely(offer.text)[: len(typed)] == typed]
    whole = [offer for offer in begun if _loosely(offer.text) == typed]
    # Copies in a pile make moves that read the same, and any of them will do.
    return list({offer.text: offer for offer in reversed(whole or begun)}.values())[::-1]


def words_of(line: str) -> list[Any]:
    """A line as the action and arguments that `Game.move` takes."""
    words: list[Any] = []
    for match in _WORD.finditer(line):
        word: Any = match["word"]
        if match["name"] is not None:
            word = Named(re.sub(r"\\(.)", r"\1", match["name"]))
        elif match["cell"]:
            word = tuple(map(int, match["cell"].split(",")))
        elif match["number"]:
            word = int(match["number"])
        if words[-1:] == ["at"] and words[1:] and isinstance(words[-2], Named):
            words[-2:] = [Named(words[-2].name, word if isinstance(word, int | tuple) else 0)]  # pyright: ignore
        else:
            words.append(word)
    return words


def _loosely(text: str) -> list[str]:
    return re.findall(r'[^\s"(),\\]+', text.casefold())


def _cost_text(outcome: Outcome) -> str:
    costs = ", ".join(f"{amount} {track}" for track, amount in outcome.costs)
    return costs and f"pay {costs}"


def _summary(offers: Sequence[Offer]) -> str:
    """For each action, the whole outcome if its moves agree on it; else the cost."""
    parts: list[str] = []
    for action in dict.fromkeys(offer.action for offer in offers):
        outcomes = {offer.outcome for offer in offers if offer.action == action}
        texts = set(map(_cost_text if len(outcomes) > 1 else outcome_text, outcomes))
        parts.append(
            f"{spaced(action)}: {'cost varies' if len(texts) > 1 else min(texts) or 'free'}"
        )
    return " | ".join(parts)
