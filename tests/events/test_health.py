from standardwebhooks import Webhook
from starlette.responses import Response

from tests.product import eventually, ok, refusal


async def failing_since(tenant):
    return ok(await tenant.get("/v1/webhook"))["failing_since"]


async def test_a_test_event_is_signed_sent_once_and_not_kept(tenant, host):
    assert refusal(await tenant.post("/v1/webhook/test")) == (409, "no_webhook")
    host.on("/tested", {})
    ok(await tenant.put("/v1/webhook", json={"url": host.url("/tested")}))

    attempt = ok(await tenant.post("/v1/webhook/test"))

    [request] = host.requests_to("/tested")
    event = Webhook(tenant.keys["signing_secret"]).verify(request.body, dict(request.headers))
    assert (event["type"], attempt["http_status"], attempt["error"]) == ("webhook.test", 200, None)
    assert ok(await tenant.get("/v1/events"))["events"] == []


async def test_a_webhook_is_failing_from_its_first_failure_until_it_is_moved(tenant, host):
    host.on("/down", Response(status_code=500))
    ok(await tenant.put("/v1/webhook", json={"url": host.url("/down")}))
    await tenant.customer().chat("Hello")
    since = await eventually(lambda: failing_since(tenant))

    ok(await tenant.post("/v1/webhook/test"))
    ok(await tenant.put("/v1/webhook", json=ok(await tenant.get("/v1/webhook"))))
    assert await failing_since(tenant) == since

    host.on("/up", {})
    ok(await tenant.put("/v1/webhook", json={"url": host.url("/up")}))
    assert await failing_since(tenant) is None
