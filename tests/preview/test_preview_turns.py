from tests.product import ok

QUESTION = "What is your returns policy?"


async def test_crawled_pages_answer_in_preview_mode_until_there_is_a_tool(site, tenant, provider):
    site.page("/", "Our returns policy: thirty days.", head="<title>Returns policy</title>")
    await site.crawl()

    meta = (await tenant.visitor().chat(QUESTION))["meta"]

    assert (meta["outcome"], meta["preview"]) == ("answered", True)
    assert meta["knowledge"] == ["Returns policy"]
    assert meta["sources"][0]["url"] == site.host.url("/")
    assert "thirty days" in provider.requests[-1].text
    assert (await tenant.visitor().chat("Hello!"))["meta"]["preview"] is True

    await tenant.register(tenant.tool(audience=["staff"]))
    meta = (await tenant.visitor().chat(QUESTION))["meta"]
    assert (meta["preview"], meta["knowledge"]) == (False, ["Returns policy"])


async def test_uploaded_documents_alone_are_not_a_preview(site, tenant):
    site.page("/", "Home")
    ok(await tenant.delete(f"/v1/preview/{(await site.crawl())['id']}"))
    ok(await tenant.post("/v1/knowledge", json={"title": "Returns policy", "text": "Thirty days."}))
    assert (await tenant.visitor().chat(QUESTION))["meta"]["preview"] is False
