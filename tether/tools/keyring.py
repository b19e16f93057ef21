"""The secret for one call. A token is kept in its credential's row, for every process to share."""

import asyncio
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID

from models.tables.imports import StoredCredential
from tether.plumbing.db import Database
from tether.plumbing.http import Http, Unreachable
from tether.plumbing.settings import Settings
from tether.tools import credentials, oauth
from tether.tools.secret import OAuth, Secret

POLL_SECONDS = 0.1

# A credential that was stored anew meanwhile, or has a newer token, is left alone.
_UNCHANGED = "id = $1 and sealed = $2 and token is not distinct from $3"


@dataclass
class Keyring:
    db: Database
    http: Http
    settings: Settings
    tenant_id: UUID
    url: str

    _given: StoredCredential | None = None  # The row, as it was with the token last given out.

    async def secret(self, timeout: float) -> Secret:
        """Of the calls that find no token, one fetches it under a lease and the others wait."""
        deadline = time.monotonic() + timeout
        while (left := deadline - time.monotonic()) > 0:
            async with self.db.tenant(self.tenant_id) as tx:
                row = await credentials.find(tx, self.url)
            if row is None:
                return Secret()
            if not isinstance(client := credentials.unseal(self.settings, row), OAuth):
                return client
            if row.token and row.token_until and row.token_until > datetime.now(UTC):
                self._given = row
                return credentials.unseal_token(self.settings, row, row.token)
            if await self._lease(row, left):
                return await self._renew(row, client, left)
            await asyncio.sleep(POLL_SECONDS)
        raise Unreachable("No OAuth token could be fetched in time.")

    async def drop_token(self) -> bool:
        """After a 401. False if the secret was no token, so that there is no other to try."""
        if self._given:
            await self._update(self._given, "token_until = null")
        return self._given is not None

    async def _lease(self, row: StoredCredential, seconds: float) -> bool:
        is_free = "coalesce(renewing_until < now(), true)"
        return await self._update(
            row, "renewing_until = now() + $4", timedelta(seconds=seconds), when=is_free
        )

    async def _renew(self, row: StoredCredential, client: OAuth, timeout: float) -> Secret:
        try:
            secret = await oauth.fetch(self.http, client, timeout)
        except BaseException:
            await self._update(row, "renewing_until = null")
            raise
        self._given = renewed = credentials.with_token(self.settings, row, secret)
        changes = "renewing_until = null, token = $4, token_until = $5"
        await self._update(row, changes, renewed.token, renewed.token_until)
        return secret

    async def _update(
        self, row: StoredCredential, changes: str, *values: object, when: str = "true"
    ) -> bool:
        query = f"update credentials set {changes} where {_UNCHANGED} and {when} returning true"
        async with self.db.tenant(self.tenant_id) as tx:
            return bool(await tx.value(query, row.id, row.sealed, row.token, *values))
