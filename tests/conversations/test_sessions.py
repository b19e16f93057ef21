"""Whose turn it is, and whose history it sees."""

import pytest

from tests.peers.provider import DEFAULT_ANSWER
from tests.product import ok, refusal

QUESTION = "Where is my order 1042?"
NOT_YOURS = (403, "session_not_yours")


def memory(answer):
    explained = answer["meta"]["explain"]["memory"]
    return explained["owner"], explained["prior_messages"]


async def test_a_request_names_its_owner(shop):
    both = shop.staff().headers | shop.customer().headers
    assert memory(ok(await shop.send("hi", headers=both))) == ("customer", 0)
    assert memory(await shop.staff().chat("hi")) == ("staff", 0)
    assert memory(await shop.chat("hi")) == ("visitor", 0)

    posing = await shop.visitor().send("hi", headers={"X-Tether-User-Id": "boss"})
    assert refusal(posing) == (403, "secret_key_required")
    for token in ("nonsense", shop.token("7", seconds=-60)):
        assert (
            await shop.send("hi", headers={"X-Tether-Customer-Token": token})
        ).status_code == 401


async def test_the_last_ten_messages_within_the_window_are_replayed(shop, provider, sql):
    customer = shop.customer()
    for number in range(7):
        answer = await customer.chat(f"Where is order {number}?", "s")

    assert memory(answer) == ("customer", 10)
    assert provider.requests[-1].messages[:2] == [
        ("user", "Where is order 1?"),
        ("assistant", DEFAULT_ANSWER),
    ]
    await sql.execute(
        "update messages set created_at = now() - interval '8 days'"
        " where tenant_id = $1 and number <= 12",
        shop.id,
    )
    assert memory(await customer.chat(QUESTION, "s")) == ("customer", 2)


@pytest.mark.parametrize("kind", ["customer", "visitor"])
async def test_nobody_else_can_chat_in_read_or_stream_a_session(tether, shop, kind):
    owner = shop.customer("a") if kind == "customer" else shop.visitor()
    answer = await owner.chat(QUESTION)
    session, turn = answer["session_id"], f"/v1/turns/{answer['turn_id']}"
    others = [shop.customer("b"), shop.customer("b", key="publishable")]
    others += [shop.visitor()] if kind == "customer" else []

    for other in [*others, shop.staff()]:
        assert refusal(await other.send(QUESTION, session)) == NOT_YOURS
    for other in [*others, await tether.tenant()]:
        for path in (f"/v1/conversations/{session}", f"{turn}?session_id={session}"):
            assert (await other.get(path)).status_code == 404
            async with other.stream("GET", path) as response:
                assert response.status_code == 404
        assert ok(await other.get("/v1/conversations"))["conversations"] == []
    assert (await shop.visitor().get(turn)).status_code == 404
    assert memory(await owner.chat(QUESTION, session)) == (kind, 2)


async def test_a_visitor_cannot_choose_a_session(shop):
    assert refusal(await shop.visitor().send(QUESTION, "mine")) == NOT_YOURS
    assert refusal(await shop.send(QUESTION, "mine")) == NOT_YOURS
    assert memory(await shop.customer().chat(QUESTION, "mine")) == ("customer", 0)


async def test_staff_may_choose_the_same_id_and_share_nothing(shop):
    await shop.staff("a").chat(QUESTION, "main")

    assert memory(await shop.staff("b").chat(QUESTION, "main")) == ("staff", 0)
    assert memory(await shop.customer().chat(QUESTION, "main")) == ("customer", 0)
    assert memory(await shop.staff("a").chat(QUESTION, "main")) == ("staff", 2)
    read = ok(await shop.staff("b").get("/v1/conversations/main"))
    assert read["owner"] == {"kind": "staff", "id": "b"}


async def test_one_owner_is_held_to_their_rate(tether):
    tenant = await tether.tenant(limits={"owner_turns_per_minute": 2})
    for _ in range(2):
        await tenant.customer().chat("hi")

    third = await tenant.customer().send("hi")

    assert refusal(third) == (429, "rate_limited")
    assert 0 < int(third.headers["retry-after"]) <= 60
    await tenant.customer("8").chat("hi")


async def test_a_long_conversation_is_read_a_page_at_a_time(shop):
    for _ in range(3):
        await shop.customer().chat("hi", "s")

    latest = ok(await shop.get("/v1/conversations/s", params={"limit": 4}))
    earlier = ok(await shop.get("/v1/conversations/s", params={"cursor": latest["next_cursor"]}))

    assert [m["number"] for m in earlier["messages"] + latest["messages"]] == [1, 2, 3, 4, 5, 6]
    assert earlier["next_cursor"] is None


async def test_a_window_of_no_days_turns_history_off(start):
    customer = (await (await start(history_window_days=0)).tenant()).customer()
    await customer.chat("hi", "s")

    assert memory(await customer.chat("hi", "s")) == ("customer", 0)


async def test_a_list_is_filtered_in_either_spelling(shop):
    for customer_id in ("7", "ownerId=8"):
        await shop.customer(customer_id).chat("hi")

    for name in ("owner_id", "ownerId"):
        listed = ok(await shop.get("/v1/conversations", params={"limit": 5, name: "ownerId=8"}))
        assert [each["owner"]["id"] for each in listed["conversations"]] == ["ownerId=8"]


async def test_a_session_id_may_hold_a_slash(shop):
    await shop.customer().chat("hi", "telegram/42")

    assert ok(await shop.post("/v1/conversations/telegram%2F42/handoff"))["handed_off"]
    assert ok(await shop.get("/v1/conversations/telegram%2F42"))["session_id"] == "telegram/42"


@pytest.mark.parametrize(("user_id", "encoding"), [("ნინო", "utf-8"), ("José", "latin-1")])
async def test_a_user_id_keeps_its_letters(shop, user_id, encoding):
    await shop.staff(user_id.encode(encoding)).chat("hi", "s")

    conversation = ok(await shop.staff(user_id.encode(encoding)).get("/v1/conversations/s"))
    assert conversation["owner"] == {"kind": "staff", "id": user_id}
