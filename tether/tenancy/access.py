"""Word that some caller of a tenant may have lost access. Its open streams then check theirs."""

from uuid import UUID

from tether.plumbing import changes
from tether.plumbing.db import Tx


def topic(tenant_id: UUID) -> UUID:
    return changes.topic(f"access:{tenant_id}")


async def narrowed(tx: Tx, tenant_id: UUID) -> None:
    await changes.announce(tx, topic(tenant_id))
