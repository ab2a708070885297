"""Checks rules that are written in a test, against the small example game."""

import textwrap

from paths import EXAMPLES

from ludex.dsl.pipeline import check_rules

USE = f'use "{(EXAMPLES / "lanterns.rules").as_posix()}"\n'


def check(text, **others):
    """The text is mine.rules, with a `use` line put in as line 1. The others lie beside it."""
    files = {"mine": text, **others}
    unsaved = {EXAMPLES / f"{name}.rules": textwrap.dedent(body) for name, body in files.items()}
    mine = EXAMPLES / "mine.rules"
    if not unsaved[mine].lstrip().startswith("use"):
        unsaved[mine] = USE + unsaved[mine].lstrip("\n")
    return check_rules([mine], unsaved)


def found(text, **others):
    return [(each.code, each.span.line) for each in check(text, **others).diagnostics]


def only(text, **others):
    [diagnostic] = check(text, **others).diagnostics
    return diagnostic


def corrected(diagnostic):
    """The text with the diagnostic's fix made."""
    span, text = diagnostic.fix.span, diagnostic.fix.span.source.text
    return (text[: span.start] + diagnostic.fix.text + text[span.end :]).removeprefix(USE)


def lantern(*lines):
    """A component whose own lines start at line 4."""
    return 'lantern "Mine" {\n  light: 1\n' + "".join(f"  {line}\n" for line in lines) + "}\n"
