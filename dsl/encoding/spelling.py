"""Whether a word could be one that somebody wrote, or only one read in the wrong code page.

A detector goes by statistics, and a file may have one accented word. These tests need no more.
"""

import re
import unicodedata
from itertools import pairwise

# What each language adds to A-Z. A word keeps to one of them. Slovak's rare long l and r are left
# out, for they are how its page reads the common å and à.
_ALPHABETS = (
    "àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúüªº", "áâãàçéêíóôõúüªº", "àçéèíïòóúü", "àèéìòù", "åæøé",
    "åäöéšž", "áæðéíóöúýþ", "äõöüšž", "ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíľňóôšťúýž",
    "áéíóöőúüű", "čćđšž", "ăâîşţ", "âçğıİîöşûü", "ąčęėįšūųž", "āčēģīķļņšūž",
)  # fmt: skip
# Letters where their own languages never have them, but a wrong code page often puts them.
_MISPLACED = re.compile(
    r"ì\w|(?<!o)ù\w|è[aeiouí]|ø[íá]|\wñ(?![aeiouáéíóú])|œ[clmprw]|[aeiy]æ\b"
    r"|ř[jr]|č[bcdgmqrsv]e|čs\b"
)
_WITHIN_WORDS = "\u2019\u2013\u2014\u2026\u00b7\u00b4\u00a0\u00ad\u00d7\u2022"
_BEFORE_WORDS = _WITHIN_WORDS + "\u2018\u201c\u201e«»¿¡"
_AFTER_WORDS = _WITHIN_WORDS + "\u2018\u201c\u201d«»°²™®€"
# Scripts that are written without spaces, and with punctuation of their own.
_EASTERN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH")


def is_odd(word: str) -> bool:
    if any(map(_is_never_typed, word)) or any(_are_odd_together(*pair) for pair in pairwise(word)):
        return True
    return any(_is_in_no_alphabet(part) for part in re.findall(r"[^\W\d_]+", word))


def _is_never_typed(character: str) -> bool:
    is_control = unicodedata.category(character) in ("Cc", "Cn", "Co")
    return is_control or _script(character) in ("BOX", "HALFWIDTH")


def _are_odd_together(first: str, second: str) -> bool:
    if first.isascii() and second.isascii():
        return False
    if _script(first) in _EASTERN or _script(second) in _EASTERN:
        return first.islower() or second.islower()
    if _is_letter(first) and _is_letter(second):
        scripts = {_script(first), _script(second)} - {"FEMININE", "MASCULINE"}
        return len(scripts) > 1 or (first.islower() and second.isupper())
    if _is_letter(first):
        return not (second.isascii() or second in _AFTER_WORDS or _script(second) == "ARABIC")
    return _is_letter(second) and not (first.isascii() or first in _BEFORE_WORDS)


def _is_in_no_alphabet(word: str) -> bool:
    added = [c for c in word if not c.isascii() and _script(c) == "LATIN"]
    if not added:
        return False
    if len(added) == len(word) > 2 or _MISPLACED.search(word.lower()):
        return True
    return not any(all(c in each or c.lower() in each for c in added) for each in _ALPHABETS)


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def _script(character: str) -> str:
    return re.split("[ -]", unicodedata.name(character, ""))[0]
