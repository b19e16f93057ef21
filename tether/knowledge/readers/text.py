"""What every reader shares: decoding, tidying and the limit on what a file may grow to."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TextIO

from tether.plumbing.settings import MB

MAX_TEXT_BYTES = 64 * MB
MAX_UNPACKED_BYTES = 100 * MB
MAX_TITLE_CHARACTERS = 200
MAX_LISTED = 12
BLOCK_CHARACTERS = 256 * 1024
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1251", "cp1252")
HIDDEN = "Text that the file hides from its readers was left out."

COLOUR_CODE = re.compile("\x1b\\[[0-9;]{0,40}m")  # Of text that was copied from a terminal.
BLANK = re.compile("[\0-\x08\x0b-\x1f\x7f-\xa0\u2007\u202f]")
INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff\ud800-\udfff]")
LIGATURE = re.compile("[\ufb00-\ufb06]")


class Unreadable(Exception):
    """`reason` names the cause and the mend, and quotes nothing from the file."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Read:
    title: str | None
    text: str
    warnings: tuple[str, ...] = ()  # What was not read, or may have been misread.


class Text:
    """Grows as UTF-8: one emoji would make every character of a `str` take four bytes."""

    def __init__(self) -> None:
        self.encoded = bytearray()
        self.title: str | None = None
        self.warnings: dict[str, None] = {}

    def warn(self, warning: str) -> None:
        self.warnings[tidy(warning)] = None

    def add(self, piece: str, end: str = "\n\n") -> None:
        for at in range(0, len(piece), BLOCK_CHARACTERS):
            self.encoded += tidy(piece[at : at + BLOCK_CHARACTERS]).encode()
        self.encoded += end.encode()
        if len(self.encoded) > MAX_TEXT_BYTES:
            raise too_much_text()

    def end_paragraph(self) -> None:
        if not self.encoded.endswith(b"\n\n"):
            self.encoded += b"\n"

    def finish(self, title: str | None) -> Self:
        self.encoded = self.encoded.strip()
        self.title = one_line([tidy(title or "")])[:MAX_TITLE_CHARACTERS] or None
        return self

    def titled(self, title: str | None) -> Read:
        self.finish(title)
        return Read(self.title, self.encoded.decode(), tuple(self.warnings))


def decode(content: bytes, encodings: Iterable[str] | None = ENCODINGS) -> TextIO:
    """The text as a stream, with every kind of line ending read as a newline.

    A page may declare any encoding, so pass None for it.
    """
    import chardet

    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=encodings, prefer_superset=True
    )
    if found["encoding"] is None:
        raise Unreadable("The file is not text in an encoding that Tether knows. Save it as UTF-8.")
    return io.TextIOWrapper(io.BytesIO(content), found["encoding"], errors="replace")


def blocks(stream: TextIO) -> Iterator[str]:
    """Whole lines, many at a time."""
    while block := stream.read(BLOCK_CHARACTERS):
        yield block + stream.readline(BLOCK_CHARACTERS)


def tidy(text: str) -> str:
    """Spelled as people type it into a search, and with nothing that Postgres refuses."""
    text = INVISIBLE.sub("", BLANK.sub(" ", COLOUR_CODE.sub("", text)))
    text = LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", text)


def one_line(parts: Iterable[str]) -> str:
    text = "".join(parts)
    if len(text) <= BLOCK_CHARACTERS:
        return " ".join(text.split())
    # As a list of words, it would take twenty times the memory.
    starts = range(0, len(text), BLOCK_CHARACTERS)
    return "".join(re.sub(r"\s+", " ", text[at : at + BLOCK_CHARACTERS]) for at in starts).strip()


def listed(names: Sequence[object]) -> str:
    """For a warning, which must stay short."""
    shown = ", ".join(str(name)[:80] for name in names[:MAX_LISTED])
    return shown + (f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else "")


def too_much_text() -> Unreadable:
    return Unreadable(
        f"The file's text is over the limit of {MAX_TEXT_BYTES // MB} MB. Split the file."
    )


def unpacks_too_far(limit: int = MAX_UNPACKED_BYTES) -> Unreadable:
    return Unreadable(f"The file unpacks to more than the limit of {limit // MB} MB. Split it.")
