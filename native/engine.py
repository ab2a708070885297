"""One game's rules as machine code, and the machines that play them."""

import weakref
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from ctypes import CDLL, c_int64, c_void_p
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from ..dsl.ir import nodes as c
from ..dsl.ir.rules import Rules
from ..interpreter.evaluate.program import program_of
from ..interpreter.queries import Position
from ..interpreter.setup import Setup
from . import build
from .box import box_of, listed
from .codegen.numbering import UNSET, Numbering, TooLarge, depth, signed
from .codegen.source import Source
from .expert.knowledge import Knowledge
from .expert.layout import FIXED_POINT, Layout
from .positions import position_of, seed_number

__all__ = [
    "BOTS",
    "UNSET",
    "Appraisal",
    "CannotCompile",
    "Engine",
    "Fault",
    "Knowledge",
    "Machine",
    "TooLarge",
    "engine_of",
    "signed",
]
CannotCompile = build.CannotCompile
# By their numbers in `bots.c`.
BOTS = ("random", "greedy", "search", "expert")
_ROOM = 1 << 18
_LONG_CALLS = ("seeds", "takings", "trials")


class Fault(Exception):
    """The compiled engine gave a game up. The interpreter can play it, or say what is wrong."""


class Appraisal(NamedTuple):
    """What the expert expects of a move: its player's final lead, and share of the win."""

    move: int
    points: float
    wins: float


class Engine:
    """Raises TooLarge. Nothing is compiled until a machine is asked for."""

    def __init__(self, rules: Rules, probes: Sequence[c.Expression | c.Effects] = ()) -> None:
        try:
            self.source = Source(program_of(rules), probes)
        except RecursionError:
            raise TooLarge("they are nested too deeply") from None
        self._library: CDLL | None = None

    @property
    def numbering(self) -> Numbering:
        return self.source.unit.numbering

    @property
    def action_names(self) -> Mapping[str, int]:
        return self.source.unit.action_names

    @property
    def is_compiled(self) -> bool:
        return build.is_cached(self.source.text)

    def compile(self, announce: Callable[[], None] = lambda: None) -> CDLL:
        """Unless that has been done. Raises CannotCompile."""
        self._library = self._library or build.library(self.source.text, announce)
        return self._library

    def machine(self) -> "Machine":
        """For one thread. Raises CannotCompile or TooLarge."""
        return Machine(self, self.compile(), self.box)

    def settings(self, setup: Setup) -> list[int]:
        return [
            self.numbering.scalar(setup.settings[name], setting.type)
            if name in setup.settings
            else UNSET
            for name, setting in self.source.rules.settings.items()
        ]

    @cached_property
    def layout(self) -> Layout:
        """Raises TooLarge."""
        return Layout(self.source)

    @cached_property
    def box(self) -> list[int]:
        return box_of(self.source)


@lru_cache(maxsize=8)
def engine_of(rules: Rules) -> Engine:
    return Engine(rules)


class Machine:
    """It holds one game at a time. Whatever goes wrong in that raises Fault."""

    def __init__(self, engine: Engine, library: CDLL, box: Sequence[int]) -> None:
        self.engine, self._library = engine, library
        library.ludex_new.restype = c_void_p
        self._address = c_void_p(library.ludex_new())
        if not self._address:
            raise TooLarge("there is not memory enough")
        weakref.finalize(self, library.ludex_free, self._address).atexit = False
        self._out = array("q", bytes(8 * _ROOM))
        try:
            self.call("open_box", box)
        except Fault:
            raise TooLarge("what is printed on their pieces does not fit") from None

    def start(self, setup: Setup) -> None:
        """With everything in the box. `resume` sets the game up."""
        self.call("start", [seed_number(setup.seed), setup.players, *self.engine.settings(setup)])

    def hand_over(self, position: Position) -> None:
        try:
            self.call("hand_over", position_of(self.engine.source.unit, position.state))
        except (TooLarge, OverflowError) as error:
            raise Fault from error

    def play(self, index: int) -> None:
        """The legal move with this index."""
        self.call("play", [index])

    def resume(self) -> None:
        self.call("play", [-1])

    def choose(self, bot: str, budget: int, luck: int, among: Sequence[int] = ()) -> int:
        """The index of the move that a bot makes. `among` are the only ones, in order."""
        return self.call("choose", [BOTS.index(bot), budget, signed(luck), *listed(among)])[0]

    def teach(self, knowledge: Knowledge) -> None:
        """Before the expert can move. Raises TooLarge."""
        self.call("lay_out", self.engine.layout.numbers(knowledge.units))
        self.use(self.engine.layout.weights(knowledge), is_untaught=not knowledge.rows)

    def use(self, weights: "array[float]", is_untaught: bool = False) -> None:
        """They are not copied."""
        self._weights = weights
        self.call("use_weights", [weights.buffer_info()[0], is_untaught])

    def appraise(self, luck: int) -> list[Appraisal]:
        """The expert's choice first. Of moves that differ only in their cell, it gives the best."""
        found = self.call("appraise", [signed(luck)])
        rows = zip(found[::3], found[1::3], found[2::3], strict=True)
        return [
            Appraisal(move, lead / FIXED_POINT, wins / FIXED_POINT) for move, lead, wins in rows
        ]

    def stop(self) -> None:
        """From any thread, and for good."""
        self._library.ludex_stop(self._address)

    def describe(self, with_moves: bool = True) -> list[int]:
        """Equal for two games exactly if the rules cannot tell them apart."""
        return self.call("describe", [with_moves])

    def evaluate(self, probe: c.Expression) -> list[int]:
        return self.call("evaluate", [self.engine.source.numbers[probe], depth(probe.type)])

    def perform(self, probe: c.Effects) -> None:
        self.call("perform", [self.engine.source.numbers[probe]])

    def call(self, name: str, numbers: Iterable[int] = ()) -> list[int]:
        if not self.fill(name, numbers, self._out):
            raise Fault
        return self._out[1 : 1 + self._out[0]].tolist()

    def fill(self, name: str, numbers: Iterable[int], out: "array[int]") -> bool:
        """Gives false after a fault. Python's lock is let go meanwhile."""
        given, function = array("q", numbers), self._library[f"ludex_{name}"]
        where = [c_void_p(each.buffer_info()[0]) for each in (given, out)]
        call = partial(function, self._address, *where, c_int64(len(out)))
        return bool(self._stoppably(call) if name in _LONG_CALLS else call())

    def _stoppably(self, call: Callable[[], int]) -> int:
        """In another thread, since Python hears a Ctrl-C only between calls."""
        with ThreadPoolExecutor(1) as thread:
            try:
                future = thread.submit(call)
                # With a timeout, since a wait without one is deaf to Ctrl-C on Windows.
                while not wait([future], timeout=0.1).done:
                    pass
            except BaseException:
                self.stop()
                raise
        return future.result()
