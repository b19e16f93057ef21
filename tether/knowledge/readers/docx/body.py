"""A Word document's text, as its XML streams by."""

import re
from collections.abc import Mapping

from tether.knowledge.readers import typeset
from tether.knowledge.readers.docx.definitions import (
    OF_A_PARAGRAPH,
    OF_A_RUN,
    OFF,
    Definitions,
    Links,
    Properties,
    attribute,
    local,
    note,
)
from tether.knowledge.readers.flow import Flow, number

# Tracked removals, earlier formatting, and the copy of each text box that is kept for old readers.
UNSEEN = {"del", "moveFrom", "pPrChange", "rPrChange", "tcPrChange", "trPrChange", "Fallback"}
CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
LARGE_PICTURE = 4_000_000 * 3_000_000  # In EMU, some 11 by 8 cm: more than a logo.
UNREAD = {
    "extent": "Large pictures were not read. If they hold text, add it as text.",
    "chart": "Charts were not read.",
    "relIds": "SmartArt diagrams were not read.",
    "OLEObject": "Files embedded in the document were not read. Upload them separately.",
    "altChunk": "Files embedded in the document were not read. Upload them separately.",
}


class Body:
    """The parser's target."""

    def __init__(self, definitions: Definitions) -> None:
        self.flow = Flow()
        self.links = Links()
        self._definitions = definitions
        self._unseen = 0
        self._reading = ""  # The element whose characters are wanted.
        self._paragraph: Properties = {}
        self._outer: list[Properties] = []  # Of the paragraphs that hold the open text boxes.
        self._run: Properties = {}
        self._heads = False  # The open row is marked as a header.
        self._merges: list[Properties] = []  # Of each open cell.
        self._link, self._link_begins = "", 0
        self._field = ""  # The open field's instruction.
        self._notes: dict[tuple[str, str], str] = {}  # Each note's number, by kind and id.
        self._note = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = local(tag)
        self._unseen += name in UNSEEN
        if self._unseen:
            return
        match name:
            case "t" | "instrText":
                self._reading = name
            case "r":
                self._run = {}
            case "p":
                self._outer.append(self._paragraph)
                self._close_paragraph()  # The one that holds this text box, if any.
            case _ if name in OF_A_RUN:
                note(self._run, name, attributes)
            case _ if name in OF_A_PARAGRAPH:
                note(self._paragraph, name, attributes)
            case _ if name in CHARACTERS:
                self._write(CHARACTERS[name])
            case "extent" if _area(attributes) < LARGE_PICTURE:
                pass
            case _ if name in UNREAD:
                self.flow.text.warn(UNREAD[name])
            case _:
                self._start_in_table(name, attributes)
                self._start_reference(name, attributes)

    def end(self, tag: str) -> None:
        name, flow = local(tag), self.flow
        if self._unseen:
            self._unseen -= name in UNSEEN
            return
        match name:
            case "t" | "instrText":
                self._reading = ""
            case "p":
                self._close_paragraph()
                self._paragraph = self._outer.pop()
            case "hyperlink" | "fldSimple":
                self._close_link()
            case "tc" if flow.grids:
                merge = self._merges.pop()
                continues = merge.get("vMerge", "restart") != "restart"
                flow.grids[-1].close_cell(
                    columns=number(merge.get("gridSpan")), continues=continues
                )
            case "tr" if flow.grids:
                flow.grids[-1].close_row()
            case "tbl":
                flow.close_table()

    def data(self, data: str) -> None:
        if self._reading == "t":
            self._write(data)
        elif self._reading:
            self._field = (self._field + data)[:2_000]

    def close(self) -> None:
        self._close_paragraph()

    def _start_in_table(self, name: str, attributes: Mapping[str, str]) -> None:
        grids = self.flow.grids
        match name:
            case "tbl":
                self.flow.open_table()
            case "tr":
                self._heads = False
            case "tblHeader":
                self._heads = attribute(attributes) not in OFF
            case "gridBefore" if grids and (skipped := number(attribute(attributes), 0)):
                grids[-1].close_cell(columns=skipped)
            case "tc" if grids:
                grids[-1].open_cell(heads=self._heads)
                self._merges.append({})
            case "gridSpan" | "vMerge" if self._merges:
                note(self._merges[-1], name, attributes)

    def _start_reference(self, name: str, attributes: Mapping[str, str]) -> None:
        match name:
            case "hyperlink":
                self._open_link(self.links.get(attribute(attributes, "id"), ""))
            case "fldSimple":
                self._open_link(_linked(attribute(attributes, "instr")))
            case "fldChar":
                match attribute(attributes, "fldCharType"):
                    case "separate" if link := _linked(self._field):
                        self._open_link(link)
                    case "end":
                        self._close_link()
                self._field = ""
            case "footnoteReference" | "endnoteReference":
                key = name.removesuffix("Reference"), attribute(attributes, "id")
                mark = self._notes.setdefault(key, str(len(self._notes) + 1))
                self._run["vertAlign"] = "baseline"
                self._write(f"{typeset.UP}[{mark}]{typeset.DOWN}")
            case "footnote" | "endnote":
                self._note = self._notes.get((name, attribute(attributes, "id")), "")
            case "footnoteRef" | "endnoteRef" if self._note:
                self.flow.write(f"[{self._note}] ")

    def _write(self, text: str) -> None:
        self.flow.write(text, self._definitions.look(self._paragraph, self._run))

    def _open_link(self, link: str) -> None:
        self._link, self._link_begins = link, len(self.flow.words)

    def _close_link(self) -> None:
        if self._link and (label := "".join(self.flow.words[self._link_begins :])):
            self.flow.write(typeset.address(label, self._link))
        self._link = ""

    def _close_paragraph(self) -> None:
        paragraph, definitions = self._paragraph, self._definitions
        marker = definitions.count(paragraph) if paragraph else ""
        self.flow.close_paragraph(heading=definitions.heading(paragraph), marker=marker)
        paragraph["numId"] = "0"  # What follows a text box in it is not numbered again.
        self._paragraph, self._link_begins = {}, 0


def _linked(instruction: str) -> str:
    return found[1] if (found := LINK_FIELD.match(instruction)) else ""


def _area(attributes: Mapping[str, str]) -> int:
    across, down = (attributes.get(side, "") for side in ("cx", "cy"))
    return int(across) * int(down) if across.isdecimal() and down.isdecimal() else 0
