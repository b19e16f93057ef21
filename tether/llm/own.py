"""A tenant's own model. It is kept in the tenant's row, which every step of a turn reads anyway."""

import secrets
from base64 import b64decode, b64encode
from datetime import date, datetime
from urllib.parse import urlsplit
from uuid import UUID

from pydantic import BaseModel, Field, SecretStr

from models.tables.tenancy import Tenant
from tether.llm.prices import Prices
from tether.plumbing import sealing
from tether.plumbing.addresses import check_url
from tether.plumbing.db import Tx
from tether.plumbing.endpoint import Endpoint
from tether.plumbing.errors import Invalid, Misconfigured
from tether.plumbing.settings import Settings
from tether.plumbing.versions import ABSENT, require_version
from tether.tenancy import audit


class OwnEndpoint(Endpoint):
    fall_back: bool = False  # To the instance's models, whose providers the tenant did not choose.


class OwnModel(BaseModel, frozen=True):
    endpoint: OwnEndpoint  # Without its key.
    sealed_key: str | None = Field(repr=False)
    version: str
    mailed_on: date | None = None


class Failure(BaseModel, frozen=True):
    kind: str
    http_status: int | None
    since: datetime


def of(tenant: Tenant) -> OwnModel | None:
    return OwnModel.model_validate(tenant.own_model) if tenant.own_model else None


def failure_of(tenant: Tenant) -> Failure | None:
    return Failure.model_validate(tenant.model_failure) if tenant.model_failure else None


def has_model(tenant: Tenant, settings: Settings) -> bool:
    """Its own or the instance's."""
    return tenant.own_model is not None or settings.has_model


def settings_of(tenant: Tenant, settings: Settings) -> Settings:
    """Those that describe the tenant's first model. They hold no key of the tenant's."""
    return settings.with_model(own.endpoint) if (own := of(tenant)) else settings


def prepare(settings: Settings, tenant: Tenant, given: OwnEndpoint) -> OwnModel:
    """Checks it and seals its key."""
    try:
        check_url(given.base_url, allow_private=settings.allow_private_hosts)
        Prices(settings.with_model(given))
    except Invalid as refusal:
        raise refusal.at("base_url", "`base_url`") from None
    except Misconfigured:
        raise Invalid(
            "unknown_price",
            f"The model {given.model} has no known price, which the budget needs. Give one in "
            'dollars per million tokens (0 is a price), as in "prices": {"input": 1, "output": 5}.',
            field="prices",
        ) from None
    fields = {name: getattr(given, name) for name in OwnEndpoint.model_fields}
    return OwnModel(
        endpoint=OwnEndpoint(**fields | {"api_key": None}),
        sealed_key=_sealed_key(settings, tenant, given),
        version=secrets.token_hex(8),
    )


def with_key(settings: Settings, tenant_id: UUID, own: OwnModel) -> Endpoint:
    """Raises Conflict if the key cannot be decrypted."""
    if own.sealed_key is None:
        return own.endpoint
    key = sealing.unseal(settings, b64decode(own.sealed_key), _place(tenant_id, own.endpoint))
    return own.endpoint.model_copy(update={"api_key": SecretStr(key.decode())})


async def lock(tx: Tx, if_version: str | None) -> Tenant:
    query = "select * from tenants where id = current_tenant() for no key update"
    tenant = await tx.one(Tenant, query)
    require_version(own.version if (own := of(tenant)) else ABSENT, if_version)
    return tenant


async def store(tx: Tx, own: OwnModel, actor: str) -> None:
    await _write(tx, own)
    await audit.record(tx, actor, "model.set", "model", detail=_described(own))


async def remove(tx: Tx, tenant: Tenant, actor: str) -> None:
    if own := of(tenant):
        await _write(tx, None)
        await audit.record(tx, actor, "model.removed", "model", detail=_described(own))


async def note_failure(tx: Tx, version: str, failure: Failure | None) -> bool:
    """True if that is news. A model that has been replaced meanwhile leaves no mark."""
    return bool(
        await tx.value(
            "update tenants set model_failure = $2"
            " where id = current_tenant() and own_model->>'version' = $1"
            " and model_failure->>'kind' is distinct from $3 returning true",
            version,
            failure,
            failure and failure.kind,
        )
    )


async def may_mail(tx: Tx) -> bool:
    """Once a day: an account that is nearly empty pays for one call and refuses the next."""
    return bool(
        await tx.value(
            "update tenants"
            " set own_model = own_model || jsonb_build_object('mailed_on', current_date)"
            " where id = current_tenant()"
            " and (own_model->>'mailed_on')::date is distinct from current_date returning true"
        )
    )


async def _write(tx: Tx, own: OwnModel | None) -> None:
    query = "update tenants set own_model = $1, model_failure = null where id = current_tenant()"
    await tx.execute(query, own)


def _sealed_key(settings: Settings, tenant: Tenant, given: Endpoint) -> str | None:
    """A key that is left out stays as it was, provided that the address does too."""
    if given.api_key is not None:
        if not (key := given.api_key.get_secret_value()):
            return None
        return b64encode(sealing.seal(settings, key.encode(), _place(tenant.id, given))).decode()
    if not ((stored := of(tenant)) and stored.sealed_key):
        return None
    if stored.endpoint.base_url != given.base_url:
        raise Invalid(
            "api_key_required",
            "The stored key is never sent to another `base_url`. Give `api_key` again, "
            'or "" if this server needs none.',
            field="api_key",
        )
    return stored.sealed_key


def _place(tenant_id: UUID, endpoint: Endpoint) -> str:
    """With the address in it, the key would not even decrypt for another."""
    return f"model {tenant_id} {endpoint.base_url}"


def _described(own: OwnModel) -> str:
    return f"{own.endpoint.model} @ {urlsplit(own.endpoint.base_url).hostname}"
