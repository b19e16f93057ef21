"""Plain text and Markdown, which stay as they were written but for tables and what is unseen."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import TextIO

from tether.knowledge.readers.cells import Row
from tether.knowledge.readers.table import MAX_COLUMNS, Table, row_of
from tether.knowledge.readers.text import BLOCK_CHARACTERS, HIDDEN, Read, Text
from tether.knowledge.readers.typeset import DOWN, UP, settle

OPENING_LINES = 40
MAX_ROW_CHARACTERS = 20_000
MAX_LINES_AHEAD = 50

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?P<fields>\w[\w-]*:.*?\n)---[ \t]*$", re.S | re.M)
TITLE_FIELD = re.compile(r"^title:(.+)", re.M | re.I)
HEADING = re.compile(r"#{1,6}[ \t](.+?)(?: #+)?$|(.+)\n={3,}", re.M)
FENCE = re.compile(r" {0,3}(```|~~~)[^`]*$")
RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
PIPE = re.compile(r"(?<!\\)\|")
TABBED = re.compile(r"(?!\s*(?:[-*•]|[\d.]+[.)]|\w[.)])\t[^\t]*$)\t?[^\t]*[^\s][ ]*\t")
OPEN_QUOTE = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+\Z')
UNSEEN = re.compile(
    r"(`[^`]{1,500}`)|~~[^~\s][^~]{0,500}~~|<(del|s|strike)>.{0,500}?</\2>", re.IGNORECASE
)


def read_plain(stream: TextIO) -> Read:
    text, lines = Text(), _Lines(stream)
    title = _title(_shown("".join(map(lines.peek, range(OPENING_LINES))).lstrip("\ufeff")[:8_000]))
    while line := lines.peek():
        if fence := FENCE.match(line):
            _copy_code(lines, text, fence[1])
        elif "|" in line and _is_a_rule(lines.peek(1)) and _is_short(line):
            _read_piped(lines, text)
        elif _is_tabbed(line) and _starts_a_table(lines):
            _read_tabbed(lines, text)
        else:
            text.add(_shown(_uncommented(lines, text)), end="")
    return text.titled(title)


class _Lines:
    """With a view ahead. Past the end, a line is empty."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._ahead: deque[str] = deque()

    def peek(self, distance: int = 0) -> str:
        while len(self._ahead) <= distance:
            self._ahead.append(self._stream.readline(BLOCK_CHARACTERS))
        return self._ahead[distance]

    def take(self, count: int = 1) -> str:
        self.peek(count - 1)
        return "".join([self._ahead.popleft() for _ in range(count)])


def _title(opening: str) -> str | None:
    if front := FRONT_MATTER.match(opening):
        if field := TITLE_FIELD.search(front["fields"]):
            return field[1].strip(" \t\"'")
        opening = opening[front.end() :]
    heading = HEADING.match(opening.lstrip())
    return (heading[1] or heading[2]) if heading else None


def _shown(line: str) -> str:
    if "~~" not in line and "</" not in line:
        return line
    line = UNSEEN.sub(lambda found: found[1] or "", line)
    return settle(re.sub(r"<sup>([^<]{1,20})</sup>", rf"{UP}\1{DOWN}", line))


def _uncommented(lines: _Lines, text: Text) -> str:
    """The next line, without the comments that begin on it. One that never ends is text."""
    line, kept = lines.take(), []
    for _ in range(MAX_LINES_AHEAD):
        before, opening, rest = line.partition("<!--")
        if not opening or before.count("`") % 2:
            break
        if "-->" not in rest:
            ends = (n for n in range(MAX_LINES_AHEAD) if "-->" in lines.peek(n))
            if (last := next(ends, None)) is None:
                break
            rest = lines.take(last + 1)
        text.warn(HIDDEN)
        kept.append(before)
        line = rest.partition("-->")[2]
    return "".join([*kept, line])


def _copy_code(lines: _Lines, text: Text, fence: str) -> None:
    text.add(lines.take(), end="")
    while line := lines.take():
        text.add(line, end="")
        if line.lstrip().startswith(fence):
            return


def _is_short(line: str) -> bool:
    return len(line) < MAX_ROW_CHARACTERS


def _is_a_rule(line: str) -> bool:
    return _is_short(line) and bool(RULE.fullmatch(line.strip()))


def _read_piped(lines: _Lines, text: Text) -> None:
    text.end_paragraph()
    table, header = Table(text.add, text.warn), _piped(lines.take())
    lines.take()
    for cell in header:
        cell.heads = True
    table.add(header)
    while "|" in lines.peek() and _is_short(lines.peek()):
        if any(row := _piped(_uncommented(lines, text))):
            table.add(row)
    table.flush()
    while lines.peek().isspace():
        lines.take()


def _piped(line: str) -> Row:
    cells = PIPE.split(_shown(line).strip().removeprefix("|"), MAX_COLUMNS)
    return row_of(re.sub(r"<br ?/?>", " ", cell).replace("\\|", "|") for cell in cells)


def _is_tabbed(line: str) -> bool:
    return "\t" in line and _is_short(line) and bool(TABBED.match(line))


def _starts_a_table(lines: _Lines) -> bool:
    following = (lines.peek(distance) for distance in range(1, 4))
    return _is_tabbed(next((line for line in following if line.strip()), "")) or bool(
        OPEN_QUOTE.search(lines.peek())
    )


def _read_tabbed(lines: _Lines, text: Text) -> None:
    """As a spreadsheet saves or copies its cells."""
    text.end_paragraph()
    table = Table(text.add, text.warn, headed=True)
    for cells in _tabbed(lines):
        table.add(row_of(cells))
    table.flush()


def _tabbed(lines: _Lines) -> Iterator[list[str]]:
    while (line := lines.peek()).isspace() or (
        _is_short(line) and ("\t" in line or _quoted_lines(lines) > 1)
    ):
        row = lines.take(_quoted_lines(lines)).rstrip("\n")
        try:
            yield next(csv.reader([row], delimiter="\t", strict=True), [])
        except csv.Error:  # Its quotes are a person's, and not a spreadsheet's.
            yield row.split("\t")


def _quoted_lines(lines: _Lines) -> int:
    """How many lines the next row takes, since a quoted cell may hold line breaks."""
    row = ""
    for count in range(MAX_LINES_AHEAD):
        row += lines.peek(count)
        if not _is_short(row):
            break
        if '"' not in row or not OPEN_QUOTE.search(row):
            return count + 1 if "\t" in row else 1
    return 1
