"""The steps from an upload to a served document: cut, embed, publish. Each may be run again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import timedelta
from uuid import UUID

from models.contracts.knowledge import Due
from models.tables.knowledge import Document
from tether.knowledge import (
    cutting,
    documents,
    library,
    originals,
    pages,
    postings,
    questions,
    vectors,
)
from tether.knowledge.vectors import Vector
from tether.plumbing.db import Database, Tx
from tether.plumbing.settings import MB
from tether.spend.metered import Metered, Payer
from tether.tenancy import tenants

DUE_AT_ONCE = 20
STALL_MINUTES = 15
EMBEDDING_SECONDS = 60
CHUNKS_PER_REQUEST = 32  # The most that some self-hosted servers take.
CHUNKS_PER_STEP = 512
EMBEDDING_PAUSE = timedelta(minutes=5)

_TO_EMBED = """(
    $1::text is not null and embedding_model is distinct from $1 and embed_after <= now()
    and (status = 'indexing' or serving_version is not null)
)"""
_STILL_DUE = "id = $1 and version = $2 and tenant_id = current_tenant()"
_UPLOAD = f"from uploads where document_id = (select id from documents where {_STILL_DUE})"


async def tenants_due(tx: Tx, model: str | None) -> list[UUID]:
    query = f"select distinct tenant_id from documents where status = 'indexing' or {_TO_EMBED}"
    return [row["tenant_id"] for row in await tx.records(query, model)]


async def due(tx: Tx, model: str | None) -> list[Due]:
    """New versions come before documents that only lack the current model's vectors."""
    rows = await tx.records(
        f"""
        select tenant_id, id as document_id, version,
            (select content is not null from uploads where document_id = d.id) as to_cut,
            {_TO_EMBED} as to_embed, status = 'indexing' as to_publish
        from documents d where tenant_id = current_tenant() and (status = 'indexing' or {_TO_EMBED})
        order by to_publish desc, updated_at limit {DUE_AT_ONCE}
        """,
        model,
    )
    return [Due(**row) for row in rows]


async def cut(db: Database, due: Due) -> bool:
    """Stores the version's chunks, not yet served. False if it failed, or is no longer wanted."""
    async with db.tenant(due.tenant_id) as tx:
        uploads = await tx.records(
            f"select title, filename, content_type, length(content) as size {_UPLOAD}",
            due.document_id,
            due.version,
        )
    if not uploads or uploads[0]["size"] is None:
        return bool(uploads)
    *label, size = uploads[0]
    position = 0
    try:
        async with (
            asyncio.timeout(STALL_MINUTES * 60) as limit,
            aclosing(cutting.cut(cutting.Label(*label), size, _parts(db, due, size))) as batches,
        ):
            async for batch in batches:
                if batch.failure:
                    await fail(db, due, batch.failure)
                    return False
                if not await _store(db, due, position, batch):
                    return False
                position += len(batch.pieces)
                limit.reschedule(asyncio.get_running_loop().time() + STALL_MINUTES * 60)
    except _UploadGone:
        return await cut(db, due)
    except TimeoutError:
        if not limit.expired():
            raise
        await fail(db, due, f"Reading it took over {STALL_MINUTES} minutes. Split it in parts.")
        return False
    async with db.tenant(due.tenant_id) as tx:
        if wanted := await _hold(tx, due):
            await tx.execute(
                "update uploads set content = null, found_title = $2,"
                " warnings = warnings || array(select w from unnest($3::text[]) w"
                " where w <> all(warnings)) where document_id = $1",
                due.document_id,
                batch.title,
                batch.warnings,
            )
    return wanted is not None


class _UploadGone(Exception):
    """Another attempt has finished cutting it, or it has been replaced."""


async def _parts(db: Database, due: Due, size: int) -> AsyncIterator[bytes]:
    """The upload a megabyte at a time, so that the worker never holds it whole."""
    for start in range(1, size + 1, MB):
        async with db.tenant(due.tenant_id) as tx:
            part = await tx.value(
                f"select substring(content from $3::int for {MB}) {_UPLOAD}",
                due.document_id,
                due.version,
                start,
            )
        if part is None:
            raise _UploadGone
        yield part


async def _store(db: Database, due: Due, position: int, batch: cutting.Batch) -> bool:
    async with db.tenant(due.tenant_id) as tx:
        if document := await _hold(tx, due):
            await tx.execute_many(
                """
                insert into chunks
                    (id, tenant_id, document_id, version, position, audience, text, terms)
                values (gen_random_uuid(), current_tenant(), $1, $2, $3, $4, $5, $6)
                on conflict do nothing
                """,
                [
                    (document.id, due.version, at, library.bits(document.audience), text, terms)
                    for at, (text, terms) in enumerate(batch.pieces, position)
                ],
            )
    return document is not None


