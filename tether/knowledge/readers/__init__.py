"""Files, as people save them, turned into text whose paragraphs and rows stand on their own."""

import re
from email.message import Message
from pathlib import PurePath

from tether.knowledge.readers.csv import read_csv
from tether.knowledge.readers.docx import read_docx
from tether.knowledge.readers.html import read_html
from tether.knowledge.readers.pdf import read_pdf
from tether.knowledge.readers.plain import read_plain
from tether.knowledge.readers.text import Read, Unreadable, decode

__all__ = ["Read", "Unreadable", "media_type", "read"]

FORMATS = "text, Markdown, HTML, PDF, DOCX or CSV"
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
    ".txt": read_plain,
    ".md": read_plain,
    ".markdown": read_plain,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".htm": read_html,
    ".html": read_html,
    ".xhtml": read_html,
}
BY_TYPE = {
    "text/csv": read_csv,
    "text/tab-separated-values": read_csv,
    "text/html": read_html,
    "application/xhtml+xml": read_html,
}


def read(content: bytes, *, filename: str, content_type: str | None) -> Read:
    """Raises Unreadable. It takes CPU, so call it in a thread."""
    if not content:
        raise Unreadable("The file is empty.")
    found = _read(content, PurePath(filename).suffix.lower(), media_type(content_type)[0])
    if not found.text:
        raise Unreadable("The file is empty: it holds no text.")
    return found


def media_type(content_type: str | None) -> tuple[str, str | None]:
    """The type and the charset that a Content-Type header names."""
    header = Message()
    header["content-type"] = content_type or "application/octet-stream"
    return header.get_content_type(), header.get_content_charset()


def _read(content: bytes, suffix: str, media: str) -> Read:
    """Believes the first bytes, then the name, then the type: Windows calls a CSV file Excel's."""
    for signature, name in FOREIGN.items():
        if content.startswith(signature):
            raise Unreadable(f"The file is {name}. Save it as {FORMATS}.")
    if PDF.match(content):
        return read_pdf(content)
    if content.startswith(ZIP) or suffix == ".docx":
        return read_docx(content)
    if suffix == ".pdf":
        return read_pdf(content)
    reader = read_html if HTML.match(content) else BY_SUFFIX.get(suffix) or BY_TYPE.get(media)
    return (reader or read_plain)(decode(content))
