"""Asks the business's host who owns a phone number that the platform has verified."""

from datetime import timedelta
from http import HTTPStatus
from uuid import uuid4

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from models.tables.base import now
from tether.channels.chats import OpenChat
from tether.channels.platform import Refused
from tether.plumbing.http import Http, HttpError
from tether.plumbing.signing import signed_headers
from tether.tenancy.owners import HostId, Named, Owner

SECONDS = 5
MAX_ANSWER_BYTES = 64_000
ANSWER_LASTS = timedelta(hours=1)  # Numbers change hands, so the host is asked again.


class _Answer(BaseModel, coerce_numbers_to_str=True):
    customer_id: HostId | None
    name: HostId | None = None


def is_due(chat: OpenChat, *, is_asked_for: bool) -> bool:
    if not chat.channel.phone_lookup_url or chat.row.linked_by == "code":
        return False
    is_fresh = chat.row.phone_asked_at and chat.row.phone_asked_at > now() - ANSWER_LASTS
    return is_asked_for or not (chat.row.declines_phone or is_fresh)


async def owner_of(http: Http, chat: OpenChat, phone: str) -> Owner | None:
    """None if the host knows no such number. Raises Refused if it did not say."""
    body = to_json({"phone": phone, "channel": chat.channel.kind})
    try:
        response = await http.send(
            "POST",
            chat.channel.phone_lookup_url or "",
            headers=signed_headers(chat.tenant.signing_secret, str(uuid4()), body),
            content=body,
            timeout=SECONDS,
            max_bytes=MAX_ANSWER_BYTES,
        )
    except HttpError as error:
        raise _failed(str(error)) from None
    if response.status == HTTPStatus.NOT_FOUND:
        return None
    if response.status != HTTPStatus.OK:
        raise _failed(f"The host answered HTTP {response.status}.")
    try:
        answer = _Answer.model_validate_json(response.body)
    except ValidationError:
        raise _failed("The host's answer has no `customer_id`.") from None
    if answer.customer_id is None:
        return None
    if not f"{answer.customer_id}{answer.name}".isprintable():
        raise _failed("The host's answer holds an invisible character.")
    customer = Owner("customer", answer.customer_id)
    return Named("customer", customer.id, answer.name) if answer.name else customer


def _failed(why: str) -> Refused:
    return Refused(
        "phone_lookup_failed", f"`phone_lookup_url` did not say whose number it is. {why}"
    )
