"""Brings a database up to this release."""

import asyncio
import logging

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, text
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.pool import NullPool

from models.connection import connect
from models.database_url import DatabaseUrl
from models.schema import MIGRATIONS, PLAIN_ROLE, VECTOR_SCHEMA

log = logging.getLogger(__name__)


def engine(url: str) -> AsyncEngine:
    parsed = DatabaseUrl.parse(url)
    if parsed.warning:
        log.warning(parsed.warning)
    return create_async_engine(
        "postgresql+asyncpg://", async_creator=lambda: connect(parsed), poolclass=NullPool
    )


def migrate(url: str, revision: str = "head") -> None:
    asyncio.run(_migrate(url, revision))


async def _migrate(url: str, revision: str) -> None:
    async with engine(url).begin() as connection:
        await connection.run_sync(_upgrade, revision)


def _upgrade(connection: Connection, revision: str) -> None:
    connection.execute(text("set local statement_timeout = 0"))  # A provider may have set one.
    connection.execute(text("select pg_advisory_xact_lock(hashtext('tether migrate'))"))
    connection.execute(text("set local tether.system = on"))
    if (vector := connection.execute(text(VECTOR_SCHEMA)).first()) and not vector.is_usable:
        raise ValueError(f"its role needs `GRANT USAGE ON SCHEMA {vector.schema}`, for pgvector")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
    if connection.scalar(
        text("select rolsuper or rolbypassrls from pg_roles where rolname = current_user")
    ):
        _grant_plain_role(connection)


def _grant_plain_role(connection: Connection) -> None:
    """Row-level security does not bind a superuser, so Tether's connections step down to this."""
    if connection.scalar(text(f"select to_regrole('{PLAIN_ROLE}') is null")):
        connection.execute(text(f"create role {PLAIN_ROLE} nologin"))
    for grant in (
        f"grant {PLAIN_ROLE} to current_user",
        f"grant select, insert, update, delete on all tables in schema public to {PLAIN_ROLE}",
        f"grant usage on all sequences in schema public to {PLAIN_ROLE}",
    ):
        connection.execute(text(grant))
    if (schema := connection.execute(text(VECTOR_SCHEMA)).one().schema) != "public":
        connection.execute(text(f"grant usage on schema {schema} to {PLAIN_ROLE}"))
