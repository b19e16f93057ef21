import asyncio

from tests.product import ok, refusal
from tether.packs.suggestions import MAX_PENDING

PACK = "/v1/domain-pack"
PATH = f"{PACK}/suggestions"


def file(tenant, lexicon, **fields):
    return tenant.with_key("ci").post(PATH, json={"lexicon": lexicon, **fields})


async def filed(tenant, lexicon):
    return f"{PATH}/{ok(await file(tenant, lexicon))['suggestionId']}"


async def listed(tenant, **params):
    return ok(await tenant.get(PATH, params=params))["suggestions"]


async def test_a_suggestion_waits_and_changes_nothing(tenant):
    response = await file(tenant, {"orders": ["parcel"]}, source="shop@4f2a")
    assert response.status_code == 201
    [waiting] = await listed(tenant)
    assert waiting == response.json()
    assert (waiting["status"], waiting["source"]) == ("pending", "shop@4f2a")
    assert waiting["lexicon"] == {"orders": ["parcel"]}
    assert ok(await tenant.get(PACK))["version"] == 0


async def test_accepting_adds_new_domains_and_keeps_everything_else(tenant):
    path = await filed(tenant, {"orders": ["box"], "returns": ["rma"]})
    pack = {"lexicon": {"orders": ["parcel"]}, "prompts": {"tone": "Brief."}, "language": "ka"}
    ok(await tenant.put(PACK, json=pack))

    accepted = ok(await tenant.post(f"{path}/accept"))
    assert accepted == {"registered": True, "version": 2, "addedDomains": ["returns"]}
    extended = pack | {"lexicon": {"orders": ["parcel"], "returns": ["rma"]}}
    assert ok(await tenant.get(PACK)).items() >= extended.items()
    assert await listed(tenant) == []
    assert (await listed(tenant, status="accepted"))[0]["decidedAt"]
    events = [entry["event"] for entry in ok(await tenant.get("/v1/audit"))["entries"]]
    assert events[:2] == ["pack.registered", "suggestion.accepted"]
    assert "suggestion.filed" in events


async def test_a_dismissed_suggestion_cannot_be_accepted(tenant):
    path = await filed(tenant, {"orders": ["parcel"]})
    assert ok(await tenant.post(f"{path}/dismiss"))["status"] == "dismissed"
    assert refusal(await tenant.post(f"{path}/accept")) == (409, "already_decided")
    assert ok(await tenant.get(PACK))["version"] == 0
    assert ok(await tenant.get("/v1/audit"))["entries"][0]["event"] == "suggestion.dismissed"


async def test_concurrent_accepts_each_count_once_and_lose_no_domain(tenant):
    domains = ["orders", "returns", "billing", "stock"]
    paths = [await filed(tenant, {domain: [domain]}) for domain in domains]
    responses = await asyncio.gather(*(tenant.post(f"{path}/accept") for path in paths * 2))
    assert sorted(response.status_code for response in responses) == [200] * 4 + [409] * 4
    pack = ok(await tenant.get(PACK))
    assert (pack["version"], set(pack["lexicon"])) == (4, set(domains))


async def test_a_suggestion_that_would_overfill_the_pack_stays_pending(tenant):
    ok(await tenant.put(PACK, json={"lexicon": {"orders": ["x"] * 50_000}}))
    response = await tenant.post(f"{await filed(tenant, {'returns': ['rma']})}/accept")
    assert (response.status_code, response.json()["registered"]) == (400, False)
    assert len(await listed(tenant)) == ok(await tenant.get(PACK))["version"] == 1


async def test_the_same_words_wait_once(tenant):
    paths = await asyncio.gather(*(filed(tenant, {"orders": ["parcel"]}) for _ in range(3)))
    assert len(set(paths)) == len(await listed(tenant)) == 1


async def test_concurrent_filers_stay_under_the_cap(tenant):
    lexicons = [{f"domain{number}": ["word"]} for number in range(MAX_PENDING + 3)]
    responses = await asyncio.gather(*(file(tenant, lexicon) for lexicon in lexicons))
    refused = [refusal(response) for response in responses if not response.is_success]
    assert refused == [(409, "too_many_suggestions")] * 3


async def test_an_unusable_suggestion_is_not_filed(tenant):
    for lexicon in (None, {}, {"orders": "parcel"}):
        response = await file(tenant, lexicon)
        assert (response.status_code, response.json()["registered"]) == (400, False)
    assert await listed(tenant) == []


async def test_the_ci_key_files_and_can_do_nothing_else(tenant):
    path, ci = await filed(tenant, {"orders": ["parcel"]}), tenant.with_key("ci")
    for request in (
        ci.get(PATH),
        ci.post(f"{path}/accept"),
        ci.post(f"{path}/dismiss"),
        ci.get("/v1/tools"),
        ci.get("/v1/preferences"),
        tenant.visitor().post(PATH, json={"lexicon": {"orders": ["parcel"]}}),
    ):
        assert (await request).status_code == 403


async def test_another_tenant_neither_sees_nor_decides_it(tether, tenant):
    path, other = await filed(tenant, {"orders": ["parcel"]}), await tether.tenant()
    assert await listed(other) == []
    for decision in ("accept", "dismiss"):
        assert refusal(await other.post(f"{path}/{decision}")) == (404, "unknown_suggestion")
