"""A conversation's messages are answered in order, and a burst of them as one."""

import asyncio
from contextlib import aclosing
from datetime import timedelta

from models.tables.base import now
from models.tables.turns import Turn
from tether import changes, metrics
from tether.conversations import store
from tether.db import Tx
from tether.services import Services
from tether.settings import Settings
from tether.turns.work import Closed

# Short, so that a long queue waits in Temporal and not in a worker's slots.
PATIENCE = timedelta(seconds=2)
LONGEST_BURST = 10


async def take_place(services: Services, turn: Turn) -> bool:
    """False if the turn must wait longer. Raises Closed if a later one answers for it."""
    if turn.number == 1:  # Nothing but the queue can have held it up.
        metrics.queue_seconds.observe((now() - turn.created_at).total_seconds())
    if not await _wait(services, turn):
        return False
    if turn.delivery == "async":
        async with services.db.tenant(turn.tenant_id) as tx:
            is_merged = await _merge(tx, turn, services.settings)
        if is_merged:
            raise Closed
    return True


async def _wait(services: Services, turn: Turn) -> bool:
    give_up = now() + PATIENCE
    if turn.delivery == "async":
        settled = turn.created_at + timedelta(seconds=services.settings.burst_seconds)
        await asyncio.sleep((min(settled, give_up) - now()).total_seconds())
        if settled > give_up:
            return False
    if turn.number == 1:
        return True
    async with aclosing(services.changes.watch(turn.conversation_id)) as changed:
        async for _ in changed:
            async with services.db.tenant(turn.tenant_id) as tx:
                if not await _is_behind(tx, turn):
                    return True
            if now() > give_up:
                break
    return False


async def _is_behind(tx: Tx, turn: Turn) -> bool:
    query = (
        "select exists (select from turns"
        " where conversation_id = $1 and number < $2 and finished_at is null)"
    )
    return bool(await tx.value(query, turn.conversation_id, turn.number))


async def _merge(tx: Tx, turn: Turn, settings: Settings) -> bool:
    """Leaves an async turn's messages to the next turn, if that followed at once."""
    await store.touch(tx, turn.conversation_id)
    following = await tx.first(
        Turn,
        "select * from turns where conversation_id = $1 and number > $2 order by number limit 1",
        turn.conversation_id,
        turn.number,
    )
    if (
        following is None
        or following.finished_at
        or (following.delivery, following.deep) != ("async", turn.deep)
        or following.evaluation != turn.evaluation
        or (following.created_at - turn.created_at).total_seconds() > settings.burst_seconds
        or not await tx.value(
            "select count(*) <= $3 and sum(length(text)) <= $4 from messages"
            " where conversation_id = $1 and turn_id = any($2)",
            turn.conversation_id,
            [turn.id, following.id],
            LONGEST_BURST,
            settings.max_prompt_characters,
        )
    ):
        return False
    await tx.execute(
        """
        with merged as (
            update turns set merged_into = $3, finished_at = now() where conversation_id = $1
                and (id = $2 and finished_at is null or merged_into = $2)
            returning id
        )
        update messages set turn_id = $3
        where conversation_id = $1 and turn_id in (select id from merged)
        """,
        turn.conversation_id,
        turn.id,
        following.id,
    )
    await changes.announce(tx, turn.conversation_id)
    return True
