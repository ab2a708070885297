"""`ludex new`, `ludex show` and `ludex fmt`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ...dsl.diagnostics import Diagnostic, LudexError, plural, suggestion
from .common import AT_FAULT, Format, FormatOption, existing, fail, say, say_json
from .misuse import misused

if TYPE_CHECKING:
    from ...dsl.ir.rules import Rules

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
        path = write_starter(_load(uses, output), kind, name, uses)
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
    name: Annotated[
        str | None, typer.Option("--name", help="Only this component or word.", metavar="NAME")
    ] = None,
    words: Annotated[
        bool, typer.Option("--vocabulary", help="List the words that a designer may use.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="The game's components too, not only your own.")
    ] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Put components into plain English."""
    rules = _load(targets, output)
    if words:
        _show_words(rules, name, output)
    else:
        _show_faces(rules, name, everything, output)


def _show_faces(rules: "Rules", name: str | None, everything: bool, output: Format) -> None:
    from ..authoring.show import Face, listed, named, passages, vocabulary

    components = listed(rules, everything) if name is None else named(rules, name)
    loose = passages(rules, name)
    if name is not None and not (components or loose):
        words = [word.name for word in vocabulary(rules)]
        if name in words:
            return _show_words(rules, name, output)
        known = [*(each.name for each in rules.components), *words]
        raise _unknown(rules, "component or word", name, known)
    faces = [Face.of(rules, component) for component in components]
    if output == Format.JSON:
        shown = {"components": faces, "rules": loose}
        return say_json({key: [each.as_json() for each in shown[key]] for key in shown})
    return say("\n\n".join(map(str, [*faces, *loose])))


def _show_words(rules: "Rules", name: str | None, output: Format) -> None:
    from ..authoring.show import vocabulary, vocabulary_lines

    known = vocabulary(rules)
    words = [word for word in known if name in (None, word.name)]
    if name is not None and not words:
        raise _unknown(rules, "word", name, [word.name for word in known])
    if output == Format.JSON:
        say_json({"vocabulary": [word.as_json() for word in words]})
    else:
        say("\n".join(vocabulary_lines(words)).rstrip())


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


def _load(targets: list[str], output: Format) -> "Rules":
    from ...dsl.pipeline import load_rules

    try:
        return load_rules(*existing(targets))
    except LudexError as error:
        raise fail(error, output) from None


def _unknown(rules: "Rules", what: str, name: str, known: list[str]) -> typer.BadParameter:
    message = f'{rules.name} has no {what} called "{name}"'
    return misused(LudexError(Diagnostic("unknown-name", message, None, suggestion(name, known))))
