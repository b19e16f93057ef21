"""Tables of every format, written a row at a time so that any row makes sense alone."""

from collections.abc import Callable, Iterable

from tether.knowledge.readers import headers
from tether.knowledge.readers.cells import Cell, Row, filled, width
from tether.knowledge.readers.text import one_line

SAMPLE_ROWS = 30
MAX_COLUMNS = 1_000
MAX_LABEL_CHARACTERS = 60
NO_HEADER = (
    "A table of numbers has no row that plainly names its columns, so its values are quoted"
    " without names. Give it a header row, in words or in bold."
)


def row_of(texts: Iterable[str]) -> Row:
    return [Cell(one_line([text])) for text in texts]


class Table:
    """Holds back the first rows, to find the header among them."""

    def __init__(
        self, write: Callable[[str], None], warn: Callable[[str], None], *, headed: bool = False
    ) -> None:
        self._emit, self._warn = write, warn
        self._headed = headed  # Tables of this format mostly have a header.
        self._held: list[Row] | None = []
        self._names: list[str] = []
        self._section = ""

    def add(self, row: Row) -> None:
        """After an empty row, or at a row that is marked as a header, another table may begin."""
        if not any(row):
            self._pause()
            return
        held = self._held
        if headers.is_marked(row) and (held is None or (held and _is_data(held))):
            self.flush()
        if self._held is None:
            self._write(row)
            return
        self._held.append(row)
        if len(self._held) == SAMPLE_ROWS:
            self.flush()
            self._held = None

    def flush(self) -> None:
        """Rows that follow go under the same names, unless they bring a header of their own."""
        rows, self._held = self._held or [], []
        if len(rows) > 1 and max(map(width, rows)) != len(self._names):
            self._names, self._section = [], ""
        header = headers.find(rows, headed=self._headed, continues=bool(self._names))
        if header:
            self._names, self._section = [], ""
        elif not self._names and len(rows) > 1 and _count_numbers(rows[0]) > 1:
            self._warn(NO_HEADER)
        for index, row in enumerate(rows):
            if index not in header:
                self._write(row)
            elif index == header[-1]:
                self._names = headers.names(rows[header.start : header.stop])
                self._names = self._names[: max(map(width, rows))]

    def _pause(self) -> None:
        """Titles and a header may each be followed by an empty row, which ends nothing."""
        if self._held is None or _has_a_body(self._held):
            self.flush()

    def _write(self, row: Row) -> None:
        cells = filled(row)
        if len(cells) == 1 and len(row) > 1 and row[0] is row[1] and not cells[0].more:
            self._write_banner(cells[0].text)
            return
        names = self._names + [""] * (len(row) - len(self._names))
        named = dict.fromkeys(pair for pair in zip(names, row, strict=False) if pair[1])
        if len(cells) > 1 and all(name == cell.text for name, cell in named):
            return  # The header again, at the top of a printed page.
        lead = [self._section] if self._section else []
        parts = [_named(name, cell.text) for name, cell in named if cell.text]
        if parts:
            self._emit(" | ".join(lead + parts))
        if parts and len(cells[0].text) <= MAX_LABEL_CHARACTERS and cells[0].text:
            lead.append(parts[0])
        for name, cell in named:
            for line in cell.more or ():
                self._emit(" | ".join([*lead, _named(name, line)]))

    def _write_banner(self, text: str) -> None:
        """A cell across the table, such as "Winter", bears on each row under it."""
        self._emit(text)
        self._section = text if self._names and len(text) <= MAX_LABEL_CHARACTERS else ""


def _named(name: str, text: str) -> str:
    return f"{name}: {text}" if name else text


def _has_a_body(rows: list[Row]) -> bool:
    wide = [width(row) for row in rows if len(filled(row)) > 1]
    return len(wide) > 1 and wide[-1] <= max(wide[:-1])


def _is_data(rows: list[Row]) -> bool:
    """Whether a header has already been followed by something else."""
    return any(map(headers.is_marked, rows)) and not headers.is_marked(rows[-1])


def _count_numbers(row: Row) -> int:
    return sum(bool(headers.NUMBER.fullmatch(cell.text)) for cell in row)
