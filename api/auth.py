"""Who is calling, decided once. Each route names the permission that it needs."""

import hmac
import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Annotated, get_args

from fastapi import Depends, Query, Request, Security
from fastapi.security import APIKeyHeader

from models.tables.tenancy import Tenant
from tether.plumbing.errors import Conflict, Forbidden, Invalid, Unauthenticated
from tether.plumbing.shape import Shape
from tether.services import Services
from tether.staff import members, sign_ins
from tether.tenancy import clients, keys, rates, tokens
from tether.tenancy.callers import OF_ROLE, Caller, Permission, Role
from tether.tenancy.keys import KeyKind
from tether.tenancy.owners import MAX_ID_LENGTH, Owner
from tether.tenancy.tenants import ANY_ORIGIN

COOKIE = "tether_sign_in"
SAFE_METHODS = ("GET", "HEAD")

OF_KEY: dict[KeyKind, frozenset[Permission]] = {
    "secret": frozenset(get_args(Permission)),
    "publishable": frozenset({"chat"}),
    "ci": frozenset({"suggest"}),
}
# What is left of the secret key while it speaks for a customer or a visitor.
FOR_A_GUEST: frozenset[Permission] = frozenset({"chat", "debug"})

ApiKey = Annotated[str | None, Security(APIKeyHeader(name="X-Api-Key", auto_error=False))]
SessionId = Annotated[str | None, Query(description="Speaks for this visitor alone.")]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Needs:
    permission: Permission

    async def __call__(self, request: Request, key: ApiKey, session_id: SessionId = None) -> Caller:
        if _is_by_cookie(request):
            caller = await _by_cookie(request)
        else:
            caller = await self._by_key(request, key, session_id)
        caller.hold_to_role(self.permission)
        if not caller.may(self.permission):
            raise Forbidden(
                "staff_only", "This route is not a guest's. Leave out the token and `session_id`."
            )
        request.state.caller = caller
        return caller

    async def _by_key(self, request: Request, key: str | None, session_id: str | None) -> Caller:
        services: Services = request.app.state.services
        if _is_admin(services, key):
            raise self._wrong_key()
        tenant, key_id, kind = await _find(services, key)
        if self.permission not in OF_KEY[kind]:
            raise self._wrong_key()
        address = client_address(request)
        if kind == "publishable":
            _check_origin(tenant, request.headers.get("origin"))
            async with services.db.tenant(tenant.id) as tx:
                await rates.admit(tx, address, services.settings.publishable_requests_per_minute)
        owner = _owner(request, tenant, kind, session_id)
        role = await members.role_of(services.db, tenant.id, owner)
        return Caller(tenant, key_id, kind, owner, address, _permissions(kind, owner, role), role)

    def _wrong_key(self) -> Forbidden:
        kinds = [kind for kind, allowed in OF_KEY.items() if self.permission in allowed]
        code = "wrong_key" if "publishable" in kinds else "secret_key_required"
        return Forbidden(code, f"This route takes a tenant's {' or '.join(kinds)} key.")


def _permissions(kind: KeyKind, owner: Owner | None, role: Role | None) -> frozenset[Permission]:
    """Naming a member or a guest only ever takes permissions away."""
    held = OF_ROLE[role] if role else OF_KEY[kind]
    return held & FOR_A_GUEST if kind == "secret" and owner and owner.kind != "staff" else held


def _is_by_cookie(request: Request) -> bool:
    return "x-api-key" not in request.headers and COOKIE in request.cookies


async def still_has_access(request: Request) -> bool:
    """Whether the key or sign-in that let this request in still stands, with the same role.

    A token that has merely expired does not count against it, or a slow answer would be cut off.
    """
    services: Services = request.app.state.services
    caller: Caller = request.state.caller
    role: Role | None
    try:
        if _is_by_cookie(request):
            current = await _find_sign_in(request)
            tenant, role = current.tenant, current.role
        else:
            tenant, _, _ = await _find(services, request.headers["x-api-key"])
            role = await members.role_of(services.db, tenant.id, caller.owner)
    except Unauthenticated:
        return False
    has_token = caller.owner is not None and caller.owner.kind == "customer"
    is_token_void = has_token and tenant.signing_secret != caller.tenant.signing_secret
    return role == caller.role and not is_token_void


