"""Finding channels, and showing them without their secrets."""

from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import BaseModel

from models.tables.channels import Channel
from tether.channels.accounts import webhook_url
from tether.channels.health import FailureView
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound
from tether.plumbing.paging import Page
from tether.plumbing.settings import Settings


class ChannelView(BaseModel, extra="allow"):
    """With the fields of its kind, other than secrets."""

    id: UUID
    kind: str
    name: str
    webhook_url: str | None
    status: Literal["active", "failing"]
    failure: FailureView | None  # The latest, even if only one message failed.
    sign_in_url: str | None
    phone_lookup_url: str | None
    received_at: datetime | None
    created_at: datetime

    @classmethod
    def of(cls, channel: Channel, settings: Settings) -> Self:
        stored = {name: value for name, value in vars(channel).items() if name in cls.model_fields}
        derived = {
            "webhook_url": None if channel.polls else webhook_url(settings, channel.id),
            "status": "failing" if channel.failing else "active",
        }
        return cls.model_validate(channel.shown | stored | derived)


async def get(tx: Tx, channel_id: UUID) -> Channel:
    channel = await tx.first(Channel, "select * from channels where id = $1", channel_id)
    if channel is None:
        raise NotFound("unknown_channel", "No channel has this id. GET /v1/channels lists them.")
    return channel


async def listed(tx: Tx, page: Page) -> tuple[list[Channel], str | None]:
    return await page.of(tx, Channel, "select * from channels where tenant_id = current_tenant()")


async def every(tx: Tx) -> list[Channel]:
    """All that the transaction sees."""
    return await tx.all(Channel, "select * from channels order by created_at")
