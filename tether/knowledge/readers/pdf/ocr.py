"""The words of a scanned page, read by Tesseract where it is installed."""

import io
import math
import subprocess
import time
from functools import cached_property
from itertools import groupby
from statistics import mean, median

import pypdfium2

from tether.knowledge.readers.pdf.words import Word

LANGUAGES = ("kat", "rus", "eng")
MAX_SECONDS = 480  # For all of a file's pages.
DOTS_PER_POINT = 300 / 72
MAX_DOTS = 9_000_000  # An A4 page.
MIN_CONFIDENCE = 65
ONE_BLOCK = "6"  # Tesseract's own layout parts a price list's names from their prices.


class Scanner:
    def __init__(self, *, wanted: bool) -> None:
        self._seconds_left: float = MAX_SECONDS if wanted else 0

    def read(self, page: pypdfium2.PdfPage) -> list[Word] | None:
        """None with no Tesseract, no time left, or no text that it is sure of."""
        if self._seconds_left <= 0 or not self._languages:
            return None
        scale = min(DOTS_PER_POINT, math.sqrt(MAX_DOTS / max(1, math.prod(page.get_size()))))
        image = io.BytesIO()
        page.render(scale, grayscale=True, draw_annots=False).to_pil().save(image, "PPM")
        options = "-l", self._languages, "--psm", ONE_BLOCK, "--dpi", str(round(scale * 72))
        found = self._run("-", "-", *options, "-c", "tessedit_create_tsv=1", input=image.getvalue())
        rows = [line.split("\t") for line in found.splitlines()[1:]]
        rows = [row for row in rows if len(row) == 12 and row[11].strip()]
        if not rows or mean(float(row[10]) for row in rows) < MIN_CONFIDENCE:
            return None
        lines = groupby(rows, key=lambda row: row[2:5])
        return [word for _, line in lines for word in _words(list(line), scale)]

    @cached_property
    def _languages(self) -> str:
        installed = self._run("--list-langs").split()
        return "+".join(language for language in LANGUAGES if language in installed)

    def _run(self, *arguments: str, input: bytes = b"") -> str:
        began = time.monotonic()
        try:
            ended = subprocess.run(
                ["tesseract", *arguments],
                input=input,
                capture_output=True,
                timeout=self._seconds_left,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return ""
        finally:
            self._seconds_left -= time.monotonic() - began
        return ended.stdout.decode(errors="replace")


def _words(line: list[list[str]], scale: float) -> list[Word]:
    """All on one baseline, since a skewed scan would make superscripts of some."""
    boxes = [[int(dots) / scale for dots in row[6:10]] for row in line]
    baseline = median(top + height for _, top, _, height in boxes)
    size = 1.3 * median(height for *_, height in boxes)
    return [
        Word(row[11], left, left + width, baseline, size)
        for row, (left, _, width, _) in zip(line, boxes, strict=True)
        if row[11] != "|"  # A table's rule.
    ]
