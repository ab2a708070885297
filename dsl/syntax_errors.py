"""Says what is wrong with one line, in a designer's words.

The line is parsed alone, inside the braces that stand around it. If that fails, the message
comes from the likeliest small edit that makes it parse.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from . import grammar
from .diagnostics import Diagnostic, Fix
from .grammar import Stumble
from .lines import Line, join
from .phrases import Repair
from .repairs import TOKEN, guesses, quoted
from .source import Source
from .spelling import closest

_LONGEST_LINE_REPAIRED = 600
# How a line starts, what it makes sense inside, and where it belongs.
_HOMES = (
    (r"(?:on|per|adjust|action|counter) ", 'x "x" {', "a rule", "directly inside a component"),
    (r"(?:expect|refuse|play|deal|given|do|P\d+:) ", 'scenario "x" {', "a line of a scenario",
     'directly inside `scenario "..." { }`'),
    (r"put ", 'scenario "x" {\ngiven {', "part of a position", "inside a scenario's `given { }`"),
    (r"\w+ *:", 'x "x" {', "a field", "directly inside a component"),
    (r"(?:if|for|while|choose|move|emit|let|repeat) |[\w.]+ *[-+]\S", "step x {", "an effect",
     "after the colon of a rule, as in `on EVENT: ...`"),
    (r"[\w.]+ *=", 'scenario "x" {\ngiven {', "", ""),
    (r'\w+ +[\w"]', "", "a block of its own", "outside all braces"),
)  # fmt: skip


@frozen
class Mistake:
    diagnostic: Diagnostic
    # The line as it was surely meant, if the lines inside its braces can be checked with it.
    mended: Line | None = None
    # Whether it declares something, and the name is what is missing.
    nameless: bool = False


@frozen
class Setting:
    """Where a line stands: inside the lines `around`, after `previous`, at `place` of `block`."""

    source: Source
    around: Sequence[Line]
    previous: Line | None
    block: Sequence[Line]
    place: int

    def stumble(self, text: str, opens: int) -> Stumble | None:
        """Where the text would fail if it stood here, counting from its own start."""
        before = "".join(f"{line.text}\n" for line in self.around)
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


def diagnose(line: Line, setting: Setting, look_for_repair: bool) -> Mistake | None:
    if line.code == "}":
        return None
    stumble = setting.stumble(line.text, line.opens)
    if stumble is None:
        return _not_a_scenario(line, setting)
    found = look_for_repair and (_misplaced(line, setting) or _repaired(line, setting))
    return found or Mistake(stumbled_on(line, stumble.position, setting.source))


def stumbled_on(line: Line, column: int, source: Source) -> Diagnostic:
    found = TOKEN.search(line.text, column)
    if line.text.replace('\\"', "").count('"') % 2:
        help = 'a name goes between " and "'
        return Diagnostic("syntax", "a quote is missing on this line", line.span(source), help)
    if found is None:
        end = len(line.text)
        return Diagnostic("syntax", "this line is not finished", line.span(source, end, end))
    message = f"{quoted(found[0])} cannot stand here"
    return Diagnostic("syntax", message, line.span(source, *found.span()))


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
    start, home, what, where = next((h for h in _HOMES if re.match(h[0], line.code)), ("",) * 4)
    unclosed = home.count("{") + line.opens
    if not what or _stumble(home and f"{home}\n", line.text, unclosed):
        return None
    # `cost 7` inside braces is a field without its colon, not a block that has strayed.
    if not home and not (setting.around and re.split(r"\W", line.code)[0] in grammar.keywords()):
        if not (setting.around and re.match(r'\w+ +""', line.code)):
            return None
    if start.startswith(r"\w+ *:") and setting.around and setting.around[0].code.startswith("kind"):
        where = "in a component; a kind gives its type, as in `name: number = 0`"
    message = f"this is {what}, which cannot stand here"
    return Mistake(Diagnostic("misplaced", message, line.span(setting.source), f"it goes {where}"))


def _repaired(line: Line, setting: Setting) -> Mistake | None:
    deeper = setting.previous is not None and line.indent > setting.previous.indent
    lost_keyword = closest(re.split(r"\W", line.code)[0], ["else", "and", "or", "then", "where"])
    readings = [
        setting.with_next(line),
        setting.after_previous(line) if deeper or lost_keyword else None,
        (line, setting),
    ]
    for whole, place in filter(None, readings):
        stumble = place.stumble(whole.text, whole.opens)
        if stumble is None or len(" ".join(whole.text.split())) > _LONGEST_LINE_REPAIRED:
            continue
        for repairs in guesses(whole.text, stumble):
            working = [each for each in repairs if _works(each, whole, place)]
            readings_left = {"".join(each.applied(whole.text).split()) for each in working}
            if working:
                return _mistake(working[0], whole, place, len(readings_left) == 1, whole is line)
    return None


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
    margin = len(line.text[repair.start : repair.end]) - len(
        line.text[repair.start : repair.end].lstrip()
    )
    span = line.span(source, repair.start + margin, repair.end)
    diagnostic = Diagnostic("syntax", repair.message, span, repair.help, fix=fix)
    mended = line.mended(repair.applied(line.text))
    is_header = setting.place == 0 and mended.opens == 1 and '""' in mended.code
    declares = setting.place == 0 or re.match(r"let\b|counter\b|\W", line.code) is not None
    nameless = declares and not sure
    return Mistake(diagnostic, mended if sure and is_header and may_keep else None, nameless)
