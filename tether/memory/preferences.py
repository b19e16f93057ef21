"""Small, stable facts about how one person wants to be answered: a row for each owner and key."""

from collections.abc import Iterable

from models.tables.preferences import Preference
from tether.language.requests import REPLY_LANGUAGE
from tether.memory.preference_patterns import Found
from tether.plumbing.db import Tx
from tether.tenancy.owners import Owner

MAX_PER_OWNER = 20

_OWNED = "from preferences where tenant_id = current_tenant() and owner_kind = $1 and owner_id = $2"


async def remember(tx: Tx, owner: Owner, found: Iterable[Found], *, threshold: float) -> None:
    """Overwrites by key. Past the cap the stalest go, but never the reply language."""
    sure = [preference for preference in found if preference.confidence >= threshold]
    if not sure:
        return
    await _lock(tx, owner)
    await tx.execute_many(
        "insert into preferences"
        " (tenant_id, owner_kind, owner_id, key, value, confidence, updated_at)"
        " values (current_tenant(), $1, $2, $3, $4, $5, clock_timestamp())"
        " on conflict (tenant_id, owner_kind, owner_id, key) do update set value = excluded.value,"
        " confidence = excluded.confidence, updated_at = excluded.updated_at",
        [(owner.kind, owner.id, each.key, each.value, each.confidence) for each in sure],
    )
    await tx.execute(
        f"delete {_OWNED} and key in"
        f" (select key {_OWNED} order by key = $3 desc, updated_at desc offset $4)",
        owner.kind,
        owner.id,
        REPLY_LANGUAGE,
        MAX_PER_OWNER,
    )


async def recall(tx: Tx, owner: Owner, *, threshold: float) -> dict[str, str]:
    """In order of key, so that the prompt stays the same for the provider's cache."""
    query = f"select key, value {_OWNED} and confidence >= $3 order by key"
    return {r["key"]: r["value"] for r in await tx.records(query, owner.kind, owner.id, threshold)}


async def listed(tx: Tx, owner: Owner) -> list[Preference]:
    return await tx.all(Preference, f"select * {_OWNED} order by key", owner.kind, owner.id)


async def forget(tx: Tx, owner: Owner, key: str | None = None) -> int:
    """One preference, or without a key all of the owner's. Gives the number that went."""
    await _lock(tx, owner)
    query = f"delete {_OWNED} and key = coalesce($3, key) returning key"
    return len(await tx.records(query, owner.kind, owner.id, key))


async def _lock(tx: Tx, owner: Owner) -> None:
    """One writer for an owner at a time, or two could pass the cap or deadlock on its rows."""
    await tx.execute(
        "select pg_advisory_xact_lock(hashtextextended(current_tenant() || $1::text, 0))",
        f"preferences:{owner}",
    )
