"""What is common to channels, through Telegram."""

import asyncio
import io
import time

import pytest
from PIL import Image

from tests.channels.bots import connected
from tests.databases import apart
from tests.peers.provider import DEFAULT_ANSWER, call, say
from tests.peers.telegram import AnswerLost, bad_gateway, error, too_fast
from tests.product import Held, eventually, ok, refusal
from tether.channels.telegram import Telegram

QUESTION = "Where is my order 1042?"


@pytest.fixture(scope="module")
async def tether(stack):
    async with apart(stack, burst_seconds=0) as product:
        yield product


@pytest.fixture(autouse=True)
def without_pauses(monkeypatch):
    monkeypatch.setattr(Telegram, "send_pause_seconds", 0)


@pytest.fixture
async def line(shop):
    async with connected(shop) as made:
        yield made


async def test_a_channel_is_checked_before_it_is_saved_and_keeps_its_secret(line, tether):
    tenant, bot = line.tenant, line.bot
    body = {"kind": "telegram", "botToken": bot.token, "apiUrl": line.telegram.url}

    def add(**changes):
        return tenant.post("/v1/channels", json=body | changes)

    assert (line.channel["status"], line.channel["name"]) == ("active", "@shop_bot")
    assert bot.webhook["url"] == line.channel["webhook_url"]
    assert refusal(await add()) == (409, "channel_exists")
    assert refusal(await add(botToken="1:unknown")) == (400, "bad_token")
    assert refusal(await add(apiUrl="ftp://a.example")) == (400, "invalid_url")
    for wrong in ({"kind": []}, {"botToken": "../x"}, {"colour": "red"}, {"receive": "push"}):
        assert refusal(await add(**wrong)) == (400, "invalid_request")
    other = line.telegram.bot()
    other.faults["setWebhook"].append(
        error(400, "Bad Request: bad webhook: An HTTPS URL is needed")
    )
    assert "poll" in (await add(botToken=other.token)).json()["message"]

    moved = await tenant.patch(line.path, json={"api_url": tenant.host.url("/elsewhere")})
    assert (refusal(moved), tenant.host.requests) == ((400, "invalid_request"), [])
    swapped = await tenant.patch(line.path, json={"bot_token": other.token})
    assert refusal(swapped) == (409, "another_account")
    listed = await tenant.get("/v1/channels")
    assert listed.json()["channels"] == [line.channel]
    async with tether.services.db.tenant(tenant.id) as tx:
        [row] = await tx.records("select * from channels")
    assert "secret-token" not in listed.text + repr(dict(row))

    bot.webhook["url"] = "https://another.example"
    assert ok(await tenant.post(f"{line.path}/check"))["failure"]["code"] == "webhook_taken"
    assert ok(await tenant.patch(line.path, json={}))["status"] == "active"
    ok(await tenant.delete(line.path))
    assert bot.webhook == {}


async def test_a_repeated_delivery_makes_one_turn_and_a_burst_one_answer(start, provider):
    product = await start(burst_seconds=2)
    async with connected(await product.tenant()) as line:
        bot, nino = line.bot, line.bot.person()
        first = nino.message("I have a question")
        await asyncio.gather(*(bot.deliver(message=first) for _ in range(5)))
        await nino.write("about my order")

        assert (await nino.hear())["text"] == DEFAULT_ANSWER
        assert [each.prompt for each in provider.requests] == ["I have a question\nabout my order"]
        assert bot.calls_of("sendChatAction")[0] == {"chat_id": nino.id, "action": "typing"}


async def test_only_a_persons_own_message_starts_a_turn(line, provider, tether):
    bot, nino = line.bot, line.bot.person(language="ru")
    url, secret = bot.webhook["url"], bot.webhook["secret_token"]
    for update in (
        {"edited_message": nino.message(QUESTION)},
        {"message_reaction": {"chat": nino.chat}},
        {"message": nino.message(QUESTION, chat={"id": -5, "type": "group"})},
        {"message": nino.message(pinned_message={})},
    ):
        ok(await bot.deliver(**update))
    forged = await tether.http.post(url, json={"update_id": 1, "message": nino.message(QUESTION)})
    broken = await tether.http.post(
        url, content="{", headers={"X-Telegram-Bot-Api-Secret-Token": secret}
    )
    assert (forged.status_code, broken.status_code, await line.conversations()) == (401, 400, [])

    assert (await nino.ask("/start"))["text"].startswith("Здравствуйте!")
    assert "Напишите словами" in (await nino.ask(sticker={}))["text"]
    assert (await nino.ask("Where is my\0 order 1042?"))["text"] == DEFAULT_ANSWER
    [conversation] = await line.conversations()
    assert (conversation["channel"], conversation["owner_name"]) == ("telegram", "Nino")
    assert [each.prompt for each in provider.requests] == [QUESTION]


