"""What a tenant's API or MCP server asks of its callers.

A credential belongs to a URL and not to a tool, so no edit of a tool can send it elsewhere.
"""

import json
from datetime import UTC, datetime, timedelta
from uuid import UUID

from models.tables.imports import StoredCredential
from tether.plumbing import sealing
from tether.plumbing.addresses import check_url, parse_url
from tether.plumbing.db import Tx
from tether.plumbing.errors import Invalid, NotFound
from tether.plumbing.http import Http, Unreachable
from tether.plumbing.paging import Page
from tether.plumbing.settings import Settings
from tether.plumbing.versions import ABSENT, content_version, require_version
from tether.tenancy import audit
from tether.tools import oauth
from tether.tools.secret import Credential, OAuth, Secret, settings_of

MAX_URL_LENGTH = 2_000


def seal(settings: Settings, tenant_id: UUID, url: str, credential: Credential) -> StoredCredential:
    check_url(url, allow_private=settings.allow_private_hosts)
    if len(scope := _scope(url)) > MAX_URL_LENGTH:
        message = f"A URL has at most {MAX_URL_LENGTH:,} characters."
        raise Invalid("invalid_url", message, field="url", kind="too_long", limit=MAX_URL_LENGTH)
    header: str | None = "authorization"
    if isinstance(credential, OAuth):
        try:
            check_url(credential.token_url, allow_private=settings.allow_private_hosts)
        except Invalid as refusal:
            raise refusal.at("credential.token_url", "`token_url`") from None
        plain = credential.model_dump_json().encode()
    else:
        plain, header = _written(credential.secret), next(iter(credential.secret.headers), None)
    return StoredCredential(
        tenant_id=tenant_id,
        url=scope,
        type=credential.type,
        header=header,
        settings=settings_of(credential),
        sealed=sealing.seal(settings, plain, f"{tenant_id} {scope}"),
    )


def unseal(settings: Settings, row: StoredCredential) -> Secret | OAuth:
    plain = sealing.unseal(settings, row.sealed, f"{row.tenant_id} {row.url}")
    return OAuth.model_validate_json(plain) if row.type == "oauth" else Secret(*json.loads(plain))


def with_token(settings: Settings, row: StoredCredential, token: Secret) -> StoredCredential:
    sealed = sealing.seal(settings, _written(token), f"{row.tenant_id} {row.url} token")
    until = datetime.now(UTC) + timedelta(seconds=token.seconds or 0)
    return StoredCredential.model_validate(row, update={"token": sealed, "token_until": until})


def unseal_token(settings: Settings, row: StoredCredential, token: bytes) -> Secret:
    return Secret(*json.loads(sealing.unseal(settings, token, f"{row.tenant_id} {row.url} token")))


def _written(secret: Secret) -> bytes:
    return json.dumps([secret.headers, secret.parts, secret.query]).encode()


async def prove(
    http: Http, settings: Settings, row: StoredCredential
) -> tuple[StoredCredential, Secret]:
    """An OAuth client fetches a token now, while whoever can mend a mistake is there to see it."""
    if not isinstance(client := unseal(settings, row), OAuth):
        return row, client
    try:
        token = await oauth.fetch(http, client, settings.tool_timeout_seconds)
    except Unreachable as error:
        raise oauth.refusal(str(error), "token_url") from None
    return with_token(settings, row, token), token


def version_of(row: StoredCredential | None) -> str:
    """Of the nonce, which is new at each save and says nothing of the secret."""
    return content_version(row.sealed[: sealing.NONCE_BYTES]) if row else ABSENT


async def store(
    tx: Tx, row: StoredCredential, actor: str, if_version: str | None = None
) -> StoredCredential:
    """Takes the place of the credential that the URL had."""
    await tx.execute("select from tenants where id = current_tenant() for no key update")
    query = "select * from credentials where tenant_id = current_tenant() and url = $1 for update"
    require_version(version_of(await tx.first(StoredCredential, query, row.url)), if_version)
    stored = await tx.one(
        StoredCredential,
        """
        insert into credentials
            (id, tenant_id, created_at, url, type, header, settings, sealed, token, token_until)
        values ($1, current_tenant(), now(), $2, $3, $4, $5, $6, $7, $8)
        on conflict (tenant_id, url) do update
        set created_at = now(), type = $3, header = $4, settings = $5, sealed = $6,
            token = $7, token_until = $8, renewing_until = null
        returning *
        """,
        *(row.id, row.url, row.type, row.header, row.settings, row.sealed),
        *(row.token, row.token_until),
    )
    await audit.record(tx, actor, "credential.stored", stored.id)
    return stored


async def delete(tx: Tx, credential_id: UUID, actor: str, if_version: str | None = None) -> None:
    await audit.record(tx, actor, "credential.deleted", credential_id)
    query = "delete from credentials where tenant_id = current_tenant() and id = $1 returning *"
    if not (row := await tx.first(StoredCredential, query, credential_id)):
        raise NotFound("not_found", "No credential has this id. GET /v1/credentials lists them.")
    require_version(version_of(row), if_version)


async def find(tx: Tx, url: str) -> StoredCredential | None:
    """The credential with the longest URL that this one lies under."""
    return await tx.first(
        StoredCredential,
        "select * from credentials where tenant_id = current_tenant()"
        " and starts_with($1 || '/', url || '/') order by length(url) desc limit 1",
        _scope(url),
    )


def _scope(url: str) -> str:
    parsed = parse_url(url)
    path = parsed.raw_path.decode().partition("?")[0].rstrip("/")
    return f"{parsed.scheme}://{parsed.netloc.decode()}{path}"


async def listed(tx: Tx, page: Page) -> tuple[list[StoredCredential], str | None]:
    return await page.of(
        tx, StoredCredential, "select * from credentials where tenant_id = current_tenant()"
    )
