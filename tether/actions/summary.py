"""The words that a person approves: the tool's template, or else every one of the arguments."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from pydantic import BaseModel

from tether.blocks import Detail
from tether.expressions.scope import Scope, Unevaluable
from tether.expressions.syntax import PLACEHOLDER
from tether.language.translations import said
from tether.tools.labels import Labels, label
from tether.tools.tool import Tool

LONGEST_VALUE = 300

_PLAIN = re.compile(r"[\w.@/+\-]+")


class Summary(BaseModel, frozen=True):
    summary: str  # All of it in one line.
    # For a card, when the business has given the words.
    title: str | None = None
    details: list[Detail] | None = None


def summarise(tool: Tool, arguments: Mapping[str, object], scope: Scope, language: str) -> Summary:
    labels = tool.labels_in(language)
    if template := said(tool.summary, language):
        with suppress(Unevaluable):
            title = PLACEHOLDER.sub(lambda each: _filling(scope.texts(each[1]), labels), template)
            return Summary(summary=title, title=title)
    title = labels.title or label(tool.name).capitalize()
    details = [_detail(name, value, labels) for name, value in arguments.items()]
    listed = ", ".join(f"{detail.label}: {detail.value}" for detail in details)
    line = f"{title} ({listed})" if listed else title
    if labels == Labels():
        return Summary(summary=line)
    return Summary(summary=line, title=title, details=details)


def _filling(texts: list[str], labels: Labels) -> str:
    text = _visible(", ".join(map(labels.value, texts)))
    if len(text) > LONGEST_VALUE:  # Cutting it could hide what is being approved.
        raise Unevaluable
    return text


def _detail(name: str, value: object, labels: Labels) -> Detail:
    named = labels.values.get(value) if isinstance(value, str) else None
    shown = labels.field(name) if _PLAIN.fullmatch(name) else _quoted(name)
    return Detail(label=shown, value=named or _quoted(value))


def _quoted(value: object) -> str:
    """Quoted unless plain, so that no value can pose as a second argument, or hide one."""
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return _visible(json.dumps(value, ensure_ascii=False))


def _visible(text: str) -> str:
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
