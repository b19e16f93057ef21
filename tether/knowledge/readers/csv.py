"""CSV, with whichever separator the spreadsheet's locale chose."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from tether.knowledge.readers.table import MAX_COLUMNS, Table, row_of
from tether.knowledge.readers.text import Read, Text, Unreadable

SEPARATORS = "\t;,|"
SAMPLE_LINES = 200
MAX_LINE_CHARACTERS = 1_000_000
DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel writes this.
FENCE = re.compile(r"```\w*\s*")  # Around a table that was copied from a chat.


def read_csv(stream: TextIO) -> Read:
    text = Text()
    table = Table(text.add, text.warn, headed=True)
    for row in _rows(_lines(stream)):
        table.add(row_of(row))
    table.flush()
    return text.titled(table.title)


def _lines(stream: TextIO) -> Iterator[str]:
    for number, line in enumerate(stream, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise Unreadable(
                f"Line {number} is over the limit of {MAX_LINE_CHARACTERS:,} characters."
            )
        yield "\n" if FENCE.fullmatch(line) else line.lstrip("\ufeff")


def _rows(lines: Iterator[str]) -> Iterator[list[str]]:
    sample = list(islice(lines, SAMPLE_LINES))
    if sample and (declared := DECLARATION.fullmatch(sample[0])) and declared[1] in SEPARATORS:
        separator, sample[0] = declared[1], ""
    else:
        separator = max(SEPARATORS, key=lambda candidate: _even_rows(sample, candidate))
    # The added line comes back as an empty row, unless a quote that is still open swallows it.
    reader = csv.reader(chain(sample, lines, [""]), delimiter=separator, skipinitialspace=True)
    row: list[str] = []
    began = following = 1
    try:
        for row in reader:
            began, following = following, reader.line_num + 1
            if any(row[MAX_COLUMNS:]):
                raise Unreadable(f"Line {began} is over the limit of {MAX_COLUMNS:,} columns.")
            yield row[:MAX_COLUMNS]
    except csv.Error:
        raise Unreadable(
            f"Line {following} has a cell over the limit of {csv.field_size_limit():,} characters,"
            " or a quote that is never closed."
        ) from None
    if row:
        raise Unreadable(f"Line {began} opens a quote that is never closed. Close or remove it.")


def _even_rows(lines: Iterable[str], separator: str) -> int:
    """How many rows the separator splits into one and the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            widths[len(row)] += len(row) > 1
    return max(widths.values(), default=0)