async def test_files_become_attachments_and_a_lost_one_is_owned_up_to(line):
    bot, nino = line.bot, line.bot.person()
    Image.new("RGB", (8, 8)).save(photo := io.BytesIO(), "PNG")
    bot.files |= {"large": photo.getvalue(), "program": b"MZ\0"}

    await nino.ask(photo=[{"file_id": "small"}, {"file_id": "large"}], caption=QUESTION)
    for file_id in ("program", "too big"):
        told = await nino.ask(document={"file_id": file_id, "file_name": "a.exe"})
        assert "could not take a file" in told["text"]

    [conversation] = await line.conversations()
    [attachment] = conversation["messages"][0]["attachments"]
    assert (attachment["kind"], attachment["width"]) == ("photo", 8)


async def test_messages_keep_their_order_through_limits_and_outages(line, provider, tether):
    bot, nino = line.bot, line.bot.person()
    paragraphs = [f"<b>{word}</b> " * 300 + "end." for word in ("one", "two")]
    provider.script(say("\n\n".join(paragraphs)))
    bot.faults["sendMessage"] += [too_fast(1), None, AnswerLost, None, bad_gateway()]

    heard = [await nino.ask(QUESTION)]
    [conversation] = await line.conversations()
    await line.reply(conversation, "*From* staff")

    heard += [await nino.hear() for _ in range(3)]
    assert [each["text"] for each in heard] == [*paragraphs, paragraphs[1], "*From* staff"]
    assert not any("parse_mode" in each for each in heard)
    async with tether.services.db.tenant(line.tenant.id) as tx:
        chat_id = await tx.value("select id from chats")
    history = await tether.history(f"chat-{chat_id}")
    stored = b"".join(event.SerializeToString() for event in history.events)
    assert b"send_to_chat" in stored
    assert not any(word in stored for word in (b"my order", b"<b>", b"staff", b"secret-token"))


async def test_a_rate_limit_is_not_cut_short_by_more_news(line):
    bot, nino = line.bot, line.bot.person()
    await nino.ask("Hello")
    [conversation] = await line.conversations()
    bot.faults["sendMessage"].append(held := Held(too_fast(2)))
    await line.reply(conversation, "First")
    await held.reached.wait()

    began = time.monotonic()
    held.release()
    await line.reply(conversation, "Second")

    assert [(await nino.hear())["text"] for _ in range(2)] == ["First", "Second"]
    assert time.monotonic() - began >= 2


async def test_staff_see_what_could_not_be_sent(line):
    bot, nino = line.bot, line.bot.person()
    await nino.ask("Hello")
    [conversation] = await line.conversations()

    async def channel_says(*wanted):
        async def does():
            channel = await line.now()
            return (channel["status"], (channel["failure"] or {}).get("code")) == wanted

        return await eventually(does)

    nino.has_blocked = True
    await line.reply(conversation, "Lost")
    assert await line.failure_of("Lost") == ("failed", "blocked")
    assert await channel_says("active", "blocked")

    nino.has_blocked, bot.token = False, f"{bot.id}:second"
    await line.reply(conversation, "Kept")
    assert await line.failure_of("Kept") == ("pending", "bad_token")
    assert await channel_says("failing", "bad_token")
    ok(await line.tenant.patch(line.path, json={"bot_token": bot.token}))
    assert (await nino.hear())["text"] == "Kept"
    assert await channel_says("active", None)

    ok(await line.tenant.delete(line.path))
    await line.reply(conversation, "Late")
    assert await line.failure_of("Late") == ("failed", "chat_gone")


