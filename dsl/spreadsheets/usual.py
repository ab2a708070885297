"""What a column that Ludex has no heading for most likely holds, by its heading and its cells."""

import re
from collections.abc import Callable, Iterator, Sequence

from attrs import frozen

from . import everyday, headings
from .cells import is_no, is_yes
from .columns import Column, Header, column_for, unhinted
from .grid import Cell, Row
from .headings import plain, singulars
from .kinds import REMARKS, TEXT, Field, Kind, Schema

# What is offered for a column whose field only the designer knows.
SOME_FIELD = "FIELD"
_RULE = re.compile(r"(\w+)\s+(\w+)[^:{]*[:{]")
_CHANGE = re.compile(r"(\w+) ?[-+] ?\w")
_AMOUNT = re.compile(r"[-+\u2212\u2013(]? ?\$?[0-9]{1,2}(?:[.,]0+)?[-)]?")
# In any language, `+2 Ruf` and `Ruf +2` change something.
_SIGNED = re.compile(r"(?<!\S)[-+][0-9]{1,2} [^\W\d]|[^\W\d] [-+][0-9]{1,2}\b")
_CELLS_TO_JUDGE_BY = 200


@frozen
class Reader:
    """Judges the columns of one sheet, whose rows are of these kinds."""

    header: Header
    rows: Sequence[Row]
    kinds: Sequence[Kind]
    schema: Schema

    def offers(self) -> list[Column]:
        """A reading of each usual heading whose cells bear it out."""
        offered: list[Column] = []
        for cell in self.header.others:
            columns = (self._column(cell, meaning) for meaning in self._meanings(cell))
            fitting = (c for c in columns if c and self._is_free(c, offered) and self._fits(c))
            if self.texts(cell) and (column := next(fitting, None)):
                offered.append(column)
        return [column for column in offered if not self.rival(column.cell, offered)]

    def with_one_text(self) -> Header:
        """The first column headed `Text` that holds words is the face's. Any other is as it was
        before there were texts: the rules themselves, or the designer's own."""
        header = self.header
        texts = header.fields.get(TEXT.name, []) if TEXT in self._fields() else []
        taken = [x for x in texts if x.known_by != "heading"] or [
            *filter(self._holds_words, texts)
        ][:1]
        left = [column for column in texts if column not in taken]
        columns = tuple(column for column in header.columns if column not in left)
        others = (*header.others, *(column.cell for column in left))
        return Header(header.row, columns, others) if left else header

    def _holds_words(self, column: Column) -> bool:
        texts, has_rules = self.texts(column.cell), self.header.having("rules", "effects", "track")
        are_rules = _mostly(texts, self._is_rule) or (
            _mostly(texts, self._is_change) and not has_rules
        )
        return not are_rules

    def rival(self, cell: Cell, offered: Sequence[Column]) -> str | None:
        """The field that a track's column may as well mean: what is paid, not what is gained."""
        if any(text[0] in "+-" for text in self.texts(cell)):
            return None
        columns = (self._column(cell, name) for name in headings.doubtful(unhinted(cell.text)))
        free = (column.name for column in columns if column and self._is_free(column, offered))
        # Only beside the other half of a price.
        lists = {column.name for column in (*self.header.columns, *offered)}
        lists.update(name for other in self.header.others for name in self._lists_of(other.text))
        return next((name for name in free if headings.shared_with(name) in lists), None)

    def suspicion(self, cell: Cell) -> str | None:
        """What a column that plainly holds game data might be read as; else None."""
        texts = self.texts(cell)
        if not texts:
            return None
        columns = filter(None, (self._column(cell, meaning) for meaning in self._meanings(cell)))
        named = [column for column in columns if column.role not in ("name", "kind")]
        if headings.is_own(cell.text) and not any(map(self._fits, named)):
            return None
        if _mostly(texts, self._is_rule):
            return "rules"
        if _mostly(texts, self._is_change):
            return self._for_effects(texts) or "rules"
        for field in self._fields():
            is_open = field.is_list or field.name not in self.header.fields
            if field.holds == "word" and is_open and self._holds(field, texts):
                return field.name
        if named:
            return named[0].meaning
        if _mostly(texts, self._tells_of_a_change):
            return "rules"
        if counting := self._lists_of(plain(unhinted(cell.text))):
            return counting[0]
        is_numbering = len(texts) > 2 and texts == [str(n + 1) for n in range(len(texts))]
        is_amounts = _mostly(texts, _AMOUNT.fullmatch) and not is_numbering
        return SOME_FIELD if is_amounts or self._is_the_games_word(cell.text) else None

    def holds_names(self, cell: Cell) -> bool:
        texts = self.texts(cell)
        are_words = _mostly(texts, lambda text: text[0].isalpha())
        return are_words and len(set(texts)) == len(texts) and not headings.is_own(cell.text)

    def is_ready(self, cell: Cell, meaning: str) -> bool:
        """False if its cells plainly could not be read with this meaning."""
        column = self._column(cell, meaning)
        return column is None or self._fits(column)

    def texts(self, heading: Cell) -> list[str]:
        texts = (row[heading.column].text for row in self.rows)
        filled = [t for t in texts if t and t != heading.text and not everyday.is_blank(t)]
        return filled[:_CELLS_TO_JUDGE_BY]

    def _fields(self) -> list[Field]:
        return [field for kind in self.kinds for field in kind.fields]

    def _meanings(self, cell: Cell) -> Iterator[str]:
        heading = plain(unhinted(cell.text))
        bare = (heading.removeprefix(f"{plain(kind.name)}_") for kind in self.kinds)
        # A column of `Notes` is the designer's own.
        words = [f.name for f in self._fields() if f.name not in REMARKS] + ["rules", "kind"]
        for each in dict.fromkeys([heading, *bare]):
            forms = set(singulars(each))
            yield from (word for word in words if forms.intersection(singulars(word)))
            for meaning in headings.meanings(each):
                yield meaning
                if meaning == "rules" and (opening := self._for_effects(self.texts(cell))):
                    yield opening
            yield from self._track_changes([*forms, *headings.meanings(each)])
        # A column of `Wood` holds how many, if only one field could mean it.
        if len(counting := self._lists_of(heading)) == 1:
            yield counting[0]

    def _lists_of(self, word: str) -> list[str]:
        lists = (f.name for f in self._fields() if f.is_list and everyday.option(f, word))
        return list(dict.fromkeys(lists))

    def _track_changes(self, words: Sequence[str]) -> Iterator[str]:
        """As the game's own components of these kinds change that track, if they agree."""
        for track in self.schema.tracks:
            if set(words).intersection(singulars(track)):
                events = {kind.event_for(track) for kind in self.kinds} - {None}
                if len(events) == 1:
                    yield f"on {events.pop()}: {track}"

    def _for_effects(self, texts: Sequence[str]) -> str | None:
        """The opening for cells that say only what happens: `glow +1`."""
        changes = [change[1] for change in map(self._change, texts) if change]
        events = {kind.event_for(track) for kind in self.kinds for track in changes} - {None}
        return f"on {events.pop()}" if len(events) == 1 else None

    def _column(self, cell: Cell, meaning: str) -> Column | None:
        column = column_for(cell, meaning, self.schema, "usual")
        is_foreign = column and column.role == "field" and self._field(column) is None
        return None if is_foreign else column

    def _field(self, column: Column) -> Field | None:
        return next((field for field in self._fields() if field.name == column.name), None)

    def _is_free(self, column: Column, offered: Sequence[Column]) -> bool:
        field = self._field(column) if column.role == "field" else None
        if column.role in ("rules", "effects") or (field and field.is_list):
            return True
        return all(column.job != other.job for other in (*self.header.columns, *offered))

    def _fits(self, column: Column) -> bool:
        texts = self.texts(column.cell)
        match column.role:
            case "kind":
                return all(map(self.schema.kind_called, texts))
            case "rules":
                return _mostly(texts, self._is_rule)
            case "effects":
                return _mostly(texts, self._is_change)
            case "track":
                return _mostly(texts, _AMOUNT.fullmatch)
            case "field" if field := self._field(column):
                if everyday.option(field, unhinted(column.cell.text)):
                    return _mostly(
                        texts, lambda text: text.isdecimal() or is_yes(text) or is_no(text)
                    )
                return self._holds(field, texts)
            case _:
                return False

    def _holds(self, field: Field, texts: Sequence[str]) -> bool:
        match field.holds:
            case "word":
                return _mostly(texts, lambda text: everyday.words_in(field, text))
            case "number":
                shared = everyday.sharing(field, self._fields(), self.schema.names)
                amounts = (((shared and shared.parts(text)) or [text])[0] for text in texts)
                numbers = [everyday.plainly(field, text, ()) for text in amounts]
                return _mostly(numbers, lambda text: re.fullmatch(r"\W*[0-9][0-9\W]*", text))
            case "effects":
                return _mostly(texts, self._is_change)
            case _:
                return True

    def _is_rule(self, text: str) -> bool:
        found = _RULE.match(text)
        opening = found and (found[1].casefold(), found[2].casefold())
        return bool(opening and (opening in self.schema.openings or opening[0] == "action"))

    def _change(self, text: str) -> re.Match[str] | None:
        return _CHANGE.match(everyday.as_effects(text, self.schema))

    def _tells_of_a_change(self, text: str) -> bool:
        """In words for people: `2 glow for each lantern`."""
        counted = {plain(word) for word in re.findall(r"\b[0-9]{1,2} (\w+)", text)}
        tracks = (form for track in self.schema.tracks for form in singulars(track))
        return bool(_SIGNED.search(text) or counted.intersection(tracks))

    def _is_change(self, text: str) -> bool:
        found = self._change(text)
        return found is not None and found[1].casefold() in map(plain, self.schema.tracks)

    def _is_the_games_word(self, heading: str) -> bool:
        fields = [field for kind in self.schema.kinds for field in kind.fields]
        words = [*self.schema.tracks, *(word for f in fields for word in (f.name, *f.options))]
        forms = singulars(unhinted(heading))
        return any(len(word) > 1 and plain(word) in forms for word in words)


def _mostly(texts: Sequence[str], test: Callable[[str], object]) -> bool:
    """A slip in one cell does not hide what its column is."""
    return 2 * sum(bool(test(text)) for text in texts) >= max(1, len(texts))
