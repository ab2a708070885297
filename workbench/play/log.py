"""What has happened and why, as one player may know it: turn by turn, or for one number."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, takewhile

from attrs import Factory, define, evolve, frozen

from ...dsl.english import meaning
from ...dsl.english.inflect import capital
from ...dsl.format.unparse import quoted
from ...dsl.ir.types import NOBODY, Player
from ...dsl.modules.files import SHIPPED
from ...dsl.source import Span
from ...dsl.translation import ENGLISH, Language
from ...interpreter.game import Game, Moment, commands
from ...interpreter.queries import Piece, Position, trace
from ..scenarios.transcript import describe, is_news, to_whom, whither
from .labels import face_of
from .notation import translated
from .redact import HIDDEN, Redactor, sees
from .view import shown

_MOST_LINES = 1_000


@frozen
class Line:
    text: str
    # The piece or step whose rule it was, with those that adjusted it.
    by: str


@frozen
class Paragraph:
    """A move and what came of it; or a step that nobody decided, under its line of meaning."""

    player: Player
    heading: str
    lines: tuple[Line, ...]
    why: str = ""


@frozen
class Reason:
    text: str
    # The rule's own words, and its file and line.
    rule: str = ""
    at: str = ""


@frozen
class Change:
    before: str
    after: str
    # The nearest cause first.
    reasons: tuple[Reason, ...]


def log_of(
    game: Game,
    viewer: Player,
    reasons: Mapping[Player, str],
    since: int = 0,
    most: int | None = None,
    language: Language = ENGLISH,
) -> list[Paragraph]:
    """From the moment numbered `since` on, but only the latest `most` paragraphs.

    `reasons` says how each bot picks its moves.
    """
    recent = takewhile(lambda moment: moment.number >= since, game.backwards())
    latest_first = (each for moment in recent for each in reversed(_news(moment, viewer, language)))
    told = list(islice(latest_first, most))[::-1]
    # Once is enough: at the bot's latest move.
    for player, latest in {paragraph.player: n for n, paragraph in enumerate(told)}.items():
        told[latest] = evolve(told[latest], why=reasons.get(player, ""))
    return told


def causes_of(game: Game, viewer: Player, track: str, language: Language = ENGLISH) -> list[Change]:
    """Every change to the track with this label, oldest first."""
    changes: list[Change] = []
    for moment in game.moments():
        found = [
            entry
            for entry in (moment.trace.entries if moment.trace else ())
            if isinstance(entry, trace.Changed) and entry.target == track and entry.shown
        ]
        if found:
            teller = _Teller(moment, viewer, Redactor(moment, viewer), language)
            changes += [Change(*teller.values(each), tuple(teller.reasons(each))) for each in found]
    return changes


@lru_cache(maxsize=2048)
def _news(moment: Moment, viewer: Player, language: Language) -> tuple[Paragraph, ...]:
    return tuple(_Teller(moment, viewer, Redactor(moment, viewer), language).paragraphs())


@define
class _Run:
    """Entries that belong together: one move's, or one stretch of one player's steps."""

    player: Player
    start: trace.Entry | None
    entries: list[trace.Entry] = Factory(list[trace.Entry])


@frozen
class _Teller:
    moment: Moment
    viewer: Player
    redactor: Redactor
    language: Language

    def paragraphs(self) -> Iterator[Paragraph]:
        automatic = self.moment.position.automatic()
        if isinstance(command := self.moment.command, commands.Put | commands.Set):
            yield Paragraph(NOBODY, f"By hand: {self._told(command.text)}", ())
            return
        for run in self._runs():
            explain = run.player in automatic
            lines = tuple(self._line(entry, explain) for entry in run.entries[:_MOST_LINES])
            if more := len(run.entries) - len(lines):
                lines += (Line(f"and {more:,} more", "not listed"),)
            if isinstance(run.start, trace.Played):
                yield Paragraph(run.player, self._move(run.start), lines)
            else:
                yield Paragraph(run.player if explain else NOBODY, self._step(run), lines)

    def values(self, change: trace.Changed) -> tuple[str, str]:
        s = self.moment.position
        return shown(s, self.viewer, change.before), shown(s, self.viewer, change.after)

    def reasons(self, change: trace.Changed) -> Iterator[Reason]:
        if change.cause is None:
            yield Reason("set by hand")
        for modifier in change.modifiers:
            yield self._reason(modifier, "adjusted by ")
        for cause in _causes(change):
            because = cause.because
            if isinstance(because, trace.Began):
                yield Reason(self._about(cause.span, because.step), "", _file_and_line(cause.span))
                # The steps that ran a step are only the course of the game.
                if not any(
                    isinstance(c.because, trace.Played) or c.is_piece for c in _causes(because)
                ):
                    return
            elif isinstance(because, trace.Played) and not cause.is_piece:
                yield Reason(f"{because.player}: {self._move(because)}")
            else:
                yield self._reason(cause)
                if because is not None and not self.redactor.hides(cause):
                    yield Reason(f"on {self._told(describe(self.moment.position, because))}")

    def _reason(self, cause: trace.Cause, prefix: str = "") -> Reason:
        if self.redactor.hides(cause):
            return Reason(prefix + self.language.word(HIDDEN))
        who = self._name(cause) if cause.is_piece else self.language.phrase("the game")
        return Reason(prefix + who, cause.span.text, _file_and_line(cause.span))

    def _runs(self) -> list[_Run]:
        runs: list[_Run] = []
        for entry in self.moment.trace.entries if self.moment.trace else ():
            if isinstance(entry, trace.Played):
                runs.append(_Run(entry.player, entry))
            elif is_news(entry) or isinstance(entry, trace.Shown):
                player, start = _turn_of(entry)
                last = runs[-1] if runs else None
                follows_move = last and isinstance(last.start, trace.Played)
                # A choice made `as` another player lies in a step that is not the chooser's.
                is_its_first = follows_move and last and not last.entries and self._is_asker(entry)
                if not is_its_first and not (
                    last and last.player == player and (follows_move or last.start is start)
                ):
                    runs.append(_Run(player, start))
                runs[-1].entries.append(entry)
        return runs

    def _is_asker(self, entry: trace.Entry) -> bool:
        calls = self.moment.before.position.calls if self.moment.before else []
        return any(entry.cause is asking.cause for asking in calls[-1:])

    def _move(self, played: trace.Played) -> str:
        moment, traced = self.moment, self.moment.trace
        is_the_command = traced and traced.entries and traced.entries[0] is played
        if is_the_command and moment.before and isinstance(moment.command, commands.Play):
            # A name is not enough to go by here: another copy may be lying in plain sight.
            states, move = (moment.before.position, moment.position), moment.command.move
            pieces = [a for a in move.arguments if isinstance(a, Piece)]
            if not all(any(sees(s, self.viewer, piece) for s in states) for piece in pieces):
                words = [move.action, *(shown(states[0], self.viewer, a) for a in move.arguments)]
                return translated(" ".join(words), self.language, is_a_move=True)
        return translated(self.redactor.over(played.text), self.language, is_a_move=True)

    def _told(self, text: str) -> str:
        return translated(self.redactor.over(text), self.language)

    def _about(self, span: Span, step: str) -> str:
        return self.language.text(meaning(span)) or self.language.word(step)

    def _step(self, run: _Run) -> str:
        """The meaning of the innermost step that all of the run happened in."""
        chains = [
            [c for c in _causes(e) if isinstance(c.because, trace.Began)] for e in run.entries
        ]
        step = next((c for c in chains[0] if all(c in chain for chain in chains)), None)
        return capital(self._about(step.span, step.title)) if step else ""

    def _line(self, entry: trace.Entry, explain: bool) -> Line:
        s = self.moment.position
        match entry:
            case trace.Changed():
                text = "{} {} -> {}".format(entry.target, *self.values(entry))
            case trace.Moved(carrier=trace.Carrier() as carrier):
                text = f"{self._called(entry)} {whither(s, entry, self._called(carrier))}"
            case trace.Moved() if not self.redactor.saw(entry):
                text = f"{HIDDEN} to {entry.destination}"
            case trace.Shown():
                text = f"{self._called(entry)} {to_whom(entry)}"
            case _:
                text = describe(s, entry)
        text = self._told(text)
        # What is printed on a piece in plain sight may name any other.
        if explain and isinstance(entry, trace.Moved) and self.redactor.saw(entry):
            text += _written_on(s, entry, self.language)
        modifiers = entry.modifiers if isinstance(entry, trace.Changed) else ()
        causes = [c for c in (entry.cause, *(m for m in modifiers if m.is_piece)) if c]
        return Line(text, ", ".join(map(self._name, causes)))

    def _called(self, piece: trace.Moved | trace.Shown | trace.Carrier) -> str:
        return quoted(piece.name or "") if self.redactor.saw(piece) else HIDDEN

    def _name(self, cause: trace.Cause) -> str:
        if self.redactor.hides(cause):
            return self.language.word(HIDDEN)
        language = self.language
        return quoted(language.name(cause.title)) if cause.is_piece else language.word(cause.title)


def _written_on(s: Position, moved: trace.Moved, language: Language) -> str:
    """What steers a player whom the rules play is written on the pieces that it puts in play."""
    zones = [zone.declared for zone in s.zones if zone.label == moved.destination]
    component = s.component(moved.name, zones[0].holds) if zones and zones[0].in_play else None
    text = face_of(s.rules, component, component.tags, language).text if component else ()
    return f" ({' '.join(text)})" if text else ""


def _file_and_line(span: Span) -> str:
    path, name = span.source.path, span.source.name
    if path and path.is_relative_to(SHIPPED):
        name = path.relative_to(SHIPPED).as_posix()
    return f"{name}:{span.line}"


def _causes(entry: trace.Entry) -> Iterator[trace.Cause]:
    cause = entry.cause
    while cause:
        yield cause
        cause = cause.because.cause if cause.because else None


def _turn_of(entry: trace.Entry) -> tuple[Player, trace.Entry | None]:
    """Whose doing an entry is, and the move or the outermost step of theirs that it lies in."""
    player, start = NOBODY, None
    for cause in _causes(entry):
        if isinstance(because := cause.because, trace.Began | trace.Played):
            if start is not None and because.player != player:
                break
            player, start = because.player, because
    return player, start
