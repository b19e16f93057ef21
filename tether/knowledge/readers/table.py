"""Tables, written a row at a time so that any row makes sense without the others."""

import re
from itertools import zip_longest
from statistics import median_high

from tether.knowledge.readers.text import Text

SAMPLE_ROWS = 30
MAX_COLUMNS = 1_000
MAX_NAME_CHARACTERS = 120
AMOUNT = re.compile(r"(?!(19|20)\d\d$)[-+$€₾₽£ ]*\d[\d.,: ]*[%$€₾₽£]?")  # A year can name a column.


class Table:
    """Holds back the first rows, to find the header among them; titles may stand above it."""

    def __init__(self, text: Text, *, headed: bool = False) -> None:
        self.headed = headed  # The file says that there is a header.
        self._text = text
        self._held: list[list[str]] | None = []
        self._names: list[str] = []

    def add(self, row: list[str]) -> None:
        if not any(row):
            return
        if self._held is None:
            self._write(row)
        else:
            self._held.append(row)
            if len(self._held) == SAMPLE_ROWS:
                self.flush()

    def flush(self) -> None:
        rows, self._held = self._held or [], None
        header = self._header(rows)
        for row in rows:
            if row is header:
                self._names = [name.removesuffix(":") for name in row]
            else:
                self._write(row)

    def _header(self, rows: list[list[str]]) -> list[str] | None:
        wide = [row for row in rows if sum(map(bool, row)) > 1]
        if len(wide) < 2:
            return None
        width = median_high(map(_width, wide))
        first = next(row for row in wide if _width(row) >= width)
        # Two columns with no word of a header are as likely names and their values.
        if first is rows[-1] or (width == 2 and not self.headed):
            return None
        is_data = any(len(cell) > MAX_NAME_CHARACTERS for cell in first) or (
            any(AMOUNT.fullmatch(cell) for cell in first)
        )
        return None if is_data else first

    def _write(self, row: list[str]) -> None:
        cells = zip_longest(self._names[: len(row)], row, fillvalue="")
        self._text.add(
            " | ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)
        )


def _width(row: list[str]) -> int:
    return max(column for column, cell in enumerate(row, 1) if cell)
