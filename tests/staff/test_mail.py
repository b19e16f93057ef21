import asyncio
import socket
from contextlib import ExitStack
from uuid import uuid4

import pytest
import trustme

from cli.stack.mailpit import mailpit
from cli.stack.process import HOST, Server, kept_port, listening
from cli.stack.programs import programs
from models.tables.conversations import Conversation
from tests.product import eventually, ok
from tests.staff.people import member
from tether.plumbing.errors import Misconfigured
from tether.plumbing.smtp import Smtp, Undelivered
from tether.staff import letters, notices

SENDER = "Tether <tether@shop.example>"


async def notify(product, tenant, notice, **fields):
    """Queues the notice about a new conversation, and gives that conversation's id."""
    conversation = Conversation(
        tenant_id=tenant.id, session_id=str(uuid4()), owner_kind="customer", owner_id="7"
    )
    async with product.services.db.tenant(tenant.id) as tx:
        await tx.insert(conversation)
        await notice(tx, conversation_id=conversation.id, **fields)
    return conversation.id


async def staffed(product, *emails, **fields):
    tenant = await product.tenant(**fields)
    for email in emails:
        ok(await tenant.post("/v1/staff", json={"email": email, "invite": False}))
    return tenant


async def test_every_member_of_that_tenant_alone_is_told(mailing, inbox):
    tenant = await staffed(mailing, "sales@shop.example", "support@shop.example")
    await staffed(mailing, "office@other.example")
    action_id = uuid4()
    await notify(mailing, tenant, notices.approval_needed, action_id=action_id, summary="Refund 7")

    for email in ("sales@shop.example", "support@shop.example"):
        [mail] = await inbox.read(email)
        assert mail["Subject"] == "Test shop: An action needs your approval"
        assert "> Refund 7" in mail["Text"]
        assert mail["link"] == f"{mailing.url}/dashboard#/approvals/{action_id}"
    assert await inbox.received("office@other.example") == []


async def test_only_those_who_may_decide_are_asked_to(mailing, inbox, sql):
    tenant = await mailing.tenant()
    people = [await member(tenant, role, invite=False) for role in ("admin", "approver", "agent")]
    for notice in (notices.approval_needed, notices.outcome_unknown):
        await notify(mailing, tenant, notice, action_id=uuid4(), summary="Refund")
    await notify(mailing, tenant, notices.handoff)
    await eventually(lambda: sql.fetchval("select count(*) = 0 from mail"))

    assert [len(await inbox.received(each["email"])) for each in people] == [3, 3, 1]


async def test_a_burst_is_its_first_notice_and_then_one_letter(mailing, inbox, email, sql):
    tenant = await staffed(mailing, email)
    await notify(mailing, tenant, notices.handoff, reason="First")
    await inbox.read(email)
    await eventually(lambda: sql.fetchval("select count(*) = 0 from mail"))

    later = await asyncio.gather(
        *(notify(mailing, tenant, notices.handoff, reason=f"Reason {n}") for n in range(12))
    )
    held = (
        "select count(*) = 12 from mail join mail_pauses using (member_id) where due_at = ends_at"
    )
    await eventually(lambda: sql.fetchval(held))
    for count in (2, 3):
        ok(await mailing.http.post("/v1/sign-in/link", json={"email": email}))
        await inbox.read(email, count)
    await sql.execute("update mail_pauses set ends_at = now(); update mail set due_at = now()")
    await eventually(lambda: sql.fetchval("select count(*) = 0 from mail"))

    [letter] = [mail for mail in await inbox.read(email, 4) if "Reason" in mail["Text"]]
    assert letter["Subject"] == "Test shop: 12 customers are waiting for a person"
    assert letter["link"] == f"{mailing.url}/dashboard#/inbox"
    for n, conversation_id in enumerate(later):
        assert f"> Reason {n}\r\n{letter['link']}/{conversation_id}" in letter["Text"]


@pytest.mark.parametrize("language", ["en", "ka"])
@pytest.mark.parametrize("kind", ["handoff", "approval_needed", "outcome_unknown"])
def test_a_letter_of_many_lists_the_first_and_counts_the_rest(kind, language):
    items = [letters.Item(f"http://shop.example/{n}", "{link}\nApprove") for n in range(57)]

    letter = letters.write_many(kind, language, items, business="Shop", link="http://shop.example")

    assert "57" in letter.subject
    assert letter.text.count("> {link}\n> Approve\n") == letters.MOST_LISTED
    assert "37" in letter.text.splitlines()[-1]
    assert letter.text.isascii() == (language == "en")


@pytest.mark.parametrize("language", ["en", "ka"])
async def test_notices_follow_the_packs_language(mailing, inbox, email, language):
    tenant = await staffed(mailing, email)
    ok(await tenant.put("/v1/domain-pack", json={"language": language}))
    conversation_id = await notify(mailing, tenant, notices.handoff)
    for notice in (notices.approval_needed, notices.outcome_unknown):
        await notify(mailing, tenant, notice, action_id=uuid4(), summary="Refund")

    mails = await inbox.read(email, 3)
    assert len({mail["Subject"] for mail in mails}) == 3
    assert f"{mailing.url}/dashboard#/inbox/{conversation_id}" in {mail["link"] for mail in mails}
    for mail in mails:
        assert mail["Subject"].isascii() == mail["Text"].isascii() == (language == "en")


