"""The text layer of a PDF. Scans have none, and nothing here reads images."""

import copy
import io
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

import pypdf
from pypdf.errors import FileNotDecryptedError, LimitReachedError, PdfReadError
from pypdf.generic import IndirectObject, StreamObject

from tether.knowledge.readers.text import (
    MAX_UNPACKED_BYTES,
    Read,
    Text,
    Unreadable,
    unpacks_too_far,
)
from tether.plumbing.settings import MB

MAX_PAGES = 5_000
MAX_CPU_SECONDS = 180
MAX_STREAM_BYTES = 25 * MB
MAX_PAGE_INSTRUCTIONS = 1_000_000
LIMITS = pypdf.Configuration(
    zlib_maximum_output_length=MAX_STREAM_BYTES,
    lzw_maximum_output_length=MAX_STREAM_BYTES,
    brotli_maximum_output_length=MAX_STREAM_BYTES,
    run_length_maximum_output_length=MAX_STREAM_BYTES,
    array_based_stream_maximum_output_length=MAX_STREAM_BYTES,
    stream_parsing_work_maximum_count=MAX_PAGE_INSTRUCTIONS,
    jbig2dec_binary=None,
)


def read_pdf(content: bytes) -> Read:
    try:
        with pypdf.apply_configuration(LIMITS):
            found = _read(pypdf.PdfReader(io.BytesIO(content)))
    except Unreadable:
        raise
    except FileNotDecryptedError:
        raise Unreadable("The PDF is locked with a password. Save a copy without it.") from None
    except LimitReachedError:
        raise Unreadable(
            f"A part of the PDF unpacks to more than the limit of {MAX_STREAM_BYTES // MB} MB,"
            f" or of {MAX_PAGE_INSTRUCTIONS:,} drawing instructions. Export a simpler copy."
        ) from None
    except Exception:  # On a damaged file pypdf raises every kind.
        raise Unreadable("The file is damaged, or is not a PDF. Export it again.") from None
    if not found.text:
        raise Unreadable(
            "The PDF has no text, only images or blank pages, as a scan does."
            " Run text recognition (OCR) on it, or upload the original document."
        )
    return found


def _read(pdf: pypdf.PdfReader) -> Read:
    deadline = time.thread_time() + MAX_CPU_SECONDS

    def watch(*_: object) -> None:
        if time.thread_time() > deadline:
            raise Unreadable(
                f"The PDF takes more than the limit of {MAX_CPU_SECONDS} seconds to read. Split it."
            )

    _weigh(_stream_sizes(pdf))
    if len(pdf.pages) > MAX_PAGES:
        raise Unreadable(f"The PDF is over the limit of {MAX_PAGES:,} pages. Split it.")
    # Many pages may draw one stream.
    _weigh(
        len(drawn.get_data()) for page in pdf.pages if (drawn := page.get_contents()) is not None
    )
    text = Text()
    for page in pdf.pages:
        watch()
        text.add(page.extract_text(visitor_text=watch))
    # The title in a PDF's properties is too often a template's or a file name to be of use.
    return text.titled(None)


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
