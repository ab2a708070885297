"""Says what is wrong with one line, in a designer's words.

The line is parsed alone, inside the braces that stand around it. If that fails, the message
comes from the likeliest small edit that makes it parse, and shows the form of the line's keyword.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from attrs import evolve, frozen

from ... import limits
from ...diagnostics import Diagnostic, Fix, Offer, Report
from ...diagnostics.suggest import closest
from ...source import Source
from .. import grammar
from ..blocks import HEADER
from ..grammar import Stumble
from ..keywords import CONTINUATIONS, EFFECTS, ITEMS, KEYWORDS, SCENARIO_LINES, pattern
from ..lines import Line, count_tokens, join
from .forms import form_around, form_at
from .phrases import Repair
from .repairs import TOKEN, guesses, quoted

_LONGEST_LINE_REPAIRED = 600
_MOST_OFFERS = 3
_ANOTHER_EFFECT = re.compile(rf", *(?!else\b|{pattern(ITEMS)} )\w")


class _Home(NamedTuple):
    """Lines that `start` so and parse `inside` this are `what`, and go `where`."""

    start: str
    inside: str
    what: str
    where: str


_COMPONENT, _SCENARIO = 'x "x" {\n', 'scenario "x" {\n'
_EFFECT = _Home(
    rf"{pattern(EFFECTS)} |[\w.]+ *[-+]\S",
    "step x {\n",
    "an effect",
    "after the colon of a rule, as in `on EVENT: ...`",
)
_HOMES = (
    _Home(f"{pattern(ITEMS)} ", _COMPONENT, "a rule", "directly inside a component"),
    _Home(
        rf"(?:{pattern(SCENARIO_LINES)}|P\d+:) ",
        _SCENARIO,
        "a line of a scenario",
        'directly inside `scenario "..." { }`',
    ),
    _Home(r"put |P\d+\.\w+ *=", _SCENARIO + "given {\n", "a set-up", "in a scenario's `given { }`"),
    _Home(r"\w+ *:", _COMPONENT, "a field", "directly inside a component"),
    _EFFECT,
    _Home(HEADER.pattern, "", "a block of its own", "outside all braces"),
)


@frozen
class Mistake:
    diagnostic: Diagnostic
    # The line as it was surely meant, if others depend on it: it opens braces, or declares.
    mended: Line | None = None
    # Whether it declares something, and the name is what is missing.
    nameless: bool = False


@frozen
class Setting:
    """Where a line stands: inside the lines `around`, after `previous`, at `place` of `block`."""

    source: Source
    report: Report
    around: Sequence[Line]
    previous: Line | None
    block: Sequence[Line]
    place: int

    @property
    def may_search(self) -> bool:
        return self.report.reread < limits.REPAIR_TOKENS

    def stumble(self, text: str, opens: int) -> Stumble | None:
        """Where the text would fail if it stood here, counting from its own start."""
        before = "".join(f"{line.text}\n" for line in self.around)
        self.report.reread += count_tokens(before + text)
        return _stumble(before, text, len(self.around) + opens)

    def after_previous(self, line: Line) -> tuple[Line, Setting] | None:
        """The line as a continuation of the one above, which a slip may have cut it off from."""
        if self.previous is None or self.previous.opens > 0:
            return None
        around = self.around
        if self.previous.opens < 0:
            opener = (o for o in self.block[self.place :: -1] if o.opens > 0 and o not in around)
            around = [*around, next(opener, self.previous)]
        return join([self.previous, line]), evolve(self, around=around)

    def with_next(self, line: Line) -> tuple[Line, Setting] | None:
        following = self.block[self.place + 1 :]
        end = next((n for n, f in enumerate(following) if f.indent <= line.indent), len(following))
        return (join([line, *following[:end]]), self) if end and line.opens == 0 else None


def diagnose(line: Line, setting: Setting) -> Mistake | None:
    if line.code == "}":
        return None
    stumble = setting.stumble(line.text, line.opens)
    if stumble is None:
        return _not_a_scenario(line, setting)
    if overrun := _overrun(line, stumble.position, setting.source):
        return Mistake(overrun)
    unexplained = stumbled_on(line, stumble.position, setting.source)
    found = setting.may_search and (
        _misplaced(line, setting) or _repaired(line, setting, unexplained)
    )
    return found or Mistake(unexplained, nameless=_declares(line, setting))


def stumbled_on(line: Line, column: int, source: Source) -> Diagnostic:
    found = TOKEN.search(line.text, column)
    if line.text.replace('\\"', "").count('"') % 2:
        help = 'a name goes between " and "'
        last = line.text.rindex('"')
        span = line.span(source, last, last + 1)
        return Diagnostic("syntax", "a quote is missing on this line", span, help)
    form = form_around(line.text, column)
    if found is None:
        end = len(line.text)
        return Diagnostic("syntax", "this line is not finished", line.span(source, end, end), form)
    message = f"{quoted(found[0])} cannot stand here"
    return Diagnostic("syntax", message, line.span(source, *found.span()), form)


def _overrun(line: Line, column: int, source: Source) -> Diagnostic | None:
    """Some effects end their line. Only its writer knows under what the rest belongs."""
    last = re.search(r"(\bchoose +action|\}) *$", line.text[:column])
    if last is None or not _ANOTHER_EFFECT.match(line.text, column):
        return None
    message = f"no other effect can follow `{' '.join(last[1].split())}` on its line"
    help = "give each effect its own line, with braces round those that belong together"
    return Diagnostic("syntax", message, line.span(source, column, column + 1), help)


def _stumble(before: str, text: str, unclosed: int) -> Stumble | None:
    result = grammar.attempt(before + text + "\n}" * unclosed)
    if not isinstance(result, Stumble):
        return None
    return evolve(result, position=max(0, min(result.position - len(before), len(text))))


def _not_a_scenario(line: Line, setting: Setting) -> Mistake | None:
    """With its first word misspelt a scenario reads as a component, and all its lines as wrong."""
    word = re.match(r"\s*(\w+)", line.text)
    if setting.place > 0 or word is None or not closest(word[1], ["scenario"]):
        return None
    message, help = f'"{word[1]}" cannot stand here', 'did you mean "scenario"?'
    return _mistake(Repair(*word.span(1), "scenario", message, help, True), line, setting, True)


def _misplaced(line: Line, setting: Setting) -> Mistake | None:
    home = next((home for home in _HOMES if re.match(home.start, line.code)), None)
    if home is None or _stumble(home.inside, line.text, home.inside.count("{") + line.opens):
        return None
    help = f"it goes {home.where}"
    if setting.around and re.match(r"(?:change )?kind ", setting.around[0].code):
        help += "; a kind's own fields read `name: type = default`"
    if home is _EFFECT and setting.around and setting.around[0].code.startswith("scenario"):
        help = "in a scenario, write `do` before it, outside `given { }`"
    message = f"this is {home.what}, which cannot stand here"
    return Mistake(Diagnostic("misplaced", message, line.span(setting.source), help))


def _repaired(line: Line, setting: Setting, unexplained: Diagnostic) -> Mistake | None:
    """The likeliest repair, with the next ones behind it in case it proves no better."""
    likeliest = list(islice(_repairs(line, setting), _MOST_OFFERS))
    said = unexplained
    for edit, mistake in reversed(likeliest):
        said = evolve(mistake.diagnostic, offer=edit and Offer(edit, said))
    return evolve(likeliest[0][1], diagnostic=said) if likeliest else None


def _repairs(line: Line, setting: Setting) -> Iterator[tuple[Fix | None, Mistake]]:
    """Each repair that parses, likeliest first, with its edit if that is a guess."""
    deeper = setting.previous is not None and line.indent > setting.previous.indent
    first_word = re.split(r"\W", line.code)[0]
    lost_keyword = first_word not in KEYWORDS and closest(first_word, CONTINUATIONS)
    readings = [
        setting.with_next(line),
        setting.after_previous(line) if deeper else None,
        (line, setting),
        setting.after_previous(line) if lost_keyword and not deeper else None,
    ]
    trials = [
        (whole, place, guesses(whole.text, stumble))
        for whole, place in filter(None, readings)
        if len(" ".join(whole.text.split())) <= _LONGEST_LINE_REPAIRED
        and (stumble := place.stumble(whole.text, whole.opens))
    ]
    is_first = True
    # Round by round, so that the likeliest slip wins in whichever reading it lies.
    for repairs_of_each in zip_longest(*(rounds for _, _, rounds in trials), fillvalue=()):
        for (whole, place, _), repairs in zip(trials, repairs_of_each, strict=True):
            if not setting.may_search:
                return
            working = [each for each in repairs if _works(each, whole, place)]
            alone = len({"".join(each.applied(whole.text).split()) for each in working}) == 1
            for repair in working:
                mistake = _mistake(repair, whole, place, alone and is_first, whole is line)
                span = whole.span(setting.source, repair.start, repair.end)
                yield Fix(span, repair.text) if repair.is_guess else None, mistake
                is_first = False


def _works(repair: Repair, line: Line, setting: Setting) -> bool:
    text = repair.applied(line.text)
    code = text if repair.text[:1] != "#" else text[: repair.start].rstrip()
    return not code.strip() or setting.stumble(code, line.opens) is None


def _mistake(
    repair: Repair, line: Line, setting: Setting, alone: bool, may_keep: bool = True
) -> Mistake:
    source, sure = setting.source, repair.trusty and alone
    place = line.span(source, repair.start, repair.end)
    fix = Fix(place, repair.text) if sure else None
    # What is taken out is underlined without the space before it.
    taken = line.text[repair.start : repair.end]
    span = line.span(source, repair.end - len(taken.lstrip()), repair.end)
    form = form_at(line.text, min(repair.start + 1, repair.end))
    help = "\n".join(filter(None, [repair.help, form])) or None
    diagnostic = Diagnostic("syntax", repair.message, span, help, fix=fix)
    if sure and may_keep and (line.opens > 0 or setting.place == 0):
        mended = line.mended(repair.applied(line.text))
        return Mistake(diagnostic, mended if mended.code else None)
    return Mistake(diagnostic, nameless=not sure and _declares(line, setting))


def _declares(line: Line, setting: Setting) -> bool:
    return setting.place == 0 or re.match(r"let\b|counter\b|\W", line.code) is not None
