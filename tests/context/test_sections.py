import asyncio

import pytest

from tests.product import ok, refusal

PATH = "/v1/context-sections"


async def test_sections_are_replaced_whole_and_read_back_by_their_tenant(tenant, tether, host):
    url = host.url("/account")
    ok(await tenant.put(PATH, json={"sections": [{"name": "old", "url": url}]}))
    sections = [
        {"name": "hours", "url": url, "ttlSeconds": 5, "audience": ["visitor"]},
        {"name": "account", "url": url},
    ]
    stored = ok(await tenant.put(PATH, json={"sections": sections}))

    assert stored["sections"] == [
        {"name": "hours", "url": url, "ttl_seconds": 5, "audience": ["visitor"]},
        {"name": "account", "url": url, "ttl_seconds": 60, "audience": ["staff"]},
    ]
    assert ok(await tenant.get(PATH)) == stored == ok(await tenant.put(PATH, json=stored))
    assert ok(await (await tether.tenant()).get(PATH)) == {"sections": [], "version": "0"}
    assert (await tenant.visitor().get(PATH)).status_code == 403


@pytest.mark.parametrize(
    ("changes", "status", "named"),
    [
        ([{}, {}], 400, "2 sections are named `account`"),
        ([{"url": "shop/account"}], 400, "Section `account`, `url`"),
        ([{"ttl_seconds": -1}], 400, "ttl_seconds"),
        ([{"audience": ["everyone"]}], 400, "audience"),
        ([{"name": f"n{n}"} for n in range(21)], 413, "at most 20"),
    ],
)
async def test_a_bad_list_changes_nothing(tenant, host, changes, status, named):
    section = {"name": "account", "url": host.url("/account")}
    before = ok(await tenant.put(PATH, json={"sections": [section]}))

    response = await tenant.put(PATH, json={"sections": [section | c for c in changes]})

    assert refusal(response)[0] == status
    assert named in response.json()["message"]
    assert ok(await tenant.get(PATH)) == before


async def test_of_replacements_at_once_one_stands_whole(tenant, host):
    bodies = [
        {"sections": [{"name": f"{n}{x}", "url": host.url()} for x in "ab"]} for n in range(6)
    ]
    answers = await asyncio.gather(*(tenant.put(PATH, json=body) for body in bodies))
    assert ok(await tenant.get(PATH)) in [ok(answer) for answer in answers]
