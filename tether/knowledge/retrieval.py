"""The passages that bear on a question: by cosine with a bonus for words, or by words alone."""

import logging
from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from pydantic import BaseModel

from models.tables.tenancy import Tenant
from tether.db import Tx
from tether.knowledge import keywords, library, postings, terms, vectors
from tether.knowledge.keywords import Overlap, Place
from tether.knowledge.vectors import Vector
from tether.llm.provider import ProviderError
from tether.services import Services
from tether.spend.ledger import OverBudget
from tether.spend.metered import Metered
from tether.tenancy.owners import OwnerKind

CANDIDATES = 30  # From each of the two indexes.
EMBEDDED_CHARACTERS = 2_000
EMBEDDING_SECONDS = 3
WORDS_BONUS = 1.0
# A document's further chunks must be this much better, so that one does not fill the list.
REPEAT_DISCOUNT = 0.9

# Shares of the question that a chunk must cover.
WORTH_SHOWING = 0.15
CONCERNING = 0.4
CLEAR = 0.6

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stock:
    has_documents: bool
    has_pages: bool


class Passage(BaseModel, frozen=True):
    document_id: UUID
    title: str
    url: str | None
    text: str
    score: float
    clear: bool  # Safe to quote as the answer, with no model.


@dataclass(frozen=True)
class Hit:
    passage: Passage
    overlap: Overlap
    relevant: bool  # Worth showing to the model.


async def stock(tx: Tx, owner_kind: OwnerKind) -> Stock:
    [row] = await tx.records(
        f"""
        select exists(
            select from documents where tenant_id = {library.IN_REACH}
                and serving_version is not null and $1 = any(audience)
        ) as has_documents, exists(
            select from documents where tenant_id = current_tenant()
                and site is not null and serving_version is not null
        ) as has_pages
        """,
        owner_kind,
    )
    return Stock(**row)


async def concerns(tx: Tx, text: str, owner_kind: OwnerKind) -> bool:
    """Whether the documents bear on a message. It costs nothing: only words are compared."""
    return any(hit.overlap.coverage >= CONCERNING for hit in await _rank(tx, text, owner_kind, 5))


async def retrieve(
    services: Services,
    tenant: Tenant,
    text: str,
    owner_kind: OwnerKind,
    *,
    turn_id: UUID | None = None,
    limit: int = 5,
) -> list[Passage]:
    """The passages worth showing to the model, best first."""
    hits = await search(services, tenant, text, owner_kind, turn_id=turn_id, limit=limit)
    return [hit.passage for hit in hits if hit.relevant]


async def search(
    services: Services,
    tenant: Tenant,
    text: str,
    owner_kind: OwnerKind,
    *,
    turn_id: UUID | None = None,
    limit: int,
) -> list[Hit]:
    """The best chunks, however weak."""
    vector = None
    if (model := services.settings.embedding_model) and text.strip():
        metered = Metered(services, tenant, "embedding", turn_id)
        try:
            sent = [text.strip()[:EMBEDDED_CHARACTERS]]
            [values] = await metered.embed(model, sent, timeout=EMBEDDING_SECONDS)
            vector = Vector.of(model, values)
        except (ProviderError, OverBudget) as error:
            log.warning("Searching by keywords alone: %r", error)
    async with services.db.tenant(tenant.id) as tx:
        floor = services.settings.knowledge_min_similarity
        return await _rank(tx, text, owner_kind, limit, vector, floor)


async def _rank(
    tx: Tx,
    text: str,
    owner_kind: OwnerKind,
    limit: int,
    vector: Vector | None = None,
    min_similarity: float = 1,
) -> list[Hit]:
    if not (sizes := await library.sizes(tx)):
        return []
    audience, wanted = library.bits([owner_kind]), max(CANDIDATES, limit)
    question = terms.of_question(text)
    matches = await postings.find(tx, keywords.terms_of(question), audience)
    ranking = keywords.Ranking(question, matches, sum(sizes.values()))
    places = ranking.best(wanted)
    if vector:
        for tenant_id, size in sizes.items():
            numbers = await vectors.nearest(tx, tenant_id, size, vector, audience, wanted)
            places += [(tenant_id, number) for number in numbers]
    chunks = await _chunks(tx, list(dict.fromkeys(places)), owner_kind)
    cosines = await vectors.similarities(tx, [c.id for c in chunks], vector) if vector else {}

    # A chunk that awaits its vector is taken to be as near as the average of its rivals.
    usual = sum(cosines.values()) / len(cosines) if cosines else 0
    hits = []
    for chunk in chunks:
        overlap = ranking.overlap(chunk.terms)
        passage = Passage(
            document_id=chunk.document_id,
            title=chunk.title,
            url=chunk.url,
            text=chunk.text,
            score=cosines.get(chunk.id, usual) + WORDS_BONUS * overlap.score,
            clear=overlap.coverage >= CLEAR,
        )
        near = cosines.get(chunk.id, -1) >= min_similarity
        hits.append(Hit(passage, overlap, near or overlap.coverage >= WORTH_SHOWING))
    return _varied(hits)[:limit]


class _Candidate(BaseModel):
    id: UUID
    document_id: UUID
    title: str
    url: str | None
    text: str
    terms: list[int]


async def _chunks(tx: Tx, places: list[Place], owner_kind: OwnerKind) -> list[_Candidate]:
    # The document's own audience counts too: narrowing it does not wait for the new version.
    rows = await tx.records(
        """
        select found.* from unnest($1::uuid[], $2::bigint[]) place (tenant_id, number), lateral (
            select c.id, c.document_id, d.title, d.url, c.text, c.terms
            from chunks c join documents d on d.id = c.document_id and d.tenant_id = c.tenant_id
            where c.tenant_id = place.tenant_id and c.number = place.number
                and $3 = any(d.audience) limit 1
        ) found
        """,
        [tenant_id for tenant_id, _ in places],
        [number for _, number in places],
        owner_kind,
    )
    return [_Candidate.model_construct(**row) for row in rows]


def _varied(hits: list[Hit]) -> list[Hit]:
    seen: Counter[UUID] = Counter()
    varied = []
    for hit in sorted(hits, key=lambda hit: -hit.passage.score):
        score = hit.passage.score - abs(hit.passage.score) * (
            1 - REPEAT_DISCOUNT ** seen[hit.passage.document_id]
        )
        seen[hit.passage.document_id] += 1
        passage = hit.passage.model_copy(update={"score": round(score, 4)})
        varied.append(Hit(passage, hit.overlap, hit.relevant))
    return sorted(varied, key=lambda hit: -hit.passage.score)
