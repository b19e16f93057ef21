"""Builds and runs a worker. Any number may serve one task queue."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from temporalio.client import Client
from temporalio.worker import Worker
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from activities.account import AccountStep
from activities.chat import ChatActivities
from activities.execute import ExecuteStep
from activities.gate import GateStep
from activities.ground import GroundStep
from activities.indexing import IndexingActivities
from activities.loop import LoopStep
from activities.prepare import PrepareStep
from activities.preview import PreviewActivities
from activities.route import RouteStep
from activities.supervision import Supervision
from tether.actions.approvals import Approvals
from tether.channels.accounts import Accounts
from tether.channels.polling import Poller
from tether.channels.receiving import Receiver
from tether.channels.sending import Sender
from tether.events.delivery import deliver_forever
from tether.plumbing import metrics
from tether.plumbing.presence import Presence, open_presence
from tether.plumbing.tasks import Detached, in_background
from tether.services import Services
from tether.turns.drafts import Drafts
from tether.turns.ground import Grounder
from tether.turns.loop.leases import Leases
from tether.turns.loop.model import Model
from tether.turns.loop.own_calls import OwnCalls
from tether.turns.loop.proposals import Proposals
from tether.turns.loop.tools import Tools
from tether.turns.reading import Reader
from tether.turns.scratch import OpenTurns
from workflows import chat, rescue
from workflows.action import ActionWorkflow
from workflows.indexing import Indexing
from workflows.ping import PingWorkflow
from workflows.preview import Preview
from workflows.reconcile import ReconcileStep, ReconcileWorkflow
from workflows.schedule import look_forever, schedule
from workflows.turn import TurnWorkflow

WORKFLOWS = [
    TurnWorkflow,
    ActionWorkflow,
    chat.ChatWorkflow,
    Indexing,
    Preview,
    ReconcileWorkflow,
    PingWorkflow,
]
# A workflow task times out a few seconds after a worker takes it. So a worker takes only as many
# as it can finish in that time, and a burst waits in Temporal's queue, where tenants take turns.
WORKFLOW_TASKS_AT_ONCE = 64
# A task that finds no poller waiting is written to Temporal's database and read back.
WORKFLOW_POLLERS = 16
# The sandbox would otherwise import these again for every run.
SANDBOX = SandboxedWorkflowRunner(
    restrictions=SandboxRestrictions.default.with_passthrough_modules(
        "activities", "models", "tether", "workflows.client"
    )
)


def _activities(
    services: Services, temporal: Client, presence: Presence, detached: Detached
) -> list[Callable[..., Any]]:
    db, settings, metered = services.db, services.settings, services.metered
    turns, dispatcher = OpenTurns(db, services.profiles), services.dispatcher
    leases = Leases(db, turns, presence)
    model = Model(turns, leases, metered, Drafts(db), detached)

    route = RouteStep(db, turns, Reader(db, turns, leases, metered, detached, settings), settings)
    gate = GateStep(db, turns, metered, settings)
    ground = GroundStep(turns, Grounder(db, services.retriever, dispatcher, settings))
    own_calls, proposals = OwnCalls(db, services.retriever), Proposals(db, dispatcher)
    loop = LoopStep(db, turns, model, Tools(turns, dispatcher, own_calls, proposals, settings))
    account = AccountStep(db, turns, metered, detached, settings)
    execute = ExecuteStep(db, dispatcher, detached, settings)
    indexing = IndexingActivities(db, metered, settings)
    preview = PreviewActivities(db, services.http, temporal, settings)
    accounts = Accounts(services.http, settings)
    chats = ChatActivities(
        Receiver(db, accounts, Approvals(db, dispatcher, services.profiles)),
        Sender(db, accounts, services.profiles, presence, detached),
    )
    return [
        route.route,
        route.read_attachment,
        gate.gate,
        ground.ground,
        loop.call_model,
        loop.call_tool,
        loop.give_up_on_tool,
        loop.plan_direct,
        account.account,
        account.learn_preferences,
        account.abandon,
        PrepareStep(route, gate, ground).prepare,
        execute.execute_action,
        execute.continue_turn,
        chats.receive_from_chat,
        chats.send_to_chat,
        indexing.find_due_documents,
        indexing.cut_document,
        indexing.embed_document,
        indexing.publish_document,
        indexing.give_up_on_document,
        preview.crawl_site,
        preview.finish_crawl,
        preview.give_up_on_crawl,
        ReconcileStep(db, turns, temporal, settings).reconcile,
    ]


def build(services: Services, temporal: Client, presence: Presence, detached: Detached) -> Worker:
    settings = services.settings
    workflow_slots = min(WORKFLOW_TASKS_AT_ONCE, 2 * settings.worker_concurrency)
    return Worker(
        temporal,
        task_queue=settings.temporal_task_queue,
        identity=rescue.identity(presence),
        workflows=WORKFLOWS,
        activities=_activities(services, temporal, presence, detached),
        interceptors=[Supervision(services.db, services.changes, temporal)],
        workflow_runner=SANDBOX,
        max_concurrent_workflow_tasks=workflow_slots,
        max_concurrent_workflow_task_polls=min(WORKFLOW_POLLERS, workflow_slots),
        max_concurrent_activities=settings.worker_concurrency,
        # How long a dead worker's turns wait for it before any other may take them.
        sticky_queue_schedule_to_start_timeout=timedelta(seconds=3),
        max_heartbeat_throttle_interval=timedelta(seconds=1),  # `Supervision` sets the pace.
        graceful_shutdown_timeout=timedelta(seconds=settings.shutdown_grace_seconds),
    )


@asynccontextmanager
async def running(services: Services, temporal: Client) -> AsyncIterator[None]:
    """Serves until the block ends, then lets the steps in flight finish."""
    settings, detached = services.settings, Detached()
    db, changes = services.db, services.changes
    accounts, wake = Accounts(services.http, settings), partial(chat.wake, temporal, settings)
    reconciler = ReconcileStep(db, OpenTurns(db, services.profiles), temporal, settings)
    await schedule(temporal, settings)
    if address := settings.worker_metrics_address:
        metrics.serve(address)
    async with (
        in_background(deliver_forever(services.db, services.changes, services.http, settings)),
        open_presence(db.connector) as presence,
    ):
        async with (
            build(services, temporal, presence, detached),
            in_background(look_forever(reconciler)),
            in_background(rescue.rescue_forever(db, temporal, presence)),
            in_background(chat.wake_senders_forever(db, changes, temporal, settings)),
            in_background(Poller(db, changes, accounts, presence, wake).run_forever()),
        ):
            yield
        # Model calls and writes outlast the grace period: cutting one short costs money.
        await detached.finish()
