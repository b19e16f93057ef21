"""Which conversation a mail belongs to, by its headers."""

import hashlib
import re
from collections.abc import Sequence

MOST_REFERENCES = 10
_ID = re.compile(r"<[!-;=?-~]{1,250}>")
# Our own ids name their thread, for mail programs that keep only the last reference.
OUR_ID = re.compile(r"<tether\.(?P<thread>[0-9a-f]{24})\.[0-9a-f]{24}@[^<>\s]{1,250}>")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def ids_in(header: str) -> list[str]:
    return [found for found in dict.fromkeys(_ID.findall(header)) if "=?" not in found]


def thread_of(ids: Sequence[str]) -> str:
    """`ids` are a mail's references and then its own, oldest first."""
    ours = next(filter(None, map(OUR_ID.fullmatch, reversed(ids))), None)
    return ours["thread"] if ours else digest(ids[0])


def references(ids: Sequence[str]) -> str:
    """For a reply: the first, which roots the thread, and the latest."""
    return " ".join([ids[0], *ids[1:][-MOST_REFERENCES:]])


def our_id(thread: str, outgoing_id: str, domain: str) -> str:
    """The same on every attempt, so that most mailboxes show a mail that was sent twice once."""
    return f"<tether.{thread}.{digest(outgoing_id)}@{domain}>"
