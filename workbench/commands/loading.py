"""The rules that a command line names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...dsl.diagnostics import LudexError
from .common import Format, existing, fail, options
from .misuse import misused

if TYPE_CHECKING:
    from ...dsl.ir.rules import Rules


def loaded(
    targets: Sequence[str], output: Format, settings: Sequence[str] | None = None
) -> "Rules":
    """Their components read as they do under the settings."""
    from ...dsl.pipeline import load_rules
    from ...interpreter.errors import SetupError
    from ..authoring.settled import settled

    try:
        return settled(load_rules(*existing(targets)), options(None, None, settings))
    except SetupError as error:
        raise misused(error) from None
    except LudexError as error:
        raise fail(error, output) from None
