"""An owner who writes no code guards a read and limits a write."""

from playwright.async_api import expect

from tests.browser import assert_accessible
from tests.product import ok

ORDER = {"customer-id": 7, "total": "120.00", "cost": 80, "notes": [{"author": 7}, {"author": 8}]}
GUARD = 'result["customer-id"] == owner.id'
REFUND = {
    "type": "object",
    "properties": {"order_id": {"type": "string"}, "amount": {"type": "number"}},
}


def group(desk, name):
    return desk.main.get_by_role("group", name=name, exact=True)


async def answer(within, answers):
    for label, given in answers.items():
        control = within.get_by_label(label, exact=True).last
        if await control.evaluate("(control) => control.matches('select')"):
            await control.select_option(label=given)
        else:
            await control.fill(given)


async def saved(desk, tenant, name):
    await desk.press("Save")
    await expect(desk.toast).to_contain_text("Saved")
    await desk.page.reload()
    return ok(await tenant.get(f"/v1/tools/{name}"))


async def fetch_sample(desk):
    await answer(desk.main, {"Sample order_id": "1042", "Customer's id": "7"})
    await desk.press("Fetch a sample result")
    await expect(desk.field("Sample result of get_order")).not_to_be_empty()


async def test_a_guard_and_a_filter_are_built_from_a_sample_and_tried(desk, tenant, host):
    rest = {"method": "GET", "places": {"order_id": {"location": "query"}}}
    await tenant.register(tenant.tool(rest=rest))
    host.on("/get_order", ORDER)
    outcome, whose = desk.card("Try it").get_by_role("status"), "Field that holds the customer's id"
    await desk.go("tools/get_order")
    await expect(desk.main.locator(".note")).to_contain_text("guard")

    await answer(desk.main, {"Results": "Only their own", whose: " "})
    await desk.press("Save")
    await expect(desk.refusal).to_have_text("Fill this in.")
    await fetch_sample(desk)
    await answer(desk.main, {whose: "customer-id"})
    await answer(desk.main, {"Items of a list": "Only their own", whose: "author"})
    await desk.press("cost", group(desk, "Fields to hide: the sample's fields"))
    await desk.press("Try")
    await expect(outcome).to_contain_text('"author": 7')
    for unseen in ("cost", '"author": 8'):
        await expect(outcome).not_to_contain_text(unseen)
    await desk.field("Customer's id").fill("8")
    await desk.press("Try")
    await expect(outcome).to_contain_text("Answered as not found")
    await assert_accessible(desk.page)

    tool = await saved(desk, tenant, "get_order")
    assert (tool["guard"], tool["hide"], tool["warnings"]) == (GUARD, ["cost"], [])
    assert tool["filter"] == {"path": "notes", "keep": "item.author == owner.id"}
    await expect(desk.main.get_by_label(whose).first).to_have_value("customer-id")


async def test_rules_an_allowance_and_a_summary_are_built_and_tried(desk, tenant, host):
    await tenant.register(tenant.tool(guard=GUARD), tenant.write_tool(parameters=REFUND))
    host.on("/get_order", ORDER)
    await desk.go("tools/refund_order")
    await answer(desk.main, {"First look up": "get_order"})
    await fetch_sample(desk)

    amount = {"Field": "amount (asked for)"}
    await desk.press("Add a rule")
    await answer(group(desk, "Rule 1"), amount)
    await desk.press("Save")
    await expect(group(desk, "Rule 1").get_by_role("alert")).to_have_text("Fill this in.")
    await answer(group(desk, "Rule 1"), {"Amount": "100"})
    await desk.press("Add a rule")
    await desk.press("Move up")
    await group(desk, "Rule 1").locator("summary").click()
    too_much = {"If": "More than another field", **amount, "Other field": "total (looked up)"}
    await answer(group(desk, "Rule 1"), too_much | {"Then": "Refuse", "English": "Too much."})
    await desk.press("Add an allowance")
    await answer(group(desk, "Allowance 1"), amount | {"At most": "150"})
    georgian = group(desk, "Georgian")
    await georgian.locator("summary").click()
    await answer(georgian, {"What is being approved": "დაბრუნდეს ", "Word for amount": "თანხა"})
    await desk.press("arguments.amount", georgian)

    await answer(desk.card("Try it"), {"Language": "Georgian"})
    for asked, used, verdict in [
        ("45", "0", "დაბრუნდეს 45"),
        ("45", "110", "Waits for staff"),
        ("121", "0", "Too much."),
        ("100.5", "0", "arguments.amount > 100"),
    ]:
        await answer(desk.main, {"Sample amount": asked, "Allowance used so far": used})
        await desk.press("Try")
        await expect(desk.card("Try it").get_by_role("status")).to_contain_text(verdict)
    await assert_accessible(desk.page)

    tool = await saved(desk, tenant, "refund_order")
    assert tool["lookup"] == {"tool": "get_order", "arguments": {"order_id": "arguments.order_id"}}
    assert tool["rules"] == [
        {"when": "arguments.amount > facts.total", "then": "deny", "message": "Too much."},
        {"when": "arguments.amount > 100", "then": "staff", "message": None},
    ]
    daily = {"sum": "arguments.amount", "seconds": 86400, "at_most": 150, "then": "staff"}
    assert tool["allowances"] == [daily | {"per": "owner", "message": None}]
    assert tool["summary"] == {"ka": "დაბრუნდეს {arguments.amount}"}
    assert tool["labels"] == {"ka": {"title": None, "fields": {"amount": "თანხა"}, "values": {}}}
    await expect(group(desk, "Rule 2").get_by_label("Amount", exact=True)).to_have_value("100")
    assert host.requests_to("/refund_order") == []


async def test_an_unusual_rule_opens_as_an_expression_and_nothing_else_is_rewritten(desk, tenant):
    unusual = {"when": "arguments.amount > 5 && owner.kind == 'visitor'", "then": "deny"}
    usual = {"when": "arguments.amount>100.50", "then": "staff", "message": {"de": "Zu viel"}}
    kept = {
        "allowances": [{"sum": "1", "seconds": 90, "at_most": 2, "per": "tenant"}],
        "labels": {"de": {"values": {"a=b": "gleich"}}},
        "direct": [],
    }
    await tenant.register(tenant.write_tool(parameters=REFUND, rules=[unusual, usual], **kept))
    expected = ok(await tenant.get("/v1/tools/refund_order"))
    await desk.go("tools/refund_order")
    await expect(group(desk, "Rule 2").get_by_label("Amount", exact=True)).to_have_value("100.50")
    await expect(desk.field("If: An expression")).to_have_value(unusual["when"])

    await desk.is_refused({"If: An expression": "argumnts.amount > 5"}, "at character 1")
    await expect(group(desk, "Rule 1").get_by_role("alert")).to_contain_text("argumnts")
    expected["rules"][0]["when"] = "arguments.amount * 2 > 5"
    await desk.field("If: An expression").fill("arguments.amount * 2 > 5")

    assert await saved(desk, tenant, "refund_order") == expected
