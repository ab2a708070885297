"""A whole game, checked: what the interpreter plays and the workbench describes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal

from attrs import Factory, field, frozen

from ..source import Span
from ..syntax import ast
from .narration import Narration
from .nodes import Constant, Effects, Expression, Node, Variable
from .types import Type
from .vocabulary import Tag, Vocabulary

BOX = "box"
# The step that a game starts in, and the period of `once per game`.
MAIN_STEP = "game"
# In `adjust track`, every number track.
ANY_TRACK = "track"
# The language's own sets that faces draw. A game may give them other icons.
SETS_WITH_ICONS = ("own", "rival", "every", "players")
# The sorts of icon that stand for a word by itself, as an amount, a tag or a field's value does.
BARE_SORTS = ("track", "tag", "kind", "word")


@frozen(eq=False)
class Trigger:
    span: Span
    event: str
    # A bare trigger hears only of its own piece or its owner.
    bare: bool
    parameters: tuple[Variable, ...]
    once: str | None
    condition: Expression | None
    effects: Effects


@frozen(eq=False)
class Per:
    span: Span
    selection: Expression
    match: Variable
    effects: Effects


@frozen(eq=False)
class Adjust:
    span: Span
    target: str
    # A bare modifier applies only to what is worked out for its owner.
    bare: bool
    # The target's own parameters, then the player, the amount so far, and the cause.
    parameters: tuple[Variable, ...]
    once: str | None
    condition: Expression | None
    operator: str
    amount: Expression
    # What it then does, if it is a track's.
    effects: Effects = ()


@frozen(eq=False)
class Choice:
    variable: Variable
    source: Expression


@frozen(eq=False)
class Action:
    span: Span
    name: str
    step: str
    choices: tuple[Choice, ...]
    once: str | None
    needs: tuple[Expression, ...]
    effects: Effects


Rule = Trigger | Per | Adjust | Action


def parts_of(rule: Rule) -> tuple[Node, ...]:
    """A rule's expressions and effects."""
    match rule:
        case Trigger():
            return (rule.condition, *rule.effects) if rule.condition else rule.effects
        case Per():
            return (rule.selection, *rule.effects)
        case Adjust():
            return tuple(filter(None, (rule.condition, rule.amount, *rule.effects)))
        case Action():
            return (*(choice.source for choice in rule.choices), *rule.needs, *rule.effects)


@frozen(eq=False)
class Component:
    span: Span = field(repr=False)
    kind: str
    name: str
    copies: int = field(repr=False)
    # Its kind is one of them.
    tags: frozenset[str] = field(repr=False)
    # Each field of its kind, and each counter's start.
    fields: Mapping[str, Expression | Effects] = field(repr=False)
    # Its own rules, then its kind's.
    rules: tuple[Rule, ...] = field(repr=False)
    # The designer's own words for its face. No rule reads them, so they are not among `fields`.
    text: Constant | None = field(default=None, repr=False)

    def printed(self, name: str) -> object:
        """A field's value if it is the same in every game, else None."""
        value = self.fields.get(name)
        return value.value if isinstance(value, Constant) else None


@frozen(eq=False)
class Kind:
    span: Span
    name: str
    fields: Mapping[str, Type]
    # Of any declaration: how a face puts it into words. Of a kind, how one comes into play.
    reads: Constant | None = None
    fields_read: Mapping[str, Constant] = Factory(dict[str, Constant])
    defaults: Mapping[str, Expression | Effects] = Factory(dict[str, Expression | Effects])


@frozen(eq=False)
class Track:
    span: Span
    name: str
    type: Type
    shared: bool
    start: Expression
    min: int | None
    max: int | None
    # Bookkeeping is left out of transcripts and off the table.
    shown: bool
    # The rules of the pieces that it lists are passed over.
    silences: bool
    reads: Constant | None = None


@frozen(eq=False)
class Zone:
    span: Span
    name: str
    holds: tuple[str, ...]
    shared: bool
    in_play: bool
    seen_by: Literal["all", "owner", "nobody"]
    shape: Literal["pile", "row", "tableau", "hex"]
    # A row's size, a tableau's rows, or the blocked cells of a hex zone.
    plan: Expression | None
    reads: Constant | None = None
    # On the table its pieces lie on one another, and are spread out only to be chosen from.
    is_stacked: bool = field(default=False, kw_only=True)


@frozen(eq=False)
class Setting:
    span: Span
    name: str
    type: Type
    default: Expression
    min: int | None
    max: int | None
    reads: Constant | None = None


@frozen(eq=False)
class Event:
    span: Span
    name: str
    # The first is the subject.
    parameters: tuple[Variable, ...]
    order: tuple[Expression, ...]
    # Whether this is how a piece comes into play, which `per` counts.
    arrival: bool
    reads: Constant | None = None

    @property
    def is_hook(self) -> bool:
        """Whether the checker made it, for `on before ...` or `on after ...` to hear."""
        return " " in self.name


