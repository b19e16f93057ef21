from tests.product import ok, refusal


async def test_an_export_holds_all_of_one_customer_and_nothing_of_another(shop, refund):
    customer = shop.customer("telegram:42")
    [action] = (await refund(customer, "Kowari", "first"))["actions"]
    ok(await customer.post(f"/v1/actions/{action['id']}/confirm"))
    await shop.settled(action)
    await customer.chat("Hello", "second")
    ok(await shop.staff("nino").post("/v1/conversations/second/messages", json={"text": "Hi!"}))
    await refund(shop.customer("8"), "Dunnart")

    response = await shop.get("/v1/customers/telegram:42/export")

    first, second = (export := ok(response))["conversations"]
    assert [m["role"] for m in first["messages"]] == ["user", "assistant", "event"]
    assert first["messages"][0]["text"] == "Call me Kowari. Refund my order Kowari"
    assert first["turns"][0]["answer"]["meta"]["outcome"] == "answered"
    assert first["actions"][0]["arguments"] == {"order_id": "Kowari"}
    assert first["actions"][0]["executions"][0]["result"] == '{"refunded":true}'
    assert "action.finished" in [event["type"] for event in first["events"]]
    assert (second["messages"][-1]["text"], second["actions"]) == ("Hi!", [])
    assert [preference["value"] for preference in export["preferences"]] == ["Kowari"]
    assert [section["content"] for section in export["context"]] == ['{"about":"telegram:42"}']
    assert "Dunnart" not in response.text
    assert "nino" not in response.text


async def test_a_customer_who_left_nothing_is_unknown(tenant):
    assert refusal(await tenant.get("/v1/customers/7/export")) == (404, "unknown_customer")
