"""Refuses a PDF that is too large once unpacked, before any page of it is drawn."""

import copy
from collections.abc import Iterable, Iterator
from contextlib import suppress

import pypdf
from pypdf.errors import PdfReadError
from pypdf.generic import IndirectObject, StreamObject

from tether.knowledge.readers.text import MAX_UNPACKED_BYTES, Unreadable, unpacks_too_far
from tether.plumbing.settings import MB

MAX_PAGES = 5_000
MAX_STREAM_BYTES = 25 * MB
STREAMS = pypdf.Configuration(
    zlib_maximum_output_length=MAX_STREAM_BYTES,
    lzw_maximum_output_length=MAX_STREAM_BYTES,
    brotli_maximum_output_length=MAX_STREAM_BYTES,
    run_length_maximum_output_length=MAX_STREAM_BYTES,
    array_based_stream_maximum_output_length=MAX_STREAM_BYTES,
    jbig2dec_binary=None,
)


def check(pdf: pypdf.PdfReader) -> None:
    _weigh(_stream_sizes(pdf))
    if len(pdf.pages) > MAX_PAGES:
        raise Unreadable(f"The PDF is over the limit of {MAX_PAGES:,} pages. Split it.")
    # Many pages may draw one stream.
    _weigh(
        len(drawn.get_data()) for page in pdf.pages if (drawn := page.get_contents()) is not None
    )


def _weigh(sizes: Iterable[int]) -> None:
    left = MAX_UNPACKED_BYTES
    for size in sizes:
        if (left := left - size) < 0:
            raise unpacks_too_far()


def _stream_sizes(pdf: pypdf.PdfReader) -> Iterator[int]:
    """Of all but the images, which are never unpacked."""
    numbers = [(n, generation) for generation, table in pdf.xref.items() for n in table]
    for number, generation in numbers:
        stream = pdf.get_object(IndirectObject(number, generation, pdf))
        if isinstance(stream, StreamObject) and stream.get("/Subtype") != "/Image":
            with suppress(PdfReadError, NotImplementedError):  # The page's text may not need it.
                # A stream caches what it unpacks, so a throwaway copy does the unpacking.
                yield len(copy.copy(stream).get_data())
