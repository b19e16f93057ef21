"""How much waits for a person."""

from pydantic import BaseModel

from tether.conversations.handoff import WITH_STAFF
from tether.inbox.desk import staff_id
from tether.plumbing.db import Tx
from tether.tenancy.callers import Caller

_OURS = (
    "tenant_id = current_tenant() and ($1::text is null or owner_kind <> 'staff' or owner_id = $1)"
)
_COUNTS = f"""
    select
        (select count(*) from conversations where {_OURS} and {WITH_STAFF})
            as conversations,
        (select count(*) from actions where {_OURS}
            and status = 'pending' and approval = 'staff' and expires_at > now()) as approvals,
        (select count(*) from actions where {_OURS} and status = 'unknown') as unknown_actions,
        (select count(*) from pack_suggestions
            where tenant_id = current_tenant() and status = 'pending') as suggestions,
        (select count(*) from webhooks
            where tenant_id = current_tenant() and failing_since is not null) as failing_webhooks,
        (select count(*) from channels
            where tenant_id = current_tenant() and failing is not null) as failing_channels,
        (select count(model_failure) from tenants where id = current_tenant()) as failing_models
"""


class Waiting(BaseModel):
    conversations: int
    approvals: int
    unknown_actions: int
    suggestions: int
    failing_webhooks: int
    failing_channels: int
    failing_models: int


async def count(tx: Tx, caller: Caller) -> Waiting:
    [record] = await tx.records(_COUNTS, staff_id(caller))
    return Waiting(**record)
