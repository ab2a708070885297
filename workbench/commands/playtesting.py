"""`ludex simulate` and `ludex tune`."""

import typer

app = typer.Typer()
