"""Picks the code page of a file that is not Unicode."""

import codecs
import locale
from collections.abc import Sequence
from contextlib import suppress

import chardet

from .spelling import is_odd

WESTERN = "windows-1252"
# Each with how far its score is trusted: Windows' own pages are met far more often than the rest.
_PAGES = {
    WESTERN: 2.0, "windows-1250": 1.0, "windows-1251": 1.2, "windows-1253": 1.0,
    "windows-1254": 0.7, "windows-1255": 0.8, "windows-1256": 0.8, "windows-1257": 0.35,
    "cp874": 0.8, "cp932": 1.2, "gb18030": 1.0, "cp949": 1.0, "cp950": 1.0,
    "iso-8859-2": 0.2, "iso-8859-7": 0.6, "koi8-r": 0.6, "euc-jp": 0.8,
    "mac-roman": 0.3, "cp850": 0.3, "cp852": 0.3, "cp866": 0.5,
}  # fmt: skip
# Pages of DOS and old Macs read any quote or dash as a letter, and would always raise doubt.
_RARE = ("mac-roman", "cp850", "cp852", "cp866")
_TURKISH = "windows-1254"
_TURKISH_ONLY = frozenset("çÇğĞİşŞöÖüÜ".encode(_TURKISH))
_FEW = 3
_LONE = frozenset("àéè€£")


def guess(words: Sequence[bytes]) -> tuple[str, bool]:
    """The page for a file's words that are not ASCII, and whether there is any doubt of it."""
    system = _system_page()
    readings: dict[str, list[str]] = {}
    for page in dict.fromkeys([system or WESTERN, *_PAGES]):
        with suppress(UnicodeError):
            readings[page] = [word.decode(page) for word in words]
    oddities = {page: sum(map(is_odd, reading)) for page, reading in readings.items()}
    # A long file has a few odd words in its own page too.
    allowed = min(oddities.values()) + len(words) // 20
    likely = [page for page in readings if oddities[page] <= allowed]
    if oddities.get(WESTERN) == 0:
        likely = [page for page in likely if page not in _RARE]
        if _is_beyond_doubt(readings[WESTERN], [readings[page] for page in likely]):
            return WESTERN, False
    # Files from all over reach a Western system, so its page gets only a head start.
    if system in likely and system != WESTERN:
        return system, True
    sample = b" ".join(words)
    # These two are for the same languages, so a word or two cannot tell them apart.
    if "windows-1250" in likely and len(words) < _FEW:
        likely = [page for page in likely if page != "iso-8859-2"]
    # Turkish's dotless i is the Czech ý, and alone it misleads the detector.
    if likely[1:] and not _TURKISH_ONLY.intersection(sample):
        likely = [page for page in likely if page != _TURKISH]
    return _likeliest(sample, likely), True


def _is_beyond_doubt(western: list[str], rivals: Sequence[list[str]]) -> bool:
    # Any page can read a lone "é" or "€", but nobody writes so little in another script.
    are_lone = all(word in _LONE for word in western)
    return are_lone or all(rival == western for rival in rivals)


def _likeliest(sample: bytes, pages: Sequence[str]) -> str:
    found = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=pages, no_match_encoding=pages[0]
    )
    scores = {_codec(each["encoding"] or WESTERN): each["confidence"] for each in reversed(found)}
    return max(pages, key=lambda page: scores.get(_codec(page), 0) * _PAGES[page])


def _system_page() -> str | None:
    """What Notepad and Excel mean by "ANSI" here."""
    with suppress(LookupError):
        system = _codec(locale.getencoding())
        return next((page for page in _PAGES if _codec(page) == system), None)
    return None


def _codec(name: str) -> str:
    # Python and chardet each have wider or narrower forms of some pages.
    codec = codecs.lookup(name).name
    return {"gbk": "gb18030", "euc_jis_2004": "euc_jp", "big5": "cp950"}.get(codec, codec)
