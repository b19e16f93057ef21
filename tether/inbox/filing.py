"""Keeps the inbox's index in step with what is said.

Filing is no part of a turn: the reconciler does it, and a search first files what was said since.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from uuid import UUID

from models.tables.conversations import Conversation
from tether.inbox import postings, terms
from tether.plumbing.db import Database, Tx

BATCH = 100
MESSAGES_AT_ONCE = 200  # Of one conversation.
LONGEST_RUN_SECONDS = 5  # The reconciler has other chores. Its next run takes up a backlog.

Texts = defaultdict[UUID, list[str]]

# This lock keeps a conversation from being erased, and lets its turns go on.
_UNFILED = """
    select * from conversations where tenant_id = current_tenant() and filed_number < last_number
    order by updated_at desc limit $1 for key share skip locked
"""
_SAID = """
    select id, text from unnest($1::uuid[], $2::int[], $3::int[]) due (id, after, until), lateral (
        select text from messages
        where conversation_id = due.id and number > after and number <= until
    ) said
"""
_NOTED = "select conversation_id, text from private_notes where conversation_id = any($1)"
_KNOWN = "select conversation_id, terms from conversation_terms where conversation_id = any($1)"
_KEEP = """
    insert into conversation_terms (tenant_id, conversation_id, terms)
    select current_tenant(), * from unnest($1::uuid[], $2::text[])
    on conflict (conversation_id, tenant_id) do update set terms = excluded.terms
"""
_MARK = """
    update conversations set search_number = filed.number,
        filed_number = case when filed_number = filed.after then filed.until else filed_number end
    from unnest($1::uuid[], $2::int[], $3::int[], $4::int[]) filed (id, after, until, number)
    where conversations.id = filed.id
"""


async def file_latest(db: Database, tenant_id: UUID) -> bool:
    """One batch, the most recently active first. False if there was nothing to file."""
    async with db.tenant(tenant_id) as tx:
        await postings.lock(tx)
        await tx.execute("set local enable_seqscan = off")  # A plan may date from empty tables.
        if batch := await tx.all(Conversation, _UNFILED, BATCH):
            await _file(tx, batch)
    return bool(batch)


async def file_backlog(db: Database) -> None:
    """Tenants take turns, so that one's backlog holds up no other."""
    stop = time.monotonic() + LONGEST_RUN_SECONDS
    async with db.system_by_index() as tx:
        behind: list[UUID] = await tx.value(
            "select array(select tenant_id from conversations where filed_number < last_number"
            " group by 1 order by random())"
        )
    while behind and time.monotonic() < stop:
        if await file_latest(db, tenant_id := behind.pop(0)):
            behind.append(tenant_id)


async def refile(tx: Tx, conversation_id: UUID) -> None:
    """For when anything but a new message has changed its words.

    The mark falls below zero and differs each time, so that a filing in progress cannot undo it.
    """
    query = "update conversations set filed_number = least(filed_number, 0) - 1 where id = $1"
    await tx.execute(query, conversation_id)


async def forget(tx: Tx, conversation_ids: Sequence[UUID]) -> None:
    """Takes their words out of the index now. They must be locked for update."""
    filed = await tx.records(
        "delete from conversation_terms using conversations"
        " where id = conversation_id and id = any($1) returning terms, search_number",
        conversation_ids,
    )
    if filed:
        await postings.lock(tx)
        await tx.execute("set local enable_seqscan = off")
        await postings.remove(tx, ((term, n) for known, n in filed for term in known.split()))


async def _file(tx: Tx, batch: list[Conversation]) -> None:
    ids, after = [each.id for each in batch], [each.filed_number for each in batch]
    until = [min(each.last_number, max(each.filed_number, 0) + MESSAGES_AT_ONCE) for each in batch]
    said, noted = await _texts(tx, _SAID, ids, after, until), await _texts(tx, _NOTED, ids)
    stored = await _texts(tx, _KNOWN, ids)
    known = [set(" ".join(stored[each]).split()) for each in ids]
    wanted = await asyncio.to_thread(
        lambda: [
            _terms(each, said[each.id], noted[each.id]) | (old if each.filed_number > 0 else set())
            for each, old in zip(batch, known, strict=True)
        ]
    )
    numbers = await _numbers(tx, batch)
    changes = list(zip(numbers, known, wanted, strict=True))
    await postings.remove(tx, ((term, n) for n, old, new in changes for term in old - new))
    await postings.add(tx, ((term, n) for n, old, new in changes for term in new - old))
    await tx.execute(_KEEP, ids, [" ".join(new) for new in wanted])
    await tx.execute(
        "select from conversations where id = any($1) order by id for no key update", ids
    )
    await tx.execute(_MARK, ids, after, until, numbers)


async def _texts(tx: Tx, query: str, *args: object) -> Texts:
    texts: Texts = defaultdict(list)
    for conversation_id, text in await tx.records(query, *args):
        texts[conversation_id].append(text)
    return texts


def _terms(conversation: Conversation, said: list[str], noted: list[str]) -> set[str]:
    customer_id = conversation.owner_id if conversation.owner_kind == "customer" else None
    names = filter(None, (conversation.owner_name, conversation.email, customer_id))
    private = {terms.PRIVATE + term for text in noted for term in terms.of_text(text)}
    return private.union(*map(terms.of_text, said), *map(terms.of_name, names))


async def _numbers(tx: Tx, batch: list[Conversation]) -> list[int]:
    last = await tx.value(
        "select search_number from conversations where tenant_id = current_tenant()"
        " and search_number is not null order by search_number desc limit 1"
    )
    fresh = count((last or 0) + 1)
    return [each.search_number or next(fresh) for each in batch]
