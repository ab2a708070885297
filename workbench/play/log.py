"""What has happened and why, as one player may know it: turn by turn, or for one number."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, islice, takewhile

from attrs import Factory, define, evolve, frozen

from ...dsl.english import meaning
from ...dsl.english.inflect import capital
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import NOBODY, Player
from ...dsl.translation import ENGLISH, Language
from ...interpreter.game import Game, Moment, commands
from ...interpreter.queries import trace
from ..scenarios.transcript import is_news
from .sentences import Sentence, Teller, file_and_line

_MOST_LINES = 1_000
# Of a longer rule, only the effect that did it is quoted.
_LONGEST_RULE = 100


@frozen
class Reason:
    text: str
    # The rule's own words, and its file and line.
    rule: str = ""
    at: str = ""


@frozen
class Line:
    text: str
    # The pieces or the track that it is put down to.
    by: str = ""
    rule: str = ""
    at: str = ""


@frozen
class Paragraph:
    """A move and what came of it; or a stretch of the game that nobody decided."""

    player: Player
    # Empty if the game has nothing to say of such a stretch as a whole.
    heading: str
    lines: tuple[Line, ...]
    why: str = ""
    at: str = ""
    # Of the moment that it lies in.
    number: int = 0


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
    # Once is enough: at the latest move of each sort of bot.
    for reason, latest in {reasons.get(x.player, ""): n for n, x in enumerate(told)}.items():
        told[latest] = evolve(told[latest], why=told[latest].why or reason)
    return told


def causes_of(game: Game, viewer: Player, track: str, language: Language = ENGLISH) -> list[Change]:
    """Every change to the track with this label, oldest first."""
    changes: list[Change] = []
    for moment in game.moments():
        teller = Teller(moment, viewer, language)
        for entry in moment.trace.entries if moment.trace else ():
            if not (isinstance(entry, trace.Changed) and entry.target == track and entry.shown):
                continue
            if entry.before != entry.after:
                before, after = map(teller.names.value, (entry.before, entry.after))
                changes.append(Change(before, after, tuple(_reasons(entry, teller))))
    return changes


def _reasons(change: trace.Changed, teller: Teller) -> Iterator[Reason]:
    language = teller.language
    if change.cause is None:
        yield Reason(language.phrase("By hand"))
    for modifier in change.modifiers:
        reason = _rule_of(modifier, teller)
        yield evolve(reason, text=language.phrase("Adjusted by {who}", who=reason.text))
    for cause in _causes(change):
        because = cause.because
        if isinstance(because, trace.Began) and not cause.is_piece:
            about = language.text(meaning(cause.span)) or capital(language.word(because.step))
            yield Reason(about, "", file_and_line(cause.span))
            # The steps that ran a step are only the course of the game.
            if not any(isinstance(x.because, trace.Played) or x.is_piece for x in _causes(because)):
                return
            continue
        if cause.is_piece or not isinstance(because, trace.Played):
            yield _rule_of(cause, teller)
        if isinstance(because, trace.Played):
            yield Reason(teller.move(because).text, "", _rule_of(cause, teller).at)


def _rule_of(cause: trace.Cause, teller: Teller) -> Reason:
    if teller.redactor.hides(cause):
        return Reason(teller.piece_behind(cause))
    who = teller.piece_behind(cause) if cause.is_piece else teller.language.phrase("the game")
    return Reason(who, cause.span.text, file_and_line(cause.span))


@lru_cache(maxsize=2048)
def _news(moment: Moment, viewer: Player, language: Language) -> tuple[Paragraph, ...]:
    teller, told = Teller(moment, viewer, language), list[Paragraph]()
    if isinstance(moment.command, commands.Put | commands.Set):
        return (evolve(_by_hand(teller), number=moment.number),)
    for run in _runs(moment):
        paragraph = evolve(_Writer(teller, run).paragraph(), number=moment.number)
        last = told[-1] if told else None
        if last and not (paragraph.heading or last.heading):
            told[-1] = evolve(last, lines=last.lines + paragraph.lines)
        elif paragraph.heading or paragraph.lines:
            told.append(paragraph)
    return tuple(told)


def _by_hand(teller: Teller) -> Paragraph:
    """Without the pieces that make room, or that take the place of one that is fetched."""
    command, traced = teller.moment.command, teller.moment.trace
    zone = command.zone if isinstance(command, commands.Put) else None
    entries = traced.entries[:_MOST_LINES] if traced else ()
    meant = (x for x in entries if not isinstance(x, trace.Moved) or x.destination == zone)
    lines = (Line(text) for text in map(teller.plain, meant) if text)
    return Paragraph(NOBODY, teller.language.phrase("By hand"), tuple(lines))


@define
class _Run:
    """Entries that belong together: one move's, one turn's, or a stretch of nobody's."""

    player: Player
    move: trace.Played | None
    # The step that is the player's turn, if it began in this moment.
    turn: trace.Entry | None
    entries: list[trace.Entry] = Factory(list[trace.Entry])


