"""Plain text and Markdown, which stay as they were written."""

import re
from typing import TextIO

from tether.knowledge.readers.text import Read, Text, blocks

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?P<fields>\w[\w-]*:.*?\n)---[ \t]*$", re.S | re.M)
TITLE_FIELD = re.compile(r"^title:(.+)", re.M | re.I)
HEADING = re.compile(r"#{1,6}[ \t](.+?)(?: #+)?$|(.+)\n={3,}", re.M)


def read_plain(stream: TextIO) -> Read:
    text, title = Text(), None
    for number, block in enumerate(blocks(stream)):
        if number == 0:
            title = _title(block.lstrip("\ufeff"))
        text.add(block, end="")
    return text.titled(title)


def _title(opening: str) -> str | None:
    if front := FRONT_MATTER.match(opening):
        if field := TITLE_FIELD.search(front["fields"]):
            return field[1].strip(" \t\"'")
        opening = opening[front.end() :]
    heading = HEADING.match(opening.lstrip())
    return (heading[1] or heading[2]) if heading else None
