"""The business's instructions, and the order of a prompt."""

import json

from tests.peers.provider import DEFAULT_ANSWER, call, fail, say
from tests.product import ok, refusal

QUESTION = "Where is my order 1042?"
RULE = "Never promise a delivery date."


async def instruct(shop, text, path=""):
    return ok(await shop.put(f"/v1/instructions{path}", json={"text": text}))


async def test_instructions_are_rules_in_every_prompt(shop, provider):
    assert ok(await shop.get("/v1/instructions")) == {
        "version": 0,
        "text": "",
        "registered_at": None,
    }
    await instruct(shop, RULE)
    provider.script(call(("get_order", {"order_id": "1042"})))

    await shop.customer().chat(QUESTION)

    assert [RULE in request["instructions"] for request in provider.requests] == [True, True]


async def test_every_version_is_kept_audited_and_can_be_restored(shop, provider):
    for text in (RULE, "Be brief."):
        await instruct(shop, text)

    restored = ok(await shop.post("/v1/instructions/versions/1/restore"))

    assert (restored["version"], restored["restored_from"]) == (3, 1)
    assert ok(await shop.get("/v1/instructions"))["text"] == RULE
    assert ok(await shop.get("/v1/instructions/versions/2"))["text"] == "Be brief."
    versions = ok(await shop.get("/v1/instructions/versions"))["versions"]
    assert [(v["version"], v["current"]) for v in versions] == [(3, True), (2, False), (1, False)]
    events = [entry["event"] for entry in ok(await shop.get("/v1/audit"))["entries"]]
    assert events[:2] == ["instructions.restored", "instructions.registered"]
    for version in ("4", "-1", "9999999999"):
        response = await shop.get(f"/v1/instructions/versions/{version}")
        assert refusal(response) == (404, "unknown_version")
    assert (await shop.put("/v1/instructions", json={"text": "x" * 32_001})).status_code == 400


async def test_a_draft_is_followed_only_by_an_evaluation_that_asks(shop, provider):
    trying = {"evaluation": True, "draftInstructions": True}
    await instruct(shop, RULE)
    assert refusal(await shop.send(QUESTION, **trying)) == (409, "no_draft")

    for draft in ("Speak like a pirate.", "Speak like a poet."):
        await instruct(shop, draft, "/draft")
        await shop.customer().chat(QUESTION, **trying)
        assert draft in provider.requests[-1].instructions
        assert RULE not in provider.requests[-1].instructions
    await shop.chat(QUESTION)

    assert "poet" not in provider.requests[-1].instructions
    assert (await shop.send(QUESTION, draftInstructions=True)).status_code == 400
    await instruct(shop, "Speak like a poet.")
    assert ok(await shop.get("/v1/instructions/draft"))["text"] is None


async def test_a_request_begins_as_the_one_before_it_did(shop, provider):
    await shop.register(shop.tool(), shop.write_tool(), shop.tool("track_parcel", domain="post"))
    prompts = [QUESTION, "Track my parcel 77", "Верните деньги за заказ 1042"]

    for prompt in prompts:
        await shop.customer().chat(prompt, "s")

    sent = [
        json.dumps([each["tools"], each["instructions"], each["input"]], ensure_ascii=False)
        for each in provider.requests
    ]
    assert sent[2].startswith(sent[1][: sent[1].index(DEFAULT_ANSWER)])
    assert len({json.dumps(each["tools"]) for each in provider.requests}) == 1
    assert [each.prompt for each in provider.requests] == prompts


async def test_a_server_that_takes_one_system_message_gets_one(shop, provider):
    provider.script(
        fail(400, message="System message must be at the beginning."), say(DEFAULT_ANSWER)
    )

    assert (await shop.chat(QUESTION))["text"] == DEFAULT_ANSWER

    assert [entry["role"] for entry in provider.requests[1].entries] == ["user"]
    assert "Reply in English" in provider.requests[1]["instructions"]
