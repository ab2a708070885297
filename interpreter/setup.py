"""What a game is started with, checked against its rules; and the state that it starts in."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import Factory, frozen

from ..dsl.checker.declarations import out_of_range
from ..dsl.checker.scenarios import shuffled_zones, wrong_seats
from ..dsl.diagnostics import Diagnostic, suggestion
from ..dsl.ir import rules as r
from ..dsl.ir.nodes import OWNER, SELF
from ..dsl.ir.rules import Rules, Setting
from ..dsl.ir.types import NOBODY, blank
from .errors import SetupError
from .evaluate import mutations, tracks
from .evaluate.machine import Machine, Program, clamped
from .model.frames import Call, Entering
from .model.pieces import Placements
from .model.state import State

SettingValue = bool | int | str


@frozen
class Setup:
    players: int
    seed: int = 0
    settings: dict[str, SettingValue] = Factory(dict[str, SettingValue])
    deals: dict[str, tuple[str, ...]] = Factory(dict[str, tuple[str, ...]])


def boxed(program: Program, setup: Setup) -> State:
    """A game with every piece in the box, about to begin its main step."""
    catalog, rules = program.catalog, program.catalog.rules
    players = tuple(catalog.seats[1 : setup.players + 1])
    settings = {name: blank(setting.type) for name, setting in rules.settings.items()}
    blanks = {
        (name, player): blank(track.type)
        for name, track in rules.tracks.items()
        for player in ([NOBODY] if track.shared else catalog.seats)
    }
    nothing_out = Placements({None: catalog.nowhere})
    nothing_owned = {player: dict[Any, None]() for player in catalog.seats}
    settings |= setup.settings
    m = Machine(
        program, State(catalog, setup.seed, players, settings, blanks, nothing_out, nothing_owned)
    )
    mutations.enrol(m, rules.rules, None, NOBODY, 0)
    for start in program.starts:
        if isinstance(start, r.Track):
            for player in players[:1] if start.shared else players:
                tracks.put(m, start, player, m.evaluate_for(player, start.start), start.span)
        else:
            # Worked out even when it is given, so that giving it changes no later roll.
            default = m.evaluate_for(players[0], start.default)
            default = clamped(default, start)
            settings[start.name] = setup.settings.get(start.name, default)
    main = rules.steps[r.MAIN_STEP]
    m.state.stack = (Entering(main, {SELF: None, OWNER: players[0]}, Call(main.span, "", None)),)
    m.state.deals = setup.deals
    return m.state


def checked_setup(
    rules: Rules,
    players: int | None,
    seed: int,
    settings: Mapping[str, Any],
    deals: Mapping[str, Sequence[str]],
) -> Setup:
    players = rules.seats[0] if players is None else players
    if players not in rules.seats:
        raise _refusal(wrong_seats(rules, players))
    for name in settings:
        if name not in rules.settings:
            message = f'{rules.name} has no setting called "{name}"'
            raise _refusal(message, suggestion(name, rules.settings))
    for zone, names in deals.items():
        _check_deal(rules, zone, names)
    chosen = {name: _value(rules, rules.settings[name], value) for name, value in settings.items()}
    return Setup(players, seed, chosen, {zone: tuple(names) for zone, names in deals.items()})


def within_range(rules: Rules, settings: Mapping[str, SettingValue]) -> dict[str, SettingValue]:
    """A game may have been saved before its setting had a range."""
    return {
        name: clamped(value, rules.settings[name])
        if type(value) is int and name in rules.settings
        else value
        for name, value in settings.items()
    }


def _value(rules: Rules, setting: Setting, given: Any) -> SettingValue:
    """A setting's value, which may be given as the text of a command line."""
    text = str(given).lower() if isinstance(given, bool) else str(given)
    options: Sequence[str] = ()
    match setting.type.base:
        case "number" if text.removeprefix("-").isdecimal() and len(text) < 10:
            if fault := out_of_range(setting, int(text)):
                raise _refusal(fault)
            return int(text)
        case "truth":
            options = ("true", "false")
        case "word":
            options = setting.type.options or tuple(rules.vocabulary.words)
        case "name":
            options = [each.name for each in rules.components if each.kind in setting.type.options]
        case _:
            pass
    if text not in options:
        message = f'the setting {setting.name} cannot be "{text}"'
        raise _refusal(message, suggestion(text, options) or f"it is {setting.type}")
    return text == "true" if setting.type.base == "truth" else text


def _check_deal(rules: Rules, zone: str, names: Sequence[str]) -> None:
    if zone not in (shuffled := shuffled_zones(rules)):
        help = suggestion(zone, shuffled, f"use `put`, or deal one of: {', '.join(shuffled)}")
        raise _refusal(f'nothing is dealt at random into "{zone}"', help)
    for name in names:
        if name not in rules.vocabulary.components:
            message = f'{rules.name} has no component called "{name}"'
            raise _refusal(message, suggestion(name, rules.vocabulary.components))


def _refusal(message: str, help: str | None = None) -> SetupError:
    return SetupError(Diagnostic("bad-setting", message, None, help))
