"""Rows in which a cell runs over several lines, whether the others stand at its top or lower."""

from collections.abc import Iterator
from itertools import pairwise

from tether.knowledge.readers.headers import FIGURE
from tether.knowledge.readers.pdf.lines import MAX_LEADING, Line, Phrase, lines, phrases
from tether.knowledge.readers.pdf.words import Box, Word

MAX_CELL_LINES = 8
MAX_PADDING = 2  # Between a row's words and its rules, of the type's size.


def lines_of(words: list[Word], rules: list[Box]) -> list[Line]:
    """Each such row is one line, whose phrases are its whole cells."""
    level = [rule for rule in rules if rule.right - rule.left > rule.bottom - rule.top]
    found: list[Line] = []
    loose: list[Phrase] = []
    for band in _bands(phrases(words), level):
        columns = _columns(band)
        if not _is_one_row(columns, level):
            loose += band
            continue
        row = Line(min(band, key=_baseline).first, [column[0] for column in columns])
        for cell, *further in columns:
            for below in further:
                cell.wrap(below)
        found += [*lines(loose), row]
        loose = []
    return found + lines(loose)


def _baseline(phrase: Phrase) -> float:
    return phrase.first.baseline


def _bands(drawn: list[Phrase], rules: list[Box]) -> Iterator[list[Phrase]]:
    """Phrases that neither a rule nor more than a line's spacing parts."""
    band: list[Phrase] = []
    top = foot = 0.0
    for phrase in drawn:
        at, leading = _baseline(phrase), MAX_LEADING * phrase.first.size
        # A taller cell to the right begins higher up.
        rise = leading * (MAX_CELL_LINES if band and phrase.left > band[-1].right else 1)
        is_near = top - rise < at < foot + leading
        if band and is_near and not (at > foot and _is_ruled(phrase, foot, at, rules)):
            band.append(phrase)
            top, foot = min(top, at), max(foot, at)
            continue
        if band:
            yield band
        band, top, foot = [phrase], at, at
    if band:
        yield band


def _is_ruled(phrase: Phrase, top: float, bottom: float, rules: list[Box]) -> bool:
    """An underline is no rule: it keeps close to its words."""
    top += 0.15 * phrase.first.size
    return any(
        top < rule.bottom and rule.top < bottom and rule.left <= phrase.left + 1 < rule.right
        for rule in rules
    )


def _columns(band: list[Phrase]) -> list[list[Phrase]]:
    columns: list[list[Phrase]] = []
    right = float("-inf")
    for phrase in sorted(band, key=lambda phrase: phrase.left):
        if phrase.left >= right:
            columns.append([])
        columns[-1].append(phrase)
        right = max(right, phrase.right)
    return [sorted(column, key=_baseline) for column in columns]


def _is_one_row(columns: list[list[Phrase]], rules: list[Box]) -> bool:
    """Several close rows would have several lines in every column, or several figures in one."""
    tallest = max(columns, key=len)
    if not (1 < len(tallest) <= MAX_CELL_LINES and all(map(_is_one_cell, columns))):
        return False
    single = [column[0] for column in columns if len(column) == 1]
    if any(len(column) == 1 and FIGURE.match(column[0].text) for column in columns[1:]):
        return True
    top, foot = _baseline(tallest[0]), _baseline(tallest[-1])
    padding = MAX_PADDING * tallest[0].first.size
    return any(
        not phrase.first.bold  # A header's upper line may name a group of columns.
        and _is_ruled(phrase, top - padding, top, rules)
        and _is_ruled(phrase, foot, foot + padding, rules)
        for phrase in single
    )


def _is_one_cell(column: list[Phrase]) -> bool:
    return sum(bool(FIGURE.match(phrase.text)) for phrase in column) < 2 and all(
        not below.is_level_with(above)
        and below.baseline - above.baseline < MAX_LEADING * max(above.size, below.size)
        and below.size < 1.1 * above.size
        for above, below in pairwise(phrase.first for phrase in column)
    )
