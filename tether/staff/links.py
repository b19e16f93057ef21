"""Links into the dashboard. A sign-in link works once, briefly, and is stored hashed."""

import math
import secrets
from datetime import datetime, timedelta
from typing import Annotated
from uuid import UUID

from pydantic import Field

from models.tables.sign_in import SignInLink
from models.tables.staff import Mail
from tether.plumbing.db import Tx
from tether.plumbing.errors import TooFast, Unauthenticated
from tether.plumbing.outbox import waking
from tether.tenancy import keys, rates

LIFETIME_MINUTES = 15
LIFETIME = timedelta(minutes=LIFETIME_MINUTES)
INVITATION_LIFETIME = timedelta(days=3)  # Nobody is waiting for this mail.
INVITATIONS_PER_MINUTE = 3  # To one member.
REQUESTS_PER_EMAIL = 5  # Within a link's lifetime, so one already sent still works.
REQUESTS_PER_CLIENT = 60

# A link or sign-in is valid until it expires, or the key that issued it is revoked.
LIVE = f"""
    expires_at > now()
    and (key_id is null or exists (select from keys where keys.id = key_id and {keys.LIVE}))
"""
_QUEUE = """
    insert into mail (id, tenant_id, member_id, due_at, tries, kind, place)
    select gen_random_uuid(), tenant_id, id, now(), 0, $1, $2 from staff
"""
_TO_AN_EMAIL = waking(Mail, f"{_QUEUE} where email = $3 for key share")
_TO_A_MEMBER = waking(Mail, f"{_QUEUE} where id = $3 for key share")

# A screen, and perhaps an id. Anyone may ask for a link, so this admits no words of theirs.
Place = Annotated[str, Field(pattern=r"^[a-z]{1,20}(/[A-Za-z0-9_-]{1,64})?$")]


def dashboard(base_url: str, place: str) -> str:
    """The place is in the fragment, which reaches no server: a scanner's GET uses nothing up."""
    return f"{base_url.rstrip('/')}/dashboard#/{place}"


async def request(tx: Tx, email: str, client_address: str, place: str | None) -> None:
    """In a system transaction: a mail from each tenant that knows the email, if any does."""
    await _admit(tx, f"client:{client_address}", REQUESTS_PER_CLIENT)
    await _admit(tx, f"email:{email}", REQUESTS_PER_EMAIL)
    await tx.execute(_TO_AN_EMAIL, "sign_in", place, email)


async def invite(tx: Tx, member_id: UUID) -> None:
    await rates.admit(tx, f"invitations:{member_id}", INVITATIONS_PER_MINUTE)
    await tx.execute(_TO_A_MEMBER, "invitation", None, member_id)


async def _admit(tx: Tx, subject: str, most: int) -> None:
    digest = keys.digest(subject)
    await tx.execute("delete from link_requests where subject = $1 and ends_at <= now()", digest)
    [(hits, left)] = await tx.records(
        "insert into link_requests as seen (subject, ends_at, hits)"
        " values ($1, now() + make_interval(mins => $2), 1)"
        " on conflict (subject) do update set hits = seen.hits + 1 returning hits, ends_at - now()",
        digest,
        LIFETIME_MINUTES,
    )
    if hits > most:
        wait = math.ceil(left.total_seconds())
        message = f"Too many links were asked for. Use one already sent, or wait {wait} s."
        raise TooFast("rate_limited", message, wait)


async def issue(
    tx: Tx,
    base_url: str,
    member_id: UUID,
    *,
    key_id: UUID | None = None,
    lifetime: timedelta = LIFETIME,
    place: str | None = None,
) -> tuple[str, datetime]:
    token = secrets.token_urlsafe(32)
    expires_at = await tx.value(
        "insert into sign_in_links (id, tenant_id, digest, member_id, key_id, expires_at)"
        " values (gen_random_uuid(), current_tenant(), $1, $2, $3, now() + $4)"
        " returning expires_at",
        keys.digest(token),
        member_id,
        key_id,
        lifetime,
    )
    onward = f"?next={place}" if place else ""
    return dashboard(base_url, f"sign-in/{token}{onward}"), expires_at


async def use(tx: Tx, token: str) -> SignInLink:
    """In a system transaction."""
    query = f"delete from sign_in_links where digest = $1 and {LIVE} returning *"
    if link := await tx.first(SignInLink, query, keys.digest(token)):
        return link
    raise Unauthenticated("invalid_link", "This link has expired or was used. Ask for a new one.")


async def sweep(tx: Tx) -> None:
    await tx.execute("delete from sign_in_links where expires_at < now()")
    await tx.execute("delete from link_requests where ends_at < now()")
