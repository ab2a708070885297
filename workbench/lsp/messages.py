"""Our diagnostics, words and places as the protocol writes them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import frozen
from lsprotocol import types

from ...dsl.diagnostics import Diagnostic
from ...dsl.modules import files
from ...dsl.source import Span
from ..editing.colours import Role, tokens
from ..editing.completion import as_typed
from ..editing.cursor import Cursor
from ..editing.documents import Document, title_of
from ..editing.glossary import Entry
from ..editing.hover import Passage
from ..editing.positions import Ruler, Width

_ICONS = {
    "keyword": types.CompletionItemKind.Keyword,
    "module": types.CompletionItemKind.Module,
    "file": types.CompletionItemKind.File,
    "kind": types.CompletionItemKind.Class,
    "component": types.CompletionItemKind.Value,
    "field": types.CompletionItemKind.Field,
    "property": types.CompletionItemKind.Property,
    "event": types.CompletionItemKind.Event,
    "tag": types.CompletionItemKind.EnumMember,
    "word": types.CompletionItemKind.EnumMember,
    "group": types.CompletionItemKind.Enum,
    "step": types.CompletionItemKind.Method,
    "action": types.CompletionItemKind.Method,
    "function": types.CompletionItemKind.Function,
    "effect": types.CompletionItemKind.Function,
}
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_TOKEN_TYPES = {
    Role.COMMENT: "comment", Role.TEXT: "string", Role.NUMBER: "number", Role.KEYWORD: "keyword",
    Role.FIELD: "property", Role.TRAIT: "type", Role.DEED: "function", Role.HOLDER: "variable",
}  # fmt: skip
LEGEND = types.SemanticTokensLegend([_TOKEN_TYPES[role] for role in Role], [])
_MARKUP = re.compile(r"[\\`*\[\]<>&~]|(?<![^\W_])_|_(?![^\W_])|^[#+-]")


@frozen
class Messages:
    width: Width
    # By their URIs.
    documents: Mapping[str, Document]

    def ruler(self, text: str) -> Ruler:
        return Ruler(text, self.width)

    def location(self, span: Span) -> types.Location | None:
        path = span.source.path
        if path is None:
            return None
        if not span.source.editable:
            return self.start_of(path, span.line - 1)
        if (uri := self._uri_of(path)) is None:
            return None
        text = self.documents[uri].text if uri in self.documents else span.source.text
        return types.Location(uri, range_of(self.ruler(text), span))

    def start_of(self, path: Path, line: int = 0) -> types.Location | None:
        start, uri = types.Position(line, 0), self._uri_of(path)
        return types.Location(uri, types.Range(start, start)) if uri else None

    def _uri_of(self, path: Path) -> str | None:
        """As the editor spells it, if it is open. No editor can open what is inside a zip."""
        for uri, document in self.documents.items():
            if document.path == path:
                return uri
        return None if files.zip_around(path) else path.as_uri()

    def diagnostics(self, document: Document) -> list[types.Diagnostic]:
        ruler = self.ruler(document.text)
        return [self._diagnostic(found, span, ruler) for found, span in document.placed()]

    def _diagnostic(self, diagnostic: Diagnostic, span: Span, ruler: Ruler) -> types.Diagnostic:
        message, related = "\n".join(filter(None, [diagnostic.message, diagnostic.help])), None
        if diagnostic.span and diagnostic.span is not span:
            message = f"{diagnostic.span}: {message}"
            if elsewhere := self.location(diagnostic.span):
                related = [types.DiagnosticRelatedInformation(elsewhere, diagnostic.message)]
        return types.Diagnostic(
            range_of(ruler, span),
            message,
            severity=_SEVERITIES[diagnostic.severity],
            code=diagnostic.code,
            source="ludex",
            related_information=related,
        )

    def fixes(self, uri: str, document: Document, asked: types.Range) -> list[types.CodeAction]:
        ruler, actions = self.ruler(document.text), list[types.CodeAction]()
        for diagnostic, span in document.placed():
            fix, shown = document.fix_for(diagnostic), self._diagnostic(diagnostic, span, ruler)
            near = (
                shown.range.start.line <= asked.end.line
                and asked.start.line <= shown.range.end.line
            )
            if near and fix:
                edit = types.TextEdit(range_of(ruler, fix.span), _as_in(document, fix.text))
                actions.append(
                    types.CodeAction(
                        title_of(fix),
                        kind=types.CodeActionKind.QuickFix,
                        diagnostics=[shown],
                        is_preferred=True,
                        edit=types.WorkspaceEdit(changes={uri: [edit]}),
                    )
                )
        return actions

    def rewriting(self, document: Document, text: str) -> list[types.TextEdit]:
        """The edit that gives it this text, but leaves it its line ends and its byte order mark."""
        mark = "\ufeff" * document.text.startswith("\ufeff")
        text, lines = mark + _as_in(document, text), self.ruler(document.text).lines
        end = types.Position(len(lines) - 1, self.width(lines[-1]))
        whole = types.Range(types.Position(0, 0), end)
        return [] if text == document.text else [types.TextEdit(whole, text)]

    def completions(
        self, entries: Sequence[Entry], cursor: Cursor, document: Document
    ) -> list[types.CompletionItem]:
        replaced = range_of(self.ruler(document.text), cursor)
        return [
            types.CompletionItem(
                entry.name,
                kind=_ICONS.get(entry.sort, types.CompletionItemKind.Variable),
                detail=entry.usage or None,
                documentation=entry.meaning or None,
                sort_text=f"{rank:05}",
                text_edit=types.TextEdit(replaced, as_typed(entry, cursor)),
            )
            for rank, entry in enumerate(entries)
        ]

    def colours(self, document: Document) -> types.SemanticTokens:
        """Each token is placed by its distance from the last."""
        data, roles, last = list[int](), list(Role), (0, 0)
        for number, line in enumerate(self.ruler(document.text).lines):
            column = read = 0
            for start, end, role in tokens(line, document.glossary):
                column, read = column + self.width(line[read:start]), start
                across = column - last[1] if number == last[0] else column
                width = self.width(line[start:end])
                data += [number - last[0], across, width, roles.index(role), 0]
                last = number, column
        return types.SemanticTokens(data)


def _as_in(document: Document, text: str) -> str:
    return text.replace("\n", "\r\n") if "\r\n" in document.text else text


def range_of(ruler: Ruler, part: Span | Cursor) -> types.Range:
    start, end = ruler.range(part.start, part.end)
    return types.Range(types.Position(*start), types.Position(*end))


def markdown(passages: Sequence[Passage]) -> str:
    def written(passage: Passage) -> str:
        title = passage.title and f"**{_as_text(passage.title)}** ({_as_text(passage.sort)})"
        return "\n\n".join(filter(None, [title, *map(_as_text, passage.lines)]))

    return "\n\n---\n\n".join(map(written, passages))


def _as_text(text: str) -> str:
    """Names and comments may come from a stranger, and must not become links or pictures."""
    return _MARKUP.sub(r"\\\g<0>", text)
