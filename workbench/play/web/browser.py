"""Opens the user's browser at an address that other users of the machine must not learn."""

import html
import sys
import threading
import webbrowser
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

_SECONDS_TO_START = 60
# Elsewhere, anybody can read the command line that a browser was started with.
_HIDES_COMMAND_LINES = sys.platform in ("win32", "darwin")


@contextmanager
def opened(address: str) -> Generator[None]:
    if _HIDES_COMMAND_LINES:
        _open(address)
        yield
    elif signpost := _signpost(address):
        # Soon, since a server that is killed tidies nothing.
        timer = threading.Timer(_SECONDS_TO_START, signpost.unlink, [True])
        timer.start()
        try:
            _open(signpost.as_uri())
            yield
        finally:
            timer.cancel()
            signpost.unlink(missing_ok=True)
    else:
        yield


def _open(address: str) -> None:
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _signpost(address: str) -> Path | None:
    """A page that only this user can read, and that leads on to the address.

    It lies in the home folder, since a sandboxed browser sees no temporary or hidden one.
    """
    link = html.escape(address)
    page = f'<meta http-equiv="refresh" content="0; url={link}"><a href="{link}">Open Ludex</a>'
    try:
        with NamedTemporaryFile(
            suffix=".html", prefix="open-ludex-", dir=Path.home(), delete=False
        ) as file:
            file.write(page.encode())
    except (OSError, RuntimeError):
        return None
    return Path(file.name)
