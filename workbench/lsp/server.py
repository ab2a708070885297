"""The language server: each of the protocol's messages, and its answer."""

import asyncio
import gc
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.exceptions import FeatureNotificationError
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ...dsl.diagnostics import RulesError
from ...dsl.format.formatter import format_text
from ...dsl.modules import files
from ..editing import hover
from ..editing.completion import completions
from ..editing.cursor import Cursor, cursor_at
from ..editing.documents import Document
from ..editing.positions import Position
from .messages import LEGEND, Messages, markdown, range_of

# Long enough to read the edits that are already waiting, so that a burst is checked once.
_SETTLING_SECONDS = 0.003
# Setting a game up takes longer than checking it, so that waits for a pause in the typing.
_PAUSE_SECONDS = 0.5
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, because pygls applies edits by Python's idea of a line, not the protocol's.
        super().__init__("ludex", version("ludex"), types.TextDocumentSyncKind.Full)  # pyright: ignore[reportUnknownMemberType]
        self.documents: dict[str, Document] = {}
        self._due: asyncio.TimerHandle | None = None
        self.is_shut_down = False
        self.exit_status = 0

    @property
    def unsaved(self) -> dict[Path, str]:
        return {document.path: document.text for document in self.documents.values()}

    @property
    def messages(self) -> Messages:
        return Messages(self.workspace.position_codec.client_num_units, self.documents)

    def changed(self, path: Path | None) -> None:
        """Has what depends on a file checked soon; with no file, everything."""
        for document in self.documents.values():
            document.stale |= path is None or document.path == path or document.uses(path)
        self._later(_SETTLING_SECONDS, lambda: self._check_next(path))

    def _check_next(self, edited: Path | None = None) -> None:
        """One document at a time, the edited one first, so that the next key need not wait."""
        if stale := [uri for uri, document in self.documents.items() if document.stale]:
            self._later(_SETTLING_SECONDS, self._check_next)
            self.fresh(max(stale, key=lambda uri: self.documents[uri].path == edited))
        else:
            self._later(_PAUSE_SECONDS, self._rehearse_next)

    def _rehearse_next(self) -> None:
        for uri, document in self.documents.items():
            if not document.rehearsed:
                self._later(_SETTLING_SECONDS, self._rehearse_next)
                if document.smoke_test():
                    self._publish(uri, document)
                return
        gc.collect()

    def _later(self, seconds: float, work: Callable[[], None]) -> None:
        """In place of whatever was due."""

        def run() -> None:
            try:
                work()
            except Exception as error:  # No request waits for this, so pygls would not say.
                self.report_server_error(error, FeatureNotificationError)

        if self._due:
            self._due.cancel()
        self._due = asyncio.get_running_loop().call_later(seconds, run)

    def _publish(self, uri: str, document: Document) -> None:
        found = self.messages.diagnostics(document)
        params = types.PublishDiagnosticsParams(uri, found, document.version)
        self.text_document_publish_diagnostics(params)

    def fresh(self, uri: str) -> Document | None:
        document = self.documents.get(uri)
        if document and document.stale:
            document.check(self.unsaved)
            self._publish(uri, document)
        return document

    def cursor(self, uri: str, position: types.Position) -> tuple[Cursor, Document] | None:
        if document := self.fresh(uri):
            ruler = self.messages.ruler(document.text)
            offset = ruler.offset(Position(position.line, position.character))
            if cursor := cursor_at(document.source.text, offset):
                return cursor, document
        return None


server = Server()


def serve() -> int:
    """Until the editor says so or goes away. Gives the exit status."""
    # Garbage waits for a pause in the typing. Collected at each key, it would delay the answer.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # pygls closes what it writes to, and Python's own stream must outlive it.
    server.start_io(stdout=open(sys.stdout.fileno(), "wb", closefd=False))  # noqa: SIM115
    return server.exit_status


@server.feature(types.SHUTDOWN)
def shut_down(_: None) -> None:
    server.is_shut_down = True


@server.feature(types.EXIT)
def leave(_: None) -> None:
    server.exit_status = 0 if server.is_shut_down else 1


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    # A file that has never been saved has no folder, but can still use the shipped games.
    # Messages name it, as "Untitled-1 (unsaved)".
    unsaved = quote(item.uri.removeprefix("untitled:"), safe="") + " (unsaved)"
    path = files.real(to_fs_path(item.uri) or unsaved)
    if not files.is_table(path):
        server.documents[item.uri] = Document(path, item.text, item.version)
        server.changed(path)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def edited(params: types.DidChangeTextDocumentParams) -> None:
    item = params.text_document
    if document := server.documents.get(item.uri):
        document.text = server.workspace.get_text_document(item.uri).source
        document.version = item.version
        server.changed(document.path)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    if document := server.documents.pop(uri, None):
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        server.changed(document.path)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(_: types.DidSaveTextDocumentParams) -> None:
    server.changed(None)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(_: types.DidChangeWatchedFilesParams) -> None:
    server.changed(None)


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", '"', "|"])
)
def complete(params: types.CompletionParams) -> types.CompletionList:
    items: list[types.CompletionItem] = []
    if found := server.cursor(params.text_document.uri, params.position):
        cursor, document = found
        entries = completions(cursor, document.source, document.glossary)
        items = server.messages.completions(entries, cursor, document)
    return types.CompletionList(is_incomplete=False, items=items)


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hovered(params: types.HoverParams) -> types.Hover | None:
    found = server.cursor(params.text_document.uri, params.position)
    if not (found and (text := markdown(hover.passages(*found)))):
        return None
    cursor, document = found
    around = range_of(server.messages.ruler(document.text), cursor)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), around)


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
def colour(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
    document = server.fresh(params.text_document.uri)
    return document and server.messages.colours(document)


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(params: types.DefinitionParams) -> types.Location | None:
    found = server.cursor(params.text_document.uri, params.position)
    if found is None:
        return None
    if path := hover.used_at(*found):
        return server.messages.start_of(path)
    entry = hover.entry_at(*found)
    return server.messages.location(entry.span) if entry and entry.span else None


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def lay_out(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    document = server.documents.get(params.text_document.uri)
    if document is None:
        return None
    try:
        return server.messages.rewriting(document, format_text(document.text))
    except RulesError:
        return None  # Its diagnostics already say why.


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix]),
)
def quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    document = server.fresh(uri)
    return server.messages.fixes(uri, document, params.range) if document else []
