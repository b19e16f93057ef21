"""Tables of every format, written a row at a time so that any row makes sense alone."""

from collections.abc import Callable, Iterable

from tether.knowledge.readers import headers, sides
from tether.knowledge.readers.cells import Cell, Row, filled, width
from tether.knowledge.readers.text import MAX_TITLE_CHARACTERS, one_line

SAMPLE_ROWS = 30
MAX_WAITING_ROWS = 1_000
MAX_SIDE_BY_SIDE = 20
MAX_COLUMNS = 1_000
MAX_LABEL_CHARACTERS = 60
NO_HEADER = (
    "A table of numbers has no row that plainly names its columns, so its values are quoted"
    " without names. Give it a header row, in words or in bold."
)
MAYBE_TWO = (
    "A table has an empty column, or two columns of one name, and may be two tables side by side."
    " It was read as one. If it is two, put one under the other."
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
        self._depth = 0
        self._pair: _Pair | None = None
        self._titles: list[str] = []  # Of each table so far, and empty for one that has none.

    @property
    def title(self) -> str | None:
        """The line over the first header, unless another table has a title of its own."""
        titles = self._titles + (self._pair.titles if self._pair else [])
        return titles[0] or None if titles and set(titles) <= {titles[0], ""} else None

    def add(self, row: Row) -> None:
        """After an empty row, or at a row that is marked as a header, another table may begin."""
        if self._pair and self._pair.gap.is_crossed_by(row):
            self._pair.flush()
            self._titles += self._pair.titles
            self._pair = None
        if self._pair:
            self._pair.add(row)
            return
        if not any(row):
            self._pause()
            return
        held = self._held
        if headers.is_marked(row) and (held is None or (held and _is_data(held))):
            self.flush()
            if self._pair:
                self.add(row)
                return
        if self._held is None:
            self._write(row)
            return
        self._held.append(row)
        if len(self._held) == SAMPLE_ROWS:
            self._release()
            self._held = [] if self._pair else None

    def flush(self) -> None:
        """Rows that follow go under the same names, unless they bring a header of their own."""
        self._release()
        if self._pair:
            self._pair.flush()

    def _release(self) -> None:
        rows, self._held = self._held or [], []
        gap = sides.gap_in(rows, headed=self._headed) if self._depth < MAX_SIDE_BY_SIDE else None
        if gap and gap.is_sure:
            self._names, self._section = [], ""
            self._pair = _Pair(gap, self._emit, self._side)
            for row in rows:
                self._pair.add(row)
            return
        if gap:
            self._warn(MAYBE_TWO)
        if len(rows) > 1 and max(map(width, rows)) != len(self._names):
            self._names, self._section = [], ""
        header = headers.find(rows, headed=self._headed, continues=bool(self._names))
        if header:
            self._names, self._section = [], ""
            self._titles.append(_title(rows[: header.start]))
            if _repeats_a_name(rows[header.start : header.stop]):
                self._warn(MAYBE_TWO)
        elif not self._names and len(rows) > 1 and _count_numbers(rows[0]) > 1:
            self._warn(NO_HEADER)
        for index, row in enumerate(rows):
            if index not in header:
                self._write(row)
            elif index == header[-1]:
                self._names = headers.names(rows[header.start : header.stop])
                self._names = self._names[: max(map(width, rows))]

    def _side(self, write: Callable[[str], None]) -> "Table":
        side = Table(write, self._warn, headed=self._headed)
        side._depth = self._depth + 1
        return side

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


class _Pair:
    """Two tables side by side. The right one's rows wait, to be written after the left one's."""

    def __init__(
        self,
        gap: sides.Gap,
        write: Callable[[str], None],
        table: Callable[[Callable[[str], None]], Table],
    ) -> None:
        self.gap, self._emit = gap, write
        self._waiting: list[str] = []
        self._tables = table(write), table(self._waiting.append)

    @property
    def titles(self) -> list[str]:
        return [title for table in self._tables for title in table._titles]

    def add(self, row: Row) -> None:
        for table, part in zip(self._tables, self.gap.part(row), strict=True):
            table.add(part)
        if not any(row) or len(self._waiting) > MAX_WAITING_ROWS:
            self._write_waiting()

    def flush(self) -> None:
        for table in self._tables:
            table.flush()
        self._write_waiting()

    def _write_waiting(self) -> None:
        for line in self._waiting:
            self._emit(line)
        self._waiting.clear()


def _title(above: list[Row]) -> str:
    cells = filled(above[0]) if above else []
    return cells[0].text if len(cells) == 1 and len(cells[0].text) <= MAX_TITLE_CHARACTERS else ""


def _repeats_a_name(header: list[Row]) -> bool:
    named = {pair for pair in zip(headers.names(header), header[-1], strict=False) if all(pair)}
    return len({name for name, _ in named}) < len(named)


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
