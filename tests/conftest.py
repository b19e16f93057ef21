"""Real Postgres and Temporal, one Tether on them, and a played provider and host."""

import gc
import os
import shutil
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import asyncpg
import pytest
from hypothesis import settings as hypothesis_settings

from cli.stack.postgres import postgres as run_postgres
from cli.stack.temporal import temporal as run_temporal
from models.migrate import migrate
from tests.peers.host import PlayedHost
from tests.peers.provider import played_provider
from tests.peers.server import serving
from tests.product import Stack

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")

# A developer's own settings must not reach the tests, least of all a key that costs money.
for name in [name for name in os.environ if name.startswith(("TETHER_", "OPENAI_", "OTEL_"))]:
    del os.environ[name]


def pytest_collection_finish():
    """As in Tether's own processes, the collector skips what was imported, and runs less often."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def folder():
    path = Path(tempfile.mkdtemp(prefix="tether-test-"))
    yield path
    shutil.rmtree(path)


@pytest.fixture(scope="session")
def postgres(folder):
    with run_postgres(folder) as server:
        migrate(server.url)
        yield server


@pytest.fixture(scope="session")
def temporal(folder):
    with run_temporal(folder) as server:
        yield server


@pytest.fixture(scope="session")
def played_host():
    return PlayedHost()


@pytest.fixture(scope="module", autouse=True)
async def host_address(played_host):
    """A new one for each file, which the webhooks that earlier files left retrying do not reach."""
    async with serving(played_host.handle) as played_host.base_url:
        yield


@pytest.fixture(scope="session")
async def stack(postgres, temporal, played_host):
    async with played_provider() as provider:
        yield Stack(postgres, temporal, provider, played_host)


@pytest.fixture
def provider(stack):
    stack.provider.clear()
    return stack.provider


@pytest.fixture
def host(stack):
    stack.host.clear()
    return stack.host


@pytest.fixture(scope="session")
async def tether(stack):
    """The API and a worker, with the played provider as the model."""
    async with stack.run() as product:
        yield product


@pytest.fixture(scope="module")
async def modelless(stack):
    async with stack.run(model_base_url=None) as product:
        yield product


@pytest.fixture
async def start(stack):
    """`await start(model_api="chat")`: a Tether with other settings, on its own task queue."""
    async with AsyncExitStack() as running:
        yield lambda **settings: running.enter_async_context(stack.run(**settings))


@pytest.fixture
async def tenant(tether, provider, host):
    return await tether.tenant()


@pytest.fixture
async def sql(postgres):
    """A superuser's connection, which sees every row."""
    connection = await asyncpg.connect(postgres.superuser_url)
    yield connection
    await connection.close()


@pytest.fixture
async def shop(tenant, host):
    """A tenant whose `get_order` answers, and whose `refund_order` can be staged."""
    await tenant.register(tenant.tool(), tenant.write_tool())
    host.on("/get_order", {"status": "shipped"})
    host.on("/refund_order", {"refunded": True})
    return tenant
