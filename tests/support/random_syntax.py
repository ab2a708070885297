"""Random syntax trees: every node of the grammar, whether or not it would pass the checker."""

import random

from ludex.dsl.source import Source, Span
from ludex.dsl.syntax import ast as s

HERE = Span(Source("<random>", ""), 0, 0)
# Some start or end with a keyword, to try the lexer's word boundaries.
NAMES = ["a", "order", "island", "note_2", "P1", "iffy", "année", "公園", "door", "tilewhere"]
TEXTS = ["", "Farm", 'a "b"', "back\\slash\\", "# not a comment", "{ (", "  é 公園 ", "x, y: z"]
OPERATORS = ["or", "and", "==", "!=", "<", "<=", ">", ">=", "in", "not in", "..", *"+-*/"]


class Trees:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *makers):
        return self.random.choice(makers)()

    def some(self, make, least=1, most=3):
        return tuple(make() for _ in range(self.random.randint(least, most)))

    def maybe(self, make):
        return make() if self.random.random() < 0.5 else None

    def name(self, *among):
        return s.Name(HERE, self.random.choice(among or NAMES))

    def text(self):
        return s.Text(HERE, self.random.choice(TEXTS))

    def number(self):
        return s.Number(HERE, self.random.choice([0, 1, 7, 1000]))

    def expression(self, depth=3):
        if depth == 0 or self.random.random() < 0.2:
            return self.pick(self.name, self.name, self.number, self.text)

        def part():
            return self.expression(depth - 1)

        def loop():
            return s.Choice(HERE, self.name(), part())

        def tags():
            return self.pick(
                lambda: self.some(self.name),
                self.text,
                lambda: s.Member(HERE, self.name(), self.name()),
            )

        return self.pick(
            lambda: s.Cell(HERE, self.some(part, 2)),
            lambda: s.Listing(HERE, self.some(part, 0)),
            lambda: s.Unary(HERE, self.random.choice(["-", "not"]), part()),
            lambda: s.Binary(HERE, part(), self.random.choice(OPERATORS), part()),
            lambda: s.Binary(HERE, part(), self.random.choice("+-*/%"), part()),
            lambda: s.Is(HERE, part(), self.random.random() < 0.5, tags()),
            lambda: s.Conditional(HERE, part(), part(), part()),
            lambda: s.Selection(HERE, part(), self.some(self.name), None),
            lambda: s.Selection(HERE, part(), self.some(self.name, 0), part()),
            lambda: s.Member(HERE, part(), self.name()),
            lambda: s.Index(HERE, part(), part()),
            lambda: s.Call(HERE, part(), self.some(part)),
            lambda: s.Comprehension(HERE, part(), part(), self.some(loop, 1, 2)),
            lambda: s.Ranking(HERE, part(), self.some(part, 1, 2), self.some(part, 1, 2)),
        )

    def short(self):
        return self.expression(2)

    def assign(self):
        return s.Assign(HERE, self.short(), self.short())

    def simple(self):
        return self.pick(
            self.expression,
            self.assign,
            lambda: s.Let(HERE, self.name(), self.short()),
            lambda: s.Move(HERE, self.short(), self.short(), self.maybe(self.short)),
            lambda: self.random.choice([s.Emit, s.Repeat, s.Needs])(HERE, self.short()),
        )

    def effects(self, depth=2):
        def inner():
            return self.effects(depth - 1)

        def quota():
            return s.Quota(HERE, self.random.random() < 0.5, self.short())

        def compound():
            return self.pick(
                lambda: s.If(HERE, self.short(), inner(), inner()),
                lambda: s.For(HERE, self.name(), self.short(), inner()),
                lambda: self.random.choice([s.While, s.As])(HERE, self.short(), inner()),
                lambda: s.Choose(
                    HERE, self.name(), self.short(), inner(), inner(), self.maybe(quota)
                ),
                lambda: s.ChooseOne(
                    HERE, self.some(lambda: s.Field(HERE, self.name(), inner())), self.maybe(quota)
                ),
                lambda: s.ChooseAction(HERE, inner()),
            )

        return self.some(lambda: self.pick(self.simple, compound if depth else self.simple), 0, 2)

    def type(self, may_list_words=True):
        if may_list_words and self.random.random() < 0.3:
            return s.OneOf(HERE, self.some(self.name))
        return self.pick(self.name, self.name, lambda: s.ListOf(HERE, self.type(may_list_words)))

    def parameters(self):
        return self.some(
            lambda: s.Parameter(HERE, self.name(), self.maybe(lambda: self.type(False))), 0
        )

    def action(self):
        choices = self.some(lambda: s.Choice(HERE, self.name(), self.short()), 0, 2)
        step, once = self.maybe(self.name), self.maybe(self.name)
        news = self.some(self.phrase, 0, 1) + self.some(self.forked_phrase, 0, 1)
        return s.Action(HERE, self.name(), choices, step, once, self.effects(), news)

    def rule(self):
        names, condition = self.some(self.name, 0, 2), self.maybe(self.short)
        sign, once = self.random.choice("+-*="), self.maybe(self.name)
        timing = self.random.choice([None, "before", "after"])
        return self.pick(
            lambda: s.Trigger(HERE, self.name(), names, once, condition, self.effects(), timing),
            lambda: s.Per(HERE, self.short(), self.effects()),
            lambda: s.Adjust(
                HERE,
                self.some(self.name),
                names,
                once,
                condition,
                sign,
                self.expression(),
                self.effects(1),
            ),
            lambda: s.Counter(HERE, self.name(), self.short()),
            self.action,
        )

    def body(self):
        def item():
            return self.pick(
                self.rule,
                lambda: s.Field(HERE, self.name(), self.effects()),
                lambda: s.RemoveRule(HERE, self.name("on", "per"), self.short()),
            )

        return self.some(item, 0)

    def field_type(self):
        default = self.maybe(lambda: self.some(self.simple))
        items = self.some(self.phrase, 0, 1)
        return s.FieldType(HERE, self.some(self.name), self.type(), default, items)

    def phrase(self):
        return s.Field(HERE, self.name(), (self.text(),))

    def forked_phrase(self):
        fork = s.Conditional(HERE, self.short(), self.text(), self.text())
        return s.Field(HERE, self.name(), (fork,))

    def definition(self):
        def word(sort, **parts):
            return s.Definition(HERE, self.name(*sort.split()), self.name(), **parts)

        in_a_kind, phrases = (self.field_type, self.phrase, self.rule), self.some(self.phrase, 0, 1)
        return self.pick(
            lambda: s.Definition(HERE, self.name(), self.maybe(self.text), self.body()),
            lambda: word("track zone event", items=self.body(), parameters=self.parameters()),
            lambda: word("kind", items=self.some(lambda: self.pick(*in_a_kind), 0)),
            lambda: word("setting", type=self.type(), value=self.short(), items=self.body()),
            lambda: word(
                "value", items=self.body(), parameters=self.parameters(), value=self.expression()
            ),
            lambda: word(
                "step", items=phrases, parameters=self.parameters(), effects=self.effects()
            ),
        )

    def literal(self):
        def whole():
            return self.pick(self.number, lambda: s.Unary(HERE, "-", self.number()))

        return self.pick(self.name, self.text, whole, lambda: s.Cell(HERE, self.some(whole, 2)))

    def line(self):
        def turn():
            words = self.some(lambda: s.Argument(HERE, self.literal(), self.maybe(self.literal)), 0)
            return s.Turn(HERE, self.name("P1", "P2"), self.name(), words, self.maybe(self.name))

        def put():
            return s.Put(HERE, self.some(self.text), self.short(), self.maybe(self.literal))

        return self.pick(
            lambda: s.Setup(HERE, self.name("players", "année"), self.literal()),
            lambda: s.Deal(HERE, self.short(), self.some(self.text)),
            lambda: s.Given(HERE, self.some(lambda: self.pick(put, self.assign), 0)),
            turn,
            lambda: s.Roll(HERE, self.some(self.literal)),
            lambda: s.Refuse(HERE, turn()),
            lambda: s.Play(HERE, self.name()),
            lambda: s.Do(HERE, self.some(self.simple)),
            lambda: s.Expect(HERE, self.some(self.expression)),
        )

    def block(self):
        def module():
            return self.pick(self.text, lambda: self.name("game", "game.more"))

        def hint():
            return s.Hint(HERE, self.name(), self.maybe(self.text), self.pick(self.name, self.text))

        return self.pick(
            lambda: s.Use(HERE, module(), self.maybe(module), self.maybe(lambda: self.some(hint))),
            lambda: s.Icons(HERE, self.some(self.name), None, self.body()),
            lambda: s.Icons(HERE, (self.name(),), self.text(), self.body()),
            lambda: s.Tags(HERE, self.some(self.name), self.body()),
            lambda: s.Group(HERE, self.name(), self.some(self.name)),
            lambda: s.Change(HERE, self.pick(self.definition, self.action)),
            lambda: s.Remove(HERE, self.name(), self.pick(self.name, self.text)),
            lambda: s.Scenario(HERE, self.text(), self.some(self.line, 0, 5)),
            self.definition,
            self.definition,
            self.rule,
        )
