import asyncio
import ssl
import time

import pytest
from pydantic import ValidationError

from tests.peers.mail import CUSTOMER, letter
from tether.channels.email import imap, smtp
from tether.channels.email.platform import MAILS_A_DAY
from tether.channels.platform import Bounce, Broken, Later, Outgoing, Refused
from tether.plumbing.http import Oversized


@pytest.fixture
def email(mail, platform_for):
    def made(allow_private=True, **changes):
        return platform_for("email", mail.account | changes, allow_private)

    return made


async def first_chat(platform, mail, **headers):
    mail.receive(letter("Hello", **headers))
    return (await platform.poll(None)).events[0].chat


async def test_new_mail_is_read_once_and_the_mailbox_is_left_as_it_was(email, mail):
    mail.receive(letter("Long ago"), at=time.time() - 5 * imap.DAY)
    mail.receive(letter("Before the channel"), at=time.time() - 60)
    platform = email()
    mail.receive(letter("First"))
    first = await platform.poll(None)
    mail.receive(letter("I am away.", Auto_Submitted="auto-replied"), letter("Second"))
    second = await platform.poll(first.cursor)

    texts = [[event.text for event in polled.events] for polled in (first, second)]
    assert texts == [["Question\n\nFirst"], ["Question\n\nSecond"]]
    with mail.imap() as client:
        assert b"UNSEEN 5" in client.status("INBOX", "(UNSEEN)")[1][0]

    renumbered = await platform.poll("1:900")
    assert [event.id for event in renumbered.events] == [first.events[0].id, second.events[0].id]


async def test_a_reply_joins_the_thread_and_so_does_the_reply_to_it(email, mail):
    platform, question = email(), letter("Hello", "შეკვეთა =?utf-8?q?a=0D=0ABcc:_x@other.example?=")
    mail.receive(question, letter("Another matter"))
    polled = await platform.poll(None)
    chat, other = (event.chat for event in polled.events)
    sent_ids = [await platform.send(chat, Outgoing("1", "<b>გამარჯობა</b>\n.\nBye")) for _ in "12"]

    sent = mail.sent[0]
    assert sent_ids == [sent["Message-ID"]] * 2
    assert (sent.recipients, sent["Bcc"], sent["Auto-Submitted"]) == (
        [CUSTOMER],
        None,
        "auto-replied",
    )
    assert sent["Subject"].startswith("Re: შეკვეთა")
    assert f"In-Reply-To: {question['Message-ID']}\r\n".encode() in sent.raw
    assert sent.get_content_type() == "text/plain"
    assert sent.get_content() == "<b>გამარჯობა</b>\n.\nBye\n"

    mail.receive(letter("Thanks", reply_to=sent), letter("Also", reply_to=question))
    mail.receive(mail.bounce(sent, "delayed"), mail.bounce(sent), sent.raw)
    thanks, also, bounce = (await platform.poll(polled.cursor)).events
    assert thanks.chat.thread == also.chat.thread == chat.thread != other.thread
    assert bounce == Bounce(
        sent_ids[0], "bounced", "The customer's mail server returned it (5.1.1)."
    )


async def test_a_robot_with_no_marks_is_dropped_in_the_end(email, mail):
    platform, cursor, senders = email(), None, []
    mail.receive(*(letter(f"Ticket {n} is open.") for n in range(MAILS_A_DAY + 2)))
    mail.receive(letter("Hello", sender="giorgi@customer.example"))
    while "giorgi@customer.example" not in senders:
        polled = await platform.poll(cursor)
        cursor = polled.cursor
        senders += [event.chat.sender for event in polled.events]
    assert senders.count(CUSTOMER) == MAILS_A_DAY


async def test_an_attachment_is_fetched_while_its_mail_is_there(email, mail):
    platform, broken = email(), letter("It came broken.")
    broken.add_attachment(bytes(range(256)), "image", "jpeg", filename="mug.jpg")
    mail.receive(broken)
    [photo] = (await platform.poll(None)).events[0].files
    assert await platform.fetch(photo, 256) == bytes(range(256))
    with pytest.raises(Oversized):
        await platform.fetch(photo, 255)

    with mail.imap() as client:
        client.select()
        client.store("1", "+FLAGS", r"\Deleted")
        client.expunge()
    with pytest.raises(Refused, match="file_gone"):
        await platform.fetch(photo, 256)


