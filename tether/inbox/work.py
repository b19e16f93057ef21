"""What calls for one member of staff, so that their browser can tell them when there is more."""

from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from tether.conversations.handoff import WITH_STAFF
from tether.inbox.desk import staff_id
from tether.plumbing.db import Tx
from tether.tenancy.callers import Caller

LATEST_CALLS = 100

_OURS = "tenant_id = current_tenant() and (owner_kind <> 'staff' or owner_id = $1)"
_COUNTS = f"""
    select (select count(*) from conversations where {_OURS} and assignee = $1) as mine,
        (select count(*) from conversations where {_OURS} and {WITH_STAFF} and assignee is null)
            as unassigned
"""
_CALLS = f"""
    (select 'reply' as kind, id, waiting_since::text as since from conversations
        where {_OURS} and {WITH_STAFF} and waiting_since is not null
            and (assignee is null or assignee = $1)
        order by waiting_since desc limit {LATEST_CALLS})
    union all
    (select 'assigned', id, null from conversations where {_OURS} and assignee = $1
        order by updated_at desc limit {LATEST_CALLS})
    union all
    (select 'action', id, status from actions where tenant_id = current_tenant() and $2
        and (status = 'unknown' or status = 'pending' and approval = 'staff' and expires_at > now())
        order by created_at desc limit {LATEST_CALLS})
"""


class Call(BaseModel):
    key: str  # It changes when the same conversation or action calls again.
    kind: Literal["reply", "assigned", "action"]
    id: UUID


class Work(BaseModel):
    mine: int
    unassigned: int
    calls: list[Call]


async def of(tx: Tx, caller: Caller) -> Work:
    [counts] = await tx.records(_COUNTS, staff_id(caller))
    calls = await tx.records(_CALLS, staff_id(caller), caller.may("decide"))
    return Work(
        **counts,
        calls=[Call(key=f"{kind} {id} {since}", kind=kind, id=id) for kind, id, since in calls],
    )
