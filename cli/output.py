"""What commands print. Much of it was written by a model or a stranger, so it stays text."""

import json
import re
from collections.abc import Iterable, Sequence

import typer

# What a terminal would obey, or what would reorder or break a line: all but tab and line feed.
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Control characters are spelled out as JSON spells them, so JSON keeps its meaning."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def say(text: str = "", *, colour: str | None = None, end: str = "\n") -> None:
    typer.secho(printable(text) + end, fg=colour, nl=False)


def note(text: str) -> None:
    """For the person, and not part of the result."""
    typer.secho(printable(text), dim=True, err=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        typer.secho(printable(f"Warning: {warning}"), fg="yellow", err=True)


def say_json(value: object) -> None:
    """One line for each result."""
    say(json.dumps(value, ensure_ascii=False))


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[printable(one_line(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(map(str.ljust, row, widths)).rstrip())
