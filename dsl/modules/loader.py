"""Follows `use` lines to every file of a game."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attrs import Factory, define, evolve

from .. import limits
from ..budget import Budget, OverBudget
from ..diagnostics import Report
from ..encoding import doubts
from ..encoding.decoding import Decoded
from ..source import Source, Span, tidy
from ..spreadsheets.hints import Hints, Table, hints_of
from ..syntax import ast
from ..syntax.cache import parse_once
from ..syntax.lines import count_tokens
from .files import (
    TooLarge,
    Unreadable,
    display_name,
    entry_of,
    exists,
    is_file,
    is_folder,
    is_rules,
    is_table,
    is_zip,
    named,
    read_text,
    real,
    shipped_modules,
    usable_in,
)
from .newcomers import Newcomers, newcomers_among
from .overrides import key_of

if TYPE_CHECKING:
    from ..spreadsheets.grid import Sheet

Module = ast.Name | ast.Text
_OTHER_SPREADSHEETS = (".xls", ".numbers", ".gsheet")


@define
class _Unread:
    """A table waits for the rest of the game, whose kinds say what its columns are."""

    table: Table
    span: Span | None
    # How many blocks of other files stand before its own.
    place: int


class _Waiting(NamedTuple):
    """A `use ... with ...` line, until its companion is loaded."""

    user: Path
    use: ast.Use
    companion: Path


@define
class Loader:
    """Loads files in the order that they are used, each once.

    `unsaved` gives the text of files that an editor holds, in place of what the disk has.
    """

    report: Report
    unsaved: Mapping[Path, str] = Factory(dict[Path, str])
    files: dict[Path, ast.File] = Factory(dict[Path, ast.File])
    blocks: list[ast.Block] = Factory(list[ast.Block])
    # The files that were asked for by name: only their scenarios are run.
    asked: list[ast.File] = Factory(list[ast.File])
    # False once a file is missing: then every name that it declares would be reported too.
    complete: bool = True
    newcomers: Newcomers = Factory(Newcomers)
    _uses: dict[Path, set[Path]] = Factory(dict[Path, set[Path]])
    _seen: dict[Path, set[Path]] = Factory(dict[Path, set[Path]])
    _waiting: list[_Waiting] = Factory(list[_Waiting])
    _budget: Budget = Factory(Budget)
    _tables: dict[Path, _Unread] = Factory(dict[Path, _Unread])
    _sizes: dict[Path, int] = Factory(dict[Path, int])
    _texts: dict[Path, str] = Factory(dict[Path, str])
    _tokens: dict[Path, int] = Factory(dict[Path, int])

    def load(self, targets: Sequence[str | os.PathLike[str]]) -> None:
        try:
            self._load(targets)
        except OverBudget as error:
            self.complete = False
            self.report.add(error.diagnostics[0])

    def _load(self, targets: Sequence[str | os.PathLike[str]]) -> None:
        paths: list[Path] = []
        for target in targets:
            if isinstance(target, Table):
                paths.append(target.path)
                self._tables[target.path] = _Unread(target, None, len(self.blocks))
            elif path := self._target(os.fspath(target)):
                paths.append(path)
                self._include_with_home(path)
        self._include_waiting()
        self._include_tables()
        self._make_way()
        self.asked += [self.files[path] for path in paths if path in self.files]

    def sees(self, later: Source, earlier: Source) -> bool:
        """Whether `later` was written knowing `earlier`: it uses it, or its folder does."""
        home = later.path
        if home in self._tables:
            # A table has no `use` of its own. It knows what the file that uses it knows.
            span = self._tables[home].span
            home = span and span.source.path
        if home is None:
            return True
        if home not in self._seen:
            entry = entry_of(home.parent)
            waiting = [entry if entry and home in self._uses.get(entry, ()) else home]
            seen = self._seen[home] = set(waiting)
            while waiting:
                further = self._uses.get(waiting.pop(), set()) - seen
                seen |= further
                waiting += further
        return earlier.path in self._seen[home]

    def _make_way(self) -> None:
        self.newcomers = newcomers_among(list(self.files.values()))
        self.blocks = list(map(self.newcomers.respelt, self.blocks))
        for path, file in self.files.items():
            self.files[path] = evolve(file, blocks=tuple(map(self.newcomers.respelt, file.blocks)))

    # Finding files

    def _target(self, target: str) -> Path | None:
        if target in shipped_modules() and not is_file(Path(target)):
            return shipped_modules()[target]
        path = real(target)
        if not self._exists(path):
            message = f'there is no file or module called "{target}"'
            return self._missing(target, message, None, shipped_modules())
        # A file that a person names may be called anything. One that a link leads to may not.
        any_name = not is_rules(Path(target)) and path.suffix not in _OTHER_SPREADSHEETS
        return path if any_name and not is_folder(path) else self._usable(path, None)

    def _find(self, module: Module, user: Path) -> Path | None:
        path = self._path_of(module, user)
        if path and self._exists(path):
            return self._usable(path, module.span)
        if isinstance(module, ast.Name):
            message = f'there is no module called "{module.text}"'
            return self._missing(module.text, message, module.span, shipped_modules())
        folder, slash, _ = module.text.replace("\\", "/").rpartition("/")
        names = usable_in(user.parent / folder)
        self._budget.spend(len(names))
        beside = [folder + slash + name for name in names if folder or name != user.name]
        return self._missing(module.text, f'there is no file "{module.text}"', module.span, beside)

    def _path_of(self, module: Module, user: Path) -> Path | None:
        # The disk is asked about each folder on the way.
        self._budget.spend(20 + 4 * len(module.text), module.span)
        return path_of(module, user)

    def _exists(self, path: Path) -> bool:
        return path in self.unsaved or exists(path)

    def _usable(self, path: Path, span: Span | None) -> Path | None:
        """Rules reach nothing but rules files and tables."""
        if is_folder(path):
            what = "zip" if is_zip(path) else "folder"
            message = f'the {what} "{path.name}" has no expansion.rules'
            return entry_of(path) or self._fail("unknown-module", message, span)
        # A zip that is no folder is damaged, and reading it will say so.
        if is_rules(path) or is_table(path) or is_zip(path):
            return path
        help = "save it as .xlsx or .csv" if path.suffix.lower() in _OTHER_SPREADSHEETS else None
        message = f'"{path.name}" is not a .rules, .csv or .xlsx file'
        return self._fail("unreadable-file", message, span, help)

    # Following uses

    def _include_with_home(self, path: Path) -> None:
        """A file that its folder's entry names is a part, and only makes sense in the whole."""
        entry = entry_of(path.parent)
        if entry and entry != path and (file := self._read(entry, None, Report())):
            for use in file.blocks:
                if isinstance(use, ast.Use) and self._path_of(use.module, entry) == path:
                    self._include(entry, None, [])
                    if use.companion and (companion := self._find(use.companion, entry)):
                        self._include(companion, use.companion.span, [])
        self._include(path, None, [])

    def _include(self, path: Path, span: Span | None, chain: list[Path]) -> None:
        if path in chain:
            circle = " uses ".join(file.name for file in [*chain[chain.index(path) :], path])
            help = "move what both need into a third file"
            self.report.error("use-cycle", f"these files use each other: {circle}", span, help)
        elif self._has(path):
            pass
        elif len(self.files) + len(self._tables) >= limits.FILES:
            self._fail("limit", f"a game may have {limits.FILES} files at most", span)
        elif is_table(path):
            self._tables[path] = _Unread(Table(path), span, len(self.blocks))
        elif file := self._read(path, span, self.report):
            self.files[path] = file
            self._include_blocks(file, [*chain, path])
        else:
            self.complete = False

    def _has(self, path: Path) -> bool:
        return path in self.files or path in self._tables

    def _include_blocks(self, file: ast.File, chain: list[Path]) -> None:
        for block in file.blocks:
            if not isinstance(block, ast.Use):
                self.blocks.append(block)
            elif not block.companion:
                self._use(block, chain)
            elif companion := self._find(block.companion, chain[-1]):
                self._waiting.append(_Waiting(chain[-1], block, companion))

    def _use(self, use: ast.Use, chain: list[Path]) -> None:
        if path := self._find(use.module, chain[-1]):
            self._uses.setdefault(chain[-1], set()).add(path)
            self._include(path, use.module.span, chain)
            if use.hints:
                self._take_hints(path, hints_of(use.hints, self.report), use.module.span)

    def _take_hints(self, path: Path, hints: Hints, span: Span) -> None:
        unread = self._tables.get(path)
        if unread is None:
            self.report.error("misplaced", "only the `use` of a table has braces", span)
        elif unread.table.hints in (Hints(), hints):
            unread.table = evolve(unread.table, hints=hints)
        else:
            message = f'another `use` of "{path.name}" says how to read it, and differently'
            self.report.error("clash", message, span, "keep one of them")

    def _include_waiting(self) -> None:
        while ready := [each for each in self._waiting if self._has(each.companion)]:
            self._budget.spend(len(self._waiting))
            self._waiting = [each for each in self._waiting if not self._has(each.companion)]
            for user, use, companion in ready:
                self._uses.setdefault(user, set()).add(companion)
                self._use(use, [user])

    def _include_tables(self) -> None:
        # Without its kinds, each of a table's rows would look like a mistake.
        if not (self._tables and self.complete):
            return
        if not any(map(_is_kind, self.blocks)):
            if not self.files:
                help = "name the game first, or `use` the table in a .rules file"
                self._fail("no-game", "a table does not say which game it is for", None, help)
            return
        # Most games have no table, and every command would wait for these imports.
        from ..spreadsheets.formats import read_table

        added = 0
        for path, unread in self._tables.items():
            place = unread.place + added
            try:
                sheets = read_table(path, unread.table.hints.encoding)
                self._make_room(path, sum(sheet.size for sheet in sheets))
            except Unreadable as error:
                self._fail(error.code, _cannot_read(path, error), unread.span)
                continue
            self._budget.spend(2 * len(self.blocks), unread.span)
            file = self.files[path] = self._translated(unread.table, sheets, place)
            self.blocks[place:place] = file.blocks
            added += len(file.blocks)

    def _translated(self, table: Table, sheets: "Sequence[Sheet]", place: int) -> ast.File:
        """A table is read against the game, in which newcomers must already have made way."""
        from ..spreadsheets.translation import translate

        newcomers = newcomers_among(list(self.files.values()))
        blocks = list(map(newcomers.respelt, self.blocks))
        sides = [blocks[:place], blocks[place:]]
        if any(map(newcomers.is_new_component, blocks)):
            # A row that has a new component's name, and does not change it, is the user's own.
            rows = translate(table, sheets, sides[0], sides[1], Report()).blocks
            changed = {key_of(row.definition) for row in rows if isinstance(row, ast.Change)}
            sides = [
                [b for b in side if not newcomers.is_new_component(b) or key_of(b) in changed]
                for side in sides
            ]
        return translate(table, sheets, sides[0], sides[1], self.report)

    def _read(self, path: Path, span: Span | None, report: Report) -> ast.File | None:
        try:
            read = Decoded(tidy(self.unsaved[path])) if path in self.unsaved else read_text(path)
            self._make_room(path, len(read.text))
            self._count_tokens(path, read.text)
        except Unreadable as error:
            return report.error(error.code, _cannot_read(path, error), span)
        source = Source(display_name(path), read.text, path, is_guess=read.is_guess)
        file = parse_once(source, report)
        if read.is_guess:
            report.add(doubts.warning(file.source, read.encoding))
        return file

    def _make_room(self, path: Path, size: int) -> None:
        self._sizes[path] = size
        if sum(self._sizes.values()) > limits.GAME_BYTES:
            del self._sizes[path]
            most = limits.GAME_BYTES // 1_000_000
            raise TooLarge(f"with it, the game's files are larger than {most} MB")

    def _count_tokens(self, path: Path, text: str) -> None:
        self._texts[path] = text
        # Counting takes a while, and a token takes at least a character.
        if sum(map(len, self._texts.values())) > limits.TOKENS:
            for each in self._texts.keys() - self._tokens.keys():
                self._tokens[each] = count_tokens(self._texts[each])
            if sum(self._tokens.values()) > limits.TOKENS:
                del self._texts[path], self._tokens[path]
                most = f"{limits.TOKENS:,} words, numbers and signs"
                raise TooLarge(f"with it, the game's files have more than {most}")

    def _missing(self, name: str, message: str, span: Span | None, known: Iterable[str]) -> None:
        self.complete = False
        self.report.unknown(name, message, span, known, "unknown-module")

    def _fail(self, code: str, message: str, span: Span | None, help: str | None = None) -> None:
        self.complete = False
        self.report.error(code, message, span, help)


def path_of(module: Module, user: Path) -> Path | None:
    """Where a `use` line of the file `user` points, whether or not anything is there."""
    if isinstance(module, ast.Name):
        return shipped_modules().get(module.text)
    return None if "\0" in module.text else named(user.parent, module.text)


def _is_kind(block: ast.Block) -> bool:
    return isinstance(block, ast.Definition) and block.sort.text == "kind"


def _cannot_read(path: Path, reason: Unreadable) -> str:
    return f'cannot read "{display_name(path)}": {reason}'
