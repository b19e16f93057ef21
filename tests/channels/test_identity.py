"""From a visitor in a chat to a customer, and back."""

import re

import pytest
from standardwebhooks import Webhook
from starlette.responses import Response

from tests.channels.bots import connected
from tests.databases import apart
from tests.peers.provider import DEFAULT_ANSWER, call, say
from tests.product import ok, refusal
from tether.channels.telegram import Telegram
from tether.privacy import retention

QUESTION = "Where is my order 1042?"
PAGE = "https://shop.example/link?from=chat"
TABLES = ("chats", "arrivals", "departures", "buttons", "account_links", "conversations")


@pytest.fixture(scope="module")
async def tether(stack):
    async with apart(stack, burst_seconds=0) as product:
        yield product


@pytest.fixture(autouse=True)
async def for_customers(shop, monkeypatch):
    monkeypatch.setattr(Telegram, "send_pause_seconds", 0)
    await shop.register(shop.tool(audience=["customer"]), shop.write_tool(audience=["customer"]))


def link_in(message):
    return re.search(re.escape(PAGE) + r"&tether_link=(\S+)", message["text"])[1]


def sign_in(client, link):
    return client.post("/v1/channel-links", json={"link": link})


async def rows_left(tether, tenant):
    async with tether.services.db.tenant(tenant.id) as tx:
        return [name for name in TABLES if await tx.value(f"select true from {name}")]


async def test_a_code_links_a_chat_and_its_question_is_answered(shop, provider, host, tether):
    async with connected(shop, sign_in_url=PAGE) as line:
        nino, stranger = line.bot.person(), line.bot.person()
        assert PAGE not in (await stranger.ask("Do you have a shop in Batumi?"))["text"]
        link = link_in(await nino.ask(QUESTION))
        assert "/link" in provider.requests[-1].instructions

        assert refusal(await sign_in(shop.visitor(), link)) == (403, "customer_token_required")
        elsewhere = (await tether.tenant()).customer("7")
        assert refusal(await sign_in(elsewhere, link)) == (404, "unknown_link")
        claimed = ok(await sign_in(shop.customer("7", "publishable"), link))
        assert ok(await sign_in(shop.customer("7"), link)) == claimed
        assert refusal(await sign_in(shop.customer("8"), link)) == (404, "unknown_link")
        assert "is linked" not in (await stranger.ask(claimed["code"]))["text"]

        provider.script(call(("get_order", {"order_id": "1042"})), say("It has shipped."))
        assert "is linked" in (await nino.ask(claimed["code"]))["text"]
        assert (await nino.hear())["text"] == "It has shipped."
        assert host.requests_to("/get_order")[0].json["owner"] == {"kind": "customer", "id": "7"}
        assert provider.requests[-1].prompt == QUESTION
        assert refusal(await sign_in(shop.customer("7"), link)) == (404, "unknown_link")
        strangers, visitors, customers = await line.conversations()
        assert link not in str(visitors)

        provider.script(call(("refund_order", {"order_id": "1042"})), say("Ready."))
        asked = await nino.ask("Refund my order 1042")
        assert "not linked" in (await nino.ask("/unlink"))["text"]
        await nino.press(asked, "Confirm")
        assert "no longer works" in (await nino.hear())["text"]
        await line.reply(customers, "Your address is…")
        assert await line.failure_of("Your address is…") == ("failed", "unlinked")

        [chat] = ok(await shop.get("/v1/customers/7/export"))["chats"]
        assert (chat["channel"], chat["sender"]) == ("telegram", str(nino.id))
        ok(await shop.delete("/v1/customers/7"))
        assert [each["id"] for each in await line.conversations()] == [strangers["id"]]
        await retention.enforce(tether.services.db, days=1e-9)
        assert await rows_left(tether, shop) == []


async def test_staff_can_ask_for_a_sign_in_and_keep_the_conversation(shop):
    async with connected(shop, sign_in_url=PAGE) as line:
        nino = line.bot.person()
        await nino.ask("operator")
        [before] = await line.conversations()
        path = f"/v1/conversations/{before['id']}/messages"
        ok(await shop.staff("ana").post(path, json={"text": "Please sign in: /link"}))

        claimed = ok(await sign_in(shop.customer("7"), link_in(await nino.hear())))
        await nino.ask(claimed["code"])

        states = [(each["status"], each["assignee"]) for each in await line.conversations()]
        assert states == [("open", None), ("handed_off", "ana")]


async def test_a_code_cannot_be_guessed_at_for_long(shop):
    async with connected(shop, sign_in_url=PAGE) as line:
        nino = line.bot.person()
        code = ok(await sign_in(shop.customer("7"), link_in(await nino.ask("/link"))))["code"]
        wrong = f"{(int(code) + 1) % 10**6:06}"

        told = [(await nino.ask(wrong))["text"] for _ in range(5)]

        assert ["too many tries" in each for each in told] == [False] * 4 + [True]
        assert "is linked" not in (await nino.ask(code))["text"]


async def test_the_host_says_whose_verified_number_it_is(shop, host):
    host.on("/phone", Response(status_code=500), Response(status_code=404), {"customer_id": 7})
    async with connected(shop, phone_lookup_url=host.url("/phone")) as line:
        nino = line.bot.person()
        own = {"phone_number": "995555123456", "first_name": "Nino", "user_id": nino.id}
        await nino.ask(contact=own | {"user_id": 1})
        assert host.requests == []

        await nino.ask(QUESTION)
        assert (await nino.hear())["reply_markup"]["keyboard"][0][0]["request_contact"]
        for _ in range(2):
            assert "could not find your account" in (await nino.ask(contact=own))["text"]
        assert (await line.now())["failure"]["code"] == "phone_lookup_failed"
        assert "is linked" in (await nino.ask(contact=own))["text"]
        assert (await nino.hear())["text"] == DEFAULT_ANSWER

        asked = host.requests_to("/phone")[-1]
        body = Webhook(shop.keys["signing_secret"]).verify(asked.body, dict(asked.headers))
        assert body == {"phone": "+995555123456", "channel": "telegram"}
        linked = (await line.conversations())[-1]
        assert (linked["owner"]["id"], linked["messages"][1]["text"]) == ("7", QUESTION)

        ok(await shop.customer("7").delete("/v1/channel-links"))
        assert "not linked" in (await nino.hear())["text"]
        assert (await line.conversations())[-1]["owner"]["kind"] == "visitor"
