"""The key to the icons that were printed."""

from collections.abc import Iterator
from typing import NamedTuple

from ....dsl.diagnostics import Diagnostic
from ....dsl.english import meaning
from ....dsl.ir.rules import Icon, Rules
from ....dsl.source import Span
from ....dsl.syntax import ast
from ..drawing import Drawing
from .looks import capitalised
from .pictograms import Glyph, Operator
from .stamps import Stamps

_MOST_LETTERS = 400


class Explained(NamedTuple):
    # In ems.
    drawing: Drawing
    text: str


def legend_of(stamps: Stamps) -> list[Explained]:
    """The game's icons in written order, then the language's signs, then components' own."""
    rules, used = stamps.rules, list(stamps.used)
    icons = [
        *(icon for icon in rules.icons.values() if icon in used),
        *(sign for sign in used if isinstance(sign, Operator) or sign.sort == "sign"),
        *(icon for icon in rules.emblems.values() if icon in used),
    ]
    _warn_of_twins([x for x in icons if isinstance(x, Icon)], stamps)
    entries: dict[object, Explained] = {}
    for each in icons:
        if isinstance(each, Operator):
            entries[each] = Explained(stamps.sign(each), each.means)
        else:
            drawing, text = stamps.sign(Glyph(each)), _short(_said(each, stamps), each, stamps)
            entries.setdefault((_figure(each), text), Explained(drawing, text))
    return list(entries.values())


def _short(text: str, icon: Icon, stamps: Stamps) -> str:
    if len(text) <= _MOST_LETTERS:
        return text
    message = f'what the key says of "{icon.name}" is too long, and is cut short'
    help = f'give its icon a line means: "...", of up to {_MOST_LETTERS} letters'
    stamps.report.warn("does-not-fit", message, icon.span, help)
    return text[:_MOST_LETTERS] + "\N{HORIZONTAL ELLIPSIS}"


def _said(icon: Icon, stamps: Stamps) -> str:
    title = stamps.title(icon)
    if icon.sort == "sign" or icon.means:
        return title if icon.sort == "sign" else stamps.language.text(icon.means)
    title = capitalised(title)
    meant = next((meaning(x) for x in _declarations(icon, stamps.rules) if meaning(x)), "")
    return f"{title}: {stamps.language.text(meant)}" if meant else title


def _declarations(icon: Icon, rules: Rules) -> Iterator[Span]:
    if icon.sort == "tag":
        yield rules.tags[icon.name].span
    elif written := rules.definitions.get((icon.sort, icon.name)):
        yield written.span
    elif icon.sort in ("field", "counter"):
        for node in ast.walk(*(block for file in rules.files for block in file.blocks)):
            match node:
                case ast.FieldType(names=names) if icon.name in (name.text for name in names):
                    yield node.span
                case ast.Counter(name=name) if name.text == icon.name:
                    yield node.span
                case _:
                    pass


def _figure(icon: Icon) -> tuple[object, ...]:
    """What is left of it in grey."""
    picture = icon.picture and (icon.picture.span.source.path, icon.picture.value)
    return icon.shape, icon.frame, picture


def _warn_of_twins(icons: list[Icon], stamps: Stamps) -> None:
    first: dict[object, Icon] = {}
    for icon in icons:
        other = first.setdefault(_figure(icon), icon)
        if other.span != icon.span:
            # The language's own signs have no line to point at.
            icon, other = (other, icon) if icon.sort == "sign" else (icon, other)
            message = f'the icon of "{icon.name}" has the same shape as that of "{other.name}"'
            help = "give it another shape or a frame, so that it can be told apart without colour"
            stamps.report.add(Diagnostic("bad-layout", message, icon.span, help, "warning"))
