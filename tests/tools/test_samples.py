from starlette.responses import Response

from tests.product import ok, refusal

ORDER = {"arguments": {"order_id": "1042"}}


async def test_a_sample_is_the_whole_result_with_the_fields_that_can_be_shown(tenant, host):
    result = {"customer_id": "8", "cost": 3, "delivery": {"eta": "today"}, "items": [{"id": 1}]}
    host.on("/get_order", result)
    await tenant.register(tenant.tool(guard="result.customer_id == owner.id", hide=["cost"]))

    sample = ok(await tenant.post("/v1/tools/get_order/sample", json=ORDER | {"customerId": "7"}))

    assert sample["result"] == result
    assert sample["fields"] == ["customer_id", "cost", "delivery", "delivery.eta", "items"]
    assert host.requests[0].json["owner"] == {"kind": "customer", "id": "7"}
    assert ok(await tenant.get("/v1/audit"))["entries"][0]["event"] == "tool.sampled"


async def test_a_failure_is_reported_with_the_hosts_status(shop, host):
    host.on("/get_order", Response("Who are you?", 401))

    sample = ok(await shop.post("/v1/tools/get_order/sample", json=ORDER))

    assert (sample["status"], sample["http_status"], sample["fields"]) == ("refused", 401, [])


async def test_neither_a_write_nor_unfit_arguments_reach_the_host(shop, host):
    write = await shop.post("/v1/tools/refund_order/sample", json=ORDER)
    unfit = await shop.post("/v1/tools/get_order/sample", json={})

    assert (refusal(write), refusal(unfit)) == ((400, "not_a_read"), (400, "invalid_arguments"))
    assert host.requests == []
