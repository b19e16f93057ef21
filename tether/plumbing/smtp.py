"""Sends plain-text mail through the operator's SMTP server."""

import asyncio
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from urllib.parse import unquote, urlsplit
from uuid import UUID

import aiosmtplib

from tether.plumbing.errors import Misconfigured

ENCODED_WORD = "=?"  # Begins text that mail software decodes, line breaks included.

_STARTTLS = {"": None, "starttls=required": True, "starttls=off": False}


class Undelivered(Exception):
    """Its text is safe to log. Unless it is `final`, a later attempt may work."""

    def __init__(self, cause: str, *, final: bool = False) -> None:
        super().__init__(cause)
        self.final = final


class Smtp:
    def __init__(self, url: str, sender: str) -> None:
        try:
            self._url = urlsplit(url)
            self._port = self._url.port
            self._starttls = _STARTTLS[self._url.query]
            usable = self._url.scheme in ("smtp", "smtps") and self._url.hostname
        except (ValueError, KeyError):
            usable = False
        if not usable:
            raise Misconfigured(
                "Write TETHER_SMTP_URL as smtp://user:password@host:587 or smtps://..., with the"
                " password percent-encoded. It may end in ?starttls=required or ?starttls=off."
            )
        if self._url.scheme == "smtps":
            self._starttls = False
        elif self._url.username and self._starttls is None:
            self._starttls = True  # Or whoever hides the server's offer of TLS reads the password.

        self._sender = sender
        mailbox, _, self._domain = parseaddr(sender)[1].rpartition("@")
        if not (mailbox and self._domain):
            raise Misconfigured("Write TETHER_MAIL_FROM as Name <address@your.domain>.")

    async def send(self, mail_id: UUID, to: str, subject: str, text: str, timeout: float) -> None:
        message = EmailMessage()
        message["From"] = self._sender
        message["To"] = to
        message["Subject"] = " ".join(subject.split()).replace(ENCODED_WORD, "= ?")
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = f"<{mail_id}@{self._domain}>"
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(text, cte="quoted-printable")
        try:
            async with asyncio.timeout(timeout):
                await aiosmtplib.send(
                    message,
                    recipients=[to],
                    hostname=self._url.hostname,
                    port=self._port,
                    username=self._url.username and unquote(self._url.username),
                    password=self._url.password and unquote(self._url.password),
                    use_tls=self._url.scheme == "smtps",
                    start_tls=self._starttls,
                )
        except aiosmtplib.SMTPRecipientsRefused as refused:
            code = refused.recipients[0].code
            raise Undelivered(f"the recipient was refused ({code})", final=code >= 500) from None
        except aiosmtplib.SMTPResponseException as error:
            # A server's own words may quote the address or the message.
            raise Undelivered(f"{type(error).__name__} ({error.code})") from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise Undelivered(f"{type(error).__name__}: {error}") from None
