import asyncio
import re

import pytest

from tests.product import ok, refusal

PATH = "/v1/domain-pack"
PACK = {
    "lexicon": {"orders": ["parcel", "shipment"], "returns": ["rma"]},
    "prompts": {"tone": "Friendly and brief."},
    "outOfScopeMessage": "I can help with orders and returns.",
    "handoffMessage": "Our team will reply here within the working day.",
    "language": "ka",
}
EMPTY = dict.fromkeys(PACK) | {"lexicon": {}, "prompts": {}}
KEYWORDS = "lexicon domain 'orders' must map to an array of keywords."
LANGUAGE = "language must be one of ka, en, or absent for English."
REPLY = "prompts.replyLanguage must be one of mirror, ka, ru, en, or absent for mirror."
LATIN = "prompts.latinGeorgianReply must be one of latin, georgian, or absent for latin."
UNUSABLE = [
    ({"lexicon": []}, "lexicon must be an object of domain -> [keywords]."),
    ({"lexicon": ""}, "lexicon must be an object of domain -> [keywords]."),
    ({"lexicon": {"orders": "parcel"}}, KEYWORDS),
    ({"lexicon": {"orders": None}}, KEYWORDS),
    ({"lexicon": {"returns": ["rma"], "orders": ["parcel", 7]}}, KEYWORDS),
    ({"prompts": []}, "prompts must be an object."),
    ({"outOfScopeMessage": 0}, "outOfScopeMessage must be a string."),
    ({"outOfScopeMessage": "x" * 1001}, "outOfScopeMessage must be at most 1000 characters."),
    ({"handoffMessage": ["Wait."]}, "handoffMessage must be a string."),
    ({"handoff_message": "ა" * 1001}, "handoffMessage must be at most 1000 characters."),
    ({"language": "ru"}, LANGUAGE),
    ({"language": ["ka"]}, LANGUAGE),
    ({"prompts": {"replyLanguage": "de"}}, REPLY),
    ({"prompts": {"reply_language": {}}}, REPLY),
    ({"prompts": {"latinGeorgianReply": True}}, LATIN),
    ({"prompts": {"tone": 5}}, "prompts.tone must be a string."),
    ({"prompts": {"tone": "x" * 4001}}, "prompts.tone must be at most 4000 characters."),
    ({"lexicon": {"orders": ["x"] * 50_001}}, "lexicon must hold at most 50000 keywords."),
    (
        {"lexicon": {"orders": ["x" * 201]}},
        "lexicon domain 'orders' and its keywords must be at most 200 characters.",
    ),
    ({"tone": "Brief."}, f"'tone' is not a field. Use {', '.join(PACK)}."),
    (
        {"handoffMessage": "a", "handoff_message": "b"},
        "handoffMessage and handoff_message are one field. Send one of them.",
    ),
    ([], "The body must be a JSON object."),
]


async def put(tenant, body):
    return ok(await tenant.put(PATH, json=body))


async def read(tenant, path=PATH):
    pack = ok(await tenant.get(path))
    del pack["registeredAt"]
    return pack


async def test_before_any_pack_the_version_is_zero(tenant):
    assert await read(tenant) == {"version": 0, **EMPTY}
    assert ok(await tenant.get(f"{PATH}/versions"))["versions"] == []


async def test_a_pack_reads_back_as_it_was_put(tenant):
    assert await put(tenant, PACK) == {"registered": True, "version": 1}
    pack = ok(await tenant.get(PATH))
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", pack["registeredAt"])
    assert (await put(tenant, pack))["version"] == 2
    assert await read(tenant) == {"version": 2, **PACK}


async def test_every_field_is_optional_and_a_pack_is_replaced_whole(tenant):
    await put(tenant, PACK)
    for version, body in enumerate([{}, dict.fromkeys(PACK), {"handoffMessage": " "}], start=2):
        await put(tenant, body)
        assert await read(tenant) == {"version": version, **EMPTY}


