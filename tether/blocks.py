"""An answer as blocks of plain text. The model writes Markdown; nothing in a block is markup."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pydantic import Field

from tether.plumbing.shape import Shape

# Past these, Markdown is not worth its CPU: the answer, or its tables, stay as they were written.
MAX_MARKDOWN_CHARACTERS = 100_000
MAX_TABLE_CELLS = 20_000

_SAFE_URL = re.compile(r"(?i)^(https?://[^\s/\\?#]|mailto:[^\s]|tel:[^\s])[^\s]*$")
_LINE_BREAK = re.compile(r"(?i)<br ?/?>")


class TextBlock(Shape):
    type: Literal["text"] = "text"
    text: str


class ListBlock(Shape):
    type: Literal["list"] = "list"
    items: list[str]
    ordered: bool = False


class TableBlock(Shape):
    type: Literal["table"] = "table"
    columns: list[str]
    rows: list[list[str]]


class CodeBlock(Shape):
    type: Literal["code"] = "code"
    code: str
    language: str | None = None


class LinkBlock(Shape):
    type: Literal["link"] = "link"
    url: str = Field(pattern=_SAFE_URL.pattern)
    text: str


class Choice(Shape):
    label: str
    message: str  # What choosing it sends.


class ChoicesBlock(Shape):
    type: Literal["choices"] = "choices"
    options: list[Choice]


class Detail(Shape):
    label: str
    value: str


class ActionBlock(Shape):
    """A staged write. Tether builds it; nothing that a model writes can become one."""

    type: Literal["action"] = "action"
    id: UUID
    number: int | None = Field(default=None, exclude_if=lambda value: value is None)
    tool: str
    summary: str
    title: str | None = Field(default=None, exclude_if=lambda value: value is None)
    details: list[Detail] | None = Field(default=None, exclude_if=lambda value: value is None)
    arguments: dict[str, Any]
    status: str
    approval: Literal["owner", "staff"]
    expires_at: datetime


Block = Annotated[
    TextBlock | ListBlock | TableBlock | CodeBlock | LinkBlock | ChoicesBlock | ActionBlock,
    Field(discriminator="type"),
]


def is_safe_url(url: str) -> bool:
    return bool(_SAFE_URL.match(url))


def parse(markdown: str) -> list[Block]:
    """Never raises. HTML stays text, images are dropped, and links follow their sentence."""
    markdown = markdown.encode(errors="ignore").decode()
    if len(markdown) > MAX_MARKDOWN_CHARACTERS:
        return _as_written(markdown)
    parser = _WITH_TABLES if _most_cells(markdown) <= MAX_TABLE_CELLS else _WITHOUT_TABLES
    parsed = parser.parse(markdown)
    if any(token.level + 1 >= parser.options.maxNesting for token in parsed):
        return _as_written(markdown)  # The parser drops what lies deeper.
    blocks: list[Block] = []
    for tokens in _top_level(parsed):
        links = _links(tokens)
        block = _block(tokens)
        is_only_a_link = len(links) == 1 and block == TextBlock(text=links[0].text)
        if block and not is_only_a_link:
            blocks.append(block)
        blocks += links
    return blocks


def _as_written(markdown: str) -> list[Block]:
    return [TextBlock(text=markdown.strip().replace("\0", ""))]


def render(blocks: Iterable[Block]) -> str:
    """The whole answer as plain text, fit for a messenger."""
    return "\n\n".join(_render(block) for block in blocks)


def _render(block: Block) -> str:
    match block:
        case TextBlock():
            return block.text
        case ListBlock():
            return _listed(block.items, 1 if block.ordered else None)
        case TableBlock():
            return "\n".join(" | ".join(row) for row in (block.columns, *block.rows) if any(row))
        case CodeBlock():
            return block.code
        case LinkBlock():
            is_bare = block.url in (block.text, f"mailto:{block.text}", f"tel:{block.text}")
            return block.text if is_bare else f"{block.text}: {block.url}"
        case ChoicesBlock():
            return _listed([option.label for option in block.options], 1)
        case ActionBlock():
            return f"{block.number}. {block.summary}" if block.number else block.summary


def _listed(items: list[str], start: int | None) -> str:
    return "\n".join(
        ("- " if start is None else f"{start + index}. ") + item.replace("\n", "\n  ")
        for index, item in enumerate(items)
    )


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False})
        # One long definition can be cited thousands of times, and models write links inline.
        self.enable("strikethrough").disable("reference")

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True  # An unsafe link still gives up its label. `_links` judges the URL.


_WITHOUT_TABLES = _Parser()
_WITH_TABLES = _Parser().enable("table")


def _most_cells(markdown: str) -> int:
    """Short rows are padded to the header's width, so a little text can make a huge table."""
    return sum(
        len(lines) * max(line.count("|") for line in lines)
        for lines in (re.split("[\r\n]", part) for part in markdown.split("\n\n"))
    )


