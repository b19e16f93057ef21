import asyncio
from contextlib import aclosing
from uuid import uuid4

import pytest

from tests.knowledge.shelf import DELIVERY, OWN, RETURNS, add, search, settled, titles
from tests.peers.provider import embedding, fail, say
from tests.peers.server import serving
from tests.product import eventually, ok
from tether.knowledge import library, vectors
from tether.knowledge.vectors import Vector
from tether.llm.lineup import embedder
from tether.plumbing.settings import Settings
from workflows.indexing import resume

MODEL, NEXT_MODEL = "embed-256", "embed-200"
PRICES = {name: {"input": 1} for name in (MODEL, NEXT_MODEL, "test-model", "test-deep")}
# Stop words alone, so only the played provider's vectors can find it.
WORDLESS = "to be or not to be"


@pytest.fixture
def run(stack, apart, provider):
    def run(model=MODEL, **settings):
        return stack.run(database_url=apart, embedding_model=model, model_prices=PRICES, **settings)

    return run


@pytest.fixture
async def tether(run, sql_apart):
    async with run() as product:
        yield product
    await sql_apart.execute("truncate tenants cascade")


async def embedded(tenant, document, model):
    async def probe():
        return ok(await tenant.get(f"{OWN}/{document['id']}"))["embedding_model"] == model

    await eventually(probe)


async def test_vectors_find_what_words_cannot_and_are_paid_for(tenant, provider, sql_apart):
    await add(tenant, "Play", WORDLESS)
    await add(tenant, "Secret", WORDLESS, audience=["staff"])
    await add(tenant, "Returns", RETURNS)
    provider.clear()
    first, second = await search(tenant, WORDLESS, audience="customer")
    assert (first["title"], first["relevant"], first["clear"]) == ("Play", True, False)
    assert (second["title"], second["relevant"]) == ("Returns", False)
    assert [request["input"] for request in provider.embedding_requests] == [[WORDLESS]]
    booked = await sql_apart.fetch("select purpose, cost > 0 from ledger")
    assert list(map(tuple, booked)) == [("embedding", True)] * 4


async def test_a_latin_typed_question_is_embedded_in_its_own_script(tenant, provider):
    await add(tenant, "Returns", RETURNS)
    provider.clear()
    await search(tenant, "rogor davabruno iPhone?")
    assert provider.embedding_requests[0]["input"] == ["როგორ დავაბრუნო iPhone?"]


@pytest.mark.parametrize("key", [None, "its-own"])
async def test_embeddings_may_have_a_server_of_their_own(provider, key):
    seen = []

    async def answer(received):
        seen.append(received.headers["authorization"])
        return await provider.handle(received)

    async with serving(answer) as url:
        settings = Settings(
            model_base_url=provider.url,
            model_api_key="the-models",
            embedding_base_url=f"{url}/v1",
            embedding_api_key=key,
        )
        async with aclosing(embedder(settings)) as client:
            [values], _ = await client.embed(MODEL, ["tea"], timeout=30)
    assert (values, seen) == (embedding("tea", MODEL), [f"Bearer {key or 'none'}"])


async def test_words_take_over_while_nothing_can_be_embedded(tether, tenant, provider, sql_apart):
    provider.script_embeddings(fail(401))
    play = await add(tenant, "Play", f"Hamlet: {WORDLESS}")
    assert (play["status"], play["embedding_model"]) == ("ready", None)
    provider.script_embeddings(fail(503))
    assert await titles(tenant, "hamlet") == ["Play"]

    await sql_apart.execute("update documents set embed_after = now()")
    provider.script_embeddings(fail(429, retry_after=0.01))
    await resume(tether.services.db, tether.temporal, tether.services.settings)
    await embedded(tenant, play, MODEL)
    assert await titles(tenant, WORDLESS) == ["Play"]

    provider.clear()
    poor = await tether.tenant(limits={"daily_spend_usd": 0})
    await add(poor, "Returns", RETURNS)
    assert await titles(poor, "return") == ["Returns"]
    assert provider.embedding_requests == []


