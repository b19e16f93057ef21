"""Channels: managing them, their webhooks, and linking a chat to a customer's account."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks, Body, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field, ValidationError

from api.auth import MayChat, MayManage
from api.context import Paged, Shared, Temporal
from models.tables.channels import Channel
from tether.channels import arrivals, links, store
from tether.channels.accounts import Accounts
from tether.channels.managing import Managing
from tether.channels.platform import Broken, Platform
from tether.channels.store import ChannelView
from tether.plumbing.errors import Forbidden, Invalid, Unauthenticated, Unavailable
from tether.plumbing.shape import Shape
from tether.services import Services
from tether.tenancy.callers import Caller
from tether.tenancy.owners import Owner
from workflows.chat import wake

Fields = Annotated[dict[str, Any], Body(description="Those of its `kind`: see docs/channels.md.")]

router = APIRouter(prefix="/v1", tags=["channels"])


class ChannelPage(BaseModel):
    channels: list[ChannelView]
    next_cursor: str | None


class SignIn(Shape):
    link: str = Field(max_length=200)  # The `tether_link` that the sign-in page was opened with.


def _managing(services: Services) -> Managing:
    return Managing(services.db, Accounts(services.http, services.settings))


@contextmanager
def _as_part_of_the_request() -> Iterator[None]:
    """A channel's fields depend on its kind, so they are checked later than other bodies."""
    try:
        yield
    except ValidationError as error:
        problems = [problem | {"loc": ("body", *problem["loc"])} for problem in error.errors()]
        raise RequestValidationError(problems) from None


@router.post("/channels", status_code=201)
async def add_channel(fields: Fields, caller: MayManage, services: Shared) -> ChannelView:
    with _as_part_of_the_request():
        return ChannelView.of(await _managing(services).add(caller, fields), services.settings)


@router.get("/channels")
async def list_channels(caller: MayManage, services: Shared, page: Paged) -> ChannelPage:
    async with services.db.tenant(caller.tenant.id) as tx:
        channels, cursor = await store.listed(tx, page)
    views = [ChannelView.of(channel, services.settings) for channel in channels]
    return ChannelPage(channels=views, next_cursor=cursor)


@router.get("/channels/{channel_id}")
async def read_channel(channel_id: UUID, caller: MayManage, services: Shared) -> ChannelView:
    async with services.db.tenant(caller.tenant.id) as tx:
        return ChannelView.of(await store.get(tx, channel_id), services.settings)


@router.patch("/channels/{channel_id}")
async def change_channel(
    channel_id: UUID, fields: Fields, caller: MayManage, services: Shared
) -> ChannelView:
    """Connects it again, and sends what was waiting for it. A new `api_url` needs the secrets."""
    with _as_part_of_the_request():
        channel = await _managing(services).change(caller, channel_id, fields)
    return ChannelView.of(channel, services.settings)


@router.post("/channels/{channel_id}/check")
async def check_channel(channel_id: UUID, caller: MayManage, services: Shared) -> ChannelView:
    """Asks the platform now. `status` and `failure` have its answer."""
    async with services.db.tenant(caller.tenant.id) as tx:
        channel = await store.get(tx, channel_id)
    return ChannelView.of(await _managing(services).check(channel), services.settings)


@router.delete("/channels/{channel_id}", status_code=204)
async def remove_channel(channel_id: UUID, caller: MayManage, services: Shared) -> None:
    await _managing(services).remove(caller, channel_id)


@router.get("/channels/{channel_id}/webhook", include_in_schema=False)
async def greet_platform(channel_id: UUID, request: Request, services: Shared) -> PlainTextResponse:
    """For a platform that tries the address before it uses it."""
    _, platform = await _open(services, channel_id)
    if (answer := platform.handshake(request.query_params)) is None:
        raise Forbidden("invalid_verify_token", "This is not the channel's `verify_token`.")
    return PlainTextResponse(answer, headers={"X-Content-Type-Options": "nosniff"})


@router.post("/channels/{channel_id}/webhook", include_in_schema=False)
async def take_delivery(
    channel_id: UUID, request: Request, services: Shared, temporal: Temporal, later: BackgroundTasks
) -> dict[str, str]:
    """For the platform, which proves itself by a signature or a secret."""
    (channel, platform), body = await _open(services, channel_id), await request.body()
    if not platform.is_authentic(request.headers, body):
        raise Unauthenticated("invalid_signature", "This delivery is not the platform's.")
    try:
        events = platform.parse(body)
    except ValueError:
        raise Invalid("invalid_delivery", "The body is not what this platform sends.") from None
    for chat in await arrivals.store(services.db, channel, events):
        later.add_task(wake, temporal, services.settings, chat)
    return {}


async def _open(services: Services, channel_id: UUID) -> tuple[Channel, Platform[Any]]:
    async with services.db.system() as tx:
        channel = await store.get(tx, channel_id)
    try:
        return channel, Accounts(services.http, services.settings).open(channel)
    except Broken:
        raise Unavailable("unavailable", "This channel cannot take deliveries now.") from None


@router.post("/channel-links")
async def claim_link(body: SignIn, caller: MayChat, services: Shared) -> links.Claimed:
    """From the business's sign-in page, with the customer's token. Show them the `code`."""
    async with services.db.tenant(caller.tenant.id) as tx:
        return await links.claim(tx, body.link, _customer(caller))


@router.delete("/channel-links", status_code=204)
async def unlink_chats(caller: MayChat, services: Shared) -> None:
    """Unlinks every chat of the customer whose token this is."""
    async with services.db.tenant(caller.tenant.id) as tx:
        await links.decline_everywhere(tx, _customer(caller))


def _customer(caller: Caller) -> Owner:
    if caller.owner is None or caller.owner.kind != "customer":
        raise Forbidden("customer_token_required", "Send the customer's X-Tether-Customer-Token.")
    return caller.owner
