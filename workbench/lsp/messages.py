"""Our diagnostics, words and places as the protocol writes them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import frozen
from lsprotocol import types

from ...dsl.diagnostics import Diagnostic
from ...dsl.format.unparse import quoted
from ...dsl.source import Span
from .cursor import Cursor
from .documents import Document
from .glossary import Entry
from .positions import Ruler, Width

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
            return self.top_of(path, span.line - 1)
        for uri, document in self.documents.items():
            if document.path == path:
                return types.Location(uri, self.ruler(document.text).range(span.start, span.end))
        return types.Location(
            path.as_uri(), self.ruler(span.source.text).range(span.start, span.end)
        )

    def top_of(self, path: Path, line: int = 0) -> types.Location:
        start = types.Position(line, 0)
        return types.Location(path.as_uri(), types.Range(start, start))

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
            ruler.range(span.start, span.end),
            message,
            severity=_SEVERITIES[diagnostic.severity],
            code=diagnostic.code,
            source="ludex",
            related_information=related,
        )

    def fixes(self, uri: str, document: Document, asked: types.Range) -> list[types.CodeAction]:
        ruler, actions = self.ruler(document.text), list[types.CodeAction]()
        for diagnostic, span in document.placed():
            fix, shown = diagnostic.fix, self._diagnostic(diagnostic, span, ruler)
            near = (
                shown.range.start.line <= asked.end.line
                and asked.start.line <= shown.range.end.line
            )
            if near and fix and fix.span.source.path == document.path:
                edit = types.TextEdit(ruler.range(fix.span.start, fix.span.end), fix.text)
                text = fix.text.strip()
                actions.append(
                    types.CodeAction(
                        f"Write {text}" if text else f"Take out {fix.span.text}",
                        kind=types.CodeActionKind.QuickFix,
                        diagnostics=[shown],
                        is_preferred=True,
                        edit=types.WorkspaceEdit(changes={uri: [edit]}),
                    )
                )
        return actions

    def completions(
        self, entries: Sequence[Entry], cursor: Cursor, document: Document
    ) -> list[types.CompletionItem]:
        replaced = self.ruler(document.text).range(cursor.start, cursor.end)
        return [
            types.CompletionItem(
                entry.name,
                kind=_ICONS.get(entry.sort, types.CompletionItemKind.Variable),
                detail=entry.usage or None,
                documentation=entry.meaning or None,
                sort_text=f"{rank:05}",
                text_edit=types.TextEdit(replaced, _typed(entry, cursor)),
            )
            for rank, entry in enumerate(entries)
        ]


def _typed(entry: Entry, cursor: Cursor) -> str:
    if cursor.quoted:
        return quoted(entry.name)[1 : -1 if cursor.closed else None]
    return quoted(entry.name) if entry.sort == "component" else entry.name
