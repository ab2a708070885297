"""The designer's rules that stand on no component, in words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from ....dsl.diagnostics import Report
from ....dsl.english import meaning, rule_line, word_line
from ....dsl.english.lines import Line
from ....dsl.english.readings import items_of
from ....dsl.ir import nodes as c
from ....dsl.ir import rules as r
from ....dsl.modules.index import is_shipped
from ....dsl.source import Span
from ....dsl.syntax import ast
from ....dsl.translation import Language
from .looks import capitalised, is_about_looks


class Entry(NamedTuple):
    name: str
    sentences: Sequence[str]
    icon: r.Icon | None = None


class Section(NamedTuple):
    title: str
    entries: list[Entry]


@frozen
class Rulebook:
    rules: r.Rules
    language: Language
    report: Report

    def sections(self) -> list[Section]:
        rules, phrase = self.rules, self.language.phrase
        actions = [x for x in rules.rules if isinstance(x, r.Action) and _is_own(x.span)]
        others = [x for x in rules.rules if not isinstance(x, r.Action) and _is_own(x.span)]
        sections = [
            (phrase("Settings"), map(self._setting, self._own("setting", rules.settings))),
            (phrase("Tracks"), map(self._track, self._own("track", rules.tracks))),
            (phrase("Pieces and places"), self._pieces_and_places()),
            (phrase("Rules"), [*self._game(), *map(self._rule, others), *self._of_kinds()]),
            (phrase("Actions"), map(self._rule, actions)),
            (phrase("Terms"), self._terms()),
            (phrase("Left out"), self._removed()),
        ]
        filled = (Section(title, list(dict.fromkeys(entries))) for title, entries in sections)
        return [section for section in filled if section.entries]

    def notes(self, components: Iterable[r.Component]) -> list[Entry]:
        """Those of shipped components, each once, with the names of all that have it."""
        names: dict[str, list[str]] = {}
        for component in components:
            note = component.fields.get("note")
            if isinstance(note, c.Constant) and note.value and not _is_own(note.span):
                names.setdefault(note.value, []).append(self.language.name(component.name))
        return [Entry("", (f"{', '.join(x)}:", self.language.text(n))) for n, x in names.items()]

    def _own(self, sort: str, names: Iterable[str]) -> Iterator[str]:
        """Those that the designer's files declare or change."""
        for name in names:
            written = self.rules.definitions.get((sort, name))
            items = items_of(self.rules, sort, name)
            if written and any(_is_own(part.span) for part in (written, *items)):
                yield name

    def _entry(self, name: str, span: Span, *sentences: str) -> Entry:
        said = filter(None, (self._meaning(span), *sentences))
        return Entry(
            capitalised(self.language.word(name)), tuple(said), self.rules.drawn_icon(name)
        )

    def _meaning(self, span: Span) -> str:
        return self.language.text(meaning(span))

    def _made(self, line: Line, span: Span) -> str:
        """The designer's comment stands for a sentence that would read like a formula."""
        if not line.is_plain and meaning(span):
            return ""
        if not line.is_plain:
            message = "no plain sentence could be made of this for the page of rules"
            help = f'it reads "{line.text}"\nsay it in your own words, in a # comment above it'
            self.report.warn("needs-text", message, span, help)
        elif not self.language.can_say(line.text):
            message = f'the page of rules has a line that is not translated: "{line.text}"'
            help = (
                f"`ludex translate RULES --language {self.language.code}` adds the rows to fill in"
            )
            self.report.warn("missing-translation", message, span, help)
        return self.language.sentence(line.text)

    def _amount(self, node: c.Expression | c.Effects) -> str:
        word = r.as_a_word(node, self.rules.span)
        return self.language.sentence(word_line(self.rules, word).text).removesuffix(".")

    def _start(self, node: c.Expression | c.Effects) -> str:
        return self.language.phrase("At the start: {value}.", value=self._amount(node))

    def _limits(self, low: int | None, high: int | None) -> Iterator[str]:
        if low is not None:
            yield self.language.phrase("It is never less than {n}.", n=low)
        if high is not None:
            yield self.language.phrase("It is never more than {n}.", n=high)

    def _setting(self, name: str) -> Entry:
        setting = self.rules.settings[name]
        usual = self.language.phrase(
            "Unless you agree otherwise: {value}.", value=self._amount(setting.default)
        )
        return self._entry(name, setting.span, usual, *self._limits(setting.min, setting.max))

    def _track(self, name: str) -> Entry:
        track, phrase = self.rules.tracks[name], self.language.phrase
        whose = phrase("The players share it.") if track.shared else phrase("Each player has one.")
        is_blank = isinstance(track.start, c.Constant) and not track.start.value
        start = ""
        if track.type.base == "number" or not is_blank:
            start = self._start(track.start)
        return self._entry(name, track.span, whose, start, *self._limits(track.min, track.max))

    def _pieces_and_places(self) -> Iterator[Entry]:
        phrase = self.language.phrase
        for name, word in (*self.rules.kinds.items(), *self.rules.tags.items()):
            if _is_own(word.span) and meaning(word.span):
                yield self._entry(name, word.span)
        for name in self._own("zone", self.rules.zones):
            zone = self.rules.zones[name]
            size = zone.plan if zone.shape == "row" else None
            yield self._entry(
                name,
                zone.span,
                phrase("The players share it.") if zone.shared else phrase("Each player has one."),
                phrase("Places: {value}.", value=self._amount(size)) if size else "",
                phrase("Its pieces lie face down.") if zone.seen_by == "nobody" else "",
                phrase("Only its owner may look.") if zone.seen_by == "owner" else "",
                phrase("Pieces here are in play.") if zone.in_play else "",
            )

    def _game(self) -> Iterator[Entry]:
        rules, phrase = self.rules, self.language.phrase
        if any(True for _ in self._own("game", [""])):
            fewest, most = rules.seats[0], rules.seats[-1]
            seats = f"{fewest}\N{EN DASH}{most}" if fewest < most else str(most)
            yield Entry("", (phrase("Players: {value}.", value=seats),))
            if rules.score:
                yield Entry("", (phrase("Score: {value}.", value=self._amount(rules.score)),))

    def _rule(self, rule: r.Rule) -> Entry:
        made = self._made(rule_line(self.rules, rule), rule.span)
        return Entry(self._meaning(rule.span), (made,))

    def _of_kinds(self) -> Iterator[Entry]:
        """A rule that is added to a shipped kind is on none of the pieces in the box."""
        for name, kind in self.rules.kinds.items():
            own = [item for item in items_of(self.rules, "kind", name) if _is_own(item.span)]
            for item in own:
                if isinstance(item, ast.FieldType):
                    yield from self._fields(kind, item)
                elif isinstance(item, ast.Counter):
                    said = self._start(kind.defaults[item.name.text])
                    yield self._of_a_kind(kind, self._entry(item.name.text, item.span, said))
            added = {item.span for item in own if not _is_own(kind.span)}
            example = next((x for x in self.rules.components if x.kind == name), None)
            for rule in example.rules if example else ():
                if rule.span in added:
                    yield self._entry(name, rule.span, *self._rule(rule).sentences)

    def _fields(self, kind: r.Kind, written: ast.FieldType) -> Iterator[Entry]:
        """Of their defaults, a face shows only plain values, and those in the box not even that."""
        for name in (x.text for x in written.names if not is_about_looks(x.text, self.rules)):
            default, usual = kind.defaults.get(name), ""
            if default and not (_is_own(kind.span) and isinstance(default, c.Constant)):
                value = self._amount(default)
                usual = self.language.phrase("Unless a piece says otherwise: {value}.", value=value)
            if (entry := self._entry(name, written.span, usual)).sentences:
                yield self._of_a_kind(kind, entry)

    def _of_a_kind(self, kind: r.Kind, entry: Entry) -> Entry:
        return entry._replace(name=f"{entry.name} ({self.language.word(kind.name)})")

    def _terms(self) -> Iterator[Entry]:
        rules = self.rules
        words = [
            *(rules.steps[name] for name in self._own("step", rules.steps)),
            *(rules.values[name] for name in self._own("value", rules.values)),
        ]
        for word in words:
            limits = self._limits(word.min, word.max) if isinstance(word, r.Value) else ()
            made = self._made(word_line(rules, word), word.span)
            yield self._entry(word.name, word.span, made, *limits)
        for name in self._own("event", rules.events):
            if meaning(rules.events[name].span):
                yield self._entry(name, rules.events[name].span)
        for block in self._blocks():
            if isinstance(block, ast.Counter):
                said = self._start(rules.counters[block.name.text])
                yield self._entry(block.name.text, block.span, said)
            elif isinstance(block, ast.Group):
                members = map(self.language.word, rules.groups[block.name.text])
                yield self._entry(block.name.text, block.span, ", ".join(members))

    def _removed(self) -> Iterator[Entry]:
        for block in self._blocks():
            if isinstance(block, ast.Remove):
                is_named = isinstance(block.name, ast.Text)
                name = (self.language.name if is_named else self.language.word)(block.name.text)
                yield Entry(name, (f"({self.language.word(block.sort.text)})",))

    def _blocks(self) -> Iterator[ast.Block]:
        return (x for file in self.rules.files if not is_shipped(file.source) for x in file.blocks)


def _is_own(span: Span) -> bool:
    return not is_shipped(span.source)
