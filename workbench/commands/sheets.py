"""`ludex export` and `ludex import`."""

import typer

app = typer.Typer()
