"""pygls's own LSP client, talking to `ludex lsp` in another process, with no need to await."""

import asyncio
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient

PATIENCE_SECONDS = 60
SERVER = [sys.executable, "-c", "from ludex.cli import main; main()", "lsp", "--stdio"]


class Editor:
    def __init__(self, *encodings):
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("tests", "1")
        self.published = {}
        self.complaints = []
        self.version = 0
        self._news = asyncio.Event()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params):
            self.published[params.uri] = params
            self._news.set()

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def complain(params):
            self.complaints.append(params.message)
            self._news.set()

        self._run(lambda: self.client.start_io(*SERVER))
        general = types.GeneralClientCapabilities(position_encodings=list(encodings) or None)
        capabilities = types.ClientCapabilities(general=general)
        self.offered = self.ask("initialize", types.InitializeParams(capabilities)).capabilities
        self.tell("initialized", types.InitializedParams())

    def _run(self, start):
        async def finish():
            return await asyncio.wait_for(start(), PATIENCE_SECONDS)

        return self.loop.run_until_complete(finish())

    def ask(self, method, params):
        return self._run(lambda: self.client.protocol.send_request_async(method, params))

    def tell(self, method, params):
        async def send():
            self.client.protocol.notify(method, params)

        self._run(send)

    def next_diagnostics(self, uri, version=None):
        while uri not in self.published or version not in (None, self.published[uri].version):
            assert self.complaints == []
            self._news.clear()
            self._run(self._news.wait)
        return list(self.published.pop(uri).diagnostics)

    def open(self, uri, text):
        self.version += 1
        item = types.TextDocumentItem(uri, "ludex", self.version, text)
        self.tell(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        return self.next_diagnostics(uri, self.version)

    def edit(self, uri, text):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.tell(
            types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, changes)
        )
        return self.next_diagnostics(uri, self.version)

    def close(self, uri):
        params = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        self.published.pop(uri, None)
        self.tell(types.TEXT_DOCUMENT_DID_CLOSE, params)
        return self.next_diagnostics(uri)

    def at(self, method, uri, line, character):
        kind = types.METHOD_TO_TYPES[method][2]
        place = types.Position(line, character)
        return self.ask(method, kind(types.TextDocumentIdentifier(uri), place))

    def stop(self):
        self.ask("shutdown", None)
        self.tell("exit", None)
        self._run(self.client.stop)
        self.loop.close()
