"""Documents: a tenant's own under /v1/knowledge, and everyone's under /v1/admin/knowledge."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from activities import indexing
from api.auth import Admin, MayManage
from api.context import Paged, Shared, Temporal
from api.uploads import SUBMISSION_BODY, Sent
from api.versions import IfVersion
from models.tables.knowledge import Document
from models.tables.tenancy import Tenant
from tether.knowledge import documents, library, originals, retrieval
from tether.plumbing.shape import Shape
from tether.tenancy import audit, tenants
from tether.tenancy.owners import OwnerKind

Status = Literal["indexing", "ready", "failed"]


class DocumentView(BaseModel):
    id: UUID
    status: Status
    reason: str | None
    title: str
    url: str | None
    audience: list[OwnerKind]
    site: str | None
    written: bool
    version: int
    serving_version: int | None
    chunks: int
    warnings: list[str]
    embedding_model: str | None
    created_at: datetime
    updated_at: datetime


class TextView(BaseModel):
    """The version that is being served, as Tether read it and may quote it."""

    version: int | None
    warnings: list[str]
    chunks: list[str]
    next_cursor: str | None


class Search(Shape):
    query: str = Field(min_length=1, max_length=16_000)
    limit: int = Field(default=5, ge=1, le=50)
    audience: OwnerKind = "staff"


class Result(retrieval.Passage, frozen=True):
    relevant: bool


class Results(BaseModel):
    results: list[Result]


@dataclass(frozen=True)
class Keeper:
    """Whose library a request is about, and who is asking."""

    tenant: Tenant
    actor: str


async def _business(caller: MayManage) -> Keeper:
    return Keeper(caller.tenant, caller.actor)


async def _admin(services: Shared, _: None = Admin) -> Keeper:
    async with services.db.tenant(library.GLOBAL) as tx:
        await library.open_global(tx)
        return Keeper(await tenants.current(tx), "admin")


def _view(document: Document) -> DocumentView:
    return DocumentView(**vars(document) | {"reason": documents.why_failed(document)})


def _routes(prefix: str, who: Callable[..., Awaitable[Keeper]]) -> APIRouter:
    router = APIRouter(prefix=prefix, tags=["knowledge"])
    allowed = Depends(who)

    @router.post("", status_code=202, openapi_extra=SUBMISSION_BODY)
    async def add_document(
        keeper: Annotated[Keeper, allowed], submission: Sent, services: Shared, temporal: Temporal
    ) -> DocumentView:
        async with services.db.tenant(keeper.tenant.id) as tx:
            document = await documents.add(tx, submission)
            await audit.record(tx, keeper.actor, "document.added", document.id)
        await indexing.wake(temporal, services.settings, keeper.tenant.id)
        return _view(document)

    @router.get("")
    async def list_documents(
        keeper: Annotated[Keeper, allowed],
        services: Shared,
        page: Paged,
        status: Annotated[Status | None, Query()] = None,
    ) -> dict[str, object]:
        async with services.db.tenant(keeper.tenant.id) as tx:
            rows, cursor = await documents.listed(tx, page, status)
        return {"documents": [_view(row) for row in rows], "next_cursor": cursor}

    @router.post("/search")
    async def search_documents(
        keeper: Annotated[Keeper, allowed], search: Search, services: Shared
    ) -> Results:
        hits = await services.retriever.search(
            keeper.tenant, search.query, search.audience, limit=search.limit
        )
        return Results(results=[Result(**vars(hit.passage), relevant=hit.relevant) for hit in hits])

    @router.get("/{document_id}")
    async def read_document(
        keeper: Annotated[Keeper, allowed], document_id: UUID, services: Shared
    ) -> DocumentView:
        async with services.db.tenant(keeper.tenant.id) as tx:
            return _view(await documents.get(tx, document_id))

    @router.get("/{document_id}/text")
    async def read_document_text(
        keeper: Annotated[Keeper, allowed], document_id: UUID, services: Shared, page: Paged
    ) -> TextView:
        async with services.db.tenant(keeper.tenant.id) as tx:
            document = await documents.get(tx, document_id)
            chunks, cursor = await documents.chunks(tx, document, page)
        return TextView(
            version=document.serving_version,
            warnings=document.warnings,
            chunks=chunks,
            next_cursor=cursor,
        )

    @router.get("/{document_id}/original")
    async def read_written_answer(
        keeper: Annotated[Keeper, allowed], document_id: UUID, services: Shared
    ) -> originals.Written:
        async with services.db.tenant(keeper.tenant.id) as tx:
            return await originals.of(tx, await documents.hold(tx, document_id))

    @router.put("/{document_id}", status_code=202, openapi_extra=SUBMISSION_BODY)
    async def replace_document(
        keeper: Annotated[Keeper, allowed],
        document_id: UUID,
        submission: Sent,
        services: Shared,
        temporal: Temporal,
        if_version: IfVersion = None,
    ) -> DocumentView:
        async with services.db.tenant(keeper.tenant.id) as tx:
            document = await documents.replace(tx, document_id, submission, if_version)
            await audit.record(tx, keeper.actor, "document.replaced", document_id)
        await indexing.wake(temporal, services.settings, keeper.tenant.id)
        return _view(document)

    @router.delete("/{document_id}", status_code=204)
    async def delete_document(
        keeper: Annotated[Keeper, allowed],
        document_id: UUID,
        services: Shared,
        if_version: IfVersion = None,
    ) -> None:
        async with services.db.tenant(keeper.tenant.id) as tx:
            await audit.record(tx, keeper.actor, "document.deleted", document_id)
            await documents.delete(tx, document_id, if_version)

    return router


router = APIRouter()
router.include_router(_routes("/v1/knowledge", _business))
router.include_router(_routes("/v1/admin/knowledge", _admin))
