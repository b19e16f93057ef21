"""Fetches the files that came with a message, and stores them as attachments."""

import logging
from typing import Any
from uuid import UUID

from pydantic import BaseModel

from models.tables.base import now
from models.tables.channels import Arrival
from tether.attachments import store as attachments
from tether.channels import arrivals
from tether.channels.accounts import Accounts, exchange
from tether.channels.chats import OpenChat
from tether.channels.platform import Failure, File, Later, Platform
from tether.plumbing.db import OUTAGES, Database
from tether.plumbing.errors import Refusal

FETCH_SECONDS = 60
PATIENCE_SECONDS = 60  # With an outage. The chat's later messages wait meanwhile.

log = logging.getLogger(__name__)


class Fetched(BaseModel):
    ids: list[UUID] = []
    has_lost: bool = False


async def fetch(db: Database, accounts: Accounts, chat: OpenChat, arrival: Arrival) -> None:
    """Notes on the arrival what became of its files, or raises Later."""
    files, most = arrivals.incoming_of(arrival).files, accounts.settings.max_attachments
    ids = []
    for file in files[:most]:
        try:
            ids.append(await _store(db, accounts.open(chat.channel), chat, file))
        except Later:
            if (now() - arrival.created_at).total_seconds() < PATIENCE_SECONDS:
                raise
        except (Failure, Refusal):
            pass  # The sender is told.
        except OUTAGES:
            raise
        except Exception:
            log.exception("A file could not be fetched on channel %s", chat.channel.id)
    async with db.tenant(chat.tenant.id) as tx:
        await tx.execute(
            "update arrivals set fetched = $2 where id = $1 and body is not null",
            arrival.id,
            Fetched(ids=ids, has_lost=len(ids) < len(files)),
        )


async def _store(db: Database, platform: Platform[Any], chat: OpenChat, file: File) -> UUID:
    async with exchange(FETCH_SECONDS):
        content = await platform.fetch(file, platform.settings.max_attachment_bytes)
    stored = await attachments.receive(
        db,
        chat.tenant.id,
        None,  # The chat may have another owner by the time that its message claims this.
        content,
        name=file.name or "",
        declared_type=file.media_type,
        settings=platform.settings,
    )
    return stored.id