@pytest.mark.parametrize(
    "name",
    [
        "Shop\r\nBcc: extra@other.example",
        "Shop\u2028Bcc: extra@other.example",
        "=?utf-8?q?Shop=0D=0ABcc:_extra@other.example?=",
    ],
)
async def test_names_and_summaries_stay_text(mailing, inbox, email, name):
    tenant = await staffed(mailing, email, name=name)
    summary = "<b>{link}</b>\r\n.\r\nhttp://other.example/approve"
    await notify(mailing, tenant, notices.approval_needed, action_id=uuid4(), summary=summary)

    [mail] = await inbox.read(email)
    assert "Bcc" not in mail["headers"]
    assert "Bcc" in mail["Subject"]
    assert "> <b>{link}</b>\r\n> .\r\n> http://other.example/approve" in mail["Text"]
    assert mail["link"].startswith(mailing.url)
    assert not mail["HTML"]


async def test_a_server_that_is_down_only_delays_mail(start, sql, email, tmp_path, inbox_at):
    await sql.execute("delete from mail")
    product = await start(smtp_url=f"smtp://{HOST}:{kept_port(tmp_path / 'mailpit.port')}")
    tenant = await staffed(product, email)
    await notify(product, tenant, notices.handoff)
    await eventually(lambda: sql.fetchval("select tries > 1 from mail"))
    ok(await tenant.get("/v1/staff"))

    with mailpit(tmp_path) as server:
        await inbox_at(server.ui_url).read(email)
        await eventually(lambda: sql.fetchval("select count(*) = 0 from mail"))


async def test_unsent_mail_goes_with_its_conversation_or_member(tether, sql, email):
    tenant = await staffed(tether, email)
    first, _ = [await notify(tether, tenant, notices.handoff) for _ in range(2)]
    queued = "select count(*) from mail where tenant_id = $1"

    await sql.execute("delete from conversations where id = $1", first)
    assert await sql.fetchval(queued, tenant.id) == 1
    [member] = ok(await tenant.get("/v1/staff"))["staff"]
    ok(await tenant.delete(f"/v1/staff/{member['id']}"))
    assert await sql.fetchval(queued, tenant.id) == 0


@pytest.fixture
def secured(tmp_path, inbox_at):
    """`secured(flag)`: a Mailpit that wants TLS and a password. Gives its address and inbox."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(tmp_path / "tls.pem")
    port, ui_port = kept_port(tmp_path / "smtp"), kept_port(tmp_path / "ui")

    def run(flag):
        command = [
            programs("mailpit") / "mailpit",
            f"--smtp={HOST}:{port}",
            f"--listen={HOST}:{ui_port}",
            f"--database={tmp_path / 'mailpit.db'}",
            f"--smtp-tls-cert={tmp_path / 'tls.pem'}",
            f"--smtp-tls-key={tmp_path / 'tls.pem'}",
            r"--smtp-allowed-recipients=@shop\.example$",
            "--disable-version-check",
            "--smtp-disable-rdns",
            flag,
        ]
        server = Server(
            "Mailpit",
            command,
            log=tmp_path / "mailpit.log",
            ready=lambda: listening(port) and listening(ui_port),
            options={"env": {"MP_SMTP_AUTH": "tether:p@ss/1"}},
        )
        running.enter_context(server)
        return f"{HOST}:{port}", inbox_at(f"http://{HOST}:{ui_port}")

    with ExitStack() as running:
        yield run


async def send(url, to, timeout=30):
    await Smtp(url, SENDER).send(uuid4(), to, "Subject", "http://shop.example", timeout)


@pytest.mark.parametrize(
    ("scheme", "flag"), [("smtp", "--smtp-require-starttls"), ("smtps", "--smtp-require-tls")]
)
async def test_tls_and_credentials(secured, monkeypatch, tmp_path, email, scheme, flag):
    address, inbox = secured(flag)
    url = f"{scheme}://tether:p%40ss%2F1@{address}"
    with pytest.raises(Undelivered, match="CERTIFICATE_VERIFY_FAILED"):
        await send(url, email)

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with pytest.raises(Undelivered, match="Authentication") as wrong_password:
        await send(f"{scheme}://tether:wrong@{address}", email)
    with pytest.raises(Undelivered) as wrong_recipient:
        await send(url, "office@other.example")
    assert (wrong_password.value.final, wrong_recipient.value.final) == (False, True)

    await send(url, email)
    assert await inbox.read(email)


async def test_a_password_is_not_sent_without_tls(inbox, email):
    with pytest.raises(Undelivered, match="STARTTLS"):
        await send(inbox.smtp_url.replace("://", "://tether:secret@"), email)


async def test_a_silent_server_is_given_up_on(email):
    with socket.create_server((HOST, 0)) as silent, pytest.raises(Undelivered, match="Timeout"):
        await send(f"smtp://{HOST}:{silent.getsockname()[1]}", email, timeout=0.2)


@pytest.mark.parametrize(
    "url", ["mail.example:25", "http://mail.example", "smtp://u:secret/x@m", "smtp://m?tls=1"]
)
def test_a_malformed_url_is_named_and_not_quoted(url):
    with pytest.raises(Misconfigured, match="TETHER_SMTP_URL") as refused:
        Smtp(url, SENDER)
    assert "secret" not in str(refused.value)
