"""A chat's traffic, in order. It runs while there is any, and holds ids and pauses alone."""

import asyncio
import logging
from contextlib import aclosing, suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.common import Priority, RetryPolicy, WorkflowIDReusePolicy

with workflow.unsafe.imports_passed_through():
    from temporalio.client import Client
    from temporalio.service import RPCError

    from activities.chat import ChatActivities
    from models.contracts.action import ActionRef
    from models.contracts.channel import ChatRef, Received
    from models.contracts.turn import TurnRef
    from tether.channels import departures
    from tether.conversations.messages import DEPARTURES
    from tether.plumbing.changes import Changes
    from tether.plumbing.db import OUTAGES, Database
    from tether.plumbing.settings import Settings
    from workflows.client import HEARTBEAT_TIMEOUT, START_TIMEOUT, TASK_TIMEOUT, start, start_child

LONGEST_STEP = timedelta(hours=1)  # Each call to the platform has a time-out of its own.
UNTIL_DONE = RetryPolicy(
    initial_interval=timedelta(seconds=0.5), maximum_interval=timedelta(seconds=10)
)
LOOK_SECONDS = 3  # In case the notice of a departure was lost.

log = logging.getLogger(__name__)


@workflow.defn(name="chat")
class ChatWorkflow:
    def __init__(self) -> None:
        self._has_news = False

    @workflow.signal
    def wake(self) -> None:
        """Something has come in, or is to go out."""
        self._has_news = True

    @workflow.run
    async def run(self, chat: ChatRef) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            self._has_news = False
            pauses = [pause for pause in (await _receive(chat), await _send(chat)) if pause]
            if pauses:
                with suppress(TimeoutError):
                    await workflow.wait_condition(lambda: self._has_news, timeout=min(pauses))
            elif not self._has_news:
                return
        workflow.continue_as_new(chat)


async def _receive(chat: ChatRef) -> float | None:
    received: Received = await workflow.execute_activity_method(
        ChatActivities.receive_from_chat,
        chat,
        summary="Take what has come in",
        start_to_close_timeout=LONGEST_STEP,
        heartbeat_timeout=HEARTBEAT_TIMEOUT,
        retry_policy=UNTIL_DONE,
    )
    turns = [TurnRef(tenant_id=chat.tenant_id, turn_id=each) for each in received.turns]
    actions = [ActionRef(tenant_id=chat.tenant_id, action_id=each) for each in received.confirmed]
    await asyncio.gather(
        *(start_child("turn", turn, turn.workflow_id) for turn in turns),
        *(start_child("action", action, action.workflow_id) for action in actions),
    )
    return received.wait_seconds


async def _send(chat: ChatRef) -> float | None:
    return await workflow.execute_activity_method(
        ChatActivities.send_to_chat,
        chat,
        summary="Send what is due",
        start_to_close_timeout=LONGEST_STEP,
        heartbeat_timeout=HEARTBEAT_TIMEOUT,
        retry_policy=UNTIL_DONE,
    )


async def wake(temporal: Client, settings: Settings, chat: ChatRef) -> None:
    """Starts the chat's workflow if it is not running. After an outage the reconciler does."""
    try:
        await temporal.start_workflow(
            ChatWorkflow.run,
            chat,
            id=chat.workflow_id,
            task_queue=settings.temporal_task_queue,
            start_signal="wake",
            priority=Priority(fairness_key=str(chat.tenant_id)),
            task_timeout=TASK_TIMEOUT,
            rpc_timeout=START_TIMEOUT,
        )
    except RPCError as error:
        log.warning("Temporal did not wake %s: %s", chat.workflow_id, error.status.name)


async def wake_senders_forever(
    db: Database, changes: Changes, temporal: Client, settings: Settings
) -> None:
    """So that whoever writes a message need know nothing of channels or of Temporal."""
    async with aclosing(changes.watch(DEPARTURES, LOOK_SECONDS)) as wake_ups:
        async for _ in wake_ups:
            try:
                async with db.statement() as tx:
                    chats = await departures.notice(tx)
                await asyncio.gather(*(wake(temporal, settings, chat) for chat in chats))
            except OUTAGES:
                pass  # The next look tries again.
            except Exception:
                log.exception("Chats with something to send were not woken")


async def resume(db: Database, temporal: Client, settings: Settings) -> None:
    async with db.system() as tx:
        busy = await departures.busy_chats(tx, START_TIMEOUT)
    for chat in busy:
        await start(
            temporal,
            settings,
            ChatWorkflow.run,
            chat,
            workflow_id=chat.workflow_id,
            tenant_id=chat.tenant_id,
            reuse=WorkflowIDReusePolicy.ALLOW_DUPLICATE,
        )
