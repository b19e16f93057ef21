"""Web pages: all that a person would read there, footers included, without the menus."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TextIO
from urllib.parse import urljoin

from lxml import etree

from tether.knowledge.readers import css, typeset
from tether.knowledge.readers.flow import PLAIN, Flow, number
from tether.knowledge.readers.text import Read, Unreadable, blocks

MAX_DEPTH = 2_000
MAX_LINKS = 5_000
MAX_ANCESTORS = 12  # That a selector is matched against.
UNSEEN = {"script", "style", "template", "noscript", "svg", "iframe", "select", "textarea", "title"}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd"),
    *("details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form"),
    *("header", "hr", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "ul"),
    *("table", "td", "th", "tr"),
}
CONTACT_DETAIL = re.compile(r"[\d@]")
LIST_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
# Scripts reveal a whole page once it has loaded.
NEVER_HIDDEN = {"html", "body", "main"}
FOLD = re.compile(r"faq|accordion|collaps|answer|spoiler|toggle|tab-?(pane|content)", re.I)
FOLD_POINTERS = ("aria-controls", "data-target", "data-bs-target")


@dataclass
class Pointers:
    """What a page tells a crawler."""

    links: list[str] = field(default_factory=list)
    base: str = ""
    canonical: str = ""
    robots: set[str] = field(default_factory=set)


def read_html(stream: TextIO) -> Read:
    return read_page(stream)[0]


def read_page(stream: TextIO, url: str = "") -> tuple[Read, Pointers]:
    page = _Page(url)
    # With a target no tree is built, so memory follows the text and not the markup.
    parser = etree.HTMLParser(target=page, huge_tree=True, encoding="utf-8")  # type: ignore[call-overload]
    parser.feed(b" ")  # The parser objects to being given nothing.
    for block in blocks(stream):
        parser.feed(block.replace("\0", " ").replace("\ufeff", "").encode())
    parser.close()
    title = "".join(page.title).strip() or page.flow.first_heading
    return page.flow.text.titled(title), page.pointers


@dataclass(slots=True)
class _Element:
    attributes: Mapping[str, str]
    names: css.Names
    look: typeset.Look
    paragraphs_before: int
    items: int = 0  # Of a list: the number of its last item.


class _Page:
    def __init__(self, url: str) -> None:
        self.flow = Flow()
        self.pointers = Pointers()
        self.title: list[str] = []
        self._url = url
        self._path = [_Element({}, frozenset(), PLAIN, 0)]
        self._open: Counter[str] = Counter()
        self._sheet = css.Sheet()
        self._styles: list[str] = []
        self._folds: set[str] = set()  # The ids of what a button or a link unfolds.
        self._unseen = 0
        self._heading = 0
        self._marker = ""  # Of the list item whose first paragraph is still to come.
        self._link_begins = 0
        self._has_prose = False  # The open paragraph has words that are not a link's.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._path) > MAX_DEPTH:
            raise Unreadable(f"The page is nested deeper than the limit of {MAX_DEPTH:,} levels.")
        if not self._unseen:
            self._point(tag, attributes)
        element = self._element(tag, attributes)
        if not self._unseen and not element.look.hidden:
            self._enter(tag, element)
        element.paragraphs_before = self.flow.paragraphs
        self._path.append(element)
        self._open[tag] += 1
        self._unseen += tag in UNSEEN

    def end(self, tag: str) -> None:
        element = self._path.pop()
        self._unseen -= tag in UNSEEN
        if tag == "style":
            self._sheet.add("".join(self._styles))
            self._styles = []
        if not self._unseen and not element.look.hidden:
            self._leave(tag, element)
        self._open[tag] -= 1

    def data(self, data: str) -> None:
        if not self._unseen:
            self.flow.write(data, self._path[-1].look)
            self._has_prose |= not self._open["a"] and any(map(str.isalnum, data))
        elif self._open["title"] and self._unseen == 1:
            self.title.append(data)
        elif self._open["style"] and self._unseen == 1:
            self._styles.append(data)

    def close(self) -> None:
        self._close_paragraph()

    def _element(self, tag: str, attributes: Mapping[str, str]) -> _Element:
        names, outer = css.names_of(tag, attributes), self._path[-1].look
        ancestors = [each.names for each in self._path[-MAX_ANCESTORS:]]
        style = self._sheet.style(names, ancestors, attributes.get("style", ""))
        look = css.look(outer, names, attributes, style)
        is_hidden = tag not in NEVER_HIDDEN and css.is_hidden(names, attributes, style)
        if is_hidden and not self._is_folded(names, attributes):
            look = replace(look, hidden=True)
        return _Element(attributes, names, look, 0)

    def _is_folded(self, names: css.Names, attributes: Mapping[str, str]) -> bool:
        """Whether a hidden element is one that a click reveals, as the answer in a FAQ is."""
        parent, flow = self._path[-1], self.flow
        pending = "".join(flow.words[-5:]).strip()
        before = flow.paragraphs - parent.paragraphs_before + bool(pending)
        return (
            attributes.get("hidden") == "until-found"
            or attributes.get("role") in ("region", "tabpanel")
            or attributes.get("id") in self._folds
            or any(map(FOLD.search, names))
            or (before == 1 and any(map(FOLD.search, parent.names)))
            or (before > 0 and (pending or flow.last).rstrip(" +▾▼›").endswith("?"))
        )

    def _point(self, tag: str, attributes: Mapping[str, str]) -> None:
        """A crawler follows hidden links too: most menus are hidden until they are opened."""
        if attributes and len(self._folds) < MAX_LINKS:
            for name in FOLD_POINTERS:
                self._folds.update(attributes.get(name, "").replace("#", "").split())
        match tag:
            case "a" | "area" | "frame" | "iframe":
                link = attributes.get("href") or attributes.get("src")
                if link and len(self.pointers.links) < MAX_LINKS:
                    self.pointers.links.append(link)
                    if link.startswith("#"):
                        self._folds.add(link[1:])
            case "base":
                self.pointers.base = self.pointers.base or attributes.get("href", "")
            case "link" if attributes.get("rel", "").lower() == "canonical":
                self.pointers.canonical = attributes.get("href", "")
            case "meta" if attributes.get("name", "").lower() in ("robots", "tether"):
                self.pointers.robots |= {
                    *re.findall(r"[\w:-]+", attributes.get("content", "").lower())
                }

    def _enter(self, tag: str, element: _Element) -> None:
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
                in_head = "thead" in self._path[-1].names | self._path[-2].names
                flow.grids[-1].open_cell(heads=tag == "th" or in_head)
            case "a":
                self._link_begins = len(flow.words)
            case "ol":
                element.items = number(element.attributes.get("start")) - 1
            case "li" if "ol" in (parent := self._path[-1]).names:
                parent.items = number(element.attributes.get("value"), parent.items + 1)
                style = LIST_STYLES.get(parent.attributes.get("type", ""), "decimal")
                self._marker = typeset.numeral(parent.items, style) + "."

    def _leave(self, tag: str, element: _Element) -> None:
        flow, attributes = self.flow, element.attributes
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
                columns, rows = number(attributes.get("colspan")), number(attributes.get("rowspan"))
                flow.grids[-1].close_cell(columns=columns, rows=rows)
            case "li":
                self._marker = ""
            case "a" if not element.look.struck:
                self._spell_out(attributes.get("href", "").strip())

    def _spell_out(self, link: str) -> None:
        is_aside = self._heading or (self._is_in_margin and not self._has_prose)
        if typeset.CONTACT_LINK.match(link) or not (is_aside or link[:1] in ("", "#")):
            with suppress(ValueError):
                link = urljoin(urljoin(self._url, self.pointers.base), link)
                label = "".join(self.flow.words[self._link_begins :])
                self.flow.write(typeset.address(label, link))
        self._link_begins = len(self.flow.words)
        if self._is_in_margin:
            self.flow.write(" ")  # Links in a row are set apart by their style alone.

    @property
    def _is_in_margin(self) -> bool:
        return bool(self._open["nav"] or self._open["footer"])

    def _close_paragraph(self) -> None:
        flow = self.flow
        is_menu = self._is_in_margin and not (self._has_prose or self._open["address"])
        if is_menu and not any(map(CONTACT_DETAIL.search, flow.words)):
            flow.words.clear()
        before = flow.paragraphs
        marker = self._marker or ("-" if self._open["li"] else "")
        flow.close_paragraph(heading=self._heading, marker=marker)
        if flow.paragraphs > before:
            self._marker = ""
        self._has_prose, self._link_begins = False, 0
