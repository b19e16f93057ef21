"""The worker's copy of each turn that it is running, which spares every step a query.

Postgres stays the truth. Steps write through to it, and a copy is given up for good as soon as a
step fails, or a write finds that the turn, its conversation or its tenant has changed.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from uuid import UUID, uuid4

from cachetools import TTLCache

from models.contracts.turn import Step
from tether.services import Services
from tether.turns.work import Work, load

# A copy that expires early costs only queries. One whose turn moved away must not linger.
_copies: TTLCache[UUID | None, Work] = TTLCache(maxsize=1_000, ttl=60)


def keep(work: Work) -> UUID:
    _copies[handle := uuid4()] = work
    return handle


def forget(step: Step) -> None:
    _copies.pop(step.handle, None)


@asynccontextmanager
async def working(
    services: Services, step: Step, keys: Sequence[str] | None = None
) -> AsyncIterator[Work]:
    """The copy if it is good, and otherwise what `load` gives."""
    work = _copies.get(step.handle)
    try:
        yield work if work and not work.is_stale else await load(services, step, keys)
    except BaseException:
        forget(step)
        raise
