"""The words of an answer that no model wrote."""

from tether.blocks import Block, LinkBlock, TextBlock, is_safe_url, parse
from tether.direct import fields
from tether.direct.planning import Ask, Quote
from tether.language.notice import Notice
from tether.tools.tool import Tool

FOUND = Notice(en="Here is what I found:", ka="აი, რა ვიპოვე:", ru="Вот что удалось найти:")
NOT_FOUND = Notice(
    en="I found nothing for that. Please check it and try again.",
    ka="ვერაფერი ვიპოვე. გთხოვთ, გადაამოწმოთ და თავიდან სცადოთ.",
    ru="Ничего не найдено. Проверьте данные и попробуйте ещё раз.",
)
UNSURE = Notice(
    en="I am not sure that I understood. Which of these would help?",
    ka="დარწმუნებული არ ვარ, რომ სწორად გავიგე. რომელი გამოგადგებათ?",
    ru="Не уверен, что правильно понял. Что из этого поможет?",
)
ABLE = Notice(
    en="I can help with these, among other things:",
    ka="შემიძლია დაგეხმაროთ, მაგალითად, ამ საკითხებში:",
    ru="Я могу помочь, например, вот с чем:",
)
MISSING = Notice(
    en="To do that, I need: {names}.",
    ka="ამისთვის მჭირდება: {names}.",
    ru="Для этого мне нужно: {names}.",
)
SOURCE = Notice(en="Source: {title}", ka="წყარო: {title}", ru="Источник: {title}")


def quoted(quote: Quote, language: str) -> list[Block]:
    first = quote.sections[0]
    source, url = SOURCE.say(language, title=first.title), first.url or ""
    cited = LinkBlock(url=url, text=source) if is_safe_url(url) else TextBlock(text=source)
    return [*parse("\n\n".join(section.text for section in quote.sections)), cited]


def asked(ask: Ask, language: str) -> list[Block]:
    names = ", ".join(map(ask.tool.labels_in(language).field, ask.missing))
    return [TextBlock(text=MISSING.say(language, names=names))]


def shown(tool: Tool, result: str, language: str) -> list[Block]:
    return fields.show(result, tool.direct or [], tool.labels_in(language))
