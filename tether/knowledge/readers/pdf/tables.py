"""Finds a page's tables: by their ruled lines, or else by how their words line up."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import Any

from tether.knowledge.readers import headers
from tether.knowledge.readers.cells import Cell, Row
from tether.knowledge.readers.pdf.lines import MAX_LEADING, Line, Phrase, cell_of, phrases
from tether.knowledge.readers.pdf.words import Box, Word
from tether.knowledge.readers.table import MAX_COLUMNS

TOLERANCE = 3  # Points by which lines may miss each other.
MAX_CROSSINGS = 6_000
MAX_ROW_GAP = 3.5  # Of the type's size.
UNCLEAR_ROWS = (
    "A table has lines in its first column that could belong to the row above or the row below,"
    " so a value may be quoted under part of a name. Put rules or more space between its rows."
)

Span = tuple[float, float]


def ruled(rules: list[Box], words: list[Word]) -> Iterator[tuple[list[Row], list[Word]]]:
    """Each table's rows, and the words that it takes."""
    for boxes in _grids(rules):
        xs, ys = sorted({box.left for box in boxes}), sorted({box.top for box in boxes})
        if len(xs) < 2 or len(ys) < 2:
            continue
        places = {
            (y, x): box
            for box in boxes
            for y in range(ys.index(box.top), bisect(ys, box.bottom - 0.01))
            for x in range(xs.index(box.left), bisect(xs, box.right - 0.01))
        }
        held: dict[Box, list[Word]] = defaultdict(list)
        for word in words:
            x, y = word.middle
            if (box := places.get((bisect(ys, y) - 1, bisect(xs, x) - 1))) and box.holds(word):
                held[box].append(word)
        parts = {box: phrases(inside) for box, inside in held.items()}
        if len(parts) < 3 or any(map(_is_many_cells, parts.values())):
            continue
        cells: dict[Box | None, Cell] = {box: cell_of(each) for box, each in parts.items()}
        rows = [
            [cells.get(places.get((y, x)), Cell()) for x in range(len(xs))] for y in range(len(ys))
        ]
        yield rows, [word for inside in held.values() for word in inside]


def _grids(rules: list[Box]) -> list[list[Box]]:
    edges: list[Any] = list(map(_edge, rules))
    if min(sum(edge["orientation"] == way for edge in edges) for way in "hv") < 3:
        return []
    from pdfplumber import table  # It is slow to import, and most pages have no grid.

    merged = table.merge_edges(edges, *[TOLERANCE] * 4)
    across = sum(edge["orientation"] == "h" for edge in merged)
    if across * (len(merged) - across) > 20 * MAX_CROSSINGS:
        return []
    crossings = table.edges_to_intersections(merged, TOLERANCE, TOLERANCE)
    if len(crossings) > MAX_CROSSINGS:
        return []
    grids = table.cells_to_tables(table.intersections_to_cells(crossings))
    return [[Box(*cell) for cell in grid] for grid in grids]


def _edge(rule: Box) -> dict[str, object]:
    """As pdfplumber describes a line."""
    left, top, right, bottom = rule
    if is_level := right - left > bottom - top:
        top = bottom = (top + bottom) / 2
    else:
        left = right = (left + right) / 2
    return {
        "x0": left,
        "x1": right,
        "top": top,
        "bottom": bottom,
        "doctop": top,
        "width": right - left,
        "height": bottom - top,
        "orientation": "h" if is_level else "v",
    }


def _is_many_cells(parts: list[Phrase]) -> bool:
    """A box around several figures rules only the columns, or only frames a table."""
    return sum(bool(headers.NUMBER.fullmatch(part.text)) for part in parts) > 1


