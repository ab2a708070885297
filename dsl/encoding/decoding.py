"""The text of a file, whichever way an everyday editor saved it."""

import codecs
import re
from itertools import islice

from attrs import frozen

from ..source import tidy

# Longest first: the UTF-32 mark begins with the UTF-16 one.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NAMING = re.compile(r"^[ \t]*#[ \t]*encoding:[ \t]*([\w-]+)", re.MULTILINE | re.IGNORECASE)
# In Eastern pages, the second byte of a character may be any from "@" up.
_WORD = re.compile(rb"[\x40-\xff]+")
_WORDS_TO_JUDGE_BY = 300
_LONGEST_WORD = 200
_UNDECODED = re.compile("[\udc80-\udcff]+")
_ACCENTED_LATIN = re.compile("[A-Za-z][\u00c0-\u017f\u2013-\u201e]|[\u00c0-\u017f][A-Za-z]")


@frozen
class Decoded:
    text: str
    encoding: str = "utf-8"
    # Whether another encoding may be the right one. Then nothing may write the text back.
    is_guess: bool = False


class WrongEncoding(ValueError):
    """The encoding that was named does not exist, or is not the file's."""


def decode(data: bytes) -> str:
    return decoded(data).text


def decoded(data: bytes, named: str | None = None) -> Decoded:
    """Unicode shows itself, so `named` cannot spoil a file that has since been saved as UTF-8.

    Raises WrongEncoding, if one is named.
    """
    if encoding := _wide_encoding(data):
        return _finished(data.decode(encoding, errors="replace"), encoding)
    if (text := _read_as(data, "utf-8")) is not None:
        return _finished(text, "utf-8")
    page = named or encoding_named_in(data.decode("latin-1"))
    if page and is_encoding(page) and (text := _read_as(data, page)) is not None:
        return _finished(text, page)
    if named:
        raise WrongEncoding(f"it is not in the encoding {named}")
    return _guessed(data)


def encoding_named_in(text: str) -> str | None:
    """By a comment: `# encoding: windows-1250`."""
    naming = _NAMING.search(text.replace("\r", "\n"))
    return naming[1] if naming else None


def is_encoding(name: str) -> bool:
    """Python also has codecs that are no way to store text, or that read escapes in it."""
    plain = b"a\\u0041+-.xn--\n"
    return _read_as(plain, name) == plain.decode() or name.lower().startswith(("utf-16", "utf-32"))


def _read_as(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except (LookupError, ValueError):
        return None


def _finished(text: str, encoding: str, is_guess: bool = False) -> Decoded:
    # DOS ended a file with Ctrl-Z, and `copy` still does.
    return Decoded(tidy(text.removesuffix("\x1a")), encoding, is_guess)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows by the zero that is half of each plain letter.
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > min(len(data), 2000) // 8 + 4 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guessed(data: bytes) -> Decoded:
    from .guessing import guess  # Only a file that is not Unicode pays for the detector.

    words = {word: _read_as(word, "utf-8") for word in _WORD.findall(data) if not word.isascii()}
    legacy = [word for word, text in words.items() if text is None]
    unicode = [text for text in words.values() if text]
    # A line pasted from Windows may stand in a file that is UTF-8. But a word in a code page may
    # also be UTF-8 by chance.
    is_mixed = len(unicode) >= len(legacy) or any(map(_ACCENTED_LATIN.search, unicode))
    sample = (word for word in (legacy if is_mixed else words) if len(word) <= _LONGEST_WORD)
    page, is_guess = guess(list(islice(sample, _WORDS_TO_JUDGE_BY)))

    def read(undecoded: re.Match[str]) -> str:
        return undecoded[0].encode("utf-8", "surrogateescape").decode(page, errors="replace")

    if is_mixed or data.startswith(codecs.BOM_UTF8):
        text = _UNDECODED.sub(read, data.decode("utf-8", errors="surrogateescape"))
    else:
        text = data.decode(page, errors="replace")
    is_judged = len(legacy) <= _WORDS_TO_JUDGE_BY and max(map(len, legacy)) <= _LONGEST_WORD
    return _finished(text, page, is_guess or not is_judged)
