"""The addresses in a sitemap: the XML kind or its index, an RSS or Atom feed, or a plain list."""

import gzip
import io
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lxml import etree

from tether.plumbing.settings import MB

MAX_BYTES = 10 * MB
ENTRIES = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")


class Listed(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def read(content: bytes) -> Listed:
    listed = Listed([], [])
    # What came before any damage still counts.
    with suppress(etree.XMLSyntaxError, OSError, EOFError, zlib.error):
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES)
        content = content.removeprefix(BOM_UTF8).lstrip()
        is_wide = content.startswith((BOM_UTF16_BE, BOM_UTF16_LE))
        text = content.decode("utf-16" if is_wide else "utf-8", "replace")
        if not text.startswith("<"):
            lines = map(str.strip, io.StringIO(text, newline=None))
            return Listed([line for line in lines if line.lower().startswith("http")], [])
        for _, entry in etree.iterparse(io.BytesIO(content), tag=ENTRIES, resolve_entities=False):
            if address := next(filter(None, _addresses(entry)), None):
                is_sitemap = etree.QName(entry).localname == "sitemap"
                (listed.sitemaps if is_sitemap else listed.pages).append(address)
            entry.clear()
    return listed


def _addresses(entry: etree._Element) -> Iterator[str | None]:
    """Wherever one of the formats may have it, likeliest first."""
    yield entry.findtext("{*}loc")
    for link in entry.iterfind("{*}link"):
        if link.get("rel", "alternate") == "alternate":
            yield link.get("href") or link.text
    for guid in entry.iterfind("{*}guid"):
        if guid.get("isPermaLink") != "false":
            yield guid.text
