"""A mailbox as a channel."""

import asyncio
import logging
import re
import time
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from typing import Annotated

import aiosmtplib
from pydantic import AwareDatetime, Field, SecretStr, field_validator

from tether.channels.email import imap, reading, smtp, threads
from tether.channels.email.servers import Server
from tether.channels.platform import (
    CALL_SECONDS,
    Account,
    Button,
    Chat,
    Event,
    File,
    Incoming,
    Outgoing,
    Platform,
    Polled,
    Refused,
)
from tether.plumbing.http import Oversized
from tether.plumbing.smtp import ENCODED_WORD

log = logging.getLogger(__name__)

WAIT_SECONDS = 30  # For new mail, on one login.
LOOK_SECONDS = 2
TRANSFER_SECONDS = 30
SEND_SECONDS = 20  # A server may scan a mail before it answers.
MAILS_A_POLL = 10
# From one sender. It ends a loop with a robot that bears none of a robot's marks.
MAILS_A_DAY = 30

ServerUrl = Annotated[SecretStr, Field(max_length=2_000)]


class EmailAccount(Account):
    address: Annotated[str, Field(max_length=254)]
    imap_url: ServerUrl
    smtp_url: ServerUrl
    # What lay in the mailbox before then is not answered.
    answer_since: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))

    @field_validator("address")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        if not reading.ADDRESS.fullmatch(address := address.strip().lower()):
            raise ValueError("write an address such as help@shop.example")
        return address

    @field_validator("imap_url")
    @classmethod
    def _is_imap(cls, url: SecretStr) -> SecretStr:
        Server.at(url.get_secret_value(), "imap")
        return url

    @field_validator("smtp_url")
    @classmethod
    def _is_smtp(cls, url: SecretStr) -> SecretStr:
        Server.at(url.get_secret_value(), "smtp")
        return url


class Email(Platform[EmailAccount]):
    account_type = EmailAccount
    longest_text = longest_text_with_buttons = 200_000
    most_buttons = 2  # An approval's. Choices are listed as text.
    proves_sender = False

    @property
    def account_id(self) -> str:
        return self.account.address

    @property
    def polls(self) -> bool:
        return True

    async def check(self) -> str:
        async with self._imap(CALL_SECONDS), self._smtp(CALL_SECONDS) as client:
            await client.mail(self.account.address)
        return self.account.address

    async def poll(self, cursor: str | None) -> Polled:
        async with self._imap(WAIT_SECONDS + TRANSFER_SECONDS) as session:
            mailbox = session.mailbox
            last = await session.run(self._last_read, mailbox, cursor)
            until = time.monotonic() + WAIT_SECONDS
            # A first cursor is given back at once, to be kept.
            while not (uids := await session.run(mailbox.after, last)) and cursor:
                if time.monotonic() > until:
                    break
                await asyncio.sleep(LOOK_SECONDS)
            events = []
            for last in uids[:MAILS_A_POLL]:
                if event := await session.run(self._event, mailbox, last):
                    events.append(event)
                if time.monotonic() > until:
                    break
            return Polled(events, f"{mailbox.validity}:{last}")

    def _last_read(self, mailbox: imap.Mailbox, cursor: str | None) -> int:
        since = self.account.answer_since.timestamp()
        if cursor is None:
            return mailbox.last_before(since)
        validity, last = map(int, cursor.split(":"))
        if validity == mailbox.validity:
            return last
        # The server has numbered its mail anew. What is read twice is known by its id.
        return mailbox.last_before(max(since, time.time() - imap.DAY))

    def _event(self, mailbox: imap.Mailbox, uid: int) -> Event | None:
        if (raw := mailbox.mail(uid)) is None:
            return None
        try:
            event = reading.read(raw, self.account.address, f"{mailbox.validity}:{uid}")
        except Exception as error:  # No mail, however it is formed, may hold up those behind it.
            log.warning("A mail could not be read: %s", type(error).__name__)
            return None
        sender = event.chat.sender if isinstance(event, Incoming) else None
        if sender and mailbox.count_that_day(sender, uid) > MAILS_A_DAY:
            log.warning("A mail was left unanswered, as its sender has sent too many today.")
            return None
        return event

    async def fetch(self, file: File, max_bytes: int) -> bytes:
        if (file.size or 0) > max_bytes:
            raise Oversized(max_bytes)
        async with self._imap(TRANSFER_SECONDS) as session:
            return await session.run(_attachment, session.mailbox, file.reference)

    async def send(self, chat: Chat, message: Outgoing) -> str:
        mail_id = threads.our_id(chat.thread, message.id, self._domain)
        subject = chat.envelope["subject"].replace(ENCODED_WORD, "= ?")
        mail = EmailMessage(SMTP)
        mail["From"] = self.account.address
        mail["Subject"] = subject if re.match("re:", subject, re.IGNORECASE) else f"Re: {subject}"
        mail["Date"] = formatdate(usegmt=True)
        mail["Auto-Submitted"] = "auto-replied"
        mail["X-Auto-Response-Suppress"] = "All"
        links = [f"{button.label}:\n{self._link(button)}" for button in message.buttons]
        mail.set_content("\n\n".join([message.text, *links]), cte="quoted-printable")
        earlier = chat.envelope["references"].split()
        # The library would fold a long id as encoded words, which no reader takes for an id.
        verbatim = (
            f"To: {chat.sender}\r\nMessage-ID: {mail_id}\r\nIn-Reply-To: {earlier[-1]}\r\n"
            + "References: "
            + "\r\n ".join(earlier)
            + "\r\n"
        )
        async with self._smtp(SEND_SECONDS) as client:
            await client.sendmail(
                self.account.address, [chat.sender], verbatim.encode() + bytes(mail)
            )
        return mail_id

    def _link(self, button: Button) -> str:
        return f"{self.settings.url.rstrip('/')}/decide/{button.data}"

    @property
    def _domain(self) -> str:
        return self.account.address.rpartition("@")[2]

    def _imap(self, seconds: float) -> AbstractAsyncContextManager[imap.Session]:
        server = Server.at(self.account.imap_url.get_secret_value(), "imap")
        return imap.opened(server, seconds, allow_private=self.settings.allow_private_hosts)

    def _smtp(self, seconds: float) -> AbstractAsyncContextManager[aiosmtplib.SMTP]:
        server = Server.at(self.account.smtp_url.get_secret_value(), "smtp")
        allow_private = self.settings.allow_private_hosts
        return smtp.signed_in(server, self._domain, seconds, allow_private=allow_private)


def _attachment(mailbox: imap.Mailbox, reference: str) -> bytes:
    validity, uid, number = map(int, reference.split(":"))
    raw = mailbox.mail(uid) if validity == mailbox.validity else None
    if raw is None:
        raise Refused("file_gone", "The mail has been moved or deleted.")
    parts = list(reading.attachments(message_from_bytes(raw)))
    if len(raw) >= imap.MAX_MAIL_BYTES and number == len(parts) - 1:
        raise Oversized(imap.MAX_MAIL_BYTES)  # The cut may have fallen within it.
    return reading.content(parts[number])
