from tests.peers.provider import call, say


async def test_a_question_is_answered_from_the_hosts_endpoint(tenant, provider, host):
    await tenant.register(tenant.tool())
    host.on("/get_order", {"status": "shipped"})
    provider.script(call(("get_order", {"order_id": "1042"})), say("Order 1042 has **shipped**."))

    answer = await tenant.customer("7").chat("Where is my order 1042?")

    assert answer["text"] == "Order 1042 has shipped."
    print(answer)
