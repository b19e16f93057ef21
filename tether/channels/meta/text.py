"""Plain text, fitted to apps that have markup and no way to escape it."""

import re

ZERO_WIDTH_SPACE = "\u200b"
# Either a link, which must stay whole, or a mark that opens a pair such as *bold*.
_LINK_OR_OPENING = re.compile(
    r"https?://\S+|(?P<fence>```)|(?<![^\W_])(?P<mark>[*_~`])(?=\S.{0,4096}?(?P=mark)(?![^\W_]))"
)


def unformatted(text: str) -> str:
    """A mark opens nothing unless it begins a word, so an unseen character is put beside it."""

    def defused(found: re.Match[str]) -> str:
        marks = found["fence"] or found["mark"]
        return ZERO_WIDTH_SPACE.join(["", *marks, ""]) if marks else found[0]

    return _LINK_OR_OPENING.sub(defused, text)


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def shortened(label: str, most: int) -> str:
    label = " ".join(label.split())
    if units(label) <= most:
        return label
    return label.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore").rstrip() + "…"
