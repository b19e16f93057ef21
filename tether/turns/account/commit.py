"""The answer, its actions and its telemetry commit together, and the scratch goes."""

import logging

from models.contracts.turn import Accounted, Ceiling, Outcome
from models.tables.base import now
from models.tables.conversations import Conversation
from tether.blocks import render
from tether.conversations import messages, store
from tether.events import log as events
from tether.memory import note
from tether.memory.note import Entry
from tether.plumbing import changes, metrics
from tether.plumbing.db import Database, Tx
from tether.plumbing.settings import Settings
from tether.routing.route import Route
from tether.spend import ledger, meters, thresholds
from tether.tenancy.plans import limits_of
from tether.turns import visitors
from tether.turns.account.effects import Effects
from tether.turns.account.meta import explain
from tether.turns.account.wording import Wording
from tether.turns.account.writing import write
from tether.turns.answer import Answer
from tether.turns.drafts import PROGRESS
from tether.turns.loop import own_tools, results
from tether.turns.route import order
from tether.turns.route.understanding import Languages, Thread, Understanding
from tether.turns.scratch import IS_OPEN, Closed, OpenTurn, clear

log = logging.getLogger(__name__)


async def close(
    db: Database,
    settings: Settings,
    turn: OpenTurn,
    understanding: Understanding,
    wording: Wording,
    ceiling: Ceiling | None = None,
) -> Accounted:
    async with db.tenant(turn.tenant.id) as tx:
        conversation, is_counted = await _hold(tx, turn, understanding, wording)
        effects = Effects(tx, turn, conversation, understanding)
        wording, actions = await effects.enact(wording, settings.action_ttl_seconds)
        spent = await ledger.spent_on(tx, turn.id)
        answer = Answer(
            turn_id=turn.id,
            session_id=conversation.session_id,
            response_id=wording.reply.response_id if wording.reply else None,
            text=render(wording.blocks),
            blocks=wording.blocks,
            actions=actions,
            attachments=understanding.attachments or None,
            meta=explain(turn, understanding, wording, ceiling, spent, settings),
        )
        # A turn that was refused before it cost anything does not count against the quota.
        is_free = wording.outcome in ("busy", "over_budget") and not spent.cost_usd
        await _store(tx, turn, conversation, understanding, wording, answer, is_free)
        if is_free and is_counted:
            await meters.uncount_turn(tx)
        if turn.row.in_share:
            await visitors.account(tx, turn, wording.outcome, is_uncounted=is_free and is_counted)
        elif wording.outcome == "over_budget":
            await thresholds.report_exhausted(tx, await meters.read(tx), limits_of(turn.tenant))
        is_followed = conversation.last_number > turn.row.number + 1
        following = await order.next_in_line(tx, conversation.id) if is_followed else None
    log.info("The turn ended: %s", wording.outcome)
    metrics.turns.labels(wording.outcome).inc()
    metrics.turn_seconds.observe((now() - turn.row.created_at).total_seconds())
    if ceiling:
        metrics.ceilings.labels(ceiling).inc()
    confirmed = [] if turn.row.evaluation else [a.id for a in actions if a.status == "executing"]
    return Accounted(outcome=wording.outcome, confirmed=confirmed, next_turn_id=following)


async def abandon(db: Database, settings: Settings, turn: OpenTurn) -> Outcome:
    """Closes a turn that cannot be finished, relying on nothing that its steps left behind."""
    conversation = turn.conversation
    language = Languages(detected=conversation.language or "en", reply=conversation.reply_language)
    understanding = Understanding(prompt="", route=Route(intent="question"), language=language)
    wording = write(turn, understanding, "no_answer")
    return (await close(db, settings, turn, understanding, wording)).outcome


async def _hold(
    tx: Tx, turn: OpenTurn, understanding: Understanding, wording: Wording
) -> tuple[Conversation, bool]:
    """Locks the conversation and then the turn, in the order that every writer takes them."""
    was_answered = None if turn.row.evaluation else wording.is_an_answer
    conversation = await store.answering(
        tx,
        turn.conversation.id,
        _note(turn, understanding),
        was_answered,
        **vars(understanding.language),
    )
    is_counted = await tx.value(
        f"select counted from turns where id = $1 and {IS_OPEN} for no key update",
        turn.id,
    )
    if conversation is None or is_counted is None:
        raise Closed
    return conversation, is_counted


def _note(turn: OpenTurn, understanding: Understanding) -> list[Entry]:
    tools = turn.profile.tools
    lookups = [
        (tool.name, {k: v for k, v in (each.result.arguments or {}).items() if k not in tool.bind})
        for each in results.of_turn(turn)
        if each.result.status == "ok" and (tool := tools.get(each.tool))
    ]
    kept = note.read(turn.conversation.note)
    return note.extended(kept, "" if turn.row.step else understanding.prompt, lookups)


async def _store(
    tx: Tx,
    turn: OpenTurn,
    conversation: Conversation,
    understanding: Understanding,
    wording: Wording,
    answer: Answer,
    is_free: bool,
) -> None:
    row, body = turn.row, answer.model_dump(mode="json")
    # If staff already had the conversation, the answer only says so, and is not kept as a message.
    # A chat hears of nothing else, so there a warning of danger is kept all the same.
    is_kept = not conversation.handed_off_at or (
        conversation.chat_id and understanding.route.danger
    )
    if is_kept and answer.blocks:
        await messages.add(
            tx,
            conversation,
            messages.build(
                conversation,
                "assistant",
                answer.text,
                answer.blocks,
                position=row.number,
                turn_id=turn.id,
            ),
        )
    await tx.execute(
        """
        update turns set finished_at = clock_timestamp(), outcome = $2, language = $3, ceiling = $4,
            cost = $5, route = $6, answer = $7, streamed = $8, thread = $9,
            counted = counted and not $10, idempotency_key = $11, flagged = $12, next_step = $13,
            found_nothing = $14
        where id = $1
        """,
        turn.id,
        wording.outcome,
        understanding.language.detected,
        answer.meta.explain.ceiling,
        answer.meta.usage.cost_usd,
        _route(understanding, wording),
        body,
        wording.reply.text if wording.reply and row.delivery == "stream" else None,
        _thread(wording, understanding),
        is_free,
        None if is_free and wording.outcome == "busy" else row.idempotency_key,
        bool(wording.unknown),
        results.asked_for(turn, own_tools.CONTINUE)
        if wording.staged and not row.evaluation
        else None,
        wording.found_nothing,
    )
    await clear(tx, turn.id)
    if not row.evaluation:
        await events.record(tx, "turn.completed", body, conversation_id=conversation.id)
    await changes.announce(tx, conversation.id, PROGRESS)


def _route(understanding: Understanding, wording: Wording) -> dict[str, object]:
    """What a follow-up goes on from. With no model, that is the tool that was really used."""
    route = understanding.route.model_dump(exclude={"matches"})
    used = {} if wording.reply else {"pick": wording.pick}
    return route | used | {"opened_by": understanding.opened_by}


def _thread(wording: Wording, understanding: Understanding) -> Thread | None:
    reply = wording.reply
    if not (reply and reply.response_id and reply.usage) or reply.calls:
        return None
    return Thread(
        response_id=reply.response_id,
        messages=len(understanding.history) + 2,
        tokens=reply.usage.input_tokens + reply.usage.output_tokens,
    )
