"""A game as plain text that diffs well: each move, and each change with its cause.

It holds no line numbers and no deals, so that adding a component or a comment changes no
transcript that never meets it.
"""

from collections.abc import Iterable, Iterator

from ...dsl.format.unparse import effects_text, quoted
from ...dsl.syntax.parser import parse_fragment
from ...interpreter.game import Moment, commands
from ...interpreter.queries import Position, trace


def transcript(moments: Iterable[Moment]) -> list[str]:
    return [line for moment in moments for line in _lines(moment)]


def _lines(moment: Moment) -> Iterator[str]:
    s = moment.position
    match moment.command:
        case commands.Put():
            yield f"given {moment.command.text}"
            return
        case commands.Set(text=text):
            yield f"given {_laid_out(text)}"
            return
        case commands.Roll():
            yield moment.command.text
        case commands.Do(text=text):
            yield f"do {_laid_out(text)}"
        case _:
            pass
    for entry in moment.trace.entries if moment.trace else ():
        if isinstance(entry, trace.Played):
            yield f"{entry.player}: {entry.text}"
        elif is_news(entry):
            yield f"  {describe(s, entry)}  by {named(entry.cause)}"


def _laid_out(effects: str) -> str:
    """However its author spaced it, so that `ludex fmt` disturbs no transcript."""
    return " ".join(effects_text(parse_fragment(effects, "effects")).split())


def is_news(entry: trace.Entry) -> bool:
    """Whether the players would remark on it. The rest is dealing and bookkeeping."""
    match entry:
        case trace.Changed():
            return entry.shown
        case trace.Moved():
            return entry.owned or entry.carrier is not None
        case _:
            return isinstance(entry, trace.Altered | trace.Ended)


def describe(s: Position, entry: trace.Entry) -> str:
    match entry:
        case trace.Played():
            return f"{entry.player}: {entry.text}"
        case trace.Changed():
            return (
                f"{entry.target} {s.show(entry.before)} -> {s.show(entry.after)}{_remarks(entry)}"
            )
        case trace.Moved():
            carrier = entry.carrier and entry.carrier.name
            return f"{quoted(entry.name)} {whither(s, entry, quoted(carrier or ''))}"
        case trace.Shown():
            return f"{quoted(entry.name)} {to_whom(entry)}"
        case trace.Altered(becomes=""):
            how = "gains" if entry.gains else "loses"
            return f"{quoted(entry.name)} {how} the tag {entry.gains or entry.loses}"
        case trace.Altered():
            return f"{quoted(entry.name)} becomes {quoted(entry.becomes)}"
        case trace.Ended():
            winners = " and ".join(map(str, entry.winners)) or "nobody"
            return f"won by {winners}" + (f" ({entry.ending})" if entry.ending else "")
        case trace.Happened():
            return entry.event + (f"({', '.join(entry.details)})" if entry.details else "")
        case _:
            assert isinstance(entry, trace.Began)
            return entry.step


def whither(s: Position, moved: trace.Moved, carrier: str) -> str:
    """`carrier` is what to call the piece that it now lies on or under, if there is one."""
    if moved.carrier and moved.carrier.name:
        return f"{'under' if moved.carrier.is_over_it else 'onto'} {carrier} in {moved.destination}"
    at = "" if moved.place is None else f" at {s.show(moved.place)}"
    return f"{'onto' if moved.carrier else 'to'} {moved.destination}{at}"


def to_whom(shown: trace.Shown) -> str:
    players = " and ".join(f"P{player:d}" for player in sorted(shown.players))
    return f"in {shown.zone} is shown to {players}"


def named(cause: trace.Cause | None) -> str:
    if cause is None:
        return "the scenario"
    return quoted(cause.title) if cause.is_piece else cause.title


def _remarks(change: trace.Changed) -> str:
    remarks = [f"adjusted by {named(cause)}" for cause in change.modifiers if cause.is_piece]
    before, asked = change.before, change.asked
    if isinstance(before, int) and asked is not None and before + asked != change.after:
        remarks.append(f"{asked:+} stopped at the limit")
    return f" ({', '.join(remarks)})" if remarks else ""
