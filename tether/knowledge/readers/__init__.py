"""Files, as people save them, turned into text whose paragraphs and rows stand on their own.

A format's libraries are imported only when a file of it is read.
"""

import re
from email.message import Message
from pathlib import PurePath

from tether.knowledge.readers import archives, confined
from tether.knowledge.readers.csv import read_csv
from tether.knowledge.readers.plain import read_plain
from tether.knowledge.readers.text import Read, Unreadable, decode

__all__ = ["Read", "Unreadable", "media_type", "read", "read_plain"]

FORMATS = "text, Markdown, HTML, PDF, DOCX, XLSX, PPTX or CSV"
PDF = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-")
HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
ZIP = b"PK\x03\x04"
FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old Office file, or one locked with a password",
    b"{\\rtf": "RTF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
BY_SUFFIX = {
    **dict.fromkeys([".txt", ".md", ".markdown"], "plain"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".htm", ".html", ".xhtml"], "html"),
    **dict.fromkeys([".eml", ".mht", ".mhtml"], "eml"),
    **{f".{format}": format for format in ("pdf", "docx", "xlsx", "pptx")},
}
BY_TYPE = {
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "text/html": "html",
    "application/xhtml+xml": "html",
    "message/rfc822": "eml",
}


def read(content: bytes, *, filename: str, content_type: str | None, ocr: bool = False) -> Read:
    """Raises Unreadable. It takes CPU, so call it in a thread. With `ocr` it can take minutes."""
    if not content:
        raise Unreadable("The file is empty.")
    format = _format(content, PurePath(filename).suffix.lower(), media_type(content_type)[0])
    found = _read(format, content, ocr)
    if not found.text:
        raise Unreadable(" ".join(["The file is empty: it holds no text.", *found.warnings]))
    return found


def media_type(content_type: str | None) -> tuple[str, str | None]:
    """The type and the charset that a Content-Type header names."""
    header = Message()
    header["content-type"] = content_type or "application/octet-stream"
    return header.get_content_type(), header.get_content_charset()


def _format(content: bytes, suffix: str, media: str) -> str:
    """Believes the first bytes, then the name, then the type: Windows calls a CSV file Excel's."""
    for signature, name in FOREIGN.items():
        if content.startswith(signature):
            raise Unreadable(f"The file is {name}. Save it as {FORMATS}.")
    if PDF.match(content):
        return "pdf"
    if content.startswith(ZIP):
        return archives.format_of(content)
    if HTML.match(content) and suffix not in (".pdf", ".docx"):
        return "html"
    return BY_SUFFIX.get(suffix) or BY_TYPE.get(media, "plain")


def _read(format: str, content: bytes, ocr: bool) -> Read:
    match format:
        case "plain":
            return read_plain(decode(content))
        case "csv":
            return read_csv(decode(content))
        case "html":
            from tether.knowledge.readers.html import read_html

            return read_html(decode(content, encodings=None))
        case "docx":
            from tether.knowledge.readers.docx import read_docx

            return read_docx(content)
        case _:
            return confined.read(format, content, ocr)
