"""Chunks' vectors, each marked with its model so that two models' are never compared."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
import orjson

from models.tables.knowledge import VECTOR_SIZES
from tether.plumbing.db import Tx

# Up to here, comparing every vector is as quick as HNSW, which must wade through other tenants'.
EXACT_CHUNKS = 2_000


@dataclass(frozen=True)
class Vector:
    model: str
    size: int
    written: str

    @classmethod
    def of(cls, model: str, values: list[float]) -> "Vector":
        """Fitted to the next indexed size, and scaled into the range of half-precision floats."""
        kept = np.array(values[: VECTOR_SIZES[-1]], np.float32)
        size = next(size for size in VECTOR_SIZES if size >= len(kept))
        fitted = np.pad(kept / (abs(kept).max() or 1), (0, size - len(kept)))
        return cls(model, size, orjson.dumps(fitted, option=orjson.OPT_SERIALIZE_NUMPY).decode())


async def store(tx: Tx, chunk_ids: list[UUID], vectors: list[Vector]) -> None:
    """Passes over chunks that were deleted while the provider worked."""
    await tx.execute(
        """
        insert into embeddings (chunk_id, tenant_id, model, size, vector)
        select c.id, c.tenant_id, $1, $2, sent.vector::halfvec
        from unnest($3::uuid[], $4::text[]) sent (id, vector)
            join chunks c on c.id = sent.id and c.tenant_id = current_tenant()
        on conflict (chunk_id, tenant_id) do update
        set model = excluded.model, size = excluded.size, vector = excluded.vector
        """,
        vectors[0].model,
        vectors[0].size,
        chunk_ids,
        [vector.written for vector in vectors],
    )


async def nearest(
    tx: Tx, tenant_id: UUID, library_size: int, vector: Vector, audience: int, limit: int
) -> list[int]:
    """The numbers of the nearest chunks that one library serves to an audience."""
    size, args = vector.size, (tenant_id, vector.model, vector.written, audience, limit)
    served = f"""
        select (
            select number from chunks c
            where c.id = e.chunk_id and c.tenant_id = e.tenant_id and c.audience & $4 > 0
        ) as number, vector::halfvec({size}) <=> (select $3::text::halfvec({size})) as distance
        from embeddings e where tenant_id = $1 and model = $2 and size = {size}
    """
    query = "select number from ({}) e where number is not null order by distance limit $5"
    if library_size > EXACT_CHUNKS:
        await tx.execute(
            "set local hnsw.iterative_scan = relaxed_order; set local enable_sort = off"
        )
        rows = await tx.records(query.format(served), *args)
        await tx.execute("set local enable_sort = on")
        # The scan gives up after 20,000 vectors, which may all have been other tenants'.
        if len(rows) == limit:
            return [row["number"] for row in rows]
    # `offset 0` keeps the ordering from reaching the HNSW index.
    return [row["number"] for row in await tx.records(query.format(f"{served} offset 0"), *args)]


async def similarities(tx: Tx, chunk_ids: list[UUID], vector: Vector) -> dict[UUID, float]:
    """Cosines, for those of the chunks that have a vector of this model."""
    rows = await tx.records(
        """
        select chunk_id, nullif(1 - (vector <=> (select $4::text::halfvec)), 'NaN') as cosine
        from embeddings where chunk_id = any($1) and model = $2 and size = $3
        """,
        chunk_ids,
        vector.model,
        vector.size,
        vector.written,
    )
    return {row["chunk_id"]: row["cosine"] or 0 for row in rows}  # A zero vector has no cosine.
