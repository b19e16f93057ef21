"""Buttons. A press brings back only a random token, and what it means is kept here."""

import secrets
from typing import Literal
from uuid import UUID

from models.tables.channels import Departure, StoredButton
from tether.channels.platform import Button
from tether.plumbing.db import Tx
from tether.tenancy.keys import digest

TOKEN_BYTES = 24


async def make(
    tx: Tx,
    departure: Departure,
    kind: Literal["confirm", "reject", "choice"],
    label: str,
    text: str,
    action_id: UUID | None = None,
) -> Button:
    data = secrets.token_urlsafe(TOKEN_BYTES)
    await tx.insert(
        StoredButton(
            tenant_id=departure.tenant_id,
            message_id=departure.id,
            chat_id=departure.chat_id,
            digest=digest(data),
            kind=kind,
            label=label,
            text=text,
            action_id=action_id,
        )
    )
    return Button(label, data)


async def find(tx: Tx, data: str) -> StoredButton | None:
    return await tx.first(StoredButton, "select * from buttons where digest = $1", digest(data))


async def press(tx: Tx, button: StoredButton) -> bool:
    """False for the second press of a double one. A menu's button still works again later."""
    query = (
        "update buttons set pressed_at = now() where id = $1"
        " and (pressed_at is null or pressed_at < now() - interval '30 s') returning true"
    )
    return bool(await tx.value(query, button.id))
