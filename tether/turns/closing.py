"""The last step: the answer, its actions and its telemetry commit, and the scratch goes."""

import logging
from dataclasses import replace

from models.contracts.turn import Ceiling, Outcome, TurnRef
from models.tables.base import now
from models.tables.conversations import Conversation
from tether import changes, metrics
from tether.actions import dialogue, staging
from tether.actions.views import ActionView
from tether.blocks import TextBlock, render
from tether.conversations import handoff, messages, store
from tether.db import Tx
from tether.events import log as events
from tether.routing.route import Route
from tether.services import Services
from tether.settings import Settings
from tether.spend import ledger, meters, thresholds
from tether.staff import notices as staff
from tether.tenancy.plans import limits_of
from tether.turns import drafts
from tether.turns.answer import Answer
from tether.turns.drafts import Draft
from tether.turns.explaining import explain
from tether.turns.understanding import Languages, Thread, Understanding
from tether.turns.work import Closed, Work, clear, load

log = logging.getLogger(__name__)


async def close(
    services: Services,
    work: Work,
    understanding: Understanding,
    draft: Draft,
    ceiling: Ceiling | None = None,
) -> Answer:
    async with services.db.tenant(work.tenant.id) as tx:
        conversation, is_counted = await _hold(tx, work, understanding)
        draft, actions = await _enact(
            tx, work, conversation, understanding, draft, services.settings
        )
        await ledger.settle_abandoned(tx, work.tenant, work.turn.id)
        spent = await ledger.spent_on(tx, work.turn.id)
        answer = Answer(
            turn_id=work.turn.id,
            session_id=conversation.session_id,
            response_id=draft.reply.response_id if draft.reply else None,
            text=render(draft.blocks),
            blocks=draft.blocks,
            actions=actions,
            meta=explain(work, understanding, draft, ceiling, spent, services.settings),
        )
        # A turn that was turned away for nothing is not counted, and may be sent again.
        is_void = draft.outcome in ("busy", "over_budget") and not spent.cost_usd
        await _store(tx, work, conversation, understanding, draft, answer, is_void)
        if is_void and is_counted:
            await meters.uncount_turn(tx)
        if draft.outcome == "over_budget":
            await thresholds.report_exhausted(tx, await meters.read(tx), limits_of(work.tenant))
    log.info("The turn ended: %s", draft.outcome)
    metrics.turns.labels(draft.outcome).inc()
    metrics.turn_seconds.observe((now() - work.turn.created_at).total_seconds())
    if ceiling:
        metrics.ceilings.labels(ceiling).inc()
    return answer


async def abandon(services: Services, ref: TurnRef) -> Outcome:
    """Closes a turn that cannot be finished, relying on nothing that its steps left behind."""
    work = await load(services, ref, keys=[])
    conversation = work.conversation
    language = Languages(detected=conversation.language or "en", reply=conversation.reply_language)
    understanding = Understanding(prompt="", route=Route(intent="question"), language=language)
    draft = drafts.write(work, understanding, "no_answer")
    return (await close(services, work, understanding, draft)).meta.outcome


async def _hold(tx: Tx, work: Work, understanding: Understanding) -> tuple[Conversation, bool]:
    """Locks the conversation and then the turn, in the order that every writer takes them."""
    conversation = await store.answering(tx, work.conversation.id, **vars(understanding.language))
    is_counted = await tx.value(
        "select counted from turns where id = $1 and finished_at is null for no key update",
        work.turn.id,
    )
    if conversation is None or is_counted is None:
        raise Closed
    return conversation, is_counted


async def _enact(
    tx: Tx,
    work: Work,
    conversation: Conversation,
    understanding: Understanding,
    draft: Draft,
    settings: Settings,
) -> tuple[Draft, list[ActionView]]:
    """Does what the draft says, and words the result."""
    language = understanding.language.reply
    if conversation.handed_off_at or draft.outcome == "handoff":
        return await _hand_off(tx, work, conversation, understanding), []
    if draft.outcome == "action_decided":
        outcome, blocks, actions = await dialogue.respond(tx, work.owner, understanding)
        return Draft(outcome, blocks), actions
    actions = await staging.stage(tx, work, draft.staged, settings.action_ttl_seconds)
    asking = dialogue.ask(actions, language, after_model=draft.reply is not None)
    return replace(draft, blocks=[*draft.blocks, *asking]), actions


async def _hand_off(
    tx: Tx, work: Work, conversation: Conversation, understanding: Understanding
) -> Draft:
    """Whatever the model wrote is dropped. Once a person has spoken, Tether keeps silent."""
    text = handoff.message(work.profile.pack, understanding.language.reply)
    if work.turn.evaluation:
        return Draft("handoff", [TextBlock(text=text)])
    if understanding.route.intent == "handoff" and await handoff.begin(
        tx, conversation, work.owner.actor
    ):
        await staff.handoff(tx, conversation_id=conversation.id)
    for message in await messages.of_turn(tx, conversation.id, work.turn.id):
        await messages.relay(tx, conversation, message)
    is_attended = await handoff.has_staff_spoken(tx, conversation)
    return Draft("handoff", [] if is_attended else [TextBlock(text=text)])


async def _store(
    tx: Tx,
    work: Work,
    conversation: Conversation,
    understanding: Understanding,
    draft: Draft,
    answer: Answer,
    is_void: bool,
) -> None:
    turn, body = work.turn, answer.model_dump(mode="json")
    # While the staff have it, the handoff message is a receipt and not a part of the conversation.
    if not conversation.handed_off_at:
        await tx.insert(
            messages.build(
                conversation,
                "assistant",
                answer.text,
                answer.blocks,
                position=turn.number,
                turn_id=turn.id,
            )
        )
    await tx.execute(
        """
        update turns set finished_at = clock_timestamp(), outcome = $2, language = $3, ceiling = $4,
            cost = $5, route = $6, answer = $7, streamed = $8, thread = $9,
            counted = counted and not $10, idempotency_key = $11
        where id = $1
        """,
        turn.id,
        draft.outcome,
        understanding.language.detected,
        answer.meta.explain.ceiling,
        answer.meta.usage.cost_usd,
        understanding.route.model_dump(exclude={"matches"})
        | {"opened_by": understanding.opened_by},
        body,
        draft.reply.text if draft.reply and turn.delivery == "stream" else None,
        _thread(draft, understanding),
        is_void,
        None if is_void and draft.outcome == "busy" else turn.idempotency_key,
    )
    await clear(tx, turn.id)
    if not turn.evaluation:
        await events.record(tx, "turn.completed", body, conversation_id=conversation.id)
    await changes.announce(tx, conversation.id)


def _thread(draft: Draft, understanding: Understanding) -> Thread | None:
    reply = draft.reply
    if not (reply and reply.response_id and reply.usage) or reply.calls:
        return None
    return Thread(
        response_id=reply.response_id,
        messages=len(understanding.history) + 2,
        tokens=reply.usage.input_tokens + reply.usage.output_tokens,
    )
