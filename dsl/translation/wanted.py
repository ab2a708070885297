"""All that there is to translate in a game."""

from collections.abc import Iterator

from attrs import frozen

from ..english import describe, meaning, nouns, rule_line, word_line
from ..english.component import made_lines
from ..english.lines import Line
from ..english.own_words import own_text
from ..english.readings import items_of, remark_on
from ..ir import nodes as c
from ..ir import rules as r
from ..ir.narration import GAP
from ..modules.index import is_shipped
from ..source import Span
from ..syntax import ast as s
from .entries import ACTION, NAME, PHRASE, TEXT, WORD

# Their values are never shown under their names.
_UNSHOWN_FIELDS = ("print_", "picture", "covers", "notches")


@frozen
class Wanted:
    what: str
    english: str
    # Whose it is, as `lantern "Ember"` or `track glow`, and where that is written.
    where: str
    span: Span
    # Of a `text:`, what the rules say.
    rules: str = ""
    # Whether any component's face or its key may need it, and not only the whole game's table.
    is_general: bool = False


def wanted(rules: r.Rules) -> list[Wanted]:
    found = [*_titles(rules), *_of_components(rules), *_of_words(rules), *_of_own_rules(rules)]
    found += _of_narration(rules)
    return [each for each in found if each.english]


def _titles(rules: r.Rules) -> Iterator[Wanted]:
    yield Wanted(NAME, rules.name, "game", rules.span, is_general=True)
    for each in rules.expansions:
        where = f'expansion "{each.name}"'
        yield Wanted(NAME, each.name, where, each.span, is_general=True)
        yield Wanted(TEXT, each.note, where, each.span)
        if " " in each.version:
            yield Wanted(TEXT, each.version, where, each.span, is_general=True)
    for figure in rules.figures:
        for text in (figure.title, meaning(figure.span)):
            yield Wanted(TEXT, text, f'figure "{figure.title}"', figure.span)


def _of_narration(rules: r.Rules) -> Iterator[Wanted]:
    narration = rules.narration
    for saying in narration.sayings():
        for sentence in saying.sentences():
            if GAP.sub("", sentence.text.value):
                yield Wanted(TEXT, sentence.text.value, "news", sentence.text.span)
    for word in narration.score_sheet:
        yield Wanted(TEXT, nouns.of_a_row(rules, word), "score sheet", rules.span)
    for node in c.walk(*rules.bodies()):
        if isinstance(node, c.Choose | c.ChooseAction):
            yield Wanted(TEXT, remark_on(node.span), "choose", node.span)
        elif isinstance(node, c.Do) and node.name == "end":
            yield Wanted(TEXT, remark_on(node.span), "end", node.span)


def _of_components(rules: r.Rules) -> Iterator[Wanted]:
    for component in rules.components:
        where, text = f'{component.kind} "{component.name}"', own_text(rules, component)
        yield Wanted(NAME, component.name, where, component.span)
        if text and component.text:
            says = " ".join(describe(rules, component))
            yield Wanted(TEXT, text, where, component.text.span, says)
        for line in made_lines(rules, component):
            if isinstance(line.source, str):
                held = component.fields[line.source]
                # Beside a text, a face keeps its plain values and the formulas of its corners.
                is_number = isinstance(held, c.Expression) and held.type.base == "number"
                if not text or is_number or isinstance(held, c.Constant):
                    yield Wanted(PHRASE, line.text, where, _span_of(held, component))
            elif not text:
                span = component.span if is_shipped(line.source.span.source) else line.source.span
                yield Wanted(PHRASE, line.text, where, span)
        if isinstance(note := component.fields.get("note"), c.Constant):
            yield Wanted(TEXT, note.value, where, note.span)


def _span_of(held: c.Expression | c.Effects, component: r.Component) -> Span:
    return (next(iter(held), component) if isinstance(held, tuple) else held).span


