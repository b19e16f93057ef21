"""Excel workbooks: each sheet as a table, with its cells as the sheet shows them."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any
from zipfile import ZipFile

import openpyxl
from lxml import etree
from openpyxl.cell.rich_text import CellRichText
from openpyxl.packaging.relationship import get_dependents
from openpyxl.utils import range_boundaries

from tether.knowledge.readers import numbers, typeset
from tether.knowledge.readers.cells import Cell, Row
from tether.knowledge.readers.flow import number
from tether.knowledge.readers.table import MAX_COLUMNS, Table
from tether.knowledge.readers.text import HIDDEN, Text, Unreadable, listed, one_line
from tether.knowledge.readers.typeset import Look

ON = ("1", "true")
UNCOMPUTED = (
    "Some formulas have no saved value, so their cells were read as empty."
    " Open the file in a spreadsheet, and save it again."
)


def read_xlsx(content: bytes) -> Text:
    book = openpyxl.load_workbook(
        io.BytesIO(content), read_only=True, data_only=True, keep_links=False, rich_text=True
    )
    text = Text()
    sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if hidden := [sheet.title for sheet in book.worksheets if sheet not in sheets]:
        text.warn(f"Hidden sheets were left out: {listed(hidden)}.")
    with ZipFile(io.BytesIO(content)) as archive:
        if any(
            name.startswith(("xl/drawings/drawing", "xl/comments")) for name in archive.namelist()
        ):
            text.warn("Pictures, charts, text boxes and comments were not read.")
        titles: set[str | None] = set()
        for sheet in sheets:
            table = Table(text.add, text.warn, headed=True)
            is_named, before = len(sheets) == 1, len(text.encoded)
            for row in _Sheet(sheet, archive, text).rows():
                if not is_named and any(row):
                    text.add(f"## {sheet.title}")
                    is_named = True
                table.add(row)
            table.flush()
            if len(text.encoded) > before:
                titles.add(table.title)
    # One sheet's title would misname the others.
    return text.finish(titles.pop() if len(titles) == 1 else None)


class _Sheet:
    """openpyxl streams the cells but not the layout, part of which comes after them."""

    def __init__(self, sheet: Any, archive: ZipFile, text: Text) -> None:
        self._sheet, self._text = sheet, text
        self._hidden_rows: set[int] = set()
        self._hidden_columns: set[int] = set()
        self._merges: dict[int, list[tuple[int, int, int]]] = defaultdict(list)  # By first row.
        self._links: dict[tuple[int, int], str] = {}
        self._looks: dict[int, Look] = {}
        self._is_filtered = False
        path = sheet._worksheet_path
        links = "{}/_rels/{}.rels".format(*path.rsplit("/", 1))
        related = get_dependents(archive, links) if links in archive.NameToInfo else ()
        with archive.open(path) as source:
            self._lay_out(source, {str(each.Id): each.Target for each in related})

    def rows(self) -> Iterator[Row]:
        self._sheet.reset_dimensions()  # Some programs declare less than they write.
        merged: list[tuple[Cell, int, int, int]] = []
        for at, found in enumerate(self._sheet.iter_rows(), 1):
            if any(each.value is not None for each in found[MAX_COLUMNS:]):
                raise Unreadable(f"Row {at} is over the limit of {MAX_COLUMNS:,} columns.")
            row = [self._cell(each) for each in found[:MAX_COLUMNS]]
            merged = [merge for merge in merged if merge[3] >= at] + [
                (row[left - 1], left, right, bottom)
                for left, right, bottom in self._merges.pop(at, ())
                if left <= len(row)
            ]
            for cell, left, right, _ in merged:
                row += [Cell()] * (right - len(row))
                row[left - 1 : right] = [cell] * (right - left + 1)
            # A filter's rows are only out of view.
            is_hidden = at in self._hidden_rows and not self._is_filtered
            shown = [cell for n, cell in enumerate(row, 1) if n not in self._hidden_columns]
            if (is_hidden and any(row)) or sum(map(bool, shown)) < sum(map(bool, row)):
                self._text.warn(HIDDEN)
            if not is_hidden:
                yield shown

    def _cell(self, found: Any) -> Cell:
        if found.value is None:
            return Cell()
        font = found.style_array.fontId
        look = self._looks.get(font) or self._looks.setdefault(font, _look(found.font))
        if isinstance(found.value, CellRichText):
            text = "".join(
                look.shown(run) if isinstance(run, str) else _look(run.font, look).shown(run.text)
                for run in found.value
            )
        else:
            # A number is spelled in Latin letters whatever its font.
            spelled = look if isinstance(found.value, str) else replace(look, font="")
            text = spelled.shown(numbers.shown(found.value, found.number_format))
        if link := text and self._links.get((found.row, found.column)):
            text += typeset.address(text, link)
        return Cell(one_line([typeset.settle(text)]), bold=look.bold)

    def _lay_out(self, source: IO[bytes], targets: dict[str, str]) -> None:
        names = ("row", "col", "mergeCell", "hyperlink", "filterColumn")
        at = 0
        for _, element in etree.iterparse(
            source, tag=[f"{{*}}{name}" for name in names], resolve_entities=False
        ):
            is_hidden = element.get("hidden") in ON
            match etree.QName(element).localname:
                case "row":
                    at = int(element.get("r") or at + 1)
                    if is_hidden:
                        self._hidden_rows.add(at)
                    if any(map(_is_uncomputed, element.iter("{*}f"))):
                        self._text.warn(UNCOMPUTED)
                case "col" if is_hidden:
                    first, last = number(element.get("min")), number(element.get("max"))
                    self._hidden_columns.update(range(first, min(last, MAX_COLUMNS) + 1))
                case "mergeCell":
                    left, top, right, bottom = _bounds(element.get("ref", ""))
                    self._merges[top].append((left, min(right, MAX_COLUMNS), bottom))
                case "hyperlink":
                    left, top, *_ = _bounds(element.get("ref", ""))
                    ids = (value for key, value in element.items() if key.endswith("}id"))
                    self._links[top, left] = targets.get(next(ids, ""), "")
                case "filterColumn":
                    self._is_filtered = True
            element.clear()
            while (parent := element.getparent()) is not None and parent[0] is not element:
                del parent[0]


def _bounds(reference: str) -> list[int]:
    return [bound or 1 for bound in range_boundaries(reference)]


def _is_uncomputed(formula: Any) -> bool:
    cell = formula.getparent()
    return cell.get("t") != "str" and not cell.findtext("{*}v")


def _look(font: Any, outer: Look | None = None) -> Look:
    return Look(
        font=getattr(font, "name", None)
        or getattr(font, "rFont", None)
        or (outer.font if outer else ""),
        bold=bool(font.b),
        struck=bool(font.strike),
        raised=font.vertAlign == "superscript",
    )
