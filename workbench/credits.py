"""Whose expansions are in a game, for the sheets and reports that are handed on."""

import re
from collections.abc import Iterable

from attrs import asdict, frozen

from ..dsl.ir.rules import Component, Expansion, Rules
from ..dsl.modules.index import is_shipped
from ..dsl.translation import ENGLISH, Language


@frozen
class Credit:
    name: str
    author: str
    version: str

    def as_json(self) -> dict[str, str]:
        return asdict(self)

    def said(self, language: Language) -> str:
        return ", ".join(filter(None, [language.name(self.name), self.details(language)]))

    def details(self, language: Language) -> str:
        is_a_number = re.fullmatch(r"[0-9]\S*", self.version)
        parts = [
            language.phrase("version {version}", version=self.version)
            if is_a_number
            else language.text(self.version),
            self.author and language.phrase("by {author}", author=self.author),
        ]
        return ", ".join(filter(None, parts))

    def __str__(self) -> str:
        return self.said(ENGLISH)


def credits_of(rules: Rules, components: Iterable[Component] | None = None) -> list[Credit]:
    """The designer's own come first. With `components`, only those shipped ones that bring one."""
    homes = {each.span.source.path and each.span.source.path.parent for each in components or ()}

    def brings_one(expansion: Expansion) -> bool:
        path = expansion.span.source.path
        return components is None or (path is not None and path.parent in homes)

    own = [each for each in rules.expansions if not is_shipped(each.span.source)]
    others = [each for each in rules.expansions if each not in own and brings_one(each)]
    return [Credit(each.name, each.author, each.version) for each in (*own, *others)]
