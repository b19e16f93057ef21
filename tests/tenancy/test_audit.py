"""Each entry says who did what to what, for as long as it lasts."""

from tests.access.things import CUSTOMER, Things, refund_when_asked
from tests.product import ok
from tests.staff.people import member, signed_in
from tether.tenancy import audit


async def latest(tenant):
    """The newest entry of each event."""
    entries = ok(await tenant.get("/v1/audit", params={"limit": 200}))["entries"]
    return {entry["event"]: entry for entry in reversed(entries)}


async def test_names_outlast_the_people_and_the_things(tether, tenant):
    things = Things(tether, tenant)
    nino = await member(tenant, email="nino@shop.example", name="Nino", user_id="u1")
    levan = await member(tenant, "agent", email="levan@shop.example")
    page = await signed_in(tenant, nino)
    key = ok(await page.post("/v1/keys", json={"kind": "ci"}))
    ok(await page.patch(f"/v1/staff/{levan['id']}", json={"role": "approver"}))
    for path in (
        f"keys/{key['id']}",
        f"knowledge/{await things.knowledge()}",
        f"credentials/{await things.credentials()}",
        f"preview/{await things.preview()}",
        f"staff/{levan['id']}",
    ):
        ok(await page.delete(f"/v1/{path}"))
    removal = (await latest(tenant))["staff.removed"]
    ok(await tenant.delete(f"/v1/staff/{nino['id']}"))

    entries = await latest(tenant)
    named = {event: entry["subject_name"] for event, entry in entries.items()}
    assert removal["subject_name"] == named["staff.added"] == "levan@shop.example"
    assert named["key.revoked"] == f"ci …{key['hint']}"
    assert named["document.added"] == named["document.deleted"] == "Delivery"
    assert named["crawl.started"] == named["crawl.deleted"] == things.url("/site")
    assert named["credential.deleted"].startswith(things.url("/"))
    assert entries["staff.role_changed"]["detail"] == "agent → approver"
    assert entries["key.revoked"]["actor_name"] == "Nino (nino@shop.example)"
    assert entries["staff.removed"]["actor_name"] == f"secret …{tenant.keys['secret_key'][-4:]}"


async def test_a_change_of_settings_says_which(tenant):
    await tenant.register(tenant.tool("kept"), tenant.tool("edited"), tenant.tool("dropped"))
    await tenant.register(tenant.tool("kept"), tenant.write_tool("edited"), tenant.tool("new"))
    ok(await tenant.patch("/v1/tenant", json={"name": "Wine"}))
    ok(await tenant.put("/v1/webhook", json={"url": tenant.host.url("/hook/secret")}))

    details = {event: entry["detail"] for event, entry in (await latest(tenant)).items()}
    assert details["catalog.replaced"] == "+ new; - dropped; ~ edited"
    assert details["tenant.changed"] == "name"
    assert details["webhook.set"] == "127.0.0.1"


def test_a_long_list_of_changes_is_cut_and_counted():
    assert audit.differences({}, dict.fromkeys(map(str, range(2000)))).endswith(" 19, … (2000)")


async def test_a_customer_is_named_only_until_they_are_erased(tether, tenant, provider, sql):
    provider.respond = refund_when_asked
    await Things(tether, tenant).actions()
    assert (await latest(tenant))["action.staged"]["owner"] == {"kind": "customer", "id": CUSTOMER}
    assert CUSTOMER not in str(await sql.fetch("select * from audit"))

    ok(await tenant.delete(f"/v1/customers/{CUSTOMER}"))
    staged = (await latest(tenant))["action.staged"]
    assert (staged["subject_name"], staged["owner"]) == ("refund_order", None)
