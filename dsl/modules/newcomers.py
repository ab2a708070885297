"""A word added later never takes a name from a user's file.

A newcomer is a built-in, or a word of a shipped game, that `rules/released.json` does not hold. If
a user's file declares its name, the newcomer steps aside: all through the shipped files, `seat` is
respelt `new_seat` before any name is looked up. Later passes see two words that never met.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeGuard, TypeVar, cast

from attrs import Factory, evolve, fields, frozen

from ..syntax import ast as s
from ..syntax.keywords import FIGURE
from . import released
from .index import is_shipped
from .released import Word

N = TypeVar("N", bound=s.Node)

# A component's name and an action's are never mistaken for any other sort of word.
_APART = ("component", "action")
# Listing one of these in a group or a `one of` leaves it the same word.
_PLAIN = ("tag", "kind", "member")


@frozen
class Newcomers:
    # The new words and components of the shipped games, as they are now spelt.
    names: frozenset[str] = frozenset()
    # The other spelling of each that has stepped aside, by its family and its name.
    aliases: Mapping[Word, str] = Factory(dict[Word, str])

    def aliases_of_words(self) -> dict[str, str]:
        return {name: alias for (family, name), alias in self.aliases.items() if family == "word"}

    def is_new_component(self, block: s.Block) -> TypeGuard[s.Definition]:
        name = block.name if isinstance(block, s.Definition) else None
        return isinstance(name, s.Text) and name.text in self.names and is_shipped(name.span.source)

    def respelt(self, block: N) -> N:
        return self._respelt(block) if self.aliases and is_shipped(block.span.source) else block

    def _respelt(self, node: N) -> N:
        match node:
            case s.Definition(sort=s.Name(text=sort), name=title) if sort == FIGURE:
                return evolve(self._within(node), sort=node.sort, name=title)
            case s.Name():
                return self._alias("word", node)
            case s.Text():
                return self._alias("component", node)
            case s.Action():
                return evolve(self._within(node), name=self._alias("action", node.name))
            case s.RemoveRule(form=s.Name(text="action"), subject=s.Name() as name):
                return evolve(node, subject=self._alias("action", name))
            case s.Remove(sort=s.Name(text="action")):
                return evolve(node, name=self._alias("action", node.name))
            case s.ChooseOne():
                # A label is only an answer, which scenarios give as it is written.
                options = (evolve(self._within(each), name=each.name) for each in node.options)
                return evolve(self._within(node), options=tuple(options))
            case _:
                return self._within(node)

    def _within(self, node: N) -> N:
        def changed(part: object) -> object:
            if isinstance(part, tuple):
                return tuple(map(changed, cast(tuple[object, ...], part)))
            return self._respelt(part) if isinstance(part, s.Node) else part

        return evolve(node, **{f.name: changed(getattr(node, f.name)) for f in fields(type(node))})

    def _alias(self, family: str, name: s.Name | s.Text) -> Any:
        return evolve(name, text=self.aliases.get((family, name.text), name.text))


def newcomers_among(files: Sequence[s.File]) -> Newcomers:
    shipped = [file for file in files if is_shipped(file.source)]
    theirs = words_of(file for file in files if not is_shipped(file.source))
    theirs = {word for word in theirs if word[0] != "detail"}
    ours = words_of(shipped)
    old = released.of_games(file.source.path for file in shipped if file.source.path)
    new = (ours - old) | (released.built_in_words() - released.of_language())

    declared = {in_family(word) for word in theirs if word[0] != "member"}
    listed = {in_family(word) for word in theirs if word[0] == "member"}
    wanted = declared & set(map(in_family, new))
    wanted |= listed & {in_family(word) for word in new if word[0] not in _PLAIN}
    taken = set(map(in_family, theirs | ours))
    aliases = {word: _alias(word, taken) for word in sorted(wanted - set(map(in_family, old)))}
    names = (aliases.get(in_family(word), word[1]) for word in ours - old)
    return Newcomers(frozenset(names) - {name for _, name in old}, aliases)


def _alias(word: Word, taken: set[Word]) -> str:
    family, name = word
    while (family, name) in taken:
        name = f"{name} (new)" if family == "component" else f"new_{name}"
    taken.add((family, name))
    return name


def in_family(word: Word) -> Word:
    """Two words of one family and one name can be mistaken for each other."""
    sort, name = word
    return sort if sort in _APART else "word", name


def words_of(files: Iterable[s.File]) -> set[Word]:
    """The names that these files declare for a whole game. A variable is no such name."""
    return {word for file in files for block in file.blocks for word in _declared(block)}


def _declared(node: s.Node, is_change: bool = False) -> Iterator[Word]:
    inner: Iterable[s.Node | None] = ()
    match node:
        case s.Change():
            yield from _declared(node.definition, is_change=True)
        case s.Definition(sort=s.Name(text=sort), name=name):
            is_a_title = sort == FIGURE and is_shipped(node.span.source)
            if name and not (is_change or is_a_title) and sort not in ("game", "expansion"):
                yield "component" if isinstance(name, s.Text) else sort, name.text
            if sort == "event":
                # A trigger knows what an event tells it by these names.
                yield from (("detail", parameter.name.text) for parameter in node.parameters[1:])
            inner = (*node.items, *(parameter.type for parameter in node.parameters), node.type)
        case s.Action() if not is_change:
            yield "action", node.name.text
        case s.Counter():
            yield "counter", node.name.text
        case s.Tags():
            yield from (("tag", name.text) for name in node.names)
        case s.Group():
            yield "group", node.name.text
            yield from (("member", name.text) for name in node.words)
        case s.FieldType():
            yield from (("field", name.text) for name in node.names)
            inner = [node.type]
        case s.ListOf():
            inner = [node.item]
        case s.OneOf():
            yield from (("member", name.text) for name in node.words)
        case _:
            pass
    for part in filter(None, inner):
        yield from _declared(part)
