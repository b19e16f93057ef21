"""Cuts a long text between paragraphs if it can, and else between lines, sentences or words."""

from collections.abc import Callable

from semantic_text_splitter import TextSplitter

Measure = Callable[[str], int]


def length(text: str) -> int:
    """As messengers count it, in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def split(
    text: str, longest: int, longest_last: int | None = None, measure: Measure = length
) -> list[str]:
    """The last part may have a lower limit, since it carries the buttons."""
    parts = _split(text, longest, measure)
    return (
        parts[:-1] + _split(parts[-1], longest_last, measure) if parts and longest_last else parts
    )


def _split(text: str, longest: int, measure: Measure) -> list[str]:
    if measure(text) <= longest:
        return [text] if text.strip() else []
    parts = TextSplitter.from_callback(measure, longest).chunks(text)
    # The library can leave a part too long, which the platform would refuse.
    if len(parts) == 1 and measure(parts[0]) > longest:
        middle = text.rfind(" ", 0, len(text) // 2) + 1 or len(text) // 2
        parts = [text[:middle].strip(), text[middle:].strip()]
    return [each for part in parts for each in _split(part, longest, measure)]
