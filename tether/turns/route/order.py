"""A conversation's messages are answered in order, and a burst of them as one."""

from uuid import UUID

from models.tables.base import now
from models.tables.turns import Turn
from tether.conversations import store
from tether.plumbing import changes, metrics
from tether.plumbing.db import Database, Tx
from tether.plumbing.settings import Settings
from tether.turns.scratch import Closed

LONGEST_BURST = 10
# The turn ahead wakes this one as it ends. These bound the wait in case that signal is lost.
SHORTEST_WAIT_SECONDS = 1
LONGEST_WAIT_SECONDS = 5


async def seconds_to_wait(db: Database, settings: Settings, turn: Turn) -> float:
    """0 once the turn is next in line. Raises Closed if a later turn answers for it."""
    age = (now() - turn.created_at).total_seconds()
    is_async = turn.delivery == "async"
    if is_async and age < settings.burst_seconds:
        return settings.burst_seconds - age
    if turn.number == 1:  # Only the task queue can have held up a conversation's first turn.
        metrics.queue_seconds.observe(age - settings.burst_seconds * is_async)
        if not is_async:
            return 0
    async with db.tenant(turn.tenant_id) as tx:
        if await _is_behind(tx, turn):
            return min(max(age, SHORTEST_WAIT_SECONDS), LONGEST_WAIT_SECONDS)
        is_merged = is_async and await _merge(tx, turn, settings)
    if is_merged:
        raise Closed
    return 0


async def next_in_line(tx: Tx, conversation_id: UUID) -> UUID | None:
    turn_id: UUID | None = await tx.value(
        "select id from turns where conversation_id = $1 and finished_at is null"
        " order by number limit 1",
        conversation_id,
    )
    return turn_id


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
