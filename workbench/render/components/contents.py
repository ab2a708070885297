"""What a face says, and how: each field and rule goes to a corner, to icons or to words."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from attrs import evolve, frozen

from ....dsl.english.lines import Line
from ....dsl.english.own_words import own_text
from ....dsl.ir import nodes as c
from ....dsl.ir import rules as r
from ....dsl.modules.index import is_shipped
from ....dsl.syntax import ast
from ....dsl.translation import face_lines, unplain, untranslated
from .looks import Badge, Look, capitalised
from .pictograms import Row, is_mine

Corner = list[Row | Badge]


@frozen
class Contents:
    corners: list[Corner]
    # Plain values that have no icon, such as "Reach: 2".
    facts: list[str]
    # The other fields and then the rules, each as rows of icons or as a sentence.
    body: list[Row | Line]
    note: str

    @property
    def rows(self) -> list[Row]:
        return [each for each in self.body if not isinstance(each, Line)]

    @property
    def lines(self) -> list[Line]:
        return [each for each in self.body if isinstance(each, Line)]


def contents_of(look: Look) -> Contents:
    """The designer's own words stand for the rules and formulas. Plain values are still shown."""
    component, language = look.component, look.language
    has_text = bool(own_text(look.rules, component))
    made = face_lines(look.rules, evolve(component, text=None), language)
    worded = {line.source: line for line in made if isinstance(line.source, str)}
    names = look.corners()
    corners: list[Corner] = [[] for _ in names]
    fields, plain, shown = dict[str, Sequence[Row | Line]](), dict[str, Badge](), set[str]()
    for name in dict.fromkeys([*look.shown_fields(), *worded]):
        places = [corner for corner, held in zip(corners, names, strict=True) if name in held]
        badge, line = look.badge(name), worded.get(name)
        # Out of its corner, a price would be taken for a gain.
        is_cornered = places or name in _in_any_corner(look.rules)
        is_drawable = not is_cornered or _has_its_own_icon(name, look.rules)
        if badge and places:
            shown.add(name)
            for place in places:
                place += badge.rows or [badge]
        elif badge and badge.rows and is_drawable:
            shown.add(name)
            fields[name] = badge.rows
        elif line and (badge or places or not has_text):
            fields[name] = (is_drawable and look.pictograms.of_field(name)) or [line]
        elif badge:
            plain[name] = badge

    said = list[Row | Line]()
    if has_text:
        for line in face_lines(look.rules, component, language):
            # A band would take an amount away from the sentence that leads up to it.
            is_bound = look.has_effects_on_top and any(isinstance(x, Line) for x in said)
            said += (not is_bound and look.pictograms.of_text(line)) or [line]
    else:
        restating = dict(_restating(look, shown))
        for line in made:
            if not (isinstance(line.source, str) or line.source in restating.values()):
                said += look.pictograms.of_rule(line.source) or [line]
                # The figure of a kind's rule such as `glow +light` is not said twice.
                for name in (line.figures & _amounts_of(line.source)) - set(restating):
                    plain.pop(name, None)
                    fields.pop(name, None)
    facts = [f"{capitalised(each.caption)}: {each.value}" for each in plain.values()]
    contents = Contents(corners, facts, [*chain(*fields.values()), *said], _note(look))
    _ask_for_words(look, contents.lines)
    return contents


def _has_its_own_icon(field: str, rules: r.Rules) -> bool:
    icon = rules.icons.get(field)
    tracks = (each for each in rules.icons.values() if each.sort == "track")
    return bool(icon and icon.is_drawn and all(each.span != icon.span for each in tracks))


@lru_cache(maxsize=8)
def _in_any_corner(rules: r.Rules) -> frozenset[str]:
    """By any kind as it was written, so that a price stays one when a `change` moves it."""
    blocks = (
        x.definition if isinstance(x, ast.Change) else x for f in rules.files for x in f.blocks
    )
    items = (item for x in blocks if isinstance(x, ast.Definition) for item in x.items)
    layouts = (
        item
        for item in items
        if isinstance(item, ast.FieldType) and item.names[0].text == "print_corners"
    )
    texts = (x.text for x in ast.walk(*layouts) if isinstance(x, ast.Text))
    return frozenset(name for text in texts for name in text.split())


def _note(look: Look) -> str:
    """A shipped note is about the sources of the numbers, and goes on the page of rules."""
    note = look.component.fields.get("note")
    if isinstance(note, c.Constant) and not is_shipped(note.span.source):
        return look.language.text(note.value)
    return ""


def _restating(look: Look, shown: set[str]) -> Iterator[tuple[str, r.Rule]]:
    """A kind's first rule such as `glow +self.glow` is what the field on the face means."""
    unexplained = set(shown)
    for rule in look.rules_of_its_kind():
        match rule:
            case r.Trigger(
                bare=True, once=None, effects=(c.Change(target=c.Track(name=name) as track),)
            ) if name in unexplained and is_mine(track.player):
                # An amount alone is gained on arrival, unless the game's rulebook says otherwise.
                is_known = is_shipped(rule.span.source) or look.pictograms.is_arrival(rule.event)
                if is_known and _amounts_of(rule) == {name} and _asks_only_of(rule.condition, name):
                    unexplained.remove(name)
                    yield name, rule
            case _:
                pass


def _asks_only_of(condition: c.Expression | None, field: str) -> bool:
    match condition:
        case c.Builtin(name="!=" | ">", arguments=(c.Field(name=name), c.Constant(value=0))):
            return name == field
        case _:
            return condition is None or isinstance(condition, c.Constant)


def _amounts_of(rule: r.Rule) -> set[str]:
    """The piece's own fields by which a rule moves a track."""
    effects = rule.effects if isinstance(rule, r.Trigger) else ()
    amounts = (effect.amount for effect in effects if isinstance(effect, c.Change))
    return {x.name for x in amounts if isinstance(x, c.Field) and c.is_variable(x.piece, c.SELF)}


def _ask_for_words(look: Look, lines: list[Line]) -> None:
    for line in lines:
        if not line.is_plain:
            look.report.add(unplain(look.component, line))
        elif not line.is_translated:
            look.report.add(untranslated(look.component, line, look.language))
