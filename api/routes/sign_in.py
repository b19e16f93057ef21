"""Signing in to the dashboard, by a mailed link or the secret key."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, Request, Response
from pydantic import model_validator

from api.auth import COOKIE, client_address, signed_in
from api.context import Shared
from tether.packs import store as packs
from tether.plumbing.errors import Conflict, Forbidden, Unauthenticated
from tether.plumbing.shape import Shape
from tether.services import Services
from tether.staff import links, members, sign_ins
from tether.staff.email import Email
from tether.staff.sign_ins import SignedIn
from tether.tenancy import keys
from tether.tenancy.callers import OF_ROLE


async def _from_the_dashboard(request: Request, response: Response, services: Shared) -> None:
    """No CSRF token exists yet, and another site must not sign a browser in to its own tenant."""
    own = (request.headers.get("host"), urlsplit(services.settings.url).netloc)
    if (origin := request.headers.get("origin")) and origin.partition("://")[2] not in own:
        raise Forbidden("origin_not_allowed", "Sign in from the dashboard at TETHER_URL.")
    response.headers["Cache-Control"] = "no-store"


router = APIRouter(
    prefix="/v1/sign-in", tags=["sign-in"], dependencies=[Depends(_from_the_dashboard)]
)
Current = Annotated[SignedIn, Depends(signed_in)]


class WantedLink(Shape):
    email: Email
    next: links.Place | None = None


class Proof(Shape):
    token: str | None = None
    secret_key: str | None = None

    @model_validator(mode="after")
    def _just_one(self) -> Self:
        if (self.token is None) == (self.secret_key is None):
            raise ValueError("send either `token`, from a sign-in link, or `secret_key`")
        return self


@router.post("/link", status_code=202)
async def request_link(wanted: WantedLink, request: Request, services: Shared) -> dict[str, str]:
    if services.settings.smtp_url is None:
        raise Conflict(
            "mail_not_configured",
            "This Tether sends no mail. Sign in with the secret key, or set TETHER_SMTP_URL.",
        )
    async with services.db.system() as tx:
        await links.request(tx, wanted.email, client_address(request), wanted.next)
    return {"message": "If this address belongs to staff, a link is on its way."}


@router.post("")
async def sign_in(
    proof: Proof, request: Request, response: Response, services: Shared
) -> dict[str, object]:
    async with services.db.system() as tx:
        if proof.secret_key is None:
            link = await links.use(tx, proof.token or "")
            tenant_id, member_id, key_id = link.tenant_id, link.member_id, link.key_id
        elif (found := await keys.find(tx, proof.secret_key.strip())) and found[2] == "secret":
            tenant_id, member_id, key_id = found[0].id, None, found[1]
        else:
            raise Unauthenticated("invalid_key", "This is not a secret key in use (tsk_...).")
        await sign_ins.end(tx, request.cookies.get(COOKIE, ""))
    async with services.db.tenant(tenant_id) as tx:
        token, current = await sign_ins.begin(tx, member_id, key_id)
    response.set_cookie(
        COOKIE,
        token,
        max_age=round(sign_ins.LIFETIME.total_seconds()),
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https" or services.settings.url.startswith("https:"),
    )
    return await _view(services, current)


@router.get("")
async def read_sign_in(current: Current, services: Shared) -> dict[str, object]:
    return await _view(services, current)


@router.delete("", status_code=204, dependencies=[Depends(signed_in)])
async def sign_out(request: Request, response: Response, services: Shared) -> None:
    async with services.db.system() as tx:
        await sign_ins.end(tx, request.cookies[COOKIE])
    response.delete_cookie(COOKIE)


async def _view(services: Services, current: SignedIn) -> dict[str, object]:
    tenant = current.tenant
    async with services.db.tenant(tenant.id) as tx:
        pack = await packs.load(tx, tenant.pack_version)
        member = await members.hold(tx, current.member_id) if current.member_id else None
    return {
        "tenant": {"id": tenant.id, "name": tenant.name, "plan": tenant.plan},
        "staff": members.view(member) if member else None,
        "user_id": current.owner.id,
        "key_id": current.key_id,
        "role": current.role,
        "permissions": sorted(OF_ROLE[current.role]),
        "language": pack.language or "en",
        "csrf_token": current.csrf_token,
        "stamp": current.stamp,
        "sends_mail": services.settings.smtp_url is not None,
        "temporal_ui_url": services.settings.temporal_ui_url,
        "temporal_namespace": services.settings.temporal_namespace,
    }
