from tests.product import ok


async def test_a_refused_field_is_named_with_the_kind_of_its_fault(tenant, host):
    for changes, details in [
        ({"name": "opening hours"}, ("sections.0.name", "malformed", None)),
        ({"name": None}, ("sections.0.name", "invalid", None)),
        ({"url": "shop"}, ("sections.0.url", "not_a_url", None)),
        ({"url": "x" * 2001}, ("sections.0.url", "too_long", 2000)),
        ({"ttl_seconds": -1}, ("sections.0.ttl_seconds", "too_small", 0)),
        ({"ttl_seconds": "soon"}, ("sections.0.ttl_seconds", "not_a_number", None)),
        ({"audience": ["all"]}, ("sections.0.audience.0", "not_a_choice", None)),
        ({"colour": "red"}, ("sections.0.colour", "unknown", None)),
    ]:
        sections = [{"name": "hours", "url": host.url()} | changes]
        body = (await tenant.put("/v1/context-sections", json={"sections": sections})).json()
        assert (body["field"], body["kind"], body.get("limit")) == details
    assert ok(await tenant.get("/v1/context-sections"))["sections"] == []
