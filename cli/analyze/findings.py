"""What a reader finds in a file. Findings hold names and labels, never other source text."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Route:
    path: str
    description: str = ""  # The handler's name, or the operation's id and summary.
    group: str = ""  # A tag or a controller's name, which names the domain outright.
    mounted: bool = False  # On a router whose prefix may be given in another file.


@dataclass(frozen=True)
class Model:
    name: str
    fields: Sequence[str]
    group: str = ""
    stored: bool = False  # Mapped to a table or a collection.


@dataclass(frozen=True)
class Label:
    key: str
    text: str


Finding = Route | Model | Label


class Unreadable(Exception):
    """The file is left out. The message says why, and quotes nothing from it."""
