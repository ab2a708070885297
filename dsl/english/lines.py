"""One line of a face."""

from attrs import frozen

from ..ir.rules import Rule

# The field that holds the designer's own words.
TEXT = "text"


@frozen
class Icon:
    # A track, a tag or another word of the rules.
    name: str
    # What stands in its place where there is no picture.
    word: str


Parts = tuple[str | Icon, ...]


@frozen
class Line:
    parts: Parts
    # The rule that it says, or the field's name.
    source: Rule | str
    # Of a kind's rule, the fields whose numbers are in the line. A face needs only one of the two.
    figures: frozenset[str] = frozenset()
    # If not, it is true but reads like a formula, and the component wants a `text:`.
    is_plain: bool = True
    is_translated: bool = True

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.word for part in self.parts)
