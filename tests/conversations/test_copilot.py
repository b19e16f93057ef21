from tests.conversations.desk import PERSON, do, read
from tests.knowledge.shelf import add
from tests.peers.provider import exhaust, say
from tests.product import ok, refusal

HELLO = {"text": "გამარჯობა", "language": "en"}


async def test_a_draft_draws_on_what_its_owner_may_read_and_is_paid_for(shop, provider):
    await add(shop, "Returns", "A kettle can be returned within 14 days.")
    await add(shop, "Margins", "A kettle that is returned costs us 40 GEL.", audience=["staff"])
    ok(await shop.put("/v1/instructions", json={"text": "Never promise a date."}))
    await shop.customer().chat(PERSON, "s")
    await shop.customer().chat("Can my kettle be returned?", "s")
    before = await read(shop)
    provider.script(say("Yes, within 14 days."), say("Hello"))

    draft = await do(shop.staff(), "draft-reply")
    translation = ok(await shop.staff().post("/v1/translations", json=HELLO))

    assert (draft["text"], translation["text"]) == ("Yes, within 14 days.", "Hello")
    assert [source["title"] for source in draft["sources"]] == ["Returns"]
    drafting, translating = (request.text for request in provider.requests)
    assert all(words in drafting for words in ("14 days", "Never promise", "my kettle"))
    assert "40 GEL" not in drafting
    assert "Reply in English" in translating
    assert await read(shop) == before
    purposes = [entry["purpose"] for entry in ok(await shop.get("/v1/ledger"))["entries"]]
    assert purposes == ["translation", "draft_reply"]


async def test_each_way_of_failing_is_named(tether, modelless, tenant, provider):
    poor = await tether.tenant(limits={"daily_spend_usd": 0.001})
    provider.script(exhaust("Hel"))

    async def translating(client):
        return refusal(await client.post("/v1/translations", json=HELLO))

    assert await translating(poor) == (409, "over_budget")
    assert await translating(await modelless.tenant()) == (409, "no_model")
    assert provider.requests == []
    assert await translating(tenant) == (503, "service_unavailable")
