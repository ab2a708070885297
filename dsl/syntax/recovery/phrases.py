"""Things that people write as they would say them, and how the language says them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from attrs import frozen

from ..keywords import ITEMS, pattern
from ..typography import TEXT


@frozen
class Repair:
    """`text` takes the place of the columns from `start` to `end`."""

    start: int
    end: int
    text: str
    message: str
    help: str | None
    # Whether it can be trusted, if it is the only one of its round that works.
    trusty: bool = False
    # Whether the message holds only if the edit makes the text better. One that leaves a blank
    # to fill in cannot be tried.
    is_guess: bool = True

    def applied(self, line: str) -> str:
        return line[: self.start] + self.text + line[self.end :]


# What is written, what to write, and why. These can mean nothing else.
_PLAIN = (
    (r"(\d+)\.0+\b", r"\1", "numbers are whole"),
    (r"([-+])= *(\w+)", r"\1\2", "a change needs only its sign"),
    (r"(?<=[:,] )([-+]\d+) +(\w+)", r"\2 \1", "the track comes before the amount"),
    (
        r'(\w+|[")\]]) +(\w+:)(?= [^{}]*\})',
        r"\1, \2",
        "fields on one line take commas between them",
    ),
    (r"(\w\.\w+|let \w+): ", r"\1 = ", "what is set takes ="),
    (r"=([<>])", r"\1=", "this comparison is the wrong way round"),
    (r"&&", "and", "conditions are joined with words"),
    (r"\|\|", "or", "conditions are joined with words"),
    (r"//(.*)", r"#\1", "a comment starts with #"),
    (r";$", "", "nothing is needed to end a line"),
    (r"\bonce (?:a|each|every) (\w+)", r"once per \1", "`once` goes with `per`"),
    (r"\b(if [^:]+?) (once per \w+)", r"\2 \1", "`once` comes before `if`"),
    (r"( if [^:]+)?: (once per \w+)[:,]", r" \2\1:", "`once` comes before the colon"),
)
# These are likely, but their writer should look.
_LIKELY = (
    (r"(\d+)\.\d+", r"\1", "numbers are whole"),
    (r"^( *\w+: )\+(\d+)$", r"\1\2", "a plain number needs no sign"),
    (r"(?<=: )(\+\d+)$", r"TRACK \1", "this amount has no track to move"),
    (r"[,.]$", "", "nothing is needed to end a line"),
    (r"([\w.]+ *[-+][^:,]*?) (if [^:]+)$", r"\2: \1", "a condition comes before its effect"),
    (r"([-+]\d+) (?:per|for each) ([^:,]+)", r"\1 * count(\2)", "an amount is counted out"),
    (r'(?<=\w )(?<!in )("[^"]+")(?=[):])', r"where name == \1", "a name is no tag"),
    (r"(?<=: )(\w+) *\| *(\w+)", r"\1, \2", "several values take commas between them"),
    (r"(?<=per )(\w+ \w+), *(\w+)", r"\1|\2", "for either of two tags, join them with |"),
    (r"(?:gain|get|add) (\d+) (\w+)", r"\2 +\1", "an effect is a track and an amount"),
    (r"(?:lose|pay) (\d+) (\w+)", r"\2 -\1", "an effect is a track and an amount"),
    (r'(?<=" )(-?\d+, *-?\d+)', r"(\1)", "a cell goes in brackets"),
    (r"(?<=per )(\w+) (?:to|of|each) (\w+)", r"\1 \2", "the tag follows the set at once"),
)
_BEFORE_A_RULE = re.compile(
    rf'[\w")\]}}](?<!\bonce)(?<!\bremove)([,;] *| +)(?={pattern(ITEMS)} +\w)'
)
_TWO_TAGS = r"(?:(?<=per )|(?<=\())(\w+) (\w+) (\w+)(?=[):])"


def turns_of_phrase(line: str) -> Iterator[Repair]:
    for wrong, right, message in (*_PLAIN, *_LIKELY):
        for found in re.finditer(wrong, line):
            text, trusty = found.expand(right), (wrong, right, message) in _PLAIN
            help = f"write {text.strip()}" if text else "remove it"
            yield Repair(*found.span(), text, message, help, trusty, "TRACK" not in right)


def crowded_rules(line: str) -> Iterator[Repair]:
    """Fields may share a line, but a rule may not follow anything."""
    code = re.sub(TEXT, lambda name: '"' * len(name[0]), line)
    if gaps := [found.span(1) for found in _BEFORE_A_RULE.finditer(code)]:
        new_line = "\n" + line[: len(line) - len(line.lstrip())] + "  " * ("{" in code)
        text = "".join(new_line + line[a[1] : b[0]] for a, b in pairwise(gaps)) + new_line
        message, help = "a rule needs its own line", "start a new line for each rule"
        yield Repair(gaps[0][0], gaps[-1][1], text, message, help, True, is_guess=False)


def two_tags(line: str) -> Iterator[Repair]:
    for found in re.finditer(_TWO_TAGS, line):
        one, both = found.expand(r"\1 \2|\3"), found.expand(r"\1 \2 where it is \3")
        help = f"for either, write {one}\nfor both, write {both}"
        yield Repair(*found.span(), one, "two tags cannot stand side by side", help)
