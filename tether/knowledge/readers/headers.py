"""Which of a table's first rows name its columns. A wrong name is worse than none."""

import re
from collections import Counter
from itertools import pairwise, zip_longest
from statistics import median_high

from tether.knowledge.readers.cells import Cell, Row, at, filled, width

MAX_NAME_CHARACTERS = 120
MAX_GROUP_CHARACTERS = 30
MAX_HEADER_ROWS = 4
NUMBER = re.compile(r"[-+]?\d+(?:[.,: ]\d+)*")
FIGURE = re.compile(r"[-+$€₾₽£ ]{0,2}\d")  # How a price or a measure begins.
YEAR = re.compile(r"(19|20)\d\d")
UNIT = re.compile(r"\D{1,6}")
COLUMN_WORD = re.compile(
    r"(name|item|product|service|description|value|price|cost|fee|rate|amount|quantity|question"
    r"|answer|town|city|region|zone|country|size|weight|type|category|plan|room|hour|address"
    r"|название|наименование|товар|услуга|описание|значение|цена|стоимость|вопрос|ответ|город"
    r"|регион|зона|страна|размер|вес|тип|тариф|адрес|დასახელება|პროდუქტი|მომსახურება|აღწერა"
    r"|ფასი|ღირებულება|კითხვა|პასუხი|ქალაქი|რეგიონი|ზონა|ქვეყანა|ზომა|წონა|ტიპი|ტარიფი"
    r"|მისამართი)s?\s*($|[(,/\\])",
    re.IGNORECASE,
)


def find(rows: list[Row], *, headed: bool, continues: bool) -> range:
    """Where the header is. Titles may stand above it.

    `headed`: tables of this format mostly have one. `continues`: these rows may belong to the
    table before them, so it takes more to call one of them a header.
    """
    wide = [row for row in rows if width(row) > 1 and (len(filled(row)) > 1 or not row[0])]
    if len(wide) < 2:
        return range(0)
    usual = median_high(map(width, wide))
    top = rows.index(next(row for row in wide if is_marked(row) or width(row) >= usual))
    end = top + 1
    if top and _names_groups(rows[top - 1], rows[top:]):
        top -= 1
    elif top and _groups(rows[top - 1], rows[top]) and _names_columns(rows[top:], headed):
        top, end = top - 1, top
    while end - top < MAX_HEADER_ROWS and end + 1 < len(rows) and _goes_on(rows, end):
        end += 1
    if any(cell.more for row in rows[top:end] for cell in row):
        return range(0)
    if continues and not _begins_anew(rows[top:]):
        return range(0)
    return range(top, end) if end - top > 1 or _names_columns(rows[top:], headed) else range(0)


def names(header: list[Row]) -> list[str]:
    """Each column's name, under those of its groups: "Express, Large"."""
    parts: list[list[str]] = [[] for _ in range(max(map(len, header)))]
    for level, row in enumerate(header, 1):
        group = Cell()
        for column, found in enumerate(parts):
            # Where merging was lost, as in CSV, a group's name stands over its first column.
            if (cell := at(row, column)) or level == len(header):
                group = cell if level == len(header) or at(header[-1], column) else Cell()
            name = (cell or group).text.removesuffix(":")
            if name.strip("-") and name not in found:
                found.append(name)
    return [", ".join(found) for found in parts]


def is_marked(row: Row) -> bool:
    return all(cell.heads for cell in row if cell) and (len(filled(row)) > 1 or not row[0])


def _begins_anew(rows: list[Row]) -> bool:
    names_votes, data_votes = _votes(rows)
    is_in_words = names_votes > 1 and not data_votes
    return is_in_words or is_marked(rows[0]) or _stands_out(rows) or _has_column_word(rows[0])


def _goes_on(rows: list[Row], index: int) -> bool:
    """Whether this row is a further row of the header above it."""
    upper, row = rows[index - 1], rows[index]
    if is_marked(upper) and is_marked(row):
        return not all(map(is_marked, rows))
    names_votes, data_votes = _votes(rows[index:])
    if not _groups(upper, row):
        is_units = not row[0] and upper[0] and all(UNIT.fullmatch(c.text) for c in filled(row))
        return bool(is_units) and names_votes > 0 == data_votes
    has_corner = not row[0] or row[0] is upper[0]
    return (has_corner and not _votes([upper, *rows[index + 1 :]])[1]) or (
        names_votes > 0 == data_votes
    )


