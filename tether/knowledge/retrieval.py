"""The passages that bear on a question: by their words, and their meaning if a model gives it."""

import asyncio
import logging
import math
from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean
from uuid import UUID

from cachetools import TTLCache
from pydantic import BaseModel

from models.tables.tenancy import Tenant
from models.tables.turns import Turn
from tether.knowledge import keywords, library, questions, terms, vectors
from tether.knowledge.keywords import Overlap, Place
from tether.knowledge.nearness import Nearness
from tether.knowledge.vectors import Vector
from tether.language.detection import detect
from tether.language.respelling import in_own_script
from tether.llm.provider import ProviderError
from tether.plumbing import traces
from tether.plumbing.db import Database, Tx
from tether.plumbing.settings import Settings
from tether.spend.ledger import OverBudget
from tether.spend.metered import Metered, Payer
from tether.tenancy.owners import OwnerKind

PASSAGES = 5
CANDIDATES = 20  # From each of the two indexes.
LOOKS = 3  # A candidate that is gone when it is fetched was just replaced, so look again.
EMBEDDED_CHARACTERS = 2_000
EMBEDDING_SECONDS = 3
SAMPLED, SAMPLED_AMONG = 128, 2_000  # The chunks that give a question's cosines their scale.
# A document's further chunks must be this much better, so that one does not fill the list.
REPEAT_DISCOUNT = 0.8

_SAMPLE = f"""
    select array(
        select left(text, 300) from (
            select id, serving_version from documents where tenant_id = {library.IN_REACH}
                and serving_version is not null and $1 = any(audience) order by id limit 30
        ) sample, lateral (
            select text from chunks where document_id = sample.id and version = serving_version
            limit 1
        ) opening
    )
"""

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
    clear: bool = False  # It holds most of the question's words.

    def for_model(self) -> dict[str, str]:
        return self.model_dump(include={"title", "url", "text"}, exclude_none=True)


@dataclass(frozen=True)
class Hit:
    passage: Passage
    overlap: Overlap
    relevant: bool  # Worth showing to the model.


@dataclass(frozen=True)
class _Candidate:
    id: UUID
    document_id: UUID
    title: str
    url: str | None
    audience: list[str]
    text: str
    terms: list[int]


async def stock(tx: Tx, owner_kind: OwnerKind) -> Stock:
    # Each `order by` holds the planner to an index, which `exists` would not.
    [row] = await tx.records(
        f"""
        select exists(
            select from libraries l where tenant_id = {library.IN_REACH} and (
                select true from documents where tenant_id = l.tenant_id
                    and serving_version is not null and $1 = any(audience)
                order by created_at limit 1
            )
        ) as has_documents, (
            select true from documents where tenant_id = current_tenant()
                and site is not null and serving_version is not null
            order by url limit 1
        ) is not null as has_pages
        """,
        owner_kind,
    )
    return Stock(**row)


async def concerns(tx: Tx, text: str, owner_kind: OwnerKind) -> bool:
    """Whether the documents bear on a message. It costs nothing: only words are compared."""
    return any(hit.overlap.is_on_topic for hit in await _rank(tx, text, owner_kind, PASSAGES))


async def by_words(tx: Tx, text: str, owner_kind: OwnerKind, limit: int) -> list[Passage]:
    """The best chunks, however weak, at no cost."""
    hits = await _rank(tx, text, owner_kind, limit)
    return [hit.passage for hit in await _answer_first(tx, text, owner_kind, hits, limit)]


async def openings(tx: Tx, owner_kind: OwnerKind, limit: int) -> list[Passage]:
    """The first chunk of each of the tenant's oldest documents."""
    rows = await tx.records(
        """
        select id as document_id, title, url, text, 0 as score from (
            select id, title, url, serving_version from documents where tenant_id = current_tenant()
                and serving_version is not null and $1 = any(audience) order by created_at limit $2
        ) oldest, lateral (
            select text from chunks where document_id = oldest.id and version = serving_version
            order by position limit 1
        ) opening
        """,
        owner_kind,
        limit,
    )
    return [Passage(**row) for row in rows]