def _top_level(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each outermost paragraph, list, table or code block, quoted or not."""
    group: list[Token] = []
    depth = 0
    for token in tokens:
        if token.tag != "blockquote":
            group.append(token)
            depth += token.nesting
            if depth == 0:
                yield group
                group = []


def _block(tokens: list[Token]) -> Block | None:
    first = tokens[0]
    match first.type:
        case "fence" | "code_block":
            language = next(iter(first.info.split()), None)
            code = first.content.strip("\n")
            return CodeBlock(code=code, language=language) if code.strip() else None
        case "table_open":
            return _table(tokens)
        case "bullet_list_open" | "ordered_list_open":
            return _list(tokens)
    text = "".join(_plain(token.children or []) for token in tokens)
    return TextBlock(text=text) if text else None


def _table(tokens: list[Token]) -> TableBlock:
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_LINE_BREAK.sub(" ", _plain(token.children or [])))
    return TableBlock(columns=rows[0], rows=rows[1:])


def _list(tokens: list[Token]) -> Block | None:
    first = tokens[0]
    ordered = first.type == "ordered_list_open"
    items: list[list[str]] = []
    bullet = ""
    for token in tokens:
        if token.type == "list_item_open":
            # What is nested under a numbered step stays in it, or the later steps would shift.
            if ordered and token.level > first.level + 1:
                bullet = "- "
            else:
                items.append([])
                bullet = ""
        elif line := _plain(token.children) if token.children else token.content.strip("\n"):
            items[-1].append(bullet + line)
            bullet = ""
    texts = ["\n".join(lines) for lines in items if lines]
    start = int(first.attrs.get("start", 1))
    if ordered and not texts:  # "42." is an answer, not an empty list.
        return TextBlock(text=f"{start}{first.markup}")
    if start != 1:  # A list block counts from one, and these numbers mean something.
        return TextBlock(text=_listed(texts, start))
    return ListBlock(items=texts, ordered=ordered) if texts else None


def _plain(tokens: list[Token]) -> str:
    parts = [""]
    kept: list[bool] = []
    for token in tokens:
        if token.tag in ("em", "strong"):
            # Stars that open inside a word or a number are arithmetic, as in 2*3*4.
            if token.nesting > 0:
                before = parts[-1][-1:]
                kept.append(before.isascii() and (before.isalnum() or before == ")"))
            if kept and (kept[-1] if token.nesting > 0 else kept.pop()):
                parts.append(token.markup)
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type in ("text", "code_inline") and token.content:
            parts.append(token.content)
    return "".join(parts).strip()


def _links(tokens: list[Token]) -> list[LinkBlock]:
    links: dict[str, LinkBlock] = {}
    for inline in (token.children for token in tokens if token.children):
        opened = 0
        for index, token in enumerate(inline):
            if token.type == "link_open":
                opened = index
            elif token.type == "link_close":
                url = str(inline[opened].attrs["href"])
                if url not in links and is_safe_url(url):
                    links[url] = LinkBlock(url=url, text=_plain(inline[opened:index]) or url)
    return list(links.values())
