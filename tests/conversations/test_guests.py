import pytest

from tests.conversations.desk import PERSON, close_for_today, do, listed, read
from tests.product import Client, refusal


async def test_unread_counts_staff_replies_past_a_mark_that_only_moves_on(shop):
    customer = shop.customer()
    await customer.chat(PERSON, "s")
    first, _ = [await do(shop.staff(), "messages", text=text) for text in ("One", "Two")]

    async def unread():
        return (await listed(customer))[0]["unread"]

    assert await unread() == 2
    for number in (first["number"], 0):
        await do(customer, "read", number=number)
        assert await unread() == 1
    await do(customer, "read", number=1000)
    await do(shop.staff(), "messages", text="Three")
    assert await unread() == 1


async def test_a_second_rating_replaces_the_first(shop):
    session = (await shop.visitor().chat("Hello"))["session_id"]
    assert (await read(shop, session))["rating"] is None

    await do(shop.visitor(), "rating", session, score=2, comment=" Slow ")
    assert (await read(shop, session))["rating"] == {"score": 2, "comment": "Slow"}
    by_the_backend = Client(shop.http, shop.headers, {"session_id": session})
    rated = await do(by_the_backend, "rating", session, score=5)
    assert rated["rating"] == {"score": 5, "comment": None}

    by_the_business = await shop.post(f"/v1/conversations/{session}/rating", json={"score": 1})
    assert refusal(by_the_business) == (403, "owner_only")


@pytest.mark.parametrize(
    ("what", "body"),
    [
        ("rating", {"score": 6}),
        ("rating", {"score": True}),
        ("rating", {"score": 3, "comment": "x" * 2001}),
        ("read", {"number": 2**40}),
        ("email", {"email": "nino@shop.example\nBcc: all@shop.example"}),
        ("email", {}),
    ],
)
async def test_a_bad_mark_is_refused(shop, what, body):
    await shop.customer().chat("Hello", "s")
    refused = await shop.customer().post(f"/v1/conversations/s/{what}", json=body)
    assert refused.status_code == 400


async def test_out_of_hours_the_assistant_helps_until_someone_takes_over(shop):
    back_at, customer = await close_for_today(shop), shop.customer()

    async def outcome():
        return (await customer.chat("Where is my order 1042?", "s"))["meta"]["outcome"]

    await customer.chat(PERSON, "s")
    waiting = await do(customer, "email", email="Nino@shop.example")
    assert (waiting["status"], waiting["staff_back_at"]) == ("handed_off", back_at)
    assert waiting["email"] == "nino@shop.example"
    assert await outcome() == "answered"

    taken = await do(shop.staff(), "handoff")
    assert (taken["staff_back_at"], taken["handed_off_at"]) == (None, waiting["handed_off_at"])
    assert await outcome() == "handoff"
