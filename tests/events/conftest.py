from uuid import uuid4

import pytest

from tests.product import ok
from tether.events import log


@pytest.fixture
async def hook(tenant, host):
    """The path of the tenant's webhook, which no other test's retries can reach."""
    path = f"/{uuid4()}"
    host.on(path, {})
    ok(await tenant.put("/v1/webhook", json={"url": host.url(path)}))
    yield path
    ok(await tenant.delete("/v1/webhook"))


@pytest.fixture
def record(tether):
    async def record(tenant, data=None, times=1, **options):
        async with tether.services.db.tenant(tenant.id) as tx:
            for _ in range(times):
                await log.record(tx, "turn.completed", data or {}, **options)

    return record
