"""What a table is made of, in every format."""

from dataclasses import dataclass


@dataclass(eq=False, slots=True)
class Cell:
    """A merged cell is one object, standing at every place that it covers."""

    text: str = ""
    heads: bool = False  # The file marks it as a header.
    bold: bool = False
    more: list[str] | None = None  # The rows of a table inside it, or paragraphs past its first.

    def __bool__(self) -> bool:
        return bool(self.text or self.more)


Row = list[Cell]


def filled(row: Row) -> Row:
    """Each cell that holds something, once."""
    return list(dict.fromkeys(filter(None, row)))


def width(row: Row) -> int:
    return max((column for column, cell in enumerate(row, 1) if cell), default=0)


def at(row: Row, column: int) -> Cell:
    return row[column] if 0 <= column < len(row) else Cell()
