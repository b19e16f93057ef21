"""Whose documents they are, and who may read them."""

from collections.abc import Iterable
from uuid import UUID

from models.tables.knowledge import Library
from tether.plumbing.db import Tx
from tether.spend import meters
from tether.tenancy import tenants
from tether.tenancy.owners import OwnerKind

# Global documents belong to a tenant without keys, whose rows every other may read and none may
# write. So they are indexed, and their embeddings booked, exactly as anyone's are.
GLOBAL = UUID(int=0)
IN_REACH = f"any(array[current_tenant(), '{GLOBAL}'])"

EVERYONE: tuple[OwnerKind, ...] = ("customer", "staff", "visitor")


def bits(audience: Iterable[str]) -> int:
    return sum(1 << place for place, kind in enumerate(EVERYONE) if kind in audience)


async def open_global(tx: Tx) -> None:
    """Makes the global tenant at its first use, in a transaction of its own."""
    await tx.execute("select pg_advisory_xact_lock(hashtext('tether global knowledge'))")
    if not await tx.value("select true from tenants where id = $1", GLOBAL):
        await tenants.create(tx, GLOBAL, tenants.NewTenant(name="Global knowledge", plan="scale"))
        await meters.install(tx)


async def lock(tx: Tx) -> Library:
    """Taken before any document's row, so that writers never wait for each other in a ring."""
    return await tx.one(
        Library,
        """
        insert into libraries (tenant_id, chunks, next_number) values (current_tenant(), 0, 0)
        on conflict (tenant_id) do update set chunks = libraries.chunks returning *
        """,
    )


async def sizes(tx: Tx) -> dict[UUID, int]:
    """How many chunks are being served by the tenant's library, and by the global one."""
    rows = await tx.records(
        f"select tenant_id, chunks from libraries where tenant_id = {IN_REACH} and chunks > 0"
    )
    return {row["tenant_id"]: row["chunks"] for row in rows}
