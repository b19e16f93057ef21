"""What a conversation's last ten messages no longer show: identifiers given, and lookups made.

It holds no tool's result. The model can fetch one again, in a single round.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_core import to_json

from models.tables.base import now
from tether.claims import identifiers, links

MOST_LOOKUPS = 30
# The first ones stay, since people open with who they are and what it is about.
FIRST_IDENTIFIERS, LAST_IDENTIFIERS = 10, 20
LONGEST_ENTRY = 300


class Entry(BaseModel, frozen=True):
    kind: Literal["identifier", "lookup"]
    text: str
    at: datetime


def read(stored: Iterable[Mapping[str, Any]] | None) -> list[Entry]:
    return [Entry(**fields) for fields in stored or ()]


def extended(
    note: Sequence[Entry], said: str, lookups: Iterable[tuple[str, Mapping[str, Any]]]
) -> list[Entry]:
    """With what the owner said in this turn, and the tools that were read with their arguments."""
    given = [*identifiers.possible(links.without_any(said)), *links.find(said)]
    named = _with(note, "identifier", given)
    made = _with(note, "lookup", [f"{tool} {to_json(sent).decode()}" for tool, sent in lookups])
    return [
        *named[:FIRST_IDENTIFIERS],
        *named[FIRST_IDENTIFIERS:][-LAST_IDENTIFIERS:],
        *sorted(made, key=lambda entry: entry.at)[-MOST_LOOKUPS:],
    ]


def _with(
    note: Sequence[Entry], kind: Literal["identifier", "lookup"], new: list[str]
) -> list[Entry]:
    """An entry that comes again keeps its place, and is dated anew."""
    entries = {entry.text: entry for entry in note if entry.kind == kind}
    fitting = (text for text in new if len(text) <= LONGEST_ENTRY)
    return list(
        (entries | {text: Entry(kind=kind, text=text, at=now()) for text in fitting}).values()
    )
