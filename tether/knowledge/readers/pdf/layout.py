"""Writes pages as paragraphs and tables."""

from collections.abc import Callable, Iterator

from tether.knowledge.readers.cells import Row
from tether.knowledge.readers.pdf import forms, tables, wrapping
from tether.knowledge.readers.pdf.lines import Line, mended
from tether.knowledge.readers.pdf.page import Page
from tether.knowledge.readers.pdf.words import Box, Word
from tether.knowledge.readers.table import Table
from tether.knowledge.readers.text import Text

PARAGRAPH_GAP = 1.8  # Of the type's size.
MARGIN_LINES = 3  # A page's foot and the next one's head, which may stand inside a table.

Block = Line | list[Row]


class Layout:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._table: Table | None = None  # The last one, which the next page may carry on.
        self._lines_since = 0

    def add(self, page: Page) -> None:
        prose: list[Line] = []
        is_first = True
        for block in _blocks(page, self._text.warn):
            if isinstance(block, Line):
                prose.append(block)
                continue
            self._write(prose)
            if not (self._table and is_first and self._lines_since <= MARGIN_LINES):
                self._table = Table(self._text.add, self._text.warn)
            for row in block:
                self._table.add(row)
            self._table.flush()
            prose, is_first, self._lines_since = [], False, 0
        self._write(prose)

    def _write(self, prose: list[Line]) -> None:
        parts: list[str] = []
        for above, line in zip([None, *prose], prose, strict=False):
            if above:
                is_broken = parts[-1].endswith(("-", "\xad"))
                parts.append(
                    "\n" if is_broken or line.is_close_under(above, PARAGRAPH_GAP) else "\n\n"
                )
            parts.append(" ".join(phrase.text for phrase in line.phrases))
        if parts:
            self._text.add(mended("".join(parts)))
        self._lines_since += len(prose)


def _blocks(page: Page, warn: Callable[[str], None]) -> Iterator[Block]:
    """A ruled table stands where its first word was drawn."""
    ruled = list(tables.ruled(page.rules, page.words))
    # A table in a frame that is itself a grid keeps its own words.
    ruled.sort(key=lambda table: len(table[1]), reverse=True)
    owners = {word: index for index, (_, words) in enumerate(ruled) for word in words}
    written: set[int] = set()
    loose: list[Word] = []
    for word in _title_first(page.words):
        if (owner := owners.get(word)) is None:
            loose.append(word)
        elif owner not in written:
            yield from _unruled(loose, page.rules, warn)
            yield ruled[owner][0]
            loose = []
            written.add(owner)
    yield from _unruled(loose, page.rules, warn)


def _title_first(words: list[Word]) -> list[Word]:
    """The largest words, if they stand over all the rest, may yet be drawn after them."""
    largest = max((word.size for word in words), default=0)
    title = [word for word in words if word.size == largest]
    rest = [word for word in words if word.size != largest]
    is_over = rest and max(w.baseline for w in title) < min(w.baseline - w.size for w in rest)
    return title + rest if is_over else words


def _unruled(words: list[Word], rules: list[Box], warn: Callable[[str], None]) -> Iterator[Block]:
    found, start = wrapping.lines_of(forms.filled_in(words), rules), 0
    while start < len(found):
        rows, end = (
            tables.aligned(found, start, warn) if len(found[start].phrases) > 1 else ([], start + 1)
        )
        yield from [rows] if rows else found[start:end]
        start = end