def aligned(lines: list[Line], start: int, warn: Callable[[str], None]) -> tuple[list[Row], int]:
    """The rows of the table that begins at this line, if one does, and where they end."""
    end = start + 1
    while end < len(lines) and _goes_on(lines, start, end):
        end += 1
    block = lines[start:end]
    columns = _columns([line.phrases for line in block if len(line.phrases) > 1])
    wide = sum(len(line.phrases) > 1 for line in block)
    if not 1 < len(columns) <= MAX_COLUMNS or wide < (2 if len(columns) > 2 else 3):
        return [], end
    rows: list[list[list[Phrase]]] = []
    for index, line in enumerate(block):
        row = _spread(line.phrases, columns)
        if (
            index
            and _is_wrapped(row, rows[-1])
            and line.is_close_under(block[index - 1], MAX_LEADING)
        ):
            for above, below in zip(rows[-1], row, strict=True):
                above += below
        else:
            rows.append(row)
    if any(_is_unclear(upper, lower, columns) for upper, lower in pairwise(block)):
        warn(UNCLEAR_ROWS)
    return list(map(_cells, rows)), end


def _is_unclear(above: Line, line: Line, columns: list[Span]) -> bool:
    """Whether one of them is alone in the first column, and as close as a cell's next line."""
    return line.is_close_under(above, MAX_LEADING) and any(
        len(each.phrases) == 1 and each.phrases[0].right < columns[1][0] and not each.first.bold
        for each in (above, line)
    )


def _goes_on(lines: list[Line], start: int, index: int) -> bool:
    line, above = lines[index], lines[index - 1]
    if not line.is_close_under(above, MAX_ROW_GAP):
        return False
    if len(line.phrases) > 1:
        return True
    # A lone phrase is a cell's next line, or a row with one cell, unless it is prose or a title.
    [phrase], second = line.phrases, lines[start].phrases[1]
    if phrase.left > lines[start].phrases[0].right:
        return True
    below = next((each for each in lines[index + 1 : index + 3] if len(each.phrases) > 1), None)
    if not below or phrase.right >= second.left:
        return False
    if below is not lines[index + 1] and not line.is_close_under(above, MAX_LEADING):
        return False
    return line.first.bold == above.first.bold or not (line.first.bold or below.first.bold)


def _columns(rows: list[list[Phrase]]) -> list[Span]:
    """From the fullest rows first. None, if their phrases do not line up."""
    rows = sorted(rows, key=len, reverse=True)
    fullest = [row for row in rows if len(row) == len(rows[0])]
    columns = [(p.left, p.right) for p in rows[0]]
    by_order = [
        (min(p.left for p in ps), max(p.right for p in ps)) for ps in zip(*fullest, strict=True)
    ]
    if len(fullest) > 1 and all(a[1] < b[0] for a, b in pairwise(by_order)):
        columns = by_order
    straddling = 0
    # The narrow ones first, or a name over several columns would widen one of them.
    for phrase in sorted(chain(*rows), key=lambda phrase: phrase.right - phrase.left):
        match _overlaps(phrase, columns):
            case []:
                columns = sorted([*columns, (phrase.left, phrase.right)])
            case [only]:
                left, right = columns[only]
                columns[only] = min(left, phrase.left), max(right, phrase.right)
            case _:
                straddling += 1
    return columns if straddling <= sum(map(len, rows)) / 5 else []


def _overlaps(phrase: Phrase, columns: list[Span]) -> list[int]:
    return [
        n for n, (left, right) in enumerate(columns) if left < phrase.right and phrase.left < right
    ]


def _spread(parts: list[Phrase], columns: list[Span]) -> list[list[Phrase]]:
    row: list[list[Phrase]] = [[] for _ in columns]
    for phrase in parts:
        nearest = min(range(len(columns)), key=lambda n: abs(columns[n][0] - phrase.left))
        for column in _overlaps(phrase, columns) or [nearest]:
            row[column].append(phrase)
    return row


def _is_wrapped(row: list[list[Phrase]], above: list[list[Phrase]]) -> bool:
    """Whether a line only carries on the words of cells above it."""
    texts = [part.text for cell in row for part in cell]
    is_under = all(over for cell, over in zip(row, above, strict=True) if cell)
    is_words = not any(headers.NUMBER.match(text) for text in texts)
    is_a_group = any(one and one == other for one, other in pairwise(above))
    return is_under and is_words and not (row[0] or is_a_group)


def _cells(row: list[list[Phrase]]) -> Row:
    cells = {tuple(parts): cell_of(parts) for parts in row}
    return [cells[tuple(parts)] for parts in row]
