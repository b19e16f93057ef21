import asyncio

import pytest

from tests.conversations.desk import do, listed, sessions
from tests.product import ok
from tether.inbox import filing, search

SAID = {
    "georgian": "ჩემი შეკვეთა დაზიანებული მოვიდა",
    "latin": "gamarjoba, shekvetis gauqmeba minda",
    "english": "I paid cash for the delivery of 1042 and want refunds",
    "russian": "Где моя посылка?",
}


@pytest.fixture(scope="module")
async def talked(tether, stack):
    stack.provider.clear()
    tenant = await tether.tenant()
    for number, (session, text) in enumerate(SAID.items()):
        await tenant.customer(f"crm-{number + 70}").chat(text, session)
    await do(tenant.customer("crm-73"), "email", "russian", email="tamar@mail.example")
    return tenant


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("შეკვეთა", ["latin", "georgian"]),
        ("sheqvetebi", ["latin", "georgian"]),
        ("გაუქმება", ["latin"]),
        ("dazianebuli Sekveta", ["georgian"]),
        ("the Refund deliver", ["english"]),
        ("1042", ["english"]),
        ("посылку", ["russian"]),
        ("crm-70", ["georgian"]),
        ("თამარი", ["russian"]),
        ("104", []),
        ("wash", []),
        ("cash посылка", []),
        ("%_'\\", []),
    ],
)
@pytest.mark.parametrize("few_matches", [0, search.FEW_MATCHES])
async def test_a_conversation_is_found_by_all_of_the_words(
    talked, monkeypatch, typed, found, few_matches
):
    monkeypatch.setattr(search, "FEW_MATCHES", few_matches)
    assert await sessions(talked, search=typed) == found


async def test_a_search_is_paged_shows_its_match_and_keeps_to_the_callers_own(talked):
    first = ok(await talked.get("/v1/conversations", params={"search": "shekveta", "limit": 1}))
    [second] = await listed(talked, search="shekveta", cursor=first["next_cursor"])

    assert second["match"]["text"] == SAID["georgian"]
    assert await sessions(talked.customer("crm-70"), search="shekveta") == ["georgian"]


async def test_the_reconciler_files_a_backlog_and_later_words_join_the_earlier(
    tether, shop, monkeypatch
):
    monkeypatch.setattr(filing, "BATCH", 1)
    for session in "abc":
        await shop.customer().chat("Hello teapot", session)
    assert await sessions(shop, search="teapot") == ["c"]

    await filing.file_backlog(tether.services.db)
    await do(shop.staff(), "messages", "a", text="Saucer")

    assert await sessions(shop, search="teapot") == ["a", "c", "b"]
    assert await sessions(shop, search="teapot saucer") == ["a"]


async def test_filing_races_with_notes_and_erasure_and_keeps_what_is_left(tether, shop, sql):
    names = [f"s{number}" for number in range(8)]
    for name in names:
        await shop.customer(name).chat("Hello teapot", name)

    async def work(name, is_erased):
        await sessions(shop, search="teapot")
        await do(shop.staff(), "notes", name, text="ladle" if is_erased else "saucer")
        await filing.file_latest(tether.services.db, shop.id)
        if is_erased:
            ok(await shop.delete(f"/v1/customers/{name}"))

    await asyncio.gather(*(work(name, place >= 4) for place, name in enumerate(names)))

    assert sorted(await sessions(shop, search="teapot saucer")) == names[:4]
    query = "select term, cardinality(numbers) from term_postings where tenant_id = $1"
    filed = dict(await sql.fetch(query, shop.id))
    assert (filed["teapot"], filed["#saucer"], filed.get("#ladle")) == (4, 4, None)
