"""The part of a page's styles that changes what its text says: hiding, striking out, raising."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import tinycss2

from tether.knowledge.readers.typeset import Look

MAX_SHEET_CHARACTERS = 1_000_000  # Of all a page's sheets together.
MAX_RULES_A_NAME = 30
PROPERTIES = {"display", "visibility", "font-family", "font-weight", "vertical-align"}
PROPERTIES |= {"text-decoration", "text-decoration-line"}
WORDS = {"ident", "string", "number", "hash", "literal", "whitespace"}
COMPOUND = re.compile(r"(?=.)[a-zA-Z0-9]*(?:[.#][\w-]+)*")

# A saved page comes without its linked sheets, so well-known class names stand for them.
HIDING = {".hidden", ".hide", ".d-none", ".is-hidden"}
SHOWN_WHEN_WIDE = re.compile(r"\.(d-(sm|md|lg|xl|xxl)-|(sm|md|lg|xl):)(?!none|hidden)")
STRIKING = re.compile(
    r"\.(.*line-through|strike(through)?|(old|was)[-_]?price|price[-_]*(old|was)|compare-at.*)"
)
RAISING = {"sup", ".sup", ".superscript", ".cents"}
STRUCK_TAGS = {"del", "s", "strike"}

Names = frozenset[str]  # An element's tag, `.classes` and `#id`.
Style = Mapping[str, str]


def names_of(tag: str, attributes: Mapping[str, str]) -> Names:
    classes = (f".{name}" for name in attributes.get("class", "").split())
    return frozenset([tag, *classes, *([f"#{attributes['id']}"] if "id" in attributes else [])])


@dataclass(frozen=True)
class _Rule:
    weight: tuple[int, int, int]  # Its ids, its classes and its place.
    compounds: list[Names]
    style: Style

    def matches(self, names: Names, ancestors: Sequence[Names]) -> bool:
        above = iter(ancestors)
        return self.compounds[-1] <= names and all(
            any(compound <= each for each in above) for compound in self.compounds[:-1]
        )


class Sheet:
    """Rules whose selectors are only tags, classes and ids. Others are passed over."""

    def __init__(self) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        self._count = 0
        self._left = MAX_SHEET_CHARACTERS

    def add(self, source: str) -> None:
        source, self._left = source[: self._left], max(0, self._left - len(source))
        for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                self._add(rule, _style(rule.content))
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                self._add_media(rule)

    def style(self, names: Names, ancestors: Sequence[Names], inline: str) -> Style:
        found = [rule for name in names if name in self._rules for rule in self._rules[name]]
        style: dict[str, str] = {}
        for rule in sorted(found, key=lambda rule: rule.weight):
            if rule.matches(names, ancestors):
                style |= rule.style
        style.pop("visibility", None)  # In a sheet, it mostly waits for an animation.
        return style | _inline(inline[:2_000]) if inline else style

    def _add_media(self, media: Any) -> None:
        """What some screen shows is not hidden."""
        if "print" not in _words(media.prelude):
            for rule in tinycss2.parse_rule_list(media.content):
                if rule.type == "qualified-rule":
                    display = _style(rule.content).get("display", "none")
                    self._add(rule, {} if display == "none" else {"display": display})

    def _add(self, rule: Any, style: Style) -> None:
        if not style or any(token.type not in WORDS for token in rule.prelude):
            return
        for selector in tinycss2.serialize(rule.prelude).split(","):
            parts = selector.replace(">", " ").split()
            if parts and all(map(COMPOUND.fullmatch, parts)):
                self._count += 1
                compounds = [frozenset(re.findall(r"[.#]?[\w-]+", part)) for part in parts]
                weight = selector.count("#"), selector.count("."), self._count
                rules = self._rules[min(compounds[-1])]
                if len(rules) < MAX_RULES_A_NAME:
                    rules.append(_Rule(weight, compounds, style))


def is_hidden(names: Names, attributes: Mapping[str, str], style: Style) -> bool:
    if "display" in style:
        hidden = style["display"] == "none"
    else:
        by_class = not HIDING.isdisjoint(names) and not any(map(SHOWN_WHEN_WIDE.match, names))
        hidden = by_class or "hidden" in attributes
    return hidden or style.get("visibility") == "hidden"


def look(outer: Look, names: Names, attributes: Mapping[str, str], style: Style) -> Look:
    decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    struck = "line-through" in decoration or not STRUCK_TAGS.isdisjoint(names)
    struck |= any(map(STRIKING.fullmatch, names))
    raised = not RAISING.isdisjoint(names) or style.get("vertical-align") == "super"
    bold = "b" in names or "strong" in names or style.get("font-weight") in ("bold", "700")
    font = (style.get("font-family") or attributes.get("face", "")).partition(",")[0]
    if not (struck or raised or bold or font):
        return outer
    return replace(
        outer,
        font=font or outer.font,
        bold=outer.bold or bold,
        struck=outer.struck or struck,
        raised=outer.raised or raised,
    )


@lru_cache(1024)
def _inline(source: str) -> dict[str, str]:
    return _style(source)


def _style(source: Any) -> dict[str, str]:
    return {
        each.lower_name: _words(each.value)
        for each in tinycss2.parse_declaration_list(source)
        if each.type == "declaration" and each.lower_name in PROPERTIES
    }


def _words(tokens: Iterable[Any]) -> str:
    """Without brackets and functions, which may be nested too deep to write out."""
    flat = (token for token in tokens if token.type in WORDS)
    return str(tinycss2.serialize(flat)).strip().lower()
