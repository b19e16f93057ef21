import asyncio
import base64
from dataclasses import replace
from uuid import UUID, uuid4

from tests.attachments.samples import attach, photo, upload
from tests.product import ok, refusal
from tether import housekeeping
from tether.attachments.store import UPLOADS_PER_MINUTE
from tether.privacy import retention

NOTE = (b"<script>alert(1)</script>", "ჩეკი.txt")


async def kept(sql, tenant):
    found = await sql.fetch("select id from attachments where tenant_id = $1", tenant.id)
    return {str(row["id"]) for row in found}


async def test_a_visitors_file_is_a_download_for_them_and_for_staff(tenant):
    visitor = tenant.visitor()
    [file] = await attach(visitor, *NOTE)
    path = f"/v1/attachments/{file}"
    assert (await visitor.get(path)).status_code == 404
    session = (await visitor.chat("Hello", attachments=[file]))["session_id"]
    other = (await visitor.chat("Hello"))["session_id"]

    download = await replace(visitor, params={"session_id": session}).get(path)

    assert download.content == (await tenant.staff().get(path)).content == NOTE[0]
    assert download.headers["content-type"].startswith("text/plain")
    assert download.headers["content-disposition"].startswith("attachment; filename*=utf-8''%E1%83")
    assert download.headers["x-content-type-options"] == "nosniff"
    assert "sandbox" in download.headers["content-security-policy"]
    for stranger in (visitor, replace(visitor, params={"session_id": other}), tenant.customer()):
        assert refusal(await stranger.get(path)) == (404, "unknown_attachment")


async def test_a_file_goes_with_one_message_of_its_owners(tenant):
    owner = tenant.customer("7")
    files = await attach(owner, *NOTE)
    stolen = await tenant.customer("8").send("Hello", attachments=files)
    assert refusal(stolen) == (404, "unknown_attachment")
    assert ok(await tenant.get("/v1/conversations"))["conversations"] == []

    def send(key):
        return owner.send("Hello", None, {"Idempotency-Key": key}, attachments=files)

    rivals = dict(zip("ab", await asyncio.gather(send("a"), send("b")), strict=True))

    assert sorted(each.status_code for each in rivals.values()) == [200, 404]
    winner = "a" if rivals["a"].is_success else "b"
    assert ok(await send(winner))["turn_id"] == ok(rivals[winner])["turn_id"]


async def test_size_count_and_rate_are_limited(start):
    limits = {"max_attachment_bytes": 1000, "max_attachment_bytes_per_tenant": 1500}
    tenant = await (await start(with_worker=False, **limits)).tenant()
    visitor = tenant.visitor()

    for size in (1001, 100_000):
        assert refusal(await upload(tenant, b"a" * size, "a.txt")) == (413, "too_large")
    ok(await upload(tenant, b"a" * 1000, "a.txt"))
    assert refusal(await upload(tenant, b"a" * 1000, "a.txt")) == (413, "attachments_full")
    assert refusal(await tenant.post("/v1/attachments", json={})) == (400, "invalid_request")
    six = [str(uuid4()) for _ in range(6)]
    assert refusal(await tenant.send("Hi", attachments=six)) == (413, "too_many_attachments")
    assert refusal(await tenant.send("", attachments=[])) == (400, "empty_prompt")
    for number in range(UPLOADS_PER_MINUTE):
        ok(await upload(replace(visitor, params={"session_id": number}), b"a", "a.txt"))
    assert refusal(await upload(visitor, b"a", "a.txt")) == (429, "rate_limited")


async def test_export_erasure_and_retention_cover_files(tether, tenant, sql):
    customer, other, db = tenant.customer("7"), tenant.customer("8"), tether.services.db
    [sent], [unsent] = await attach(customer, photo()), await attach(customer, *NOTE)
    await customer.chat("Hello", attachments=[sent])
    [old], [new], [forgotten] = [await attach(other, *NOTE) for _ in range(3)]
    first = await other.chat("Hello", attachments=[old])
    await other.chat("Hello", first["session_id"], attachments=[new])

    exported = ok(await tenant.get("/v1/customers/7/export"))["attachments"]
    assert {each["id"]: base64.b64decode(each["content"]) for each in exported} == {
        sent: (await customer.get(f"/v1/attachments/{sent}")).content,
        unsent: NOTE[0],
    }

    ok(await tenant.delete("/v1/customers/7"))
    assert await kept(sql, tenant) == {old, new, forgotten}

    aged = "set created_at = now() - interval '30 years'"
    await sql.execute(f"update attachments {aged} where id = any($1)", [forgotten, new])
    await housekeeping.sweep(db)
    assert await kept(sql, tenant) == {old, new}

    await sql.execute(f"update messages {aged} where turn_id = $1", UUID(first["turn_id"]))
    await retention.enforce(db, 29 * 365)
    assert await kept(sql, tenant) == {new}
