"""What a tenant's API or MCP server asks of its callers.

A credential belongs to a URL and not to a tool, so no edit of a tool can send it elsewhere.
"""

import json
import os
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Annotated, Literal
from uuid import UUID

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from pydantic import AfterValidator, Field, StringConstraints

from models.tables.imports import StoredCredential
from tether.plumbing.addresses import check_url, parse_url
from tether.plumbing.db import Database, Tx
from tether.plumbing.errors import Conflict, Invalid, NotFound
from tether.plumbing.paging import Page
from tether.plumbing.settings import Settings
from tether.plumbing.shape import Shape
from tether.plumbing.versions import ABSENT, content_version, require_version
from tether.tenancy import audit
from tether.tools.rest import is_settable_header

MAX_URL_LENGTH = 2_000
NONCE_BYTES = 12
SHORTEST_HIDDEN = 6  # Anything shorter turns up in innocent results.

HeaderValue = Annotated[
    str, StringConstraints(strip_whitespace=True, pattern=r"^[ -~]+$", max_length=8_000)
]


@dataclass(frozen=True)
class Secret:
    """A credential ready to send. The empty one is for a URL that has none."""

    headers: dict[str, str] = field(default_factory=dict, repr=False)
    parts: list[str] = field(default_factory=list, repr=False)

    def hidden_in(self, text: str) -> str:
        """Some hosts quote the request's headers, most often in an error."""
        for part in self.parts:
            if len(part) >= SHORTEST_HIDDEN:
                in_json = json.dumps(part, ensure_ascii=False)[1:-1]
                text = text.replace(part, "[hidden]").replace(in_json, "[hidden]")
        return text


def _header_name(name: str) -> str:
    if not is_settable_header(name):
        raise ValueError("give the name of the header that carries the key, such as X-Api-Key")
    return name.lower()


class Bearer(Shape):
    type: Literal["bearer"]
    token: HeaderValue = Field(repr=False)

    @property
    def secret(self) -> Secret:
        token = self.token.removeprefix("Bearer ")
        return Secret({"authorization": f"Bearer {token}"}, [token])


class Header(Shape):
    type: Literal["header"]
    name: Annotated[str, AfterValidator(_header_name)]
    value: HeaderValue = Field(repr=False)

    @property
    def secret(self) -> Secret:
        return Secret({self.name: self.value}, [self.value, self.value.split()[-1]])


class Basic(Shape):
    type: Literal["basic"]
    username: str = Field(pattern=r"^[^:]*$", max_length=1_000, repr=False)
    password: str = Field(default="", max_length=4_000, repr=False)

    @property
    def secret(self) -> Secret:
        pair = b64encode(f"{self.username}:{self.password}".encode()).decode()
        # With no password, the user name is the key.
        return Secret({"authorization": f"Basic {pair}"}, [pair, self.password or self.username])


Credential = Annotated[Bearer | Header | Basic, Field(discriminator="type")]


def seal(settings: Settings, tenant_id: UUID, url: str, credential: Credential) -> StoredCredential:
    check_url(url, allow_private=settings.allow_private_hosts)
    scope, secret, nonce = _scope(url), credential.secret, os.urandom(NONCE_BYTES)
    if len(scope) > MAX_URL_LENGTH:
        message = f"A URL has at most {MAX_URL_LENGTH:,} characters."
        raise Invalid("invalid_url", message, field="url", kind="too_long", limit=MAX_URL_LENGTH)
    plain = json.dumps([secret.headers, secret.parts]).encode()
    [header] = secret.headers
    return StoredCredential(
        tenant_id=tenant_id,
        url=scope,
        type=credential.type,
        header=header,
        sealed=nonce + _cipher(settings).encrypt(nonce, plain, f"{tenant_id} {scope}".encode()),
    )


def version_of(row: StoredCredential | None) -> str:
    """Of the nonce, which is new at each save and says nothing of the secret."""
    return content_version(row.sealed[:NONCE_BYTES]) if row else ABSENT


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
        insert into credentials (id, tenant_id, created_at, url, type, header, sealed)
        values ($1, current_tenant(), now(), $2, $3, $4, $5)
        on conflict (tenant_id, url) do update
        set created_at = now(), type = $3, header = $4, sealed = $5
        returning *
        """,
        *(row.id, row.url, row.type, row.header, row.sealed),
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


async def for_url(db: Database, settings: Settings, tenant_id: UUID, url: str) -> Secret:
    async with db.tenant(tenant_id) as tx:
        row = await find(tx, url)
    if row is None:
        return Secret()
    nonce, sealed = row.sealed[:NONCE_BYTES], row.sealed[NONCE_BYTES:]
    try:
        plain = _cipher(settings).decrypt(nonce, sealed, f"{tenant_id} {row.url}".encode())
    except InvalidTag:
        raise Conflict(
            "credential_unreadable",
            "The stored credential was encrypted under another TETHER_ENCRYPTION_KEY. "
            "Restore that key, or store the credential again.",
        ) from None
    return Secret(*json.loads(plain))


def _scope(url: str) -> str:
    parsed = parse_url(url)
    path = parsed.raw_path.decode().partition("?")[0].rstrip("/")
    return f"{parsed.scheme}://{parsed.netloc.decode()}{path}"


def _cipher(settings: Settings) -> AESGCM:
    if settings.encryption_key is None:
        message = "Credentials are stored encrypted. Have the operator set TETHER_ENCRYPTION_KEY."
        raise Conflict("encryption_key_missing", message)
    derivation = HKDF(SHA256(), length=32, salt=None, info=b"tether credentials")
    return AESGCM(derivation.derive(settings.encryption_key.get_secret_value().encode()))


async def listed(tx: Tx, page: Page) -> tuple[list[StoredCredential], str | None]:
    return await page.of(
        tx, StoredCredential, "select * from credentials where tenant_id = current_tenant()"
    )
