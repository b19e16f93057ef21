"""Adding, changing, checking and removing a channel. Its platform is asked before it is saved."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

import asyncpg
from pydantic import Field
from pydantic.alias_generators import to_snake

from models.tables.channels import Channel
from tether.channels import accounts, departures, health, store
from tether.channels.accounts import Accounts, exchange
from tether.channels.kinds import PLATFORMS
from tether.channels.platform import Account, Broken, Failure, Platform
from tether.plumbing import changes
from tether.plumbing.db import Database
from tether.plumbing.errors import Conflict, Invalid
from tether.plumbing.http import check_url
from tether.plumbing.shape import Shape
from tether.tenancy import audit
from tether.tenancy.callers import Caller

MOST_CHANNELS = 50
CHANNELS = changes.topic("channels")


class Identity(Shape):
    """The fields that a channel of any kind has."""

    sign_in_url: str | None = Field(default=None, max_length=2_000)
    phone_lookup_url: str | None = Field(default=None, max_length=2_000)


@dataclass(frozen=True)
class Managing:
    """`add` and `change` raise Pydantic's ValidationError for a field that is wrong."""

    db: Database
    accounts: Accounts

    async def add(self, caller: Caller, given: Mapping[str, Any]) -> Channel:
        fields, channel_id = _in_snake_case(given), uuid4()
        if not isinstance(kind := fields.pop("kind", None), str) or kind not in PLATFORMS:
            message = f"`kind` is one of {', '.join(PLATFORMS)}."
            raise Invalid("invalid_request", message, field="kind", kind="not_a_choice")
        identity, account = self._read(kind, fields)
        platform = self.accounts.reach(kind, channel_id, account, secrets.token_urlsafe())
        channel = Channel(
            id=channel_id,
            tenant_id=caller.tenant.id,
            kind=kind,
            account_id=platform.account_id,
            sealed=self.accounts.seal(caller.tenant.id, channel_id, platform),
            shown=accounts.shown(account),
        )
        # Stored first, so that a second try cannot take the webhook away from this one.
        await self._insert(channel)
        try:
            return await self._connect(caller, channel, platform, identity, "channel.added")
        except Exception:
            async with self.db.tenant(channel.tenant_id) as tx:
                await tx.execute("delete from channels where id = $1", channel.id)
            raise

    async def change(self, caller: Caller, channel_id: UUID, given: Mapping[str, Any]) -> Channel:
        channel, fields = await self._get(caller, channel_id), _in_snake_case(given)
        if fields.pop("kind", channel.kind) != channel.kind:
            raise Invalid("invalid_request", "A channel keeps its `kind`. Add another channel.")
        kept = channel.shown | {name: getattr(channel, name) for name in Identity.model_fields}
        secret = secrets.token_urlsafe()
        with suppress(Broken):  # Then its secrets must be given again.
            before = self.accounts.open(channel)
            secret = before.webhook_secret
            # Or whoever may change the address could have the secrets sent to them.
            if fields.get("api_url", kept.get("api_url")) == kept.get("api_url"):
                kept |= accounts.revealed(before.account)
        identity, account = self._read(channel.kind, kept | fields)
        platform = self.accounts.reach(channel.kind, channel.id, account, secret)
        if platform.account_id != channel.account_id:
            raise Conflict(
                "another_account", "These details are another account's. Add a channel for it."
            )
        return await self._connect(caller, channel, platform, identity, "channel.changed")

    async def check(self, channel: Channel) -> Channel:
        """Asks the platform, and keeps what it says as the channel's status."""
        failure = None
        try:
            async with exchange():
                await self.accounts.open(channel).check()
        except Failure as error:
            failure = error
        async with self.db.tenant(channel.tenant_id) as tx:
            if failure:
                await health.stopped(tx, channel.id, "check", failure)
            else:
                await health.works(tx, channel.id, "check")
            return await store.get(tx, channel.id)

    async def remove(self, caller: Caller, channel_id: UUID) -> None:
        """Its conversations stay."""
        channel = await self._get(caller, channel_id)
        with suppress(Failure):  # A dead token must not keep it here.
            async with exchange():
                await self.accounts.open(channel).disconnect()
        async with self.db.tenant(channel.tenant_id) as tx:
            await departures.hurry(tx, channel.id)
            await audit.record(tx, caller.actor, "channel.removed", channel.id)
            await tx.execute("delete from channels where id = $1", channel.id)
            await changes.announce(tx, CHANNELS)

    async def _get(self, caller: Caller, channel_id: UUID) -> Channel:
        async with self.db.tenant(caller.tenant.id) as tx:
            return await store.get(tx, channel_id)

    def _read(self, kind: str, fields: dict[str, Any]) -> tuple[Identity, Account]:
        identity = Identity(
            **{name: fields.pop(name, None) or None for name in Identity.model_fields}
        )
        account = PLATFORMS[kind].account_type.model_validate(fields)
        for name, url in (*identity, ("api_url", getattr(account, "api_url", None))):
            if url:  # The sign-in page is opened by the customer, and never by Tether.
                is_free = self.accounts.settings.allow_private_hosts or name == "sign_in_url"
                try:
                    check_url(url, allow_private=is_free)
                except Invalid as refusal:
                    raise Invalid(
                        refusal.code, f"`{name}`: {refusal.message}", field=name
                    ) from None
        return identity, account

    async def _insert(self, channel: Channel) -> None:
        try:
            async with self.db.tenant(channel.tenant_id) as tx:
                count = "select count(*) from channels where tenant_id = current_tenant()"
                if await tx.value(count) >= MOST_CHANNELS:
                    raise Conflict("too_many_channels", f"A tenant has at most {MOST_CHANNELS}.")
                await tx.insert(channel)
        except asyncpg.UniqueViolationError:
            message = "This account has a channel already. Change that one."
            raise Conflict("channel_exists", message) from None

    async def _connect(
        self,
        caller: Caller,
        channel: Channel,
        platform: Platform[Any],
        identity: Identity,
        event: str,
    ) -> Channel:
        try:
            async with exchange():
                name = await platform.connect()
        except Failure as failure:
            raise Invalid(failure.code, failure.message) from None
        async with self.db.tenant(channel.tenant_id) as tx:
            await departures.hurry(tx, channel.id)
            await tx.execute(
                "update channels set name = $2, sealed = $3, shown = $4, polls = $5,"
                " sign_in_url = $6, phone_lookup_url = $7, failing = null, failure = null"
                " where id = $1",
                channel.id,
                name,
                self.accounts.seal(channel.tenant_id, channel.id, platform),
                accounts.shown(platform.account),
                platform.polls,
                identity.sign_in_url,
                identity.phone_lookup_url,
            )
            await audit.record(tx, caller.actor, event, channel.id)
            await changes.announce(tx, CHANNELS)
            return await store.get(tx, channel.id)


def _in_snake_case(given: Mapping[str, Any]) -> dict[str, Any]:
    return {to_snake(name): value for name, value in given.items()}