async def test_either_spelling_is_read_and_order_and_own_keys_are_kept(tenant):
    lexicon = {"შეკვეთები": ["ამანათი"], "zoo": [], "a": ["x"]}
    prompts = {"latin_georgian_reply": "georgian", "our_note": [1]}
    await put(tenant, {"lexicon": lexicon, "prompts": prompts, "out_of_scope_message": "🙂" * 1000})
    pack = await read(tenant)
    assert list(pack["lexicon"].items()) == list(lexicon.items())
    assert pack["prompts"] == {"latinGeorgianReply": "georgian", "our_note": [1]}
    assert pack["outOfScopeMessage"] == "🙂" * 1000


async def test_an_unusable_body_gets_its_message_and_registers_nothing(tenant):
    await put(tenant, PACK)
    for body, message in UNUSABLE:
        response = await tenant.put(PATH, json=body)
        assert response.json() == {"registered": False, "error": message}
        assert response.status_code == 400
    assert await read(tenant) == {"version": 1, **PACK}


@pytest.mark.parametrize("content", [b"", b"null", b'{"lexicon":', b'{"language":"\\u0000"}'])
async def test_a_body_that_cannot_be_read_is_not_registered_either(tenant, content):
    response = await tenant.put(PATH, content=content)
    assert (response.status_code, response.json()["registered"]) == (400, False)
    assert (await read(tenant))["version"] == 0


async def test_restoring_copies_a_version_and_rewrites_none(tenant):
    await put(tenant, PACK)
    await put(tenant, {})
    restored = ok(await tenant.staff("nino").post(f"{PATH}/versions/1/restore"))
    assert restored == {"registered": True, "version": 3, "restoredFrom": 1}
    assert await read(tenant) == {"version": 3, **PACK}
    assert await read(tenant, f"{PATH}/versions/1") == {"version": 1, **PACK}
    assert await read(tenant, f"{PATH}/versions/2") == {"version": 2, **EMPTY}

    versions = ok(await tenant.get(f"{PATH}/versions"))["versions"]
    assert [(v["version"], v["current"]) for v in versions] == [(3, True), (2, False), (1, False)]
    entries = ok(await tenant.get("/v1/audit"))["entries"][:3]
    assert [(entry["event"], entry["subject"]) for entry in entries] == [
        ("pack.restored", "3"),
        ("pack.registered", "2"),
        ("pack.registered", "1"),
    ]
    assert entries[0]["actor"] == "staff:nino"


async def test_a_version_that_is_not_the_tenants_own_is_unknown(tether, tenant):
    await put(await tether.tenant(), PACK)
    for version in (1, 0, -1, 10**30, "latest"):
        path = f"{PATH}/versions/{version}"
        assert refusal(await tenant.get(path)) == (404, "unknown_version")
        assert refusal(await tenant.post(f"{path}/restore")) == (404, "unknown_version")
    assert (await put(tenant, {}))["version"] == 1


async def test_concurrent_writers_get_distinct_versions_that_page_in_order(tenant):
    tones = [{"tone": f"Voice {number}"} for number in range(12)]
    written = await asyncio.gather(*(put(tenant, {"prompts": tone}) for tone in tones))
    for tone, answer in zip(tones, written, strict=True):
        assert (await read(tenant, f"{PATH}/versions/{answer['version']}"))["prompts"] == tone

    first = ok(await tenant.get(f"{PATH}/versions", params={"limit": 7}))
    rest = ok(await tenant.get(f"{PATH}/versions", params={"cursor": first["nextCursor"]}))
    versions = first["versions"] + rest["versions"]
    assert [each["version"] for each in versions] == list(range(12, 0, -1))
    assert [each["version"] for each in versions if each["current"]] == [12]


async def test_only_the_business_reaches_the_pack(tenant):
    await put(tenant, PACK)
    for client in (tenant.visitor(), tenant.with_key("ci"), tenant.customer()):
        for method, path in [
            ("PUT", ""),
            ("GET", ""),
            ("GET", "/versions"),
            ("GET", "/versions/1"),
            ("POST", "/versions/1/restore"),
        ]:
            assert (await client.request(method, PATH + path, json={})).status_code == 403
    assert (await read(tenant))["version"] == 1
