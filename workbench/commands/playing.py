"""`ludex play` and `ludex serve`."""

import typer

app = typer.Typer()
