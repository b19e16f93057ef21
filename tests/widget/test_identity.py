import pytest
from playwright.async_api import expect
from starlette.responses import Response

from tests.peers.provider import DEFAULT_ANSWER
from tests.product import Held, eventually
from tests.widget.site import QUESTION, Chat


async def test_each_person_sees_their_own_conversation_and_draft(site, tenant):
    chat = await site.visit()
    await chat.say()
    await expect(chat.answers).to_have_count(1)
    await chat.field.fill("My order")

    await chat.identify(tenant.token("7"))
    await expect(chat.prompts).to_have_count(0)
    await expect(chat.field).to_have_value("My order")
    await chat.say("And order 1043?")
    await expect(chat.answers).to_have_count(1)
    await chat.identify(tenant.token("7", seconds=60))
    await expect(chat.prompts).to_have_text(["And order 1043?"])
    await chat.field.fill("My address is")

    await chat.page.reload()  # The page itself has no token.
    await expect(chat.thread).to_contain_text("How can we help?")
    await expect(chat.field).to_have_value("")
    await expect(chat.header.get_by_role("button", name="Your conversations")).to_have_count(0)
    await chat.identify(tenant.token("7"))
    await expect(chat.field).to_have_value("My address is")
    await expect(chat.prompts).to_have_text(["And order 1043?"])
    assert [each["owner"]["kind"] for each in await site.conversations()] == ["customer", "visitor"]


async def test_a_failing_endpoint_is_retried_and_an_expired_token_refreshed(site, tenant, host):
    tokens = [{"token": tenant.token("7", seconds)} for seconds in (-60, -60, 60)]
    host.on("/token", Response(status_code=500), *tokens)
    chat = await site.visit(token_url="/token")
    await chat.say()
    await expect(chat.answers).to_have_text([DEFAULT_ANSWER])
    [conversation] = await site.conversations()
    assert conversation["owner"] == {"kind": "customer", "id": "7"}


async def test_a_message_waits_for_its_own_customers_token(site, tenant, host):
    chat = await site.visit(token=tenant.token("7", seconds=-60))
    await chat.say()
    await expect(chat.thread.get_by_role("alert")).to_contain_text("sign-in has expired")
    await chat.identify(tenant.token("7"))
    await expect(chat.answers).to_have_text([DEFAULT_ANSWER])
    assert [each["owner"]["id"] for each in await site.conversations()] == ["7"]


@pytest.mark.parametrize("source", ["endpoint", "function"])
async def test_a_message_does_not_look_sent_while_the_token_hangs(site, tenant, host, source):
    expired = {"token": tenant.token("7", seconds=-60)}
    host.on("/token", expired)
    chat = await site.visit(token_url="/token")
    if source == "function":
        await chat.page.evaluate(
            "TetherWidget.identify(async () => (await (await fetch('/token')).json()).token)"
        )
    await chat.page.clock.install()
    hanging = Held(expired)
    host.on("/token", hanging)
    await chat.say()
    await hanging.reached.wait()
    await expect(chat.thread.locator(".user")).to_contain_text("Sending…")

    async def has_given_up():
        await chat.page.clock.fast_forward(10_000)
        return await chat.thread.get_by_text("Waiting to send").count()

    await eventually(has_given_up)
    await expect(chat.trouble).to_contain_text("Reconnecting")
    host.on("/token", {"token": tenant.token("7")})
    hanging.release()
    await expect(chat.answers).to_have_text([DEFAULT_ANSWER])
    assert await site.prompts() == [QUESTION]


async def test_a_page_that_identifies_late_keeps_the_conversation(site, tenant, host, open_page):
    await site.publish(await_identify="")
    chat = Chat(await open_page(host.url("/")))
    await chat.page.evaluate("text => void TetherWidget.ask(text)", QUESTION)
    await chat.identify(tenant.token("7"))
    await expect(chat.answers).to_have_count(1)
    await chat.page.reload()
    await chat.identify(tenant.token("7"))
    await expect(chat.prompts).to_have_text([QUESTION])


async def test_an_erased_conversation_gives_way_to_a_new_one(site, tenant):
    chat = await site.visit(token=tenant.token("7"))
    await chat.say()
    await expect(chat.answers).to_have_count(1)
    assert (await tenant.delete("/v1/customers/7")).is_success
    await expect(chat.thread).to_contain_text("How can we help?")
    await chat.say("And order 1043?")
    await expect(chat.answers).to_have_count(1)
    assert await site.prompts() == ["And order 1043?"]
