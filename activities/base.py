"""What every activity shares: its clients, its heartbeat and the rule that errors say nothing."""

import asyncio
import logging
import time
from contextlib import nullcontext
from datetime import timedelta
from typing import Any

from temporalio import activity
from temporalio.client import Client
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from activities.admission import Admission
from tether import logs, metrics
from tether.db import OUTAGES
from tether.errors import TryAgain
from tether.services import Services
from tether.turns.work import Closed, Lost

ATTEMPTS_AT_A_FAULT = 3
BENIGN = ApplicationErrorCategory.BENIGN

log = logging.getLogger(__name__)


class Activities:
    def __init__(self, services: Services, temporal: Client) -> None:
        self.services = services
        self.settings = services.settings
        self.db = services.db
        self.temporal = temporal


class Supervision(Interceptor):
    def __init__(self, admission: Admission) -> None:
        self._admission = admission

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Supervised(next, self._admission)


class _Supervised(ActivityInboundInterceptor):
    def __init__(self, next: ActivityInboundInterceptor, admission: Admission) -> None:
        super().__init__(next)
        self._admission = admission

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        info, began = activity.info(), time.monotonic()
        if input.args:
            logs.turn_id.set(getattr(input.args[0], "turn_id", None))
        every = None if info.is_local else info.heartbeat_timeout
        beating = every and asyncio.create_task(_beat(every.total_seconds() / 4))
        try:
            with self._admission.step(info.workflow_id) if info.is_local else nullcontext():
                return await self.next.execute_activity(input)
        except ApplicationError as error:
            raise error from None  # History would keep the cause's text.
        except Exception as error:
            raise _failure(error, info) from None
        finally:
            metrics.step_seconds.labels(info.activity_type).observe(time.monotonic() - began)
            if beating:
                beating.cancel()


def _failure(error: Exception, info: activity.Info) -> ApplicationError:
    name = type(error).__name__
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


async def _beat(seconds: float) -> None:
    while True:
        await asyncio.sleep(seconds)
        activity.heartbeat()
