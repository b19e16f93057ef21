"""What Tether can safely answer with no model: a tool that opted in, or a passage to quote."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tether.blocks import Block, LinkBlock, TextBlock, is_safe_url, parse
from tether.direct import fields
from tether.direct.arguments import read_arguments
from tether.knowledge.chunking import excerpt
from tether.knowledge.retrieval import Passage
from tether.knowledge.terms import of_question
from tether.language.notice import Notice
from tether.tools.tool import Tool

FOUND = Notice(en="Here is what I found:", ka="აი, რა ვიპოვე:", ru="Вот что удалось найти:")
NOT_FOUND = Notice(
    en="I found nothing for that. Please check it and try again.",
    ka="ვერაფერი ვიპოვე. გთხოვთ, გადაამოწმოთ და თავიდან სცადოთ.",
    ru="Ничего не найдено. Проверьте данные и попробуйте ещё раз.",
)
MISSING = Notice(
    en="To do that, I need: {names}.",
    ka="ამისთვის მჭირდება: {names}.",
    ru="Для этого мне нужно: {names}.",
)
SOURCE = Notice(en="Source: {title}", ka="წყარო: {title}", ru="Источник: {title}")


@dataclass(frozen=True)
class Use:
    tool: Tool
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Ask:
    tool: Tool
    missing: list[str]


@dataclass(frozen=True)
class Quote:
    passage: Passage


def plan(
    tool: Tool, asked: Sequence[str], passages: Sequence[Passage], known: Callable[[str], bool]
) -> Use | Ask | Quote:
    """`asked` is what the owner said, newest first. `known` tells the tool's words from values."""
    reading = read_arguments(tool.open_parameters, asked, known=known)
    if not reading.missing:
        return Use(tool, reading.arguments)
    # "When do couriers deliver?" suits a tool that tracks an order, but is about nobody's order.
    is_general = tool.kind == "read" and not of_question(asked[0]).personal
    return (is_general and quote(asked[0], passages)) or Ask(tool, reading.missing)


def quote(prompt: str, passages: Sequence[Passage]) -> Quote | None:
    if not (passages and (best := passages[0]).clear):
        return None
    return Quote(best.model_copy(update={"text": excerpt(best.title, best.text, prompt)}))


def quoted(passage: Passage, language: str) -> list[Block]:
    source = SOURCE.say(language, title=passage.title)
    url = passage.url or ""
    cited = LinkBlock(url=url, text=source) if is_safe_url(url) else TextBlock(text=source)
    return [*parse(passage.text), cited]


def asked(ask: Ask, language: str) -> list[Block]:
    names = ", ".join(map(ask.tool.labels_in(language).field, ask.missing))
    return [TextBlock(text=MISSING.say(language, names=names))]


def found(tool: Tool, result: str, language: str) -> list[Block]:
    shown = fields.show(result, tool.direct or [], tool.labels_in(language))
    return shown and [TextBlock(text=FOUND.say(language)), *shown]
