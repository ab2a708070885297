"""`ludex lsp`."""

import typer

app = typer.Typer()
