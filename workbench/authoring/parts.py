"""A file that is wrong by itself may be a part of another, which brings its game or its words."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...dsl.modules.files import real
from ...dsl.pipeline import Target, files_of


def users_of(
    parts: Sequence[Path], candidates: Sequence[Target], unsaved: Mapping[Path, str]
) -> dict[Path, Target]:
    """For each of the parts that a candidate uses, a user that is not itself one of the parts.

    Failing that, the user that loads the most files, and so is nearest to the whole.
    """
    loads = {each: set(files_of([each], unsaved)) for each in candidates} if parts else {}
    ranked = sorted(loads, key=lambda user: (user in parts, -len(loads[user])))
    found: dict[Path, Target] = {}
    for part in parts:
        # A file that loads no more than the part does is the part, or in a circle with it.
        users = (user for user in ranked if loads[user] > loads[part] and real(part) in loads[user])
        if user := next(users, None):
            found[part] = user
    return found
