"""Web and mail addresses."""

import re
from urllib.parse import unquote

_LINK = re.compile(
    r"""(?:https?://|www\.|tel:)(?:[^\s<>"`\\()\[\]]|\([^\s<>"()]{0,200}\))+"""
    r"|(?:mailto:)?(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+",
    re.IGNORECASE,
)
_AFTER_A_LINK = ".,;:!?*_'»“”…"
_SCHEME = re.compile(r"^(?:https?://|mailto:)?(?:www\.)?")


def find(text: str) -> list[str]:
    return list(dict.fromkeys(link.rstrip(_AFTER_A_LINK) for link in _LINK.findall(text)))


def unknown(links: list[str], given: str) -> list[str]:
    text = unquote(given.replace("\\/", "/")).lower()
    return [link for link in links if not _is_in(unquote(link).lower(), text)]


def _is_in(link: str, text: str) -> bool:
    """Without its scheme, or as the page above one that is given."""
    if link.startswith("tel:"):
        return re.sub(r"\D", "", link) in re.sub(r"[ ()\-]", "", text)
    address = re.escape(_SCHEME.sub("", link).rstrip("/"))
    return bool(re.search(rf"(?<![\w-]){address}(?![\w-]|\.\w)", text))


def remove(markdown: str, links: list[str]) -> str:
    """A labelled link leaves its label, and a bare one an ellipsis."""
    for link in links:
        labelled = rf"""\[([^\]\n]*)\]\(\s*<?{re.escape(link)}>?(?:\s+["'][^\n]*?["'])?\s*\)"""
        markdown = re.sub(labelled, r"\1", markdown)

    def unless_known(found: re.Match[str]) -> str:
        link = found[0].rstrip(_AFTER_A_LINK)
        return "…" + found[0].removeprefix(link) if link in links else found[0]

    return _LINK.sub(unless_known, markdown).replace("<…>", "…") if links else markdown


def without_any(text: str) -> str:
    return _LINK.sub(" ", text)
