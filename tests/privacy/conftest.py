import pytest

from tests.peers.provider import call, say
from tests.product import EVERYONE, ok


@pytest.fixture
def holding(sql):
    """`await holding(word)`: the tables in which any row holds it, as text or as bytes."""

    async def holding(word):
        tables = await sql.fetch("select tablename from pg_tables where schemaname = 'public'")
        query = " union ".join(
            f"select '{name}' from {name} t"
            " where strpos(lower(t::text), lower($1)) > 0 or strpos(t::text, $2) > 0"
            for (name,) in tables
        )
        return {name for (name,) in await sql.fetch(query, word, word.encode().hex())}

    return holding


@pytest.fixture
async def shop(shop, host):
    """With everything that copies a person's words: a webhook, and context that is cached."""
    host.on("/hook", {})
    host.on("/profile", lambda request: {"about": request.json["owner"]["id"]})
    section = {"name": "me", "url": host.url("/profile"), "ttl_seconds": 600, "audience": EVERYONE}
    ok(await shop.put("/v1/webhook", json={"url": host.url("/hook")}))
    ok(await shop.put("/v1/context-sections", json={"sections": [section]}))
    return shop


@pytest.fixture
def refund(provider):
    """A turn that puts the word into a message, a preference, an answer and a staged action."""

    async def refund(client, word, session=None):
        provider.script(call(("refund_order", {"order_id": word})), say(f"{word} awaits approval."))
        return await client.chat(f"Call me {word}. Refund my order {word}", session)

    return refund
