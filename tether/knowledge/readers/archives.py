"""Office files, which are ZIP archives of XML."""

import io
import re
import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from tether.knowledge.readers.text import MAX_UNPACKED_BYTES, Unreadable, unpacks_too_far
from tether.plumbing.settings import MB

MAX_WORKBOOK_BYTES = 250 * MB  # A sheet's XML is mostly markup.
MAIN_PARTS = {
    "docx": re.compile(r"word/document\d*\.xml"),
    "xlsx": re.compile(r"xl/workbook\.xml"),
    "pptx": re.compile(r"ppt/presentation\.xml"),
}
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def format_of(content: bytes) -> str:
    """Also weighs it: `zipfile` never inflates a part past the size that it declares."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            parts = archive.infolist()
    except DAMAGE:
        raise Unreadable("The file is damaged. Save it again.") from None
    if all(part.compress_type in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
        for format, main in MAIN_PARTS.items():
            if any(main.fullmatch(part.filename) for part in parts):
                limit = MAX_WORKBOOK_BYTES if format == "xlsx" else MAX_UNPACKED_BYTES
                if sum(part.file_size for part in parts) > limit:
                    raise unpacks_too_far(limit)
                return format
    raise Unreadable(
        "The file is an archive, but not one of Word, Excel or PowerPoint."
        " Save it as DOCX, XLSX, PPTX or PDF."
    )
