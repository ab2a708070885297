"""`ludex lsp`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def lsp(
    # Many editors add this flag unasked.
    _: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Serve an editor, over standard input and output."""
    from ..lsp.server import serve

    raise typer.Exit(serve())
