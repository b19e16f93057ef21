"""A business's mail: Dovecot, a real IMAP server, and a played SMTP server that can refuse."""

import asyncio
import base64
import grp
import imaplib
import os
import pwd
import shutil
import ssl
import tempfile
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import pytest
import trustme

from cli.stack.process import HOST, Server, kept_port, listening

PASSWORD = 'p@ss "word"/1'
CUSTOMER = "nino@customer.example"
CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = /dev/stderr
protocols = imap
listen = {host}
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%u
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
MAILBOXES = 50


@dataclass
class Dovecot:
    port: int
    tls_port: int
    authority: trustme.CA
    unused: list[str]


@contextmanager
def dovecot():
    program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_DOVECOT") else pytest.skip
        give_up("Dovecot is not installed. Install dovecot-imapd to run the tests of e-mail.")
    user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory(prefix="dovecot-") as name:
        folder, authority = Path(name), trustme.CA()
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        os.chown(folder / "mail", user.pw_uid, user.pw_gid)
        authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(
            folder / "server.pem"
        )
        addresses = [f"help-{uuid4().hex[:8]}@shop.example" for _ in range(MAILBOXES)]
        (folder / "passwords").write_text("".join(f"{a}:{{PLAIN}}{PASSWORD}\n" for a in addresses))
        ports = {"port": kept_port(folder / "port"), "tls_port": kept_port(folder / "tls-port")}
        owner = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
        (folder / "conf").write_text(
            CONFIGURATION.format(folder=folder, host=HOST, **ports, **owner)
        )
        command = [program, "-F", "-c", folder / "conf"]
        with Server("Dovecot", command, log=folder / "log", ready=lambda: listening(ports["port"])):
            yield Dovecot(**ports, authority=authority, unused=addresses)


def letter(text, subject="Question", sender=f"Nino <{CUSTOMER}>", reply_to=None, **headers):
    """`reply_to` is an earlier mail. In other headers' names, `_` stands for `-`."""
    mail = EmailMessage(policy.SMTP.clone(max_line_length=998))
    mail["From"], mail["Subject"] = sender, subject
    mail["Message-ID"] = f"<{uuid4().hex * 3}@customer.example>"  # As long as Outlook's.
    if reply_to:
        mail["In-Reply-To"] = reply_to["Message-ID"].strip()
    for name, value in headers.items():
        mail[name.replace("_", "-")] = value
    mail.set_content(text)
    return mail


class Mail:
    """One mailbox, and the server that sends from it."""

    def __init__(self, server: Dovecot):
        self.server = server
        self.address = server.unused.pop()
        self.smtp_port = self.smtps_port = 0
        self.offers_tls = True
        self.sent = []  # Each with `recipients`, `raw` and `was_encrypted`.
        self.refusals = {}  # By command, the answer to its next use.
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        server.authority.issue_cert(HOST).configure_cert(self.tls)

    def url(self, scheme, password=PASSWORD, host=HOST):
        ports = {"imap": self.server.port, "imaps": self.server.tls_port}
        ports |= {"smtp": self.smtp_port, "smtps": self.smtps_port}
        return f"{scheme}://{quote(self.address)}:{quote(password, safe='')}@{host}:{ports[scheme]}"

    @property
    def account(self):
        return {"address": self.address, "imap_url": self.url("imap"), "smtp_url": self.url("smtp")}

    @contextmanager
    def imap(self):
        with imaplib.IMAP4(HOST, self.server.port) as client:
            client.login(self.address, PASSWORD)
            yield client

    def receive(self, *mails, at=None):
        with self.imap() as client:
            for mail in mails:
                assert client.append("INBOX", None, at, bytes(mail))[0] == "OK"

    async def converse(self, reader, writer):
        recipients = []
        writer.write(b"220 ready\r\n")
        try:
            while line := (await reader.readline()).decode().strip():
                command, _, rest = line.partition(" ")
                answer = self.refusals.pop(command, None)
                match None if answer else command:
                    case "EHLO":
                        answer = "250-played\r\n" + "250-STARTTLS\r\n" * self.offers_tls
                        answer += "250 AUTH PLAIN"
                    case "STARTTLS":
                        writer.write(b"220 go on\r\n")
                        await writer.start_tls(self.tls)
                        continue
                    case "AUTH":
                        given = base64.b64decode(rest.split()[1]).decode()
                        is_right = given == f"\0{self.address}\0{PASSWORD}"
                        answer = "235 2.7.0 accepted" if is_right else "535 5.7.8 bad credentials"
                    case "RCPT":
                        recipients.append(rest.removeprefix("TO:").strip("<>"))
                    case "DATA":
                        writer.write(b"354 go on\r\n")
                        raw = (await reader.readuntil(b"\r\n.\r\n"))[:-3].replace(b"\n..", b"\n.")
                        mail = message_from_bytes(
                            raw.replace(b"\r\n", b"\n"), policy=policy.default
                        )
                        mail.recipients, mail.raw = recipients, raw
                        mail.was_encrypted = bool(writer.get_extra_info("sslcontext"))
                        self.sent.append(mail)
                writer.write(f"{answer or '250 ok'}\r\n".encode())
        except OSError:
            pass
        finally:
            writer.close()

    def bounce(self, sent, action="failed"):
        """The report that a server further on would return."""
        headers = sent.raw.partition(b"\r\n\r\n")[0].decode()
        return (
            f"From: MAILER-DAEMON@customer.example\nReturn-Path: <>\nSubject: Undelivered Mail\n"
            f'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
            f"--b\n\nIt could not be delivered.\n"
            f"--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example\n\n"
            f"Final-Recipient: rfc822; {CUSTOMER}\nAction: {action}\nStatus: 5.1.1\n\n"
            f"--b\nContent-Type: text/rfc822-headers\n\n{headers}\n\n--b--\n"
        ).encode()


@asynccontextmanager
async def business_mail(server):
    mail = Mail(server)
    plain = await asyncio.start_server(mail.converse, HOST, 0)
    secure = await asyncio.start_server(mail.converse, HOST, 0, ssl=mail.tls)
    mail.smtp_port, mail.smtps_port = (s.sockets[0].getsockname()[1] for s in (plain, secure))
    try:
        yield mail
    finally:
        plain.close()
        secure.close()
