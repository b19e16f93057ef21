"""Every route, tried by every kind of caller, on real objects."""

import pytest

from tests.access.rules import (
    ALL_STAFF,
    EVERYONE,
    GUESTS,
    KEYLESS,
    LESSER_ROLES,
    NAMED_ROUTES,
    OWNER,
    RULES,
)
from tests.access.things import CUSTOMER, Things, refund_when_asked
from tests.databases import apart
from tests.product import Client, ok, refusal
from tests.staff.people import member, signed_in

# Let in, and then turned down for a reason that is not access.
UNFULFILLED = {
    ("POST", "/v1/preview"): {"crawl_in_progress"},
    ("POST", "/v1/sign-in/link"): {"mail_not_configured"},
    ("POST", "/v1/tools/import/mcp"): {"mcp_unavailable"},
    ("POST", "/v1/webhook/test"): {"no_webhook"},
}


@pytest.fixture(scope="module")
async def tether(stack):
    async with apart(stack) as product:
        yield product


@pytest.fixture
def things(tether, tenant, provider):
    provider.respond = refund_when_asked
    return Things(tether, tenant)


@pytest.fixture
async def callers(tether, tenant):
    other = await tether.tenant()
    session = {"session_id": (await tenant.visitor().chat("Hello"))["session_id"]}
    approver, agent = await member(tenant, "approver"), await member(tenant, "agent")
    return {
        "nobody": Client(tether.http, {}),
        "unknown key": Client(tether.http, {"X-Api-Key": "tsk_unknown"}),
        "admin": tether.admin,
        "ci": tenant.with_key("ci"),
        "secret key": tenant,
        "staff": tenant.staff(),
        "cookie": await signed_in(tenant),
        "approver": await signed_in(tenant, approver),
        "approver by the backend": tenant.staff(approver["user_id"]),
        "agent": await signed_in(tenant, agent),
        "agent by the backend": tenant.staff(agent["user_id"]),
        "owner": tenant.customer(CUSTOMER, "publishable"),
        "owner by the backend": tenant.customer(CUSTOMER),
        "stranger": tenant.customer("8", "publishable"),
        "stranger by the backend": tenant.customer("8"),
        "visitor": tenant.visitor(),
        "visitor by the backend": Client(tether.http, tenant.headers, session),
        "other tenant": other,
        "other tenant's cookie": await signed_in(other),
        "other tenant's namesake": other.customer(CUSTOMER, "publishable"),
    }


async def test_every_route_has_a_rule(tether):
    paths = ok(await tether.http.get("/openapi.json"))["paths"]
    assert {(method.upper(), path) for path in paths for method in paths[path]} == set(RULES)
    assert len(NAMED_ROUTES) == len(RULES), "A route has two rules."


@pytest.mark.parametrize(("method", "path"), RULES)
async def test_a_route_lets_in_those_it_names_and_no_other(things, callers, method, path):
    async def send(client):
        body = None if method in ("GET", "DELETE") else things.body(path)
        query = {"base_url": things.url("")} if path.endswith("/openapi") else None
        response = await client.request(method, path.format(**target), json=body, params=query)
        client.http.cookies.clear()
        return response

    allowed, target = RULES[method, path], await things.parameters(path)
    for name in sorted(EVERYONE - allowed):
        response = await send(callers[name])
        assert response.status_code in (401, 403, 404) or (
            response.json().get("error") == "owner_required"
        ), f"{name}: {response.text}"
        assert response.status_code == 401 or name not in KEYLESS
        if name in LESSER_ROLES and "staff" in allowed:
            assert refusal(response) == (403, "forbidden"), name
    if "cookie" in allowed and method != "GET" and allowed != EVERYONE:
        forged = Client(things.tether.http, {"Cookie": callers["cookie"].headers["Cookie"]})
        assert (await send(forged)).status_code == 403

    # The first finds the object as it was made, so nobody who was refused has used it up.
    for place, name in enumerate(sorted(allowed)):
        if place and (method == "DELETE" or path.endswith(("/accept", "/dismiss", "/rotate"))):
            target = await things.parameters(path)
        response = await send(callers[name])
        assert response.is_success or (
            response.json()["error"] in UNFULFILLED.get((method, path), ())
        ), f"{name}: {response.text}"


async def test_no_list_shows_what_is_anothers(things, callers):
    kinds = [
        path for _, path in RULES if "{" in path and "admin" not in path and "/notes/" not in path
    ]
    collections = {path.partition("}")[0] + "}" for path in kinds if "/versions/" not in path}
    ids = {
        value for path in sorted(collections) for value in (await things.parameters(path)).values()
    }
    ids.remove("reply_language")
    lists = [path for method, path in RULES if method == "GET" and "{" not in path]

    async def seen_by(name):
        shown = "".join([(await callers[name].get(path)).text for path in lists])
        return {each for each in ids if each in shown}

    assert await seen_by("secret key") == ids
    for name in EVERYONE - OWNER - ALL_STAFF:
        assert await seen_by(name) == set(), name


async def test_a_guest_is_told_no_cost_no_hosts_result_and_no_decider(things, tenant, callers):
    action = await things.unknown_action()
    turn = ok(await tenant.get(f"/v1/actions/{action}"))["turn_id"]
    paths = [f"/v1/actions/{action}", f"/v1/turns/{turn}", "/v1/actions", "/v1/conversations"]

    async def told(client):
        responses = [await client.get(path) for path in paths]
        responses.append(await client.send("Refund my order"))
        responses.append(await client.send("Refund it", headers={"Accept": "text/event-stream"}))
        text = "".join(response.text for response in responses)
        return {name for name in ("decided_by", "executions", "cost_usd") if name in text}

    assert len(await told(tenant)) == 3
    for name in GUESTS:
        assert await told(callers[name]) == set(), name


async def test_a_session_id_narrows_the_secret_key_to_that_visitor(tenant):
    mine, theirs = [await tenant.visitor().chat("Reply in English") for _ in range(2)]
    backend = Client(tenant.http, tenant.headers, {"sessionId": mine["session_id"]})

    for method, path in [
        ("GET", "/v1/turns/{turn_id}"),
        ("GET", "/v1/conversations/{session_id}"),
        ("DELETE", "/v1/conversations/{session_id}"),
    ]:
        assert (await backend.request(method, path.format(**theirs))).status_code == 404
    assert (await backend.get("/v1/preferences", params={"customer_id": "7"})).status_code == 404
    assert refusal(await backend.send("Hello", theirs["session_id"])) == (403, "session_not_yours")
    assert (await backend.chat("Hello"))["session_id"] == mine["session_id"]
    assert len(ok(await backend.get("/v1/preferences"))["preferences"]) == 1
    ok(await backend.delete(f"/v1/conversations/{mine['session_id']}"))
    assert refusal(await tenant.get("/v1/keys?session_id=")) == (403, "staff_only")