def _runs(moment: Moment) -> list[_Run]:
    runs, begun = list[_Run](), set[trace.Entry]()
    if moment.trace is None:
        return runs
    shared = moment.position.rules.vocabulary.shared_steps
    # A choice made `as` another player lies in a step that is not the chooser's.
    asking = [call.cause for call in moment.before.position.calls[-1:]] if moment.before else []
    for entry in moment.trace.entries:
        last = runs[-1] if runs else None
        begun.add(entry)
        if isinstance(entry, trace.Played):
            if entry.automatic and entry.action == CHOOSE and last and last.player == entry.player:
                last.entries.append(entry)
            else:
                runs.append(_Run(entry.player, entry, None))
                begun.clear()
        elif is_news(entry) or isinstance(entry, trace.Shown) or entry in moment.trace.scenes:
            player, start = _turn_of(entry, shared)
            turn = start if start in begun else None
            is_asked = last and last.move and entry.cause in asking and player == NOBODY
            is_asked = is_asked and last and not last.entries and entry not in moment.trace.scenes
            opens = isinstance(entry, trace.Began | trace.Happened) and not player
            if opens or not (last and (is_asked or (last.player, last.turn) == (player, turn))):
                runs.append(_Run(player, None, turn))
            runs[-1].entries.append(entry)
    return runs


