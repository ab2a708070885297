"""Checks each `reads`: its gaps must be things that a face can fill in."""

import re
from collections.abc import Iterable, Sequence

from ..diagnostics import Report, either, suggestion
from ..ir import phrases
from ..ir import rules as r
from ..ir.nodes import Constant, Variable

_SLOT = re.compile(r"\{([^{}]*)\}")


def check_phrases(rules: r.Rules, report: Report) -> None:
    def check(
        reads: Constant | None, slots: Sequence[str] = (), needed: Iterable[str] = ()
    ) -> None:
        if reads and (fault := _fault(reads.value, slots, needed)):
            report.error("bad-phrase", fault[0], reads.span, fault[1])

    for words in (rules.tracks, rules.zones, rules.settings, rules.kinds):
        for word in words.values():
            check(word.reads)
    for kind in rules.kinds.values():
        for name, reads in kind.fields_read.items():
            type = kind.fields[name]
            slots = [name, *(phrases.LIST_SLOTS if type.item else ())]
            # Of `most|fewest`, either name will do.
            slots += [other for other, its in kind.fields_read.items() if its is reads]
            is_said = type.base == "truth" or any(f"{{{x}}}" in reads.value for x in slots)
            check(reads, slots, [] if is_said else [name])
    for event in rules.events.values():
        has_two = event.reads and phrases.OR in event.reads.value
        whose = [phrases.OWNER] if has_two else []
        check(event.reads, [*_names(event.parameters), *whose], whose)
    for word in (*rules.steps.values(), *rules.values.values()):
        things = (each for each in word.parameters if each.type.base != "number")
        check(word.reads, _names(word.parameters), _names(things))
    for value in rules.values.values():
        if value.reads and phrases.NOUN in value.reads.value and not value.body.type.item:
            message = f'"{phrases.NOUN}" stands for a list\'s noun, but "{value.name}" is no list'
            report.error("bad-phrase", message, value.reads.span, "write the noun itself")


def _names(parameters: Iterable[Variable]) -> list[str]:
    return [parameter.name for parameter in parameters]


def _fault(phrase: str, slots: Sequence[str], needed: Iterable[str]) -> tuple[str, str] | None:
    given = _SLOT.findall(phrase)
    if set("{}") & set(_SLOT.sub("", phrase)):
        return "a brace of this phrase is not paired", "a gap is a name between { and }"
    if strangers := [slot for slot in given if slot not in slots]:
        known = f"it may hold {either([f'{{{x}}}' for x in dict.fromkeys(slots)])}" if slots else ""
        help = suggestion(strangers[0], slots, known) if slots else "this phrase has no gaps"
        return f"nothing here is called {{{strangers[0]}}}", help or known
    if lost := [slot for slot in needed if slot not in given]:
        return f"this phrase leaves out {{{lost[0]}}}", "a face would then not say what it is"
    return None
