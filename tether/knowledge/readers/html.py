"""Web pages: all that a person would read there, footers included, without the menus."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TextIO
from urllib.parse import unquote

from lxml import etree

from tether.knowledge.readers.flow import Flow, number
from tether.knowledge.readers.text import Read, Unreadable, blocks

MAX_DEPTH = 2_000
MAX_LINKS = 5_000
UNSEEN = {"script", "style", "template", "noscript", "svg", "iframe", "select", "textarea", "title"}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd"),
    *("details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form"),
    *("header", "hr", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "ul"),
    *("table", "td", "th", "tr"),
}
CONTACT_LINK = re.compile(r"\s*(?:tel|mailto):([^?]+)", re.IGNORECASE)
CONTACT_DETAIL = re.compile(r"[\d@]")


@dataclass
class Pointers:
    """What a page tells a crawler."""

    links: list[str] = field(default_factory=list)
    base: str = ""
    canonical: str = ""
    robots: set[str] = field(default_factory=set)


def read_html(stream: TextIO) -> Read:
    return read_page(stream)[0]


def read_page(stream: TextIO) -> tuple[Read, Pointers]:
    page = _Page()
    # With a target no tree is built, so memory follows the text and not the markup.
    parser = etree.HTMLParser(target=page, huge_tree=True, encoding="utf-8")  # type: ignore[call-overload]
    parser.feed(b" ")  # The parser objects to being given nothing.
    for block in blocks(stream):
        parser.feed(block.replace("\0", " ").replace("\ufeff", "").encode())
    parser.close()
    title = "".join(page.title).strip() or page.flow.first_heading
    return page.flow.text.titled(title), page.pointers


class _Page:
    def __init__(self) -> None:
        self.flow = Flow()
        self.pointers = Pointers()
        self.title: list[str] = []
        self._path: list[Mapping[str, str]] = []  # The open elements' attributes.
        self._open: Counter[str] = Counter()
        self._unseen = 0
        self._heading = 0
        self._link_begins = 0
        self._has_prose = False  # The open paragraph has words that are not a link's.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._path) == MAX_DEPTH:
            raise Unreadable(f"The page is nested deeper than the limit of {MAX_DEPTH:,} levels.")
        if not self._unseen:
            self._enter(tag, attributes)
        self._path.append(attributes)
        self._open[tag] += 1
        self._unseen += tag in UNSEEN

    def end(self, tag: str) -> None:
        attributes = self._path.pop()
        self._unseen -= tag in UNSEEN
        if not self._unseen:
            self._leave(tag, attributes)
        self._open[tag] -= 1

    def data(self, data: str) -> None:
        if not self._unseen:
            self.flow.write(data)
            self._has_prose |= not self._open["a"] and any(map(str.isalnum, data))
        elif self._open["title"] and self._unseen == 1:
            self.title.append(data)

    def close(self) -> None:
        self._close_paragraph()

    def _enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        flow = self.flow
        if tag in BLOCKS:
            self._close_paragraph()
        self._heading = HEADINGS.get(tag, self._heading)
        match tag:
            case "br":
                flow.write(" ")
            case "table":
                flow.open_table()
            case "td" | "th" if flow.grids:
                flow.grids[-1].cell = []
            case "a" | "area" | "frame" | "iframe":
                self._link_begins = len(flow.words)
                link = attributes.get("href") or attributes.get("src")
                if link and len(self.pointers.links) < MAX_LINKS:
                    self.pointers.links.append(link)
            case "base":
                self.pointers.base = self.pointers.base or attributes.get("href", "")
            case "link" if attributes.get("rel", "").lower() == "canonical":
                self.pointers.canonical = attributes.get("href", "")
            case "meta" if attributes.get("name", "").lower() in ("robots", "tether"):
                self.pointers.robots |= {
                    *re.findall(r"[\w:-]+", attributes.get("content", "").lower())
                }

    def _leave(self, tag: str, attributes: Mapping[str, str]) -> None:
        flow = self.flow
        if tag in BLOCKS:
            self._close_paragraph()
        if tag in HEADINGS:
            self._heading = 0
        match tag:
            case "table":
                flow.close_table()
            case "tr" if flow.grids:
                flow.grids[-1].close_row()
            case "td" | "th" if flow.grids:
                grid = flow.grids[-1]
                # A `th` that only opens its row names the row.
                grid.table.headed |= bool(self._open["thead"] or (tag == "th" and grid.row))
                columns, rows = number(attributes.get("colspan")), number(attributes.get("rowspan"))
                grid.close_cell(columns=columns, rows=rows)
            case "a":
                self._spell_out(attributes.get("href", ""))

    def _spell_out(self, link: str) -> None:
        """A link that reads "Call us", or is only an icon, has the number in its address."""
        if contact := CONTACT_LINK.match(link):
            label = "".join(self.flow.words[self._link_begins :])
            detail = unquote(contact[1])
            if re.sub(r"\W", "", detail) not in re.sub(r"\W", "", label):
                self.flow.write(f" ({detail})" if label.strip() else f" {detail}")
        self._link_begins = len(self.flow.words)
        if self._is_in_margin:
            self.flow.write(" ")  # Links in a row are set apart by their style alone.

    @property
    def _is_in_margin(self) -> bool:
        return bool(self._open["nav"] or self._open["footer"])

    def _close_paragraph(self) -> None:
        words = self.flow.words
        is_menu = self._is_in_margin and not (self._has_prose or self._open["address"])
        if is_menu and not any(map(CONTACT_DETAIL.search, words)):
            words.clear()
        self.flow.close_paragraph(heading=self._heading, item=bool(self._open["li"]))
        self._has_prose, self._link_begins = False, 0
