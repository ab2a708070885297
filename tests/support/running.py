"""Runs `ludex` in this process, in the current folder."""

import json
from pathlib import Path

from paths import EXAMPLES
from typer.testing import CliRunner

from ludex.cli import app

LANTERNS = (EXAMPLES / "lanterns.rules").read_text("utf-8")


def ludex(*arguments):
    """The exit status and all that was printed."""
    result = CliRunner().invoke(app, list(arguments), catch_exceptions=False)
    return result.exit_code, result.output


def ludex_json(*arguments):
    result = CliRunner().invoke(app, [*arguments, "--format", "json"], catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