async def embed(db: Database, metered: Metered, model: str | None, due: Due) -> bool:
    """Gives some more chunks their vectors. True once none is left to be given one now."""
    async with db.tenant(due.tenant_id) as tx:
        wanted = f"select {_TO_EMBED} from documents where id = $2"
        if not model or not await tx.value(wanted, model, due.document_id):
            return True
        chunks = await tx.records(
            f"""
            select c.id, c.text, case when c.number is null then u.found_title else d.title end
            from (select * from documents where {_STILL_DUE}) d
                join uploads u on u.document_id = d.id
                join chunks c on c.document_id = d.id and c.version =
                    case d.status when 'indexing' then d.version else d.serving_version end
            where (select model from embeddings where chunk_id = c.id) is distinct from $3
            order by c.position limit {CHUNKS_PER_STEP}
            """,
            due.document_id,
            due.version,
            model,
        )
        if not chunks:
            await _mark_embedded(tx, due, model)
            return True
        payer = Payer(await tenants.current(tx), "embedding")
    for start in range(0, len(chunks), CHUNKS_PER_REQUEST):
        batch = chunks[start : start + CHUNKS_PER_REQUEST]
        texts = [f"{title}\n{text}" for _, text, title in batch]
        found = await metered.embed(payer, model, texts, timeout=EMBEDDING_SECONDS)
        fitted = [Vector.of(model, values) for values in found]
        async with db.tenant(due.tenant_id) as tx:
            await vectors.store(tx, [chunk["id"] for chunk in batch], fitted)
            if whole := start + len(batch) == len(chunks) < CHUNKS_PER_STEP:
                await _mark_embedded(tx, due, model)
    return whole


async def _mark_embedded(tx: Tx, due: Due, model: str) -> None:
    await tx.execute(
        f"update documents set embedding_model = $3 where {_STILL_DUE}",
        due.document_id,
        due.version,
        model,
    )


async def postpone_embedding(tx: Tx, document_id: UUID | None) -> None:
    """Of one document, or of all the tenant's. Meanwhile they are found by their words."""
    await tx.execute(
        """
        update documents set embed_after = now() + $2 where id in (
            select id from documents where tenant_id = current_tenant() and id = coalesce($1, id)
            for no key update skip locked
        )
        """,
        document_id,
        EMBEDDING_PAUSE,
    )


async def publish(db: Database, due: Due) -> None:
    """Serves the new version in place of the old, in one transaction."""
    async with db.tenant(due.tenant_id) as tx:
        first = (await library.lock(tx)).next_number
        if not (document := await _hold(tx, due)):
            return
        await documents.withdraw(tx, document)
        version = (document.id, document.version)
        await tx.execute("delete from chunks where document_id = $1 and version <> $2", *version)
        count = await tx.value(
            """
            with numbered as (
                update chunks set number = $3::bigint + position
                where document_id = $1 and version = $2 returning true
            ) select count(*) from numbered
            """,
            *version,
            first,
        )
        await postings.add(tx, range(first, first + count))
        await tx.execute(
            "update libraries set chunks = chunks + $1, next_number = next_number + $1"
            " where tenant_id = current_tenant()",
            count,
        )
        await originals.keep_only(tx, *version)
        title = await tx.value(
            "select found_title from uploads where document_id = $1", document.id
        )
        await tx.execute(
            """
            update documents d set status = 'ready', serving_version = version, chunks = $2,
                title = u.found_title, question = $3, warnings = u.warnings,
                written = u.filename is null and site is null,
                url = case when site is null then u.url else d.url end,
                starts = case when site is null then '{}' else starts end
            from uploads u where d.id = $1 and u.document_id = $1
            """,
            document.id,
            count,
            questions.key(title),
        )


async def fail(db: Database, due: Due, reason: str) -> None:
    """Drops the new version, and leaves the old one serving."""
    async with db.tenant(due.tenant_id) as tx:
        await library.lock(tx)
        if document := await _hold(tx, due):
            await tx.execute(
                """
                with unserved as (delete from chunks where document_id = $1 and number is null),
                    unread as (update uploads set content = null where document_id = $1)
                update documents set status = 'failed', reason = $2, embedding_model = null
                where id = $1
                """,
                document.id,
                reason,
            )
            await pages.give_back(tx, document.id)


async def _hold(tx: Tx, due: Due) -> Document | None:
    """The document, locked, unless this version has since been replaced, deleted or finished."""
    query = f"select * from documents where {_STILL_DUE} and status = 'indexing' for no key update"
    return await tx.first(Document, query, due.document_id, due.version)
