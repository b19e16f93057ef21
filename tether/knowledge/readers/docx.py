"""Word documents: the body with its tables and text boxes, then notes, headers and footers."""

import io
import re
import zlib
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from tether.knowledge.readers.flow import Flow, number
from tether.knowledge.readers.text import MAX_UNPACKED_BYTES, Read, Unreadable, unpacks_too_far
from tether.plumbing.settings import KB

BODY = re.compile(r"word/document\d*\.xml")
MARGINS = re.compile(r"word/(footnotes|endnotes|header\d*|footer\d*)\.xml")
STYLES = "word/styles.xml"
HEADING_STYLE = re.compile(r"title|heading ([1-6])", re.IGNORECASE)
# Tracked removals, earlier formatting, and the copy of each text box that is kept for old readers.
UNSEEN = {"del", "moveFrom", "pPrChange", "tcPrChange", "Fallback"}
CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
DAMAGE = (BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, RuntimeError, ValueError)


def read_docx(content: bytes) -> Read:
    styles = _Styles()
    document = _Document(styles.headings)
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            for part in _parts(archive):
                _parse(archive, part, styles if part == STYLES else document)
    except DAMAGE:
        raise Unreadable("The file is damaged, or is not DOCX. Save it again from Word.") from None
    return document.flow.text.titled(document.flow.first_heading)


def _parts(archive: ZipFile) -> list[str]:
    """In reading order. `zipfile` never inflates a part past the size that it declares."""
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise unpacks_too_far()
    names = {
        part.filename
        for part in archive.infolist()
        if part.compress_type in (ZIP_STORED, ZIP_DEFLATED)
    }
    if not (body := sorted(filter(BODY.fullmatch, names))):
        raise Unreadable(
            "The file is an archive, but not a Word document."
            " Save a spreadsheet as CSV, and anything else as DOCX or PDF."
        )
    return [*names & {STYLES}, body[0], *sorted(filter(MARGINS.fullmatch, names))]


def _parse(archive: ZipFile, part: str, target: "_Styles | _Document") -> None:
    """Streams it: as a tree, the XML would take ten times its size."""
    parser = etree.XMLParser(target=target, resolve_entities=False)  # type: ignore[call-overload]
    with archive.open(part) as stream:
        while block := stream.read(256 * KB):
            parser.feed(block)
    parser.close()


def _local(name: str) -> str:
    """Without the namespace, of which Word has a strict and a transitional one."""
    return name.rpartition("}")[2]


def _attribute(attributes: Mapping[str, str], name: str = "val") -> str:
    return next((value for key, value in attributes.items() if _local(key) == name), "")


class _Styles:
    """A style's id is in the language of the author's Word; its name is always English."""

    def __init__(self) -> None:
        self.headings: dict[str, int] = {}
        self._style = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if _local(tag) == "style":
            self._style = _attribute(attributes, "styleId")
        elif _local(tag) == "name" and (heading := HEADING_STYLE.fullmatch(_attribute(attributes))):
            self.headings[self._style] = number(heading[1])

    def close(self) -> None:
        pass


class _Document:
    def __init__(self, headings: Mapping[str, int]) -> None:
        self.flow = Flow()
        self._headings = headings
        self._unseen = 0
        self._in_text = False
        self._heading, self._item = 0, False  # Of the open paragraph.
        self._merges: list[
            tuple[int, bool]
        ] = []  # Of each open cell: columns, and if it continues.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name, flow = _local(tag), self.flow
        self._unseen += name in UNSEEN
        if self._unseen:
            return
        match name:
            case "t":
                self._in_text = True
            case "p":
                self._close_paragraph()  # The one that holds this text box, if any.
            case "pStyle":
                self._heading = self._headings.get(_attribute(attributes), 0)
            case "numPr":
                self._item = True
            case "tbl":
                flow.open_table()
            case "tblHeader" if flow.grids:
                flow.grids[-1].table.headed = True
            case "tc" if flow.grids:
                flow.grids[-1].cell = []
                self._merges.append((1, False))
            case "gridSpan" if self._merges:
                self._merges[-1] = number(_attribute(attributes)), self._merges[-1][1]
            case "vMerge" if self._merges:
                self._merges[-1] = self._merges[-1][0], _attribute(attributes) != "restart"
            case _ if name in CHARACTERS:
                flow.write(CHARACTERS[name])

    def end(self, tag: str) -> None:
        name, flow = _local(tag), self.flow
        if self._unseen:
            self._unseen -= name in UNSEEN
            return
        match name:
            case "t":
                self._in_text = False
            case "p":
                self._close_paragraph()
            case "tc" if flow.grids:
                columns, continues = self._merges.pop()
                flow.grids[-1].close_cell(columns=columns, continues=continues)
            case "tr" if flow.grids:
                flow.grids[-1].close_row()
            case "tbl":
                flow.close_table()

    def data(self, data: str) -> None:
        if self._in_text:
            self.flow.write(data)

    def close(self) -> None:
        self._close_paragraph()

    def _close_paragraph(self) -> None:
        self.flow.close_paragraph(heading=self._heading, item=self._item)
        self._heading, self._item = 0, False
