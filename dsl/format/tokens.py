"""A file's tokens, comments among them, and where the one layout puts a space between two."""

import re
from bisect import bisect_left

from attrs import define

from ..syntax import ast as s
from ..syntax.keywords import BEFORE_EXPRESSION
from ..syntax.typography import TEXT
from .unparse.blocks import look_like_effects
from .unparse.expressions import ARITHMETIC, is_a_target

_MARKS = r"(){}\[\],:.|+\-*/%=<>!#\""
_TOKEN = re.compile(rf"#.*|{TEXT}|\.\.|[=!<>]=|[^\s{_MARKS}]+|\S")


@define
class Token:
    text: str
    start: int
    # How many line ends lie between it and the token before.
    breaks: int
    space_before: bool = True
    # An `else` that goes on with an expression, not one that starts an effect.
    in_expression: bool = False

    @property
    def is_comment(self) -> bool:
        return self.text.startswith("#")


def tokens_of(file: s.File) -> list[Token]:
    text, tokens, end = file.source.text, list[Token](), 0
    for found in _TOKEN.finditer(text):
        tokens.append(Token(found[0].rstrip(), found.start(), text.count("\n", end, found.start())))
        end = found.end()
    code = [token for token in tokens if not token.is_comment]
    texts = ["", "", *(token.text for token in code)]
    for place, token in enumerate(code):
        token.space_before = _is_spaced(*texts[place : place + 3])
    marker = _Marker(code)
    for node in s.walk(*file.blocks):
        marker.mark(node)
    return tokens


def _is_spaced(earlier: str, before: str, after: str) -> bool:
    if before in ("(", "[", ".", "..", "|") or after in (")", "]", ",", ":", ".", "..", "|"):
        return False
    if after in ("(", "["):
        ends_a_term = re.match(rf'[)\]"]|[^{_MARKS}]', before) is not None
        return not ends_a_term or (before in BEFORE_EXPRESSION and earlier != ".")
    return (before, after) != ("{", "}")


class _Marker:
    """What only the syntax can tell: which operators are signs, and which brackets are cells."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.starts = [token.start for token in tokens]

    def mark(self, node: s.Node) -> None:
        match node:
            case s.Unary(operator="-"):
                self._join(self._at(node.span.start))
            case s.Adjust():
                head = node.condition or node.once or (*node.targets, *node.names)[-1]
                self._join(self._after(head) + 1)
                for effect in node.effects:
                    self._sign(effect)
            case s.Argument() | s.Quota():
                self.tokens[self._at(node.span.start)].space_before = True
            case s.Deal() | s.Roll():
                self.tokens[self._at(node.span.start) + 1].space_before = True
            case s.RemoveRule():
                self.tokens[self._at(node.form.span.end)].space_before = True
            case s.Conditional():
                self.tokens[self._after(node.then)].in_expression = True
            case _:
                for effect in _effects_in(node):
                    self._sign(effect)

    def _sign(self, effect: s.Effect) -> None:
        while isinstance(effect, s.Binary) and effect.operator in ARITHMETIC:
            if is_a_target(effect.left):
                self._join(self._after(effect.left))
            effect = effect.left

    def _at(self, offset: int) -> int:
        return bisect_left(self.starts, offset)

    def _after(self, node: s.Node) -> int:
        """The first token after a node and its brackets."""
        place = self._at(node.span.end)
        while self.tokens[place].text == ")":
            place += 1
        return place

    def _join(self, sign: int) -> None:
        self.tokens[sign + 1].space_before = False


def _effects_in(node: s.Node) -> s.Effects:
    match node:
        case s.Field(values=values) | s.FieldType(default=tuple() as values):
            return values if look_like_effects(values) else ()
        case s.Call(function=s.Name(text="try")):
            return node.arguments[:1]
        case s.ChooseOne():
            return tuple(effect for option in node.options for effect in option.values)
        case s.If():
            return node.then + node.otherwise
        case s.Choose():
            return node.effects + node.otherwise
        case s.ChooseAction():
            return node.otherwise
        case _:
            return getattr(node, "effects", ())
