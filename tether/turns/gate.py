"""The second step: stops what needs no model, then tests the quota and the budget."""

from models.contracts.turn import Ceilings, Outcome, Placed, Verdict
from tether.plumbing.db import Tx
from tether.plumbing.settings import Settings
from tether.spend import meters
from tether.spend.metered import Metered
from tether.tenancy import share
from tether.tenancy.plans import PLANS
from tether.turns import visitors
from tether.turns.route.understanding import Understanding
from tether.turns.scratch import IS_OPEN, OpenTurn


def ceilings(turn: OpenTurn, settings: Settings) -> Ceilings:
    plan = PLANS[turn.tenant.plan]
    return Ceilings(
        tool_turns=(turn.row.deep and plan.deep_tool_turns) or plan.tool_turns,
        concurrent_tools=settings.max_concurrent_tools,
        output_tokens=plan.output_tokens,
        tool_seconds=settings.tool_timeout_seconds,
        seconds=settings.request_timeout_seconds,
    )


async def judge(
    tx: Tx, metered: Metered, settings: Settings, turn: OpenTurn, understanding: Understanding
) -> Verdict:
    if stop := _free_outcome(turn, understanding):
        rechecked = understanding.rechecked(turn.profile) if stop == "action_decided" else []
        return Verdict(stop=stop, rechecks=[action.tool for action in rechecked])
    limits = share.limits_for(turn.tenant, in_share=turn.row.in_share)
    is_counted = not await _mark_counted(tx, turn, True)
    meter = await (meters.read(tx) if is_counted else visitors.count_turn(tx, turn, limits))
    if meter is None:
        await _mark_counted(tx, turn, False)
        return Verdict(stop="over_quota")
    if not (lineup := metered.lineups.of(turn.tenant, deep=turn.row.deep)):
        return Verdict()
    least = lineup[0].prices.worst_case(lineup[0].name, 0, ceilings(turn, settings).output_tokens)
    if meters.room(meter, limits) < least:
        return Verdict(stop="over_budget")
    learns = settings.llm_preference_extraction_enabled and turn.may_learn
    placed = [
        Placed(place=place, model=lineup[place].name)
        for place in metered.health.worth_trying(lineup)
    ]
    return Verdict(model=placed[0].model, lineup=placed, learns=learns)


def _free_outcome(turn: OpenTurn, understanding: Understanding) -> Outcome | None:
    intent = understanding.route.intent
    if turn.is_handed_off or intent == "handoff":
        return "handoff"
    if understanding.is_blank:
        return "no_answer"
    if _decides(understanding):
        return "action_decided"
    return None if intent == "question" or intent == "navigation" else intent


def _decides(understanding: Understanding) -> bool:
    """Once the actions that were shown have run, a yes is about something else."""
    statuses = {action.status for action in understanding.shown_actions}
    return understanding.decision is not None and bool(statuses - {"succeeded", "failed"})


async def _mark_counted(tx: Tx, turn: OpenTurn, counted: bool) -> bool:
    """False if it was marked so already: a step can run twice, and a turn counts once."""
    query = (
        "update turns set counted = $2"
        f" where id = $1 and counted <> $2 and {IS_OPEN} returning true"
    )
    return bool(await tx.value(query, turn.id, counted))
