"""Collects the diagnostics of one run."""

from collections.abc import Iterable

from attrs import Factory, define, evolve, frozen

from .. import limits
from ..source import Span
from .model import Diagnostic, Fix, Offer, in_order, respelling
from .suggest import advice, alike, is_certain

_MOST_RESPELLINGS = 2


@frozen
class Unknown:
    """A name that nothing declares, and the declared ones that are like it."""

    name: str
    alike: tuple[str, ...]
    # A wrong choice among a few words is a mistake each time. No declaration is lacking.
    is_option: bool = False


@define
class Report:
    """Holds each diagnostic once."""

    found: dict[Diagnostic, None] = Factory(dict[Diagnostic, None])
    # What lines that did not parse may have declared. A use of one of these is no second mistake.
    lost_words: set[str] = Factory(set[str])
    # Kept for `cascades`, which looks for the one mistake behind several unknown names.
    unknowns: dict[Diagnostic, Unknown] = Factory(dict[Diagnostic, Unknown])
    # Counts the hidden and the repeated too, so a pass can tell whether a part was sound.
    errors: int = 0
    # How many tokens have been read again in the search for what is wrong with broken lines.
    reread: int = 0

    def add(self, diagnostic: Diagnostic) -> None:
        self.errors += diagnostic.severity == "error"
        if not self.full:
            self.found[diagnostic] = None
        elif diagnostic.severity == "error":
            self.found[_TOO_MANY] = None

    def error(
        self,
        code: str,
        message: str,
        span: Span | None,
        help: str | None = None,
        fix: Fix | None = None,
    ) -> None:
        self.add(Diagnostic(code, message, span, help, fix=fix))

    def warn(self, code: str, message: str, span: Span | None, help: str | None = None) -> None:
        if len(self.found) < limits.MISTAKES // 2:  # Warnings must leave room for errors.
            self.add(Diagnostic(code, message, span, help, "warning"))

    def unknown(
        self,
        name: str,
        message: str,
        span: Span | None,
        known: Iterable[str],
        code: str = "unknown-name",
        otherwise: str | None = None,
        is_option: bool = False,
    ) -> None:
        """Reports a name that is none of the `known`. `otherwise` helps if none is like it."""
        if code in ("unknown-name", "unknown-field") and name in self.lost_words:
            self.errors += 1
            return
        words = [] if self.full else list(dict.fromkeys(known))
        near = alike(name, words)
        meant = near[0] if near else None
        fix = respelling(span, name, meant) if span and meant and is_certain(name, near) else None
        diagnostic = Diagnostic(code, message, span, advice(meant, words, otherwise), fix=fix)
        diagnostic = _with_offers(diagnostic, name, near[:_MOST_RESPELLINGS])
        self.add(diagnostic)
        if diagnostic in self.found:
            self.unknowns[diagnostic] = Unknown(name, tuple(near), is_option)

    @property
    def full(self) -> bool:
        return len(self.found) >= limits.MISTAKES

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return in_order(self.found)

    @property
    def failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.found)


def _with_offers(diagnostic: Diagnostic, name: str, near: list[str]) -> Diagnostic:
    """Each of the `near` words is offered if those before it prove no better."""
    span = diagnostic.span
    if not (span and near and respelling(span, name, near[0])):
        return diagnostic
    help = f'"{near[0]}" is spelt much like it, but would not be right here either'
    said = evolve(diagnostic, help=help, fix=None)
    for word in reversed(near):
        edit = respelling(span, name, word)
        said = evolve(said, help=advice(word, (), None), offer=edit and Offer(edit, said))
    return evolve(said, fix=diagnostic.fix)


_TOO_MANY = Diagnostic(
    "limit", f"there are more than {limits.MISTAKES} mistakes", None, "mend these and check again"
)
