"""Postgres, one transaction at a time, each confined to a tenant by row-level security.

Queries go straight to asyncpg, which takes a fifth of the ORM's CPU; rows still come back as the
SQLModel classes, to be read and never changed in place.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import cache
from typing import Any, TypeVar, cast
from uuid import UUID

import asyncpg
from asyncpg.pool import PoolConnectionProxy
from pydantic_core import from_json, to_json
from sqlalchemy.orm import configure_mappers
from sqlmodel import SQLModel

from models.schema import PLAIN_ROLE
from tether.plumbing.connector import Connector, open_connector

Row = TypeVar("Row", bound=SQLModel)
T = TypeVar("T")

LONGEST_OUTAGE_SECONDS = 60
OUTAGE_PAUSE_SECONDS = 0.25
UNWRITABLE_SECONDS = 5  # How long one refused write outweighs a probe that got through.
# A condition that confines a lone statement to the tenant $1. It names no column, so Postgres
# tests it once, before it reads any row. Without it the statement would see no row at all.
CONFINED = "(select set_config('tether.tenant', $1::uuid::text, true)) is not null"
UNCONFINED = "(select set_config('tether.system', 'on', true)) is not null"  # Sees every tenant.
UNWRITABLE = (asyncpg.DiskFullError, asyncpg.ReadOnlySQLTransactionError)
OUTAGES = (
    *UNWRITABLE,
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.TooManyConnectionsError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,  # A connection used between the server's farewell and its close.
)
# A full disk still takes a row that fits a page. This table is emptied at each commit, so its
# rows always need new pages, and it writes no WAL.
_PROBE = """
    create temporary table if not exists write_probe (number int) on commit delete rows;
    insert into write_probe select generate_series(1, 2000)
"""


class Tx:
    def __init__(self, connection: "PoolConnectionProxy[asyncpg.Record]") -> None:
        self.execute = connection.execute
        self.execute_many = connection.executemany
        self.records = connection.fetch
        self.value = connection.fetchval

    async def all(self, table: type[Row], query: str, *args: object) -> list[Row]:
        records = await self.records(query, *args)
        return [cast(Row, table.model_construct(**record)) for record in records]

    async def first(self, table: type[Row], query: str, *args: object) -> Row | None:
        rows = await self.all(table, query, *args)
        return rows[0] if rows else None

    async def one(self, table: type[Row], query: str, *args: object) -> Row:
        [row] = await self.all(table, query, *args)
        return row

    async def insert(self, row: SQLModel) -> None:
        table = type(row)
        await self.execute(_insertion(table), *(getattr(row, name) for name in table.model_fields))


@cache
def _insertion(table: type[SQLModel]) -> str:
    columns = ", ".join(f'"{name}"' for name in table.model_fields)
    places = ", ".join(f"${place + 1}" for place in range(len(table.model_fields)))
    return f"insert into {table.__tablename__} ({columns}) values ({places})"


class Database:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]", connector: Connector) -> None:
        self._pool = pool
        self.connector = connector
        self._unwritable_until = 0.0

    def tenant(self, tenant_id: UUID) -> AbstractAsyncContextManager[Tx]:
        """A transaction that sees one tenant's rows."""
        return self._transaction(f"set local tether.tenant = '{tenant_id.hex}'")

    def system(self) -> AbstractAsyncContextManager[Tx]:
        """A transaction that sees every tenant: for finding keys, the admin and housekeeping."""
        return self._transaction("set local tether.system = on")

    def system_by_index(self) -> AbstractAsyncContextManager[Tx]:
        """For many look-ups at once. A plan kept from a small table would scan it for each."""
        return self._transaction("set local tether.system = on; set local enable_seqscan = off")

    @asynccontextmanager
    async def statement(self) -> AsyncIterator[Tx]:
        """For one statement, `CONFINED` or `UNCONFINED`: one round trip in place of three."""
        async with self._pool.acquire() as connection:
            try:
                yield Tx(connection)
            except UNWRITABLE as error:
                self._unwritable_until = time.monotonic() + UNWRITABLE_SECONDS
                if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
                    with suppress(*OUTAGES):
                        connection.terminate()  # It may stay so, when a new one would not be.
                raise

    async def takes_writes(self) -> bool:
        """False if Postgres answers, but is read-only or out of disk."""
        try:
            async with self.statement() as tx:
                await tx.execute(_PROBE)
        except UNWRITABLE:
            return False
        except asyncpg.InsufficientPrivilegeError:
            pass  # The role may make no temporary table, so only refused writes can tell.
        return time.monotonic() > self._unwritable_until

    @asynccontextmanager
    async def _transaction(self, scope: str) -> AsyncIterator[Tx]:
        async with self.statement() as tx:
            try:
                await tx.execute(f"begin; {scope}")
                yield tx
            except BaseException:
                with suppress(*OUTAGES):
                    await tx.execute("rollback")
                raise
            await tx.execute("commit")


async def through_outage(work: Callable[[], Awaitable[T]]) -> T:
    """Repeats the work until Postgres is back. It must be safe to repeat after it has committed."""
    give_up = time.monotonic() + LONGEST_OUTAGE_SECONDS
    while True:
        try:
            return await work()
        except OUTAGES:
            if time.monotonic() > give_up:
                raise
        await asyncio.sleep(OUTAGE_PAUSE_SECONDS)


@asynccontextmanager
async def open_database(url: str, pool_size: int) -> AsyncIterator[Database]:
    configure_mappers()
    async with (
        open_connector(url) as connector,
        asyncpg.create_pool(
            connect=lambda *_, **__: connector.connect(),
            min_size=1,
            max_size=pool_size,
            init=_prepare,
            reset=_leave_as_is,
        ) as pool,
    ):
        yield Database(pool, connector)


async def _prepare(connection: Any) -> None:
    # Binary, which leads with a version byte, so that a whole row can be read as one column.
    await connection.set_type_codec(
        "jsonb",
        schema="pg_catalog",
        format="binary",
        encoder=lambda value: b"\x01" + to_json(value),
        decoder=lambda data: from_json(data[1:]),
    )
    await connection.set_type_codec(
        "json", schema="pg_catalog", format="binary", encoder=to_json, decoder=from_json
    )
    # A superuser would see through row-level security.
    if await connection.fetchval(
        "select (rolsuper or rolbypassrls) and to_regrole($1) is not null"
        " from pg_roles where rolname = current_user",
        PLAIN_ROLE,
    ):
        await connection.execute(f"set role {PLAIN_ROLE}")


async def _leave_as_is(connection: Any) -> None:
    """Nothing outlives a transaction, so the pool's own reset would be a wasted round trip."""