@define
class _Writer:
    teller: Teller
    run: _Run

    def paragraph(self) -> Paragraph:
        teller, run = self.teller, self.run
        entries = run.entries[:_MOST_LINES]
        own = {entry: said for entry in entries if (said := self._own_words(entry))}
        headlines = (x for x in own if isinstance(x, trace.Began | trace.Happened) and own[x].text)
        head = run.move or next(headlines, None)
        heading = teller.move(run.move) if run.move else own.pop(head) if head else Sentence("")
        # A piece that the heading names is the same piece when it has been turned over.
        turned = (x for x in entries if isinstance(x, trace.Altered) and x.name in heading.names)
        heading = evolve(heading, names=heading.names | {x.becomes for x in turned})
        worth_telling = [x for x in entries if x is not head and self._is_new(x, heading, own)]
        if isinstance(head, trace.Began) and head.step == teller.rules.narration.counted_in:
            worth_telling = [x for x in worth_telling if not _is_on_the_sheet(x, teller.rules)]
        lines = tuple(self._lines(worth_telling, own))
        if more := len(run.entries) - len(entries):
            lines += (Line(teller.language.phrase("And {n} more.", n=f"{more:,}")),)
        if head:
            return Paragraph(run.player, heading.text, lines, at=self._place_of(head))
        is_a_turn = isinstance(run.turn, trace.Began) and _is_a_turn(run.turn.step, teller.rules)
        if lines and is_a_turn:
            player = teller.names.player(run.player)
            text = teller.language.phrase("{player}'s turn.", player=player)
            is_automatic = run.player in teller.moment.position.automatic()
            why = self._meaning_of_turn() if is_automatic else ""
            return Paragraph(run.player, text, lines, why)
        return Paragraph(NOBODY, "", lines)

    def _own_words(self, entry: trace.Entry) -> Sentence | None:
        teller = self.teller
        return teller.move(entry) if isinstance(entry, trace.Played) else teller.declared(entry)

    def _meaning_of_turn(self) -> str:
        """That of the innermost step that all of the run happened in."""
        chains = [list(_causes(entry)) for entry in self.run.entries[:_MOST_LINES] if entry.cause]
        steps = (x for x in chains[0] if isinstance(x.because, trace.Began) and not x.is_piece)
        step = next((x for x in steps if all(x in chain for chain in chains)), None)
        return self.teller.language.text(meaning(step.span)) if step else ""

    def _is_new(
        self, entry: trace.Entry, heading: Sentence, own: Mapping[trace.Entry, Sentence]
    ) -> bool:
        said = own.get(entry)
        if isinstance(entry, trace.Changed) and entry.before == entry.after:
            return False
        if said is None and not (is_news(entry) or isinstance(entry, trace.Shown)):
            return False
        if said and not said.text:
            return False
        match entry:
            case trace.Moved() if said is None and self.teller.is_an_arrival(entry):
                choices = (each for of, each in own.items() if isinstance(of, trace.Played))
                name, tellers = entry.name, [heading, *choices]
            case trace.Changed(holder=str(x)) | trace.Moved(name=x) | trace.Altered(name=x):
                name, tellers = x, list[Sentence]()
            case _:
                return True
        # What an action or a step does to a piece is left to the game's sentence that names it.
        if entry.cause and isinstance(entry.cause.because, trace.Played | trace.Began):
            others = (each for of, each in own.items() if not isinstance(of, trace.Moved))
            tellers += (each for each in (heading, *others) if each.is_declared)
        return not any(name in each.names for each in tellers)

    def _lines(
        self, entries: Sequence[trace.Entry], own: Mapping[trace.Entry, Sentence]
    ) -> Iterator[Line]:
        teller, may_be_a_price = self.teller, self.run.player != NOBODY

        def alike(entry: trace.Entry) -> object:
            match entry:
                case _ if entry in own:
                    return entry
                case trace.Changed(holder=Player() as player) if player and entry.size:
                    return entry.cause, player, entry.size > 0, teller.by(entry)
                case trace.Moved() if teller.is_an_arrival(entry):
                    return entry.cause, entry.destination
                case _:
                    return entry

        for key, group in groupby(entries, alike):
            first, *_ = group = list(group)
            by = teller.by(first)
            if first in own:
                text = own[first].text
            elif key is first:
                text = teller.plain(first)
            elif isinstance(first, trace.Changed):
                is_spent = first.holder == self.run.player and first.asked is not None
                is_a_price = may_be_a_price and is_spent and not by
                text = teller.gains([x for x in group if isinstance(x, trace.Changed)], is_a_price)
            else:
                text = teller.arrivals([x for x in group if isinstance(x, trace.Moved)])
            may_be_a_price = False
            if text:
                yield Line(text, by, *self._rule_behind(first))

    def _rule_behind(self, entry: trace.Entry) -> tuple[str, str]:
        cause = entry.cause
        if cause is None or self.teller.redactor.hides(cause):
            return "", ""
        is_an_effect = isinstance(entry, trace.Changed | trace.Moved | trace.Ended)
        is_a_rule = cause.is_piece or not isinstance(cause.because, trace.Began | trace.Played)
        if is_a_rule and len(cause.span.text) <= _LONGEST_RULE:
            return cause.span.text, file_and_line(cause.span)
        if is_an_effect and (span := getattr(entry, "span", None)):
            return span.text, file_and_line(span)
        return "", self._place_of(entry) or file_and_line(cause.span)

    def _place_of(self, entry: trace.Entry) -> str:
        place = self.teller.place_of(entry)
        return file_and_line(place) if place else ""


def _is_on_the_sheet(entry: trace.Entry, rules: r.Rules) -> bool:
    score = rules.score.name if isinstance(rules.score, c.Track) else None
    return isinstance(entry, trace.Changed) and entry.word == score


@lru_cache(maxsize=256)
def _is_a_turn(step: str, rules: r.Rules) -> bool:
    """Whether a person would come to choose an action in it."""
    reached, waiting = set[str](), [step]
    while waiting:
        if (name := waiting.pop()) in rules.steps and name not in reached:
            reached.add(name)
            nodes = c.walk(*rules.steps[name].effects)
            waiting += (node.step for node in nodes if isinstance(node, c.RunStep))
    return not reached.isdisjoint(rules.vocabulary.menus)


def _causes(entry: trace.Entry) -> Iterator[trace.Cause]:
    cause = entry.cause
    while cause:
        yield cause
        cause = cause.because.cause if cause.because else None


def _turn_of(entry: trace.Entry, shared: set[str]) -> tuple[Player, trace.Entry | None]:
    """Whose doing an entry is, and the move or the outermost step of a player's that it lies in."""
    for start in reversed([entry, *(cause.because for cause in _causes(entry))]):
        if isinstance(start, trace.Played) or (
            isinstance(start, trace.Began) and start.step not in shared
        ):
            return start.player, start
    return NOBODY, None
