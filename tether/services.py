"""Opens the clients of one process. The API and the worker hand each on to what uses it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass

import asyncpg

from models.schema import is_behind
from tether.knowledge.retrieval import Retriever
from tether.llm.lineup import Lineups
from tether.llm.prices import Prices
from tether.llm.transcriber import Transcriber
from tether.plumbing import traces
from tether.plumbing.changes import Changes, open_changes
from tether.plumbing.db import OUTAGES, Database, open_database
from tether.plumbing.errors import Misconfigured
from tether.plumbing.http import Http
from tether.plumbing.settings import Settings
from tether.profiles import Profiles
from tether.spend.health import Health
from tether.spend.metered import Metered
from tether.tools.dispatch import Dispatcher
from tether.turns.progress import Progress


@dataclass(frozen=True)
class Services:
    settings: Settings
    db: Database
    changes: Changes
    http: Http
    profiles: Profiles
    metered: Metered
    dispatcher: Dispatcher
    retriever: Retriever
    progress: Progress


def database_url(settings: Settings) -> str:
    if settings.database_url is None:
        raise Misconfigured("Set TETHER_DATABASE_URL, or run `tether up` for a local stack.")
    return settings.database_url.get_secret_value().replace("+asyncpg://", "://", 1)


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    prices, url = Prices(settings), database_url(settings)
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        await enter(traces.exporting(settings))
        try:
            db = await enter(open_database(url, settings.database_pool_size))
        except (*OUTAGES, asyncpg.PostgresError, ValueError) as error:
            raise Misconfigured(
                f"Postgres cannot be reached ({error}). Check TETHER_DATABASE_URL."
            ) from None
        await _require_schema(db)
        changes = await enter(open_changes(db.connector))
        http = await enter(aclosing(Http(allow_private=settings.allow_private_hosts)))
        lineups, transcriber = await enter(aclosing(Lineups(settings, prices, http))), None
        if settings.transcription_model:
            transcriber = await enter(aclosing(Transcriber(settings)))
        metered = Metered(db, lineups, Health(db), transcriber)
        yield Services(
            settings=settings,
            db=db,
            changes=changes,
            http=http,
            profiles=Profiles(db),
            metered=metered,
            dispatcher=Dispatcher(db, http, settings),
            retriever=Retriever(db, metered, settings),
            progress=Progress(db, changes),
        )


async def _require_schema(db: Database) -> None:
    async with db.system() as tx:
        if await tx.value("select to_regclass('alembic_version')") is None or is_behind(
            await tx.value("select version_num from alembic_version")
        ):
            raise Misconfigured("The database lacks this release's tables. Run `tether migrate`.")
