"""Paragraphs, headings and tables, gathered as a markup parser comes upon them."""

from dataclasses import dataclass, field
from functools import partial

from tether.knowledge.readers.cells import Cell, Row, at
from tether.knowledge.readers.table import MAX_COLUMNS, Table
from tether.knowledge.readers.text import HIDDEN, MAX_TEXT_BYTES, Text, one_line, too_much_text
from tether.knowledge.readers.typeset import Look, settle

MAX_PARAGRAPH_CHARACTERS = 200_000  # A longer one is broken, so that it is never copied whole.
MAX_CELL_CHARACTERS = 600  # Further paragraphs each repeat their row's label and column's name.
MAX_NESTING = 4  # Tables deeper than this only lay out a page.
PLAIN = Look()


@dataclass
class Grid:
    """An open table."""

    table: Table
    row: Row = field(default_factory=list)
    above: Row = field(default_factory=list)
    reach: dict[int, int] = field(default_factory=dict)  # By column, rows still to be covered.
    cell: Cell | None = None

    def open_cell(self, *, heads: bool = False) -> None:
        if self.cell:  # Markup put a cell straight into another.
            self.close_cell()
        self.cell = Cell(heads=heads, bold=True)

    def close_cell(self, *, columns: int = 1, rows: int = 1, continues: bool = False) -> None:
        self._fill_covered()
        cell = self.cell or (at(self.above, len(self.row)) if continues else Cell())
        self.cell = None
        span = max(1, min(columns, MAX_COLUMNS - len(self.row)))
        if rows > 1:
            self.reach |= dict.fromkeys(range(len(self.row), len(self.row) + span), rows - 1)
        self.row += [cell] * span

    def close_row(self) -> None:
        self._fill_covered()
        while self.row and self.reach and len(self.row) <= min(max(self.reach), MAX_COLUMNS):
            self.close_cell()  # A short row, with a merged cell further to its right.
            self._fill_covered()
        if any(self.row):
            self.table.add(self.row)
        self.above, self.row = self.row, []

    def _fill_covered(self) -> None:
        while left := self.reach.pop(len(self.row), 0):
            if left > 1:
                self.reach[len(self.row)] = left - 1
            self.row.append(at(self.above, len(self.row)))


class Flow:
    def __init__(self) -> None:
        self.text = Text()
        self.first_heading: str | None = None
        self.words: list[str] = []  # Of the open paragraph.
        self.grids: list[Grid] = []
        self.last = ""  # The paragraph that was closed last.
        self.paragraphs = 0
        self._length = 0
        self._is_bold = True
        self._in_cells = 0  # Characters, which the text's limit must count before they reach it.

    def write(self, words: str, look: Look = PLAIN) -> None:
        if self._length > MAX_PARAGRAPH_CHARACTERS:
            self.close_paragraph()
        if words.strip():
            if look.hidden:
                self.text.warn(HIDDEN)
            words = look.shown(words)
            self._is_bold &= look.bold or not words
        self.words.append(words)
        self._length += len(words)

    def close_paragraph(self, *, heading: int = 0, marker: str = "") -> None:
        paragraph, is_bold = one_line([settle("".join(self.words))]), self._is_bold
        self.words, self._length, self._is_bold = [], 0, True
        if not paragraph:
            return
        self.last, self.paragraphs = paragraph, self.paragraphs + 1
        if heading:
            self.first_heading = self.first_heading or paragraph
        cell = self.grids[-1].cell if self.grids else None
        if marker and not (marker == "-" and (heading or cell is not None)):
            paragraph = f"{marker} {paragraph}"
        if cell is None:
            self.text.add("#" * heading + " " + paragraph if heading else paragraph)
        elif cell.more or len(cell.text) > MAX_CELL_CHARACTERS:
            self._add_to(cell, paragraph)
        else:
            cell.text, cell.bold = f"{cell.text} {paragraph}".lstrip(), cell.bold and is_bold

    def open_table(self) -> None:
        outer = self.grids[-1].cell if 0 < len(self.grids) < MAX_NESTING else None
        write = self.text.add if outer is None else partial(self._add_to, outer)
        self.grids.append(Grid(Table(write, self.text.warn)))

    def close_table(self) -> None:
        grid = self.grids.pop()
        if grid.cell:
            grid.close_cell()
        grid.close_row()
        grid.table.flush()

    def _add_to(self, cell: Cell, line: str) -> None:
        self._in_cells += len(line)
        if self._in_cells > MAX_TEXT_BYTES:
            raise too_much_text()
        cell.more = cell.more or []
        cell.more.append(line)


def number(attribute: str | None, default: int = 1) -> int:
    """A span or a count, however it is misspelled."""
    digits = (attribute or "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 6 else default
