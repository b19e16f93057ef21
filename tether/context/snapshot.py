"""What the host says about an owner's world just now, cached for that owner alone."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID, uuid5

from models.tables.context import Section
from models.tables.tenancy import Tenant
from tether.plumbing.db import Database, Tx
from tether.plumbing.settings import Settings
from tether.tenancy.owners import Owner
from tether.tools.dispatch import Attempt, Dispatcher, Invocation, Status
from tether.tools.tool import Tool

MAX_SECTION_CHARACTERS = 16_000
PAUSES = (0, 0.05, 0.15)  # Seconds before each attempt; short, since a person is waiting.
TURN_SHARE = 0.25  # Of a turn's time at most, or a slow section would leave none for the answer.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LeftOut:
    name: str
    status: Status = "timeout"
    http_status: int | None = None


@dataclass(frozen=True)
class Snapshot:
    contents: dict[str, str]  # By name, in the sections' order.
    left_out: list[LeftOut]


async def assemble(
    db: Database,
    dispatcher: Dispatcher,
    settings: Settings,
    tenant: Tenant,
    sections: Sequence[Section],
    owner: Owner,
    session_id: str,
    turn_id: UUID,
) -> Snapshot:
    """Never raises: what is late or fails is left out."""
    if not sections:
        return Snapshot({}, [])
    contents: dict[UUID, str] = {}
    failures: dict[UUID, LeftOut] = {}
    slots = asyncio.Semaphore(settings.max_concurrent_tools)
    seconds = min(settings.context_timeout_seconds, settings.request_timeout_seconds * TURN_SHARE)

    async def fetch(section: Section) -> None:
        tool = Tool(name=section.name, url=section.url, kind="read")
        key = str(uuid5(turn_id, str(section.id)))
        invocation = Invocation(tenant, tool, {}, owner, session_id, turn_id, key)
        async with slots:
            attempt = await _ask(dispatcher, invocation, seconds)
        if attempt.status == "ok":
            contents[section.id] = _cut(attempt.text)
        else:
            failures[section.id] = LeftOut(section.name, attempt.status, attempt.http_status)

    try:
        async with db.tenant(tenant.id) as tx:
            contents |= await _cached(tx, sections, owner)
        missing = [section for section in sections if section.id not in contents]
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*map(fetch, missing))
        if fresh := {s.id: contents[s.id] for s in missing if s.id in contents and s.ttl_seconds}:
            async with db.tenant(tenant.id) as tx:
                await _cache(tx, fresh, owner, turn_id)
    except Exception:
        log.exception("Context could not be assembled in full")
    if left_out := [failures.get(s.id, LeftOut(s.name)) for s in sections if s.id not in contents]:
        log.warning("Context sections left out: %s", ", ".join(each.name for each in left_out))
    return Snapshot({s.name: contents[s.id] for s in sections if contents.get(s.id)}, left_out)


async def sweep(tx: Tx) -> None:
    """Forgets what has expired."""
    await tx.execute("""
        delete from context_cache where ctid = any(array(
            select ctid from context_cache where expires_at <= now() for update skip locked
        ))
    """)


async def _ask(dispatcher: Dispatcher, invocation: Invocation, seconds: float) -> Attempt:
    for pause in PAUSES:
        await asyncio.sleep(pause)
        attempt = await dispatcher.send(invocation, seconds)
        if not attempt.is_worth_retrying:
            break
    return attempt


def _cut(content: str) -> str:
    if len(content) > MAX_SECTION_CHARACTERS:
        return content[:MAX_SECTION_CHARACTERS] + " [The rest was cut.]"
    return content


async def _cached(tx: Tx, sections: Sequence[Section], owner: Owner) -> dict[UUID, str]:
    records = await tx.records(
        "select section_id, content from context_cache"
        " where section_id = any($1) and owner_kind = $2 and owner_id = $3 and expires_at > now()",
        [section.id for section in sections],
        owner.kind,
        owner.id,
    )
    return {record["section_id"]: record["content"] for record in records}


async def _cache(tx: Tx, contents: dict[UUID, str], owner: Owner, turn_id: UUID) -> None:
    """Keeps nothing if, while the host answered, the section was replaced or the owner erased."""
    await tx.execute(
        """
        insert into context_cache (section_id, owner_kind, owner_id, tenant_id, content, expires_at)
        select s.id, $3, $4, s.tenant_id, content, now() + make_interval(secs => s.ttl_seconds)
        from unnest($1::uuid[], $2::text[]) fetched (id, content)
        join context_sections s using (id) join turns on turns.id = $5
        order by s.position for key share of s, turns
        on conflict (section_id, owner_kind, owner_id)
        do update set content = excluded.content, expires_at = excluded.expires_at
        """,
        list(contents),
        list(contents.values()),
        owner.kind,
        owner.id,
        turn_id,
    )
