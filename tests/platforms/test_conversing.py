"""Each platform from end to end, through a running Tether."""

import asyncio
import re

import pytest

from tests.attachments.samples import photo
from tests.peers.mail import letter
from tests.peers.meta import VERIFY_TOKEN, error
from tests.peers.provider import DEFAULT_ANSWER, call, say
from tests.product import eventually, ok
from tether.channels.email import platform as email

REFUND = call(("refund_order", {"order_id": "<i>1042</i>"}))
LONG_ANSWER = " ".join(["შეკვეთა უკვე გზაშია და მალე ჩამოვა."] * 130)


async def until(condition):
    async def probe():
        return condition()

    return await eventually(probe)


async def only_conversation(tenant):
    [listed] = ok(await tenant.get("/v1/conversations"))["conversations"]
    return ok(await tenant.get(f"/v1/conversations/{listed['id']}"))


async def failure_of_the_last_message(tenant):
    async def failed():
        delivery = (await only_conversation(tenant))["messages"][-1]["delivery"]
        return delivery and delivery["status"] == "failed" and delivery["failure"]["code"]

    return await eventually(failed)


async def answered_attachments(tenant):
    """Their kinds. A turn that was left open would take the next test's script."""

    async def kinds():
        conversation = await only_conversation(tenant)
        attached = [a["kind"] for m in conversation["messages"] for a in m["attachments"]]
        return not conversation["open_turns"] and attached

    return await eventually(kinds)


@pytest.fixture
async def connect(shop):
    """The channel is removed afterwards, so that nothing goes on polling."""
    channels = []

    async def connected(kind, account):
        channels.append(ok(await shop.post("/v1/channels", json={"kind": kind, **account})))
        return channels[-1]

    yield connected
    for channel in channels:
        ok(await shop.delete(f"/v1/channels/{channel['id']}"))


async def test_a_conversation_on_each_of_metas_platforms(shop, connect, meta, provider, host):
    url = (await connect(meta.kind, meta.account))["webhook_url"]
    greeting = {"hub.mode": "subscribe", "hub.verify_token": VERIFY_TOKEN, "hub.challenge": "7"}
    assert (await shop.http.get(url, params=greeting)).text == "7"
    assert (await meta.deliver(url, meta.written("Hello"), secret="another")).status_code == 401

    provider.script(say(LONG_ANSWER))
    question = meta.written("სად არის ჩემი შეკვეთა (order 1042)?")
    for response in await asyncio.gather(*(meta.deliver(url, question) for _ in range(3))):
        ok(response)
    await until(lambda: " ".join(meta.texts) == LONG_ANSWER)
    assert all(text.endswith(".") for text in meta.texts)
    assert (len(provider.requests), len(meta.typing) > 0) == (1, True)

    provider.script(REFUND)
    ok(await meta.deliver(url, meta.written("Please refund order 1042")))
    confirm, _ = await until(lambda: meta.read(meta.sent[-1])[1])
    for _ in range(2):
        ok(await meta.deliver(url, meta.pressed(*confirm)))
    await until(lambda: any(text.startswith("Done") for text in meta.texts))
    assert len(host.requests_to("/refund_order")) == 1

    # WhatsApp takes a message that is too late, and says so afterwards.
    meta.refusals += [] if meta.kind == "whatsapp" else [error(10, 2018278)]
    conversation = await only_conversation(shop)
    ok(await shop.post(f"/v1/conversations/{conversation['id']}/messages", json={"text": "Late"}))
    if meta.kind == "whatsapp":

        async def is_sent():
            return (await only_conversation(shop))["messages"][-1]["delivery"]["status"] == "sent"

        await eventually(is_sent)
        ok(await meta.deliver(url, meta.status(meta.sent_ids[-1], "failed", 131047)))
    assert await failure_of_the_last_message(shop) == "window_closed"

    ok(await meta.deliver(url, meta.photo(photo(format="PNG"))))
    assert await answered_attachments(shop) == ["photo"]


async def test_a_conversation_by_mail(shop, connect, mail, provider, host, monkeypatch):
    monkeypatch.setattr(email, "LOOK_SECONDS", 0.1)
    channel = await connect("email", mail.account)
    assert "word" not in str(channel)

    provider.script(REFUND, say(DEFAULT_ANSWER))
    mail.receive(letter("Please refund order 1042.", "My order"))
    [asking] = await until(lambda: mail.sent)
    confirm, decline = re.findall(r"^http\S+", asking.get_content(), re.MULTILINE)
    page = await shop.http.get(confirm)
    assert ">Confirm</button>" in page.text
    assert "&lt;i&gt;1042" in page.text
    assert (await shop.http.get(confirm[:-1])).status_code == 404

    mail.receive(letter("yes", "Re: My order", reply_to=asking))
    await until(lambda: len(mail.sent) == 2)
    assert [action["status"] for action in (await only_conversation(shop))["actions"]] == [
        "pending"
    ]
    assert host.requests_to("/refund_order") == []

    await asyncio.gather(shop.http.post(confirm), shop.http.post(confirm))
    await until(lambda: mail.sent[-1].get_content().startswith("Done"))
    too_late = await shop.http.post(decline, follow_redirects=True)
    assert "Done: " in too_late.text
    assert "<button" not in too_late.text
    assert len(host.requests_to("/refund_order")) == 1

    mail.receive(mail.bounce(mail.sent[-1]))
    assert await failure_of_the_last_message(shop) == "bounced"

    broken = letter("It came broken.", "Re: My order", reply_to=mail.sent[-1])
    broken.add_attachment(photo(), "image", "jpeg", filename="mug.jpg")
    mail.receive(broken)
    assert await answered_attachments(shop) == ["photo"]


@pytest.mark.parametrize("meta", ["whatsapp"], indirect=True)
async def test_a_messengers_button_has_no_page(shop, connect, meta, provider):
    url = (await connect(meta.kind, meta.account))["webhook_url"]
    provider.script(REFUND)
    ok(await meta.deliver(url, meta.written("Please refund order 1042")))
    [(_, payload), _] = await until(lambda: meta.sent and meta.read(meta.sent[-1])[1])

    page = await shop.http.post(f"/decide/{payload.partition(':')[2]}", follow_redirects=True)
    assert page.status_code == 404
    assert (await only_conversation(shop))["actions"][0]["status"] == "pending"
