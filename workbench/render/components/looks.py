"""What the rules say that a component shows. A mistake is reported, and a default stands in."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeGuard, cast

from attrs import frozen
from PIL import ImageColor

from ....dsl.diagnostics import Diagnostic, Report, a_or_an, suggestion
from ....dsl.english import printed_fields
from ....dsl.ir import nodes as c
from ....dsl.ir.rules import Component, Rules, Tag, Trigger
from ....dsl.ir.types import Type
from ....dsl.source import Span
from ....dsl.syntax import ast
from .. import geometry
from ..drawing import Bitmap, Outline
from .artwork import read_picture

PLAIN = "#e6e1d5"
_SHAPES = {"rectangle": (63, 88), "hexagon": (50, 50), "circle": (40, 40)}
_LEAST_SIZE, _GREATEST_SIZE = 15, 300
_MOST_CELLS = 30
_CORNERS = 4


class Badge(NamedTuple):
    caption: str
    value: str

    def __str__(self) -> str:
        return f"{self.caption} {self.value}"


@frozen
class Look:
    rules: Rules
    component: Component
    report: Report

    @property
    def shape(self) -> str:
        """A rectangle, a hexagon, a circle, or several cells."""
        if self.component.printed("covers"):
            return "cells"
        written = next(iter(self._items("print_shape", str)), "rectangle")
        if written not in _SHAPES:
            self._error("print_shape", f'"{written}" is no shape', suggestion(written, _SHAPES))
        return written if written in _SHAPES else "rectangle"

    def outline(self) -> Outline:
        shape = self.shape
        width, height = self._size("hexagon" if shape == "cells" else shape)
        if shape == "rectangle":
            return geometry.rectangle(width, height)
        if shape == "circle":
            return geometry.ellipse(width, height)
        covers, notches = (self._items(name, tuple) for name in ("covers", "notches"))
        if any(abs(n - m) > _MOST_CELLS for at in covers for n, m in zip(at, covers[0][:2])):  # noqa: B905
            self._error("covers", "this piece is too large to draw", None)
            covers = []
        if not covers:
            return geometry.at_origin(geometry.hexes([(0, 0)], width))
        return geometry.at_origin(geometry.large_piece(covers, notches, width)[0])

    def tags(self) -> list[str]:
        return [name for name in self.rules.tags if name in self.component.tags]

    def type_line(self) -> str:
        """Its tags in words, so that it reads without colour; and its kind, if it has no colour."""
        kind = [] if self.colours_of(self.tags()) else [self.component.kind]
        return ", ".join(map(spoken, [*kind, *self.tags()]))

    def colours(self) -> list[str]:
        """Those of its tags; failing that, of a tag that one of its fields names."""
        words = (name for name, type in self._fields.items() if type.base == "word")
        named = [str(self.component.printed(name)) for name in words]
        return self.colours_of(self.tags()) or self.colours_of(named)[:1] or [PLAIN]

    def colours_of(self, words: list[str]) -> list[str]:
        tags = (self.rules.tags[word] for word in words if word in self.rules.tags)
        return [colour for tag in tags if (colour := self._colour(tag))]

    def corners(self) -> list[Badge | None]:
        """A field with nothing to say leaves its corner empty, so that the others stay put."""
        names, fields = self._items("print_corners", str), self._fields
        if len(names) > _CORNERS:
            self._warn("print_corners", f"a face has {_CORNERS} corners", "the rest are text")
        for name in names:
            if name not in fields:
                message = f'{a_or_an(self.component.kind)} has no field "{name}"'
                self._warn("print_corners", message, suggestion(name, fields))
        return [self._badge(name) for name in names[:_CORNERS]]

    def facts(self) -> list[str]:
        """The plain values, its kind's defaults among them, that no corner or sentence shows."""
        given = {item.name.text for item in self._written if isinstance(item, ast.Field)}
        texts = printed_fields(self.rules, self.component) | {
            name: in_words(self.component.printed(name))
            for name, type in self._fields.items()
            if name not in given and type.base != "truth"
        }
        said = {*self._items("print_corners", str)[:_CORNERS], *self._worded_by_its_kind()}
        return [
            f"{spoken(name).capitalize()}: {text}"
            for name, text in texts.items()
            if name not in said and self._is_shown(name) and self._badge(name)
        ]

    def picture(self) -> Bitmap | None:
        held = self.component.fields.get("picture")
        if isinstance(held, c.Constant) and held.type.base == "text" and held.value:
            return read_picture(held.value, held.span, self.report)
        return None

    def back(self) -> tuple[Component | None, list[Badge], list[str]]:
        """The component that its back shows, and the fields and the tags that it gives away."""
        shown, badges, tags = None, list[Badge](), list[str]()
        for name in self._items("print_back", str):
            caption, colon, value = name.partition(":")
            if name in self._fields:
                badges += filter(None, [self._badge(name)])
            elif name in self.rules.tags:
                tags += [name] if name in self.component.tags else []
            elif named := next((one for one in self.rules.components if one.name == name), None):
                shown = named
            elif colon:
                badges.append(Badge(caption.strip(), value.strip()))
            else:
                known = [*self._fields, *self.rules.tags, *(o.name for o in self.rules.components)]
                message = f'there is no field, tag or component called "{name}"'
                self._warn("print_back", message, suggestion(name, known))
        return shown, badges[:_CORNERS], tags

    @property
    def _fields(self) -> Mapping[str, Type]:
        return self.rules.kinds[self.component.kind].fields

    @property
    def _written(self) -> tuple[ast.Item, ...]:
        definition = self.rules.definitions[self.component.kind, self.component.name]
        return definition.items if isinstance(definition, ast.Definition) else ()

    def _worded_by_its_kind(self) -> Iterator[str]:
        """A kind's rule such as `glow +light` is put into English with the figure in it."""
        own = {item.span for item in self._written}
        for rule in self.component.rules:
            if isinstance(rule, Trigger) and rule.span not in own and not rule.condition:
                amounts = (effect.amount for effect in rule.effects if isinstance(effect, c.Change))
                yield from (amount.name for amount in amounts if _is_own_field(amount))

    def _is_shown(self, name: str) -> bool:
        is_layout = name.startswith("print_") or name in ("picture", "covers", "notches")
        return name in self._fields and not is_layout

    def _badge(self, name: str) -> Badge | None:
        value = self.component.printed(name)
        # A zero is worth showing only where the designer wrote it.
        is_zero = type(value) is int and name in printed_fields(self.rules, self.component)
        return Badge(spoken(name), in_words(value)) if value or is_zero else None

    def _size(self, shape: str) -> tuple[float, float]:
        sizes = self._items("print_size", int)
        most = 1 if shape == "hexagon" else 2
        if len(sizes) > most:
            form = "one number, across its flat sides" if most == 1 else "a width and a height"
            self._error("print_size", f"the size of a {shape} is {form}", None)
        elif not all(_LEAST_SIZE <= size <= _GREATEST_SIZE for size in sizes):
            message = f"sizes go from {_LEAST_SIZE} to {_GREATEST_SIZE}"
            self._error("print_size", message, "they are in millimetres")
        elif sizes:
            return sizes[0], sizes[-1]
        return _SHAPES[shape]

    def _items(self, name: str, type: type) -> list[Any]:
        """A field's values, whether it was declared as one or as a list."""
        if name not in self.component.fields:
            return []
        value = self.component.printed(name)
        items = list(cast(tuple[object, ...], value)) if isinstance(value, tuple) else [value]
        if all(isinstance(item, type) for item in items):
            return [item for item in items if item != ""]
        wanted = {int: "numbers", str: "text"}.get(type, "cells")
        self._error(name, f'"{name}" takes {wanted}, written out and not worked out', None)
        return []

    def _colour(self, tag: Tag) -> str | None:
        if not tag.colour:
            return None
        try:
            return "#" + bytes(ImageColor.getrgb(tag.colour.strip())[:3]).hex()
        except ValueError:
            message = f'"{tag.colour}" is no colour, so {tag.name} is printed without one'
            help = 'write a colour as "#6aae5c", or by a name such as "teal"'
            self.report.add(Diagnostic("bad-colour", message, tag.span, help, "warning"))
            return None

    def _span(self, name: str) -> Span:
        held = self.component.fields.get(name)
        return held.span if isinstance(held, c.Expression) else self.component.span

    def _error(self, name: str, message: str, help: str | None) -> None:
        self.report.error("bad-layout", message, self._span(name), help)

    def _warn(self, name: str, message: str, help: str | None) -> None:
        self.report.add(Diagnostic("bad-layout", message, self._span(name), help, "warning"))


def _is_own_field(node: c.Node) -> TypeGuard[c.Field]:
    piece = node.piece if isinstance(node, c.Field) else None
    return isinstance(piece, c.Local) and piece.variable is c.SELF


def spoken(word: str) -> str:
    return word.replace("_", " ")


def in_words(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(map(in_words, cast(list[object], value)))
    return ("yes" if value else "no") if isinstance(value, bool) else spoken(str(value))
