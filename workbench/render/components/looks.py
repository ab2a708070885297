"""What the rules say that a component shows. A mistake is reported, and a default stands in."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, cast

from attrs import Factory, field, frozen

from ....dsl.diagnostics import Diagnostic, Report, a_or_an, suggestion
from ....dsl.english.own_words import value_text
from ....dsl.ir import nodes as c
from ....dsl.ir.rules import Component, Icon, Rule, Rules
from ....dsl.ir.types import TEXT, WORD, Type
from ....dsl.source import Span
from ....dsl.syntax import ast
from ....dsl.translation import ENGLISH, Language
from .. import geometry
from ..drawing import Bitmap, Outline
from .artwork import read_picture
from .pictograms import Pictograms, Row
from .stamps import Stamps, checked_colour

PLAIN = "#e6e1d5"
_SHAPES = {"rectangle": (63, 88), "hexagon": (50, 50), "circle": (40, 40)}
LEAST_SIZE, _GREATEST_SIZE = 15, 300
_MOST_CELLS = 30
_CORNERS = 4
_BANDS = ("name", "effects")


class Badge(NamedTuple):
    caption: str
    value: str
    # The same in icons, if they can say it.
    rows: list[Row] | None = None

    def __str__(self) -> str:
        return f"{self.caption} {self.value}"


class Lie(NamedTuple):
    """How the drawing of a hex or a large piece lies on a map."""

    # Where in it cell (0, 0) is centred.
    x: float
    y: float
    # By how much it must be turned.
    angle: int
    # Of a cell, across its flat sides.
    size: float


@frozen
class Look:
    rules: Rules
    component: Component
    report: Report
    language: Language = ENGLISH
    # The looks of one run share theirs, so that its key has the icons of them all.
    stamps: Stamps = field(
        default=Factory(lambda x: Stamps(x.rules, x.report, x.language), takes_self=True)
    )

    @cached_property
    def pictograms(self) -> Pictograms:
        return Pictograms(self.rules, self.component, self.language)

    @property
    def name(self) -> str:
        return self.language.name(self.component.name)

    @property
    def has_effects_on_top(self) -> bool:
        # The field came after the first release, so a user's word may have moved it aside.
        name = "print_band"
        name = name if name in self._fields else self.rules.vocabulary.spelling(name)
        written = self.component.printed(name) if self._fields.get(name) == TEXT else None
        written = str(written or "name")
        if written not in _BANDS:
            self._warn(name, f'a band cannot show "{written}"', suggestion(written, _BANDS))
        return written == "effects" and self.shape == "rectangle"

    @property
    def shape(self) -> str:
        """A rectangle, a hexagon, a circle, or several cells."""
        if self.component.printed("covers"):
            return "cells"
        written = next(iter(self._items("print_shape", str)), "rectangle")
        if written not in _SHAPES:
            self._error("print_shape", f'"{written}" is no shape', suggestion(written, _SHAPES))
        return written if written in _SHAPES else "rectangle"

    def size(self) -> tuple[float, float]:
        """Of a piece of several cells, that of one."""
        return self._size("hexagon" if self.shape == "cells" else self.shape)

    def outline(self) -> Outline:
        shape, (width, height) = self.shape, self.size()
        if shape == "rectangle":
            return geometry.rectangle(width, height)
        if shape == "circle":
            return geometry.ellipse(width, height)
        covers, notches = self._cells()
        if not covers:
            return geometry.at_origin(geometry.hexes([(0, 0)], width))
        return geometry.at_origin(geometry.large_piece(covers, notches, width)[0])

    def lie(self) -> Lie:
        size, (covers, notches) = self._size("hexagon")[0], self._cells()
        outline, angle = geometry.hexes([(0, 0)], size), 0
        if covers:
            outline, angle = geometry.large_piece(covers, notches, size)
        box = geometry.bounds(outline)
        return Lie(-box.left, -box.top, angle, size)

    def notches(self, inset: float) -> Outline:
        """The sides of its outline at which neighbours touch it, if only some do."""
        covers, notches = self._cells() if self.shape == "cells" else ([], [])
        if not (covers and notches):
            return ()
        size = self._size("hexagon")[0]
        outline, angle = geometry.large_piece(covers, notches, size)
        sides = geometry.turned(geometry.shared_sides(covers, notches, size, inset), -angle)
        box = geometry.bounds(outline)
        return geometry.moved(sides, -box.left, -box.top)

    def tags(self) -> list[str]:
        return [name for name in self.rules.tags if name in self.component.tags]

    def tags_and_kind(self) -> list[str]:
        """Its tags, so that it reads without colour; and its kind, if it has no colour."""
        return [*([] if self.colours_of(self.tags()) else [self.component.kind]), *self.tags()]

    def type_line(self) -> tuple[list[Icon], list[str]]:
        """Those of them that have icons, with its own icon; and the others in words."""
        icons, words = self.icons_and_words(self.tags_and_kind())
        emblem = self.rules.emblems.get(self.component.name)
        return icons + ([emblem] if emblem and emblem.is_drawn else []), words

    def icons_and_words(self, tags: Iterable[str]) -> tuple[list[Icon], list[str]]:
        found = {tag: self.rules.drawn_icon(tag) for tag in tags}
        icons = [icon for icon in found.values() if icon and icon.sort != "kind"]
        return icons, [self.language.word(tag) for tag, icon in found.items() if icon not in icons]

    def paints(self) -> list[str]:
        """Its colours, or in print that of its kind's icon."""
        icon, colours = self.rules.icons.get(self.component.kind), self.colours()
        colour = icon and self.stamps.colour_of(icon)
        return [colour] if colour and colours == [PLAIN] else colours

    def colours(self) -> list[str]:
        """Those of its tags; failing that, of a tag that one of its fields names."""
        words = (name for name, type in self._fields.items() if type.base == "word")
        named = [str(self.component.printed(name)) for name in words]
        return self.colours_of(self.tags()) or self.colours_of(named)[:1] or [PLAIN]

    def colours_of(self, words: list[str]) -> list[str]:
        tags = (self.rules.tags[word] for word in words if word in self.rules.tags)
        colours = (checked_colour(tag.colour, tag.name, tag.span, self.report) for tag in tags)
        return list(filter(None, colours))

    def corners(self) -> list[list[str]]:
        """The fields of each corner."""
        corners, fields = [x.split() for x in self._items("print_corners", str, True)], self._fields
        if len(corners) > _CORNERS:
            self._warn("print_corners", f"a face has {_CORNERS} corners", "the rest are text")
        for name in (name for names in corners for name in names if name not in fields):
            message = f'{a_or_an(self.component.kind)} has no field "{name}"'
            self._warn("print_corners", message, suggestion(name, fields))
        return corners[:_CORNERS]

    def shown_fields(self) -> list[str]:
        """Those that say what it does, not how it is printed."""
        return [
            name
            for name in self._fields
            if name in self.component.fields and not is_about_looks(name, self.rules)
        ]

    def badge(self, name: str) -> Badge | None:
        """A plain value. A zero or a yes is worth showing only where the designer wrote it."""
        held = self.component.fields.get(name)
        if not isinstance(held, c.Constant):
            return None
        is_given = any(isinstance(x, ast.Field) and x.name.text == name for x in self._written)
        is_zero = type(held.value) is int and is_given and held.span.text != "none"
        if not (held.value or is_zero) or (held.value is True and not is_given):
            return None
        value = value_text(held.value, held.type, self.language)
        return Badge(self.language.word(name), value, self.pictograms.of_field(name))

    def rules_of_its_kind(self) -> list[Rule]:
        own = {item.span for item in self._written}
        return [rule for rule in self.component.rules if rule.span not in own]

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
                badges += filter(None, [self.badge(name)])
            elif name in self.rules.tags:
                tags += [name] if name in self.component.tags else []
            elif named := next((one for one in self.rules.components if one.name == name), None):
                shown = named
            elif colon:
                badges.append(self._fixed_badge(caption.strip(), value.strip()))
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

    def _fixed_badge(self, caption: str, value: str) -> Badge:
        """It must pass for the back of a piece whose field holds that value."""
        rows = self.pictograms.of_value(caption, value, WORD)
        return Badge(self.language.word(caption), self.language.word(value), rows)

    def _cells(self) -> tuple[list[geometry.Cell], list[geometry.Cell]]:
        covers, notches = (self._items(name, tuple) for name in ("covers", "notches"))
        if any(abs(n - m) > _MOST_CELLS for at in covers for n, m in zip(at, covers[0][:2])):  # noqa: B905
            self._error("covers", "this piece is too large to draw", None)
            return [], []
        return covers, notches

    def _size(self, shape: str) -> tuple[float, float]:
        sizes = self._items("print_size", int)
        most = 1 if shape == "hexagon" else 2
        if len(sizes) > most:
            form = "one number, across its flat sides" if most == 1 else "a width and a height"
            self._error("print_size", f"the size of a {shape} is {form}", None)
        elif not all(LEAST_SIZE <= size <= _GREATEST_SIZE for size in sizes):
            message = f"sizes go from {LEAST_SIZE} to {_GREATEST_SIZE}"
            self._error("print_size", message, "they are in millimetres")
        elif sizes:
            return sizes[0], sizes[-1]
        return _SHAPES[shape]

    def _items(self, name: str, type: type, with_blanks: bool = False) -> list[Any]:
        """A field's values, whether it was declared as one or as a list."""
        if name not in self.component.fields:
            return []
        value = self.component.printed(name)
        items = list(cast(tuple[object, ...], value)) if isinstance(value, tuple) else [value]
        if all(isinstance(item, type) for item in items):
            return [item for item in items if item != "" or with_blanks]
        wanted = {int: "numbers", str: "text"}.get(type, "cells")
        self._error(name, f'"{name}" takes {wanted}, written out and not worked out', None)
        return []

    def _span(self, name: str) -> Span:
        held = self.component.fields.get(name)
        return held.span if isinstance(held, c.Expression) else self.component.span

    def _error(self, name: str, message: str, help: str | None) -> None:
        self.report.error("bad-layout", message, self._span(name), help)

    def _warn(self, name: str, message: str, help: str | None) -> None:
        self.report.add(Diagnostic("bad-layout", message, self._span(name), help, "warning"))


def is_about_looks(field: str, rules: Rules) -> bool:
    is_layout = rules.vocabulary.original(field).startswith("print_")
    return is_layout or field in ("picture", "covers", "notches")


def capitalised(text: str) -> str:
    """The rest keeps its capitals, as a German noun must."""
    return text[:1].upper() + text[1:]
