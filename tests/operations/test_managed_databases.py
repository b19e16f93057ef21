"""What providers put in front of Postgres, inside it and into its URL."""

import asyncio
import socket
import ssl

import asyncpg
import pytest

from models.connection import connect
from models.database_url import DatabaseUrl
from models.migrate import migrate
from tests.databases import empty_database
from tests.knowledge.shelf import OWN, add, titles
from tests.peers.pgbouncer import pgbouncer
from tests.peers.provider import DEFAULT_ANSWER
from tests.product import eventually, ok
from tether.plumbing.errors import Misconfigured
from tether.services import open_services


@pytest.fixture(scope="module")
def pooler(postgres):
    with pgbouncer(postgres) as pooler:
        yield pooler


async def shown(url, *names):
    connection = await connect(DatabaseUrl.parse(url))
    try:
        return [await connection.fetchval(f"show {name}") for name in names]
    finally:
        await connection.close()


async def test_pgbouncer_in_session_mode_serves_migrations_and_turns(pooler, stack, provider):
    url = f"{pooler.url}?sslmode=require&channel_binding=require&connect_timeout=30"
    await asyncio.to_thread(migrate, url)
    async with stack.run(database_url=url, burst_seconds=0) as product:
        tenant = await product.tenant()
        await tenant.register(tenant.tool())

        assert (await tenant.chat("Where is my order 1042?"))["text"] == DEFAULT_ANSWER
        assert await product.services.db.takes_writes()
    assert await shown(url, "jit", "timezone") == ["off", "UTC"]


async def test_transaction_mode_is_refused_by_name(pooler, stack):
    with pytest.raises(Misconfigured, match="transaction mode"):
        async with open_services(stack.settings(database_url=pooler.transaction_url)):
            pass


@pytest.mark.parametrize("owner", ["tether", "postgres"])
async def test_pgvector_may_have_a_schema_of_its_own(stack, postgres, provider, owner):
    url = await empty_database(postgres, owner)
    admin = await asyncpg.connect(postgres.superuser_url, database=url.rpartition("/")[2])
    await admin.execute("create schema extensions; alter extension vector set schema extensions")
    if owner == "tether":
        with pytest.raises(ValueError, match="GRANT USAGE ON SCHEMA extensions"):
            await asyncio.to_thread(migrate, url)
        await admin.execute("grant usage on schema extensions to tether")
    await admin.close()
    await asyncio.to_thread(migrate, url)

    async with stack.run(database_url=url, embedding_model="test-embedding") as product:
        tenant, stop_words = await product.tenant(), "to be or not to be"
        document = await add(tenant, "Play", stop_words)

        async def is_embedded():
            return ok(await tenant.get(f"{OWN}/{document['id']}"))["embedding_model"]

        await eventually(is_embedded)
        assert await titles(tenant, stop_words) == ["Play"]


async def test_libpqs_parameters_are_understood(postgres):
    query = (
        "connect_timeout=30&channel_binding=prefer&gssencmode=disable&sslcompression=0&sslsni=1"
        "&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5"
        "&tcp_user_timeout=9000&client_encoding=LATIN1&target_session_attrs=read-write"
        "&load_balance_hosts=disable&fallback_application_name=shop&options=-c%20work_mem%3D7MB"
    )
    settings = await shown(f"{postgres.url}?{query}", "application_name", "work_mem")
    assert settings == ["shop", "7MB"]


async def test_a_silent_host_gives_way_to_the_next_and_is_then_tried_last(postgres):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        first = f"127.0.0.1:{silent.getsockname()[1]}"
        url = DatabaseUrl.parse(postgres.url.replace("@", f"@{first},") + "?connect_timeout=2")
        await (await connect(url)).close()
    assert [first in host for host in url.hosts] == [False, True]


@pytest.mark.parametrize(
    "demand", ["channel_binding=require", "channel_binding=require&sslmode=prefer", "ssl=true"]
)
async def test_a_demand_for_tls_never_ends_in_plain_text(postgres, demand):
    with pytest.raises(ConnectionError, match="rejected SSL"):
        await shown(f"{postgres.url}?{demand}")


async def test_the_systems_roots_verify_the_server(pooler, monkeypatch):
    url = f"{pooler.url}?channel_binding=require&sslrootcert=system"
    monkeypatch.setenv("SSL_CERT_FILE", str(pooler.authority))

    assert (await shown(url, "jit"), DatabaseUrl.parse(url).warning) == (["off"], None)
    with pytest.raises(ssl.SSLCertVerificationError):
        await shown(url.replace("127.0.0.1", "localhost"))


@pytest.mark.parametrize(
    "parameter",
    ["gssencmode=require", "require_auth=scram-sha-256", "channel_binding=1", "connect_timeout=x"],
)
def test_a_parameter_that_cannot_be_honoured_is_refused_by_name(parameter):
    with pytest.raises(ValueError, match=parameter.partition("=")[0]):
        DatabaseUrl.parse(f"postgresql://tether@127.0.0.1/tether?{parameter}")
