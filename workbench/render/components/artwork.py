"""Reads a component's picture. Rules may be a stranger's, so little is trusted."""

import io
import struct
import warnings
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from ....dsl.diagnostics import Report, suggestion
from ....dsl.modules import files
from ....dsl.source import Span
from ..drawing import Bitmap

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
# The last three come from rewriting a photograph's damaged EXIF data.
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, struct.error, AttributeError, TypeError)
# 300 dots to the inch across 100 mm.
_LONGEST_SIDE = 1200
_MOST_BYTES = 500_000_000


def path_of(written: str, span: Span) -> Path | None:
    """The file that a `picture` means, links followed, if it lies under its rules file's folder."""
    if span.source.path is None or "\0" in written:
        return None
    folder = span.source.path.parent
    path = files.named(folder, written)
    return path if path.is_relative_to(files.real(folder)) else None


def read_picture(written: str, span: Span, report: Report) -> Bitmap | None:
    path = path_of(written, span)
    if path is None:
        message = f'the picture "{written}" is outside the folder of this file'
        report.error("bad-picture", message, span, "copy it into this folder, or one inside it")
        return None
    if not files.is_file(path):
        beside = next(files.walk(path.parent), ("", (), ()))[2]
        help = suggestion(path.name, beside, "a picture's path starts from the folder of this file")
        report.error("bad-picture", f'there is no picture "{written}"', span, help)
        return None
    try:
        return _redrawn(path, files.stamp(path))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        reason, help = "it has too many pixels", "save a smaller copy"
    except files.Unreadable as error:
        reason, help = str(error), None
    except _DAMAGE:
        reason, help = "it is damaged, or is no picture", "save it as PNG, JPEG, WebP, GIF or BMP"
    report.error("bad-picture", f'cannot read the picture "{written}": {reason}', span, help)
    return None


@lru_cache(maxsize=64)
def _redrawn(path: Path, _stamp: files.Stamp | None) -> Bitmap:
    """Only the pixels are kept, so that nothing else in the file reaches what is printed."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        with Image.open(
            io.BytesIO(files.read_bytes(path, _MOST_BYTES)), formats=_FORMATS
        ) as opened:
            photograph = opened.format in ("JPEG", "MPO")
            image = ImageOps.exif_transpose(opened)
    if image.mode.startswith("I"):
        # Pillow clips 16-bit greys when it converts them.
        image = image.point(lambda grey: grey * (1 / 257)).convert("L")  # pyright: ignore[reportUnknownMemberType]
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.info.clear()
    data, format = io.BytesIO(), "jpeg" if photograph else "png"
    image.save(data, format, quality=92)
    return Bitmap(data.getvalue(), f"image/{format}", image.width / image.height)
