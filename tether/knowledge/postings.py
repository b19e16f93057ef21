"""The keyword index, in plain btree rows: under row-level security Postgres will not use GIN.

A library numbers its chunks, and a block is 1,024 numbers. One row lists a block's chunks that hold
a term, four bytes for each: its place in the block, its audience and the term's weight in it. So a
search reads a row per term and block, whether the chunks came from one document or from thousands,
and scores every match exactly.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from tether.knowledge import library
from tether.knowledge.terms import FULL_WEIGHT, TERM_SHIFT
from tether.plumbing.db import Tx

BLOCK = 1024
_ENTRY = np.dtype([("place", ">u2"), ("audience", "u1"), ("weight", "u1")])

# What chunks $1 to $2, all of one block, add to that block's rows.
_SHARE = f"""
    select packed >> {TERM_SHIFT} as term, ($1::bigint / {BLOCK})::int as block, string_agg(
        int4send(((number % {BLOCK} << 16) + (audience << 8) + (packed & {FULL_WEIGHT}))::int),
        '' order by number
    ) as entries
    from chunks, unnest(terms) packed
    where tenant_id = current_tenant() and number between $1 and $2
    group by 1
"""
_ADD = f"""
    insert into postings (tenant_id, term, block, entries)
    select current_tenant(), term, block, entries from ({_SHARE}) share
    on conflict (tenant_id, term, block) do update
    set entries = postings.entries || excluded.entries
"""
# Entries are sorted, so a document's lie together, just after all those with smaller numbers.
_REMOVE = f"""
    merge into postings p using ({_SHARE}) share
    on p.tenant_id = current_tenant() and p.term = share.term and p.block = share.block
    when matched and p.entries = share.entries then delete
    when matched then update set entries = overlay(p.entries placing '' from 1 + 4 * (
        select count(*)::int from generate_series(1, length(p.entries), 4) at
        where substring(p.entries from at for 4) < substring(share.entries from 1 for 4)
    ) for length(share.entries))
"""


@dataclass(frozen=True)
class Matches:
    """The chunks of one library that hold one term."""

    tenant_id: UUID
    term: int
    numbers: NDArray[np.int64]
    weights: NDArray[np.uint8]


async def add(tx: Tx, numbers: range) -> None:
    """The chunks must be the library's newest, and the library locked."""
    await _by_block(tx, _ADD, numbers)


async def remove(tx: Tx, numbers: range) -> None:
    """The chunks must still be there, and the library locked."""
    whole = range(math.ceil(numbers.start / BLOCK), numbers.stop // BLOCK)
    if not whole:
        await _by_block(tx, _REMOVE, numbers)
        return
    await _by_block(tx, _REMOVE, range(numbers.start, whole.start * BLOCK))
    await _by_block(tx, _REMOVE, range(whole.stop * BLOCK, numbers.stop))
    await tx.execute(
        "delete from postings where tenant_id = current_tenant() and block >= $1 and block < $2",
        whole.start,
        whole.stop,
    )


async def _by_block(tx: Tx, statement: str, numbers: range) -> None:
    for start in range(numbers.start - numbers.start % BLOCK, numbers.stop, BLOCK):
        await tx.execute(statement, max(start, numbers.start), min(start + BLOCK, numbers.stop) - 1)


async def find(tx: Tx, terms: Collection[int], audience: int) -> list[Matches]:
    """The matches that an audience may read, in the tenant's library and the global one."""
    rows = await tx.records(
        f"""
        select tenant_id, term, array_agg(block) as blocks,
            array_agg(length(entries) / 4) as counts, string_agg(entries, '') as entries
        from postings where tenant_id = {library.IN_REACH} and term = any($1) group by 1, 2
        """,
        list(terms),
    )
    found = []
    for tenant_id, term, blocks, counts, packed in rows:
        entries = np.frombuffer(packed, _ENTRY)
        numbers = np.repeat(np.array(blocks) * BLOCK, counts) + entries["place"]
        if (allowed := entries["audience"] & audience > 0).any():
            found.append(Matches(tenant_id, term, numbers[allowed], entries["weight"][allowed]))
    return found
