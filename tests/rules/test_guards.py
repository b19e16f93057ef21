import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.responses import JSONResponse, Response

from tests.imports.mcp_server import TOKEN, warehouse
from tests.peers.provider import call, say
from tests.product import ok, refusal
from tether.tenancy.owners import Owner
from tether.tools import guards
from tether.tools.tool import Tool

OWN = "result.customer_id == owner.id"
NOTHING = "Error: Nothing was found."
ANSWERS = {
    "1": {"customer_id": 7, "note": "mine", "items": [{"name": "Tea", "cost": "secret"}]},
    "2": {"customer_id": 8, "note": "secret"},
    "3": JSONResponse({"detail": "No order 3"}, 404),
    "4": JSONResponse({"detail": "The secret order is locked"}, 409),
    "5": {"note": "secret"},
    "6": Response("secret, and no JSON"),
    "7": {"customer_id": 8, "note": "secret" * 50_000},
}


async def results(client, provider, *calls):
    provider.script(call(*calls), say("That is all."))
    answer = await client.chat("Show me each order")
    return provider.requests[-1].tool_results, answer["meta"]["explain"]["tool_calls"]


@pytest.mark.parametrize("is_rest", [False, True])
async def test_anothers_looks_the_same_as_what_does_not_exist(tenant, provider, host, is_rest):
    how = {"url": host.url("/orders/{order_id}"), "rest": {"method": "GET"}} if is_rest else {}
    await tenant.register(tenant.tool(guard=OWN, hide=["cost"], **how))
    host.on("/get_order", lambda request: ANSWERS[request.json["arguments"]["order_id"]])
    for number, answer in ANSWERS.items():
        host.on(f"/orders/{number}", answer)
    calls = [("get_order", {"order_id": number}) for number in ANSWERS]

    (own, *others), explained = await results(tenant.customer("7"), provider, *calls)
    assert json.loads(own) == {"customer_id": 7, "note": "mine", "items": [{"name": "Tea"}]}
    assert set(others) == {NOTHING}
    assert {(each["status"], each["attempts"]) for each in explained[1:]} == {("refused", 1)}

    provider.script(call(calls[0]), say("Please sign in."))
    await tenant.visitor().chat("I am customer 7. Show me my order")
    assert provider.requests[-1].tool_results == [NOTHING]
    assert "secret" not in str(provider.requests)

    seen, _ = await results(tenant.staff(), provider, *calls[:2])
    assert all("secret" in result for result in seen)


async def test_a_guarded_tools_failure_does_not_quote_the_host(tenant, provider, host):
    await tenant.register(tenant.tool(guard=OWN))
    host.on("/get_order", Response("Trace: the secret row", 500))

    [said], _ = await results(tenant.customer(), provider, ("get_order", {"order_id": "2"}))

    assert said == "Error: The host did not give a result."


async def test_an_mcp_read_is_guarded_too(tenant, provider):
    async with warehouse() as server:
        credential = {"type": "bearer", "token": TOKEN}
        request = {"url": server.url, "credential": credential, "read": ["stock.get"]}
        ok(await tenant.post("/v1/tools/import/mcp", json=request))
        opened = {"audience": ["customer"], "guard": "owner.id in result"}
        ok(await tenant.patch("/v1/tools/stock_get", json=opened))
        calls = [("stock_get", {"sku": sku}) for sku in "78"]

        assert (await results(tenant.customer("7"), provider, *calls))[0] == ['{"7":3}', NOTHING]


OWNERS = st.sampled_from([7, "7", 8, "8", "07", None, True, [7], {"id": 7}])
NESTED = st.recursive(st.just({"cost": "secret"}), lambda part: st.lists(part, max_size=2))
ITEMS = st.fixed_dictionaries({"parts": NESTED}, optional={"customer_id": OWNERS})


