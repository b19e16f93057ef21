"""Turns queued mail into letters and sends them."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from models.tables.inbox import ReplyMail
from models.tables.staff import Mail
from tether.packs import store as packs
from tether.plumbing.db import Database, Tx
from tether.plumbing.outbox import SEND_SECONDS, claim
from tether.plumbing.smtp import Smtp, Undelivered
from tether.staff import gathering, letters, links
from tether.tenancy import tenants

LONGEST_WAIT_SECONDS = 300
KEPT = timedelta(days=3)

log = logging.getLogger(__name__)


async def send_next(db: Database, smtp: Smtp, base_url: str, tenant_id: UUID) -> bool:
    async with db.tenant(tenant_id) as tx:
        if (mail := await claim(tx, Mail)) is None:
            return False
    # A transaction of its own, because removing a member locks the member before their mail.
    async with db.tenant(tenant_id) as tx:
        to = await tx.value("select email from staff where id = $1 for key share", mail.member_id)
        if to is None or not (gathered := await gathering.gather(tx, mail)):
            return True
        letter = await _letter(tx, gathered, base_url)
    await _send(db, smtp, mail, to, letter, gathered)
    return True


async def send_next_reply(db: Database, smtp: Smtp, tenant_id: UUID) -> bool:
    """To the address as it is now: its owner may have changed it or taken it back."""
    async with db.tenant(tenant_id) as tx:
        if (mail := await claim(tx, ReplyMail)) is None:
            return False
        addressed = await tx.records(
            "select email, reply_language, text from messages"
            " join conversations on conversations.id = conversation_id"
            " where messages.id = $1 and email is not null",
            mail.message_id,
        )
        if not addressed:
            await tx.execute("delete from reply_mail where id = $1", mail.id)
            return True
        [(to, language, text)], tenant = addressed, await tenants.current(tx)
    await _send(db, smtp, mail, to, letters.reply(text, language, business=tenant.name), [mail])
    return True


async def _send(
    db: Database,
    smtp: Smtp,
    mail: Mail | ReplyMail,
    to: str,
    letter: letters.Letter,
    gathered: Sequence[Mail | ReplyMail],
) -> None:
    wait = None
    try:
        await smtp.send(mail.id, to, letter.subject, letter.text, SEND_SECONDS)
    except Undelivered as failure:
        log.warning(
            "Mail %s is %s: %s", mail.id, "dropped" if failure.final else "delayed", failure
        )
        if not failure.final:
            wait = timedelta(seconds=min(2**mail.tries, LONGEST_WAIT_SECONDS))

    table = mail.__tablename__
    async with db.tenant(mail.tenant_id) as tx:
        if wait:
            await tx.execute(f"update {table} set due_at = now() + $2 where id = $1", mail.id, wait)
        else:
            sent = [each.id for each in gathered]
            await tx.execute(f"delete from {table} where id = any($1)", sent)


async def _letter(tx: Tx, gathered: list[Mail], base_url: str) -> letters.Letter:
    tenant, kind = await tenants.current(tx), gathered[0].kind
    language = (await packs.load(tx, tenant.pack_version)).language
    items = [letters.Item(await _link(tx, each, base_url), each.summary or "") for each in gathered]
    if len(items) == 1:
        return letters.write(kind, language, items[0], business=tenant.name)
    screen = links.dashboard(base_url, "approvals" if gathered[0].action_id else "inbox")
    return letters.write_many(kind, language, items, business=tenant.name, link=screen)


async def _link(tx: Tx, mail: Mail, base_url: str) -> str:
    if mail.kind == "sign_in":
        # Issued only now, so that the queue holds no token and a late mail still works.
        link, _ = await links.issue(tx, base_url, mail.member_id, place=mail.place)
    elif mail.kind == "invitation":
        link, _ = await links.issue(
            tx, base_url, mail.member_id, lifetime=links.INVITATION_LIFETIME
        )
    elif mail.kind == "model_refuses":
        link = links.dashboard(base_url, "model")
    elif mail.action_id:
        link = links.dashboard(base_url, f"approvals/{mail.action_id}")
    else:
        link = links.dashboard(base_url, f"inbox/{mail.conversation_id}")
    return link


async def sweep(tx: Tx) -> None:
    for table in ("mail", "reply_mail"):
        await tx.execute(f"delete from {table} where created_at < now() - $1::interval", KEPT)
