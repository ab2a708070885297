"""Gathers the definitions of all files, then applies `change` and `remove` to them."""

from collections.abc import Callable, Hashable, Sequence

from attrs import Factory, define, evolve

from ..budget import Budget
from ..diagnostics import Report
from ..source import Source, Span
from ..syntax import ast

Definition = ast.Definition | ast.Action
Key = tuple[str, str]
# These are changed whole. The others are changed a field or a rule at a time.
_WHOLE = ("action", "step", "value", "setting")


def key_of(definition: Definition | ast.Remove) -> Key:
    if isinstance(definition, ast.Action):
        return "action", definition.name.text
    sort = definition.sort.text
    return sort, definition.name.text if definition.name and sort != "game" else ""


def gather(
    blocks: Sequence[ast.Block], sees: Callable[[Source, Source], bool], report: Report
) -> dict[Key, Definition]:
    merger = _Merger(sees, report)
    for block in blocks:
        if isinstance(block, Definition):
            merger.add(block)
    for block in blocks:
        if isinstance(block, ast.Change):
            merger.change(block.definition)
        elif isinstance(block, ast.Remove):
            merger.remove(block)
    return merger.definitions


@define
class _Merger:
    sees: Callable[[Source, Source], bool]
    report: Report
    definitions: dict[Key, Definition] = Factory(dict[Key, Definition])
    changed: dict[tuple[Key, Hashable], Span] = Factory(dict[tuple[Key, Hashable], Span])
    removed: dict[Key, Span] = Factory(dict[Key, Span])
    # Two files that clash are one mistake, in however many places they do.
    compared: set[tuple[Source, Source]] = Factory(set[tuple[Source, Source]])
    budget: Budget = Factory(Budget)

    def add(self, definition: Definition) -> None:
        key = key_of(definition)
        first = self.definitions.setdefault(key, definition)
        if first is not definition:
            self.report.error(
                "duplicate",
                f"there is already {_described(key)}, at {first.span}",
                (definition.name or definition).span,
                "use one game at a time"
                if key[0] == "game"
                else f"rename one, or write `change {key[0]}` to alter the first",
            )

    def remove(self, block: ast.Remove) -> None:
        key = key_of(block)
        if key not in self.removed and self._existing(block):
            del self.definitions[key]
            self.removed[key] = block.span

    def change(self, new: Definition) -> None:
        key = key_of(new)
        old = self._existing(new)
        if old is None:
            return
        if key[0] in _WHOLE:
            self._claim(key, None, (new.name or new).span)
            self.definitions[key] = new
            return
        assert isinstance(old, ast.Definition) and isinstance(new, ast.Definition)
        items = list(old.items)
        self.budget.look_through(len(items), new.span)
        for item in new.items:
            # Two expansions may each give a kind a rule for one event, so those add up.
            if key[0] == "kind" and isinstance(item, ast.Rule):
                items.append(item)
                continue
            # What a kind says of itself is apart from any field that it declares by that name.
            if key[0] == "kind" and isinstance(item, ast.Field):
                self._claim(key, item.name, item.span)
                items = [x for x in items if not (isinstance(x, ast.Field) and x.name == item.name)]
                items.append(item)
                continue
            self._claim(key, _head(item), item.span)
            self._override(items, item, old)
        name = new.name if key[0] == "game" and new.name else old.name
        damaged = old.damaged or new.damaged
        self.definitions[key] = evolve(old, name=name, items=tuple(items), damaged=damaged)

    def _override(self, items: list[ast.Item], new: ast.Item, old: ast.Definition) -> None:
        """Puts `new` where the first item of `old` with its head stood, so that order holds."""
        heads = {_head(new), *self._alternatives(old.sort.text, new)}
        self.budget.spend(len(items), new.span)
        originals = set(map(id, old.items))
        places = [
            place
            for place, item in enumerate(items)
            if id(item) in originals and _head(item) in heads
        ]
        for place in reversed(places):
            del items[place]
        if not isinstance(new, ast.RemoveRule):
            items.insert(places[0] if places else len(items), new)
        elif not places:
            rules = [item.span.text for item in old.items if isinstance(item, ast.Rule)]
            self.budget.write(sum(map(len, rules)))
            self.report.error(
                "unknown-name",
                f"there is no such rule in {_described(key_of(old))}",
                new.span,
                "its rules are:\n" + "\n".join(rules) if rules else "it has no rules",
            )

    def _alternatives(self, sort: str, item: ast.Item) -> list[Hashable]:
        """The fields that `item` excludes: of `a|b`, giving one takes the other away."""
        kind = self.definitions.get(("kind", sort))
        if isinstance(kind, ast.Definition) and isinstance(item, ast.Field):
            declared = [each.names for each in kind.items if isinstance(each, ast.FieldType)]
            self.budget.look_through(len(kind.items) + 5 * sum(map(len, declared)))
            for names in declared:
                if item.name in names:
                    return [("field", name.text) for name in names]
        return []

    def _claim(self, key: Key, head: Hashable, span: Span) -> None:
        earlier = self.changed.get((key, head))
        self.changed[key, head] = span
        if earlier is None or (span.source, earlier.source) in self.compared:
            return
        self.compared.add((span.source, earlier.source))
        if not self.sees(span.source, earlier.source):
            self.report.error(
                "clash",
                f"{span.source.name} and {earlier.source.name} change the same part of "
                f"{_described(key)}, so they cannot be played together",
                span,
                f"the other says `{earlier.text}` at {earlier}\n"
                "leave one out, or let one `use` the other to have the last word",
            )

    def _existing(self, block: Definition | ast.Remove) -> Definition | None:
        key = sort, name = key_of(block)
        if key in self.definitions:
            return self.definitions[key]
        span = (block.name or block).span
        sorts = [known for known, _ in self.definitions]
        names = [known for of, known in self.definitions if of == sort]
        self.budget.compare(name, [*sorts, *(known for _, known in self.definitions)], span)
        if key in self.removed:
            self.report.error("clash", f"{name} was removed at {self.removed[key]}", span)
        elif sort not in sorts and not isinstance(block, ast.Action):
            self.report.unknown(sort, f'there is no kind called "{sort}"', block.sort.span, sorts)
        elif not name and any(names):
            help = f"write its name after `{sort}`"
            self.report.error("syntax", f"this does not say which {sort}", span, help)
        else:
            self.report.unknown(name, f'there is no {sort} called "{name}"', span, names)
        return None


