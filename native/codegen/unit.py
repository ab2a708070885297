"""The C that is being written: its functions, and the tables that list them."""

from __future__ import annotations

from collections.abc import Generator, Hashable, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from attrs import Factory, define

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.types import Type
from ...dsl.source import Span
from ...interpreter.evaluate.machine import Program
from .analysis import Analysis
from .numbering import Numbering, Numbers, TooLarge, depth, sort

# The C names of the variables in sight.
Env = dict[c.Variable, str]
# What a variable of a routine stands for: one of the rules' own, or a part of a node's progress.
Slot = c.Variable | tuple[c.Effect, str]
MOST_LINES = 60_000


class Function:
    """The body of one function. Every value gets a name, so that the order of evaluation holds."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        # Whether the code since the last `scratch` began takes anything from the arena.
        self.allocates = False
        self._indent = 1
        self._names = 0

    def line(self, text: str) -> None:
        self.lines.append("  " * self._indent + text)
        if len(self.lines) > MOST_LINES:
            raise TooLarge("one of its rules is too long")

    def name(self, letter: str = "t") -> str:
        self._names += 1
        return f"{letter}{self._names}"

    def temp(self, value: str) -> str:
        name = self.name()
        self.line(f"V {name} = {value};")
        return name

    def allocated(self, value: str) -> str:
        self.allocates = True
        return self.temp(value)

    @contextmanager
    def block(self, head: str) -> Generator[None]:
        self.line(f"{head} {{".strip())
        self._indent += 1
        yield
        self._indent -= 1
        self.line("}")

    @contextmanager
    def scratch(self) -> Generator[None]:
        """The lists that are made in here are of no use afterwards."""
        start, allocated, self.allocates = len(self.lines), self.allocates, False
        yield
        if self.allocates:
            mark = self.name("mark")
            self.lines.insert(start, "  " * self._indent + f"V *{mark} = m->top;")
            self.line(f"m->top = {mark};")
        self.allocates = allocated


@define
class Routine:
    """What it takes to hand a waiting routine over."""

    number: int = -1
    slots: dict[Slot, Type] = Factory(dict[Slot, Type])
    # By node, and by where in it: "ask", "answer" or "after".
    points: dict[tuple[c.Effect, str], int] = Factory(dict[tuple[c.Effect, str], int])


class Offer(NamedTuple):
    """A row of the table of actions. A `choose` has no routine."""

    routine: int | None
    name: int
    once: int
    period: int
    types: tuple[Type, ...]


class Unit:
    def __init__(self, program: Program, extra: Sequence[c.Node]) -> None:
        self.program, self.rules = program, program.catalog.rules
        self.analysis = Analysis(self.rules, extra)
        self.numbering = Numbering(program.catalog, self.analysis.nodes)
        self.constants: dict[str, str] = {}
        self.prototypes: list[str] = []
        self.definitions: list[str] = []
        self._named: dict[Hashable, str] = {}
        self._lines = 0
        # The main step comes first.
        self.steps = Numbers([r.MAIN_STEP, *self.rules.steps])
        self.values, self.memos = Numbers[str](), Numbers[str]()
        # The rows of the tables of routines (its text or name, sorts and size), formulas and rules.
        self.routine_rows = Numbers[tuple[str, str, int]]()
        self.routine_functions: dict[int, str] = {}
        self.formula_rows, self.rule_rows = Numbers(["NULL"]), Numbers([""])
        self.offers = Numbers[Offer]()
        self.offer_of: dict[r.Action | c.Choose, int] = {}
        self.action_names = Numbers(["choose"])
        self.onces = Numbers[Span | None]([None])
        # The routine in which each effect stands that a game can wait in.
        self.routine_at: dict[c.Effect, Routine] = {}
        self.step_routines: dict[str, Routine] = {}
        # Effects of a `try`, whose routines are written once the function at hand is done.
        self.attempts: list[tuple[str, c.Effect, list[c.Variable]]] = []

    def define(self, head: str, body: Function, span: Span | None, name: str | None = None) -> str:
        """`head` has `@` for its name. Unless that is given, functions that are alike share one."""
        key = head, *body.lines
        if name is None and key in self._named:
            return self._named[key]
        name = self._named[key] = name or f"rule_{len(self.definitions)}"
        head = "FN " + head.replace("@", name)
        place = [f"/* line {span.line} */"] if span else []
        self.prototypes.append(f"{head};")
        self.definitions.append("\n".join([*place, f"{head} {{", *body.lines, "}"]))
        self._lines += len(body.lines) + 3
        if self._lines > MOST_LINES:
            raise TooLarge(f"they come to more than {MOST_LINES:,} lines of C")
        return name

    def constant(self, value: Any, type: Type) -> str:
        if type.item is None:
            return str(self.numbering.scalar(value, type))
        if not value:
            return "EMPTY"
        items = [self.constant(item, type.item) for item in value]
        return f"AS_LIST({self.array('V', [str(len(items)), *items])})"

    def array(self, of: str, items: Sequence[object]) -> str:
        text = f"static const {of} @[] = {{{', '.join(map(str, items)) or 0}}};"
        return self.constants.setdefault(text, f"table_{len(self.constants)}")

    def sorts(self, types: Sequence[Type]) -> str:
        return self.array("Sort", [sort(type) for type in types])

    def key(self, family: str, name: str) -> int:
        """0 if no rule is ever listed under it."""
        return self.numbering.keys.get((family, name), 0)


def blank(type: Type) -> str:
    return "EMPTY" if depth(type) else "0"


def array(values: Sequence[str]) -> str:
    return f"(V[]){{{', '.join(values)}}}" if values else "NULL"
