"""The settings that a command line gives to a game."""

from collections.abc import Mapping

from attrs import Factory, frozen

from ..dsl.ir.rules import Rules
from ..interpreter.game import Game


@frozen
class Options:
    players: int | None = None
    seed: int | None = None
    settings: Mapping[str, object] = Factory(dict[str, object])

    def start(self, rules: Rules, record: bool = False) -> Game:
        return Game(rules, self.players, self.seed or 0, self.settings, record=record)


def written(setting: object) -> str:
    """A setting's value, as `--set` takes it."""
    return str(setting).lower() if isinstance(setting, bool) else str(setting)
