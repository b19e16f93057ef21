"""Hands mail to a tenant's SMTP server. Its own words are not passed on: they may quote it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiosmtplib

from tether.channels.email.servers import Server, tls_context
from tether.channels.platform import Broken, Failure, Later, Refused

LOGIN_NEEDED = 530


@asynccontextmanager
async def signed_in(
    server: Server, domain: str, seconds: float, *, allow_private: bool
) -> AsyncIterator[aiosmtplib.SMTP]:
    """`seconds` bounds all that is done inside."""
    try:
        async with asyncio.timeout(seconds):
            with await server.dial(allow_private=allow_private) as line:
                client = aiosmtplib.SMTP(
                    hostname=server.host,
                    sock=line.dup(),
                    local_hostname=domain,
                    use_tls=server.tls,
                    start_tls=False,
                    tls_context=tls_context(),
                )
                try:
                    await client.connect()
                    await _enter(client, server, start_tls=server.must_start_tls(line))
                    yield client
                finally:
                    client.close()
    except aiosmtplib.SMTPRecipientsRefused as error:
        raise _failure(error.recipients[0], server) from None
    except aiosmtplib.SMTPResponseException as error:
        raise _failure(error, server) from None
    except (aiosmtplib.SMTPException, OSError) as error:
        raise server.lost(error) from None


async def _enter(client: aiosmtplib.SMTP, server: Server, *, start_tls: bool) -> None:
    await client.ehlo()
    if start_tls:
        if not client.supports_extension("starttls"):
            raise server.lacks_tls()
        await client.starttls()
        await client.ehlo()
    if server.user and client.supports_extension("auth"):
        await client.login(server.user, server.password)


def _failure(error: aiosmtplib.SMTPResponseException, server: Server) -> Failure:
    code = error.code
    if code < 500:
        return Later("unavailable", f"The SMTP server asked to try later ({code}).")
    if isinstance(error, aiosmtplib.SMTPAuthenticationError) or code == LOGIN_NEEDED:
        return server.refused_login()
    if isinstance(error, aiosmtplib.SMTPRecipientRefused):
        return Refused("bounced", f"The SMTP server refused the customer's address ({code}).")
    if isinstance(error, aiosmtplib.SMTPDataError):
        return Refused("refused", f"The SMTP server refused the mail ({code}).")
    return Broken("not_permitted", f"The SMTP server will not send from this address ({code}).")
