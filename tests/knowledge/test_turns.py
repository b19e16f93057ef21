from tests.knowledge.shelf import DELIVERY, RETURNS, add, upload
from tests.product import ok

MARGINS = "Our margin on a returned kettle is forty percent."


async def test_a_question_that_no_tool_covers_is_answered_from_documents(tenant, provider):
    await tenant.register(
        tenant.tool("get_invoice", domain="billing", parameters={"type": "object"})
    )
    url, text = "https://shop.example/warranty", "Every kettle carries a two-year warranty."
    document = await add(tenant, "Warranty", text, url=url)
    await add(tenant, "Delivery", DELIVERY)

    meta = (await tenant.customer().chat("How long is the warranty?"))["meta"]
    assert (meta["outcome"], meta["knowledge"], meta["preview"]) == (
        "answered",
        ["Warranty"],
        False,
    )
    assert meta["sources"] == [
        {"document_id": document["id"], "title": "Warranty", "url": url, "text": text}
    ]
    [request] = provider.requests
    assert text in request.text
    assert DELIVERY not in request.text
    assert request.tool_names == ["get_invoice"]


async def test_a_staff_document_reaches_staff_alone(tenant, provider):
    await add(tenant, "Returns", RETURNS)
    await add(tenant, "Margins", MARGINS, audience=["staff"])
    question = "What is the margin when I return a kettle order?"
    for guest in (tenant.customer(), tenant.visitor()):
        assert (await guest.chat(question))["meta"]["knowledge"] == ["Returns"]
    assert not any("forty" in request.text for request in provider.requests)
    assert "Margins" in (await tenant.staff().chat(question))["meta"]["knowledge"]


async def test_an_unrelated_question_is_refused_at_no_cost(start, apart, provider):
    tether = await start(
        database_url=apart, embedding_model="test-embedding", include_sources_in_meta=False
    )
    tenant = await tether.tenant()
    await tenant.register(tenant.tool())
    await add(tenant, "Delivery", DELIVERY)
    provider.clear()
    spent = ok(await tenant.get("/v1/usage"))["spend_usd"]

    ok(await tenant.put("/v1/domain-pack", json={"prompts": {"scope": "strict"}}))
    answer = await tenant.customer().chat("Who painted the Sistine Chapel?")
    assert answer["meta"]["outcome"] == "out_of_scope"
    assert provider.requests == provider.embedding_requests == []
    assert ok(await tenant.get("/v1/usage"))["spend_usd"] == spent

    meta = (await tenant.customer().chat("Do couriers deliver on Saturday?"))["meta"]
    assert (meta["knowledge"], meta.get("sources") or []) == (["Delivery"], [])
    assert len(provider.embedding_requests) == 1


async def test_with_no_model_a_clear_match_is_quoted_and_a_weak_one_is_not(start):
    tenant = await (await start(model_base_url=None)).tenant()
    text = "ნივთის დაბრუნება შეგიძლიათ 30 დღის განმავლობაში."
    await add(tenant, "დაბრუნების პირობები", text)
    for question in ("როგორია დაბრუნების პოლიტიკა?", "rogoria dabrunebis politika?"):
        answer = await tenant.visitor().chat(question)
        assert answer["meta"]["outcome"] == "direct"
        assert text in answer["text"]
        assert answer["meta"]["knowledge"] == ["დაბრუნების პირობები"]
    weak = await tenant.visitor().chat("ნივთი ბათუმის ფილიალში იყიდება?")
    assert (weak["meta"]["knowledge"], weak["blocks"][-1]["type"]) == ([], "choices")


async def test_nothing_of_a_document_enters_temporal(tether, tenant):
    await upload(tenant, "zebra.txt", b"A zebra.", title="Zebra")
    await upload(tenant, "zebra.pdf", b"A zebra.")
    runs = tether.temporal.get_workflow_handle(
        f"indexing-{tether.services.settings.temporal_task_queue}-{tenant.id}"
    )
    history = await runs.fetch_history()
    assert history.events
    assert not any(b"zebra" in event.SerializeToString().lower() for event in history.events)
