"""The inbox's index of terms, in plain btree rows: under row-level security GIN goes unused.

A tenant numbers its conversations, and one row lists those of a block of numbers that have a term.
So a search reads a row for each term and block, however common the term is.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tether.inbox.terms import Span
from tether.plumbing.db import Tx

BLOCK = 4096

Entry = tuple[str, int]  # A term, and the number of a conversation that has it.

_SHARE = """
    select term, block, numbers::int[]
    from unnest($1::text[], $2::int[], $3::text[]) given (term, block, numbers)
"""
_ADD = f"""
    insert into term_postings as known (tenant_id, term, block, numbers)
    select current_tenant(), * from ({_SHARE}) share
    on conflict (tenant_id, term, block) do update set numbers = known.numbers || excluded.numbers
"""
_REMOVE = f"""
    merge into term_postings known using ({_SHARE}) share
    on known.tenant_id = current_tenant() and known.term = share.term and known.block = share.block
    when matched and known.numbers <@ share.numbers then delete
    when matched then update set numbers = array(
        select number from unnest(known.numbers) number where number <> all(share.numbers)
    )
"""
_FIND = """
    select numbers from unnest($1::text[], $2::text[]) span (first, beyond), lateral (
        select numbers from term_postings
        where tenant_id = current_tenant() and term >= first and term < beyond
        offset 0 -- Or the planner may read all of a tenant's terms and compare each.
    ) found
"""


async def lock(tx: Tx) -> None:
    """One writer at a time for each tenant, or two would deadlock over the words they share."""
    await tx.execute(
        "select pg_advisory_xact_lock(hashtextextended('terms' || current_tenant(), 0))"
    )


async def add(tx: Tx, entries: Iterable[Entry]) -> None:
    await _write(tx, _ADD, entries)


async def remove(tx: Tx, entries: Iterable[Entry]) -> None:
    await _write(tx, _REMOVE, entries)


async def _write(tx: Tx, statement: str, entries: Iterable[Entry]) -> None:
    rows = defaultdict[tuple[str, int], list[str]](list)
    for term, number in entries:
        rows[term, number // BLOCK].append(str(number))
    if rows:
        listed = [f"{{{','.join(numbers)}}}" for numbers in rows.values()]
        await tx.execute(statement, *zip(*rows, strict=True), listed)


async def find(tx: Tx, spans: Iterable[Span]) -> NDArray[np.bool_]:
    """For each number up to the greatest found, whether it has a term in any of the spans."""
    rows = await tx.records(_FIND, *zip(*spans, strict=True))
    numbers = np.fromiter(chain.from_iterable(numbers for (numbers,) in rows), np.int64)
    return np.bincount(numbers) > 0
