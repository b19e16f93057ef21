"""Finding conversations by their words.

Under row-level security Postgres will not use a GIN index, so each conversation has one narrow
row of its terms, and a search reads the tenant's rows. Filing is no part of a turn: the reconciler
does it, and a search first files what was said since.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from models.tables.conversations import Conversation, Message
from tether.inbox import terms
from tether.plumbing.db import Database, Tx

BATCH = 100
LONGEST_RUN_SECONDS = 5  # The reconciler has other chores. Its next run takes up a backlog.
MESSAGES_AT_ONCE = 200  # Of one conversation.

_UNFILED = "from conversations where filed_number < last_number"
_FILE = f"""
    with filed as (
        insert into conversation_terms (conversation_id, tenant_id, said, noted)
        select * from unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[])
        on conflict (conversation_id, tenant_id)
        do update set said = excluded.said, noted = excluded.noted
    )
    update conversations set filed_number = least(last_number, filed_number + {MESSAGES_AT_ONCE})
    where id = any($1)
"""


def condition(sought: list[list[str]], first_place: int, *, with_notes: bool) -> str:
    """On `conversation_terms`. Its arguments are the pieces, from `$first_place` on."""
    places = iter(range(first_place, first_place + sum(map(len, sought))))
    filed = "case when noted = '' then said else said || noted end" if with_notes else "said"
    each_word = (
        " or ".join(f'strpos({filed} collate "C", ${next(places)}) > 0' for _ in pieces)
        for pieces in sought
    )
    return " and ".join(f"({any_piece})" for any_piece in each_word) or "false"


async def matching(tx: Tx, ids: list[UUID], sought: list[list[str]]) -> dict[UUID, Message]:
    """Of each conversation, the first of its opening messages that has a word that was sought."""
    found: dict[UUID, Message] = {}
    pieces = [piece for word in sought for piece in word]
    query = (
        "select * from messages where conversation_id = any($1) and number <= 20 order by number"
    )
    for message in await tx.all(Message, query, ids):
        if message.conversation_id not in found:
            filed = terms.packed(terms.of_name(message.text[:1_000]))
            if any(piece in filed for piece in pieces):
                found[message.conversation_id] = message
    return found


async def unfile(tx: Tx, conversation_id: UUID) -> None:
    """For when anything but a new message has changed its words. It is then filed afresh."""
    await tx.execute("update conversations set filed_number = 0 where id = $1", conversation_id)
    await tx.execute("delete from conversation_terms where conversation_id = $1", conversation_id)


async def file_latest(db: Database, tenant_id: UUID) -> None:
    async with db.tenant(tenant_id) as tx:
        await _file(tx, "and tenant_id = current_tenant() order by updated_at desc")


async def file_backlog(db: Database) -> None:
    stop = time.monotonic() + LONGEST_RUN_SECONDS
    while time.monotonic() < stop:
        async with db.system_by_index() as tx:
            if not await _file(tx, ""):
                return


async def _file(tx: Tx, which: str) -> bool:
    """One batch. False if there was nothing to file."""
    query = f"select * {_UNFILED} {which} limit {BATCH} for no key update skip locked"
    if not (batch := await tx.all(Conversation, query)):
        return False
    ids = [conversation.id for conversation in batch]
    known = await tx.records(
        "select conversation_id, said from conversation_terms where conversation_id = any($1)", ids
    )
    said = await tx.records(
        "select new.* from unnest($1::uuid[], $2::int[]) filed (id, number), lateral ("
        " select conversation_id, text from messages where conversation_id = filed.id"
        f" and number > filed.number and number <= filed.number + {MESSAGES_AT_ONCE}) new",
        ids,
        [conversation.filed_number for conversation in batch],
    )
    noted = await tx.records(
        "select conversation_id, text from private_notes where conversation_id = any($1)", ids
    )
    said_terms, noted_terms = await asyncio.to_thread(lambda: (_terms(said), _terms(noted)))
    for conversation_id, filed in known:
        said_terms[conversation_id].update(filed.split())
    await tx.execute(
        _FILE,
        ids,
        [conversation.tenant_id for conversation in batch],
        [terms.packed(said_terms[each.id] | _naming(each)) for each in batch],
        [terms.packed(noted_terms[each]) for each in ids],
    )
    return True


def _terms(texts: Iterable[Iterable[UUID | str]]) -> defaultdict[object, set[str]]:
    found = defaultdict[object, set[str]](set)
    for conversation_id, text in texts:
        found[conversation_id] |= terms.of_text(str(text))
    return found


def _naming(conversation: Conversation) -> set[str]:
    customer_id = conversation.owner_id if conversation.owner_kind == "customer" else None
    names = (conversation.owner_name, conversation.email, customer_id)
    return terms.of_name(" ".join(filter(None, names)))
