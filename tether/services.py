"""The clients that one process shares among its routes and activities."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass

import asyncpg

from models.schema import is_behind
from tether.changes import Changes, open_changes
from tether.db import OUTAGES, Database, open_database
from tether.errors import Misconfigured
from tether.http import Http
from tether.llm.prices import Prices
from tether.llm.provider import Provider
from tether.profiles import Profiles
from tether.settings import Settings


@dataclass(frozen=True)
class Services:
    settings: Settings
    db: Database
    changes: Changes
    http: Http
    provider: Provider
    prices: Prices
    profiles: Profiles


def database_url(settings: Settings) -> str:
    if settings.database_url is None:
        raise Misconfigured("Set TETHER_DATABASE_URL, or run `tether up` for a local stack.")
    return settings.database_url.get_secret_value().replace("+asyncpg://", "://", 1)


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    prices, url = Prices(settings), database_url(settings)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        try:
            db = await enter(open_database(url, settings.database_pool_size))
        except (*OUTAGES, asyncpg.PostgresError, ValueError) as error:
            raise Misconfigured(
                f"Postgres cannot be reached ({error}). Check TETHER_DATABASE_URL."
            ) from None
        await _require_schema(db)
        yield Services(
            settings=settings,
            db=db,
            changes=await enter(open_changes(url)),
            http=await enter(aclosing(Http(allow_private=settings.allow_private_hosts))),
            provider=await enter(aclosing(Provider(settings))),
            prices=prices,
            profiles=Profiles(db),
        )


async def _require_schema(db: Database) -> None:
    async with db.system() as tx:
        if await tx.value("select to_regclass('alembic_version')") is None or is_behind(
            await tx.value("select version_num from alembic_version")
        ):
            raise Misconfigured("The database lacks this release's tables. Run `tether migrate`.")
