from dataclasses import replace
from uuid import uuid4

import pytest

from models.tables.tenancy import Tenant
from tests.product import ok
from tether.tenancy.owners import Owner
from tether.tools.dispatch import Invocation
from tether.tools.tool import Tool


@pytest.fixture
def invoke(tether, tenant):
    """One attempt at a tool of the tenant's catalog, for customer 7."""

    async def attempt(name, arguments, timeout=30, **clients):
        fields = ok(await tenant.get(f"/v1/tools/{name}"))
        del fields["warnings"]
        async with tether.services.db.tenant(tenant.id) as tx:
            row = await tx.one(Tenant, "select * from tenants")
        tool, owner = Tool(**fields), Owner("customer", "7")
        invocation = Invocation(
            row, tool, tool.bound(arguments, owner), owner, "s", uuid4(), "key-1"
        )
        return await replace(tether.services.dispatcher, **clients).send(invocation, timeout)

    return attempt