@frozen(eq=False)
class Value:
    span: Span
    name: str
    parameters: tuple[Variable, ...]
    body: Expression
    # It is the whole table's, so a bare modifier applies whoever asks for it.
    shared: bool
    min: int | None
    max: int | None
    reads: Constant | None = None


@frozen(eq=False)
class Step:
    span: Span
    name: str
    parameters: tuple[Variable, ...]
    effects: Effects
    reads: Constant | None = None


def as_a_word(held: Expression | Effects, span: Span, name: str = "") -> Value | Step:
    """A start, a default or the like, so that it can be put into words by itself."""
    if isinstance(held, tuple):
        return Step(span, name, (), held)
    return Value(span, name, (), held, False, None, None)


@frozen(eq=False)
class Expansion:
    span: Span
    name: str
    author: str
    version: str
    note: str = ""


@frozen
class Icon:
    """How faces draw a word or a component. With no shape, picture or frame it takes no room."""

    span: Span = field(eq=False)
    name: str
    # What the name is: "track", "field", "step", "component" and so on.
    sort: str
    shape: str = ""
    picture: Constant | None = None
    # A second shape, which lies behind the first and takes the colour.
    frame: str = ""
    colour: str = ""
    amount: Literal["beside", "inside", "repeated"] = "beside"
    # Of a field that holds a list: what stands between the items.
    between: str = ""
    # What the key says of it, in place of its word's meaning.
    means: str = ""

    @property
    def is_drawn(self) -> bool:
        return bool(self.shape or self.picture or self.frame)


@frozen(eq=False)
class Figure:
    """Something that the tables work out and show. No rule reads it."""

    span: Span
    title: str
    shows: Expression
    # It is worked out once, and not for each player.
    shared: bool
    # It is shown for each of the items.
    each: Variable | None
    items: Expression | None
    # The track or the zone whose places the items are. With no items, the track that it stands for.
    at: str
    only_if: Expression | None
    met: Expression | None
    # The word whose icon it has.
    icon: str


@frozen(eq=False, repr=False)
class Rules:
    span: Span
    name: str
    seats: range
    # Worked out for each player: the final standing, and a guess at it for bots.
    score: Expression | None
    estimate: Expression | None
    # The players who are never asked: they take the first option.
    automatic: Expression | None
    # The step in which scenarios take the first option without being told to.
    scenarios_skip: str | None
    # What shows of a face-down piece, and what a finished game is worth to a player.
    back_of: Value | None
    final_result: Value | None
    kinds: Mapping[str, Kind]
    tags: Mapping[str, Tag]
    groups: Mapping[str, tuple[str, ...]]
    tracks: Mapping[str, Track]
    zones: Mapping[str, Zone]
    settings: Mapping[str, Setting]
    events: Mapping[str, Event]
    values: Mapping[str, Value]
    steps: Mapping[str, Step]
    # The starts of the counters that every piece has.
    counters: Mapping[str, Expression]
    # The game's own triggers, modifiers and actions.
    rules: tuple[Rule, ...]
    components: tuple[Component, ...]
    expansions: tuple[Expansion, ...]
    # What the rules were made from, for tools that work on the text.
    files: tuple[ast.File, ...]
    definitions: Mapping[tuple[str, str], ast.Definition | ast.Action]
    vocabulary: Vocabulary
    narration: Narration = Factory(Narration)
    # The icons of words, and those of components, by name.
    icons: Mapping[str, Icon] = Factory(dict[str, Icon])
    emblems: Mapping[str, Icon] = Factory(dict[str, Icon])
    figures: tuple[Figure, ...] = ()

    def drawn_icon(self, word: str) -> Icon | None:
        """A track or a tag does not borrow the icon of a field or a step that has its name."""
        icon, vocabulary = self.icons.get(word), self.vocabulary
        is_bare = word in self.tracks or word in vocabulary.words or vocabulary.is_tag(word)
        if icon and icon.is_drawn and (icon.sort in BARE_SORTS or not is_bare):
            return icon
        return None

    @cached_property
    def silencing(self) -> tuple[str, ...]:
        return tuple(name for name, track in self.tracks.items() if track.silences)

    def all_rules(self) -> list[Rule]:
        """The game's own rules and every component's, each once."""
        printed = (rule for component in self.components for rule in component.rules)
        return list(dict.fromkeys([*self.rules, *printed]))

    def bodies(self) -> Iterator[Node]:
        """Every effect and formula that the game may run."""
        for step in self.steps.values():
            yield from step.effects
        for value in self.values.values():
            yield value.body
        for rule in self.all_rules():
            yield from parts_of(rule)
        for component in self.components:
            for held in component.fields.values():
                yield from (held,) if isinstance(held, Expression) else held

    def __repr__(self) -> str:
        return f"<Rules of {self.name}: {len(self.components)} components>"
