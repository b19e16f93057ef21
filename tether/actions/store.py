"""Finding actions, and moving one from status to status."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from uuid import UUID

from models.contracts.action import ActionRef
from models.tables.actions import Action, Execution
from tether.actions import notices
from tether.actions.summary import Summary
from tether.actions.views import ActionView, Status, owner_of
from tether.actions.writes import Verdict
from tether.blocks import Block, TextBlock
from tether.conversations import messages
from tether.conversations import store as conversations
from tether.events import log as events
from tether.plumbing import changes, metrics
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound
from tether.plumbing.paging import Page
from tether.staff import notices as staff
from tether.tenancy import audit
from tether.tenancy.callers import Caller

_STATUS = "case when status = 'pending' and expires_at <= now() then 'expired' else status end"


async def get(tx: Tx, action_id: UUID) -> Action | None:
    return await tx.first(Action, "select * from actions where id = $1", action_id)


async def find(tx: Tx, caller: Caller, action_id: UUID) -> Action:
    action = await get(tx, action_id)
    if action is None or not _may_see(caller, action):
        raise NotFound(
            "unknown_action", "No action of yours has this id. A visitor adds their `session_id`."
        )
    return action


def _may_see(caller: Caller, action: Action) -> bool:
    is_for_staff = action.approval == "staff" or action.status == "unknown"
    return caller.may_see(owner_of(action)) or (caller.may("oversee") and is_for_staff)


async def listed(
    tx: Tx, caller: Caller, page: Page, status: Status | None, approval: str | None
) -> tuple[list[Action], str | None]:
    """Those that `find` would give."""
    return await page.of(
        tx,
        Action,
        f"""
        select * from actions where tenant_id = current_tenant()
            and ($1::text is null or {_STATUS} = $1) and ($2::text is null or approval = $2)
            and ($1 is null or status = $1 or $1 = 'expired' and status = 'pending')  -- Indexed.
            and ((owner_kind, owner_id) = ($3, $4) or $5 and (
                $3 is null or owner_kind <> 'staff' or approval = 'staff' or status = 'unknown'
            ))
        """,
        status,
        approval,
        caller.owner and caller.owner.kind,
        caller.owner and caller.owner.id,
        caller.may("oversee"),
    )


async def of_conversation(tx: Tx, conversation_id: UUID, limit: int) -> list[Action]:
    query = "select * from actions where conversation_id = $1 order by created_at desc limit $2"
    return await tx.all(Action, query, conversation_id, limit)


async def is_behind(tx: Tx, action: Action) -> bool:
    """A conversation's actions run in the order approved, and if approved together, as staged."""
    query = (
        "select exists (select from actions where conversation_id = $1 and status = 'executing'"
        " and (decided_at, created_at) < ($2, $3))"
    )
    return bool(await tx.value(query, action.conversation_id, action.decided_at, action.created_at))


async def executing(tx: Tx, longer_than: timedelta) -> list[ActionRef]:
    records = await tx.records(
        "select tenant_id, id as action_id from actions"
        " where status = 'executing' and decided_at < now() - $1::interval",
        longer_than,
    )
    return [ActionRef(**record) for record in records]


async def overdue(tx: Tx, limit: int) -> list[Action]:
    query = "select * from actions where status = 'pending' and expires_at <= now() limit $1"
    return await tx.all(Action, query, limit)


async def executions(tx: Tx, action_id: UUID) -> list[Execution]:
    query = "select * from executions where action_id = $1 order by number"
    return await tx.all(Execution, query, action_id)


async def move(
    tx: Tx, action: Action, sources: Collection[Status], status: Status, actor: str
) -> Action | None:
    """One conditional UPDATE decides. None if the action is in none of the source statuses."""
    await conversations.touch(tx, action.conversation_id)
    moved = await tx.first(
        Action,
        f"""
        update actions set status = $3,
            decided_by = coalesce(decided_by, case when $5 then $4 end),
            decided_at = coalesce(decided_at, case when $5 then now() end),
            finished_at = case when $3 <> 'executing' then now() end
        where id = $1 and {_STATUS} = any($2) and status <> $3 returning *
        """,
        action.id,
        list(sources),
        status,
        actor,
        status in ("executing", "rejected"),
    )
    if moved is None:
        return None
    event = "confirmed" if status == "executing" else status
    await audit.record(tx, actor, f"action.{event}", action.id)
    if status != "executing":
        await publish(tx, "action.finished", moved)
    if status == "unknown":
        await staff.outcome_unknown(
            tx, conversation_id=action.conversation_id, action_id=action.id, summary=action.summary
        )
    await changes.announce(tx, action.conversation_id)
    metrics.actions.labels(status).inc()
    return moved


async def deny(tx: Tx, action: Action, verdict: Verdict) -> Action:
    """Takes a pending action, under its conversation's lock, as do the next two."""
    query = "update actions set rule = $2, reason = $3 where id = $1"
    await tx.execute(query, action.id, verdict.rule, verdict.reason)
    await audit.record(tx, "tether", "action.denied", action.id, detail=verdict.rule)
    return await move(tx, action, ["pending"], "rejected", "tether") or action


async def refer(tx: Tx, action: Action, verdict: Verdict) -> Action:
    """From its owner to staff."""
    referred = await _change(tx, action, "approval = 'staff', rule = $2", verdict.rule)
    await ask_staff(tx, referred)
    return referred


async def reword(tx: Tx, action: Action, words: Summary) -> Action:
    columns = "summary = $2, title = $3, details = $4"
    return await _change(tx, action, columns, words.summary, words.title, words.details)


async def _change(tx: Tx, action: Action, columns: str, *values: object) -> Action:
    query = f"update actions set {columns} where id = $1 returning *"
    changed = await tx.one(Action, query, action.id, *values)
    await publish(tx, "action.changed", changed)
    await changes.announce(tx, action.conversation_id)
    return changed


async def ask_staff(tx: Tx, action: Action) -> None:
    if action.rule:
        await audit.record(tx, "tether", "action.referred", action.id, detail=action.rule)
    await staff.approval_needed(
        tx, conversation_id=action.conversation_id, action_id=action.id, summary=action.summary
    )


async def publish(tx: Tx, event: events.EventType, action: Action) -> None:
    data = ActionView.of(action, for_staff=True).model_dump()
    await events.record(tx, event, data, conversation_id=action.conversation_id)


async def report(
    tx: Tx, action: Action, details: Sequence[Block] = (), obstacle: str | None = None
) -> None:
    """Tells the conversation what became of the action."""
    conversation = await conversations.touch(tx, action.conversation_id)
    text = notices.state(ActionView.of(action), conversation.reply_language, obstacle)
    await messages.post(tx, conversation.id, "event", [TextBlock(text=text), *details])
