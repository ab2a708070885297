"""What a game's words are, for whoever must know more of one than its declaration says."""

from collections.abc import Mapping

from attrs import Factory, define, frozen

from ..source import Span
from .types import UNKNOWN, Type


@frozen(eq=False)
class Tag:
    span: Span
    name: str
    colour: str


@define(kw_only=True)
class Vocabulary:
    # Tags, kinds, and the members of groups and of `one of` types.
    words: dict[str, None] = Factory(dict[str, None])
    tags: dict[str, Tag] = Factory(dict[str, Tag])
    # Each kind's fields.
    kinds: dict[str, dict[str, Type]] = Factory(dict[str, dict[str, Type]])
    counters: dict[str, Type] = Factory(dict[str, Type])
    # The steps that offer actions; the first is the default.
    menus: list[str] = Factory(list[str])
    # The steps that run for nobody in particular, whose hooks every player's pieces hear.
    shared_steps: set[str] = Factory(set[str])
    # Each component's name, with the kinds that have one of that name.
    components: dict[str, list[str]] = Factory(dict[str, list[str]])
    # How many parts each value has, counting those of the values that it uses.
    sizes: dict[str, int] = Factory(dict[str, int])
    # How each newcomer is spelt whose name a user's file has taken.
    aliases: dict[str, str] = Factory(dict[str, str])

    def spelling(self, word: str) -> str:
        """What these rules call a word of the language, or of a shipped game."""
        return self.aliases.get(word, word)

    def original(self, spelling: str) -> str:
        """The name that a word has in Ludex's own tables and files, which know no alias."""
        return next((name for name, alias in self.aliases.items() if alias == spelling), spelling)

    def is_tag(self, name: str) -> bool:
        return name in self.tags or name in self.kinds

    def fields_of(self, kinds: tuple[str, ...]) -> Mapping[str, Type]:
        """The fields that a piece of any of these kinds has; no kinds means any piece."""
        found: dict[str, list[Type]] = {}
        for kind in kinds or self.kinds:
            for name, type in self.kinds.get(kind, {}).items():
                found.setdefault(name, []).append(type)
        return {name: UNKNOWN.join(*types) for name, types in found.items()}
