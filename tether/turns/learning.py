"""Picks up the preferences in a message. It is best effort: a failure never costs the answer."""

import logging

from tether.memory import model_extractor, preference_patterns, preferences
from tether.memory.preference_patterns import Found
from tether.services import Services
from tether.spend.metered import Metered
from tether.turns.work import Work

MODEL_SECONDS = 3

log = logging.getLogger(__name__)


async def learn(services: Services, work: Work, prompt: str, *, used_model: bool) -> None:
    if work.turn.evaluation and work.owner.kind != "visitor":
        return  # It would outlast the rehearsal.
    settings = services.settings
    try:
        found = preference_patterns.extract(prompt)
        if used_model and settings.llm_preference_extraction_enabled:
            found = await _by_model(services, work, prompt) + found  # The patterns are surer.
        if found:
            async with services.db.tenant(work.tenant.id) as tx:
                # Erasure deletes the turn, so nothing is remembered of someone just erased.
                if await tx.value("select true from turns where id = $1 for share", work.turn.id):
                    threshold = settings.preference_store_threshold
                    await preferences.remember(tx, work.owner, found, threshold=threshold)
    except Exception:
        log.exception("Preferences were not stored")


async def _by_model(services: Services, work: Work, prompt: str) -> list[Found]:
    metered = Metered(services, work.tenant, "preferences", work.turn.id)
    try:
        return await model_extractor.extract(metered, prompt, timeout=MODEL_SECONDS)
    except Exception:
        log.exception("The model extracted no preferences")
        return []
