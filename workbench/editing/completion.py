"""The words that fit at the cursor, the likeliest first."""

import re
from collections.abc import Mapping
from pathlib import Path

from attrs import frozen

from ...dsl.checker import figures, icons, narration
from ...dsl.format.unparse import quoted
from ...dsl.ir import types as t
from ...dsl.ir.rules import ANY_TRACK
from ...dsl.ir.types import Type
from ...dsl.modules import files
from ...dsl.source import Source
from ...dsl.syntax import ast as s
from ...dsl.syntax.keywords import BLOCKS, DECLARATIONS, FIGURE, ITEMS, RULES, SCENARIO_LINES
from ...dsl.syntax.typography import TEXT
from .cursor import LETTER, NAME, Cursor
from .formulas import Formulas, last_effect
from .glossary import Entry, Glossary, keywords

_SCENARIO_LINES = ["play until" if word == "play" else word for word in SCENARIO_LINES]
_THEN = re.compile(r"adjust\b[^:]*:(?P<amount>.*)\bthen\s(?P<effects>.*)")
_IN_A_SENTENCE = re.compile(
    r"(?:.*,\s*)?(?:news|reads|called|epilogue)\s*:(?:.*\b(?:then|else))?\s*$"
)
_BEFORE_A_NEW_NAME = re.compile(
    rf"(?:action|counter)\s+|(?:on|adjust|action)\s+(?:(?:before|after)\s+)?(?:{LETTER}|\|)+"
    rf"\s*\((?:{NAME}\s*,\s*)*"
)
_NARRATED = {"game": narration.GAME_FIELDS} | dict.fromkeys(
    ("track", "zone", "event"), narration.NEWS
)
_WITH_ICONS = ("track", "tag", "kind", "field", "word", "counter", "value", "zone", "step", "event")
_SETTINGS = (
    Entry("setting", "players", "players: a number", "How many play.", type=t.NUMBER),
    Entry("setting", "seed", "seed: a number", "Decides every shuffle.", type=t.NUMBER),
)


def completions(cursor: Cursor, source: Source, glossary: Glossary | None) -> list[Entry]:
    """Without a game, as in a new file, there is only `use` to offer."""
    if cursor.names_a_module:
        return _files(cursor.word, source.path) if cursor.quoted else _modules()
    if glossary is None:
        return [] if cursor.before or cursor.openers or cursor.quoted else keywords("use", "game")
    likeliest: dict[str, Entry] = {}
    for entry in _Completions(cursor, source, glossary).all():
        likeliest.setdefault(entry.name, entry)
    return list(likeliest.values())


def as_typed(entry: Entry, cursor: Cursor) -> str:
    """What takes the place of the word at the cursor."""
    if cursor.quoted:
        return quoted(entry.name)[1 : -1 if cursor.closed else None]
    return quoted(entry.name) if entry.sort == "component" else entry.name


def _explained(fields: Mapping[str, str]) -> list[Entry]:
    return [Entry("field", name, name, meaning) for name, meaning in fields.items()]


def _modules() -> list[Entry]:
    return [Entry("module", name, f"use {name}") for name in files.shipped_modules()]


def _files(typed: str, user: Path | None) -> list[Entry]:
    if user is None or "\0" in typed:
        return []
    folder = re.sub(r"[^/\\]*$", "", typed)
    names = files.usable_in(files.named(user.parent, folder))
    return [Entry("file", folder + name) for name in names if folder or name != user.name]


