import asyncio
import time

import jwt

from tests.conversations.desk import PERSON, do, read, sessions
from tests.product import Client, ok, refusal, server_events


async def member(tenant, user_id, role="agent"):
    body = {"email": f"{user_id}@shop.example", "user_id": user_id, "role": role}
    return ok(await tenant.post("/v1/staff", json=body))


async def test_a_repeated_key_posts_once_even_in_a_race(shop):
    await shop.customer().chat("Hello", "s")

    def send(what, text="Hi", staff="ana"):
        options = {"json": {"text": text}, "headers": {"Idempotency-Key": "k"}}
        return shop.staff(staff).post(f"/v1/conversations/s/{what}", **options)

    for what in ("messages", "notes"):
        repeats = await asyncio.gather(*(send(what) for _ in range(6)))
        assert len({ok(response)["id"] for response in repeats}) == 1
        assert refusal(await send(what, "Other")) == (409, "idempotency_conflict")
    ok(await send("messages", staff="gio"))

    transcript = await read(shop)
    assert [m["author"] for m in transcript["messages"] if m["role"] == "staff"] == ["ana", "gio"]
    assert len(transcript["private_notes"]) == 1


async def test_a_conversation_is_assigned_resolved_and_reopened(shop):
    gio, ana = await member(shop, "gio"), shop.staff("ana")
    for session in "st":
        await shop.customer().chat(PERSON, session)
    assert await sessions(ana, status="handed_off", assigned=False) == ["t", "s"]

    assert (await do(ana, "messages", text="Hello"))["author"] == "ana"
    await do(ana, "assign", "t", assignee="gio")
    assert await sessions(ana, assignee="ana") == ["s"]
    work = ok(await shop.staff("gio").get("/v1/inbox"))
    assert (work["mine"], work["unassigned"]) == (1, 0)
    assert [call["kind"] for call in work["calls"]] == ["reply", "assigned"]
    stranger = await ana.post("/v1/conversations/t/assign", json={"assignee": "nobody"})
    assert refusal(stranger) == (400, "unknown_staff")
    assert (await read(shop.customer(), "t"))["assignee"] is None

    ok(await shop.delete(f"/v1/staff/{gio['id']}"))
    assert await sessions(ana, status="handed_off", assigned=False) == ["t"]

    resolved = await do(ana, "resolve")
    assert (resolved["status"], resolved["assignee"]) == ("open", None)
    assert (await do(ana, "resolve"))["resolved_at"] == resolved["resolved_at"]
    assert await sessions(ana, resolved=True) == ["s"]
    reopened = await do(ana, "reopen")
    assert (reopened["status"], reopened["assignee"]) == ("handed_off", "ana")
    assert (await read(ana))["messages"][-1]["text"] == "Hello"

    await do(ana, "resolve")
    assert (await shop.customer().chat("Where is my order?", "s"))["meta"]["outcome"] == "answered"
    assert await sessions(ana, resolved=True) == []


async def test_a_wait_runs_from_the_first_message_that_staff_have_not_answered(shop):
    async def waiting_since():
        return (await read(shop))["waiting_since"]

    await shop.customer().chat(PERSON, "s")
    asked = await waiting_since()
    await shop.customer().chat("Anyone?", "s")
    await do(shop.staff(), "handoff")
    assert await waiting_since() == asked is not None

    await do(shop.staff(), "messages", text="Yes")
    assert await waiting_since() is None
    await shop.customer().chat("Good", "s")
    assert await waiting_since() > asked


async def test_a_private_note_reaches_no_guest_no_model_and_no_webhook(shop, provider, host, sql):
    host.on("/hook", {})
    ok(await shop.put("/v1/webhook", json={"url": host.url("/hook")}))
    customer = shop.customer()
    await customer.chat("Hello", "s")

    async with customer.stream("GET", "/v1/conversations/s") as response:
        events = server_events(response)
        await anext(events)
        await do(shop.staff(), "notes", text="Suspected fraudster")
        await do(shop.staff(), "messages", text="Welcome")
        _, following, _ = await anext(events)
    await customer.chat("Where is my order 1042?", "s")
    await do(shop.staff(), "draft-reply")

    assert following["messages"][-1]["text"] == "Welcome"
    told = [following, await read(customer), *(request.text for request in provider.requests)]
    told += await sql.fetch("select data from events where tenant_id = $1", shop.id)
    assert "fraudster" not in str(told)
    assert await sessions(customer, search="fraudster") == []
    assert await sessions(shop, search="fraudster") == ["s"]


async def test_a_note_is_deleted_by_its_author_or_an_admin(shop):
    await shop.customer().chat("Hello", "s")
    for name in ("ana", "gio"):
        await member(shop, name)
    notes = [await do(shop.staff("ana"), "notes", text="Ladle") for _ in range(2)]
    first, second = (f"/v1/notes/{note['id']}" for note in notes)
    assert await sessions(shop, search="ladle") == ["s"]

    assert refusal(await shop.staff("gio").delete(first)) == (403, "forbidden")
    ok(await shop.staff("ana").delete(first))
    ok(await shop.delete(second))

    assert (await read(shop))["private_notes"] == await sessions(shop, search="ladle") == []


async def test_a_customers_name_comes_from_their_token_and_changes_nothing_else(shop):
    def named(name):
        claims = {"sub": "7", "exp": time.time() + 60, "name": name}
        token = jwt.encode(claims, shop.keys["signing_secret"])
        return Client(shop.http, shop.headers | {"X-Tether-Customer-Token": token})

    issued = ok(await shop.post("/v1/customer-tokens", json={"customer_id": "7", "name": "Nino"}))
    await shop.chat("Hello", "s", headers={"X-Tether-Customer-Token": issued["token"]})
    for nameless in (shop.customer(), named({"first": "N"})):
        await nameless.chat("Hello", "s")
    assert (await read(shop))["owner_name"] == "Nino"

    await named("ნინო\n\x00ბერიძე\u202e").chat("Hello", "s")

    conversation = await read(named("Other"))
    assert conversation["owner_name"] == "ნინო ბერიძე"
    assert conversation["owner"] == {"kind": "customer", "id": "7"}


async def test_saved_replies_are_shared_and_have_one_title_each(tenant):
    wording = {"title": "Greeting", "text": "Hello {name}!"}
    saved = ok(await tenant.staff("ana").post("/v1/saved-replies", json=wording))
    path, gio = f"/v1/saved-replies/{saved['id']}", tenant.staff("gio")

    assert refusal(await gio.post("/v1/saved-replies", json=wording)) == (409, "title_taken")
    changed = ok(await gio.put(path, json=wording | {"text": "Hi"}))
    assert ok(await tenant.get("/v1/saved-replies"))["saved_replies"] == [changed]
    ok(await gio.delete(path))
    assert refusal(await gio.put(path, json=wording)) == (404, "unknown_saved_reply")
