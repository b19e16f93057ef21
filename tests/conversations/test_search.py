import pytest

from tests.conversations.desk import do, listed, sessions
from tests.product import ok
from tether.inbox import listing, search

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
@pytest.mark.parametrize("few_matches", [0, listing.FEW_MATCHES])
async def test_a_conversation_is_found_by_all_of_the_words(
    talked, monkeypatch, typed, found, few_matches
):
    monkeypatch.setattr(listing, "FEW_MATCHES", few_matches)
    assert await sessions(talked, search=typed) == found


async def test_a_search_is_paged_shows_its_match_and_keeps_to_the_callers_own(talked):
    first = ok(await talked.get("/v1/conversations", params={"search": "shekveta", "limit": 1}))
    [second] = await listed(talked, search="shekveta", cursor=first["next_cursor"])

    assert second["match"]["text"] == SAID["georgian"]
    assert await sessions(talked.customer("crm-70"), search="shekveta") == ["georgian"]


async def test_the_reconciler_files_a_backlog_and_later_words_join_the_earlier(
    tether, shop, monkeypatch
):
    monkeypatch.setattr(search, "BATCH", 1)
    for session in "abc":
        await shop.customer().chat("Hello wombat", session)
    assert await sessions(shop, search="wombat") == ["c"]

    await search.file_backlog(tether.services.db)
    await do(shop.staff(), "messages", "a", text="Numbat")

    assert await sessions(shop, search="wombat") == ["a", "c", "b"]
    assert await sessions(shop, search="wombat numbat") == ["a"]