@frozen
class _Completions:
    cursor: Cursor
    source: Source
    glossary: Glossary

    @property
    def block(self) -> tuple[str, str]:
        """The sort and the name of the top-level block that the cursor is in."""
        header = (*self.cursor.openers, self.cursor.before)[0]
        found = re.match(rf"(?:change\s+)?({NAME})\s*({LETTER}*)", header)
        return (found[1], found[2]) if found else ("", "")

    @property
    def formulas(self) -> Formulas:
        sort, name = self.block
        kind = name if sort == "kind" else sort
        kinds = (kind,) if kind in self.glossary.rules.kinds else ()
        return Formulas(self.cursor, self.source, self.glossary, kinds)

    def all(self) -> list[Entry]:
        depth, (sort, _) = len(self.cursor.openers), self.block
        if depth == 0:
            return self._top_level()
        if sort == "scenario":
            return self._scenario()
        if depth == 1 and sort == "icon" and "icon" not in self.glossary.rules.kinds:
            return self._icon()
        if self.cursor.quoted and _IN_A_SENTENCE.match(self.cursor.before):
            return []
        if depth == 1 and sort not in ("step", *ITEMS):
            return self._body()
        effects = self.formulas.effects(self.cursor.before)
        is_a_new_line = not (self.cursor.before or self.cursor.quoted)
        if is_a_new_line and re.match(r"(?:change\s+)?(?:step|action)\s", self.cursor.openers[-1]):
            return [*effects, *_explained(narration.NEWS)]
        return effects

    def _top_level(self) -> list[Entry]:
        before, glossary = self.cursor.before, self.glossary
        match before.split():
            case [] if not self.cursor.quoted:
                rules = [word for word in ITEMS if word != "per"]
                return [*glossary.of("kind"), *keywords(*BLOCKS, "icon", FIGURE, "remove", *rules)]
            case ["change" | "remove"]:
                return [*glossary.of("kind"), *keywords(*DECLARATIONS, "action")]
            case ["change" | "remove", sort] if sort in glossary.rules.kinds:
                return glossary.components([sort])
            case ["change" | "remove", sort]:
                return glossary.of(sort)
            case ["icon", sort] if sort in glossary.rules.kinds:
                return glossary.components([sort])
            case ["icon", *_] if not self.cursor.quoted:
                return glossary.of(*_WITH_ICONS)
            case ["group", _, "=", *_]:
                return glossary.of("tag", "group", "word")
            case [first, *_] if first in ITEMS:
                return self._rule(before)
            case _:
                return self.formulas.value(before) if "=" in before else []

    def _body(self) -> list[Entry]:
        """Directly between the braces of a component or of a declaration."""
        before, (sort, _) = self.cursor.before, self.block
        item = re.sub(r"^remove\s+", "", before)
        if item.partition(" ")[0] in ITEMS:
            return self._rule(item)
        fields = self._fields(sort)
        if before and not item:
            return keywords(*RULES)
        if not item:
            return [] if self.cursor.quoted else self._items(fields)
        # Several fields may share a line.
        written = re.fullmatch(rf"(?:.*,\s*)?({NAME})\s*:(.*)", item)
        if written is None:
            return []
        if (sort, written[1]) == ("game", "counted_in"):
            return self.glossary.of("step")
        field = next((each for each in fields if each.name == written[1]), None)
        values = self._value(field, written[2])
        if not self._may_start_a_field(written[2]):
            return values
        is_single = field and field.type and not field.type.item and field.type != t.EFFECTS
        return [*([] if is_single else values), *self._not_given(fields)]

    def _may_start_a_field(self, value: str) -> bool:
        """After a comma, in a body that is written on one line."""
        line, _ = self.source.excerpt(self.cursor.start)
        is_after_a_comma = value.rstrip().endswith(",") and not last_effect(value)
        return is_after_a_comma and "{" in line and not self.cursor.quoted

    def _icon(self) -> list[Entry]:
        in_quotes = self.cursor.quoted
        if field := re.search(r"(\w+)\s*:\s*$", self.cursor.before):
            known = {"shape": icons.shapes(), "frame": icons.shapes(), "amount": icons.AMOUNTS}
            return [Entry("word", x if in_quotes else f'"{x}"') for x in known.get(field[1], ())]
        return [] if in_quotes else self._items([Entry("field", name) for name in icons.FIELDS])

    def _fields(self, sort: str) -> list[Entry]:
        if sort in self.glossary.rules.kinds:
            return [*self.glossary.fields([sort]), *self.glossary.common_fields()]
        if sort == FIGURE:
            return [Entry("field", name) for name in figures.FIELDS]
        # The fields that the game's other declarations of this sort have.
        others = [
            Entry("field", item.name.text)
            for other in self.glossary.rules.definitions.values()
            if isinstance(other, s.Definition) and other.sort.text == sort
            for item in other.items
            if isinstance(item, s.Field)
        ]
        return [*_explained(_NARRATED.get(sort, {})), *others]

    def _items(self, fields: list[Entry]) -> list[Entry]:
        sort, _ = self.block
        has_rules = sort == "kind" or sort in self.glossary.rules.kinds
        removal = ["remove"] if self.cursor.openers[0].startswith("change") else []
        return [*self._not_given(fields), *(keywords(*ITEMS, *removal) if has_rules else [])]

    def _not_given(self, fields: list[Entry]) -> list[Entry]:
        cursor, text = self.cursor, self.source.text
        rest = re.split(r"\n(?=\}|\S.*\{)", text[cursor.end :], maxsplit=1)[0]
        others = re.sub(f"{TEXT}|#.*", "", text[cursor.block : cursor.start] + rest)
        given = set(re.findall(rf"(?m)(?:^|[{{,])[ \t]*({NAME})[ \t]*:", others))
        return [field for field in fields if field.name not in given]

    def _value(self, field: Entry | None, written: str) -> list[Entry]:
        type: Type = (field and field.type) or t.UNKNOWN
        if type == t.EFFECTS:
            return self.formulas.effects(written)
        each = type.item or type
        if field and field.name == "tags":
            return self.glossary.of("tag")
        if each.base == "name":
            return self.glossary.components(each.options)
        if (
            each.base == "word"
            and each.options
            and re.fullmatch(rf"(?:\s*{NAME}\s*,)*\s*", written)
        ):
            known = {entry.name: entry for entry in self.glossary.of("kind", "tag")}
            return [known.get(word) or Entry("word", word) for word in each.options]
        return [] if each.base == "text" else self.formulas.value(written)

    def _rule(self, item: str) -> list[Entry]:
        opening, colon, rest = item.partition(":")
        # A modifier's effects follow a `then` that belongs to no `if` of its amount.
        if then := _THEN.fullmatch(item):
            words = re.findall(r"\w+", then["amount"])
            if words.count("if") <= words.count("then"):
                return self.formulas.effects(then["effects"])
        if colon:
            return (
                self.formulas.value(rest)
                if item.startswith("adjust")
                else self.formulas.effects(rest)
            )
        if re.fullmatch(r"on\s+", opening):
            return [*self.glossary.of("event", "track"), *keywords("before", "after")]
        if re.fullmatch(r"on\s+(?:before|after)\s+", opening):
            return self.glossary.of("step", "event")
        if re.fullmatch(rf"adjust\s+(?:{NAME}\s*\|\s*)*", opening):
            return [*self.glossary.of("value", "track"), *keywords(ANY_TRACK)]
        if re.fullmatch(r"per\s+", opening):
            return self.formulas.sets()
        if re.search(r"\bonce\s+per\s+$", opening) or re.fullmatch(
            rf"action\s+{NAME}\s*(?:\(.*\))?\s+in\s+", opening
        ):
            return self.glossary.of("step")
        if head := re.fullmatch(
            rf"(?:on|adjust)\s+(?:(?:before|after)\s+)?((?:{LETTER}|\|)+)(?:\([^()]*\))?\s+",
            opening,
        ):
            # Looking at a value cannot use a modifier up.
            values = self.glossary.rules.values if item.startswith("adjust") else ()
            is_of_a_value = any(name in values for name in head[1].split("|"))
            return keywords("if") if is_of_a_value else keywords("if", "once per")
        if _BEFORE_A_NEW_NAME.fullmatch(opening):
            return []
        return self.formulas.value(opening)

    def _scenario(self) -> list[Entry]:
        cursor, glossary = self.cursor, self.glossary
        line, inner = re.sub(r"^refuse\s+", "", cursor.before), cursor.openers[1:]
        seats = [entry for entry in glossary.of("player") if entry.name != "owner"]
        settings = [*_SETTINGS, *glossary.of("setting")]
        if inner and inner[0] != "given":
            return self.formulas.effects(line)
        if not line and not cursor.quoted:
            if inner:
                return [*keywords("put"), *seats, *glossary.of("track")]
            return seats if cursor.before else [*seats, *keywords(*_SCENARIO_LINES), *settings]
        if re.search(r"\buntil\s+$", line):
            return [*glossary.of("step"), *keywords("end")]
        if re.fullmatch(r"P[0-9]+\s*:\s*", line):
            return [*glossary.of("action"), *keywords("choose")]
        if line.startswith(("put", "deal")) and line.endswith("."):
            return [zone for zone in glossary.of("zone") if self.formulas.is_personal(zone)]
        if re.fullmatch(r"deal\s+|put\s.*\sin\s+", line):
            return [*glossary.of("zone"), *seats]
        if re.match(r"put\s|deal\s|P[0-9]+\s*:", line):
            options = [*keywords("none"), *seats, *glossary.of("tag", "word")]
            words = options if line.split()[-1] == "choose" else []
            zones = glossary.of("zone") if line.startswith("P") else []
            return [*glossary.components(), *([] if cursor.quoted else [*words, *zones])]
        if setting := re.fullmatch(rf"({NAME})\s*:\s*", line):
            return self._value(next((e for e in settings if e.name == setting[1]), None), "")
        return (
            self.formulas.effects(line[3:]) if line.startswith("do ") else self.formulas.value(line)
        )
