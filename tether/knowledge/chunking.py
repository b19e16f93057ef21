"""Text as chunks: cut at headings, paragraphs and sentences, each knowing what it stands under."""

import re
from collections.abc import Iterator

from semantic_text_splitter import MarkdownSplitter

from tether.knowledge import terms

CHUNK_CHARACTERS = 1200
# The splitter's time and memory grow faster than its input, so it gets a window at a time.
WINDOW_CHARACTERS = 32_000

HEADING = re.compile(r"^(#{1,6})[ \t]+(\S.{0,200})$", re.MULTILINE)
_SPLITTER = MarkdownSplitter(CHUNK_CHARACTERS)

Piece = tuple[str, list[int]]  # A chunk's text and its terms.


def first_heading(text: str) -> str | None:
    heading = HEADING.match(next(_windows(text), "").lstrip())
    return heading[2] if heading else None


def pieces(title: str, text: str) -> Iterator[Piece]:
    trail: dict[int, str] = {}  # The headings in force, by level.
    waiting = ""  # Headings that the splitter parted from their text.
    for window in _windows(text):
        for chunk in _SPLITTER.chunks(window):
            if opening := HEADING.match(chunk):
                trail = _above(trail, len(opening[1]))
            above = list(trail.values())
            headings = HEADING.findall(chunk)
            for marks, heading in headings:
                trail = _above(trail, len(marks)) | {len(marks): f"{marks} {heading}"}
            if not waiting and not HEADING.sub("", chunk).strip():
                waiting = chunk
                continue
            lead = [waiting] if waiting else [] if opening else above[-1:]
            waiting = ""
            context = " ".join([title, *above, *(heading for _, heading in headings)])
            shown = "\n\n".join([*lead, chunk])
            yield shown, terms.of_chunk(shown, context)
    if waiting:
        yield waiting, terms.of_chunk(waiting, title)


def _above(trail: dict[int, str], level: int) -> dict[int, str]:
    return {higher: heading for higher, heading in trail.items() if higher < level}


def _windows(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + WINDOW_CHARACTERS
        if end < len(text):
            earliest = start + WINDOW_CHARACTERS // 2
            gaps = (text.rfind(gap, earliest, end) for gap in ("\n#", "\n\n", "\n", " "))
            end = next((gap for gap in gaps if gap > 0), end)
        yield text[start:end].replace("\r\n", "\n").replace("\ufeff", "")
        start = end
