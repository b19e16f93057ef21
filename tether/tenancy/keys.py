"""A tenant's keys: shown once, stored hashed."""

import hashlib
import secrets
from datetime import timedelta
from typing import Literal
from uuid import UUID

from models.tables.tenancy import Key, Tenant
from tether.plumbing.db import UNCONFINED, Tx
from tether.plumbing.errors import Conflict, NotFound
from tether.plumbing.paging import Page
from tether.tenancy import access, audit

KeyKind = Literal["secret", "publishable", "ci"]
Found = tuple[Tenant, UUID, KeyKind]

PREFIXES = {"secret": "tsk", "publishable": "tpk", "ci": "tci"}
LIVE = "(revoked_at is null or revoked_at > now())"


def digest(secret: str) -> bytes:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).digest()


async def issue(tx: Tx, tenant_id: UUID, kind: str, actor: str) -> tuple[Key, str]:
    secret = f"{PREFIXES[kind]}_{secrets.token_urlsafe(32)}"
    key = Key(tenant_id=tenant_id, kind=kind, digest=digest(secret), hint=secret[-4:])
    await tx.insert(key)
    await audit.record(tx, actor, "key.created", key.id)
    return key, secret


async def find(tx: Tx, secret: str) -> Found | None:
    for record in await tx.records(
        "select tenants.*, keys.id as key_id, kind from keys join tenants on tenants.id = tenant_id"
        f" where {UNCONFINED} and digest = $1 and {LIVE}",
        digest(secret),
    ):
        return Tenant.model_construct(**record), record["key_id"], record["kind"]
    return None


async def rotate(tx: Tx, key_id: UUID, grace: timedelta, actor: str) -> tuple[Key, str]:
    """A new key of the same kind. The old one works until `grace` has passed."""
    old = await _retire(tx, key_id, grace, actor)
    return await issue(tx, old.tenant_id, old.kind, actor)


async def revoke(tx: Tx, key_id: UUID, actor: str) -> None:
    # Two revocations at once must not each count on the other's key.
    await tx.execute("select from tenants where id = current_tenant() for no key update")
    key = await _retire(tx, key_id, timedelta(0), actor)
    if key.kind == "secret" and not await tx.value(
        "select count(*) from keys"
        " where tenant_id = current_tenant() and kind = 'secret' and revoked_at is null"
    ):
        raise Conflict("last_secret_key", "This is the last secret key. Rotate it instead.")


async def _retire(tx: Tx, key_id: UUID, grace: timedelta, actor: str) -> Key:
    key = await tx.first(
        Key,
        "update keys set revoked_at = least(revoked_at, now() + $2)"
        f" where id = $1 and {LIVE} returning *",
        key_id,
        grace,
    )
    if key is None:
        raise NotFound("unknown_key", "No key in use has this id. GET /v1/keys lists them.")
    await audit.record(tx, actor, "key.revoked", key.id)
    await access.narrowed(tx, key.tenant_id)
    return key


async def listed(tx: Tx, page: Page) -> tuple[list[Key], str | None]:
    return await page.of(tx, Key, "select * from keys where tenant_id = current_tenant()")
