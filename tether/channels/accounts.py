"""A channel's account: sealed for storing, and opened as the way to its platform."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from pydantic import SecretStr
from pydantic_core import from_json, to_json

from models.tables.channels import Channel
from tether.channels.kinds import PLATFORMS
from tether.channels.platform import Account, Broken, Later, Platform, Refused
from tether.plumbing import sealing
from tether.plumbing.errors import Conflict
from tether.plumbing.http import Blocked, Http, HttpError, Oversized
from tether.plumbing.settings import Settings

EXCHANGE_SECONDS = 25  # For all the calls that one message or one check takes.


def webhook_url(settings: Settings, channel_id: UUID) -> str:
    return f"{settings.url.rstrip('/')}/v1/channels/{channel_id}/webhook"


def revealed(account: Account) -> dict[str, Any]:
    return {k: v.get_secret_value() if isinstance(v, SecretStr) else v for k, v in account}


def shown(account: Account) -> dict[str, Any]:
    return {name: value for name, value in account if not isinstance(value, SecretStr)}


@dataclass(frozen=True)
class Accounts:
    http: Http
    settings: Settings

    def reach(self, kind: str, channel_id: UUID, account: Account, secret: str) -> Platform[Any]:
        url = webhook_url(self.settings, channel_id)
        return PLATFORMS[kind](account, self.http, self.settings, url, secret)

    def seal(self, tenant_id: UUID, channel_id: UUID, platform: Platform[Any]) -> bytes:
        plain = to_json([revealed(platform.account), platform.webhook_secret])
        return sealing.seal(self.settings, plain, f"{tenant_id} channel {channel_id}")

    def open(self, channel: Channel) -> Platform[Any]:
        """Raises Broken if the instance has lost the key."""
        place = f"{channel.tenant_id} channel {channel.id}"
        try:
            fields, secret = from_json(sealing.unseal(self.settings, channel.sealed, place))
        except Conflict as refusal:
            raise Broken(refusal.code, refusal.message) from None
        account = PLATFORMS[channel.kind].account_type.model_validate(fields)
        return self.reach(channel.kind, channel.id, account, secret)


@asynccontextmanager
async def exchange(seconds: float = EXCHANGE_SECONDS) -> AsyncIterator[None]:
    """Bounds some calls to a platform, and makes a Failure of whatever the network does to them."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except Blocked as error:
        raise Broken("address_blocked", str(error)) from None
    except Oversized as error:
        raise Refused("too_large", str(error)) from None
    except (HttpError, OSError):
        raise Later(
            "unreachable", "The platform could not be reached, or did not answer."
        ) from None