async def test_a_button_approves_what_it_showed_once_and_for_its_owner_alone(line, provider, host):
    tenant, nino, stranger = line.tenant, line.bot.person(), line.bot.person()
    lookup = {"tool": "get_order", "arguments": {"order_id": "arguments.order_id"}}
    refund = tenant.write_tool(lookup=lookup, summary={"en": "Refund {facts.item}"})
    await tenant.register(tenant.tool(), refund)
    host.on("/get_order", {"item": "tea"})
    provider.script(call(("refund_order", {"order_id": "1"})), say("Ready."))
    asked = await nino.ask("Refund my order 1")
    assert asked["text"].endswith("Refund tea")

    await stranger.press(asked, "Confirm")
    assert "no longer works" in (await stranger.hear())["text"]
    host.on("/get_order", {"item": "coffee"})
    await nino.press(asked, "Confirm")
    assert "details have changed" in (await nino.hear())["text"]
    again = await nino.hear()
    assert (again["text"].endswith("Refund coffee"), host.requests_to("/refund_order")) == (
        True,
        [],
    )

    await asyncio.gather(nino.press(again, "Confirm"), nino.press(again, "Confirm"))
    assert (await nino.hear())["text"].startswith("Done: Refund coffee")
    await nino.press(again, "Decline")
    assert (await nino.hear())["text"] == "Done: Refund coffee"
    assert len(host.requests_to("/refund_order")) == 1
    assert len(line.bot.calls_of("answerCallbackQuery")) == 5


async def test_a_yes_counts_only_once_the_question_has_arrived(line, provider, host):
    nino = line.bot.person()
    provider.script(
        call(("refund_order", {"order_id": "1"}), ("tether_continue", {"next": "Check it"})),
        say("Ready."),
        say("All is well."),
    )
    line.bot.faults["sendMessage"].append(held := Held(bad_gateway()))
    await nino.write("Refund my order 1")
    await held.reached.wait()
    await nino.write("yes")
    held.release()

    assert ["Shall I go ahead" in (await nino.hear())["text"] for _ in range(2)] == [True, True]
    assert host.requests_to("/refund_order") == []
    assert (await nino.ask("yes"))["text"].startswith("Confirmed")
    assert (await nino.hear())["text"].startswith("Done")
    assert (await nino.hear())["text"] == "All is well."


async def test_choices_are_buttons(line):
    nino = line.bot.person()
    await line.tenant.register(line.tenant.tool(direct=["status"]))
    menu = await nino.ask("Hello")
    assert "Talk to a person" not in menu["text"]

    for _ in range(2):
        await nino.press(menu, "Talk to a person")
    assert "passing this conversation" in (await nino.hear())["text"]
    await nino.ask(sticker={})  # Everything before it has then been dealt with.

    [conversation] = await line.conversations()
    asked = [each["text"] for each in conversation["messages"] if each["role"] == "user"]
    assert (asked, conversation["status"]) == (["Hello", "Talk to a person"], "handed_off")


async def test_one_worker_polls_a_bot_and_another_takes_over(stack, provider):
    async with (
        apart(stack, with_worker=False, burst_seconds=0) as product,
        connected(await product.tenant(), receive="poll") as line,
    ):
        nino, second = line.bot.person(), product.worker()
        assert line.channel["webhook_url"] is None
        async with product.worker():
            await nino.ask("Hello")
            await second.__aenter__()
            await nino.ask(QUESTION)
            assert line.bot.conflicts == 0
        try:
            await nino.ask("And my order 1043?")
        finally:
            await second.__aexit__(None, None, None)

        assert [each.prompt for each in provider.requests] == [QUESTION, "And my order 1043?"]


async def test_senders_are_held_to_a_day_each_and_to_the_visitors_share(line):
    limits = {"address_turns_per_day": 1, "visitor_daily_turns": 2}
    ok(await line.tenant.patch("/v1/tenant", json={"limits": limits}))
    first, second, third = (line.bot.person() for _ in range(3))

    for sender, is_answered in (first, True), (first, False), (second, True), (third, False):
        await sender.write(QUESTION)
        expected = DEFAULT_ANSWER if is_answered else "limit for visitors"
        assert expected in (await sender.hear())["text"]
