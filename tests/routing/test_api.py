from tests.product import ok


async def test_a_keyword_mends_a_route_from_the_next_request(tenant):
    await tenant.register(tenant.tool("t1", domain="d1"), tenant.tool("t2", domain="d2"))

    async def route(prompt):
        return ok(await tenant.post("/v1/route", json={"prompt": prompt}))

    assert (await route("I need an RMA"))["domains"] == []

    lexicon = {"d1": ["ჩაიდანი"], "d2": ["rma"]}
    ok(await tenant.put("/v1/domain-pack", json={"lexicon": lexicon}))
    routed = await route("I need an RMA")
    assert (routed["intent"], routed["tools"][0]) == ("question", "t2")
    assert routed["matches"] == {"d2": ["rma"]}
    assert (await route("ra aris chaidnis fasi"))["matches"] == {"d1": ["chaidnis"]}
