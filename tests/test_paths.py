"""Every path of the repository can be checked out on Windows."""

import os
import re
from collections import Counter
from pathlib import Path

import pytest
from paths import ROOT

from ludex.dsl.modules.files import shipped_modules

DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
FORBIDDEN = re.compile(r'[<>:"\\|?*\x00-\x1f]|[. ]$')
# Windows allows 260 characters, and the folder of the clone needs some of them.
LONGEST = 160
UNTRACKED = re.compile(r"\.(git|venv|hypothesis|\w+_cache)|__pycache__|node_modules|build|dist")


def is_legal(name):
    return not (DEVICE.fullmatch(name) or FORBIDDEN.search(name))


def paths():
    for folder, folders, files in os.walk(ROOT):
        folders[:] = [name for name in folders if not UNTRACKED.fullmatch(name)]
        yield from (Path(folder, name).relative_to(ROOT) for name in [*folders, *files])


@pytest.mark.parametrize("name", ["con", "CON.rules", "aux.tar.gz", "lpt1", "a:b", "what?", "end."])
def test_windows_refuses(name):
    assert not is_legal(name)


def test_every_path_is_legal_on_windows():
    assert [path for path in paths() if not is_legal(path.name) or len(str(path)) > LONGEST] == []


def test_no_two_paths_differ_only_in_case():
    assert [path for path, n in Counter(str(p).lower() for p in paths()).items() if n > 1] == []


def test_a_module_keeps_a_name_that_windows_reserves():
    assert shipped_modules()["suburbia.con"].parent.name == "con_"
