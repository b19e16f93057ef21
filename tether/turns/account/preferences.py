"""Picks up the preferences in a message. It is best effort: a failure never costs the answer."""

import logging

from models.contracts.turn import TurnRef
from tether.attachments.words import said_in
from tether.conversations import messages, store
from tether.memory import model_extractor, preference_patterns, preferences
from tether.memory.preference_patterns import Found
from tether.plumbing.db import Database
from tether.plumbing.settings import Settings
from tether.spend.metered import Metered, Payer
from tether.tenancy import tenants
from tether.tenancy.owners import Owner
from tether.turns import store as turns

log = logging.getLogger(__name__)


async def by_patterns(
    db: Database, settings: Settings, ref: TurnRef, owner: Owner, prompt: str
) -> None:
    try:
        await _remember(db, settings, ref, owner, preference_patterns.extract(prompt))
    except Exception:
        log.exception("Preferences were not stored")


async def by_model(
    db: Database, metered: Metered, settings: Settings, ref: TurnRef, timeout: float
) -> None:
    """Adds what the patterns missed. The turn may have been answered meanwhile."""
    try:
        async with db.tenant(ref.tenant_id) as tx:
            turn = await turns.get(tx, ref.turn_id)
            payer = Payer(await tenants.current(tx), "preferences", turn)
            conversation = await store.get(tx, turn.conversation_id)
            said = await messages.of_turn(tx, conversation.id, ref.turn_id)
        prompt = "\n".join(said_in(message) for message in said if message.role == "user")
        found = await model_extractor.extract(metered, payer, prompt, timeout=timeout)
        known = {each.key for each in preference_patterns.extract(prompt)}
        new = [each for each in found if each.key not in known]
        await _remember(db, settings, ref, store.owner_of(conversation), new)
    except Exception:
        log.exception("The model extracted no preferences")


async def _remember(
    db: Database, settings: Settings, ref: TurnRef, owner: Owner, found: list[Found]
) -> None:
    if not found:
        return
    async with db.tenant(ref.tenant_id) as tx:
        # Erasure deletes the turn, so nothing is remembered of someone just erased.
        if await tx.value("select true from turns where id = $1 for share", ref.turn_id):
            threshold = settings.preference_store_threshold
            await preferences.remember(tx, owner, found, threshold=threshold)
