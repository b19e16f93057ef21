"""Answers without a model."""

import pytest
from starlette.responses import Response

from tests.knowledge.shelf import add
from tests.peers.provider import fail
from tests.product import ok
from tether.blocks import render
from tether.direct import fields
from tether.tools.labels import Labels

ORDER = {"status": "shipped", "eta": "Friday", "margin": "secret"}


@pytest.fixture
async def shop(modelless, host):
    tenant = await modelless.tenant()
    await tenant.register(
        tenant.tool(direct=["status", "eta"]),
        tenant.write_tool("cancel_order", direct=["status"]),
        tenant.tool("get_invoice", domain="invoices"),
    )
    host.on("/get_order", ORDER)
    host.on("/cancel_order", {"status": "cancelled", "margin": "secret"})
    return tenant


async def test_a_clear_question_shows_the_named_fields_alone(shop, host):
    answer = await shop.customer().chat("Where is my order 1042?")

    assert (answer["meta"]["outcome"], answer["meta"]["model"]) == ("direct", None)
    assert answer["text"] == "Here is what I found:\n\n- status: shipped\n- eta: Friday"
    assert host.requests[0].json["arguments"] == {"order_id": "1042"}


async def test_it_asks_for_what_is_missing_and_takes_the_reply(shop, host):
    asking = await shop.customer().chat("Где мой заказ?", "s")
    assert (asking["text"], host.requests) == ("Для этого мне нужно: order id.", [])

    answer = await shop.customer().chat("1042", "s")

    assert answer["text"].startswith("Вот что удалось найти")
    assert host.requests[0].json["arguments"] == {"order_id": "1042"}


async def test_a_general_question_is_quoted_rather_than_asked_for_an_id(shop):
    await add(shop, "Delivery", "Couriers deliver orders from ten to seven.")

    general = await shop.customer().chat("When do couriers deliver orders?")
    personal = await shop.customer().chat("When do couriers deliver my order?")

    assert "from ten to seven" in general["text"]
    assert personal["text"].endswith("1. Delivery\n2. Get order\n3. Talk to a person")


async def test_a_tool_that_did_not_opt_in_is_not_called(shop, host):
    answer = await shop.customer().chat("Show me invoice 77")

    assert ("invoice" in answer["text"].lower(), host.requests) == (False, [])


async def test_a_visitor_is_told_what_signing_in_would_open(shop, host):
    await shop.register(shop.tool(direct=["status"], audience=["customer"]))

    answer = await shop.visitor().chat("Where is my order 1042?")

    assert (answer["meta"]["outcome"], host.requests) == ("no_answer", [])
    assert "sign in" in answer["text"]


@pytest.mark.parametrize(("status", "outcome"), [(404, "direct"), (500, "no_answer")])
async def test_the_hosts_error_is_not_shown(shop, host, status, outcome):
    host.on("/get_order", Response("stack trace", status))

    answer = await shop.customer().chat("Where is my order 1042?")

    assert answer["meta"]["outcome"] == outcome
    assert "stack trace" not in answer["text"]


@pytest.mark.parametrize("result", [{}, Response(status_code=404), Response(status_code=400)])
async def test_a_document_answers_what_a_tool_could_not(shop, host, result):
    query = {"type": "object", "properties": {"query": {"type": "string"}}}
    await shop.register(
        shop.tool("search_prices", domain="prices", parameters=query, direct=["price"])
    )
    host.on("/search_prices", result)
    await add(shop, "Delivery", "## Times\n\nTwo days.\n\n## Prices\n\nFive lari in town.")

    answer = await shop.customer().chat("Search for the price of delivery")

    assert len(host.requests) == 1
    assert answer["text"] == "Prices\n\nFive lari in town.\n\nSource: Delivery"


async def test_a_write_is_staged_like_any_other(shop, host):
    customer = shop.customer()
    [action] = (await customer.chat("Cancel my order 1042", "s"))["actions"]
    assert (action["arguments"], host.requests) == ({"order_id": "1042"}, [])

    await customer.chat("yes", "s")

    assert (await customer.settled(action))["status"] == "succeeded"
    said = ok(await customer.get("/v1/conversations/s"))["messages"]
    assert said[-1]["text"] == "Done: Cancel order (order id: 1042)\n\n- status: cancelled"


@pytest.mark.parametrize(
    ("then", "staged"), [("cancel it", ["1043"]), ("cancel the other one", [])]
)
async def test_a_write_takes_the_thing_last_shown(shop, then, staged):
    await shop.register(
        shop.tool(direct=["status"]),
        shop.write_tool("cancel_order", domain="cancellations", direct=["status"]),
    )
    for prompt in ("Where is my order 1042?", "and 1043?", then):
        answer = await shop.customer().chat(prompt, "s")

    assert [action["arguments"]["order_id"] for action in answer["actions"]] == staged


async def test_it_stands_in_while_the_provider_is_down(tenant, provider, host):
    await tenant.register(tenant.tool(direct=["status"]))
    host.on("/get_order", ORDER)
    provider.respond = lambda request: fail(503)

    answer = await tenant.customer().chat("Where is my order 1042?")

    assert (answer["meta"]["outcome"], answer["meta"]["model"]) == ("direct", None)
    assert "shipped" in answer["text"]


@pytest.mark.parametrize(
    ("result", "names", "shown"),
    [
        ('{"delivery": {"eta": "Friday", "cost": 3}}', ["delivery.eta"], "- delivery eta: Friday"),
        ('[{"id": 1, "cost": 3}, {"id": 2}]', ["id"], "id\n1\n2"),
        ('{"rows": [{"orderId": 1, "paid": true}]}', ["rows"], "order id | paid\n1 | ✓"),
        ('{"tags": ["a", "b"], "count": 0}', ["tags", "count", "gone"], "- tags: a, b\n- count: 0"),
        ("<html>", ["status"], ""),
        ("[]", ["id"], ""),
    ],
)
def test_fields_are_shown_by_their_shape(result, names, shown):
    assert render(fields.show(result, names, Labels())) == shown


async def test_choices_stand_in_for_a_provider_that_is_down(tenant, provider):
    await add(
        tenant, "Help", "## Contact support\n\nUse the form.\n\n## Gift cards\n\nFill a form in."
    )
    provider.respond = lambda request: fail(503)
    customer = tenant.customer()

    unsure = await customer.chat("a form puzzles grandmother", "s")
    assert unsure["text"].endswith("1. Contact support\n2. Gift cards\n3. Talk to a person")

    # The heading would read as a request for staff, had it been typed unprompted.
    assert "Use the form." in (await customer.chat("1", "s"))["text"]


async def test_a_request_for_staff_is_shown_to_its_owner_first(shop):
    await shop.register(shop.write_tool("cancel_order", direct=[], approval="staff"))
    customer = shop.customer()

    [shown] = (await customer.chat("Cancel my order 1042", "s"))["actions"]
    [sent] = (await customer.chat("yes", "s"))["actions"]

    assert (shown["approval"], sent["approval"], sent["status"]) == ("owner", "staff", "pending")
    assert (await customer.post(f"/v1/actions/{sent['id']}/confirm")).status_code == 403


async def test_a_misspelled_field_is_not_reported_as_nothing_found(shop, host):
    await shop.register(shop.tool(direct=["stauts"]))

    answer = await shop.customer().chat("Where is my order 1042?")

    assert (len(host.requests), answer["meta"]["outcome"]) == (1, "no_answer")
