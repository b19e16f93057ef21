"""Paragraphs, headings and tables, gathered as a markup parser comes upon them."""

from dataclasses import dataclass, field

from tether.knowledge.readers.table import MAX_COLUMNS, Table
from tether.knowledge.readers.text import Text, one_line

MAX_PARAGRAPH_CHARACTERS = 200_000  # A longer one is broken, so that it is never copied whole.


@dataclass
class Grid:
    """An open table. A cell merged downwards is repeated, so that each row has it."""

    table: Table
    row: list[str] = field(default_factory=list)
    above: list[str] = field(default_factory=list)
    reach: dict[int, int] = field(default_factory=dict)  # By column, rows still to be covered.
    cell: list[str] | None = None

    def close_cell(self, *, columns: int = 1, rows: int = 1, continues: bool = False) -> None:
        self._fill_covered()
        content = self._from_above() if continues else one_line(self.cell or ())
        self.cell = None
        span = max(1, min(columns, MAX_COLUMNS - len(self.row)))
        if rows > 1:
            self.reach |= dict.fromkeys(range(len(self.row), len(self.row) + span), rows - 1)
        self.row += [content] + [""] * (span - 1)

    def close_row(self) -> None:
        self._fill_covered()
        self.table.add(self.row)
        self.above, self.row = self.row, []

    def _fill_covered(self) -> None:
        while self.reach.get(len(self.row)):
            self.reach[len(self.row)] -= 1
            self.row.append(self._from_above())

    def _from_above(self) -> str:
        return self.above[len(self.row)] if len(self.row) < len(self.above) else ""


class Flow:
    def __init__(self) -> None:
        self.text = Text()
        self.first_heading: str | None = None
        self.words: list[str] = []  # Of the open paragraph.
        self.grids: list[Grid] = []
        self._length = 0

    def write(self, words: str) -> None:
        if self._length > MAX_PARAGRAPH_CHARACTERS:
            self.close_paragraph()
        self.words.append(words)
        self._length += len(words)

    def close_paragraph(self, *, heading: int = 0, item: bool = False) -> None:
        paragraph = one_line(self.words)
        self.words, self._length = [], 0
        if not paragraph:
            return
        if heading:
            self.first_heading = self.first_heading or paragraph
        if self.grids and (cell := self.grids[-1].cell) is not None:
            cell += paragraph, " "
        else:
            self.text.add(("#" * heading + " " if heading else "- " if item else "") + paragraph)

    def open_table(self) -> None:
        self.grids.append(Grid(Table(self.text)))

    def close_table(self) -> None:
        grid = self.grids.pop()
        grid.close_row()
        grid.table.flush()


def number(attribute: str | None) -> int:
    """A span, however it is misspelled."""
    digits = (attribute or "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 1
