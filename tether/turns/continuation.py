"""The turn that the model asked to take once its actions had run."""

from uuid import uuid4

from models.contracts.action import ActionRef
from models.contracts.turn import TurnRef
from models.tables.turns import Turn
from tether.actions import store as actions
from tether.conversations import store as conversations
from tether.plumbing import changes
from tether.plumbing.db import Tx
from tether.tenancy import tenants

# The turn that showed this action and asked to go on, if all that it proposed has succeeded.
_DUE = """
    select * from turns where conversation_id = $1 and next_step is not null and (
        select bool_or(actions.id = $2) and bool_and(actions.status = 'succeeded')
        from json_array_elements(answer->'actions') shown
        join actions on actions.id = (shown->>'id')::uuid where shown->>'status' = 'pending'
    ) order by number desc
"""


async def open_if_due(tx: Tx, ref: ActionRef) -> TurnRef | None:
    """Stores the turn once. If its caller then fails to start it, the reconciler does."""
    if (action := await actions.get(tx, ref.action_id)) is None:
        return None
    await conversations.lock(tx, action.conversation_id)
    if not (due := await tx.all(Turn, _DUE, action.conversation_id, action.id)):
        return None
    await tx.execute("update turns set next_step = null where id = any($1)", [t.id for t in due])
    conversation = await conversations.touch(tx, action.conversation_id, numbers=1)
    if conversation.handed_off_at:
        return None
    tenant, asking = await tenants.current(tx), due[0]
    turn = Turn(
        id=uuid4(),
        tenant_id=tenant.id,
        conversation_id=conversation.id,
        number=conversation.last_number,
        deep=asking.deep,
        include_context=asking.include_context,
        evaluation=False,
        in_share=asking.in_share,
        delivery="stream" if asking.delivery == "stream" else "wait",
        idempotency_key=None,
        request_digest=None,
        catalog_version=tenant.catalog_version,
        pack_version=tenant.pack_version,
        instructions_version=tenant.instructions_version,
        step=asking.next_step,
        depth=asking.depth + 1,
    )
    await tx.insert(turn)
    await changes.announce(tx, conversation.id)
    return TurnRef(tenant_id=tenant.id, turn_id=turn.id)
