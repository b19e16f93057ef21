"""PDF. PDFium finds each word and its place, and pypdf the filled fields and the links."""

import gc
import io
from collections import defaultdict

import pypdf
import pypdfium2
from pypdf.errors import FileNotDecryptedError, LimitReachedError

from tether.knowledge.readers.pdf import annotations, limits
from tether.knowledge.readers.pdf.layout import Layout
from tether.knowledge.readers.pdf.ocr import Scanner
from tether.knowledge.readers.pdf.page import Page
from tether.knowledge.readers.text import HIDDEN, Text, Unreadable, listed
from tether.plumbing.settings import MB

RECOGNISED = "These pages were read by OCR, which can mistake a figure, so check them: {}."
SCANNED = (
    "These pages are scans or pictures, and were not read: {}."
    " Run text recognition (OCR) on them, or upload the original document."
)
PICTURED = "Large pictures were not read, on pages: {}. If they hold text, add it as text."
GARBLED = "Some letters could not be read, since their font does not name them, on pages: {}."


def read_pdf(content: bytes, ocr: bool) -> Text:
    added = _check_and_annotate(content)
    if len(content) > MB:
        gc.collect()  # What pypdf has parsed refers to itself, and would stay beside PDFium's.
    text, scanner = Text(), Scanner(wanted=ocr)
    layout = Layout(text)
    pages: dict[str, list[int]] = defaultdict(list)  # By warning.
    with pypdfium2.PdfDocument(content) as pdf:
        for index in range(len(pdf)):
            drawn = pdf[index]
            page = Page(drawn)
            if warning := _complete(page, drawn, scanner):
                pages[warning].append(index + 1)
            if page.hides_text:
                text.warn(HIDDEN)
            annotations.apply(added.get(index, []), page)
            layout.add(page)
            drawn.close()
    for warning, numbers in pages.items():
        text.warn(warning.format(listed(numbers)))
    # The title in a PDF's properties is too often a template's or a file name to be of use.
    if not text.finish(None).encoded:
        raise Unreadable(
            "The PDF has no text that could be read, only images or blank pages, as a scan does."
            " Run text recognition (OCR) on it, or upload the original document."
        )
    return text


def _complete(page: Page, drawn: pypdfium2.PdfPage, scanner: Scanner) -> str | None:
    """Adds what only OCR can read, and gives the page's warning."""
    if not (page.is_a_scan or page.is_garbled):
        return PICTURED if page.has_large_picture else GARBLED if page.lost_letters else None
    if page.is_garbled:
        page.words = []
    if (words := scanner.read(drawn)) is None:
        return GARBLED if page.is_garbled else SCANNED
    page.add_recognised(words)
    return RECOGNISED


def _check_and_annotate(content: bytes) -> dict[int, list[annotations.Annotation]]:
    try:
        with pypdf.apply_configuration(limits.STREAMS):
            pdf = pypdf.PdfReader(io.BytesIO(content))
            limits.check(pdf)
            return {index: list(annotations.of(page)) for index, page in enumerate(pdf.pages)}
    except FileNotDecryptedError:
        raise Unreadable("The PDF is locked with a password. Save a copy without it.") from None
    except LimitReachedError:
        raise Unreadable(
            f"A part of the PDF unpacks to more than the limit of {limits.MAX_STREAM_BYTES // MB}"
            " MB. Export a simpler copy."
        ) from None
