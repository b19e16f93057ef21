"""What every worker runs beside Temporal's tasks: it sends webhooks and mail."""

import asyncio
from collections.abc import Coroutine
from functools import partial

from models.tables.events import Event, Outgoing
from models.tables.inbox import ReplyMail
from models.tables.staff import Mail
from tether.events import webhook
from tether.plumbing.changes import Changes
from tether.plumbing.db import Database
from tether.plumbing.http import Http
from tether.plumbing.outbox import SendNext, drain_forever
from tether.plumbing.settings import Settings
from tether.plumbing.smtp import Smtp
from tether.staff import mailing


def deliver_forever(
    db: Database, changes: Changes, http: Http, settings: Settings
) -> Coroutine[None, None, None]:
    """Unusable mail settings raise here and now, rather than in the task that awaits this."""
    outboxes: dict[type[Outgoing], SendNext] = {Event: partial(webhook.send_next, db, http)}
    if settings.smtp_url:
        smtp = Smtp(settings.smtp_url.get_secret_value(), settings.mail_from)
        outboxes[Mail] = partial(mailing.send_next, db, smtp, settings.url)
        outboxes[ReplyMail] = partial(mailing.send_next_reply, db, smtp)

    async def drain_all() -> None:
        async with asyncio.TaskGroup() as tasks:
            for table, send_next in outboxes.items():
                tasks.create_task(drain_forever(db, changes, table, send_next))

    return drain_all()
