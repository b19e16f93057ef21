from playwright.async_api import expect

from tests.peers.host import reset
from tests.peers.provider import call, say
from tests.product import ok


async def test_an_unknown_is_resolved_and_a_request_rejected(desk, tenant, provider, host):
    parameters = {"type": "object", "properties": {"order_id": {"type": ["integer", "string"]}}}
    await tenant.register(tenant.write_tool(approval="staff", parameters=parameters))
    host.on("/refund_order", reset())
    refunds = [("refund_order", {"order_id": order}) for order in (2**53 + 1, "10\u202e42")]
    provider.script(call(*refunds), say("I have asked."))
    await tenant.customer().chat("Refund my orders")
    await desk.go("approvals")
    cards = desk.main.locator(".action")

    await desk.press("Reject", cards.filter(has_text=r'"10\u202e42"'))
    await desk.press("Approve", cards.filter(has=desk.page.locator("pre", has_text=str(2**53 + 1))))
    await desk.press("It happened")

    await expect(cards.filter(has_text="Your system did it.")).to_have_count(1)
    await desk.press("Clear those that are decided")
    await expect(cards).to_have_count(0)
    await expect(desk.main.locator("td .badge")).to_have_count(2)
    actions = ok(await tenant.get("/v1/actions"))["actions"]
    assert sorted(action["status"] for action in actions) == ["rejected", "succeeded"]
    assert len(host.requests) == 1


async def test_taking_over_silences_the_assistant_and_a_reply_arrives_once(desk, tenant):
    async def lose_the_response(route):
        await route.fetch()
        await route.abort()

    await tenant.customer().chat("Hello", "s")
    await desk.go("inbox")
    await desk.follow("Customer 7")
    await desk.press("Take over")
    await expect(desk.main.get_by_role("status")).to_contain_text("With staff")
    assert (await tenant.customer().chat("Anyone?", "s"))["meta"]["outcome"] == "handoff"
    await expect(desk.main.get_by_role("log")).to_contain_text("Anyone?")

    await desk.page.route("**/messages", lose_the_response, times=1)
    await desk.is_refused({"Write a reply": "I am here."}, "cannot be reached")
    await desk.page.reload()
    await desk.field("Write a reply").press("Enter")

    await expect(desk.field("Write a reply")).to_be_empty()
    await desk.submit({"Write a reply": "I am here."})  # Said twice on purpose.
    await expect(desk.field("Write a reply")).to_be_empty()
    messages = ok(await tenant.get("/v1/conversations/s"))["messages"]
    assert [each["text"] for each in messages if each["role"] == "staff"] == ["I am here."] * 2


async def test_a_refused_question_is_a_click_from_its_mend(desk, tenant):
    await tenant.register(tenant.tool())
    ok(await tenant.put("/v1/domain-pack", json={"prompts": {"scope": "strict"}}))
    question = "Is there parking for bicycles?"
    for asked in ("Do you sell teapots?", question):
        assert (await tenant.chat(asked))["meta"]["outcome"] == "out_of_scope"
    await desk.go("overview?days=7")
    await desk.follow("Teach its words")
    await expect(desk.card("Try a message")).to_contain_text("Out of scope")
    await desk.submit({"Domain": "orders", "Keywords": "parking, bicycles"})
    await expect(desk.card("Try a message")).to_contain_text("get_order")

    await desk.page.go_back()
    await expect(desk.card("Questions to mend").locator(".asked")).to_have_text(
        ["Do you sell teapots?"]
    )
    await desk.press("Write an answer")
    await desk.submit({"Answer": "Only on Fridays."})
    await expect(desk.card("Questions to mend")).to_contain_text("Nothing is left to mend.")

    await desk.go("knowledge")
    await expect(desk.row("teapots")).to_contain_text("Ready")
    await desk.submit({"Question": "teapot"})
    await expect(desk.card("Try a search")).to_contain_text("Only on Fridays.")


async def test_the_playground_evaluates_as_a_customer_and_explains(desk, shop, provider, host):
    provider.script(call(("get_order", {"order_id": "1042"})), say("It has shipped."))
    await desk.go("playground")
    await desk.field("Speak as this customer").fill("7")
    await desk.submit({"Write a message": "Where is my order 1042?"})
    await expect(desk.main.get_by_role("log")).to_contain_text("It has shipped.")
    await expect(desk.card("Tool calls")).to_contain_text('"order_id": "1042"')
    assert host.requests[0].json["owner"] == {"kind": "customer", "id": "7"}

    await desk.follow("Inspect")

    await expect(desk.main).to_contain_text("Evaluation")
    await expect(desk.card("Cost").locator("strong")).to_have_text("$0.0003")
