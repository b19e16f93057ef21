"""What a person wrote in a mail, without the history and the signature that their program added."""

import re

from lxml import etree

LONGEST_ATTRIBUTION = 300
_WROTE = re.compile(r"wrote|писал|пишет|დაწერა|schrieb|a écrit|escribió|yazdı", re.IGNORECASE)
_DATE_OR_ADDRESS = re.compile(r"\d:\d\d|\S@\S")
_ORIGINAL = re.compile(
    r"-{2,} ?(original message|исходное сообщение|თავდაპირველი შეტყობინება) ?-{2,}", re.IGNORECASE
)
_FROM = re.compile(r"\*?(from|от|von|de|გამგზავნი|ვისგან) ?:", re.IGNORECASE)
_SENT = re.compile(r"\*?(sent|date|отправлено|дата|gesendet|envoyé|გაგზავნილია|თარიღი) ?:", re.I)
_DEVICE = re.compile(
    r"(sent from my|get outlook for|отправлено (с|из)|გაგზავნილია ჩემი) .{0,30}", re.IGNORECASE
)
_RULE = re.compile(r"[-_]{8,}")
_SIGNATURE = "-- "

_UNSEEN = {"head", "script", "style", "title"}
_BLOCKS = {"br", "p", "div", "li", "tr", "blockquote", "hr", "pre", "h1", "h2", "h3", "h4"}


def own_words(text: str, *, is_reply: bool) -> str:
    """Only a reply has history: in a first mail, what is quoted or forwarded is news."""
    lines = text.splitlines()
    kept: list[str] = []
    for number, line in enumerate(lines):
        if line == _SIGNATURE or (
            is_reply and _begins_history(line, lines[number + 1 : number + 4])
        ):
            break
        if is_reply and line.startswith(">"):
            _drop_attribution(kept)
        elif not _DEVICE.fullmatch(line.strip()):
            kept.append(line.rstrip())
    while kept and (not kept[-1] or _RULE.fullmatch(kept[-1])):
        kept.pop()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _begins_history(line: str, following: list[str]) -> bool:
    """Outlook and its like mark where the history begins, and not its lines."""
    line = line.strip()
    return bool(
        _ORIGINAL.fullmatch(line) or (_FROM.match(line) and any(map(_SENT.match, following)))
    )


def _drop_attribution(kept: list[str]) -> None:
    """Such as "On Monday, Shop wrote:", which may be folded over two lines."""
    while kept and not kept[-1]:
        kept.pop()
    if not kept or not kept[-1].endswith(":") or len(kept[-1]) > LONGEST_ATTRIBUTION:
        return
    if _WROTE.search(kept[-1]) or _DATE_OR_ADDRESS.search(kept[-1]):
        last = kept.pop()
        if kept and not re.search(r"\d:\d\d", last) and re.search(r"\d{4}.*\d:\d\d", kept[-1][:99]):
            kept.pop()


def as_text(html: str) -> str:
    """As its sender's program would have written it, with `>` before quoted lines."""
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8")  # type: ignore[call-overload]
    parser.feed(b" " + html.encode(errors="replace"))
    parser.close()
    return "\n".join(page.lines)


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._words: list[str] = []
        self._unseen = self._quoted = 0

    def start(self, tag: str, attributes: object) -> None:
        self._cross(tag, 1)

    def end(self, tag: str) -> None:
        self._cross(tag, -1)

    def data(self, data: str) -> None:
        if not self._unseen:
            self._words.append(data)

    def close(self) -> None:
        if line := " ".join("".join(self._words).split()):
            self.lines.append(f"> {line}" if self._quoted else _SIGNATURE if line == "--" else line)
        self._words.clear()

    def _cross(self, tag: str, step: int) -> None:
        if tag in _BLOCKS:
            self.close()
        elif tag in ("td", "th"):
            self._words.append(" ")
        self._unseen += step * (tag in _UNSEEN)
        self._quoted += step * (tag == "blockquote")
