"""What Tether can safely answer with no model: a tool that opted in, or a passage to quote."""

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
from tether.turns.calls import Result
from tether.turns.grounding import Grounding
from tether.turns.understanding import Understanding
from tether.turns.work import Work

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
    work: Work, understanding: Understanding, grounding: Grounding
) -> Use | Ask | Quote | None:
    tool = work.profile.tools.get(understanding.route.pick or "")
    if tool is None or tool.direct is None:
        return quote(understanding, grounding)
    language = understanding.language.detected
    reading = read_arguments(
        tool.open_parameters,
        understanding.asked(),
        known=lambda word: work.profile.router.knows(tool.name, word, language=language),
    )
    if not reading.missing:
        return Use(tool, reading.arguments)
    # "When do couriers deliver?" suits a tool that tracks an order, but is about nobody's order.
    is_general = tool.kind == "read" and not of_question(understanding.prompt).personal
    return (is_general and quote(understanding, grounding)) or Ask(tool, reading.missing)


def quote(understanding: Understanding, grounding: Grounding) -> Quote | None:
    if not (grounding.passages and (best := grounding.passages[0]).clear):
        return None
    text = excerpt(best.title, best.text, understanding.prompt)
    return Quote(best.model_copy(update={"text": text}))


def quoted(passage: Passage, language: str) -> list[Block]:
    source = SOURCE.say(language, title=passage.title)
    url = passage.url or ""
    cited = LinkBlock(url=url, text=source) if is_safe_url(url) else TextBlock(text=source)
    return [*parse(passage.text), cited]


def asked(ask: Ask, language: str) -> list[Block]:
    names = ", ".join(map(fields.label, ask.missing))
    return [TextBlock(text=MISSING.say(language, names=names))]


def found(tool: Tool, result: Result, language: str) -> list[Block]:
    shown = fields.show(result.text, tool.direct or []) if result.status == "ok" else []
    return shown and [TextBlock(text=FOUND.say(language)), *shown]


def not_found(result: Result, language: str) -> list[Block]:
    """Nothing if the call failed, and so does not show that there is nothing."""
    is_answer = result.status == "ok" or result.http_status == 404
    return [TextBlock(text=NOT_FOUND.say(language))] if is_answer else []
