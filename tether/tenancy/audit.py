"""Who did what, and when. Entries name objects by id and quote nobody."""

from models.tables.tenancy import AuditEntry
from tether.plumbing.db import Tx
from tether.plumbing.paging import Page


async def record(tx: Tx, actor: str, event: str, subject: object) -> None:
    """`event` reads as `key.revoked`; `actor` is `Caller.actor`, or `tether` for its own doing."""
    await tx.execute(
        "insert into audit (id, tenant_id, created_at, actor, event, subject)"
        " values (gen_random_uuid(), current_tenant(), clock_timestamp(), $1, $2, $3)",
        actor,
        event,
        str(subject),
    )


async def listed(tx: Tx, page: Page) -> tuple[list[AuditEntry], str | None]:
    return await page.of(tx, AuditEntry, "select * from audit where tenant_id = current_tenant()")
