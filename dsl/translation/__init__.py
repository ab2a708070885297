"""A game in another language, from spreadsheets that lie beside its rules files.

`sheets` finds and reads them, and a `Language` looks things up in their rows. `patterns` puts a
made sentence together from rows with gaps, and `plurals` picks a word's form. `faces` gives a
component's lines. `wanted` lists what there is to translate, and `audit` holds the rows against it.
"""

from .faces import face_fields, face_lines, left_in_english, unplain, untranslated
from .language import ENGLISH, Language
from .sheets import load_language

__all__ = [
    "ENGLISH",
    "Language",
    "face_fields",
    "face_lines",
    "left_in_english",
    "load_language",
    "unplain",
    "untranslated",
]  # fmt: skip
