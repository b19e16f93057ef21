"""Cuts a long text between paragraphs if it can, and else between lines, sentences or words."""

from semantic_text_splitter import TextSplitter


def length(text: str) -> int:
    """As messengers count it, in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def split(text: str, longest: int, longest_last: int | None = None) -> list[str]:
    """The last part may have a lower limit, since it carries the buttons."""
    parts = _split(text, longest)
    return parts[:-1] + _split(parts[-1], longest_last) if parts and longest_last else parts


def _split(text: str, longest: int) -> list[str]:
    if length(text) <= longest:
        return [text] if text.strip() else []
    return TextSplitter.from_callback(length, longest).chunks(text)
