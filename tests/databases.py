"""A database of its own, for tests that change what all tenants share."""

import asyncio
from contextlib import asynccontextmanager
from uuid import uuid4

import asyncpg

from models.migrate import migrate


async def empty_database(postgres, owner="tether"):
    """Its URL, for that role."""
    name = f"test_{uuid4().hex}"
    connection = await asyncpg.connect(postgres.superuser_url)
    await connection.execute(f"create database {name} owner {owner}")
    await connection.close()
    url = postgres.url if owner == "tether" else postgres.superuser_url
    return f"{url.rpartition('/')[0]}/{name}"


@asynccontextmanager
async def apart(stack, owner="tether", **settings):
    """A running Tether whose rows no other Tether sees."""
    url = await empty_database(stack.postgres, owner)
    await asyncio.to_thread(migrate, url)
    async with stack.run(database_url=url, **settings) as product:
        yield product