def _described(key: Key) -> str:
    sort, name = key
    return f'the {sort} "{name}"' if name else f"the {sort}"


def _head(item: ast.Item) -> Hashable:
    """What makes an item of a `change` the same as one of the original."""
    match item:
        case ast.Field(name=name) | ast.Counter(name=name):
            return "field", name.text
        case ast.FieldType(names=names):
            return "field", names[0].text
        case ast.Trigger(names=names):
            return "on", item.heard, bool(names) and not item.timing
        case ast.Per(selection=selection):
            return "per", _unordered(selection)
        case ast.Adjust(targets=targets):
            return "adjust", targets[0].text
        case ast.Action(name=name):
            return "action", name.text
        case ast.RemoveRule(form=form, subject=subject):
            return _removed_head(form.text, subject)


def _removed_head(form: str, subject: ast.Expression) -> Hashable:
    if form == "per":
        return form, _unordered(subject)
    if isinstance(subject, ast.Selection):
        return form, " ".join(subject.span.text.split()), False
    name = subject.function if isinstance(subject, ast.Call) else subject
    text = name.text if isinstance(name, ast.Name) else None
    return (form, text, name is not subject) if form == "on" else (form, text)


def _unordered(selection: ast.Expression) -> Hashable:
    if isinstance(selection, ast.Selection):
        return selection.source, frozenset(selection.tags), selection.condition
    return selection