async def test_each_refusal_of_a_mail_is_told_apart(email, mail):
    platform = email()
    chat = await first_chat(platform, mail)
    for command, answer, kind, code in [
        ("RCPT", f"550 5.1.1 <{CUSTOMER}> is unknown", Refused, "bounced"),
        ("RCPT", "450 4.2.0 Greylisted", Later, "unavailable"),
        ("DATA", "554 5.7.1 Spam", Refused, "refused"),
        ("MAIL", "553 5.7.1 Not your address", Broken, "not_permitted"),
        ("MAIL", "530 5.7.0 Authentication required", Broken, "bad_password"),
        ("AUTH", "454 4.7.0 Too many logins", Later, "unavailable"),
    ]:
        mail.refusals[command] = answer
        with pytest.raises(kind, match=code) as raised:
            await platform.send(chat, Outgoing("1", "Hello"))
        assert CUSTOMER not in raised.value.message
    assert mail.sent == []


@pytest.mark.parametrize("protocol", ["imap", "smtp"])
async def test_a_check_says_which_server_is_wrong_and_how(email, mail, protocol):
    assert await email().check() == mail.address
    for url, code in [
        (mail.url(protocol, password="სხვა"), "bad_password"),
        (mail.url(f"{protocol}s"), "no_tls"),  # Nobody vouches for its certificate.
        (mail.url(protocol) + "?starttls=required", "no_tls"),
    ]:
        with pytest.raises(Broken, match=code) as raised:
            await email(**{f"{protocol}_url": url}).check()
        assert protocol.upper() in raised.value.message


async def test_both_kinds_of_tls_work_and_a_hidden_offer_sends_no_password(
    email, mail, monkeypatch
):
    trusting = ssl.create_default_context()
    mail.server.authority.configure_trust(trusting)
    for module in (imap, smtp):
        monkeypatch.setattr(module, "tls_context", lambda: trusting)
    at_once = email(imap_url=mail.url("imaps"), smtp_url=mail.url("smtps"))
    upgraded = email(**{f"{p}_url": mail.url(p) + "?starttls=required" for p in ("imap", "smtp")})
    for platform in (at_once, upgraded):
        await platform.send(await first_chat(platform, mail), Outgoing("1", "Hello"))
    assert [sent.was_encrypted for sent in mail.sent] == [True, True]

    mail.offers_tls, mail.refusals = False, {"AUTH": "535 never asked"}
    with pytest.raises(Broken, match="no_tls"):
        await upgraded.check()
    assert "AUTH" in mail.refusals


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1"])
async def test_a_private_address_is_refused_for_both_servers(email, mail, host):
    chat = await first_chat(email(), mail)
    urls = {f"{protocol}_url": mail.url(protocol, host=host) for protocol in ("imap", "smtp")}
    guarded = email(allow_private=False, **urls)
    for attempt in (guarded.check(), guarded.poll(None), guarded.send(chat, Outgoing("1", "Hi"))):
        with pytest.raises(Broken, match="private_address"):
            await attempt


async def test_a_server_that_promises_a_flood_is_left(email):
    async def flood(_, writer):
        writer.write(b"* OK {9000000000}\r\n")

    async with await asyncio.start_server(flood, "127.0.0.1", 0) as server:
        url = f"imap://a:b@127.0.0.1:{server.sockets[0].getsockname()[1]}"
        with pytest.raises(Later, match="unreachable"):
            await email(imap_url=url).poll(None)


@pytest.mark.parametrize(
    "url",
    [
        "https://a:swordfish@mail.example",
        "imaps://mail.example",
        "imaps://a:swordfish@mail.example:99999",
        "imaps://a:swordfish%0D%0Ax@mail.example",
        "imaps://a:sword#fish@mail.example",
    ],
)
def test_a_malformed_url_is_refused_without_its_password(email, url):
    with pytest.raises(ValidationError, match="imaps://user:password@host") as refused:
        email(imap_url=url)
    assert "fish" not in str(refused.value)
