"""The choices that are offered in place of a guess, and the reply that takes one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from textwrap import shorten
from typing import Any

from tether.blocks import Choice, ChoicesBlock
from tether.knowledge.sections import Section
from tether.language.detection import detect
from tether.language.notice import Notice
from tether.language.words import words
from tether.tenancy.owners import OwnerKind
from tether.tools.labels import label
from tether.tools.tool import Tool

PERSON = Notice(en="Talk to a person", ka="ოპერატორთან დაკავშირება", ru="Позвать оператора")
LONGEST_LABEL = 80
DOCUMENTS_IN_VIEW = 12
TOOLS_IN_MENU, SECTIONS_IN_MENU = 3, 2

_NUMBER = re.compile(r"[#№(]? ?([1-9]) ?[.)]?")


def title_of(tool: Tool, language: str) -> str:
    return tool.labels_in(language).title or label(tool.name).capitalize()


def of_tool(tool: Tool, arguments: Mapping[str, Any], language: str) -> Choice:
    field = tool.labels_in(language).field
    values = [f"{field(n)} {v}" if len(arguments) > 1 else str(v) for n, v in arguments.items()]
    return _choice(": ".join(filter(None, [title_of(tool, language), ", ".join(values)])))


def of_section(section: Section) -> Choice:
    return _choice(section.heading)


def _choice(message: str) -> Choice:
    return Choice(label=shorten(message, LONGEST_LABEL, placeholder="…"), message=message)


def block(options: Iterable[Choice], owner: OwnerKind, language: str) -> list[ChoicesBlock]:
    """A guest can always choose a person."""
    person = [] if owner == "staff" else [_choice(PERSON.say(language))]
    distinct = {option.message: option for option in (*options, *person)}
    return [ChoicesBlock(options=list(distinct.values()))] if distinct else []


def menu(tools: Iterable[Tool], sections: Sequence[Section], language: str) -> list[Choice]:
    """For someone who has not said what they want: some lookups, and how some documents open."""
    reads = [tool for tool in tools if tool.kind == "read" and tool.direct is not None]
    openings = {each.document_id: each for each in in_language(sections, language)[::-1]}
    return [
        *(of_tool(tool, {}, language) for tool in reads[:TOOLS_IN_MENU]),
        *map(of_section, [*openings.values()][::-1][:SECTIONS_IN_MENU]),
    ]


def in_language(sections: Sequence[Section], language: str) -> list[Section]:
    """Where a business has documents in the reader's language, the others are likely the same."""
    own = language.removesuffix("-Latn")
    return [each for each in sections if detect(each.text[:300]) == own] or list(sections)


def taken(reply: str, offered: ChoicesBlock) -> Choice | None:
    """By its number, its label or its message."""
    number = _NUMBER.fullmatch(reply.strip())
    for place, option in enumerate(offered.options, 1):
        if (number and int(number[1]) == place) or is_same(reply, option.label, option.message):
            return option
    return None


def is_person(option: Choice) -> bool:
    return option.message in map(PERSON.say, ("en", "ka", "ka-Latn", "ru"))


def named_tool(message: str, tools: Iterable[Tool]) -> tuple[Tool, str] | None:
    """The tool whose choice the message is, and the values that follow its title."""
    for tool in tools:
        for title in {title_of(tool, language) for language in ("", *tool.labels)}:
            if tool.direct is not None and f"{message}: ".startswith(f"{title}: "):
                return tool, message.removeprefix(title).removeprefix(": ")
    return None


def is_same(text: str, *others: str) -> bool:
    return bool(said := words(text)) and any(said == words(other) for other in others)
