"""Linking a chat to a customer's account, by a sign-in on the business's own page.

The page shows a code, which must then be sent in the chat. A button there would not do: whoever
got a customer to open their link could press it.
"""

import hmac
import re
import secrets
from datetime import datetime, timedelta
from uuid import UUID

import httpx2
from pydantic import BaseModel

from models.tables.base import now
from models.tables.channels import AccountLink
from tether.channels import chats, notices
from tether.channels.chats import OpenChat
from tether.plumbing.db import Tx
from tether.plumbing.errors import NotFound
from tether.tenancy import audit
from tether.tenancy.keys import digest
from tether.tenancy.owners import Named, Owner

MINUTES = 15
MOST_TRIES = 5
PARAMETER = "tether_link"
QUESTION_LASTS = timedelta(hours=1)

_CODE = re.compile(r"(?<![0-9])([0-9]{3}) ?([0-9]{3})(?![0-9])")


class Claimed(BaseModel):
    """For the business's page to show."""

    code: str
    channel: str
    sender_name: str | None
    expires_at: datetime


async def offer(tx: Tx, chat: OpenChat, question_id: UUID | None) -> str | None:
    """Remembers the question, and gives a new link if the channel has a sign-in page."""
    query = "update chats set question_id = coalesce($2, question_id) where id = $1"
    await tx.execute(query, chat.id, question_id)
    if not chat.channel.sign_in_url:
        return None
    token, expires_at = secrets.token_urlsafe(24), now() + timedelta(minutes=MINUTES)
    await tx.insert(
        AccountLink(
            tenant_id=chat.tenant.id, chat_id=chat.id, digest=digest(token), expires_at=expires_at
        )
    )
    return str(httpx2.URL(chat.channel.sign_in_url).copy_set_param(PARAMETER, token))


async def claim(tx: Tx, token: str, customer: Owner) -> Claimed:
    """The first customer to come has it. They get the same code if their page loads again."""
    link = await tx.first(
        AccountLink,
        "update account_links set customer_id = $2, customer_name = $3, code = coalesce(code, $4)"
        " where digest = $1 and expires_at > now() and coalesce(customer_id, $2) = $2 returning *",
        digest(token),
        customer.id,
        customer.name if isinstance(customer, Named) else None,
        f"{secrets.randbelow(10**6):06}",
    )
    if not (link and link.code):
        raise NotFound("unknown_link", "This link is used or expired. Send /link in the chat.")
    chat = await chats.load(tx, link.chat_id)
    return Claimed(
        code=link.code,
        channel=chat.channel.kind,
        sender_name=chat.row.name,
        expires_at=link.expires_at,
    )


async def code_in(tx: Tx, chat: OpenChat, text: str) -> str | None:
    """Six digits are a code only while one is awaited."""
    found = _CODE.search(text)
    return "".join(found.groups()) if found and await _claimed(tx, chat) else None


async def redeem(tx: Tx, chat: OpenChat, code: str) -> Owner | None:
    """The customer whose code it is. If it is wrong, the chat is told."""
    claimed = await _claimed(tx, chat)
    for link in claimed:
        if link.customer_id and hmac.compare_digest(link.code or "", code):
            name = link.customer_name
            customer = Owner("customer", link.customer_id)
            return Named("customer", customer.id, name) if name else customer
    await tx.execute(
        "update account_links set tries = tries + 1,"
        " expires_at = case when tries + 1 < $2 then expires_at else now() end where id = any($1)",
        [link.id for link in claimed],
        MOST_TRIES,
    )
    await chats.say(
        tx, chat, notices.WRONG_CODE if await _claimed(tx, chat) else notices.CODE_SPENT
    )
    return None


async def _claimed(tx: Tx, chat: OpenChat) -> list[AccountLink]:
    query = (
        "select * from account_links where chat_id = $1 and code is not null and expires_at > now()"
    )
    return await tx.all(AccountLink, query, chat.id)


async def link(tx: Tx, chat: OpenChat, customer: Owner, by: str) -> tuple[OpenChat, str]:
    """The chat in its new conversation, and the question that waited for this, if any."""
    question = await tx.value(
        "select string_agg(text, e'\\n' order by number) from messages where conversation_id = $1"
        " and turn_id = $2 and role = 'user' and created_at > now() - $3::interval",
        *(chat.conversation.id, chat.row.question_id, QUESTION_LASTS),
    )
    await audit.record(tx, customer.actor, "chat.linked", chat.id)
    linked = await chats.move(tx, chat, customer, by)
    if chat.conversation.last_number:  # Someone who is known from their first word is not told.
        await chats.say(tx, linked, notices.LINKED)
    return linked, question or ""


async def unlink(tx: Tx, chat: OpenChat, actor: str) -> OpenChat:
    if chat.owner.kind == "customer":
        await audit.record(tx, actor, "chat.unlinked", chat.id)
        chat = await chats.move(tx, chat, None, None)
    await chats.say(tx, chat, notices.UNLINKED)
    return chat


async def decline(tx: Tx, chat: OpenChat) -> None:
    """Unlinks at the customer's own wish, after which their phone number does not link them."""
    await tx.execute("update chats set declines_phone = true where id = $1", chat.id)
    await unlink(tx, chat, chat.owner.actor)


async def decline_everywhere(tx: Tx, customer: Owner) -> None:
    for (chat_id,) in await tx.records(
        "select chats.id from chats join conversations on conversations.id = conversation_id"
        " where conversations.tenant_id = current_tenant()"
        " and owner_kind = 'customer' and owner_id = $1 order by conversations.id",
        customer.id,
    ):
        if (chat := await chats.hold(tx, chat_id)).owner == customer:
            await decline(tx, chat)


async def sweep(tx: Tx) -> None:
    await tx.execute("delete from account_links where expires_at < now()")
