"""Who did what to what, and when. Entries outlive erasure, so none names or quotes a guest."""

from collections.abc import Mapping

from models.tables.base import TenantRow
from tether.plumbing.db import Tx
from tether.plumbing.paging import Page

MOST_NAMES_SHOWN = 20

_MEMBER = "coalesce(name || ' (' || email || ')', email)"
_KEY = "kind || ' …' || hint"
_OWNER = "jsonb_build_object('kind', owner_kind, 'id', owner_id)"
_SUBJECT_ID = (
    "case when entry.subject ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'"
    " then entry.subject::uuid end"
)


def _of_subject(**queries: str) -> str:
    """SQL that runs the query for the first word of an entry's event, on its subject's row."""
    cases = " ".join(
        f"when '{kind}' then ({query} where id = {_SUBJECT_ID})" for kind, query in queries.items()
    )
    return f"case split_part(entry.event, '.', 1) {cases} end"


_SUBJECT_NAME = _of_subject(
    action="select tool from actions",
    crawl="select url from crawls",
    credential="select url from credentials",
    document="select title from documents",
    event="select type from events",
    key=f"select {_KEY} from keys",
    staff=f"select {_MEMBER} from staff",
    suggestion="select source from pack_suggestions",
)
_SUBJECT_OWNER = _of_subject(
    action=f"select {_OWNER} from actions", conversation=f"select {_OWNER} from conversations"
)
_ACTOR_NAME = f"""
    case when entry.actor like '%:%' then coalesce(
        (select {_MEMBER} from staff
            where tenant_id = current_tenant() and 'staff:' || user_id = entry.actor),
        (select {_KEY} from keys
            where tenant_id = current_tenant()
                and entry.actor in ('key:' || id, 'staff:key:' || id))
    ) end
"""
_RECORD = f"""
    insert into audit
        (id, tenant_id, created_at, actor, event, subject, detail, actor_name, subject_name)
    select gen_random_uuid(), current_tenant(), clock_timestamp(), entry.*,
        {_ACTOR_NAME}, {_SUBJECT_NAME}
    from (values ($1::text, $2::text, $3::text, $4::text)) entry (actor, event, subject, detail)
"""
# An entry that 0.1.0 wrote has no names of its own, and borrows those of what is still there.
_LISTED = f"""
    select id, tenant_id, created_at, actor, event, subject, detail,
        coalesce(actor_name, {_ACTOR_NAME}) as actor_name,
        coalesce(subject_name, {_SUBJECT_NAME}) as subject_name,
        {_SUBJECT_OWNER} as owner
    from audit entry where tenant_id = current_tenant()
"""


class Entry(TenantRow):
    actor: str
    actor_name: str | None
    event: str
    subject: str
    subject_name: str | None
    detail: str | None
    owner: dict[str, str] | None  # Of a conversation or an action. Never stored, so erased with it.


async def record(
    tx: Tx, actor: str, event: str, subject: object, *, detail: str | None = None
) -> None:
    """`event` reads as `key.revoked`; `actor` is `Caller.actor`, or `tether` for its own doing.

    The entry keeps the names that both have now, so record a deletion before making it.
    `detail` is kept for good: it may hold the business's words, and never a guest's.
    """
    await tx.execute(_RECORD, actor, event, str(subject), detail)


def differences(before: Mapping[str, object], after: Mapping[str, object]) -> str | None:
    """A `detail` that names what was added, removed and changed: `+ a, b; - c; ~ d`."""
    groups = {
        "+": [name for name in after if name not in before],
        "-": [name for name in before if name not in after],
        "~": [name for name in after if name in before and before[name] != after[name]],
    }
    return "; ".join(f"{sign} {_few(names)}" for sign, names in groups.items() if names) or None


def _few(names: list[str]) -> str:
    shown = ", ".join(names[:MOST_NAMES_SHOWN])
    return shown if len(names) <= MOST_NAMES_SHOWN else f"{shown}, … ({len(names)})"


async def listed(tx: Tx, page: Page) -> tuple[list[Entry], str | None]:
    return await page.of(tx, Entry, _LISTED)
