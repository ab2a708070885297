"""`ludex new`, `ludex show` and `ludex fmt`."""

import typer

app = typer.Typer()
