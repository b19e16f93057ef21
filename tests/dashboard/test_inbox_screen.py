from playwright.async_api import expect

from cli.eval import reader
from tests.browser import assert_accessible
from tests.conversations.desk import PERSON, do, read
from tests.dashboard.desk import Desk
from tests.peers.provider import call, say
from tests.product import ok

RECORD_ALERTS = """() => {
    window.alerts = [];
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => alerts.push("sound");
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title, { body }) { alerts.push(body); }
    };
}"""


async def test_an_agents_day(tenant, provider, open_page):
    await tenant.register(tenant.tool(), tenant.write_tool(approval="staff"))
    token = ok(await tenant.post("/v1/customer-tokens", json={"customer_id": "7", "name": "Nino"}))
    named = {"X-Tether-Customer-Token": token["token"]}
    provider.script(call(("refund_order", {"order_id": "1"})), say("Staff decide."))
    await tenant.chat("Refund my order 1", "earlier", headers=named)
    agent = {"email": "ana@shop.example", "name": "Ana", "role": "agent"}
    member = ok(await tenant.post("/v1/staff", json=agent))
    link = ok(await tenant.post(f"/v1/staff/{member['id']}/sign-in-link"))
    desk, refused = Desk(await open_page()), []
    desk.page.on("response", lambda got: got.status == 403 and refused.append(got.url))
    await desk.page.goto(link["url"])
    await expect(desk.main).to_contain_text("Resolution rate")
    await desk.go("approvals")
    await expect(desk.main.locator(".action")).to_contain_text("An approver or an admin decides")

    await desk.go("inbox?view=unassigned")
    await desk.page.evaluate(RECORD_ALERTS)
    await desk.press("Alerts")
    await desk.field("Show a notification").check()
    await desk.press("Close")
    await tenant.chat("ოპერატორთან დამაკავშირეთ", "s", headers=named)
    await desk.page.wait_for_function("() => alerts.includes('A customer is waiting for a reply.')")
    assert "sound" in await desk.page.evaluate("alerts")

    await desk.follow("Awaits a reply")
    provider.script(say("Connect me"), say("A draft."), say("გამარჯობა"))
    await desk.press("Translate", desk.main.locator(".message.user"))
    await expect(desk.main.locator(".translation")).to_have_text("Connect me")
    await desk.press("Draft a reply")
    await expect(desk.field("Write a reply")).to_have_value("A draft.")
    await desk.press("Translate mine")
    await expect(desk.field("Write a reply")).to_have_value("გამარჯობა")

    await desk.press("Note")
    await desk.submit({"Write a private note": "A regular."})
    await expect(desk.main.locator(".message.private")).to_contain_text("A regular.")
    await desk.press("Reply")
    await desk.field("Write a reply").clear()
    await desk.field("Write a reply").press("/")
    await desk.press("Add")
    await desk.submit({"Title": "Greeting", "Reply": "Hello {name}!"})
    await desk.press("Add")
    await desk.is_refused({"Title": "Greeting", "Reply": "Hi"}, "has this name already")
    await desk.press("Cancel")
    await expect(desk.dialog).to_contain_text("Greeting")
    await assert_accessible(desk.page)
    await desk.field("Find a saved reply").press("Enter")
    await expect(desk.field("Write a reply")).to_have_value("Hello Nino!")
    await desk.page.keyboard.press("Enter")
    await expect(desk.field("Assigned to")).to_have_value("ana@shop.example")
    await assert_accessible(desk.page)

    await desk.follow("Mine")
    await expect(desk.main.locator(".threads li")).to_contain_text(["Ana"])
    await desk.field("Search conversations").fill("operatori")
    await expect(desk.main.locator(".threads li")).to_contain_text(["ოპერატორთან"])
    await desk.press("Details")
    await desk.dialog.get_by_role("link", name="Refund my order 1").click()
    await expect(desk.main.get_by_role("log")).to_contain_text("Refund my order 1")
    assert refused == []
    assert "regular" not in str(await read(tenant.customer()))


async def test_opening_hours_are_set_and_a_mistake_is_named_beside_its_field(desk, tenant):
    await desk.go("hours")
    await desk.field("Time zone").select_option("Asia/Tbilisi")
    await desk.press("Saturday: Add hours")
    await desk.field("Saturday: closes").fill("14:00")
    await desk.is_refused({"Holidays": "2027-02-30"}, "2027-02-30 is not a date")
    await desk.submit({"Holidays": "2027-01-07"})
    await expect(desk.toast).to_contain_text("Saved")

    hours = ok(await tenant.get("/v1/opening-hours"))["hours"]
    assert (hours["time_zone"], hours["holidays"]) == ("Asia/Tbilisi", ["2027-01-07"])
    assert hours["shifts"][5:] == [{"day": "saturday", "opens": "09:00", "closes": "14:00"}]
    await desk.confirm("Remove the hours")
    await expect(desk.main).to_contain_text("No hours are set")


async def test_a_badly_rated_answer_becomes_an_eval_case_and_an_instruction(desk, shop):
    question = 'Where is my "order": 1042?'
    for session, score in (("liked", 5), ("disliked", 1)):
        for prompt in ("Hello", question):
            await shop.customer().chat(prompt, session)
        await do(shop.customer(), "rating", session, score=score, comment="No date")
    await shop.customer().chat(PERSON)
    await desk.go("overview?days=7")
    await expect(desk.main.locator(".headlines").first).to_contain_text("33% confirmed, 0% assumed")
    await expect(desk.card("Questions to mend")).to_contain_text("No date")

    await desk.press("Make an eval case")
    await desk.field("A good answer contains").fill("Friday")
    async with desk.page.expect_download() as downloading:
        await desk.press("Download")
    [case] = reader.read(await (await downloading.value).path()).suite.cases
    assert [turn.say for turn in case.turns] == ["Hello", question]
    assert (str(case.speaker), case.turns[-1].expect.contains) == ("customer:7", ["Friday"])
    await assert_accessible(desk.page)
    await desk.press("Close", desk.dialog)

    await desk.press("Add an instruction")
    await desk.is_refused({"Instruction": " "}, "Write what the assistant should do.")
    await desk.submit({"Instruction": "Give the date."})
    await expect(desk.card("Questions to mend")).to_contain_text("Nothing is left to mend.")
    assert ok(await shop.get("/v1/instructions"))["text"] == "Give the date."
