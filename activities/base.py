"""What every activity shares: its clients, its heartbeat and the rule that errors say nothing."""

import asyncio
import logging
import time
from typing import Any

from temporalio import activity
from temporalio.client import Client
from temporalio.exceptions import ApplicationError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from tether import logs, metrics
from tether.services import Services

log = logging.getLogger(__name__)


class Activities:
    def __init__(self, services: Services, temporal: Client) -> None:
        self.services = services
        self.settings = services.settings
        self.db = services.db
        self.temporal = temporal


class Supervision(Interceptor):
    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Supervised(next)


class _Supervised(ActivityInboundInterceptor):
    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        info, began = activity.info(), time.monotonic()
        if input.args:
            logs.turn_id.set(getattr(input.args[0], "turn_id", None))
        every = None if info.is_local else info.heartbeat_timeout
        beating = every and asyncio.create_task(_beat(every.total_seconds() / 4))
        try:
            return await self.next.execute_activity(input)
        except ApplicationError as error:
            raise error from None  # History would keep the cause's text.
        except Exception as error:
            log.exception("%s failed", info.activity_type)
            name = type(error).__name__
            raise ApplicationError(name, type=name) from None
        finally:
            metrics.step_seconds.labels(info.activity_type).observe(time.monotonic() - began)
            if beating:
                beating.cancel()


async def _beat(seconds: float) -> None:
    while True:
        await asyncio.sleep(seconds)
        activity.heartbeat()
