"""E-mail, and web pages saved as one file: the subject and the body."""

import codecs
import email
import email.policy
import io
import quopri
import re
from email.message import MIMEPart
from typing import TextIO

from tether.knowledge.readers.html import read_html
from tether.knowledge.readers.plain import read_plain
from tether.knowledge.readers.text import Read, Text, decode, listed

# The soft line breaks that `quopri` misreads: padded by a mail server, or ending in CR alone.
ODD_BREAK = re.compile(rb"=(?:[ \t]+(?:\r\n?|\n)|\r(?!\n))")
WIDE_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE


def read_eml(content: bytes) -> Text:
    # An editor that saves a mail as UTF-16 leaves its declared charset as it was.
    if is_resaved := content.startswith(WIDE_MARKS):
        content = decode(content).read().encode()
    message = email.message_from_bytes(
        content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
    )
    # Only the HTML shows what is struck out, and which cells make a table.
    body = message.get_body(("html", "plain"))
    found = _read_body(body, is_resaved) if body else Read(None, "")
    text = Text()
    text.add(found.text)
    for warning in found.warnings:
        text.warn(warning)
    unread = [
        part.get_filename() or part.get_content_type()
        for part in message.walk()
        if part is not body and (part.is_attachment() or _is_a_document(part))
    ]
    if unread:
        text.warn(f"Attachments were not read: {listed(unread)}. Upload them separately.")
    return text.finish(str(message["subject"] or "") or found.title)


def _is_a_document(part: MIMEPart) -> bool:
    """Some programs attach these inline."""
    return part.get_content_maintype() in ("application", "message")


def _read_body(body: MIMEPart, is_resaved: bool) -> Read:
    is_html = body.get_content_subtype() == "html"
    is_spelled_out = is_resaved and not str(body.get_payload()).isascii()
    charset = "utf-8" if is_spelled_out else body.get_content_charset("none")
    content = _content(body)
    stream: TextIO
    try:
        stream = io.TextIOWrapper(io.BytesIO(content), charset, "replace")
    except LookupError:
        stream = decode(content, encodings=None)
    return read_html(stream) if is_html else read_plain(stream)


def _content(body: MIMEPart) -> bytes:
    is_quoted = str(body["content-transfer-encoding"]).strip().lower() == "quoted-printable"
    if is_quoted:
        del body["content-transfer-encoding"]
    content = body.get_payload(decode=True)
    assert isinstance(content, bytes)
    return quopri.decodestring(ODD_BREAK.sub(b"", content)) if is_quoted else content