@dataclass(frozen=True)
class Retriever:
    db: Database
    metered: Metered
    settings: Settings
    _languages: TTLCache[object, list[str]] = field(default_factory=lambda: TTLCache(1_000, 600))

    async def retrieve(
        self, tenant: Tenant, text: str, owner_kind: OwnerKind, *, turn: Turn
    ) -> list[Passage]:
        """The passages worth showing to the model, best first."""
        hits = await self.search(tenant, text, owner_kind, turn=turn, limit=PASSAGES)
        return [hit.passage for hit in hits if hit.relevant]

    @traces.retrieval
    async def search(
        self,
        tenant: Tenant,
        text: str,
        owner_kind: OwnerKind,
        *,
        turn: Turn | None = None,
        limit: int,
    ) -> list[Hit]:
        """The best chunks, however weak."""
        vector = await self._embed(Payer(tenant, "embedding", turn), text.strip())
        async with self.db.tenant(tenant.id) as tx:
            floor = self.settings.knowledge_min_similarity
            hits = await _rank(tx, text, owner_kind, limit, vector, floor)
            return await _answer_first(tx, text, owner_kind, hits, limit)

    async def languages(self, tenant: Tenant, owner_kind: OwnerKind) -> list[str]:
        """Those of a sample of the documents, commonest first."""
        async with self.db.tenant(tenant.id) as tx:
            key = tenant.id, owner_kind, frozenset((await library.sizes(tx)).items())
            if (found := self._languages.get(key)) is None:
                texts = await tx.value(_SAMPLE, owner_kind)
                counts = Counter(filter(None, map(detect, texts)))
                found = self._languages[key] = [language for language, _ in counts.most_common()]
        return found

    async def _embed(self, payer: Payer, text: str) -> Vector | None:
        if not ((model := self.settings.embedding_model) and text):
            return None
        # Models have seen little Georgian or Russian in Latin letters.
        sent = await asyncio.to_thread(in_own_script, text[:EMBEDDED_CHARACTERS])
        try:
            [values] = await self.metered.embed(payer, model, [sent], timeout=EMBEDDING_SECONDS)
        except (ProviderError, OverBudget) as error:
            log.warning("Searching by keywords alone: %r", error)
            return None
        return Vector.of(model, values)


async def _answer_first(
    tx: Tx, text: str, owner_kind: OwnerKind, hits: list[Hit], limit: int
) -> list[Hit]:
    """A written answer leads for its own question, whatever the ranking makes of its words."""
    if not (answer := await questions.asked_in(tx, text, owner_kind)):
        return hits
    score = max([1, *(hit.passage.score for hit in hits)])
    source = answer.source | {"score": score, "clear": True}
    own = [Hit(Passage(**source, text=chunk), Overlap(1, 1), True) for chunk in answer.chunks]
    shown = {(answer.document_id, chunk) for chunk in answer.chunks}
    return [*own, *(h for h in hits if (h.passage.document_id, h.passage.text) not in shown)][
        :limit
    ]


async def _rank(
    tx: Tx,
    text: str,
    owner_kind: OwnerKind,
    limit: int,
    vector: Vector | None = None,
    min_similarity: float | None = None,
) -> list[Hit]:
    question = terms.of_question(text)
    ranking, chunks = await _candidates(tx, question, vector, owner_kind, max(CANDIDATES, limit))
    overlaps = {chunk.id: ranking.overlap(chunk.terms) for chunk in chunks}
    scores = {chunk_id: overlap.score for chunk_id, overlap in overlaps.items()}
    near: set[UUID] = set()
    if vector:
        scores, near = await _with_meaning(tx, scores, vector, owner_kind, min_similarity)

    seen: set[UUID] = set()
    hits = []
    for chunk in sorted(chunks, key=lambda chunk: -scores[chunk.id]):
        overlap, score = overlaps[chunk.id], scores[chunk.id]
        if chunk.document_id in seen:
            score = min(score, score * REPEAT_DISCOUNT)
        seen.add(chunk.document_id)
        passage = Passage(
            document_id=chunk.document_id,
            title=chunk.title,
            url=chunk.url,
            text=chunk.text,
            score=round(score, 4),
            clear=overlap.answers(question),
        )
        hits.append(Hit(passage, overlap, chunk.id in near or overlap.is_worth_showing))
    return sorted(hits, key=lambda hit: -hit.passage.score)[:limit]