def _of_words(rules: r.Rules) -> Iterator[Wanted]:
    for sort, name, span in _declared(rules):
        where, icon = f"{sort} {name}", rules.icons.get(name)
        is_in_the_key = bool(icon and icon.is_drawn and not icon.means)
        # Of a published game's values and events, players meet only those with an icon.
        if sort in ("value", "event", "group") and is_shipped(span.source) and not is_in_the_key:
            continue
        is_general = sort not in ("step", "action", "zone", "setting") or is_in_the_key
        yield Wanted(ACTION if sort == "action" else WORD, name, where, span, is_general=is_general)
        is_explained = is_in_the_key or not is_shipped(span.source)
        if sort not in ("field", "word") or (sort == "field" and is_explained):
            yield Wanted(TEXT, meaning(span), where, span, is_general=is_in_the_key)
    for icon in (*rules.icons.values(), *rules.emblems.values()):
        yield Wanted(TEXT, icon.means, f"icon {icon.name}", icon.span, is_general=True)


def _declared(rules: r.Rules) -> Iterator[tuple[str, str, Span]]:
    """The sort, the name and the place of each word."""
    shown = {name: track for name, track in rules.tracks.items() if track.shown}
    events = {name: event for name, event in rules.events.items() if not event.is_hook}
    for sort, words in (
        ("kind", rules.kinds), ("tag", rules.tags), ("track", shown), ("zone", rules.zones),
        ("setting", rules.settings), ("step", rules.steps), ("value", rules.values),
        ("event", events),
    ):  # fmt: skip
        yield from ((sort, name, each.span) for name, each in words.items())
    for rule in rules.all_rules():
        if isinstance(rule, r.Action):
            yield "action", rule.name, rule.span
    blocks = [block for file in rules.files for block in file.blocks]
    items = (item for sort, name in rules.definitions for item in items_of(rules, sort, name))
    for node in (*blocks, *items):
        match node:
            case s.Group():
                yield "group", node.name.text, node.span
                yield from _plain_words(node, rules)
            case s.Counter():
                yield "counter", node.name.text, node.span
            case s.FieldType():
                names = (x.text for x in node.names if not x.text.startswith(_UNSHOWN_FIELDS))
                yield from (("field", name, node.span) for name in names)
                yield from _plain_words(node, rules)
            case _:
                pass


def _plain_words(node: s.Group | s.FieldType, rules: r.Rules) -> Iterator[tuple[str, str, Span]]:
    """The members of a group or a `one of`."""
    lists = (each for each in s.walk(node) if isinstance(each, s.Group | s.OneOf))
    for word in (word for each in lists for word in each.words):
        if word.text in rules.vocabulary.words and not rules.vocabulary.is_tag(word.text):
            yield "word", word.text, word.span


def _of_own_rules(rules: r.Rules) -> Iterator[Wanted]:
    """What the page of rules says of those that stand on no component."""
    shipped = (name for name, kind in rules.kinds.items() if is_shipped(kind.span.source))
    of_kinds = {item.span for kind in shipped for item in items_of(rules, "kind", kind)}
    for rule in (*rules.rules, *(x for x in rules.all_rules() if x.span in of_kinds)):
        if not is_shipped(rule.span.source):
            where = rule.span.text.partition(":")[0].partition("{")[0].strip()
            yield Wanted(TEXT, meaning(rule.span), where, rule.span)
            yield from _made(rule_line(rules, rule), where, rule.span)
    starts = [
        *(("track", x.name, x.start) for x in rules.tracks.values() if x.shown),
        *(("setting", x.name, x.default) for x in rules.settings.values()),
    ]
    words = [
        *(("step", x) for x in rules.steps.values()),
        *(("value", x) for x in rules.values.values()),
        *((sort, r.as_a_word(x, x.span, name)) for sort, name, x in starts),
        *(("field", each) for each in _defaults(rules)),
    ]
    for sort, word in words:
        if not is_shipped(word.span.source):
            yield from _made(word_line(rules, word), f"{sort} {word.name}", word.span)


def _defaults(rules: r.Rules) -> Iterator[r.Value | r.Step]:
    """Those of a kind's fields that are on no face."""
    for kind in rules.kinds.values():
        for name, held in kind.defaults.items():
            is_on_faces = isinstance(held, c.Constant) and not is_shipped(kind.span.source)
            if held and not is_on_faces and not name.startswith(_UNSHOWN_FIELDS):
                span = (held[0] if isinstance(held, tuple) else held).span
                yield r.as_a_word(held, span, name)


def _made(line: Line, where: str, span: Span) -> Iterator[Wanted]:
    """On that page, a comment stands for a sentence that is not plain."""
    if line.is_plain or not meaning(span):
        yield Wanted(PHRASE, line.text, where, span)
