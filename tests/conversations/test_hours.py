from datetime import datetime

import pytest

from tests.conversations.desk import PERSON, close_for_today, do, read
from tests.product import eventually, ok, refusal
from tests.staff.conftest import email, inbox, mailing  # noqa: F401
from tether.conversations.hours import OpeningHours

QUESTION = "Where is my order 1042?"
BERLIN = {
    "time_zone": "Europe/Berlin",
    "shifts": [
        {"day": "monday", "opens": "14:00", "closes": "24:00"},
        {"day": "monday", "opens": "09:00", "closes": "13:00"},
        {"day": "friday", "opens": "22:00", "closes": "02:00"},
    ],
    "holidays": ["2027-01-11"],
}


@pytest.mark.parametrize(
    ("moment", "back_at"),
    [
        ("2027-01-04T08:59+01", "2027-01-04T09:00+01"),
        ("2027-01-04T09:00+01", None),
        ("2027-01-04T13:00+01", "2027-01-04T14:00+01"),
        ("2027-01-04T23:59+01", None),
        ("2027-01-09T01:00+01", None),  # Friday's shift runs into Saturday.
        ("2027-01-09T02:00+01", "2027-01-15T22:00+01"),  # Monday is a holiday.
        ("2027-03-27T12:00+01", "2027-03-29T09:00+02"),  # The clocks go forward in between.
    ],
)
def test_staff_are_back_at_the_next_opening_in_their_zone(moment, back_at):
    found = OpeningHours(**BERLIN).back_at(datetime.fromisoformat(moment))
    assert found == (back_at and datetime.fromisoformat(back_at))


@pytest.mark.parametrize(
    "change",
    [
        {"time_zone": "../etc"},
        {"shifts": []},
        {"shifts": [{"day": "monday", "opens": "9", "closes": "18:00"}]},
        {"holidays": ["2027-02-30"]},
    ],
)
async def test_bad_hours_are_refused_and_the_last_are_kept(tenant, change):
    ok(await tenant.put("/v1/opening-hours", json=BERLIN))
    refused = await tenant.put("/v1/opening-hours", json=BERLIN | change)
    assert refusal(refused) == (400, "invalid_request")
    assert ok(await tenant.get("/v1/opening-hours"))["hours"] == BERLIN


@pytest.mark.parametrize(("prompt", "words"), [(PERSON, "at 09:00 (UTC)"), ("Оператор", "в 09:00")])
async def test_out_of_hours_a_guest_is_told_when_and_staff_are_called_once(shop, prompt, words):
    await close_for_today(shop)

    for _ in range(2):
        assert words in (await shop.customer().chat(prompt, "s"))["text"]

    events = [entry["event"] for entry in ok(await shop.get("/v1/audit"))["entries"]]
    assert events.count("conversation.handoff") == 1


async def test_a_handoff_that_nobody_took_before_closing_goes_back_to_the_assistant(shop):
    customer = shop.customer()
    for session in ("left", "taken"):
        await customer.chat(PERSON, session)
    await do(shop, "handoff", "taken")
    back_at = await close_for_today(shop)

    async def outcomes(session):
        return [(await customer.chat(QUESTION, session))["meta"]["outcome"] for _ in range(2)]

    assert await outcomes("left") == ["handoff", "answered"]
    assert await outcomes("taken") == ["handoff", "handoff"]
    assert (await read(customer, "left"))["staff_back_at"] == back_at

    ok(await shop.delete("/v1/opening-hours"))
    left = await read(customer, "left")
    assert (left["status"], left["staff_back_at"]) == ("handed_off", None)
    await do(shop.staff(), "messages", "left", text="Good morning")
    assert await outcomes("left") == ["handoff", "handoff"]


async def test_an_address_gets_staffs_words_and_none_of_the_guests(mailing, inbox, email, sql):  # noqa: F811
    tenant = await mailing.tenant()
    visitor = tenant.visitor()
    session = (await visitor.chat(f"{PERSON}. Buy pills"))["session_id"]
    await do(visitor, "email", session, email=email)
    await visitor.chat("Buy more pills", session)
    await do(tenant.staff(), "notes", session, text="A spammer")
    await do(tenant.staff(), "messages", session, text="See\nhttp://shop.example/help")

    [mail] = await inbox.read(email)

    assert mail["Subject"] == "Test shop: A reply to your chat"
    assert mail["link"] == "http://shop.example/help"
    assert [word for word in ("pills", "spammer", session) if word in str(mail)] == []

    async def is_all_sent():
        return not await sql.fetch("select from reply_mail where tenant_id = $1", tenant.id)

    await do(visitor, "email", session, email=None)
    await do(tenant.staff(), "messages", session, text="Hello?")
    await eventually(is_all_sent)
    assert len(await inbox.received(email)) == 1
