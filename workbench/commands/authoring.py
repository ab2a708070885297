"""`ludex new`, `ludex show`, `ludex translate` and `ludex fmt`."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...dsl.diagnostics import Diagnostic, LudexError, plural, printable, suggestion
from .common import (
    AT_FAULT,
    Format,
    FormatOption,
    LanguageOption,
    Settings,
    existing,
    fail,
    say,
    say_json,
)
from .loading import language_of, loaded
from .misuse import known_language, misused

if TYPE_CHECKING:
    from ...dsl.ir.rules import Rules
    from ...dsl.translation import Language
    from ..authoring.show import Word

app = typer.Typer()


@app.command()
def new(
    kind: Annotated[str, typer.Argument(help="One of the game's kinds of component.")],
    name: Annotated[str, typer.Argument(help="The name on its face.")],
    targets: Annotated[
        list[str], typer.Option("--for", help="The module or file that it is for.", metavar="RULES")
    ],
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Start a file with a working component and a passing scenario."""
    from ..authoring.new import BadRequest, write_starter

    # `--for a b` names two modules, as RULES does everywhere else.
    uses = [*targets, *(more or ())]
    try:
        path = write_starter(loaded(uses, output), kind, name, uses)
    except BadRequest as error:
        raise misused(error) from None
    except LudexError as error:
        raise fail(error, output) from None
    if output == Format.JSON:
        say_json({"file": str(path)})
    else:
        say(f"wrote {path}\nchange it as you like, and try it with: ludex test {path}")


@app.command()
def show(
    targets: Annotated[list[str], typer.Argument(help="Modules or files.", metavar="RULES")],
    names: Annotated[
        list[str] | None,
        typer.Option("--name", help="Only this component or word.", metavar="NAME"),
    ] = None,
    words: Annotated[
        bool, typer.Option("--vocabulary", help="List the words that a designer may use.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="The game's components too, not only your own.")
    ] = False,
    output: FormatOption = Format.TEXT,
    settings: Settings = None,
    code: LanguageOption = None,
) -> None:
    """Put components into plain English."""
    rules, asked = loaded(targets, output, settings), list(dict.fromkeys(names or ()))
    language = language_of(rules, code, output)
    if words:
        shown: dict[str, list[Any]] = {"vocabulary": _words(rules, asked, language)}
    else:
        shown = _faces(rules, asked, everything, language)
    for each in (*shown.get("components", ()), *shown.get("rules", ())):
        for warning in each.warnings():
            print(printable(f"{warning}\n"), file=sys.stderr)
    if output == Format.JSON:
        say_json({key: [each.as_json() for each in shown[key]] for key in shown})
    else:
        say(_as_text(**shown))


def _faces(
    rules: "Rules", names: list[str], everything: bool, language: "Language"
) -> "dict[str, list[Any]]":
    from ..authoring.show import Face, listed, named, passages, vocabulary

    components = [] if names else listed(rules, everything)
    loose = [] if names else passages(rules, None, language)
    words: list[str] = []
    for name in names:
        its_components, its_rules = named(rules, name, language), passages(rules, name, language)
        components += its_components
        loose += its_rules
        if not (its_components or its_rules):
            known = [word.name for word in vocabulary(rules)]
            if name not in known:
                known = [*(each.name for each in rules.components), *known]
                raise _unknown(rules, "component or word", name, known)
            words.append(name)
    faces = [Face.of(rules, component, language) for component in dict.fromkeys(components)]
    shown = {} if words and words == names else {"components": faces, "rules": loose}
    return {**shown, "vocabulary": _words(rules, words, language)} if words else shown


def _words(rules: "Rules", names: list[str], language: "Language") -> "list[Word]":
    from ..authoring.show import vocabulary

    words = vocabulary(rules, language)
    known = [word.name for word in words]
    if unknown := [name for name in names if name not in known]:
        raise _unknown(rules, "word", unknown[0], known)
    return [word for word in words if not names or word.name in names]


def _as_text(
    components: Sequence[object] = (),
    rules: Sequence[object] = (),
    vocabulary: "Sequence[Word]" = (),
) -> str:
    from ..authoring.show import vocabulary_lines

    words = "\n".join(vocabulary_lines(vocabulary))
    return "\n\n".join([*map(str, [*components, *rules]), words]).rstrip()


@app.command()
def translate(
    targets: Annotated[list[str], typer.Argument(help="Modules or files.", metavar="RULES")],
    code: Annotated[
        str, typer.Option("--language", help="Its short code, such as de.", metavar="CODE")
    ],
    everything: Annotated[
        bool, typer.Option("--all", help="The game's components too, not only your own.")
    ] = False,
    is_csv: Annotated[bool, typer.Option("--csv", help="Start a .csv file, not an .xlsx.")] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Start a spreadsheet to translate your components in, or add what it lacks."""
    from ..authoring.translate import start_translation

    rules, suffix = loaded(targets, output), ".csv" if is_csv else ".xlsx"
    try:
        with known_language():
            started = start_translation(rules, targets, code, everything, suffix)
    except LudexError as error:
        raise fail(error, output) from None
    if output == Format.JSON:
        say_json({"file": started.file, "added": started.added, "blank": started.blank})
    elif started.blank:
        say(f"{started.file}: {plural(started.added, 'new row')}, and {started.blank} to fill in")
    else:
        say("there is nothing left to translate")


@app.command()
def fmt(
    targets: Annotated[list[str], typer.Argument(help="Files or folders.", metavar="FILES")],
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if a file would change.")
    ] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Lay files out in the one way, keeping their comments."""
    from ..authoring.format import format_files

    results = list(format_files(existing(targets), write=not check))
    changed = [result.file for result in results if result.changed]
    faults = [diagnostic for result in results for diagnostic in result.diagnostics]
    if output == Format.JSON:
        diagnostics = [diagnostic.as_json() for diagnostic in faults]
        say_json({"files": len(results), "changed": changed, "diagnostics": diagnostics})
    else:
        done = "would change" if check else "changed"
        for line in (*(f"{fault}\n" for fault in faults), *(f"{done} {file}" for file in changed)):
            say(line)
        say(f"{len(changed)} of {plural(len(results), 'file')} {done}")
    raise typer.Exit(AT_FAULT if faults or (check and changed) else 0)


def _unknown(rules: "Rules", what: str, name: str, known: list[str]) -> typer.BadParameter:
    message = f'{rules.name} has no {what} called "{name}"'
    return misused(LudexError(Diagnostic("unknown-name", message, None, suggestion(name, known))))
