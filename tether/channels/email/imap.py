"""Reads a mailbox, and changes nothing in it."""

import asyncio
import imaplib
import re
import socket
import time
from bisect import bisect_left
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from tether.channels.email.servers import Server, tls_context
from tether.channels.platform import Broken, Later

MAX_MAIL_BYTES = 36_000_000  # An attachment of 25 MB, encoded.
MAX_LISTING_BYTES = 2_000_000
DAY = 24 * 3_600

T = TypeVar("T")


class Mailbox(imaplib.IMAP4):
    """Its methods block: call them through `opened`'s `Session`."""

    def __init__(self, server: Server, connection: socket.socket) -> None:
        self._connection = connection
        self._allowance = MAX_LISTING_BYTES
        super().__init__(server.host, server.port)
        self._server = server

    def _create_socket(self, timeout: float | None) -> socket.socket:
        return self._connection

    def readline(self) -> bytes:
        line = super().readline()
        self._spend(len(line) + 100)  # A flood of short lines costs more to keep than to send.
        return line

    def read(self, size: int) -> bytes:
        self._spend(size)
        return super().read(size)

    def _spend(self, size: int) -> None:
        """imaplib would keep all that a server chose to send."""
        self._allowance -= size
        if self._allowance < 0:
            raise self.abort("the answer is too long")

    def enter(self, *, start_tls: bool) -> None:
        server = self._server
        if start_tls:
            if "STARTTLS" not in self.capabilities:
                raise server.lacks_tls()
            self.starttls(tls_context())
        self._log_in()
        if not server.folder.isascii() or self.select(_quoted(server.folder), True)[0] != "OK":
            raise Broken("no_folder", "The mailbox has no such folder. Name one in Latin letters.")
        self.validity = int(self.response("UIDVALIDITY")[1][-1])

    def _log_in(self) -> None:
        user, password = self._server.user, self._server.password
        try:
            if (user + password).isascii():
                self.login(_quoted(user), password)
            else:
                self.authenticate("PLAIN", lambda _: f"\0{user}\0{password}".encode())
        except self.abort:
            raise
        except self.error as error:
            if re.search(r"\[(UNAVAILABLE|LIMIT|INUSE)\]", str(error)):
                raise Later("unavailable", "The IMAP server is busy.") from None
            raise self._server.refused_login() from None

    def last_before(self, moment: float) -> int:
        """The UID after which every mail arrived at that moment or later."""
        newest = max(self._search("UID", "*"), default=0)
        # A search knows only days, and those in the server's own zone.
        recent = self._search("SINCE", _day(moment - DAY))
        first = bisect_left(recent, moment // 1, key=self._arrival)
        return recent[first] - 1 if first < len(recent) else newest

    def after(self, last: int) -> list[int]:
        self._allowance = MAX_LISTING_BYTES
        self.noop()  # Lets the server tell of new mail.
        # `n:*` always takes in the newest mail, even when its UID is below n.
        return [uid for uid in self._search("UID", f"{last + 1}:*") if uid > last]

    def count_that_day(self, sender: str, uid: int) -> int:
        """The sender's mails, up to this one."""
        day = _day(self._arrival(uid))
        return len(self._search("UID", f"1:{uid}", "SINCE", day, "FROM", _quoted(sender)))

    def mail(self, uid: int) -> bytes | None:
        """Cut at `MAX_MAIL_BYTES`. None if it has been moved or deleted."""
        parts = self._ask("FETCH", str(uid), f"(BODY.PEEK[]<0.{MAX_MAIL_BYTES}>)")
        return next((part[1] for part in parts if isinstance(part, tuple)), None)

    def _arrival(self, uid: int) -> float:
        lines = self._ask("FETCH", str(uid), "(INTERNALDATE)")
        dates = (imaplib.Internaldate2tuple(line) for line in lines if isinstance(line, bytes))
        return next((time.mktime(date) for date in dates if date), time.time())

    def _search(self, *criteria: str) -> list[int]:
        lines = filter(None, self._ask("SEARCH", *criteria))
        return sorted(int(uid) for line in lines for uid in line.split())

    def _ask(self, command: str, *arguments: str) -> list[Any]:
        self._allowance = MAX_LISTING_BYTES + (MAX_MAIL_BYTES if command == "FETCH" else 0)
        status, parts = self.uid(command, *arguments)
        if status != "OK":
            raise self.error(status)
        return parts


class Session:
    """Has a thread of its own, so that one tenant's slow server holds up nobody else."""

    mailbox: Mailbox

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1, "imap")

    async def run(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.thread, work, *arguments)


@asynccontextmanager
async def opened(server: Server, seconds: float, *, allow_private: bool) -> AsyncIterator[Session]:
    """`seconds` bounds all that is done inside."""

    def enter(connection: socket.socket) -> None:
        start_tls = server.must_start_tls(connection)
        connection.settimeout(seconds)
        if server.tls:
            connection = tls_context().wrap_socket(connection, server_hostname=server.host)
        session.mailbox = Mailbox(server, connection)
        session.mailbox.enter(start_tls=start_tls)

    def leave(connection: socket.socket) -> None:
        connection.close()
        with suppress(AttributeError, OSError):
            session.mailbox.shutdown()

    session = Session()
    try:
        async with asyncio.timeout(seconds):
            with await server.dial(allow_private=allow_private) as line:
                connection = line.dup()
                try:
                    await session.run(enter, connection)
                    yield session
                finally:
                    with suppress(OSError):
                        line.shutdown(socket.SHUT_RDWR)  # Wakes the thread, if it is reading.
                    session.thread.submit(leave, connection)
    except (OSError, imaplib.IMAP4.error, ValueError, TypeError) as error:
        raise server.lost(error) from None
    finally:
        session.thread.shutdown(wait=False)


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _day(moment: float) -> str:
    return imaplib.Time2Internaldate(moment).strip('"').split()[0]
