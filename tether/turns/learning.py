"""Picks up the preferences in a message. It is best effort: a failure never costs the answer."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tether.memory import model_extractor, preference_patterns, preferences
from tether.memory.preference_patterns import Found
from tether.services import Services
from tether.spend.metered import Metered
from tether.turns.work import Work

MODEL_SECONDS = 15
# The answer waits this long for the model, so that a quick one has learnt before the next message.
GRACE_SECONDS = 0.5

log = logging.getLogger(__name__)


@asynccontextmanager
async def learning(
    services: Services, work: Work, prompt: str, *, used_model: bool
) -> AsyncIterator[None]:
    """Around the commit of the answer."""
    if work.turn.evaluation and work.owner.kind != "visitor":
        yield  # What it learnt would outlast the rehearsal.
        return
    sure = await _by_patterns(services, work, prompt)
    if not (used_model and services.settings.llm_preference_extraction_enabled):
        yield
        return
    asking = asyncio.create_task(_by_model(services, work, prompt, {each.key for each in sure}))
    try:
        await asyncio.wait([asking], timeout=GRACE_SECONDS)
        yield
    finally:
        await asking


async def _by_patterns(services: Services, work: Work, prompt: str) -> list[Found]:
    try:
        found = preference_patterns.extract(prompt)
        await _remember(services, work, found)
    except Exception:
        log.exception("Preferences were not stored")
        return []
    return found


async def _by_model(services: Services, work: Work, prompt: str, known: set[str]) -> None:
    metered = Metered(services, work.tenant, "preferences", work.turn.id)
    try:
        found = await model_extractor.extract(metered, prompt, timeout=MODEL_SECONDS)
        await _remember(services, work, [each for each in found if each.key not in known])
    except Exception:
        log.exception("The model extracted no preferences")


async def _remember(services: Services, work: Work, found: list[Found]) -> None:
    if not found:
        return
    async with services.db.tenant(work.tenant.id) as tx:
        # Erasure deletes the turn, so nothing is remembered of someone just erased.
        if await tx.value("select true from turns where id = $1 for share", work.turn.id):
            threshold = services.settings.preference_store_threshold
            await preferences.remember(tx, work.owner, found, threshold=threshold)
