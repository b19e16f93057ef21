"""What a Word document's body refers to: its styles, its lists and its links."""

import re
from collections.abc import Mapping
from functools import lru_cache

from tether.knowledge.readers.flow import number
from tether.knowledge.readers.text import Unreadable
from tether.knowledge.readers.typeset import Look, numeral

MAX_DEFINITIONS = 100_000
LEVELS = 9
HEADING_STYLE = re.compile(r"title|heading ([1-6])", re.IGNORECASE)
OF_A_RUN = {"rStyle", "rFonts", "b", "strike", "dstrike", "vanish", "vertAlign", "position"}
OF_A_PARAGRAPH = {"pStyle", "numId", "ilvl"}
OF_A_STYLE = {*OF_A_RUN, "name", "basedOn", "numId", "ilvl"}
OF_A_LEVEL = {"start", "startOverride", "numFmt", "lvlText", "isLgl", "pStyle", "rFonts"}
OFF = ("0", "false", "off")

Properties = dict[str, str]


def local(name: str) -> str:
    """Without the namespace, of which Word has a strict and a transitional one."""
    return name.rpartition("}")[2]


def attribute(attributes: Mapping[str, str], name: str = "val") -> str:
    return next((value for key, value in attributes.items() if local(key) == name), "")


def note(properties: Properties, name: str, attributes: Mapping[str, str]) -> None:
    if name != "rFonts":
        properties[name] = attribute(attributes)[:200]
    elif font := attribute(attributes, "asciiTheme") or attribute(attributes, "ascii"):
        properties[name] = font[:200]


def is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in OFF


class Links(dict[str, str]):
    """A part's relationships to the outside, by id."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if attributes.get("TargetMode") == "External" and len(self) < MAX_DEFINITIONS:
            self[attributes.get("Id", "")] = attributes.get("Target", "")

    def close(self) -> None:
        pass


class Definitions:
    """The parser's target for the styles and for the numbering."""

    def __init__(self) -> None:
        self._defined: dict[tuple[str, ...], Properties] = {}
        self._owner: tuple[str, ...] = ()  # The open list.
        self._open: Properties = {}
        self._wanted: set[str] = set()
        self._counts: dict[str, dict[int, int]] = {}  # By abstract list, then by level.
        self._restarted: set[tuple[str, int]] = set()
        self._default_style = ""
        self.style = lru_cache(1024)(self._style)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        match name := local(tag):
            case "docDefaults":
                self._define(("defaults",), OF_A_RUN)
            case "style":
                style = attribute(attributes, "styleId")
                self._define(("style", style), OF_A_STYLE)
                is_default = attribute(attributes, "default") in ("1", "true")
                if is_default and attribute(attributes, "type") == "paragraph":
                    self._default_style = style
            case "abstractNum" | "num":
                self._owner = name, attribute(attributes, f"{name}Id")
                self._define(self._owner, {"abstractNumId", "numStyleLink"})
            case "lvl" | "lvlOverride":
                self._define((*self._owner, attribute(attributes, "ilvl")), OF_A_LEVEL)
            case "tblStylePr" | "rPrChange" | "pPrChange":
                self._wanted = set()
            case _ if name in self._wanted:
                note(self._open, name, attributes)

    def close(self) -> None:
        pass

    def heading(self, paragraph: Properties) -> int:
        """A style's id is in the language of the author's Word; its name is always English."""
        name = self._get("style", paragraph.get("pStyle", "")).get("name", "")
        return number(found[1]) if (found := HEADING_STYLE.fullmatch(name)) else 0

    def look(self, paragraph: Properties, run: Properties) -> Look:
        styles = paragraph.get("pStyle", self._default_style), run.get("rStyle", "")
        found = self._get("defaults") | self.style(styles[0]) | self.style(styles[1]) | run
        return Look(
            font=found.get("rFonts", ""),
            bold=is_on(found, "b"),
            struck=is_on(found, "strike") or is_on(found, "dstrike"),
            hidden=is_on(found, "vanish"),
            raised=found.get("vertAlign") == "superscript" or number(found.get("position"), 0) > 5,
        )

    def count(self, paragraph: Properties) -> str:
        """Counts the paragraph in its list, and gives the number or the bullet that Word shows."""
        found = self.style(paragraph.get("pStyle", "")) | paragraph
        if (list_id := found.get("numId", "0")) == "0":
            return ""
        abstract = self._abstract(list_id)
        levels = [
            self._get("abstractNum", abstract, str(depth)) | self._get("num", list_id, str(depth))
            for depth in range(LEVELS)
        ]
        linked = (
            n for n, level in enumerate(levels) if level.get("pStyle") == found.get("pStyle", "")
        )
        depth = min(number(found.get("ilvl"), next(linked, 0)), LEVELS - 1)
        level = levels[depth]
        if level.get("numFmt", "bullet") == "bullet":
            return "-"
        counts = self._counts.setdefault(abstract, {})
        if "startOverride" in level and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts.pop(depth, None)
        counts[depth] = counts[depth] + 1 if depth in counts else _start(level)
        for deeper in range(depth + 1, LEVELS):
            counts.pop(deeper, None)

        def spell(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = "decimal" if is_on(level, "isLgl") else levels[at].get("numFmt", "")
            return (
                "" if style == "none" else numeral(counts.setdefault(at, _start(levels[at])), style)
            )

        label = re.sub("%([1-9])", spell, level.get("lvlText", ""))
        return Look(font=level.get("rFonts", "")).shown(label)

    def _abstract(self, list_id: str) -> str:
        abstract = self._get("num", list_id).get("abstractNumId", "")
        if style := self._get("abstractNum", abstract).get("numStyleLink"):
            return self._get("num", self.style(style).get("numId", "")).get("abstractNumId", "")
        return abstract

    def _style(self, name: str) -> Properties:
        found: Properties = {}
        for _ in range(20):  # Styles may be based on each other in a ring.
            if not (style := self._get("style", name)):
                break
            found, name = style | found, style.get("basedOn", "")
        return found

    def _get(self, *key: str) -> Properties:
        return self._defined.get(key, {})

    def _define(self, key: tuple[str, ...], wanted: set[str]) -> None:
        if len(self._defined) == MAX_DEFINITIONS:
            raise Unreadable(f"The file is over the limit of {MAX_DEFINITIONS:,} styles and lists.")
        self._open, self._wanted = self._defined.setdefault(key, {}), wanted


def _start(level: Properties) -> int:
    return number(level.get("startOverride") or level.get("start"))
