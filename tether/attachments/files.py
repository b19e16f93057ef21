"""What may be attached. A file's first bytes decide what it is, and its name only for text."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from tether.attachments import photos, voice
from tether.plumbing.errors import Invalid, TooLarge
from tether.plumbing.settings import Settings

Kind = Literal["photo", "voice", "document"]

LONGEST_STEM = 100
PDF = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-")
ZIP = b"PK\x03\x04"
UTF_16 = (b"\xff\xfe", b"\xfe\xff")
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
TEXTS = {".txt": "text/plain", ".md": "text/markdown", ".csv": "text/csv"}


@dataclass(frozen=True)
class File:
    """Checked, and as it will be kept."""

    kind: Kind
    name: str
    media_type: str
    content: bytes
    width: int | None = None
    height: int | None = None
    seconds: float | None = None


def check(content: bytes, name: str, declared_type: str | None, settings: Settings) -> File:
    """Raises a Refusal. It takes CPU, so call it in a thread."""
    if len(content) > (limit := settings.max_attachment_bytes):
        raise TooLarge("too_large", f"The file is over the limit of {limit:,} bytes.")
    if not content:
        raise Invalid("unreadable_file", "The file is empty.")
    stem, suffix = _parts(name)
    if photos.SIGNATURE.match(content):
        jpeg, width, height = photos.redraw(content)
        return File("photo", f"{stem or 'photo'}.jpg", "image/jpeg", jpeg, width, height)
    if container := voice.container_of(content):
        seconds = voice.measure(content, settings.max_voice_seconds)
        name = f"{stem or 'voice'}{container.suffix}"
        return File("voice", name, container.media_type, content, seconds=seconds)
    suffix, media_type = _document_type(content, suffix, declared_type)
    return File("document", f"{stem or 'document'}{suffix}", media_type, content)


def _parts(name: str) -> tuple[str, str]:
    """Without folders, or the unseen characters that can disguise a suffix."""
    seen = "".join(each for each in name[-1000:] if unicodedata.category(each)[0] != "C")
    path = PurePosixPath(" ".join(seen.replace("\\", "/").split()))
    return path.stem[:LONGEST_STEM], path.suffix.lower()


def _document_type(content: bytes, suffix: str, declared_type: str | None) -> tuple[str, str]:
    """The suffix is always ours, so that no download is saved as a page or a program."""
    declared = (declared_type or "").partition(";")[0].strip().lower()
    if PDF.match(content):
        return ".pdf", "application/pdf"
    if content.startswith(ZIP) and (suffix == ".docx" or declared == DOCX):
        return ".docx", DOCX
    if content.startswith(UTF_16) or b"\0" not in content:
        for known, media_type in TEXTS.items():
            if suffix == known or (not suffix and declared == media_type):
                return known, media_type
    raise Invalid(
        "unsupported_file",
        "Send a photo (JPEG, PNG, WebP, GIF), a voice note (Ogg, WebM, M4A, MP3, AAC, AMR, WAV)"
        " or a document (PDF, DOCX, TXT, Markdown, CSV).",
    )
