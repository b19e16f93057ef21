"""The settings and the servers. No check changes anything."""

import asyncio
import os
from datetime import timedelta
from difflib import get_close_matches
from uuid import uuid4

import asyncpg
import httpx2
from temporalio.client import WorkflowFailureError
from temporalio.service import RPCError

from cli.client import DOT_ENV, LOCAL_ENV, read_env
from cli.doctor.channels import check_channels
from cli.doctor.finding import Finding, skipped
from cli.doctor.model import check_models, check_price
from cli.settings import load_settings
from models.schema import VECTOR_SCHEMA, is_behind
from tether.plumbing.db import OUTAGES, Database, open_database
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings
from tether.services import database_url
from workflows.client import connect
from workflows.ping import PingWorkflow

AFTER_SETTINGS = ("database", "migrations", "temporal", "worker", "api", "model", "price")
UNSET = {
    "admin_key": "TETHER_ADMIN_KEY is not set, so no tenant can be created.",
    "encryption_key": "TETHER_ENCRYPTION_KEY is not set, so no API's credential can be stored.",
}
LOOPBACK = ("127.0.0.1", "localhost", "::1")


async def examine(seconds: float) -> list[Finding]:
    try:
        settings, source = _settings()
    except Misconfigured as error:
        failed = Finding("settings", "failed", str(error))
        return [failed, *skipped("It needs the settings.", *AFTER_SETTINGS)]
    price = check_price(settings)  # It blocks, and so would eat into the others' time.
    groups = await asyncio.gather(
        _stored(settings, seconds),
        _temporal(settings, seconds),
        _api(settings, seconds),
        check_models(settings, seconds),
    )
    return [_doubts(settings, source), *(each for group in groups for each in group), price]


def _settings() -> tuple[Settings, str]:
    own = load_settings()
    if (own.database_url and own.temporal_address) or not LOCAL_ENV.exists():
        return own, f"the environment and {DOT_ENV}"
    return load_settings(LOCAL_ENV, DOT_ENV), f"the environment, {DOT_ENV} and {LOCAL_ENV}"


def _doubts(settings: Settings, source: str) -> Finding:
    doubts = [doubt for name, doubt in UNSET.items() if getattr(settings, name) is None]
    doubts += _misspelled()
    if settings.allow_private_hosts and httpx2.URL(settings.url).host not in LOOPBACK:
        doubts.append(
            "Tenants' URLs may reach your private network. Unless you trust every tenant, "
            "unset TETHER_ALLOW_PRIVATE_HOSTS."
        )
    return Finding("settings", "warning" if doubts else "ok", " ".join(doubts) or f"From {source}.")


def _misspelled() -> list[str]:
    """Tether ignores a variable that it does not know, so a slip is otherwise silent."""
    known = [f"TETHER_{name.upper()}" for name in Settings.model_fields]
    given = {name.upper() for name in [*os.environ, *read_env(DOT_ENV)]}
    return [
        f"{name} is not a setting; write {close}."
        for name in sorted(given - {*known})
        if name.startswith("TETHER_")
        for close in get_close_matches(name, known, n=1, cutoff=0.9)
    ]


async def _stored(settings: Settings, seconds: float) -> list[Finding]:
    """The database, and then the channels that it holds."""
    findings = await _database(settings)
    is_usable = all(finding.status != "failed" for finding in findings)
    return findings + (await check_channels(settings, seconds) if is_usable else [])


async def _database(settings: Settings) -> list[Finding]:
    try:
        async with open_database(database_url(settings), 1) as db:
            return [await _capable(db), await _migrated(db)]
    except Misconfigured as error:
        cause = str(error)
    except (*OUTAGES, asyncpg.PostgresError, ValueError) as error:
        cause = (
            f"Postgres cannot be used ({str(error) or 'no answer'}). "
            "Start it, as `tether up` does, or correct TETHER_DATABASE_URL."
        )
    return [Finding("database", "failed", cause), *skipped("It needs the database.", "migrations")]


async def _capable(db: Database) -> Finding:
    async with db.statement() as tx:
        major = await tx.value("select current_setting('server_version_num')::int / 10000")
        found = await tx.records(VECTOR_SCHEMA)
    postgres = f"Postgres {major}"
    if not found:
        mend = "Have a superuser run `CREATE EXTENSION vector` in this database."
        return Finding("database", "failed", f"{postgres} has no pgvector here. {mend}")
    [(schema, version, is_usable)] = found
    if not is_usable:
        mend = f"Run `GRANT USAGE ON SCHEMA {schema}` for Tether's role, then `tether migrate`."
        return Finding("database", "failed", f"pgvector is out of reach. {mend}")
    if not await db.takes_writes():
        mend = "Give it more disk, or point TETHER_DATABASE_URL at the primary."
        return Finding("database", "failed", f"{postgres} is out of disk, or read-only. {mend}")
    if warning := db.connector.url.warning:
        return Finding("database", "warning", warning)
    return Finding("database", "ok", f"{postgres} with pgvector {version}.")


async def _migrated(db: Database) -> Finding:
    revision = None
    async with db.system() as tx:
        if await tx.value("select to_regclass('alembic_version')"):
            revision = await tx.value("select version_num from alembic_version")
    if is_behind(revision):
        cause = "The database lacks this release's tables. Run `tether migrate`."
        return Finding("migrations", "failed", cause)
    return Finding("migrations", "ok", f"At revision {revision}.")


async def _temporal(settings: Settings, seconds: float) -> list[Finding]:
    queue, namespace = settings.temporal_task_queue, settings.temporal_namespace
    reached = Finding("temporal", "ok", f"{settings.temporal_address}, namespace {namespace}.")
    try:
        temporal = await connect(settings)
        await temporal.execute_workflow(
            PingWorkflow.run,
            id=f"ping-{uuid4()}",
            task_queue=queue,
            execution_timeout=timedelta(seconds=seconds),
        )
        return [reached, Finding("worker", "ok", f"One answered on the queue {queue}.")]
    except WorkflowFailureError:
        cause = (
            f"None answered on the queue {queue} in {seconds:g} s. "
            "Run `tether worker`, with the same TETHER_TEMPORAL_TASK_QUEUE."
        )
        return [reached, Finding("worker", "failed", cause)]
    except Misconfigured as error:
        cause = str(error)
    except RPCError as error:
        cause = (
            f"Temporal refused a workflow ({error.message}). "
            "Check TETHER_TEMPORAL_NAMESPACE and TETHER_TEMPORAL_API_KEY."
        )
    return [Finding("temporal", "failed", cause), *skipped("It needs Temporal.", "worker")]


async def _api(settings: Settings, seconds: float) -> list[Finding]:
    """Only a warning: a worker's machine need not reach the API."""
    try:
        async with httpx2.AsyncClient(timeout=seconds) as http:
            (await http.get(f"{settings.url.rstrip('/')}/readyz")).raise_for_status()
    except (httpx2.HTTPError, httpx2.InvalidURL):
        cause = f"{settings.url} is not ready. Run `tether api`, or correct TETHER_URL."
        return [Finding("api", "warning", cause)]
    return [Finding("api", "ok", f"{settings.url} is ready.")]