async def _with_meaning(
    tx: Tx,
    scores: dict[UUID, float],
    vector: Vector,
    owner_kind: OwnerKind,
    min_similarity: float | None,
) -> tuple[dict[UUID, float], set[UUID]]:
    """The candidates' scores with what their cosines add, and those that are near in meaning."""
    readable = await _readable(tx, owner_kind)
    sampled = readable[:: math.ceil(len(readable) / SAMPLED) or 1]
    found = await vectors.similarities(tx, [*scores, *sampled], vector)
    if not (cosines := {each: found[each] for each in scores if each in found}):
        return scores, set()
    nearness = Nearness.of(
        [found[each] for each in sampled if each in found] or [*cosines.values()],
        [(scores[each], cosine) for each, cosine in cosines.items()],
        len(readable),
    )
    near = {
        each
        for each, cosine in cosines.items()
        if (nearness.is_near(cosine) if min_similarity is None else cosine >= min_similarity)
    }
    # A chunk that awaits its vector is taken to be as near as the average of its rivals.
    average = fmean(cosines.values())
    bonuses = {each: nearness.bonus(cosines.get(each, average)) for each in scores}
    return {each: score + bonuses[each] for each, score in scores.items()}, near


async def _readable(tx: Tx, owner_kind: OwnerKind) -> list[UUID]:
    ids: list[UUID] = await tx.value(
        f"""
        select array(
            select id from chunks where tenant_id = {library.IN_REACH} and number is not null
                and audience & $1 > 0 order by tenant_id desc, number desc limit {SAMPLED_AMONG}
        )
        """,
        library.bits([owner_kind]),
    )
    return ids


async def _candidates(
    tx: Tx, question: terms.Question, vector: Vector | None, owner_kind: OwnerKind, limit: int
) -> tuple[keywords.Ranking, list[_Candidate]]:
    audience = library.bits([owner_kind])
    for _ in range(LOOKS):
        sizes = await library.sizes(tx)
        ranking = await keywords.rank(tx, question, audience, sum(sizes.values()))
        places = ranking.best(limit)
        if vector:
            for tenant_id, size in sizes.items():
                numbers = await vectors.nearest(tx, tenant_id, size, vector, audience, limit)
                places += [(tenant_id, n) for n in numbers if (tenant_id, n) not in places]
        chunks = await _chunks(tx, places)
        if len(chunks) == len(places):
            break
    # The document's own audience counts too: narrowing it does not wait for the new version.
    return ranking, [chunk for chunk in chunks if owner_kind in chunk.audience]


async def _chunks(tx: Tx, places: list[Place]) -> list[_Candidate]:
    # Each `limit` fixes the order of the joins, which goes wrong on a fresh upload's statistics.
    rows = await tx.records(
        """
        select chunk.*, document.* from unnest($1::uuid[], $2::bigint[]) place (tenant_id, number),
        lateral (
            select id, document_id, text, terms from chunks
            where tenant_id = place.tenant_id and number = place.number limit 1
        ) chunk,
        lateral (select title, url, audience from documents where id = document_id limit 1) document
        """,
        [tenant_id for tenant_id, _ in places],
        [number for _, number in places],
    )
    return [_Candidate(**row) for row in rows]