async def _find_sign_in(request: Request) -> sign_ins.SignedIn:
    services: Services = request.app.state.services
    async with services.db.system() as tx:
        return await sign_ins.find(tx, request.cookies.get(COOKIE, ""))


async def signed_in(request: Request) -> sign_ins.SignedIn:
    current = await _find_sign_in(request)
    # A browser's tabs share one cookie, so a page says which sign-in it believes that it has.
    if request.headers.get("x-tether-sign-in", current.stamp) != current.stamp:
        raise Conflict("sign_in_changed", "This sign-in has changed. Read GET /v1/sign-in again.")
    if request.method not in SAFE_METHODS and not hmac.compare_digest(
        request.headers.get("x-csrf-token", "").encode(), current.csrf_token.encode()
    ):
        raise Forbidden(
            "invalid_csrf_token", "Send GET /v1/sign-in's `csrf_token` as X-CSRF-Token."
        )
    return current


async def _by_cookie(request: Request) -> Caller:
    """A dashboard's sign-in counts as the secret key, with that member as its user and role."""
    current = await signed_in(request)
    token = request.headers.get("x-tether-customer-token")
    owner = current.owner if token is None else tokens.verify(current.tenant, token)
    return Caller(
        current.tenant,
        current.key_id,
        "secret",
        owner,
        client_address(request),
        _permissions("secret", owner, current.role),
        current.role,
        current.member_id,
    )


def client_address(request: Request) -> str:
    """As a pseudonym. Uvicorn has already put a trusted proxy's word in place of the peer."""
    host = request.client.host if request.client else ""
    if (forwarded := request.headers.getlist("x-forwarded-for")) and host not in str(forwarded):
        _warn_of_untrusted_proxy()
    return clients.pseudonym(host, request.app.state.services.settings)


@cache
def _warn_of_untrusted_proxy() -> None:
    log.warning(
        "An X-Forwarded-For header was ignored. If your proxy sent it, add the proxy to"
        " FORWARDED_ALLOW_IPS, or all visitors will share one address's limits."
    )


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


def _owner(request: Request, tenant: Tenant, kind: KeyKind, session_id: str | None) -> Owner | None:
    if (token := request.headers.get("x-tether-customer-token")) is not None:
        return tokens.verify(tenant, token)
    if (user_id := request.headers.get("x-tether-user-id")) is None:
        return None if session_id is None else Owner("visitor", session_id)
    if kind != "secret":
        raise Forbidden("secret_key_required", "X-Tether-User-Id needs the secret key.")
    with suppress(UnicodeError):  # Starlette reads a header as Latin-1, and hosts write UTF-8.
        user_id = user_id.encode("latin-1").decode()
    if not 0 < len(user_id) <= MAX_ID_LENGTH:
        raise Invalid("invalid_user_id", f"X-Tether-User-Id has 1 to {MAX_ID_LENGTH} characters.")
    return Owner("staff", user_id)


class Decision(Shape):
    session_id: str | None = None
    summary: str | None = None  # As it was shown to the person who confirms.


_chatting = Needs("chat")


async def _deciding(
    request: Request, key: ApiKey, session_id: SessionId = None, body: Decision | None = None
) -> Caller:
    """A visitor who decides an action may put their session id in the body instead."""
    in_body = body.session_id if body else None
    return await _chatting(request, key, in_body if session_id is None else session_id)


Admin = Depends(allow_admin)
MayChat = Annotated[Caller, Depends(_chatting)]
MayChatOrDecide = Annotated[Caller, Depends(_deciding)]
MayOversee = Annotated[Caller, Depends(Needs("oversee"))]
MayReply = Annotated[Caller, Depends(Needs("reply"))]
MayDecide = Annotated[Caller, Depends(Needs("decide"))]
MayManage = Annotated[Caller, Depends(Needs("manage"))]
MaySuggest = Annotated[Caller, Depends(Needs("suggest"))]
