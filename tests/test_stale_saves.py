"""Whatever two people can edit at once takes `if_version`."""

import asyncio

import pytest

from tests.product import ok, refusal


def saves(tenant, number):
    """For each thing: how it is saved, and a body that differs with `number`."""
    url, text = tenant.host.url(), f"text{number}"
    credential = {"type": "bearer", "token": text}
    return {
        "/v1/tools": ("PUT", {"tools": [tenant.tool(description=text)]}),
        "/v1/tools/get_order": ("PATCH", {"description": text}),
        "/v1/domain-pack": ("PUT", {"handoffMessage": text}),
        "/v1/instructions": ("PUT", {"text": text}),
        "/v1/instructions/draft": ("PUT", {"text": text}),
        "/v1/context-sections": ("PUT", {"sections": [{"name": text, "url": url}]}),
        "/v1/credentials": ("PUT", {"url": url, "credential": credential}),
    }


async def version_of(tenant, path):
    found = ok(await tenant.get(path.removesuffix("/get_order")))
    return [{"version": "0"}, *found.get("credentials", [found])][-1]["version"]


async def test_of_saves_that_read_one_version_one_alone_stands(shop):
    async def save(path, number, **query):
        method, body = saves(shop, number)[path]
        return await shop.request(method, path, json=body, params=query)

    for path in saves(shop, 0):
        for first in (0, 10):  # Over nothing, and then over something.
            read = await version_of(shop, path)
            answers = await asyncio.gather(
                *(save(path, first + each, if_version=read) for each in range(4))
            )
            refused = [answer for answer in answers if not answer.is_success]
            assert [refusal(answer) for answer in refused] == [(409, "stale_version")] * 3, path
            now = await version_of(shop, path)
            assert {answer.json()["version"] for answer in refused} == {now} != {read}, path
        ok(await save(path, 99))


async def test_an_edit_of_one_tool_does_not_make_anothers_stale(shop):
    read = {"if_version": await version_of(shop, "/v1/tools")}
    ok(await shop.patch("/v1/tools/refund_order", json={"approval": "staff"}))

    ok(await shop.patch("/v1/tools/get_order", json={"domain": "sales"}, params=read))


async def test_publishing_makes_a_draft_that_was_begun_earlier_stale(tenant):
    read = {"if_version": await version_of(tenant, "/v1/instructions/draft")}
    ok(await tenant.put("/v1/instructions", json={"text": "Theirs"}))

    response = await tenant.put("/v1/instructions/draft", json={"text": "Mine"}, params=read)

    assert refusal(response) == (409, "stale_version")


@pytest.mark.parametrize(
    "path", ["/v1/tools/get_order", "/v1/instructions/draft", "/v1/credentials"]
)
async def test_a_stale_deletion_deletes_nothing(shop, path):
    method, body = saves(shop, 1)[path]
    saved = ok(await shop.request(method, path, json=body))
    target = f"{path}/{saved['id']}" if "id" in saved else path

    response = await shop.delete(target, params={"if_version": "0"})

    assert refusal(response) == (409, "stale_version")
    ok(await shop.delete(target, params={"if_version": await version_of(shop, path)}))