async def test_the_model_changes_in_the_middle_of_an_upload(run, provider, sql_apart):
    queue = f"test-{uuid4()}"
    manual = "\n\n".join(f"Step {number}. " + "Turn the handle. " * 60 for number in range(40))
    async with run(NEXT_MODEL, with_worker=False, temporal_task_queue=queue) as api:
        tenant = await api.tenant()
        async with run(temporal_task_queue=queue):
            play = await add(tenant, "Play", f"Hamlet: {WORDLESS}")
            provider.clear()
            provider.script_embeddings(say(""), say("", delay=3))
            upload = ok(await tenant.post(OWN, json={"title": "Manual", "text": manual}))
            await eventually(lambda: asyncio.sleep(0, len(provider.embedding_requests) == 2))

        # Both models' vectors are padded to one size, so comparing them would raise no error.
        assert await titles(tenant, WORDLESS) == []
        assert await titles(tenant, "hamlet") == ["Play"]
        async with run(NEXT_MODEL, temporal_task_queue=queue):
            assert (await settled(tenant, upload))["chunks"] == 40
            for document in (upload, play):
                await embedded(tenant, document, NEXT_MODEL)
        assert (await titles(tenant, WORDLESS))[0] == "Play"
    counts = await sql_apart.fetch("select model, count(*) from embeddings group by 1")
    assert list(map(tuple, counts)) == [(NEXT_MODEL, 41)]


async def test_a_small_tenant_is_not_crowded_out_by_a_large_one(tether, tenant, sql_apart):
    crowd = await tether.tenant()
    document = await add(crowd, "Crowd", WORDLESS)
    await asyncio.gather(*(add(tenant, f"Note {n}", f"{DELIVERY} {n}") for n in range(8)))
    question = Vector.of(MODEL, embedding(WORDLESS, MODEL))
    # The index is built afterwards, and coarsely, only to save time.
    await sql_apart.execute(f"""
        set session_replication_role = replica;
        drop index embeddings_384_idx;
        with added as (
            insert into chunks
                (id, tenant_id, document_id, version, position, number, audience, text, terms)
            select gen_random_uuid(), '{crowd.id}', '{document["id"]}', 1, n, n, 7, '', '{{}}'
            from generate_series(1, 50000) n returning id, tenant_id
        ) insert into embeddings (chunk_id, tenant_id, model, size, vector)
        select id, tenant_id, '{MODEL}', 384, subvector('{question.written}'::halfvec, 1, 381)
            || array[random(), random(), random()]::halfvec from added;
        update libraries set chunks = 50001 where tenant_id = '{crowd.id}';
        set maintenance_work_mem = '256MB';
        create index embeddings_384_idx on embeddings
            using hnsw ((vector::halfvec(384)) halfvec_cosine_ops) with (m = 4, ef_construction = 8)
            where size = 384;
    """)

    assert len(await search(tenant, WORDLESS)) == 5
    scans = "select pg_stat_get_xact_numscans('embeddings_384_idx'::regclass)"
    for owner in (crowd, tenant):  # Both are taken for large, and so go through the index.
        async with tether.services.db.tenant(owner.id) as tx:
            before, staff = await tx.value(scans), library.bits(["staff"])
            assert len(await vectors.nearest(tx, owner.id, 50_001, question, staff, 5)) == 5
            assert await tx.value(scans) == before + 1


@pytest.mark.parametrize("values", [[0.0, 0.0], [1e30, -1e-30], [0.5] * 4096])
async def test_any_vector_can_be_stored_and_compared(tether, tenant, sql_apart, values):
    await add(tenant, "Returns", RETURNS)
    chunk_id, vector = await sql_apart.fetchval("select id from chunks"), Vector.of("m", values)
    async with tether.services.db.tenant(tenant.id) as tx:
        await vectors.store(tx, [chunk_id], [vector])
        cosines = await vectors.similarities(tx, [chunk_id], vector)
    assert cosines == {chunk_id: pytest.approx(any(values) * 1.0)}
