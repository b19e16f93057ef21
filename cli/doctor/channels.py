"""Every tenant's channels. Each platform is asked, and nothing is sent to a customer."""

import asyncio
from contextlib import aclosing

from cli.doctor.finding import Finding
from models.tables.channels import Channel
from tether.channels import store
from tether.channels.accounts import Accounts, exchange
from tether.channels.platform import Failure
from tether.plumbing.db import open_database
from tether.plumbing.http import Http
from tether.plumbing.settings import Settings
from tether.services import database_url

AT_ONCE = 20


async def check_channels(settings: Settings, seconds: float) -> list[Finding]:
    async with open_database(database_url(settings), 1) as db, db.system() as tx:
        channels = await store.every(tx)
    places = asyncio.Semaphore(AT_ONCE)
    async with aclosing(Http(allow_private=settings.allow_private_hosts)) as http:

        async def in_turn(channel: Channel) -> Finding:
            async with places:
                return await _check(Accounts(http, settings), channel, seconds)

        return await asyncio.gather(*map(in_turn, channels))


async def _check(accounts: Accounts, channel: Channel, seconds: float) -> Finding:
    named = f"{channel.kind} {channel.name} of tenant {channel.tenant_id}"
    try:
        async with exchange(seconds):
            await accounts.open(channel).check()
    except Failure as failure:
        return Finding("channel", "failed", f"{named}: {failure.message}")
    if channel.failing and channel.failure:  # A token can pass a check and still not send.
        cause = f"{named} answers, but last failed to {channel.failing}"
        return Finding("channel", "warning", f"{cause}: {channel.failure['message']}")
    return Finding("channel", "ok", f"{named} answers.")
