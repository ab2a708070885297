"""`ludex print`."""

import typer

app = typer.Typer()
