from tests.knowledge.shelf import DELIVERY, RETURNS, add, replace, upload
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


async def test_with_no_model_a_clear_match_is_quoted_and_a_weak_one_is_not(modelless):
    tenant = await modelless.tenant()
    text = "ნივთის დაბრუნება შეგიძლიათ 30 დღის განმავლობაში."
    await add(tenant, "დაბრუნების პირობები", text)
    for question in ("როგორია დაბრუნების პოლიტიკა?", "rogoria dabrunebis politika?"):
        answer = await tenant.visitor().chat(question)
        assert answer["meta"]["outcome"] == "direct"
        assert text in answer["text"]
        assert answer["meta"]["knowledge"] == ["დაბრუნების პირობები"]
    weak = await tenant.visitor().chat("ნივთი ბათუმის ფილიალში იყიდება?")
    assert (weak["meta"]["knowledge"], weak["blocks"][-1]["type"]) == ([], "choices")


async def write(tenant, question, answer, **fields):
    return await add(tenant, question, f"# {question}\n\n{answer}", **fields)


async def test_with_no_model_a_written_answer_is_quoted_for_its_own_question(modelless):
    tenant = await modelless.tenant()
    asked = {
        ("Where are you?", "On Rustaveli Avenue."): ["WHERE are you", "Hi, where are you?!"],
        ("სად ხართ?", "რუსთაველის გამზირზე."): ["სად ხართ", "gamarjoba sad xarT?"],
        ("How are you?", "Well, and open until ten."): ["how are you"],
        ("Do you speak English?", "Yes, and Georgian."): ["Do you speak English?"],
    }
    for written in asked:
        await write(tenant, *written)

    for (question, text), prompts in asked.items():
        for prompt in prompts:
            answer = await tenant.visitor().chat(prompt)
            assert (text in answer["text"], answer["meta"]["knowledge"]) == (True, [question]), (
                prompt
            )
    assert (await tenant.visitor().chat("Who are they?"))["meta"]["knowledge"] == []


async def test_a_model_is_shown_a_written_answer_even_in_a_strict_scope(tenant, provider):
    ok(await tenant.put("/v1/domain-pack", json={"prompts": {"scope": "strict"}}))
    document = await write(tenant, "Who is it?", "Nino's tea shop.")
    assert (await tenant.visitor().chat("who is it"))["meta"]["knowledge"] == ["Who is it?"]
    assert "tea shop" in provider.requests[-1].text

    # Neither a narrower audience, nor a wider one whose version failed, lets a visitor in.
    await replace(tenant, document, text="The owner is Nino.", audience=["staff"])
    await replace(tenant, document, text=" ", audience=["staff", "visitor"])
    assert (await tenant.visitor().chat("who is it"))["meta"]["outcome"] == "out_of_scope"


async def test_with_no_model_a_table_question_quotes_its_row(modelless):
    tenant = await modelless.tenant()
    towns = ["Gori", *(f"Village {n}" for n in range(70)), "Telavi"]
    rows = "".join(f"| {town} | {5 + n} GEL | {9 + n} GEL |\n" for n, town in enumerate(towns))
    await write(tenant, "Delivery prices", f"| Town | Standard | Express |\n|-|-|-|\n{rows}")

    answer = await tenant.visitor().chat("How much is express delivery to Telavi?")

    quoted = "Town: Telavi | Standard: 76 GEL | Express: 80 GEL"
    assert answer["text"] == f"Delivery prices\n\n{quoted}\n\nSource: Delivery prices"
    assert answer["meta"]["sources"][0]["text"] == f"# Delivery prices\n\n{quoted}"


async def test_nothing_of_a_document_enters_temporal(tether, tenant):
    await upload(tenant, "zebra.txt", b"A zebra.", title="Zebra")
    await upload(tenant, "zebra.pdf", b"A zebra.")
    runs = tether.temporal.get_workflow_handle(
        f"indexing-{tether.services.settings.temporal_task_queue}-{tenant.id}"
    )
    history = await runs.fetch_history()
    assert history.events
    assert not any(b"zebra" in event.SerializeToString().lower() for event in history.events)
