"""The second step: stops what needs no model, then tests the quota and the budget."""

from models.contracts.turn import Ceilings, Outcome, Verdict
from tether.actions import dialogue
from tether.db import Tx
from tether.services import Services
from tether.settings import Settings
from tether.spend import meters
from tether.tenancy.plans import PLANS, limits_of
from tether.turns.understanding import Understanding
from tether.turns.work import Work


def ceilings(work: Work, settings: Settings) -> Ceilings:
    plan = PLANS[work.tenant.plan]
    return Ceilings(
        tool_turns=(work.turn.deep and plan.deep_tool_turns) or plan.tool_turns,
        concurrent_tools=settings.max_concurrent_tools,
        output_tokens=plan.output_tokens,
        tool_seconds=settings.tool_timeout_seconds,
        seconds=settings.request_timeout_seconds,
    )


async def judge(tx: Tx, services: Services, work: Work, understanding: Understanding) -> Verdict:
    if stop := _free_outcome(work, understanding):
        return Verdict(stop=stop)
    settings, limits = services.settings, limits_of(work.tenant)
    is_counted = not await _mark_counted(tx, work, True)
    meter = await (meters.read(tx) if is_counted else meters.count_turn(tx, limits))
    if meter is None:
        await _mark_counted(tx, work, False)
        return Verdict(stop="over_quota")
    if not settings.has_model:
        return Verdict()
    model = settings.model_for(deep=work.turn.deep)
    least = services.prices.worst_case(model, 0, ceilings(work, settings).output_tokens)
    if meters.room(meter, limits) < least:
        return Verdict(stop="over_budget")
    return Verdict(model=model)


def _free_outcome(work: Work, understanding: Understanding) -> Outcome | None:
    intent = understanding.route.intent
    if work.is_handed_off or intent == "handoff":
        return "handoff"
    if understanding.shown and not work.turn.evaluation and dialogue.responds(understanding):
        return "action_decided"
    return None if intent == "question" or intent == "navigation" else intent


async def _mark_counted(tx: Tx, work: Work, counted: bool) -> bool:
    """False if it was marked so already: a step can run twice, and a turn counts once."""
    query = (
        "update turns set counted = $2"
        " where id = $1 and counted <> $2 and finished_at is null returning true"
    )
    return bool(await tx.value(query, work.turn.id, counted))
