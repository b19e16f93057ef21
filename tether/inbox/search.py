"""Finding conversations by their words."""

from uuid import UUID

import numpy as np

from models.tables.conversations import Message
from tether.inbox import postings, terms
from tether.inbox.terms import Span
from tether.plumbing.db import Tx

# Up to so many matches are fetched by number. More are picked out of the list, newest first.
FEW_MATCHES = 3_000
OPENING_MESSAGES = 20
OPENING_CHARACTERS = 1_000


async def condition(
    tx: Tx, sought: list[list[Span]], place: int, *, with_notes: bool
) -> tuple[str, object]:
    """On conversations: that one has every word. With it comes its argument, for `$place`."""
    found = [await postings.find(tx, terms.or_private(w) if with_notes else w) for w in sought]
    size = min(map(len, found), default=0)
    has_all = np.all([each[:size] for each in found], axis=0) if size else np.zeros(0, bool)
    if has_all.sum() <= FEW_MATCHES:
        return f"search_number = any(${place}::int[])", np.flatnonzero(has_all).tolist()
    bits = np.packbits(has_all, bitorder="little").tobytes()
    # Past the end, and with no number, it reads bit 0, which stands for no conversation.
    bit = f"case when search_number < 8 * length(${place}::bytea) then search_number else 0 end"
    return f"get_bit(${place}::bytea, {bit}) = 1", bits


async def matching(tx: Tx, ids: list[UUID], sought: list[list[Span]]) -> dict[UUID, Message]:
    """Of each conversation, the first of its opening messages that has a word that was sought."""
    found: dict[UUID, Message] = {}
    spans = [span for word in sought for span in word]
    for message in await tx.all(
        Message,
        "select * from messages where conversation_id = any($1) and number <= $2 order by number",
        ids,
        OPENING_MESSAGES,
    ):
        if message.conversation_id not in found:
            said = terms.of_name(message.text[:OPENING_CHARACTERS])
            if any(first <= term < beyond for term in said for first, beyond in spans):
                found[message.conversation_id] = message
    return found
