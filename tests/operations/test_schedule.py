"""The reconciler runs when there is work for it, and seldom otherwise."""

from dataclasses import replace
from datetime import timedelta

import pytest
from temporalio.client import ScheduleIntervalSpec, ScheduleSpec, ScheduleUpdate

from tests.databases import apart
from tests.peers.provider import DEFAULT_ANSWER
from tether.turns.scratch import OpenTurns
from workflows.reconcile import ReconcileStep
from workflows.schedule import REGARDLESS, look, schedule


@pytest.fixture(scope="module")
async def product(stack):
    async with apart(stack, burst_seconds=0) as product:
        yield product


@pytest.fixture
def reconciler(product):
    db, profiles = product.services.db, product.services.profiles
    return ReconcileStep(db, OpenTurns(db, profiles), product.temporal, product.services.settings)


@pytest.fixture
def handle(product):
    queue = product.services.settings.temporal_task_queue
    return product.temporal.get_schedule_handle(f"reconcile-{queue}")


async def triggered(handle):
    """Runs that the clock did not ask for. It asks on the hour."""
    runs = (await handle.describe()).info.recent_actions
    return sum(run.scheduled_at.timestamp() % 3600 > 0 for run in runs)


async def test_an_idle_look_tidies_and_runs_no_workflow(product, reconciler, handle):
    tenant = await product.tenant()
    async with product.services.db.system() as tx:
        await tx.execute(
            "insert into rate_windows (subject, tenant_id, ends_at, hits)"
            " values ('old', $1, now() - interval '1 s', 1)",
            tenant.id,
        )
    before = await triggered(handle)

    await look(reconciler)

    async with product.services.db.system() as tx:
        assert not await tx.records("select from rate_windows where subject = 'old'")
    assert await triggered(handle) == before


async def test_a_look_has_a_lost_start_made_unless_paused(
    product, reconciler, handle, provider, monkeypatch
):
    async def lose(*_, **__):
        pass

    tenant = await product.tenant()
    await tenant.register(tenant.tool())
    with monkeypatch.context() as outage:
        outage.setattr(product.temporal, "start_workflow", lose)
        accepted = await tenant.send_async("Where is my order 1042?")
    async with product.services.db.system() as tx:
        await tx.execute("update turns set created_at = created_at - interval '4 s'")

    await handle.pause()
    await look(reconciler)
    await handle.unpause()
    assert await triggered(handle) == 0

    await look(reconciler)
    assert (await tenant.answer(accepted))["text"] == DEFAULT_ANSWER


async def test_an_earlier_releases_schedule_is_slowed_and_stays_paused(product, stack):
    settings = stack.settings(reconcile_seconds=10)
    handle = product.temporal.get_schedule_handle(f"reconcile-{settings.temporal_task_queue}")
    await schedule(product.temporal, settings)
    await handle.pause()
    often = ScheduleSpec(intervals=[ScheduleIntervalSpec(timedelta(seconds=10))])
    await handle.update(lambda now: ScheduleUpdate(replace(now.description.schedule, spec=often)))

    await schedule(product.temporal, settings)

    now = (await handle.describe()).schedule
    assert ([each.every for each in now.spec.intervals], now.state.paused) == ([REGARDLESS], True)