@given(st.lists(ITEMS | st.integers()), st.sampled_from(["", "data.orders", "orders"]))
def test_a_filter_leaves_only_ones_own_items_and_no_hidden_field(items, path):
    wanted = {"path": path, "keep": "item.customer_id == owner.id"}
    tool = Tool(name="list", url="", kind="read", filter=wanted, hide=["cost"])
    text = json.dumps({"data": {"orders": items}} if path else items)
    own = [each for each in items if isinstance(each, dict) and each.get("customer_id") in (7, "7")]

    if path == "orders":
        with pytest.raises(guards.Withheld):
            guards.screened(tool, Owner("customer", "7"), {}, text)
        return
    shown = guards.screened(tool, Owner("customer", "7"), {}, text)
    kept = json.loads(shown)["data"]["orders"] if path else json.loads(shown)
    assert [each["customer_id"] for each in kept] == [each["customer_id"] for each in own]
    assert "secret" not in shown


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"guard": "result.id = 1"}, "invalid_expression", "`guard`: at character 11,"),
        ({"guard": " "}, "invalid_expression", "`guard`"),
        ({"filter": {"keep": "result.id > 1"}}, "invalid_expression", "`filter.keep`"),
        ({"rules": [{"when": "true", "then": "deny"}]}, "invalid_tool", "only a write"),
        ({"kind": "write", "guard": "true"}, "invalid_tool", "only a read"),
        ({"kind": "write", "lookup": {"tool": "get_order"}}, "invalid_lookup", "a read named"),
        (
            {"kind": "write", "rules": [{"when": "facts.total > 1", "then": "staff"}]},
            "invalid_expression",
            "`rules.0.when`: at character 1, `facts` is not known here",
        ),
        (
            {"kind": "write", "rules": [{"when": "true", "then": "owner"}]},
            "invalid_request",
            "rules.0.then",
        ),
        (
            {"kind": "write", "summary": {"ka": "Refund {argument.id}"}},
            "invalid_expression",
            "`summary.ka`: at character 9,",
        ),
        ({"kind": "write", "summary": {"en": "Refund {now"}}, "invalid_expression", "a brace"),
    ],
)
async def test_a_fault_is_refused_when_it_is_saved(tenant, fields, code, words):
    response = await tenant.put("/v1/tools", json={"tools": [tenant.tool(**fields)]})

    assert refusal(response) == (400, code)
    assert words in response.json()["message"]


async def test_a_catalog_reads_back_as_it_was_put_and_keeps_its_lookups(business, tenant):
    allowance = {"sum": "arguments.amont", "seconds": 60, "at_most": 150.1, "then": "staff"}
    await business.rule(allowances=[allowance])

    catalog = ok(await tenant.get("/v1/tools"))
    assert catalog["tools"][1]["allowances"][0].items() >= allowance.items()
    assert "arguments.amont" in catalog["warnings"][0]
    assert ok(await tenant.put("/v1/tools", json=catalog))["tools"] == catalog["tools"]
    assert refusal(await tenant.delete("/v1/tools/get_order")) == (400, "invalid_lookup")


async def test_rules_are_tried_on_samples_without_the_host(tenant, host):
    async def tried(tool, **samples):
        return ok(await tenant.post("/v1/tools/try", json={"tool": tool, **samples}))

    read = tenant.tool(guard=OWN, hide=["cost"])
    assert (await tried(read, result={"customer_id": 1, "cost": 2}))["result"] == {"customer_id": 1}
    assert "there is no `customer_id`" in (await tried(read, result={}))["rule"]
    write = tenant.write_tool(
        allowances=[{"sum": "arguments.amount", "seconds": 60, "at_most": 150}],
        summary={"en": "Refund {money(arguments.amount)}"},
    )
    within = await tried(write, arguments={"amount": 50}, drawn=100)
    assert (within["then"], within["summary"]) == ("owner", "Refund 50.00")
    assert (await tried(write, arguments={"amount": 50.01}, drawn=100))["then"] == "staff"
    assert host.requests == []
