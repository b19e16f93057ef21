"""Whether an empty column parts two tables that stand side by side, or only spaces out one."""

from dataclasses import dataclass
from itertools import pairwise

from tether.knowledge.readers import headers
from tether.knowledge.readers.cells import Row, at, filled, width

MAX_GAPS = 20


@dataclass(frozen=True)
class Gap:
    columns: range
    is_sure: bool

    def is_crossed_by(self, row: Row) -> bool:
        """A title across both tables does not join them."""
        return any(at(row, n) and row[n] is not row[0] for n in self.columns)

    def part(self, row: Row) -> tuple[Row, Row]:
        return row[: self.columns.start], row[self.columns.stop :]


def gap_in(rows: list[Row], *, headed: bool) -> Gap | None:
    """The first that surely parts two tables, or else one that may."""
    used = {
        column
        for row in rows
        for column, cell in enumerate(row)
        if cell and (not column or cell is not row[0])
    }
    empty = [range(a + 1, b) for a, b in pairwise(sorted(used)) if b - a > 1]
    gaps = [gap for columns in empty[:MAX_GAPS] if (gap := _judged(rows, columns, headed))]
    return max(gaps, key=lambda gap: gap.is_sure, default=None)


def _judged(rows: list[Row], columns: range, headed: bool) -> Gap | None:
    pairs = [(row[: columns.start], row[columns.stop :]) for row in rows]
    (names, body), (other_names, other_body) = (
        _read([pair[side] for pair in pairs if any(pair[side])], headed) for side in (0, 1)
    )
    # A table's rows begin with what they are about. Further columns begin with more values.
    if not (body and other_body) or _has_figures(other_body, 0):
        return None
    ungrouped = [name.rpartition(", ")[2] for name in (*other_names[:1], *names[1:])]
    if other_names and ungrouped[0] in ungrouped[1:]:
        return None
    stands_alone = any(len(filled(right)) > 1 and not any(left) for left, right in pairs)
    if set(names) & set(other_names) or (stands_alone and names and other_names):
        return Gap(columns, is_sure=True)
    have_figures = all(
        any(_has_figures(side, column) for column in range(1, max(map(width, side))))
        for side in (body, other_body)
    )
    return Gap(columns, is_sure=False) if have_figures else None


def _read(rows: list[Row], headed: bool) -> tuple[list[str], list[Row]]:
    """One side's column names, and its rows of several cells."""
    header = headers.find(rows, headed=headed, continues=False)
    names = headers.names(rows[header.start : header.stop]) if header else []
    body = [row for row in rows[header.stop :] if len(filled(row)) > 1]
    return [name.casefold() for name in names if name], body


def _has_figures(rows: list[Row], column: int) -> bool:
    texts = [cell.text for row in rows if (cell := at(row, column))]
    return 2 * sum(bool(headers.FIGURE.match(text)) for text in texts) > len(texts)
