"""Checks a whole game: first what every name is, then everything that uses the names."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial

from attrs import evolve

from .. import limits
from ..diagnostics import Report, either
from ..ir import nodes as c
from ..ir import rules as r
from ..ir import types as t
from ..ir.dependencies import Dependencies
from ..ir.vocabulary import Tag
from ..modules.newcomers import Newcomers
from ..modules.overrides import Definition, Key
from ..modules.released import is_released
from ..source import Source, Span
from ..syntax import ast as s
from ..syntax import keywords
from ..syntax.blocks import NAMELESS
from . import components, declarations, hooks
from .declarations import name_of, settings_of
from .icons import with_icons
from .narration import GAME_FIELDS, check_narration
from .rules import check_rules
from .scope import Scope
from .symbols import Lazy, Symbols

# Any other sort of definition is a component.
_SORTS = ("game", "expansion", "action", *keywords.DECLARATIONS)
_GAME_FIELDS = ("players", "score", "estimate", "automatic", "scenarios_skip", *GAME_FIELDS)


class GameChecker:
    def __init__(
        self,
        definitions: Mapping[Key, Definition],
        blocks: Sequence[s.Block],
        sees: Callable[[Source, Source], bool],
        newcomers: Newcomers,
        report: Report,
    ) -> None:
        self.definitions = definitions
        self.blocks = blocks
        self.report = report
        self.newcomers = newcomers
        self.vocabulary = Symbols(
            report,
            Lazy(report),
            Lazy(report),
            Lazy(report),
            sees,
            newcomers.names,
            aliases=newcomers.aliases_of_words(),
        )
        self.by_sort: dict[str, list[s.Definition]] = {sort: [] for sort in _SORTS}
        self.components: list[s.Definition] = []
        for definition in definitions.values():
            if isinstance(definition, s.Definition):
                self.by_sort.get(definition.sort.text, self.components).append(definition)

    def check(self, files: tuple[s.File, ...]) -> r.Rules:
        vocabulary, scope = self.vocabulary, Scope(self.vocabulary)
        game = self.by_sort["game"][0]
        vocabulary.game = name_of(game) or vocabulary.game
        about = settings_of(game.items, _GAME_FIELDS, "game", scope)
        seats = declarations.check_seats(about, game)
        vocabulary.most_players = seats[-1]
        self._declare_words()
        self._declare_components()
        self._declare_the_rest()

        steps = {name_of(d): declarations.check_step(d, vocabulary) for d in self.by_sort["step"]}
        self._check_course_of_play(steps, game.span)
        vocabulary.shared_steps = hooks.run_for_nobody(steps)
        steps = {name: hooks.around_step(step, vocabulary) for name, step in steps.items()}
        events = {
            name_of(d): declarations.check_event(d, vocabulary) for d in self.by_sort["event"]
        }
        events |= {each.name: each for each in hooks.events_of(vocabulary.hooks, steps, events)}
        templates = {name_of(d): components.check_kind(d, vocabulary) for d in self.by_sort["kind"]}
        actions = [action for action in self.definitions.values() if isinstance(action, s.Action)]
        others = [block for block in self.blocks if not isinstance(block, s.Action)]
        rules = r.Rules(
            span=game.span,
            name=vocabulary.game,
            seats=seats,
            score=about.formula("score", t.NUMBER),
            estimate=about.formula("estimate", t.NUMBER),
            automatic=about.formula("automatic", t.PLAYERS),
            scenarios_skip=about.constant("scenarios_skip", t.Type("word", tuple(steps))),
            back_of=declarations.check_back_of(vocabulary),
            final_result=declarations.check_final_result(vocabulary),
            kinds={name: template.kind for name, template in templates.items()},
            tags=vocabulary.tags,
            groups=vocabulary.groups,
            tracks=vocabulary.tracks.all(),
            zones=vocabulary.zones.all(),
            values=vocabulary.values.all(),
            settings={
                name_of(d): declarations.check_setting(d, vocabulary)
                for d in self.by_sort["setting"]
            },
            events=events,
            steps=steps,
            counters=components.counter_starts(tuple(self.blocks), vocabulary, shared=True),
            rules=tuple(check_rules([*others, *actions], scope)),
            components=tuple(
                components.check_component(d, templates[d.sort.text], vocabulary)
                for d in self.components
            ),
            expansions=tuple(
                declarations.check_expansion(d, vocabulary) for d in self.by_sort["expansion"]
            ),
            files=files,
            definitions=self.definitions,
            vocabulary=vocabulary,
        )
        if sum(component.copies for component in rules.components) > limits.PIECES:
            self.report.error("limit", f"a game may have {limits.PIECES:,} pieces", game.span)
        self._check_starts(rules)
        rules = evolve(rules, narration=check_narration(rules, vocabulary, self.newcomers))
        return with_icons(rules, self.blocks, vocabulary)

    def _check_starts(self, rules: r.Rules) -> None:
        _, circle = Dependencies(rules).order_of_starts()
        if circle and not self.report.failed:
            message = f"this goes round in a circle: {' needs '.join(name for _, name in circle)}"
            start = self.definitions[circle[0]]
            help = "give one of them a start that does not depend on the others"
            self.report.error("circular", message, (start.name or start).span, help)

    def _declare_words(self) -> None:
        vocabulary = self.vocabulary
        vocabulary.kinds.update({name_of(kind): {} for kind in self.by_sort["kind"]})
        for block in self.blocks:
            if isinstance(block, s.Tags):
                given = settings_of(block.items, ["colour"], "tag", Scope(vocabulary))
                colour = given.constant("colour", t.TEXT, "")
                # Two strangers may both want a `harbour` tag, and mean the same by it.
                for name in block.names:
                    if name.text in vocabulary.kinds:
                        message = f'"{name.text}" is already a kind, and so a tag of its pieces'
                        self.report.error("duplicate", message, name.span)
                    if colour or name.text not in vocabulary.tags:
                        vocabulary.tags[name.text] = Tag(name.span, name.text, colour)
            elif isinstance(block, s.Group):
                # `group guests = none` makes a group for expansions to join.
                joining = vocabulary.expand(word for word in block.words if word.text != "none")
                words = (*vocabulary.groups.get(block.name.text, ()), *joining)
                vocabulary.budget.look_through(len(words), block.span)
                vocabulary.groups[block.name.text] = tuple(dict.fromkeys(words))
        grouped = [word for words in vocabulary.groups.values() for word in words]
        vocabulary.words.update(dict.fromkeys([*vocabulary.tags, *vocabulary.kinds, *grouped]))
        for kind in self.by_sort["kind"]:
            components.declare_fields(kind, vocabulary)

    def _declare_components(self) -> None:
        vocabulary, named = self.vocabulary, list[s.Definition]()
        for definition in self.components:
            sort, name = definition.sort, definition.name
            if sort.text not in vocabulary.kinds:
                message = f'{vocabulary.game} has no kind called "{sort.text}"'
                known = [*vocabulary.kinds, "scenario", "game", "expansion", keywords.FIGURE]
                help = f"its kinds are {either(list(vocabulary.kinds) or ['none'], 'and')}"
                vocabulary.suggest(sort.text, message, sort.span, known, otherwise=help)
                self.report.lost_words.add(name_of(definition))
                if (
                    name
                    and (kind := vocabulary.closest(sort.text, known))
                    and kind in vocabulary.kinds
                ):
                    # Read as the kind that was meant, so that its other mistakes are found too.
                    named.append(evolve(definition, sort=evolve(sort, text=kind), damaged=True))
            elif name is None or not name.text.strip():
                help = f'write {sort.text} "Its Name" {{'
                self.report.error("missing-field", f"this {sort.text} has no name", sort.span, help)
                self.report.lost_words.add(NAMELESS)
            else:
                vocabulary.components.setdefault(name.text, []).append(sort.text)
                named.append(definition)
        self.components = named
        for block in self.blocks:
            if isinstance(block, s.Remove) and block.sort.text in vocabulary.kinds:
                vocabulary.removed[block.name.text] = block

    def _declare_the_rest(self) -> None:
        vocabulary = self.vocabulary
        self._refuse_shared_names("track", "zone", "value", "setting")
        self._refuse_shared_names("track", "event")
        vocabulary.tracks.check = partial(declarations.check_track, vocabulary=vocabulary)
        vocabulary.zones.check = partial(declarations.check_zone, vocabulary=vocabulary)
        vocabulary.values.check = partial(declarations.check_value, vocabulary=vocabulary)
        lazies = {"track": vocabulary.tracks, "zone": vocabulary.zones, "value": vocabulary.values}
        for sort, lazy in lazies.items():
            lazy.written.update({name_of(d): d for d in self.by_sort[sort]})
        for d in self.by_sort["setting"]:
            assert d.type is not None
            vocabulary.settings[name_of(d)] = vocabulary.type_of(d.type, kinds_are_names=True)
        for sort, table in (("event", vocabulary.events), ("step", vocabulary.steps)):
            table.update(
                {name_of(d): vocabulary.parameters(d.parameters) for d in self.by_sort[sort]}
            )
        steps = self.by_sort["step"]
        vocabulary.menus += [name_of(d) for d in steps if _offers_actions(d)]
        vocabulary.menus += [name_of(d) for d in steps if d.damaged]
        self._warn_of_shadows()
        holders = [*self.by_sort["kind"], *self.components]
        for item in [*self.blocks, *(item for holder in holders for item in holder.items)]:
            if isinstance(item, s.Counter):
                components.declare_counter(item, vocabulary)
            elif isinstance(item, s.Trigger) and item.timing:
                vocabulary.hooks.setdefault(item.heard, item.event.span)

    def _refuse_shared_names(self, *sorts: str) -> None:
        first: dict[str, s.Definition] = {}
        for definition in (d for sort in sorts for d in self.by_sort[sort]):
            name, span = name_of(definition), (definition.name or definition).span
            other = first.setdefault(name, definition)
            if other is not definition:
                message = f'"{name}" is already a {other.sort.text}, at {other.span}'
                self.report.error("duplicate", message, span, "rename one of them")
            elif definition.sort.text != "event" and (
                is_released("reserved", name) or name == "seed"
            ):
                self.report.error("duplicate", f'"{name}" is a word of the language', span)

    def _warn_of_shadows(self) -> None:
        """A bare word means the game's word before a tag, a group or the piece's own field."""
        vocabulary = self.vocabulary
        meanings: dict[str, Collection[str]] = {
            "a tag": vocabulary.tags,
            "a group": vocabulary.groups,
        }
        for sort in ("track", "zone", "value", "setting"):
            if sort == "value":
                meanings["a field"] = vocabulary.fields_of(())
            for definition in self.by_sort[sort]:
                name, span = name_of(definition), (definition.name or definition).span
                hidden = next((what for what, names in meanings.items() if name in names), None)
                if hidden and name not in vocabulary.kinds:
                    message = f'"{name}" is already {hidden}, which this {sort} will hide'
                    self.report.warn("shadowed-name", message, span, "give it another name")

    def _check_course_of_play(self, steps: Mapping[str, r.Step], game: Span) -> None:
        main = steps.get(r.MAIN_STEP)
        if (main is None or main.parameters) and r.MAIN_STEP not in self.report.lost_words:
            help = "write `step game { ... }`, which plays from set-up to the end"
            self.report.error("missing-field", "this game has no course of play", game, help)
        calls = {
            name: [node for node in c.walk(*step.effects) if isinstance(node, c.RunStep)]
            for name, step in steps.items()
        }
        for call, circle in _circles(calls):
            message = f"these steps go round in a circle: {' runs '.join(circle)}"
            help = "to do something again, use `while`"
            Scope(self.vocabulary).error("circular", message, call.span, help)


def _circles(calls: Mapping[str, list[c.RunStep]]) -> Iterator[tuple[c.RunStep, list[str]]]:
    finished: set[str] = set()
    for start in calls:
        path = [] if start in finished else [(start, iter(calls[start]))]
        places = {start: 0}
        while path:
            call = next(path[-1][1], None)
            if call is None:
                finished.add(path.pop()[0])
            elif call.step in finished:
                pass
            elif call.step in places:
                yield call, [*(step for step, _ in path[places[call.step] :]), call.step]
            else:
                places[call.step] = len(path)
                path.append((call.step, iter(calls[call.step])))


def _offers_actions(step: s.Definition) -> bool:
    return any(isinstance(node, s.ChooseAction) for node in s.walk(*step.effects))