def _groups(upper: Row, lower: Row) -> bool:
    """Whether cells of the upper row each stand over several of the lower."""
    texts = [cell.text for cell in filled(lower)]
    repeats = len(set(texts)) < len(texts)
    if not any(upper[1:]) or (len(filled(upper)) == 1 and upper[0]):
        return False
    if upper[0] and not at(upper, 1) and len(filled(upper)) > 1 and all(lower[: width(upper) + 1]):
        return width(upper) < width(lower) and not any(NUMBER.search(c.text) for c in upper)
    return any(
        _is_merged(above, at(upper, column - 1))
        or (not above and any(upper[1:column]) and (repeats or not lower[0]))
        for column in range(1, len(lower))
        for above in [at(upper, column)]
        if lower[column] and lower[column - 1] and lower[column] is not lower[column - 1]
    )


def _is_merged(cell: Cell, before: Cell) -> bool:
    """Some programs save a merged cell's words in each of its columns."""
    return bool(cell) and (cell is before or (cell.text == before.text and _is_a_name(cell)))


def _is_a_name(cell: Cell) -> bool:
    return 0 < len(cell.text) <= MAX_GROUP_CHARACTERS and not NUMBER.search(cell.text)


def _names_groups(upper: Row, rows: list[Row]) -> bool:
    """Whether names stand over a header's later columns, each over the first of several."""
    starts = [column for column, cell in enumerate(upper) if cell]
    if upper[0] or not all(rows[0][: width(rows[0])]) or not all(map(_is_a_name, filled(upper))):
        return False
    names_votes, data_votes = _votes(rows)
    are_wide = all(end - start > 1 for start, end in pairwise([*starts, width(rows[0])]))
    return are_wide and names_votes > 0 == data_votes


def _names_columns(rows: list[Row], headed: bool) -> bool:
    first = rows[0]
    if len(rows) < 2 or any(len(cell.text) > MAX_NAME_CHARACTERS for cell in first):
        return False
    if is_marked(first) or _stands_out(rows):
        return True
    names_votes, data_votes = _votes(rows)
    if sum(map(any, zip_longest(*rows))) <= 2:
        # Two columns are as likely names and their values.
        is_plain = headed or _has_column_word(filled(first)[1:]) or (names_votes and len(rows) > 3)
        return bool(is_plain) and not data_votes and not first[0].heads
    if not data_votes or names_votes > data_votes:
        return True
    # Numbers can name columns too: sizes, weights, years.
    has_corner = not first[0] and all(row[0] for row in rows[1:])
    is_a_scale = _is_a_scale(first) and not any(map(_is_a_scale, rows[1:]))
    is_named = _has_column_word(first[:1]) and not any(_has_column_word(r[:1]) for r in rows[1:])
    return has_corner or is_a_scale or is_named


def _stands_out(rows: list[Row]) -> bool:
    return len(rows) > 1 and _is_bold(rows[0]) and not _is_bold(rows[-1 if len(rows) < 4 else -2])


def _is_bold(row: Row) -> bool:
    return all(cell.bold for cell in row if cell)


def _has_column_word(row: Row) -> bool:
    return any(COLUMN_WORD.match(cell.text) for cell in row)


def _is_a_scale(row: Row) -> bool:
    """Four numbers or more in even steps, as 36, 38, 40, 42."""
    numbers = [int(cell.text) for cell in row[1:] if re.fullmatch("[0-9]{1,6}", cell.text)]
    steps = {b - a for a, b in pairwise(numbers)}
    return len(numbers) > 3 and len(steps) == 1 and min(steps) > 0


def _votes(rows: list[Row]) -> tuple[int, int]:
    """In how many columns the first row is unlike the rows below it, and in how many like them."""
    votes: Counter[bool | None] = Counter(
        _is_like(cell.text, [below.text for row in rows[1:] if (below := at(row, column))])
        for column, cell in enumerate(rows[0])
        if cell
    )
    return votes[False], votes[True]


def _is_like(text: str, below: list[str]) -> bool | None:
    """None where a column of words gives nothing away."""
    if text in below:
        return True
    shapes = [_shape(each) for each in below if NUMBER.search(each)]
    if 2 * len(shapes) <= len(below):
        return True if NUMBER.fullmatch(text) and not YEAR.fullmatch(text) else None
    if not NUMBER.search(text):
        return False
    return _shape(text) in shapes or len(set(shapes)) > len(shapes) / 2 > 0.5


def _shape(text: str) -> str:
    return "year" if YEAR.fullmatch(text) else NUMBER.sub("9", text)
