"""No request to any operation of the OpenAPI document is answered with a 5xx."""

import asyncio
import json
from functools import partial

import httpx2
import pytest
import requests
import schemathesis
from hypothesis import given
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.access.rules import RULES
from tests.access.test_walk import signed_in
from tests.access.things import CUSTOMER, Things, refund_when_asked
from tests.databases import apart
from tests.fuzz.damage import damaged_bytes, damaged_data, seeded
from tests.product import ok
from tether.plumbing.connections import dial_anywhere

CREDENTIALS = {"x-api-key", "x-tether-customer-token", "x-tether-user-id", "cookie", "x-csrf-token"}


@pytest.fixture(scope="module")
async def tether(stack):
    """Whatever host a generated URL names, the played one is dialled, and no name is looked up.

    There is no mail server, and no other Tether sees these rows.
    """
    played = httpx2.URL(stack.host.url())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "tether.plumbing.http.dial_anywhere", lambda *_: dial_anywhere(played.host, played.port)
        )
        async with apart(
            stack, allow_private_hosts=True, smtp_url=None, burst_seconds=0
        ) as product:
            yield product


@pytest.fixture(scope="module")
async def schema(tether):
    return schemathesis.openapi.from_dict(ok(await tether.http.get("/openapi.json")))


async def test_every_url_leads_to_the_played_host(tether, host):
    host.on("/here", {})
    answer = await tether.services.http.send(
        "GET", "http://127.0.0.1:1/here", timeout=5, max_bytes=9
    )
    assert (answer.status, len(host.requests_to("/here"))) == (200, 1)


async def fitting_caller(tether, tenant, allowed):
    if allowed == {"admin"}:
        return tether.admin
    if "secret key" in allowed:
        return tenant
    return tenant.customer(CUSTOMER) if "owner" in allowed else await signed_in(tenant)


def sound_body(things, path):
    """With the optional fields too, so that each of them gets damaged."""
    tool = things.tenant.tool(
        direct=["status"],
        bind={"order_id": "owner.id"},
        rest={"method": "GET", "places": {"order_id": {"location": "query", "name": "id"}}},
    )
    pack = {"prompts": {"tone": "Warm", "replyLanguage": "en"}, "handoffMessage": "Wait"}
    tenant = {"name": "Shop", "allowed_origins": ["https://shop.example"]}
    limits = {"limits": {"daily_spend_usd": 1.5, "monthly_turns": 10}}
    section = {"name": "me", "url": things.url("/me"), "ttl_seconds": 5, "audience": ["staff"]}
    return things.body(path) | {
        "/v1/admin/tenants": tenant | limits,
        "/v1/admin/tenants/{tenant_id}": tenant | limits,
        "/v1/chat": {"sessionId": "session-1", "capabilityMode": "Deep"},
        "/v1/context-sections": {"sections": [section]},
        "/v1/customer-tokens": {"ttl_seconds": 60},
        "/v1/domain-pack": pack,
        "/v1/keys/{key_id}/rotate": {"grace_seconds": 60},
        "/v1/knowledge": {"url": things.url("/delivery"), "audience": ["staff"]},
        "/v1/staff": {"name": "Nino", "user_id": "nino"},
        "/v1/tenant": tenant,
        "/v1/tools": {"tools": [tool]},
        "/v1/tools/{name}": tool | {"name": "private_tool"},
    }.get(path, {})


@pytest.mark.parametrize(("method", "path"), RULES)  # `test_walk` holds RULES to the document.
async def test_an_operation_never_fails(tether, tenant, provider, schema, method, path):
    provider.respond = refund_when_asked
    things, operation = Things(tether, tenant), schema[path][method]
    caller = await fitting_caller(tether, tenant, RULES[method, path])
    real = await things.parameters(path)
    session = requests.Session()
    session.trust_env = False
    send = partial(session.request, allow_redirects=False, timeout=90)

    @seeded(3)
    @given(st.data())
    def generated(data):
        modes = GenerationMode if can_be_wrong else [GenerationMode.POSITIVE]
        case = data.draw(st.one_of([operation.as_strategy(generation_mode=m) for m in modes]))
        if real and not data.draw(st.booleans()):
            case.path_parameters = dict(real)
        request = case.as_transport_kwargs(base_url=tether.url)
        assert request["url"].startswith(f"{tether.url}/")
        headers = {k: v for k, v in request["headers"].items() if k.lower() not in CREDENTIALS}
        response = send(**request | {"headers": headers | caller.headers, "cookies": None})
        assert response.status_code < 500, request

    @seeded(6)
    @given(damaged_data(sound_body(things, path)))
    def damaged(body):
        url = tether.url + path.format(**real)
        query = {"base_url": things.url("")} if path.endswith("/openapi") else None
        response = send(method, url, data=json.dumps(body), params=query, headers=caller.headers)
        assert response.status_code < 500

    can_be_wrong = bool(operation.body or operation.query)
    with session:
        await asyncio.to_thread(generated)
        if operation.body:
            await asyncio.to_thread(damaged)


FORM = (
    b'--b\r\nContent-Disposition: form-data; name="title"\r\n\r\nDelivery\r\n'
    b'--b\r\nContent-Disposition: form-data; name="file"; filename="+2AA-.txt"\r\n'
    b"Content-Type: text/plain\r\n\r\nWe ship daily.\r\n--b--\r\n"
)


@seeded(20)
@given(st.just(FORM) | damaged_bytes(FORM), st.sampled_from(["utf-8", "utf-7", "hex", "idna", "x"]))
async def test_an_upload_never_fails(tether, form, charset):
    tenant = await tether.tenant()
    headers = {"content-type": f"multipart/form-data; boundary=b; charset={charset}"}
    for path in ("/v1/knowledge", "/v1/attachments"):
        assert (await tenant.post(path, content=form, headers=headers)).status_code < 500
