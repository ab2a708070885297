"""How each keyword is written, to show beside a line that is broken."""

import re

from ..keywords import BLOCKS, EFFECTS, ITEMS, SCENARIO_LINES
from .repairs import TOKEN, Token

_MOVE = ("move PIECE to ZONE", "move PIECE to ZONE at PLACE")
_PUT = ('put "NAME" in ZONE', 'put "NAME" in ZONE at PLACE')

# Words in capitals are the writer's to fill in. A test holds every form to the grammar.
FORMS: dict[str, tuple[str, ...]] = {
    "use": ("use MODULE", 'use "FILE"'),
    "scenario": ('scenario "NAME" { ... }',),
    "change": ('change KIND "NAME" { ... }', "change value NAME = AMOUNT"),
    "remove": ('remove KIND "NAME"', "remove on EVENT"),
    "tag": ("tag NAME", "tag NAME, NAME"),
    "icon": ('icon NAME { shape: "SHAPE" }', 'icon KIND "NAME" { picture: "FILE" }'),
    "group": ("group NAME = TAG, TAG",),
    "kind": ("kind NAME { FIELD: TYPE = DEFAULT }",),
    "track": ("track NAME", "track NAME { start: AMOUNT }"),
    "zone": ("zone NAME { holds: KIND }",),
    "event": ("event NAME", "event NAME(SUBJECT, DETAIL: TYPE)"),
    "setting": ("setting NAME: TYPE = DEFAULT", "setting NAME: number = DEFAULT { min: LEAST }"),
    "value": ("value NAME = AMOUNT", "value NAME(PARAMETER: TYPE) = AMOUNT"),
    "step": ("step NAME { ... }", "step NAME(PARAMETER: TYPE) { ... }"),
    "on": ("on EVENT: EFFECTS", "on EVENT(NAME) once per STEP if CONDITION: EFFECTS"),
    "per": ("per SELECTION: EFFECTS",),
    "adjust": ("adjust VALUE: +AMOUNT", "adjust VALUE(NAME) if CONDITION: -AMOUNT"),
    "action": ("action NAME: EFFECTS", "action NAME(NAME in LIST) { ... }"),
    "counter": ("counter NAME = START",),
    "if": ("if CONDITION: EFFECTS",),
    "else": ("if CONDITION { ... } else { ... }",),
    "for": ("for NAME in LIST: EFFECTS",),
    "choose": (
        "choose NAME in LIST: EFFECTS",
        "choose up to NUMBER NAME in LIST: EFFECTS",
        "choose { LABEL: EFFECTS }",
        "choose action",
    ),
    "let": ("let NAME = AMOUNT",),
    "move": _MOVE,
    "emit": ("emit EVENT", "emit EVENT(SUBJECT)"),
    "repeat": ("repeat PIECE",),
    "needs": ("needs CONDITION",),
    "while": ("while CONDITION: EFFECTS",),
    "as": ("as PLAYER: EFFECTS",),
    "given": ("given { ... }",),
    "put": _PUT,
    "expect": ("expect CONDITION",),
    "refuse": ("refuse P1: ACTION ARGUMENTS",),
    "deal": ('deal ZONE: "NAME", "NAME"', "deal(ZONE, PIECES)"),
    "play": ("play until STEP",),
    "do": ("do EFFECTS",),
    "roll": ("roll RESULT", "roll RESULT, RESULT"),
    "before": ("on before STEP: EFFECTS",),
    "after": ("on after STEP: EFFECTS",),
    "up": (
        "choose up to NUMBER NAME in LIST: EFFECTS",
        "choose up to (AMOUNT + AMOUNT) NAME in LIST: EFFECTS",
        "choose up to NUMBER { LABEL: EFFECTS }",
    ),
    "and": ("CONDITION and CONDITION",),
    "or": ("CONDITION or CONDITION",),
    "not": ("not CONDITION",),
    "then": ("(if CONDITION then AMOUNT else AMOUNT)", "adjust TRACK: +AMOUNT then EFFECTS"),
    "where": ("SELECTION where CONDITION",),
    "by": ("best(LIST by MEASURE)",),
    "in": ("ITEM in LIST",),
    "is": ("PIECE is TAG",),
    "list": ("list of TYPE",),
    "one": ("one of WORD, WORD",),
    "of": ("list of TYPE", "one of WORD, WORD"),
    "once": ("on EVENT once per STEP: EFFECTS",),
    "at": (_MOVE[1], _PUT[1]),
    "to": _MOVE,
    "until": ("P1: ACTION ARGUMENTS until STEP", "play until STEP"),
    "with": ('use "FILE" with MODULE',),
}
_OPENERS = frozenset([*BLOCKS, *ITEMS, *EFFECTS, *SCENARIO_LINES, "else", "icon", "put", "remove"])
# A kind is no keyword, but its components have a form too.
_COMPONENT = re.compile(r'(\w+) +"[^"]*"[^{}]*')
# A clause starts after one of these.
_BREAKS = frozenset([":", ",", "{", "}", "do", "else", "change"])
# The colons and commas of these are their own.
_ONE_CLAUSE = frozenset(["adjust", "setting", "group", "tag", "put", "deal", "use"])


def form_at(line: str, column: int) -> str | None:
    """The form of the clause that the column lies in, if a keyword starts that."""
    return _shown(_clauses(line, column)[-1:], line[:column])


def form_around(line: str, column: int) -> str | None:
    """The form of the nearest clause that a keyword starts."""
    form = _shown([word for word in _clauses(line, column) if word][-1:], line[:column])
    if form is None and (component := _COMPONENT.fullmatch(line)):
        return f'the form is: {component[1]} "NAME" {{ ... }}'
    return form


def _shown(keywords: list[str], before: str) -> str | None:
    """With the form of any keyword that is left hanging at the end of the text `before`."""
    forms = [form for word in keywords for form in FORMS.get(word, ())]
    if re.search(r"\bchoose +(up\b|upto\b|[0-9])[^:{]*$", before):
        forms = [*FORMS["up"]]
    if re.fullmatch(r"\s*adjust\b[^:]*:\s*[-+*=]\s*\S.*", before):
        forms += FORMS["then"][1:]
    if hook := re.fullmatch(r"\s*on +(before|after)\b[^:{]*", before):
        forms = [*FORMS[hook[1]]]
    for last in TOKEN.findall(before)[-1:]:
        if last not in _OPENERS and last not in " ".join(forms).split():
            forms += FORMS.get(last, ())
    return "the form is: " + "\nor: ".join(forms) if forms else None


def _clauses(line: str, column: int) -> list[str]:
    """The keyword of each clause that starts before the column, or "" for one with none."""
    tokens = list(TOKEN.finditer(line))
    keywords: list[str] = []
    depth, starts = 0, True
    for place, token in enumerate(tokens):
        if place and token.start() >= column:
            break
        if starts:
            is_keyword = token[0] in _OPENERS and not _is_name(tokens, place, column)
            keywords.append(token[0] if is_keyword else "")
        depth += (token[0] in "([") - (token[0] in ")]")
        starts = depth <= 0 and token[0] in _BREAKS and tokens[0][0] not in _ONE_CLAUSE
    return keywords


def _is_name(tokens: list[Token], place: int, column: int) -> bool:
    """No keyword is reserved: a field may be called `needs`, and a player's move `play`."""
    is_field = any(t[0] == ":" and t.end() <= column for t in tokens[place + 1 : place + 2])
    is_move = place == 2 and re.fullmatch(r"P\d+", tokens[0][0]) is not None
    return is_move or (is_field and tokens[place][0] != "else")
