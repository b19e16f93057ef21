"""Who may call a route. Each route names one of the rules at the bottom."""

import hmac
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request, Security
from fastapi.security import APIKeyHeader

from models.tables.tenancy import Tenant
from tether.errors import Forbidden, Invalid, Unauthenticated
from tether.services import Services
from tether.staff import sign_ins
from tether.tenancy import keys, rates, tokens
from tether.tenancy.callers import Caller
from tether.tenancy.keys import KeyKind
from tether.tenancy.owners import MAX_ID_LENGTH, Owner
from tether.tenancy.tenants import ANY_ORIGIN

COOKIE = "tether_sign_in"
SAFE_METHODS = ("GET", "HEAD")

ApiKey = Annotated[str | None, Security(APIKeyHeader(name="X-Api-Key", auto_error=False))]


class Allow:
    """Lets in the given kinds of key. A customer token narrows even a secret key to a guest's.

    A dashboard's sign-in counts as the secret key with that member as its user.
    """

    def __init__(self, *kinds: KeyKind) -> None:
        self.kinds = kinds

    async def __call__(self, request: Request, key: ApiKey) -> Caller:
        if "x-api-key" not in request.headers and COOKIE in request.cookies:
            caller = await _by_cookie(request)
        else:
            caller = await self._by_key(request, key)
        if caller.key_kind == "secret" and not (caller.is_business or "publishable" in self.kinds):
            raise Forbidden("staff_only", "This route is not a customer's. Leave out the token.")
        return caller

    async def _by_key(self, request: Request, key: str | None) -> Caller:
        services: Services = request.app.state.services
        if _is_admin(services, key):
            raise self._wrong_key()
        tenant, key_id, kind = await _find(services, key)
        if kind not in self.kinds:
            raise self._wrong_key()
        address = client_address(request)
        if kind == "publishable":
            _check_origin(tenant, request.headers.get("origin"))
            async with services.db.tenant(tenant.id) as tx:
                await rates.admit(tx, address, services.settings.publishable_requests_per_minute)
        return Caller(tenant, key_id, kind, _owner(request, tenant, kind), address)

    def _wrong_key(self) -> Forbidden:
        code = "secret_key_required" if "publishable" not in self.kinds else "wrong_key"
        return Forbidden(code, f"This route takes a tenant's {' or '.join(self.kinds)} key.")


async def signed_in(request: Request) -> sign_ins.SignedIn:
    services: Services = request.app.state.services
    async with services.db.system() as tx:
        current = await sign_ins.find(tx, request.cookies.get(COOKIE, ""))
    if request.method not in SAFE_METHODS and not hmac.compare_digest(
        request.headers.get("x-csrf-token", "").encode(), current.csrf_token.encode()
    ):
        raise Forbidden(
            "invalid_csrf_token", "Send GET /v1/sign-in's `csrf_token` as X-CSRF-Token."
        )
    return current


async def _by_cookie(request: Request) -> Caller:
    current = await signed_in(request)
    token = request.headers.get("x-tether-customer-token")
    owner = current.owner if token is None else tokens.verify(current.tenant, token)
    return Caller(current.tenant, current.key_id, "secret", owner, client_address(request))


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""


async def allow_admin(request: Request, key: ApiKey) -> None:
    services: Services = request.app.state.services
    if not _is_admin(services, key):
        await _find(services, key)
        raise Forbidden("admin_key_required", "This route takes TETHER_ADMIN_KEY.")


def _is_admin(services: Services, key: str | None) -> bool:
    admin_key = services.settings.admin_key
    if not (key and admin_key):
        return False
    return hmac.compare_digest(keys.digest(key), keys.digest(admin_key.get_secret_value()))


async def _find(services: Services, key: str | None) -> keys.Found:
    if not key:
        raise Unauthenticated("missing_key", "Send a key in the X-Api-Key header.")
    async with services.db.statement() as tx:
        found = await keys.find(tx, key)
    if found is None:
        raise Unauthenticated("invalid_key", "The key in X-Api-Key is unknown or revoked.")
    return found


def _check_origin(tenant: Tenant, origin: str | None) -> None:
    # Only browsers send an origin, and only they can be held to it.
    if origin is not None and {origin, ANY_ORIGIN}.isdisjoint(tenant.allowed_origins):
        raise Forbidden(
            "origin_not_allowed", "Add this page's origin to `allowed_origins`: PATCH /v1/tenant."
        )


def _owner(request: Request, tenant: Tenant, kind: KeyKind) -> Owner | None:
    if (token := request.headers.get("x-tether-customer-token")) is not None:
        return tokens.verify(tenant, token)
    if (user_id := request.headers.get("x-tether-user-id")) is None:
        return None
    if kind != "secret":
        raise Forbidden("secret_key_required", "X-Tether-User-Id needs the secret key.")
    with suppress(UnicodeError):  # Starlette reads a header as Latin-1, and hosts write UTF-8.
        user_id = user_id.encode("latin-1").decode()
    if not 0 < len(user_id) <= MAX_ID_LENGTH:
        raise Invalid("invalid_user_id", f"X-Tether-User-Id has 1 to {MAX_ID_LENGTH} characters.")
    return Owner("staff", user_id)


Admin = Depends(allow_admin)
Business = Annotated[Caller, Depends(Allow("secret"))]
BusinessOrCi = Annotated[Caller, Depends(Allow("secret", "ci"))]
Anyone = Annotated[Caller, Depends(Allow("secret", "publishable"))]
