"""One row of a translation."""

from attrs import frozen

from ..source import Span

# What a row translates. Any other word makes a sort of phrase, which a gap of that name takes.
NAME = "name"
WORD = "word"
# These two may have a word's spelling and another meaning. Without a row they take the word's.
ACTION = "action"
ENDING = "ending"
WORDS = WORD, ACTION, ENDING
# Somebody's own words, which are looked up whole: a `text:`, a note, a word's meaning.
TEXT = "text"
# A sentence that is made from the rules, or a part of one.
PHRASE = "phrase"
# Ludex's own fixed words.
LUDEX = "ludex"


@frozen(eq=False)
class Entry:
    what: str
    english: str
    translation: str = ""
    # What it was started for: `lantern "Ember"`.
    where: str = ""
    # Of a `text:`, what the component's rules said when it was translated.
    rules: str = ""
    # The cell of its translation.
    span: Span | None = None

    @property
    def key(self) -> tuple[str, str]:
        return key_of(self.what, self.english)

    @property
    def has_gaps(self) -> bool:
        return self.what not in (NAME, *WORDS, TEXT, LUDEX)


def key_of(what: str, english: str) -> tuple[str, str]:
    """A word is the same with spaces as with underscores."""
    return what, " ".join((english.replace("_", " ") if what in WORDS else english).split())
