"""What one effect says, and how several are strung together."""

from collections.abc import Sequence
from itertools import groupby

from attrs import evolve, frozen

from .inflect import listed, rough

_OFTEN = {1: "", 2: ", twice"}


@frozen
class Clause:
    # What follows the subject; or, with none, an instruction or a statement.
    text: str
    subject: str = ""
    # The reader's own doing needs no subject, as long as nobody else is in question.
    is_order: bool = False
    # The same as a figure, which will do among other figures: "+2 glow".
    figure: str = ""
    # It has effects inside it, and would seem to take in any that followed it.
    is_open: bool = False
    # It only picks or counts something for those that follow.
    is_opening: bool = False

    def __str__(self) -> str:
        return f"{self.subject} {self.text}".lstrip()


def strung(clauses: Sequence[Clause], is_inner: bool = False) -> str:
    """What follows an open clause starts a new sentence, which inside another it cannot."""
    if clauses and all(clause.figure for clause in clauses):
        figures = [clause.figure for clause in clauses]
        return _and(figures) if is_inner else ("; " if _have_parts(figures) else ", ").join(figures)
    if all(clause.is_order or not clause.subject for clause in clauses):
        clauses = [evolve(clause, subject="") for clause in clauses]
    text, was_open = "", False
    for is_alone, group in groupby(clauses, key=lambda clause: clause.is_open or clause.is_opening):
        alike = list(group)
        for run in [[clause] for clause in alike] if is_alone else [alike]:
            part = _run(run)
            if not text:
                text = part
            elif is_inner and was_open:
                text = rough(f"{text}; after that, {part}")
            elif not is_inner and (was_open or part.startswith("if ")):
                text = f"{text}. Then{',' * part.startswith('if ')} {part}"
            else:
                text = f"{text}, then {part}"
            was_open = run[0].is_open
    return text or "do nothing"


def _run(clauses: list[Clause]) -> str:
    parts: list[str] = []
    for subject, alike in groupby(clauses, key=lambda clause: clause.subject):
        repeats = ((text, len(list(same))) for text, same in groupby(x.text for x in alike))
        texts = _sharing_verbs([text + _OFTEN.get(n, f", {n} times") for text, n in repeats])
        parts += [f"{subject} {_and(texts)}"] if subject else texts
    is_mixed = len({bool(clause.subject) for clause in clauses}) > 1
    return "; ".join(parts) if is_mixed else _and(parts)


def _sharing_verbs(texts: list[str]) -> list[str]:
    """As in "gains 1 glow and 2 petals"."""
    words = [text.split() for text in texts]
    are_figures = all(len(each) == 3 and each[1].isdigit() for each in words)
    if are_figures and len({verb for verb, *_ in words}) == 1:
        return [texts[0], *(" ".join(each[1:]) for each in words[1:])]
    return texts


def _have_parts(parts: list[str]) -> bool:
    return any(mark in part for part in parts[:-1] for mark in (", ", " and ", " with "))


def _and(parts: list[str]) -> str:
    """A rate at the end must not seem to be that of all the parts."""
    if _have_parts(parts):
        return "; ".join(parts)
    has_rate = " for each " in parts[-1] or " for every " in parts[-1]
    return ", and also ".join(parts) if has_rate else listed(parts)
