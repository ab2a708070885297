"""What a report says, as sections of rows, which the terminal and the page each draw."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from ....dsl.diagnostics import plural
from ..findings import Findings, Rate
from ..outcomes import Trouble
from ..stats.comparison import Change, Comparison
from ..stats.effects import Effect
from ..stats.intervals import FEWEST, Interval, Spread
from ..stats.peers import Usual
from ..stats.tally import Unit
from ..tune import Step, Tuning
from ..verdicts.answers import FAIR, Answer
from ..verdicts.sentences import more_games

CAUTION = (
    "Bots are not people: they do not bluff, tire or enjoy themselves. "
    "Take these figures as a guide to what to try at the table."
)
_STRONGEST, _WEAKEST, _OWN = 8, 4, 12


@frozen
class Row:
    cells: Sequence[str]
    # What a chart shows for this row.
    drawn: Interval | Spread | None = None
    is_stressed: bool = False


@frozen
class Section:
    title: str
    # With no headings, each row is a passage of text.
    headings: Sequence[str]
    rows: Sequence[Row]
    note: str = ""
    # What a chart's scale must take in, and what it shades.
    scale: tuple[float, ...] = (0,)
    band: Usual | None = None
    in_percent: bool = False


@frozen
class Lead:
    """An answer, which comes before all the tables."""

    sentence: str
    details: Sequence[str] = ()
    # The component among its peers.
    chart: Section | None = None


@frozen
class Outline:
    leads: Sequence[Lead]
    title: str
    summary: str
    sections: Sequence[Section]


def outline(report: Findings | Tuning, short: bool = False) -> Outline:
    summary = (
        f"{_counted(report.deals, 'game')}, {report.games:,} with reruns, "
        f"in {report.seconds:.1f} seconds."
    )
    credits = (f"With {credit}." for credit in report.expansions)
    summary = " ".join(filter(None, [*credits, summary, report.engine_note, report.bots_note]))
    if report.interrupted:
        summary = f"Stopped early. {summary}"
    if isinstance(report, Tuning):
        bots = " and ".join(report.bots)
        title = f'{report.game}: the {report.field} of "{report.name}", {bots} bots'
        leads, sections = [_best_value(report)], _sweep(report)
    else:
        bots = " and ".join(bot.name for bot in report.bots)
        title = (
            f"{report.game}: {plural(report.players, 'player')}, {bots} bots, seed {report.seed}"
        )
        leads, sections = _answers(report, short), _play_test(report, short)
    return Outline(leads, title, summary, [section for section in sections if section.rows])


def _answers(found: Findings, short: bool) -> list[Lead]:
    """Of many, a short report gives no reasons, and leaves those that are fair to the last."""
    if not short or len(found.answers) <= _OWN:
        return [Lead(x.sentence, x.why, _among_peers(x, found.unit)) for x in found.answers]
    answers = sorted(found.answers, key=lambda each: each.verdict == FAIR)
    reasons = Lead("For the reasons, use --report FILE.html or --format json.")
    return [*(Lead(each.sentence) for each in answers), reasons]


def _among_peers(answer: Answer, unit: Unit) -> Section | None:
    if not (answer.worth and answer.peers):
        return None
    in_percent = answer.is_opponent or unit == Unit.WINS
    worths = [(answer.name, answer.worth), *((peer.name, peer.worth) for peer in answer.peers)]
    rows = [
        Row([name, *_figure(worth, in_percent, not answer.is_opponent)], worth, name == answer.name)
        for name, worth in sorted(worths, key=lambda each: -each[1].value)
    ]
    headings = [answer.kind, "beaten in" if answer.is_opponent else "worth", "95% interval"]
    note = "What is fair is shaded. Luck spreads the peers' figures wider than their true worths."
    title = f"{answer.name} among its peers"
    # A worth is read against nothing, and an opponent against an even match.
    scale = (0.5,) if answer.is_opponent else (0,)
    return Section(title, headings, rows, note, scale, answer.usual, in_percent)


def _play_test(found: Findings, short: bool) -> Iterator[Section]:
    yield _rates("Wins by seat", "seat", "wins", found.seats)
    if len(found.bots) > 1:
        yield _rates("Wins by bot", "bot", "wins", found.bots)
    for setting in dict.fromkeys(each.setting for each in found.settings):
        rows = [
            Row(
                [
                    each.name, f"{each.games:,}", *_rate(each.seats[0]),
                    *_if_enough(each.games, _figure(each.lead, False)),
                ],
                _interval(each.seats[0]),
            )
            for each in found.settings
            if each.setting == setting
        ]  # fmt: skip
        headings = [setting, "games", "P1 wins", "95% interval", "P1 leads by", "95% interval"]
        hopeless = all(each.seats[0].rate < 0.02 for each in found.settings)
        note = "These bots hardly ever win: go by the lead, or try stronger --bots." * hopeless
        yield Section(f"Wins by {setting}", headings, rows, note, (0, 1), in_percent=True)
    if len(found.endings) > 1:
        yield _rates("Endings", "ending", "share", found.endings)
    scores = [(f"{score.name} score", score.spread) for score in found.scores]
    outright = any(sum(n for _, n in s.counts) < found.finished for _, s in scores)
    yield _spreads("Scores", scores, "Games won outright are left out." * outright)
    yield _spreads("Length", [("decisions", found.length)] if found.length else [])
    yield _components(found, short)
    if found.against:
        yield from _comparison(found.against, found.unit, short)
    replay = "To write one out as a scenario, run the same command with --replay GAME -o FILE."
    yield _troubles(found.troubles, found.troubled, replay)
    if not short:
        rows = [Row([each.title, each.game, str(each.seed)]) for each in found.notable]
        yield Section("Games to look at", ["", "game", "seed"], rows, replay)


def _rates(title: str, name: str, what: str, rates: Sequence[Rate]) -> Section:
    rows = [Row([rate.name, f"{rate.games:,}", *_rate(rate)], _interval(rate)) for rate in rates]
    headings = [name, "games", what, "95% interval"]
    return Section(title, headings, rows, scale=(0, 1), in_percent=True)


def _spreads(title: str, spreads: Sequence[tuple[str, Spread]], note: str = "") -> Section:
    rows = [
        Row(
            [name, f"{sum(n for _, n in s.counts):,}", f"{s.mean:.1f}",
             f"{s.lower_quartile} to {s.upper_quartile}", f"{s.least} to {s.most}"],
            s,
        )
        for name, s in spreads
    ]  # fmt: skip
    return Section(title, ["", "games", "mean", "middle half", "all"], rows, note, scale=())


def _components(found: Findings, short: bool) -> Section:
    in_wins = found.unit == Unit.WINS
    shown = _few(found) if short else found.components
    answered = {(each.kind, each.name): each.verdict for each in found.answers}
    rows = [
        Row(
            [
                each.name, each.kind, f"{each.offered:,}", f"{each.taken:,}", f"{each.pairs:,}",
                *_estimate(each, found), answered.get(each.key, each.verdict),
            ],
            Interval(each.effect, each.low, each.high) if each.pairs >= FEWEST else None,
        )
        for each in shown
    ]  # fmt: skip
    note = (
        f"The effect is what a player gains, in {_unit(found.unit)}, by having the component "
        "instead of a free blank one. The verdicts allow for testing all of them at once."
    )
    if len(shown) < len(found.components):
        note += f" For all {len(found.components)}, use --report FILE.html or --format csv."
    headings = ["name", "kind", "offered", "taken", "pairs", *_estimates(found), "verdict"]
    return Section("Components", headings, rows, note, in_percent=in_wins)


def _few(found: Findings) -> list[Effect]:
    components, answered = found.components, [(each.kind, each.name) for each in found.answers]
    measured = [each for each in components if each.pairs >= FEWEST]
    own = [each for each in components if each.own or each.key in answered][:_OWN]
    shown = {*measured[:_STRONGEST], *measured[-_WEAKEST:], *own}
    return [each for each in components if each in shown]


def _comparison(against: Comparison, unit: Unit, short: bool) -> Iterator[Section]:
    def row(change: Change, in_percent: bool, drawn: bool) -> Row:
        found = Interval(change.change, change.low, change.high)
        means = [f"{n:.1%}" if in_percent else f"{n:.1f}" for n in (change.before, change.after)]
        cells = [change.name, *means, *_if_enough(against.deals, _figure(found, in_percent))]
        cells.append(change.verdict)
        return Row(cells, found if drawn else None)

    headings = ["", "before", "after", "change", "95% interval", "verdict"]
    rows = [row(each, each.name.endswith(("wins", "endings")), False) for each in against.measures]
    note = f"{against.differing:,} of {_counted(against.deals, 'deal')} came out differently."
    yield Section(f"Against the other version of {against.game}", headings, rows, note)
    moved = [each for each in against.components if each.verdict in ("up", "down") or not short]
    rows = [row(each, unit == Unit.WINS, True) for each in moved]
    yield Section("Changes in effect", headings, rows, in_percent=unit == Unit.WINS)


def _troubles(troubles: Sequence[Trouble], count: int, note: str) -> Section:
    games: dict[str, list[str]] = {}
    for trouble in troubles:
        games.setdefault(trouble.text, []).append(trouble.game)
    rows = [Row([f"Game {', '.join(names)}:\n{text}"]) for text, names in games.items()]
    note = f"They are left out of the figures. {note}"
    return Section(f"{_counted(count, 'game')} went wrong", (), rows, note)


def _best_value(found: Tuning) -> Lead:
    said = f'"{found.name}": {found.verdict}.'
    if found.best is not None:
        said += f" The best guess is {found.best}."
    if found.games_needed:
        said += f" {more_games(found.games_needed, found.deals)}"
    return Lead(said)


def _sweep(found: Tuning) -> Iterator[Section]:
    in_wins, usual = found.unit == Unit.WINS, found.usual
    rows = [
        Row(
            [
                f"{step.value}{' (now)' if step.value == found.printed else ''}",
                f"{step.taken:,}", f"{step.pairs:,}", *_estimate(step, found), step.verdict,
            ],
            Interval(step.effect, step.low, step.high) if step.pairs >= FEWEST else None,
        )
        for step in found.values
    ]  # fmt: skip
    note = f"Effects are in {_unit(found.unit)}."
    if usual:
        _, worth = _figure(Interval(usual.middle, usual.low, usual.high), in_wins)
        note += f" Its {usual.count} peers are worth {worth}."
    headings = [found.field, "taken", "pairs", *_estimates(found), "verdict"]
    yield Section("Sweep", headings, rows, note, band=usual, in_percent=in_wins)
    advice = "To replay one, give the component that value and use ludex simulate --focus."
    yield _troubles(found.troubles, found.troubled, advice)


def _estimates(report: Findings | Tuning) -> list[str]:
    """The headings for `_estimate`."""
    also_wins = report.has_outright_wins and report.unit == Unit.POINTS
    return ["effect", "95% interval", *["wins", "95% interval"] * also_wins]


def _estimate(found: Effect | Step, report: Findings | Tuning) -> list[str]:
    effect = _figure(Interval(found.effect, found.low, found.high), report.unit == Unit.WINS)
    cells = [*effect, *_figure(found.wins, True)] if found.pairs >= FEWEST else [""] * 4
    return cells[: len(_estimates(report))]


def _figure(found: Interval, in_percent: bool, is_signed: bool = True) -> tuple[str, str]:
    form = "+" * is_signed + ("z.1%" if in_percent else "z.1f")
    return f"{found.value:{form}}", f"{found.low:{form}} to {found.high:{form}}"


def _if_enough(games: int, figure: tuple[str, str]) -> tuple[str, str]:
    """A few games give no interval."""
    return figure if games >= FEWEST else (figure[0], "")


def _rate(rate: Rate) -> tuple[str, str]:
    return _if_enough(rate.games, _figure(Interval(rate.rate, rate.low, rate.high), True, False))


def _interval(rate: Rate) -> Interval | None:
    return Interval(rate.rate, rate.low, rate.high) if rate.games >= FEWEST else None


def _unit(unit: Unit) -> str:
    return "chance of winning" if unit == Unit.WINS else "points of lead"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
