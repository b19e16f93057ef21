"""A passage cut at its headings, into the parts that can each answer a question alone."""

import re
from collections.abc import Iterable

from tether.knowledge.chunking import HEADING
from tether.knowledge.readers import BY_SUFFIX
from tether.knowledge.retrieval import Passage

_START = re.compile(r"^(?=#{1,6}[ \t])", re.MULTILINE)
_EXTENSION = re.compile(f"(?<=.)({'|'.join(map(re.escape, BY_SUFFIX))})$", re.IGNORECASE)


class Section(Passage, frozen=True):
    heading: str  # Or the document's title.


def of(passages: Iterable[Passage]) -> list[Section]:
    sections = {
        (passage.document_id, text): Section(
            **passage.model_dump(exclude={"text", "title"}),
            title=title,
            text=text,
            heading=heading[2].strip() if (heading := HEADING.match(text)) else title,
        )
        for passage in passages
        for title in [_EXTENSION.sub("", passage.title)]  # It may be a file's name.
        for text in map(str.strip, _START.split(passage.text))
        if HEADING.sub("", text).strip()
    }
    return list(sections.values())


def joined(chunks: Iterable[str]) -> str:
    """Neighbouring chunks as one text, without the headings that they repeat."""
    parts, heading = [], None
    for chunk in chunks:
        parts.append(chunk.removeprefix(f"{heading}\n\n") if heading else chunk)
        for marks, name in HEADING.findall(chunk):
            heading = f"{marks} {name}"
    return "\n\n".join(parts)
