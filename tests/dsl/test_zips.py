"""A zip of a folder loads as the folder does, however it was made."""

import io
import shutil
import stat
import unicodedata
import zipfile
from pathlib import Path

import pytest
from paths import EXAMPLES
from PIL import Image
from running import ludex_json

from ludex import load_rules
from ludex.dsl import limits
from ludex.dsl.pipeline import check_rules

GAME = 'game "Mine" { players: 2 }\nstep game {}\nkind spell { picture: text = "" }\n'
FILES = {"game.rules": GAME + 'use "części/żółw.rules"', "części/żółw.rules": 'spell "Żółw" {}'}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Unmarked(zipfile.ZipInfo):
    """Its name is written in `page`, without the flag that says UTF-8."""

    page = "utf-8"

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.page), self.flag_bits


def zipped(files, page=None, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("mine.zip", "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo() if page is None else type("", (Unmarked,), {"page": page})()
            member.filename, member.compress_type = name, method
            archive.writestr(member, content)
    return "mine.zip"


def renamed(change):
    return {change(name): text for name, text in FILES.items()}


@pytest.mark.parametrize(
    ("files", "page"),
    [
        (FILES, None),
        (renamed(lambda name: f"My Game/{name}"), None),
        (renamed(lambda name: f"./{name}"), None),
        (renamed(str.upper), None),
        (renamed(lambda name: "mine\\" + name.replace("/", "\\")), None),
        (FILES, "cp852"),
        (
            renamed(lambda name: unicodedata.normalize("NFD", f"mine/{name}"))
            | {"__MACOSX/mine/._game.rules": "\0", ".DS_Store": "\0"},
            "utf-8",
        ),
    ],
    ids=["flat", "folder", "dot", "capitals", "powershell", "polish windows", "mac"],
)
def test_it_loads_however_it_was_zipped(files, page):
    path = zipped(files, page)
    assert [each.name for each in load_rules(path).components] == ["Żółw"]
    assert ludex_json("check", path)[0] == 0


def test_an_expansion_is_checked_tested_and_used_as_its_folder_is():
    folder = shutil.copytree(EXAMPLES / "expansions" / "smog", "smog")
    assert ludex_json("test", folder, "--update")[0] == 0
    golden = Path("smog/smog.golden")
    golden.write_text(golden.read_text("utf-8").replace("smog", "fog", 4), "utf-8")
    shutil.make_archive("smog", "zip", ".", "smog")
    of_folder, of_zip = (ludex_json("test", target) for target in ("smog", "smog.zip"))
    assert of_folder[0] == of_zip[0] == 1
    assert str(of_zip).replace("smog.zip", "smog") == str(of_folder)
    Path("mine.rules").write_text('use "smog.zip"\nchange tile "Coal Plant" { cost: 5 }')
    assert "smog" in load_rules("mine.rules").tracks


def test_its_tables_and_pictures_are_read():
    picture = io.BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "png")
    table = "kind,name,picture\nspell,Zap,art/zap.png\n"
    files = {"game.rules": GAME + 'use "a.csv"', "a.csv": table, "art/zap.png": picture.getvalue()}
    assert ludex_json("print", zipped(files), "-o", "out.svg")[0] == 0
    assert "<image" in Path("out.svg").read_text("utf-8")


def test_a_mistake_is_placed_in_the_zip_and_nothing_is_written_there():
    path = zipped(
        {"game.rules": GAME + 'spell "Zap" { pictur: "" }\nscenario "A" { expect 1 == 1 }'}
    )
    before = Path(path).read_bytes()
    status, report = ludex_json("check", path, "--fix")
    [mistake] = report["diagnostics"]
    assert (status, Path(mistake["file"]), mistake["line"]) == (1, Path(path, "game.rules"), 4)
    assert Path(path).read_bytes() == before
    status, report = ludex_json(
        "test", zipped({"game.rules": GAME + 'scenario "A" { expect 1 == 1 }'}), "--update"
    )
    assert status == 1 and "unpack the zip first" in str(report)


def test_a_new_zip_of_the_same_name_is_read_afresh():
    load_rules(zipped({"game.rules": GAME}))
    assert len(load_rules(zipped(FILES)).components) == 1


def patched(old, new):
    path = Path(zipped({"game.rules": GAME}, method=zipfile.ZIP_STORED))
    path.write_bytes(path.read_bytes().replace(old, new))


def with_a_link():
    with zipfile.ZipFile("mine.zip", "w") as archive:
        member = zipfile.ZipInfo("game.rules")
        member.external_attr = stat.S_IFLNK << 16
        archive.writestr(member, "../game.rules")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Path("mine.zip").write_text(GAME), "is not a zip file"),
        (lambda: Path("mine.zip").write_bytes(b""), "is not a zip file"),
        (lambda: patched(b"players", b"plaYers"), "damaged"),
        (lambda: patched(b"\x14\x00\x00\x00\x00\x00", b"\x14\x00\x01\x00\x00\x00"), "password"),
        (lambda: zipped({}), "has no expansion.rules"),
        (lambda: zipped({"notes.txt": ""}), "has no expansion.rules"),
        (lambda: zipped({"game.rules": GAME, "../a.rules": ""}), "does not lie in its folder"),
        (lambda: zipped({"game.rules": GAME, "Game.rules": ""}), "two files called"),
        (lambda: zipped({"game.rules": GAME}, method=zipfile.ZIP_BZIP2), "unusual way"),
        (lambda: zipped({"game.rules": " " * (limits.FILE_BYTES + 1)}), "larger than 5 MB"),
        (lambda: zipped({"a.png": " " * 6_000_001}), "unpacked, it is larger than 6 MB"),
        (lambda: zipped({f"{n}": "" for n in range(11)}), "more than 10 files"),
        (with_a_link, "only a link"),
    ],
)
@pytest.mark.parametrize("target", ["mine.zip", "user.rules"])
def test_a_bad_zip_gets_one_message(make, message, target, monkeypatch):
    monkeypatch.setattr(limits, "ZIP_BYTES", 6_000_000)
    monkeypatch.setattr(limits, "ZIP_FILES", 10)
    make()
    Path("user.rules").write_text('use "mine.zip"')
    [error] = check_rules([target]).diagnostics
    assert message in error.message
