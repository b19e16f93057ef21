"""What every worker runs beside Temporal's tasks: it sends webhooks and mail."""

import asyncio
from collections.abc import Coroutine
from functools import partial

from models.tables.events import Event, Outgoing
from models.tables.staff import Mail
from tether.events import webhook
from tether.events.outbox import SendNext, drain_forever
from tether.mail.smtp import Smtp
from tether.services import Services
from tether.staff import mailing


def deliver_forever(services: Services) -> Coroutine[None, None, None]:
    """Unusable mail settings raise here and now, rather than in the task that awaits this."""
    settings = services.settings
    outboxes: dict[type[Outgoing], SendNext] = {Event: partial(webhook.send_next, services)}
    if settings.smtp_url:
        smtp = Smtp(settings.smtp_url.get_secret_value(), settings.mail_from)
        outboxes[Mail] = partial(mailing.send_next, services, smtp)

    async def drain_all() -> None:
        async with asyncio.TaskGroup() as tasks:
            for table, send_next in outboxes.items():
                tasks.create_task(drain_forever(services, table, send_next))

    return drain_all()
