"""A zip file, read as the folder that it was made from. Nothing is ever unpacked to a disk."""

import io
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress

from attrs import frozen

from .. import limits
from ..encoding.decoding import decoded
from .faults import TooLarge, Unreadable

Name = tuple[str, ...]

_HAS_PASSWORD, _IS_UTF_8 = 0x1, 0x800
_LISTING = b"PK\1\2"
# Windows writes names in the code page of its console, and does not say which that was.
_CODE_PAGES = ("cp437", "cp850", "cp852", "cp866", "cp857", "cp737", "cp775", "cp862", "cp720",
               "cp874", "cp932", "gbk", "cp949", "cp950")  # fmt: skip
_LITTER = ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError,
           NotImplementedError)  # fmt: skip


@frozen(eq=False)
class Zip:
    archive: zipfile.ZipFile
    files: Mapping[Name, zipfile.ZipInfo]
    # Every file and folder, by its name in small letters: it may have been made on Windows.
    spellings: Mapping[Name, Name]

    def find(self, name: Name) -> Name | None:
        return self.spellings.get(_folded(name))

    def read(self, name: Name, limit: int) -> bytes:
        """Raises Unreadable."""
        return _unpacked(self.archive, self.files[name], limit)


def opened(data: bytes) -> Zip:
    """Raises Unreadable."""
    # Counted first, since zipfile would make an object for each.
    if data.count(_LISTING) > 2 * limits.ZIP_FILES:
        raise TooLarge(f"it holds more than {limits.ZIP_FILES:,} files")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE:
        raise Unreadable("it is damaged, or is not a zip file") from None
    members = archive.infolist()
    if len(members) > limits.ZIP_FILES:
        raise TooLarge(f"it holds more than {limits.ZIP_FILES:,} files")
    if sum(member.file_size for member in members) > limits.ZIP_BYTES:
        raise TooLarge(f"unpacked, it is larger than {limits.ZIP_BYTES // 1_000_000} MB")
    if any(member.flag_bits & _HAS_PASSWORD for member in members):
        raise Unreadable("it has a password; unpack it, or zip it again without one")
    files = _files(members, _namer(archive))
    names = (name[:depth] for name in files for depth in range(len(name) + 1))
    return Zip(archive, files, {(): (), **{_folded(name): name for name in names}})


def _files(
    members: list[zipfile.ZipInfo], name_of: Callable[[zipfile.ZipInfo], str]
) -> dict[Name, zipfile.ZipInfo]:
    found: dict[Name, tuple[Name, zipfile.ZipInfo]] = {}
    for member in members:
        written = unicodedata.normalize("NFC", name_of(member)).replace("\\", "/")
        name = tuple(part for part in written.split("/") if part not in ("", "."))
        if written.endswith("/") or not name or set(name) & set(_LITTER):
            continue
        if ".." in name or ":" in name[0] or len(name) > limits.NESTING:
            raise Unreadable(f'its file "{written[:200]}" does not lie in its folder')
        if found.setdefault(_folded(name), (name, member))[1] is not member:
            raise Unreadable(f'it holds two files called "{written}"')
    files = dict(found.values())
    # A folder may be zipped itself, or only what is in it.
    while len({name[0] for name in files}) == 1 and all(name[1:] for name in files):
        files = {name[1:]: member for name, member in files.items()}
    return files


def _namer(archive: zipfile.ZipFile) -> Callable[[zipfile.ZipInfo], str]:
    """Names that are not marked as UTF-8 are read in the way that the rules in it spell them."""
    raw = {
        member: member.filename.encode("cp437", "replace")
        for member in archive.infolist()
        if not (member.flag_bits & _IS_UTF_8 or member.filename.isascii())
        # Newer Pythons take the name from a second field, where there is one.
        and member.filename == member.orig_filename
    }
    with suppress(UnicodeError):
        names = {member: name.decode() for member, name in raw.items()}
        return lambda member: names.get(member, member.filename)
    texts, room = list[str](), limits.GAME_BYTES
    for member in archive.infolist():
        if member.filename.lower().endswith(".rules") and member.file_size <= room:
            texts.append(decoded(_unpacked(archive, member, room)).text)
            room -= member.file_size
    quoted = {part for text in texts for path in text.split('"')[1::2] for part in _parts(path)}

    def mentions(page: str) -> int:
        return sum(len(quoted & _parts(name.decode(page, "replace"))) for name in raw.values())

    page = max(_CODE_PAGES, key=mentions)
    return lambda member: raw[member].decode(page, "replace") if member in raw else member.filename


def _parts(path: str) -> set[str]:
    return set(path.replace("\\", "/").split("/"))


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.file_size > limit:
        raise TooLarge(f"it is larger than {limit // 1_000_000} MB")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Unreadable("it is only a link to a file that is not in the zip")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("it is packed in an unusual way; zip the folder again, with Deflate")
    try:
        # Without a size to stop at, zipfile would unpack a file that lies about its own.
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _DAMAGE:
        raise Unreadable("the zip file is damaged") from None


def _folded(name: Name) -> Name:
    return tuple(unicodedata.normalize("NFC", part).casefold() for part in name)
