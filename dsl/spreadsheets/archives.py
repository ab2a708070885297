"""Opens the zip file that a workbook is, once its size is known to be harmless."""

import io
import re
import zipfile

from ..modules.files import TooLarge, Unreadable

# The pictures in a workbook are never unpacked, so they count only towards the file's size.
UNPACKED_BYTES = 20_000_000
PARTS = 5_000
# The time goes with the number of XML tags, and openpyxl is slowest over those of styles.
TAGS = 1_500_000
STYLE_TAGS = 200_000
SHEETS = 100
_SHEET = re.compile(rb"<(?:(?:\w+:)?sheet|table:table)\s")
_DOCUMENT_TYPE = re.compile(rb"!\0?D\0?O\0?C\0?T\0?Y\0?P\0?E")


def xml_parts(data: bytes) -> dict[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    listed = {p.filename: p for p in archive.infolist() if p.filename.endswith((".xml", ".rels"))}
    # Older OpenDocument files declare a type for their list of parts, which is not needed.
    listed.pop("META-INF/manifest.xml", None)
    if len(listed) > PARTS or sum(part.file_size for part in listed.values()) > UNPACKED_BYTES:
        raise TooLarge(f"unpacked, it is larger than {UNPACKED_BYTES // 1_000_000} MB")
    parts: dict[str, bytes] = {}
    tags = sheets = 0
    for name, part in listed.items():
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("it is packed in a way that no spreadsheet uses")
        # Without a size to stop at, zipfile would unpack a part that lies about its own.
        xml = parts[name] = archive.open(part).read(part.file_size)
        if _DOCUMENT_TYPE.search(xml):
            raise Unreadable("it declares XML entities, which no spreadsheet does")
        tags, sheets = tags + xml.count(b"<"), sheets + len(_SHEET.findall(xml))
        if sheets > SHEETS:
            raise TooLarge(f"it has more than {SHEETS} sheets")
        if tags > TAGS or (name == "xl/styles.xml" and xml.count(b"<") > STYLE_TAGS):
            raise TooLarge("it has too many cells or styles; copy the rows to a new workbook")
    return parts
