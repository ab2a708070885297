"""`ludex new`: a working component and a passing scenario, to change into one's own."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template

from ...dsl.diagnostics import Diagnostic, LudexError, a_or_an, printable, suggestion
from ...dsl.encoding.decoding import decoded
from ...dsl.encoding.doubts import refuse_guess
from ...dsl.format.unparse import quoted
from ...dsl.ir.rules import Rules
from ...dsl.modules.files import shipped_modules
from ...dsl.pipeline import check_rules
from ...dsl.source import tidy
from ..files import is_a_device, write_whole
from ..scenarios.runner import play_scenario
from .cookbook import Recipe
from .scaffold import scaffolds

_MOST_BYTES_IN_A_FILE_NAME = 120


class BadRequest(LudexError):
    """No component can be made of this kind or under this name."""


def write_starter(rules: Rules, kind: str, name: str, uses: Sequence[str]) -> Path:
    text = starter(rules, kind, name, uses)
    return _write_new(Path(file_name(kind, name)), text)


def write_recipe(recipe: Recipe, name: str, rules: Rules | None) -> Path:
    """Under a name that no component has, in its own game or in the `rules` that it is to join."""
    name = tidy(name).strip()
    _refuse_bad_name(name)
    if rules:
        for kind in rules.kinds:
            _refuse_taken_name(rules, kind, name)
    text, path = f"# {recipe.wish}\n{recipe.called(name)}", Path(file_name("recipe", name))
    if faults := _faults(text, path.name):
        raise LudexError(*faults)
    return _write_new(path, text)


def _write_new(path: Path, text: str) -> Path:
    """Writes a file in the current folder. It never replaces one."""
    try:
        # Claiming the name first leaves no moment at which another's file could be replaced.
        path.touch(exist_ok=False)
    except FileExistsError:
        help = "give another name, or move that file away"
        raise LudexError(
            Diagnostic("unwritable-file", f'"{path}" already exists', None, help)
        ) from None
    except OSError as error:
        message = f'cannot write "{path}": {error.strerror}'
        raise LudexError(Diagnostic("unwritable-file", message)) from None
    try:
        write_whole(path, text)
    except LudexError:
        path.unlink()
        raise
    return path


def starter(rules: Rules, kind: str, name: str, uses: Sequence[str]) -> str:
    """The text of a file for the current folder. `uses` are the modules and files of `rules`.

    Each template is tried before it is handed out, since a house rule may have broken it.
    """
    name = tidy(name).strip()
    _refuse_bad_request(rules, kind, name)
    head = "".join(f"use {_module(target)}\n" for target in dict.fromkeys(uses))
    faults: list[Diagnostic] = []
    for template in _templates(rules, kind):
        text = f"{head}\n{Template(template).safe_substitute(name=quoted(name)[1:-1])}"
        if not (faults := _faults(text, file_name(kind, name))):
            return text
    raise LudexError(*faults)


def file_name(kind: str, name: str) -> str:
    letters = (x if unicodedata.category(x)[0] in "LMN" else " " for x in tidy(name).lower())
    stem = "-".join("".join(letters).split()).encode()[:_MOST_BYTES_IN_A_FILE_NAME]
    text = stem.decode(errors="ignore") or kind
    return f"{text}-{kind}.rules" if is_a_device(text) else f"{text}.rules"


def _refuse_bad_request(rules: Rules, kind: str, name: str) -> None:
    if kind not in rules.kinds:
        message = f'{rules.name} has no kind called "{kind}"'
        raise BadRequest(Diagnostic("unknown-name", message, None, _kind_hint(rules, kind)))
    _refuse_bad_name(name)
    _refuse_taken_name(rules, kind, name)


def _refuse_bad_name(name: str) -> None:
    if not name or "\n" in name or printable(name) != name:
        raise BadRequest(Diagnostic("syntax", "a name is one line of ordinary text"))


def _refuse_taken_name(rules: Rules, kind: str, name: str) -> None:
    if existing := rules.definitions.get((kind, name)):
        message = f"there is already {a_or_an(kind)} called {quoted(name)}"
        help = f"to alter it, write `change {kind} {quoted(name)} {{ ... }}` in a file of your own"
        raise LudexError(Diagnostic("duplicate", message, existing.span, help))


def _kind_hint(rules: Rules, kind: str) -> str | None:
    """The kind may belong to an expansion of this game."""
    game = next(
        (m for m, path in shipped_modules().items() if path == rules.span.source.path), None
    )
    for module in shipped_modules():
        if module.startswith(f"{game}.") and kind in check_rules([module]).sound().kinds:
            return f"{module} has it"
    return suggestion(kind, rules.kinds)


def _module(target: str) -> str:
    if target in shipped_modules() and not os.path.isfile(target):  # noqa: PTH113
        return target
    return quoted(Path(target).as_posix())


def _templates(rules: Rules, kind: str) -> Iterator[str]:
    """`templates/KIND.template` beside the files of the game, the last loaded first."""
    folders = (file.source.path.parent for file in reversed(rules.files) if file.source.path)
    for folder in dict.fromkeys(folders):
        path = folder / "templates" / f"{kind}.template"
        try:
            read = decoded(path.read_bytes()) if path.is_file() else None
        except OSError as error:
            message = f'cannot read "{path}": {error.strerror}'
            raise LudexError(Diagnostic("unreadable-file", message)) from None
        if read and read.text:
            refuse_guess(str(path), read)
            yield read.text
    yield from scaffolds(rules, kind)


def _faults(text: str, name: str) -> list[Diagnostic]:
    # A name of its own, since a file of the real name may be among those that it uses.
    path = Path.cwd().resolve() / f"new {name}"
    checked = check_rules([path], {path: text})
    if checked.errors:
        return checked.errors
    failures = (play_scenario(checked.sound(), each).failure for each in checked.scenarios)
    return [failure for failure in failures if failure]
