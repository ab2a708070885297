"""The text in the page's editor, as it was last checked."""

import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ...editing.documents import Document
from ...editing.glossary import Glossary


class Draft:
    """It has a lock of its own, so that typing and the table never wait for each other."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._document = Document(Path(), "")

    @contextmanager
    def checked(
        self, path: Path, text: str, targets: Sequence[str], afresh: bool = False
    ) -> Generator[Document]:
        with self._lock:
            if afresh or (path, text) != (self._document.path, self._document.text):
                document = Document(path, text, glossary=self.glossary(path))
                document.check({path: text}, targets)
                self._document = document
            yield self._document

    def glossary(self, path: Path) -> Glossary | None:
        """At once, even while a check is under way."""
        document = self._document
        return document.glossary if document.path == path else None
