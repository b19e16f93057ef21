"""An open stream ends with the access that opened it, and says nothing more."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.peers.provider import say
from tests.product import Client, Held, ok, server_events
from tests.staff.people import member, signed_in

PATH = "/v1/conversations/s"


@pytest.fixture(autouse=True)
def only_when_told(monkeypatch):
    """So that the check by the clock cannot stand in for a notice that was never sent."""
    monkeypatch.setattr("api.streams.RECHECK_SECONDS", 3600)


@asynccontextmanager
async def listening(client, path=PATH):
    async with client.stream("GET", path) as response, asyncio.timeout(30):
        events = server_events(response)
        await anext(events)
        yield events


async def new_key(tenant, kind):
    key = ok(await tenant.post("/v1/keys", json={"kind": kind}))
    return Client(tenant.http, {"X-Api-Key": key["key"]}), f"/v1/keys/{key['id']}"


# Each gives a listener, and what takes their access away.


async def removed(tenant):
    nino = await member(tenant)
    return await signed_in(tenant, nino), lambda: tenant.delete(f"/v1/staff/{nino['id']}")


async def demoted(tenant):
    nino = await member(tenant)
    path = f"/v1/staff/{nino['id']}"
    return await signed_in(tenant, nino), lambda: tenant.patch(path, json={"role": "agent"})


async def removed_behind_the_backend(tenant):
    nino = await member(tenant)
    return tenant.staff(nino["user_id"]), lambda: tenant.delete(f"/v1/staff/{nino['id']}")


async def signed_out(tenant):
    page = await signed_in(tenant)
    return page, lambda: page.delete("/v1/sign-in")


async def key_revoked(tenant):
    backend, path = await new_key(tenant, "secret")
    return backend, lambda: tenant.delete(path)


async def widgets_key_rotated(tenant):
    widget, path = await new_key(tenant, "publishable")
    token = {"X-Tether-Customer-Token": tenant.token("7")}
    return Client(tenant.http, widget.headers | token), lambda: tenant.post(f"{path}/rotate")


async def signing_secret_rotated(tenant):
    return tenant.customer(), lambda: tenant.post("/v1/signing-secret/rotate")


@pytest.mark.parametrize(
    "way",
    [
        removed,
        demoted,
        removed_behind_the_backend,
        signed_out,
        key_revoked,
        widgets_key_rotated,
        signing_secret_rotated,
    ],
)
async def test_the_next_message_reaches_only_those_who_still_have_access(tenant, way):
    await tenant.customer().chat("Hello", "s")
    listener, take_away = await way(tenant)
    async with listening(listener) as lost, listening(tenant) as kept:
        ok(await take_away())
        ok(await tenant.post(f"{PATH}/messages", json={"text": "Too late."}))

        assert [event async for event in lost] == []
        assert "Too late." in str(await anext(kept))


async def test_a_turns_stream_ends_too(tenant, provider):
    await tenant.register(tenant.tool())
    provider.respond = model = Held(say("It has shipped."))
    turn = await tenant.customer().send_async("Where is my order?")
    listener, take_away = await removed(tenant)
    async with listening(listener, f"/v1/turns/{turn['turn_id']}") as events:
        ok(await take_away())
        model.release()

        assert {name async for name, _, _ in events} <= {"status"}


async def test_a_grace_that_runs_out_is_noticed_by_the_clock(tenant, sql, monkeypatch):
    monkeypatch.setattr("api.streams.RECHECK_SECONDS", 0)
    await tenant.customer().chat("Hello", "s")
    async with listening(tenant) as events:
        await sql.execute("update keys set revoked_at = now() where tenant_id = $1", tenant.id)

        assert [event async for event in events] == []
