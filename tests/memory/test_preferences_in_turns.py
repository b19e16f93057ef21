import json

import pytest

from tests.peers.provider import DEFAULT_ANSWER, fail, say
from tests.product import ok, refusal
from tether.memory.model_extractor import INSTRUCTIONS

PATH = "/v1/preferences"
QUESTION = "სად არის ჩემი შეკვეთა?"
HINT = "Where is my order? No essays for me, ever."


async def open_shop(start, **settings):
    tenant = await (await start(**settings)).tenant()
    await tenant.register(tenant.tool())
    return tenant


async def reply_language(client, session=None):
    return (await client.chat(QUESTION, session))["meta"]["language"]["reply"]


async def stored(client, **params):
    return [row["key"] for row in ok(await client.get(PATH, params=params))["preferences"]]


def used(answer):
    return answer["meta"]["explain"]["memory"]["preference_keys"]


@pytest.mark.parametrize("kind", ["customer", "staff"])
async def test_a_request_follows_a_known_person_until_it_is_deleted(shop, provider, kind):
    ok(await shop.put("/v1/domain-pack", json={"prompts": {"replyLanguage": "ru"}}))
    person = getattr(shop, kind)("7")
    meta = (await person.chat("ინგლისურად მიპასუხე"))["meta"]
    assert (meta["outcome"], meta["language"]["reply"]) == ("preference", "en")
    assert provider.requests == []

    assert await reply_language(person, "later") == "en"
    ok(await person.delete(f"{PATH}/reply_language"))
    assert await reply_language(person, "later") == "ru"


async def test_a_request_reaches_no_other_owner(tether, shop):
    await shop.customer("7").chat("Reply in English")
    other = await tether.tenant()
    for client in (shop.customer("8"), shop.staff("7"), shop.visitor(), other.customer("7")):
        assert await reply_language(client) == "ka"


async def test_a_visitors_request_lasts_one_conversation(shop):
    visitor = shop.visitor()
    session = (await visitor.chat("Reply in English"))["session_id"]
    assert await reply_language(visitor, session) == "en"
    assert await reply_language(visitor) == "ka"
    assert await reply_language(shop.customer(session)) == "ka"

    assert await stored(visitor, session_id=session) == ["reply_language"]
    ok(await visitor.delete(PATH, params={"sessionId": session}))
    assert await reply_language(visitor, session) == "ka"


async def test_only_a_visitors_own_session_is_proof(shop):
    customers = (await shop.customer().chat("Reply in English"))["session_id"]
    for session in (customers, "never-issued"):
        response = await shop.visitor().get(PATH, params={"session_id": session})
        assert refusal(response) == (403, "session_not_yours")


async def test_the_latest_value_enters_later_prompts(shop, provider):
    customer = shop.customer()
    await customer.chat("Call me Ketevan")
    assert (await customer.chat("Call me Rusudan. Where is my order?"))["text"] == DEFAULT_ANSWER
    assert used(await customer.chat(QUESTION)) == ["preferred_name"]
    assert "Rusudan" in provider.requests[-1].text
    assert "Ketevan" not in provider.requests[-1].text


async def test_one_threshold_governs_storing_and_the_other_using(start, provider):
    shop = await open_shop(start, preference_store_threshold=0.8, preference_use_threshold=0.92)
    customer = shop.customer()
    await customer.chat("My name is Nino. Use lbs. Reply in English. Where is my order?")
    assert await stored(customer) == ["preferred_units", "reply_language"]
    assert used(await customer.chat(QUESTION)) == ["reply_language"]


async def test_the_model_extractor_is_off_unless_asked_for(shop, provider):
    await shop.customer().chat(HINT)
    assert len(provider.requests) == 1


async def test_the_model_extractor_is_booked_and_never_costs_the_answer(start, provider, sql):
    shop = await open_shop(start, llm_preference_extraction_enabled=True)
    found = [
        {"key": "response_style", "value": "concise", "confidence": 0.8},
        {"key": "response_tone", "value": "casual", "confidence": 0.5},
    ]
    steps = [say(json.dumps({"preferences": found}), usage=(300, 40)), fail(500), say("Hm?")]
    provider.respond = lambda request: (
        steps.pop(0) if request.instructions == INSTRUCTIONS else say(DEFAULT_ANSWER)
    )
    booked = "select cost::float from ledger where turn_id = $1 and purpose = 'preferences'"

    for customer_id, cost, keys in [
        ("found", 0.0005, ["response_style"]),
        ("failed", None, []),
        ("unreadable", 0.00015, []),
    ]:
        answer = await shop.customer(customer_id).chat(HINT)
        assert (answer["meta"]["outcome"], answer["text"]) == ("answered", DEFAULT_ANSWER)
        assert await sql.fetchval(booked, answer["turn_id"]) == cost
        assert await stored(shop.customer(customer_id)) == keys
    assert steps == []
