"""Why a file cannot be read."""


class Unreadable(ValueError):
    """Its text completes `cannot read "lanterns.csv": ...`."""

    code = "unreadable-file"


class TooLarge(Unreadable):
    code = "limit"
