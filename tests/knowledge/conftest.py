import asyncio
from uuid import uuid4

import asyncpg
import pytest

from models.migrate import migrate


@pytest.fixture(scope="module")
async def apart(postgres):
    """A database of the module's own: a worker indexes every tenant's documents with its model."""
    name = f"apart_{uuid4().hex}"
    connection = await asyncpg.connect(postgres.superuser_url)
    await connection.execute(f"create database {name} owner tether")
    url = f"{postgres.url.rpartition('/')[0]}/{name}"
    await asyncio.to_thread(migrate, url)
    yield url
    await connection.execute(f"drop database {name} with (force)")
    await connection.close()


@pytest.fixture
async def sql_apart(postgres, apart):
    connection = await asyncpg.connect(postgres.superuser_url, database=apart.rpartition("/")[2])
    yield connection
    await connection.close()
