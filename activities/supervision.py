"""What is done around every activity: its heartbeat, its errors, and its tenant's deletion."""

import asyncio
import logging
import time
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from temporalio import activity
from temporalio.client import Client
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.service import RPCError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from tether.plumbing import logs, metrics, traces
from tether.plumbing.changes import Changes
from tether.plumbing.db import OUTAGES, Database
from tether.plumbing.errors import TryAgain
from tether.tenancy import tenants
from tether.turns.scratch import Closed, Lost

ATTEMPTS_AT_A_FAULT = 3
BEATS_IN_A_TIMEOUT = 2
BENIGN = ApplicationErrorCategory.BENIGN

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Supervision(Interceptor):
    db: Database
    changes: Changes
    temporal: Client

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Supervised(next, self)

    async def watch(self, tenant_id: UUID | None, heartbeat_timeout: timedelta) -> None:
        """Beats for as long as the activity runs, and listens for its tenant's deletion."""
        every = heartbeat_timeout.total_seconds() / BEATS_IN_A_TIMEOUT
        async with aclosing(self.changes.watch(tenant_id or UUID(int=0), every)) as wake_ups:
            await anext(wake_ups)
            async for has_changed in wake_ups:
                activity.heartbeat()
                if has_changed:
                    await self.end_if_deleted(tenant_id)

    async def end_if_deleted(self, tenant_id: UUID | None) -> bool:
        """Terminates the activity's workflow if its tenant is gone. No step has to see to that."""
        info = activity.info()
        with suppress(*OUTAGES, RPCError):
            if tenant_id and info.workflow_id and not await tenants.exists(self.db, tenant_id):
                workflow = self.temporal.get_workflow_handle(info.workflow_id)
                await workflow.terminate(reason="Its tenant was deleted")
                return True
        return False


class _Supervised(ActivityInboundInterceptor):
    def __init__(self, next: ActivityInboundInterceptor, supervision: Supervision) -> None:
        super().__init__(next)
        self._supervision = supervision

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        info, began = activity.info(), time.monotonic()
        argument = input.args[0] if input.args else None
        tenant_id = getattr(argument, "tenant_id", None)
        logs.turn_id.set(getattr(argument, "turn_id", None))
        traces.note(
            {"tether.tenant.id": tenant_id and str(tenant_id), "tether.attempt": info.attempt}
        )
        timeout = None if info.is_local else info.heartbeat_timeout
        watching = timeout and asyncio.create_task(self._supervision.watch(tenant_id, timeout))
        try:
            return await self.next.execute_activity(input)
        except Exception as error:
            traces.note({"error.type": type(error).__name__})
            is_deleted = await self._supervision.end_if_deleted(tenant_id)
            # Without its cause, whose text the history would keep.
            raise _failure(Closed() if is_deleted else error, info) from None
        finally:
            metrics.step_seconds.labels(info.activity_type).observe(time.monotonic() - began)
            if watching:
                watching.cancel()


def _failure(error: Exception, info: activity.Info) -> ApplicationError:
    name = type(error).__name__
    if isinstance(error, ApplicationError):
        return error
    if isinstance(error, TryAgain):
        delay = timedelta(seconds=error.after) if error.after else None
        return ApplicationError(str(error), type=name, next_retry_delay=delay, category=BENIGN)
    if isinstance(error, Closed | Lost):
        return ApplicationError(name, type=name, non_retryable=True, category=BENIGN)
    log.error("%s failed", info.activity_type, exc_info=error)
    # A turn's step outwaits an outage, but a fault that repeats must not hold its conversation.
    is_hopeless = (
        info.workflow_type == "turn"
        and info.attempt >= ATTEMPTS_AT_A_FAULT
        and not isinstance(error, OUTAGES)
    )
    return ApplicationError(name, type=name, non_retryable=is_hopeless)
