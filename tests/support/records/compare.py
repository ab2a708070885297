from contextlib import contextmanager
from functools import cache

from ludex import LudexError, load_rules

rules_of = cache(load_rules)


class Difference(Exception):
    pass


def same(what, ours, recorded):
    if ours != recorded:
        raise Difference(f"{what} is {ours}, but the record has {recorded}")


@contextmanager
def at(where):
    """Says where in the record a difference or a refusal came up."""
    try:
        yield
    except Difference as difference:
        raise Difference(f"{where}: {difference}") from None
    except LudexError as error:
        raise Difference(f"{where}: {error.diagnostics[0].message}") from None
